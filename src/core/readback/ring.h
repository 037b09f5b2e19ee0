/* A fixed number of slots for tickets, and the waiters for them. */
#ifndef PAWL_CORE_RING_H
#define PAWL_CORE_RING_H

#include "core/resource/buffer.h"

struct ring {
    struct object object; /* held by each of its slots */
    struct buffer *free;
    uint32_t free_count, slot_count;
    struct link waiters;
};

extern const struct object_class ring_class;

#endif
