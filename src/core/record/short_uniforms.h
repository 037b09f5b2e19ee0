/* Uniforms with fewer elements than the array that ends their block. How many zeros must follow them depends on the
 * pipeline, which may be bound later, so their slot keeps them on the heap, and the draw stages them. */
#ifndef PAWL_CORE_SHORT_UNIFORMS_H
#define PAWL_CORE_SHORT_UNIFORMS_H

#include "core/record/frame.h"

struct kept_uniforms {
    size_t size, capacity;
    uint64_t staged; /* bytes at the slot's range, with the zeros; 0 until a draw needs them */
    char bytes[];
};

static inline bool are_short(const struct spirv_binding *block, uint64_t size) {
    return block->tail_stride && size < block->size && size >= block->tail_offset &&
           (size - block->tail_offset) % block->tail_stride == 0;
}

static inline uint64_t uniforms_size(const struct slot *slot) {
    return slot->kept ? slot->kept->size : slot->range.size;
}

/* Replaces `*kept`, which may be NULL, in its place if there is room. */
pawl_status keep_uniforms(const char *call, struct frame *f, const void *data, size_t size,
                          struct kept_uniforms **kept);
/* For uniforms that are short or kept, and that fit `block`. Gives what to bind. */
pawl_status pad_uniforms(const char *call, struct frame *f, struct slot *slot, const struct spirv_binding *block,
                         struct buffer_range *range);

#endif
