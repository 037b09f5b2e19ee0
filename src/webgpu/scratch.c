#include "webgpu/scratch.h"

#include "webgpu/formats.h"

static WGPUBuffer create_buffer(struct backend_device *d, WGPUBufferUsage usage, uint64_t size) {
    return wgpu.DeviceCreateBuffer(
        d->handle, &(WGPUBufferDescriptor){.label = web_text("pawl scratch"), .usage = usage, .size = size});
}

WGPUBuffer web_scratch_bytes(struct backend_device *d, uint64_t size) {
    struct scratch *s = &d->scratch;
    if (size <= s->size) return s->bytes;
    RELEASE(Buffer, s->bytes);
    s->size = align_up(size, 64 * KIB);
    s->bytes =
        create_buffer(d, WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst | WGPUBufferUsage_QueryResolve, s->size);
    return s->bytes;
}

WGPUBuffer web_zeros(struct backend_device *d) {
    if (!d->scratch.zeros)
        d->scratch.zeros = create_buffer(d, WGPUBufferUsage_Vertex | WGPUBufferUsage_Index, ZEROS_SIZE);
    return d->scratch.zeros;
}

WGPUTexture web_byte_texture(struct backend_device *d) {
    const WGPUExtent3D size = {BYTE_TEXTURE_WIDTH, BYTE_TEXTURE_HEIGHT, 1};
    if (!d->scratch.byte_texture)
        d->scratch.byte_texture = web_temporary_texture(d, PAWL_FORMAT_R8_UINT, PAWL_TEXTURE_2D, size);
    return d->scratch.byte_texture;
}

WGPUQuerySet web_queries(struct backend_device *d, enum query_kind kind) {
    static const WGPUQuerySetDescriptor sets[] = {
        [QUERY_TIMESTAMP] = {.type = WGPUQueryType_Timestamp, .count = 2 * PAWL_MAX_QUERIES},
        [QUERY_OCCLUSION] = {.type = WGPUQueryType_Occlusion, .count = PAWL_MAX_QUERIES}};
    if (!d->scratch.queries[kind]) d->scratch.queries[kind] = wgpu.DeviceCreateQuerySet(d->handle, &sets[kind]);
    return d->scratch.queries[kind];
}

WGPUBuffer web_temporary_buffer(struct backend_device *d, const void *bytes, size_t size) {
    WGPUBuffer buffer = create_buffer(d, WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst, size);
    wgpu.QueueWriteBuffer(d->queue, buffer, 0, bytes, size);
    return buffer;
}

WGPUTexture web_temporary_texture(struct backend_device *d, pawl_format format, pawl_texture_kind kind,
                                  WGPUExtent3D size) {
    return wgpu.DeviceCreateTexture(
        d->handle, &(WGPUTextureDescriptor){
                       .label = web_text("pawl scratch"),
                       .usage = WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst | WGPUTextureUsage_TextureBinding,
                       .dimension = kind == PAWL_TEXTURE_3D ? WGPUTextureDimension_3D : WGPUTextureDimension_2D,
                       .size = size,
                       .format = web_format(format),
                       .mipLevelCount = 1,
                       .sampleCount = 1});
}

WGPUBuffer web_layer_count(struct backend_device *d, const struct backend_view *view) {
    WGPUBuffer buffer = create_buffer(d, WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst, LAYER_COUNT_SIZE);
    wgpu.QueueWriteBuffer(d->queue, buffer, 0, &view->layer_count, sizeof view->layer_count);
    return buffer;
}

void web_scratch_free(struct scratch *s) {
    RELEASE(Buffer, s->bytes);
    s->size = 0;
    RELEASE(Buffer, s->zeros);
    RELEASE(Texture, s->byte_texture);
    for (size_t i = 0; i < COUNT(s->queries); i++) RELEASE(QuerySet, s->queries[i]);
}

WGPUShaderModule web_wgsl(struct backend_device *d, const char *label, const char *code) {
    WGPUShaderSourceWGSL source = {.chain.sType = WGPUSType_ShaderSourceWGSL, .code = web_text(code)};
    return wgpu.DeviceCreateShaderModule(
        d->handle, &(WGPUShaderModuleDescriptor){.nextInChain = &source.chain, .label = web_text(label)});
}
