/* Monotonic time. */
#ifndef PAWL_UTIL_CLOCK_H
#define PAWL_UTIL_CLOCK_H

#include "util/base.h"

enum { NS_PER_MS = 1000000, NS_PER_SECOND = 1000000000 };

uint64_t clock_ns(void);
void sleep_ns(uint64_t duration); /* may end early, and at once in a browser */

/* From a timeout to a time on clock_ns, and back. 0 and UINT64_MAX, which is for ever, stay as they are. */
static inline uint64_t deadline_after(uint64_t timeout) {
    return timeout == UINT64_MAX || !timeout ? timeout : add_saturating(clock_ns(), timeout);
}
static inline uint64_t time_left(uint64_t deadline) {
    return deadline == UINT64_MAX || !deadline ? deadline : deadline - MIN(clock_ns(), deadline);
}

#endif
