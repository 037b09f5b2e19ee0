/* webgpu.h's queue and encoders in a browser, on the terms of objects.c. */
#include "webgpu/browser/js.h"
#include "webgpu/browser/names.h"

/* ---- The queue ---- */

void browser_QueueWriteBuffer(WGPUQueue queue, WGPUBuffer buffer, uint64_t offset, const void *data, size_t size) {
    CALL(queue, "writeBuffer", js_object(buffer), js_size(offset), js_moved(pawl_js_bytes(data, size)));
}

WGPUFuture browser_QueueOnSubmittedWorkDone(WGPUQueue queue, WGPUQueueWorkDoneCallbackInfo info) {
    const bool takes_message[] = {WORK_DONE_MESSAGE(true) false};
    pawl_js_on_work_done(queue, takes_message[0], info.callback, info.userdata1, info.userdata2);
    return (WGPUFuture){0};
}

/* ---- What several kinds of encoder share ---- */

#define MARKERS(type)                                                                    \
    void browser_##type##PushDebugGroup(WGPU##type e, WGPUStringView text) {             \
        CALL(e, "pushDebugGroup", js_text(text));                                        \
    }                                                                                    \
    void browser_##type##PopDebugGroup(WGPU##type e) { CALL_PLAIN(e, "popDebugGroup"); } \
    void browser_##type##InsertDebugMarker(WGPU##type e, WGPUStringView text) {          \
        CALL(e, "insertDebugMarker", js_text(text));                                     \
    }

#define BINDS(type, pipeline_type)                                                                            \
    void browser_##type##SetPipeline(WGPU##type e, pipeline_type p) { CALL(e, "setPipeline", js_object(p)); } \
    void browser_##type##SetBindGroup(WGPU##type e, uint32_t index, WGPUBindGroup group, size_t count,        \
                                      const uint32_t *offsets) {                                              \
        pawl_js_set_bind_group(e, index, group, count, offsets);                                              \
    }

#define DRAWS(type)                                                                                               \
    BINDS(type, WGPURenderPipeline)                                                                               \
    void browser_##type##SetVertexBuffer(WGPU##type e, uint32_t slot, WGPUBuffer buffer, uint64_t offset,         \
                                         uint64_t size) {                                                         \
        CALL(e, "setVertexBuffer", js_number(slot), js_object(buffer), js_size(offset), js_size(size));           \
    }                                                                                                             \
    void browser_##type##SetIndexBuffer(WGPU##type e, WGPUBuffer buffer, WGPUIndexFormat format, uint64_t offset, \
                                        uint64_t size) {                                                          \
        CALL(e, "setIndexBuffer", js_object(buffer), js_name(name_of_IndexFormat(format)), js_size(offset),       \
             js_size(size));                                                                                      \
    }                                                                                                             \
    void browser_##type##Draw(WGPU##type e, uint32_t vertices, uint32_t instances, uint32_t first_vertex,         \
                              uint32_t first_instance) {                                                          \
        pawl_js_draw(e, vertices, instances, first_vertex, first_instance);                                       \
    }                                                                                                             \
    void browser_##type##DrawIndexed(WGPU##type e, uint32_t indices, uint32_t instances, uint32_t first_index,    \
                                     int32_t base_vertex, uint32_t first_instance) {                              \
        pawl_js_draw_indexed(e, indices, instances, first_index, base_vertex, first_instance);                    \
    }

MARKERS(CommandEncoder)
MARKERS(ComputePassEncoder)
MARKERS(RenderPassEncoder)
BINDS(ComputePassEncoder, WGPUComputePipeline)
DRAWS(RenderPassEncoder)
DRAWS(RenderBundleEncoder)

/* ---- Command encoders ---- */

WGPUCommandEncoder browser_DeviceCreateCommandEncoder(WGPUDevice device, const WGPUCommandEncoderDescriptor *d) {
    (void)d;
    return MAKE(device, "createCommandEncoder", UNDEFINED);
}

