/* The least range of bytes around some others. */
#ifndef PAWL_UTIL_INTERVAL_H
#define PAWL_UTIL_INTERVAL_H

#include "util/base.h"

/* Empty when zeroed. */
struct interval {
    uint64_t begin, end;
};

static inline uint64_t interval_size(struct interval interval) { return interval.end - interval.begin; }

static inline void interval_add(struct interval *interval, uint64_t offset, uint64_t size) {
    if (!size) return;
    interval->begin = interval->end ? MIN(interval->begin, offset) : offset;
    interval->end = MAX(interval->end, offset + size);
}

#endif
