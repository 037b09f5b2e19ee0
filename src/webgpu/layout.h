/* Bind group layouts. */
#ifndef PAWL_WEBGPU_LAYOUT_H
#define PAWL_WEBGPU_LAYOUT_H

#include "webgpu/pipeline.h"

/* Makes the variant's `group_layouts`, and returns a pipeline layout of them for the caller to release. */
WGPUPipelineLayout web_layout(struct backend_device *d, const struct backend_pipeline *p, struct variant *v);

#endif
