/* Timings and occlusion. In a slot, the GPU's raw 64-bit queries come first; for timings the passes' labels follow,
 * written by the GPU too, so that a ring needs no memory beside its slots. */
#ifndef PAWL_CORE_QUERY_COPY_H
#define PAWL_CORE_QUERY_COPY_H

#include "core/record/frame.h"

/* Records what the frame's tickets for timings and occlusion need, now that all its passes are known. */
pawl_status resolve_queries(const char *call, struct frame *f, uint32_t *query_counts);

#endif
