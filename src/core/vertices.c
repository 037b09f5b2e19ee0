/* Where a fetch past a bound range may see the rest of its buffer, the caller's vertices cannot share a chunk with
 * other bytes, unless the CPU knows that each fetch stays among them. That is known only at the draw, so until then a
 * copy is kept, since staging is not for reading. */
#include "core/frame.h"

#include <string.h>

pawl_status note_shared_vertices(const char *call, struct frame *f, uint32_t index, const void *data,
                                 struct buffer_range range) {
    const void *copy = keep_in_frame(f, range.size ? data : "", (size_t)range.size);
    CHECK_MEMORY(call, f, copy);
    f->shared_vertices[index] = (struct shared_vertices){range, copy};
    f->sharing |= 1u << index;
    return PAWL_OK;
}

#define RAISE_TO_TOP(top, type, bytes, size)                      \
    for (size_t at = 0; at < (size); at += sizeof(type)) {        \
        type value;                                               \
        memcpy(&value, (const char *)(bytes) + at, sizeof value); \
        (top) = MAX(top, value);                                  \
    }

void note_staged_indices(struct frame *f, const void *data, struct buffer_range range, pawl_index_type type) {
    uint32_t top = 0;
    if (type == PAWL_INDEX_16) RAISE_TO_TOP(top, uint16_t, data, range.size)
    else RAISE_TO_TOP(top, uint32_t, data, range.size)
    f->staged_indices = range;
    f->top_staged_index = top;
}

static bool stays_inside(const struct frame *f, const struct vertex_stream *stream, const int32_t *base_vertex) {
    if (!base_vertex) return false;
    if (stream->per_instance) return true; /* the draw has checked those */
    const uint64_t last = (uint64_t)f->top_staged_index + (uint32_t)*base_vertex;
    return *base_vertex >= 0 && same_range(f->indices, f->staged_indices) &&
           last * stream->stride + stream->extent <= f->vertices[stream->index].size;
}

pawl_status confine_vertices(const char *call, struct frame *f, const int32_t *base_vertex) {
    const struct pipeline *p = f->pipeline;
    for (const struct vertex_stream *stream = p->streams; stream < p->streams + p->stream_count; stream++) {
        const struct shared_vertices *shared = &f->shared_vertices[stream->index];
        struct buffer_range *bound = &f->vertices[stream->index];
        if (f->sharing & bit(stream->index) && same_range(*bound, shared->range)) {
            if (stays_inside(f, stream, base_vertex)) continue;
            TRY(stage_alone(call, f, &f->stream, shared->copy, shared->range.size, bound));
            TRY(emit_range(call, f, CMD_BIND_VERTICES, stream->index, bound->buffer, bound->offset, bound->size));
        }
        f->sharing &= ~(1u << stream->index);
    }
    return PAWL_OK;
}
