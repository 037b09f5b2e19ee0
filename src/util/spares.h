/* Objects that are slow to make and have been finished with, kept for the next that is wanted of their kind. */
#ifndef PAWL_UTIL_SPARES_H
#define PAWL_UTIL_SPARES_H

#include "util/memory.h"

/* The same for two objects only if one can stand for the other. */
struct spare_key {
    uint64_t words[2];
};

/* It holds one kind at a time, so that nothing is searched. */
struct shelf {
    struct spare_key key;
    uint64_t bytes_each, time; /* when it was last stocked */
    VEC(void *) items;
};

/* Empty when zeroed. */
struct spares {
    uint64_t bytes, stocked; /* the second has a bit for each shelf that has memory */
    struct shelf shelves[64];
};

/* NULL when there is none. */
void *spares_take(struct spares *spares, struct spare_key key);
/* False, and the item stays the caller's, when it is large or there is no room. Time is on the caller's clock. */
bool spares_keep(const pawl_allocator *heap, struct spares *spares, struct spare_key key, void *item, uint64_t bytes,
                 uint64_t time);

typedef void spare_release(void *context, struct spare_key key, void *item);
/* Releases those of the kinds that were last kept before `time`. */
void spares_drop(const pawl_allocator *heap, struct spares *spares, uint64_t time, spare_release *release,
                 void *context);

#endif
