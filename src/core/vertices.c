/* Where a fetch past a bound range may see the rest of its buffer, the caller's vertices cannot share a chunk with
 * other bytes, unless the CPU knows that each fetch stays among them. That is known only at the draw, so until then a
 * copy is kept, unless staging can be read. */
#include "core/frame.h"

#include <string.h>

pawl_status note_shared_vertices(const char *call, struct frame *f, uint32_t index, const void *data,
                                 struct buffer_range range) {
    const void *copy = device_of(f)->caps.reads_streams ? f->stream.bytes + range.offset
                                                        : keep_in_frame(f, range.size ? data : "", (size_t)range.size);
    CHECK_MEMORY(call, f, copy);
    f->shared_vertices[index] = (struct shared_vertices){range, copy};
    f->sharing |= 1u << index;
    f->confined = NULL;
    return PAWL_OK;
}

/* Runs of a fixed length, which compilers do in vectors. */
#define DEFINE_TOP(name, type)                                                 \
    static ALWAYS_INLINE type name##_of_run(const char *bytes, size_t count) { \
        type top = 0;                                                          \
        for (size_t i = 0; i < count; i++) {                                   \
            type value;                                                        \
            memcpy(&value, bytes + i * sizeof value, sizeof value);            \
            top = value > top ? value : top;                                   \
        }                                                                      \
        return top;                                                            \
    }                                                                          \
    static uint32_t name(const char *bytes, size_t size) {                     \
        enum { RUN = 256 };                                                    \
        uint32_t top = 0;                                                      \
        for (; size >= RUN; bytes += RUN, size -= RUN) {                       \
            const uint32_t of_run = name##_of_run(bytes, RUN / sizeof(type));  \
            top = MAX(top, of_run);                                            \
        }                                                                      \
        const uint32_t of_rest = name##_of_run(bytes, size / sizeof(type));    \
        return MAX(top, of_rest);                                              \
    }
DEFINE_TOP(top_16, uint16_t)
DEFINE_TOP(top_32, uint32_t)

void note_staged_indices(struct frame *f, const void *data, struct buffer_range range, pawl_index_type type) {
    const uint32_t top = (type == PAWL_INDEX_16 ? top_16 : top_32)(data, (size_t)range.size);
    f->staged_indices = range;
    f->top_staged_index = top;
    f->confined = NULL;
}

static bool stays_inside(const struct frame *f, const struct vertex_stream *stream, const int32_t *base_vertex) {
    if (!base_vertex) return false;
    if (stream->per_instance) return true; /* the draw has checked those */
    const uint64_t last = (uint64_t)f->top_staged_index + (uint32_t)*base_vertex;
    return *base_vertex >= 0 && same_range(f->indices, f->staged_indices) &&
           last * stream->stride + stream->extent <= f->vertices[stream->index].size;
}

static NOINLINE pawl_status confine_streams(const char *call, struct frame *f, const int32_t *base_vertex) {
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
    f->confined = base_vertex ? p : NULL;
    f->confined_base = base_vertex ? *base_vertex : 0;
    return PAWL_OK;
}

pawl_status confine_vertices(const char *call, struct frame *f, const int32_t *base_vertex) {
    const bool as_before = base_vertex && f->confined == f->pipeline && f->confined_base == *base_vertex &&
                           f->indices.buffer == f->staged_indices.buffer;
    return as_before ? PAWL_OK : confine_streams(call, f, base_vertex);
}
