/* A render pipeline's state in WebGPU's terms. */
#ifndef PAWL_WEBGPU_GRAPHICS_H
#define PAWL_WEBGPU_GRAPHICS_H

#include "webgpu/pipeline.h"

WGPURenderPipeline web_render_pipeline(struct backend_device *d, const struct backend_pipeline *p,
                                       WGPUPipelineLayout layout, pawl_index_type index_type);

#endif
