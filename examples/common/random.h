#ifndef EXAMPLES_RANDOM_H
#define EXAMPLES_RANDOM_H

#include "common/matrix.h"

#include <math.h>
#include <stdint.h>

/* Between 0 and 1, and never either. The same seed gives the same numbers everywhere. */
static inline float random_unit(uint64_t *seed) {
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return ((float)(*seed >> 41) + 0.5f) / (1 << 23);
}

/* With a mean of 0 and a deviation of 1. */
static inline float random_normal(uint64_t *seed) {
    const float radius = sqrtf(-2 * logf(random_unit(seed)));
    return radius * cosf(TAU * random_unit(seed));
}

#endif
