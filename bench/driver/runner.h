/* Runs the peers' programs, each case in a process of its own, and remembers what they measured. */
#ifndef BENCH_RUNNER_H
#define BENCH_RUNNER_H

#include "harness/workloads.h"

enum peer { PAWL, SDL_GPU, WGPU_NATIVE, VULKAN, PAWL_ON_WEBGPU, PAWL_ON_SDL, PAWL_SHARED, PEERS };

/* Of the methods that share a cell, the one that comes last here speaks for it. */
enum state { ABSENT, UNSUPPORTED, MEASURED, FAILED, TIMED_OUT };

struct result {
    enum state state;
    struct times times;
};

extern struct options {
    bool peers[PEERS]; /* which ones run */
    bool quick;
    double scale;       /* 0 until it is chosen */
    unsigned limit;     /* seconds for one case */
    unsigned processes; /* that each case takes the best of */
} options;

/* Prints each peer's version and adapter, learns its methods, and chooses the scale if the user has not. */
void meet_peers(void);
/* The best of the peer's methods in that role, by that measure. Each method is run once at most. */
struct result measure(enum peer peer, enum workload workload, enum role role, enum measure by);
/* Whether `a` is the one to show of two that compete for a cell. A failure is never hidden. */
bool prevails(struct result a, struct result b, enum measure by);
unsigned failure_count(void);

#endif
