/* Monotonic time. */
#ifndef PAWL_UTIL_CLOCK_H
#define PAWL_UTIL_CLOCK_H

#include "util/base.h"

enum { NS_PER_MS = 1000000, NS_PER_SECOND = 1000000000 };

uint64_t clock_ns(void);
void sleep_ns(uint64_t duration); /* may end early, and at once in a browser */

#endif