WGPUCommandBuffer browser_CommandEncoderFinish(WGPUCommandEncoder e, const WGPUCommandBufferDescriptor *d) {
    (void)d;
    return MAKE(e, "finish", UNDEFINED);
}

void browser_CommandEncoderClearBuffer(WGPUCommandEncoder e, WGPUBuffer buffer, uint64_t offset, uint64_t size) {
    CALL(e, "clearBuffer", js_object(buffer), js_size(offset), js_size(size));
}

void browser_CommandEncoderCopyBufferToBuffer(WGPUCommandEncoder e, WGPUBuffer from, uint64_t from_offset,
                                              WGPUBuffer to, uint64_t to_offset, uint64_t size) {
    CALL(e, "copyBufferToBuffer", js_object(from), js_size(from_offset), js_object(to), js_size(to_offset),
         js_size(size));
}

static struct js bytes(const WGPUTexelCopyBufferInfo *b) {
    return RECORD(HANDLE(b, buffer), NUMBER(&b->layout, offset), NUMBER(&b->layout, bytesPerRow),
                  NUMBER(&b->layout, rowsPerImage));
}

static struct js origin(const WGPUOrigin3D *o) { return RECORD(NUMBER(o, x), NUMBER(o, y), NUMBER(o, z)); }

static struct js texels(const WGPUTexelCopyTextureInfo *t) {
    return RECORD(HANDLE(t, texture), NUMBER(t, mipLevel), STRUCT(t, origin, origin), ENUM(t, aspect, TextureAspect));
}

void browser_CommandEncoderCopyBufferToTexture(WGPUCommandEncoder e, const WGPUTexelCopyBufferInfo *from,
                                               const WGPUTexelCopyTextureInfo *to, const WGPUExtent3D *size) {
    CALL(e, "copyBufferToTexture", bytes(from), texels(to), js_extent(size));
}

void browser_CommandEncoderCopyTextureToBuffer(WGPUCommandEncoder e, const WGPUTexelCopyTextureInfo *from,
                                               const WGPUTexelCopyBufferInfo *to, const WGPUExtent3D *size) {
    CALL(e, "copyTextureToBuffer", texels(from), bytes(to), js_extent(size));
}

void browser_CommandEncoderCopyTextureToTexture(WGPUCommandEncoder e, const WGPUTexelCopyTextureInfo *from,
                                                const WGPUTexelCopyTextureInfo *to, const WGPUExtent3D *size) {
    CALL(e, "copyTextureToTexture", texels(from), texels(to), js_extent(size));
}

void browser_CommandEncoderResolveQuerySet(WGPUCommandEncoder e, WGPUQuerySet set, uint32_t first, uint32_t count,
                                           WGPUBuffer to, uint64_t offset) {
    CALL(e, "resolveQuerySet", js_object(set), js_number(first), js_number(count), js_object(to), js_size(offset));
}

/* ---- Passes ---- */

/* Every index that can be left out has the same value for that. */
static struct js index_at(const uint32_t *index) { return *index == UINT32_MAX ? UNDEFINED : js_number(*index); }

#define TIMESTAMPS(writes)                                                                                     \
    js_named("timestampWrites",                                                                                \
             !(writes) ? UNDEFINED                                                                             \
                       : RECORD(HANDLE(writes, querySet), STRUCT(writes, beginningOfPassWriteIndex, index_at), \
                                STRUCT(writes, endOfPassWriteIndex, index_at)))

WGPUComputePassEncoder browser_CommandEncoderBeginComputePass(WGPUCommandEncoder e,
                                                              const WGPUComputePassDescriptor *d) {
    return MAKE(e, "beginComputePass", RECORD(TEXT(d, label), TIMESTAMPS(d->timestampWrites)));
}

void browser_ComputePassEncoderDispatchWorkgroups(WGPUComputePassEncoder e, uint32_t x, uint32_t y, uint32_t z) {
    CALL(e, "dispatchWorkgroups", js_number(x), js_number(y), js_number(z));
}

