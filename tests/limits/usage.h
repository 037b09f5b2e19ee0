/* What this process takes of the machine. */
#ifndef PAWL_TESTS_LIMITS_USAGE_H
#define PAWL_TESTS_LIMITS_USAGE_H

#include <stdint.h>

#define MIB (UINT64_C(1) << 20)

uint64_t resident_bytes(void);
/* Of all its threads, so that other processes do not count. */
double cpu_seconds(void);

#endif
