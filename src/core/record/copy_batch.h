/* Gathers copies that follow each other into one command whose parts are independent, so that a back end needs no
 * barrier between them and may do them all in one dispatch. */
#ifndef PAWL_CORE_COPY_BATCH_H
#define PAWL_CORE_COPY_BATCH_H

#include "core/record/frame.h"

pawl_status close_spans(const char *call, struct frame *f);
pawl_status close_placements(const char *call, struct frame *f);

static inline pawl_status close_batch(const char *call, struct frame *f) {
    if (f->memory.spans.count) return close_spans(call, f);
    return f->memory.placements.count ? close_placements(call, f) : PAWL_OK;
}

/* The caller fills in where the bytes come from. `from` is NULL for a fill, and for a source in staging. */
pawl_status add_span(const char *call, struct frame *f, struct buffer *to, uint64_t offset, uint64_t size,
                     struct buffer *from, struct span **span);
/* Of a copy into a texture. */
pawl_status add_placement(const char *call, struct frame *f, const struct transfer *transfer,
                          const struct placement *placement);
bool boxes_overlap(const struct box *a, const struct box *b);

#endif
