/* Copying the caller's vertices, indices and uniforms to where draws read them. */
#ifndef PAWL_CORE_STAGED_BYTES_H
#define PAWL_CORE_STAGED_BYTES_H

#include "core/record/frame.h"

#include <string.h>

static ALWAYS_INLINE pawl_status check_bytes(const char *call, struct frame *f, const void *data, size_t size) {
    if (size) CHECK_POINTER(call, f, data);
    CHECK_LIMIT(call, f, device_of(f), PAWL_LIMIT_MAX_BUFFER_SIZE, size, "the bytes given to pass \"%s\" number",
                pass_name(f));
    return PAWL_OK;
}

/* `room` is at least `size`. */
static ALWAYS_INLINE pawl_status stage_for_draws(const char *call, struct frame *f, const void *data, size_t size,
                                                 uint64_t room, uint64_t alignment, struct buffer_range *range) {
    TRY(check_bytes(call, f, data, size));
    struct staged staged;
    TRY(stage(call, f, &f->stream, MEMORY_STREAM, room, alignment, &staged));
    if (size >= APPEND_BYTES) copier_append(device_of(f)->copier, staged.bytes, data, size, f->stream.total);
    else if (size) memcpy(staged.bytes, data, size);
    /* What the GPU can reach of the padding must not be what the chunk held before. */
    if (room > size) memset(staged.bytes + size, 0, (size_t)room - size);
    *range = (struct buffer_range){staged.range.buffer, staged.range.offset, size};
    return PAWL_OK;
}

#endif
