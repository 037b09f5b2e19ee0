/* The calls of browser_api.h. The macros are lifted, so that a WebGPU name here is Emscripten's own. */
#include "util/base.h"
#include "webgpu/browser.h"

#undef wgpuCommandEncoderCopyBufferToTexture
#undef wgpuCommandEncoderCopyTextureToBuffer
#undef wgpuCommandEncoderCopyTextureToTexture
#undef wgpuSurfaceConfigure

_Static_assert(sizeof(struct browser_limits) == sizeof(WGPUSupportedLimits), "the limits are laid out alike");

void browser_extend(void) { pawl_js_extend(BROWSER_FIRST_VALUE); }

void browser_map(WGPUBuffer buffer, WGPUMapModeFlags mode, size_t offset, size_t size, browser_map_info info) {
    pawl_js_map(buffer, mode, offset, size, info.callback, info.userdata1, info.userdata2);
}

void browser_on_work_done(WGPUQueue queue, browser_work_info info) {
    pawl_js_on_work_done(queue, info.callback, info.userdata1, info.userdata2);
}

WGPUTextureView browser_create_view(WGPUTexture texture, const browser_view_desc *desc) {
    if (!desc) return pawl_js_create_view(texture, NULL, 0, 0, 0, 0, 0, 0, 0, 0);
    return pawl_js_create_view(texture, desc->label, desc->format, desc->dimension, desc->aspect, desc->usage,
                               desc->baseMipLevel, desc->mipLevelCount, desc->baseArrayLayer, desc->arrayLayerCount);
}

#define TEXELS(t) (&(WGPUImageCopyTexture){NULL, (t)->texture, (t)->mipLevel, (t)->origin, (t)->aspect})
#define BYTES(b)             \
    (&(WGPUImageCopyBuffer){ \
        NULL, {NULL, (b)->layout.offset, (b)->layout.bytesPerRow, (b)->layout.rowsPerImage}, (b)->buffer})

void browser_copy_to_texture(WGPUCommandEncoder encoder, const WGPUTexelCopyBufferInfo *from,
                             const WGPUTexelCopyTextureInfo *to, const WGPUExtent3D *size) {
    wgpuCommandEncoderCopyBufferToTexture(encoder, BYTES(from), TEXELS(to), size);
}

void browser_copy_to_buffer(WGPUCommandEncoder encoder, const WGPUTexelCopyTextureInfo *from,
                            const WGPUTexelCopyBufferInfo *to, const WGPUExtent3D *size) {
    wgpuCommandEncoderCopyTextureToBuffer(encoder, TEXELS(from), BYTES(to), size);
}

void browser_copy_texture(WGPUCommandEncoder encoder, const WGPUTexelCopyTextureInfo *from,
                          const WGPUTexelCopyTextureInfo *to, const WGPUExtent3D *size) {
    wgpuCommandEncoderCopyTextureToTexture(encoder, TEXELS(from), TEXELS(to), size);
}

/* A float canvas is not offered: what it holds is not linear. */
void browser_surface_capabilities(WGPUSurface surface, WGPUAdapter adapter, WGPUSurfaceCapabilities *caps) {
    static const WGPUTextureFormat formats[][2] = {{WGPUTextureFormat_RGBA8Unorm, WGPUTextureFormat_RGBA8UnormSrgb},
                                                   {WGPUTextureFormat_BGRA8Unorm, WGPUTextureFormat_BGRA8UnormSrgb}};
    static const WGPUCompositeAlphaMode alpha_modes[] = {WGPUCompositeAlphaMode_Opaque,
                                                         WGPUCompositeAlphaMode_Premultiplied};
    caps->formats = formats[wgpuSurfaceGetPreferredFormat(surface, adapter) == WGPUTextureFormat_BGRA8Unorm];
    caps->formatCount = COUNT(formats[0]);
    caps->alphaModes = alpha_modes;
    caps->alphaModeCount = COUNT(alpha_modes);
}

void browser_surface_configure(WGPUSurface surface, const WGPUSurfaceConfiguration *config) {
    WGPUSurfaceConfiguration plain = *config;
    plain.viewFormats = &config->format;
    plain.viewFormatCount = 1;
    if (plain.format == WGPUTextureFormat_RGBA8UnormSrgb) plain.format = WGPUTextureFormat_RGBA8Unorm;
    if (plain.format == WGPUTextureFormat_BGRA8UnormSrgb) plain.format = WGPUTextureFormat_BGRA8Unorm;
    wgpuSurfaceConfigure(surface, &plain);
}
