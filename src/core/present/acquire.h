/* Lending a surface's texture to a frame, which presents it. */
#ifndef PAWL_CORE_ACQUIRE_H
#define PAWL_CORE_ACQUIRE_H

#include "core/record/frame.h"

/* Whether a display is not ready for the frame yet, after waiting up to `timeout`. If so, other threads may have run.
 */
bool presents_are_early(struct frame *f, uint64_t timeout);
/* Ends the frame with a pass that has its surfaces' textures zeroed where need be, and lists them in `submission`. */
pawl_status record_presents(const char *call, struct frame *f, struct submission *submission);
void surfaces_submitted(struct frame *f, uint64_t serial);

#endif