void browser_ComputePassEncoderDispatchWorkgroupsIndirect(WGPUComputePassEncoder e, WGPUBuffer buffer,
                                                          uint64_t offset) {
    CALL(e, "dispatchWorkgroupsIndirect", js_object(buffer), js_size(offset));
}

void browser_ComputePassEncoderEnd(WGPUComputePassEncoder e) { CALL_PLAIN(e, "end"); }

static struct js color(const WGPUColor *c) { return RECORD(NUMBER(c, r), NUMBER(c, g), NUMBER(c, b), NUMBER(c, a)); }

static struct js color_attachment(const void *item) {
    const WGPURenderPassColorAttachment *a = item;
    if (!a->view) return UNDEFINED;
    return RECORD(HANDLE(a, view), STRUCT(a, depthSlice, index_at), HANDLE(a, resolveTarget), ENUM(a, loadOp, LoadOp),
                  ENUM(a, storeOp, StoreOp), STRUCT(a, clearValue, color));
}

static struct js depth_attachment(const WGPURenderPassDepthStencilAttachment *a) {
    return RECORD(HANDLE(a, view), ENUM(a, depthLoadOp, LoadOp), ENUM(a, depthStoreOp, StoreOp),
                  NUMBER(a, depthClearValue), NUMBER(a, depthReadOnly), ENUM(a, stencilLoadOp, LoadOp),
                  ENUM(a, stencilStoreOp, StoreOp), NUMBER(a, stencilClearValue), NUMBER(a, stencilReadOnly));
}

WGPURenderPassEncoder browser_CommandEncoderBeginRenderPass(WGPUCommandEncoder e, const WGPURenderPassDescriptor *d) {
    return MAKE(e, "beginRenderPass",
                RECORD(TEXT(d, label), ITEMS(d, colorAttachments, colorAttachmentCount, color_attachment),
                       OPTIONAL(d, depthStencilAttachment, depth_attachment), HANDLE(d, occlusionQuerySet),
                       TIMESTAMPS(d->timestampWrites)));
}

void browser_RenderPassEncoderSetViewport(WGPURenderPassEncoder e, float x, float y, float width, float height,
                                          float min_depth, float max_depth) {
    CALL(e, "setViewport", js_number(x), js_number(y), js_number(width), js_number(height), js_number(min_depth),
         js_number(max_depth));
}

void browser_RenderPassEncoderSetScissorRect(WGPURenderPassEncoder e, uint32_t x, uint32_t y, uint32_t width,
                                             uint32_t height) {
    CALL(e, "setScissorRect", js_number(x), js_number(y), js_number(width), js_number(height));
}

void browser_RenderPassEncoderSetBlendConstant(WGPURenderPassEncoder e, const WGPUColor *constant) {
    CALL(e, "setBlendConstant", color(constant));
}

void browser_RenderPassEncoderSetStencilReference(WGPURenderPassEncoder e, uint32_t reference) {
    CALL(e, "setStencilReference", js_number(reference));
}

void browser_RenderPassEncoderBeginOcclusionQuery(WGPURenderPassEncoder e, uint32_t index) {
    CALL(e, "beginOcclusionQuery", js_number(index));
}

void browser_RenderPassEncoderEndOcclusionQuery(WGPURenderPassEncoder e) { CALL_PLAIN(e, "endOcclusionQuery"); }

void browser_RenderPassEncoderExecuteBundles(WGPURenderPassEncoder e, size_t count, const WGPURenderBundle *bundles) {
    CALL(e, "executeBundles", ARRAY(bundles, count, js_object_at));
}

void browser_RenderPassEncoderEnd(WGPURenderPassEncoder e) { CALL_PLAIN(e, "end"); }

WGPURenderBundle browser_RenderBundleEncoderFinish(WGPURenderBundleEncoder e, const WGPURenderBundleDescriptor *d) {
    (void)d;
    return MAKE(e, "finish", UNDEFINED);
}
