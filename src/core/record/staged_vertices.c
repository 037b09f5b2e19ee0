#include "core/record/staged_vertices.h"

#include "core/record/bind.h"
#include "core/record/commands.h"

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

/* Lanes of a fixed length, which compilers keep in vectors. The last run may overlap the one before. */
#define DEFINE_TOP(name, type)                                                                  \
    static ALWAYS_INLINE void name##_raise(type *tops, const char *bytes, size_t count) {       \
        for (size_t i = 0; i < count; i++) {                                                    \
            type value;                                                                         \
            memcpy(&value, bytes + i * sizeof value, sizeof value);                             \
            tops[i] = value > tops[i] ? value : tops[i];                                        \
        }                                                                                       \
    }                                                                                           \
    static uint32_t name(const char *bytes, size_t size) {                                      \
        enum { RUN = 32, LANES = RUN / sizeof(type) };                                          \
        type tops[LANES] = {0}, top = 0;                                                        \
        if (size < RUN) {                                                                       \
            for (size_t at = 0; at < size; at += sizeof top) name##_raise(&top, bytes + at, 1); \
            return top;                                                                         \
        }                                                                                       \
        for (size_t at = 0; at < size - RUN; at += RUN) name##_raise(tops, bytes + at, LANES);  \
        name##_raise(tops, bytes + size - RUN, LANES);                                          \
        for (size_t i = 0; i < LANES; i++) top = MAX(top, tops[i]);                             \
        return top;                                                                             \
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
    f->confined = base_vertex ? p : NULL;
    f->confined_base = base_vertex ? *base_vertex : 0;
    return PAWL_OK;
}
