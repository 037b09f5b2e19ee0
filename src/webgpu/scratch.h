/* Objects for the back end's own work. All are made inside a submit, which reports their errors. One that is
 * released lasts for the commands that use it. */
#ifndef PAWL_WEBGPU_SCRATCH_H
#define PAWL_WEBGPU_SCRATCH_H

#include "webgpu/device.h"

enum { BYTE_TEXTURE_WIDTH = 1024, BYTE_TEXTURE_HEIGHT = 1024, ZEROS_SIZE = 16, LAYER_COUNT_SIZE = 16 };

WGPUBuffer web_scratch_bytes(struct backend_device *d, uint64_t size);
WGPUBuffer web_zeros(struct backend_device *d);
WGPUTexture web_byte_texture(struct backend_device *d); /* of single bytes */
WGPUQuerySet web_queries(struct backend_device *d, enum query_kind kind);
/* The caller releases these two. */
WGPUBuffer web_temporary_buffer(struct backend_device *d, const void *bytes, size_t size);
WGPUTexture web_temporary_texture(struct backend_device *d, pawl_format format, pawl_texture_kind kind,
                                  WGPUExtent3D size);
/* A uniform buffer with the number of an array view's layers, or cubes. The caller releases it. */
WGPUBuffer web_layer_count(struct backend_device *d, const struct backend_view *view);
void web_scratch_free(struct scratch *scratch);
WGPUShaderModule web_wgsl(struct backend_device *d, const char *label, const char *code);

#endif
