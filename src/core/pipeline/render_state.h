/* A render pipeline's fixed state, checked against its shaders. */
#ifndef PAWL_CORE_RENDER_STATE_H
#define PAWL_CORE_RENDER_STATE_H

#include "core/pipeline/pipeline.h"

/* Checks a render pipeline's state against its shaders and the device, and fills in the defaults. */
pawl_status build_render_state(const char *call, struct pipeline *p);
/* Checks the formats and samples of a pass, pipeline or bundle, which `user` and `label` name. */
pawl_status check_layout(const char *call, struct frame *f, const struct device *d, const pawl_pass_layout *layout,
                         const char *user, const char *label);

/* The part of that which concerns multiview. */
pawl_status check_views(const char *call, struct frame *f, const struct device *d, uint32_t views, const char *user,
                        const char *label);

#endif
