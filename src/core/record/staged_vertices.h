/* Where a fetch past a bound range may see the rest of its buffer, the caller's vertices cannot share a chunk with
 * other bytes, unless the CPU knows that each fetch stays among them. That is known only at the draw, so until then a
 * copy is kept, unless staging can be read. */
#ifndef PAWL_CORE_STAGED_VERTICES_H
#define PAWL_CORE_STAGED_VERTICES_H

#include "core/record/frame.h"

pawl_status note_shared_vertices(const char *call, struct frame *f, uint32_t index, const void *data,
                                 struct buffer_range range);
void note_staged_indices(struct frame *f, const void *data, struct buffer_range range, pawl_index_type type);
/* Whether an indexed draw with this base vertex is known to stay among its vertices. */
static ALWAYS_INLINE bool is_confined(const struct frame *f, int32_t base_vertex) {
    return !f->sharing || (f->confined == f->pipeline && f->confined_base == base_vertex &&
                           f->indices.buffer == f->staged_indices.buffer);
}
/* Binds anew, from chunks of their own, the shared vertices that a draw could fetch past. It is an indexed draw with
 * this base vertex or, with NULL, an indirect one. */
pawl_status confine_vertices(const char *call, struct frame *f, const int32_t *base_vertex);

#endif
