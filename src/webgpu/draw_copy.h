/* Copies by drawing, where WebGPU takes no copy: into 32-bit depth, and into a window. */
#ifndef PAWL_WEBGPU_DRAW_COPY_H
#define PAWL_WEBGPU_DRAW_COPY_H

#include "webgpu/device.h"

/* Starts compiling for a format that may be drawn into, so that no submit has to. */
void web_expect_draw_copy(struct backend_device *d, pawl_format format, enum job_kind kind);
void web_draw_copy_free(struct backend_device *d);
/* Draws a 2D texture over a whole level and layer of that size, into its colour or its depth. */
pawl_status web_draw_copy(struct backend_device *d, WGPUCommandEncoder encoder, pawl_format format,
                          const WGPUTexelCopyTextureInfo *to, WGPUTexture from, struct failure *failure);

#endif
