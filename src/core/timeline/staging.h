/* Memory that carries the caller's bytes to the GPU. A frame takes chunks of doubling size from its device's pool and
 * has them to itself, so writing never waits; they return when its submission completes. */
#ifndef PAWL_CORE_STAGING_H
#define PAWL_CORE_STAGING_H

#include "core/base/device_state.h"

struct chunk {
    struct chunk *next;
    struct backend_buffer *native;
    enum memory memory;
    uint64_t size;
    uint64_t idle_since;
};

/* What a frame has of one kind of memory. Empty when zeroed. */
struct staging {
    struct backend_buffer *native; /* of the newest chunk, as are the next three */
    char *bytes;
    uint64_t used, size;
    struct chunk *chunks;
    uint64_t total;  /* of all the chunks' sizes */
    uint64_t filled; /* what was used of the chunks before the newest */
};

/* `size` bytes, to be filled in before the frame's next call on the same staging. */
struct staged {
    struct buffer_range range;
    char *bytes;
};

pawl_status staging_grow(const char *call, struct frame *f, struct staging *staging, enum memory memory, uint64_t size);

/* `size` is within the device's limit for a buffer. */
static inline pawl_status stage(const char *call, struct frame *f, struct staging *staging, enum memory memory,
                                uint64_t size, uint64_t alignment, struct staged *out) {
    uint64_t offset = align_up(staging->used, alignment);
    if (UNLIKELY(offset + size > staging->size || !staging->native)) {
        TRY(staging_grow(call, f, staging, memory, size));
        offset = 0;
    }
    staging->used = offset + size;
    *out = (struct staged){{staging->native, offset, size}, staging->bytes + offset};
    return PAWL_OK;
}

/* Copies vertices into a chunk that holds only them and zeros, which `staging` keeps but does not go on in. */
pawl_status stage_alone(const char *call, struct frame *f, struct staging *staging, const void *data, uint64_t size,
                        struct buffer_range *range);

/* Tells the back end what was written to the newest chunk. The older ones were flushed as they filled. */
void staging_flush(struct device *d, const struct staging *staging);
/* Empties `staging` onto the front of a list. */
void staging_hand_over(struct staging *staging, struct chunk **list);
void staging_recycle(struct device *d, struct chunk *list);
/* Frees the chunks that have been idle since before `time`. */
void staging_trim(struct device *d, uint64_t time);
void staging_trim_idle(struct device *d);

#endif
