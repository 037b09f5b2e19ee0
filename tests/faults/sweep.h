/* Fails the nth of something, for every n, all through the tour. Short of a soak, it takes only some. */
#ifndef PAWL_TESTS_FAULTS_SWEEP_H
#define PAWL_TESTS_FAULTS_SWEEP_H

#include "faults/tour.h"
#include "support/support.h"

struct sabotage {
    void (*begin)(uint32_t passes);
    bool (*end)(void);  /* tells whether anything failed */
    pawl_status status; /* of the first error, if there is one */
    uint32_t stride;    /* from one n to the next, short of a soak */
};

/* Each time, a result must be right, or missing after an error; callbacks must run once; the device must do the same
 * work rightly afterwards, or be lost and say so; and nothing may leak. */
void sweep(const struct sabotage *sabotage);
/* The same at one stop. */
void sweep_stop(const struct sabotage *sabotage, struct stop stop);

#endif
