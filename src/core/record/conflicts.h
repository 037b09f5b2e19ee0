/* Uses that one render pass or one dispatch may not have together. */
#ifndef PAWL_CORE_CONFLICTS_H
#define PAWL_CORE_CONFLICTS_H

#include "core/record/frame.h"

enum { MAX_LEVELS = 16 }; /* a claim has a bit for each, and as many again for stencil */

/* Orders the bytes or layers of all buffers and textures along one line. No buffer is larger than half the spacing. */
static inline uint64_t position_key(const struct object *object, uint64_t position) {
    return ((uint64_t)(object->type == TYPE_TEXTURE) << INDEX_BITS | object->index) << 40 | position;
}

/* To those of the open pass. False when the heap has no room. */
bool append_claims(struct frame *f, const struct claim *claims, size_t count);
/* Refuses a write that overlaps another claim. Between the draws of a pass, storage writes may share. */
pawl_status check_claims(const char *call, struct frame *f, const struct claim *claims, size_t count,
                         bool writes_may_share);

#endif
