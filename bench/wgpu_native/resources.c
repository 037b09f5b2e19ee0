/* Making and reading back what several workloads need. */
#include "wgpu_native/shared.h"

struct mappable transfers[IN_FLIGHT];
WGPUTexture image;
WGPUBuffer buffers[BUFFERS];
static WGPUTextureView image_view;
static WGPUExtent3D image_size;

WGPUBuffer new_buffer(WGPUBufferUsage usage, size_t size) {
    return wgpuDeviceCreateBuffer(device, &(WGPUBufferDescriptor){.usage = usage, .size = size});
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

WGPUTexture new_texture(WGPUTextureUsage usage, WGPUExtent3D size) {
    return wgpuDeviceCreateTexture(device, &(WGPUTextureDescriptor){.usage = usage,
                                                                    .dimension = WGPUTextureDimension_2D,
                                                                    .size = size,
                                                                    .format = FORMAT,
                                                                    .mipLevelCount = 1,
                                                                    .sampleCount = 1});
}

void new_image(WGPUTextureUsage usage, uint32_t w, uint32_t h) {
    image = new_texture(usage | WGPUTextureUsage_CopySrc, image_size = (WGPUExtent3D){w, h, 1});
    image_view = wgpuTextureCreateView(image, NULL);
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

void copy_from_image(WGPUCommandEncoder encoder, WGPUBuffer to) {
    WGPUTexelCopyTextureInfo from = texels_at(image, (struct point){0, 0});
    wgpuCommandEncoderCopyTextureToBuffer(
        encoder, &from, &(WGPUTexelCopyBufferInfo){{0, image_size.width * 4, image_size.height}, to}, &image_size);
}

void fetch(WGPUBuffer buffer, void *out, size_t size) {
    struct mappable m = new_mappable(WGPUMapMode_Read, size);
    WGPUCommandEncoder encoder = begin();
    if (buffer) wgpuCommandEncoderCopyBufferToBuffer(encoder, buffer, 0, m.buffer, 0, size);
    else copy_from_image(encoder, m.buffer);
    submit(encoder, 0);
    request_map(&m, WGPUMapMode_Read);
    peer_wait(0);
    memcpy(out, readable(&m), size);
}

void image_result(void *out) { fetch(NULL, out, image_size.width * image_size.height * 4); }

WGPUShaderModule new_shader(const char *code) {
    WGPUShaderSourceWGSL source = {.chain.sType = WGPUSType_ShaderSourceWGSL, .code = TEXT(code)};
    return wgpuDeviceCreateShaderModule(device, &(WGPUShaderModuleDescriptor){.nextInChain = &source.chain});
}

WGPUBindGroupLayout new_layout(const WGPUBindGroupLayoutEntry *entries, size_t count) {
    return wgpuDeviceCreateBindGroupLayout(device,
                                           &(WGPUBindGroupLayoutDescriptor){.entryCount = count, .entries = entries});
}

WGPUBindGroup new_group(WGPUBindGroupLayout layout, const WGPUBindGroupEntry *entries, size_t count) {
    return wgpuDeviceCreateBindGroup(
        device, &(WGPUBindGroupDescriptor){.layout = layout, .entryCount = count, .entries = entries});
}

WGPURenderPassEncoder begin_pass(WGPUCommandEncoder encoder, uint32_t n) {
    struct pixel c = clear_color(n);
    return wgpuCommandEncoderBeginRenderPass(
        encoder, &(WGPURenderPassDescriptor){.colorAttachmentCount = 1,
                                             .colorAttachments = &(WGPURenderPassColorAttachment){
                                                 .view = image_view,
                                                 .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                                 .loadOp = WGPULoadOp_Clear,
                                                 .storeOp = WGPUStoreOp_Store,
                                                 .clearValue = {c.r / 255.0, c.g / 255.0, c.b / 255.0, c.a / 255.0}}});
}

void end_pass(WGPURenderPassEncoder pass) {
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);
}
