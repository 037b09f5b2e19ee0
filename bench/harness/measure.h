/* Timing one method. Each measurement checks the result before it returns. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "harness/peer.h"

struct settings {
    double scale;    /* of the counts in a frame */
    bool quick;      /* fewer and shorter repeats */
    bool shared;     /* pawl uses a shared device, even on one thread */
    uint32_t frames; /* not 0: exactly so many, once, for a profiler */
};

/* The median of several repeats in this process. */
struct times measure_steady(const struct method *method, struct settings settings);
/* The median of several new processes, which are this program again with --first-frame and `name`. */
struct times measure_fresh(const struct method *method, const char *name, struct settings settings);
/* One such process: its own start is `born`, on the shared clock. */
struct times measure_first_frame(const struct method *method, struct settings settings, double born);
/* Runs a few frames to their end, with no timing and no check. */
void run_briefly(const struct method *method);

#endif
