/* Making and reading back what several workloads need. */
#include "wgpu_native/shared.h"

struct mappable transfers[IN_FLIGHT];
WGPUTexture image;
WGPUBuffer buffers[BUFFERS];
static WGPUTextureView image_view;

WGPUBuffer new_buffer(WGPUBufferUsage usage, size_t size) {
    return wgpuDeviceCreateBuffer(device, &(WGPUBufferDescriptor){.usage = usage, .size = size});
}

WGPUBuffer new_filled_buffer(WGPUBufferUsage usage, const void *data, size_t size) {
    WGPUBuffer buffer = new_buffer(usage | WGPUBufferUsage_CopyDst, size);
    wgpuQueueWriteBuffer(queue, buffer, 0, data, size);
    return buffer;
}

struct mappable new_mappable(WGPUMapMode mode, size_t size) {
    bool write = mode == WGPUMapMode_Write;
    return (struct mappable){
        wgpuDeviceCreateBuffer(
            device, &(WGPUBufferDescriptor){.usage = write ? WGPUBufferUsage_MapWrite | WGPUBufferUsage_CopySrc
                                                           : WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst,
                                            .size = size,
                                            .mappedAtCreation = write}),
        size, write};
}

void new_transfers(WGPUMapMode mode, size_t size) {
    for (int i = 0; i < IN_FLIGHT; i++) transfers[i] = new_mappable(mode, size);
}

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void *mappable, void *b) {
    (void)b;
    if (status != WGPUMapAsyncStatus_Success) fail("wgpu: %.*s", (int)message.length, message.data);
    ((struct mappable *)mappable)->mapped = true;
}

void request_map(struct mappable *m, WGPUMapMode mode) {
    wgpuBufferMapAsync(
        m->buffer, mode, 0, m->size,
        (WGPUBufferMapCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_mapped, .userdata1 = m});
}

static void await_map(struct mappable *m) {
    while (!m->mapped) wgpuDevicePoll(device, false, NULL);
}

void *writable(struct mappable *m) {
    await_map(m);
    return wgpuBufferGetMappedRange(m->buffer, 0, m->size);
}
const void *readable(struct mappable *m) {
    await_map(m);
    return wgpuBufferGetConstMappedRange(m->buffer, 0, m->size);
}

void unmap(struct mappable *m) {
    wgpuBufferUnmap(m->buffer);
    m->mapped = false;
}

void submit_staged(WGPUCommandEncoder encoder, struct mappable *staging, uint32_t n) {
    unmap(staging);
    submit(encoder, n);
    request_map(staging, WGPUMapMode_Write);
}

WGPUTexture new_levels(WGPUTextureFormat format, WGPUTextureUsage usage, uint32_t w, uint32_t h, uint32_t levels) {
    return wgpuDeviceCreateTexture(device, &(WGPUTextureDescriptor){.usage = usage,
                                                                    .dimension = WGPUTextureDimension_2D,
                                                                    .size = {w, h, 1},
                                                                    .format = format,
                                                                    .mipLevelCount = levels,
                                                                    .sampleCount = 1});
}

WGPUTexture new_texture(WGPUTextureUsage usage, uint32_t w, uint32_t h) {
    return new_levels(FORMAT, usage | WGPUTextureUsage_CopySrc, w, h, 1);
}

WGPUTexture new_filled_texture(uint32_t side, const void *data) {
    WGPUTexture texture = new_texture(WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst, side, side);
    write_texture(texture, (struct point){0, 0}, side, side, data, side * 4);
    return texture;
}

WGPUTextureView new_numbered_texture(uint32_t index) {
    struct pixel texels[TEXTURE_SIDE * TEXTURE_SIDE];
    make_texture(index, texels);
    return wgpuTextureCreateView(new_filled_texture(TEXTURE_SIDE, texels), NULL);
}

void new_image(WGPUTextureUsage usage, uint32_t w, uint32_t h) {
    image = new_texture(usage, w, h);
    image_view = wgpuTextureCreateView(image, NULL);
}

WGPUSampler new_sampler(WGPUFilterMode filter, WGPUAddressMode wrap, WGPUCompareFunction compare) {
    return wgpuDeviceCreateSampler(device, &(WGPUSamplerDescriptor){.addressModeU = wrap,
                                                                    .addressModeV = wrap,
                                                                    .addressModeW = wrap,
                                                                    .magFilter = filter,
                                                                    .minFilter = filter,
                                                                    .mipmapFilter = WGPUMipmapFilterMode_Nearest,
                                                                    .lodMaxClamp = 32,
                                                                    .compare = compare,
                                                                    .maxAnisotropy = 1});
}

WGPUSampler new_linear_sampler(void) {
    return new_sampler(WGPUFilterMode_Linear, WGPUAddressMode_ClampToEdge, WGPUCompareFunction_Undefined);
}

