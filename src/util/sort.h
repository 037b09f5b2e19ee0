/* A stable sort by 64-bit keys that takes linear time and no heap. */
#ifndef PAWL_UTIL_SORT_H
#define PAWL_UTIL_SORT_H

#include "util/base.h"

struct keyed {
    uint64_t key;
    size_t index;
};

/* The array has room for twice `count`. The spare entries are the caller's to use afterwards. */
void sort_keyed(struct keyed *entries, size_t count);

#endif
