/* Copies into tickets. */
#ifndef PAWL_CORE_TICKET_COPY_H
#define PAWL_CORE_TICKET_COPY_H

#include "core/record/frame.h"

/* Records what the frame's tickets for timings and occlusion need, now that all its passes are known. */
pawl_status resolve_queries(const char *call, struct frame *f, uint32_t *query_counts);

#endif