static WGPUTexelCopyTextureInfo texels_at(WGPUTexture texture, struct point at) {
    return (WGPUTexelCopyTextureInfo){.texture = texture, .origin = {at.x, at.y, 0}, .aspect = WGPUTextureAspect_All};
}

void write_texture(WGPUTexture texture, struct point at, uint32_t w, uint32_t h, const void *data, uint32_t pitch) {
    WGPUTexelCopyTextureInfo to = texels_at(texture, at);
    wgpuQueueWriteTexture(queue, &to, data, (size_t)pitch * (h - 1) + w * 4, &(WGPUTexelCopyBufferLayout){0, pitch, h},
                          &(WGPUExtent3D){w, h, 1});
}

void copy_to_image(WGPUCommandEncoder encoder, WGPUBuffer from, size_t offset, struct point at, uint32_t w,
                   uint32_t h) {
    WGPUTexelCopyTextureInfo to = texels_at(image, at);
    wgpuCommandEncoderCopyBufferToTexture(encoder, &(WGPUTexelCopyBufferInfo){{offset, w * 4, h}, from}, &to,
                                          &(WGPUExtent3D){w, h, 1});
}

static void copy_from_level(WGPUCommandEncoder encoder, WGPUTexture texture, uint32_t level, WGPUExtent3D size,
                            WGPUTexelCopyBufferInfo to) {
    WGPUTexelCopyTextureInfo from = texels_at(texture, (struct point){0, 0});
    from.mipLevel = level;
    wgpuCommandEncoderCopyTextureToBuffer(encoder, &from, &to, &size);
}

void copy_from_image(WGPUCommandEncoder encoder, WGPUBuffer to) {
    copy_from_level(encoder, image, 0, (WGPUExtent3D){IMAGE_W, IMAGE_H, 1},
                    (WGPUTexelCopyBufferInfo){{0, IMAGE_PITCH, IMAGE_H}, to});
}

static const uint8_t *finish_fetching(WGPUCommandEncoder encoder, struct mappable *m) {
    submit(encoder, 0);
    request_map(m, WGPUMapMode_Read);
    peer_wait(0);
    return readable(m);
}

void fetch(WGPUBuffer buffer, void *out, size_t size) {
    struct mappable m = new_mappable(WGPUMapMode_Read, size);
    WGPUCommandEncoder encoder = begin();
    wgpuCommandEncoderCopyBufferToBuffer(encoder, buffer, 0, m.buffer, 0, size);
    memcpy(out, finish_fetching(encoder, &m), size);
    wgpuBufferRelease(m.buffer);
}

void fetch_levels(const WGPUTexture *textures, size_t count, uint32_t level, void *out) {
    enum { ROW_ALIGNMENT = 256 };
    const WGPUExtent3D size = {wgpuTextureGetWidth(*textures) >> level, wgpuTextureGetHeight(*textures) >> level, 1};
    const uint32_t row = size.width * 4, pitch = (row + ROW_ALIGNMENT - 1) / ROW_ALIGNMENT * ROW_ALIGNMENT;
    struct mappable m = new_mappable(WGPUMapMode_Read, count * size.height * pitch);
    WGPUCommandEncoder encoder = begin();
    for (size_t i = 0; i < count; i++)
        copy_from_level(encoder, textures[i], level, size,
                        (WGPUTexelCopyBufferInfo){{i * size.height * pitch, pitch, size.height}, m.buffer});
    const uint8_t *rows = finish_fetching(encoder, &m);
    for (size_t y = 0; y < count * size.height; y++) memcpy((uint8_t *)out + y * row, rows + y * pitch, row);
    wgpuBufferRelease(m.buffer);
}

void image_result(void *out) { fetch_levels(&image, 1, 0, out); }

WGPURenderPassColorAttachment cleared(WGPUTextureView view, uint32_t n) {
    struct pixel c = clear_color(n);
    return (WGPURenderPassColorAttachment){.view = view,
                                           .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                           .loadOp = WGPULoadOp_Clear,
                                           .storeOp = WGPUStoreOp_Store,
                                           .clearValue = {c.r / 255.0, c.g / 255.0, c.b / 255.0, c.a / 255.0}};
}

WGPURenderPassEncoder begin_clearing(WGPUCommandEncoder encoder, WGPUTextureView color,
                                     const WGPURenderPassDepthStencilAttachment *depth, uint32_t n) {
    const WGPURenderPassColorAttachment target = cleared(color, n);
    return wgpuCommandEncoderBeginRenderPass(encoder, &(WGPURenderPassDescriptor){.colorAttachmentCount = color != NULL,
                                                                                  .colorAttachments = &target,
                                                                                  .depthStencilAttachment = depth});
}

WGPURenderPassEncoder begin_pass(WGPUCommandEncoder encoder, uint32_t n) {
    return begin_clearing(encoder, image_view, NULL, n);
}

void end_pass(WGPURenderPassEncoder pass) {
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);
}
