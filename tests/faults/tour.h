/* Small programs that between them use every feature. They assert nothing and go on after a failed call, as a program
 * does that checks only its results, so they can run while things fail, and on any thread. */
#ifndef PAWL_TESTS_FAULTS_TOUR_H
#define PAWL_TESTS_FAULTS_TOUR_H

#include <pawl/pawl.h>

/* It starts zeroed, and must outlast the device. */
struct tally {
    unsigned missing, wrong;     /* results */
    unsigned promised, answered; /* callbacks */
    pawl_status status;          /* of the first error */
    char message[512];
    uint32_t host_words[2][4]; /* lent to buffers */
};

struct stop {
    const char *name;
    void (*run)(pawl_device gpu, struct tally *tally);
};

enum { STOP_COUNT = 11 };
extern const struct stop tour[STOP_COUNT];

/* One of the stops. It does nothing on a device without tables. */
void changing_tables(pawl_device gpu, struct tally *tally);

/* Sends this thread's errors to the tally. */
void tally_errors(struct tally *tally);

#endif
