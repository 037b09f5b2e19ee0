/* The state of a render pass that outlasts its pipelines. */
#ifndef PAWL_CORE_DYNAMIC_STATE_H
#define PAWL_CORE_DYNAMIC_STATE_H

#include "core/record/frame.h"

/* The part of `rect` that lies in a `width` by `height` image. */
pawl_status clamp_rect(const char *call, struct frame *f, pawl_rect *rect, uint32_t width, uint32_t height);
/* As a render pass starts. */
void reset_dynamic_state(struct frame *f);
/* Records all of the state of `from`, which may be `f` itself. */
pawl_status copy_dynamic_state(const char *call, struct frame *f, const struct frame *from);

#endif
