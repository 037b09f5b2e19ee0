/* pawl's formats, enums and texts in WebGPU's terms. */
#ifndef PAWL_WEBGPU_FORMATS_H
#define PAWL_WEBGPU_FORMATS_H

#include "webgpu/device.h"

WGPUTextureFormat web_format(pawl_format format);
WGPUVertexFormat web_vertex_format(pawl_vertex_format format);
WGPUTextureAspect web_aspect(pawl_format format, uint32_t aspects);
WGPUTextureViewDimension web_dimension(pawl_texture_kind kind);
WGPUCompareFunction web_compare(pawl_compare compare); /* Always, for NONE */
pawl_format_caps web_format_caps(const struct backend_device *d, pawl_format format);
/* As much of `text`, which may be NULL, as is UTF-8. */
WGPUStringView web_text(const char *text);

#endif
