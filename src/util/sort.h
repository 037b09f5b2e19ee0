/* A stable sort by 64-bit keys that takes linear time and, once it has grown, no heap. */
#ifndef PAWL_UTIL_SORT_H
#define PAWL_UTIL_SORT_H

#include "util/memory.h"

struct keyed {
    uint64_t key;
    size_t index;
};

/* Empty when zeroed. */
struct sorter {
    VEC(struct keyed) room;
};

/* An array of `count` entries to fill in, followed by as many spare ones. NULL when the heap has no room. */
struct keyed *sorter_begin(const pawl_allocator *heap, struct sorter *sorter, size_t count);
/* Sorts that array. The spare entries are the caller's to use afterwards. */
void sort_keyed(struct keyed *entries, size_t count);

#endif
