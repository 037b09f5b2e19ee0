#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include "spy.h"

#include <dlfcn.h>
#include <wgpu.h>

struct spy spy;

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

void spy_on(const void *object) {
    spy.watched = object;
    spy.destroys = spy.references_added = spy.releases = 0;
}

#define COUNTED(type, call, counter)           \
    void wgpu##type##call(WGPU##type object) { \
        spy.counter += object == spy.watched;  \
        REAL(wgpu##type##call)(object);        \
    }
#define LIFE(type) \
    COUNTED(type, Destroy, destroys) COUNTED(type, AddRef, references_added) COUNTED(type, Release, releases)

LIFE(Buffer)
LIFE(Texture)
LIFE(Device)

WGPUStatus wgpuAdapterGetLimits(WGPUAdapter adapter, WGPULimits *limits) {
    const WGPULimits before = *limits;
    const WGPUStatus status = REAL(wgpuAdapterGetLimits)(adapter, limits);
    if (spy.hides_limits) {
        limits->maxTextureArrayLayers = before.maxTextureArrayLayers;
        limits->maxBufferSize = before.maxBufferSize;
    }
    return status;
}

WGPUFuture wgpuAdapterRequestDevice(WGPUAdapter adapter, const WGPUDeviceDescriptor *descriptor,
                                    WGPURequestDeviceCallbackInfo callbackInfo) {
    spy.device = *descriptor;
    if (descriptor->requiredLimits) spy.limits = *descriptor->requiredLimits;
    return REAL(wgpuAdapterRequestDevice)(adapter, descriptor, callbackInfo);
}

WGPUFuture wgpuQueueOnSubmittedWorkDone(WGPUQueue queue, WGPUQueueWorkDoneCallbackInfo callbackInfo) {
    return REAL(wgpuQueueOnSubmittedWorkDone)(queue, spy.work_done = callbackInfo);
}

WGPUFuture wgpuBufferMapAsync(WGPUBuffer buffer, WGPUMapMode mode, size_t offset, size_t size,
                              WGPUBufferMapCallbackInfo callbackInfo) {
    return REAL(wgpuBufferMapAsync)(buffer, mode, offset, size, spy.map = callbackInfo);
}

WGPUBindGroup wgpuDeviceCreateBindGroup(WGPUDevice device, const WGPUBindGroupDescriptor *descriptor) {
    spy.groups_made++;
    spy.groups_alive++;
    return REAL(wgpuDeviceCreateBindGroup)(device, descriptor);
}

void wgpuBindGroupRelease(WGPUBindGroup bindGroup) {
    spy.groups_alive--;
    REAL(wgpuBindGroupRelease)(bindGroup);
}

WGPUBindGroupLayout wgpuDeviceCreateBindGroupLayout(WGPUDevice device,
                                                    const WGPUBindGroupLayoutDescriptor *descriptor) {
    spy.layout_entries[spy.entries_seen++ % LENGTH(spy.layout_entries)] = descriptor->entryCount;
    return REAL(wgpuDeviceCreateBindGroupLayout)(device, descriptor);
}

WGPUPipelineLayout wgpuDeviceCreatePipelineLayout(WGPUDevice device, const WGPUPipelineLayoutDescriptor *descriptor) {
    spy.layout_count = descriptor->bindGroupLayoutCount;
    spy.entries_seen = 0;
    return REAL(wgpuDeviceCreatePipelineLayout)(device, descriptor);
}

WGPURenderPipeline wgpuDeviceCreateRenderPipeline(WGPUDevice device, const WGPURenderPipelineDescriptor *descriptor) {
    spy.target_count = descriptor->fragment ? descriptor->fragment->targetCount : 0;
    for (size_t i = 0; i < spy.target_count; i++) spy.targets[i] = descriptor->fragment->targets[i];
    return REAL(wgpuDeviceCreateRenderPipeline)(device, descriptor);
}

WGPURenderPassEncoder wgpuCommandEncoderBeginRenderPass(WGPUCommandEncoder commandEncoder,
                                                        const WGPURenderPassDescriptor *descriptor) {
    spy.attachment_count = descriptor->colorAttachmentCount;
    for (size_t i = 0; i < spy.attachment_count; i++) spy.attachments[i] = descriptor->colorAttachments[i];
    return REAL(wgpuCommandEncoderBeginRenderPass)(commandEncoder, descriptor);
}

void wgpuRenderPassEncoderSetPushConstants(WGPURenderPassEncoder encoder, WGPUShaderStage stages, uint32_t offset,
                                           uint32_t sizeBytes, const void *data) {
    spy.pushes++;
    REAL(wgpuRenderPassEncoderSetPushConstants)(encoder, stages, offset, sizeBytes, data);
}

void wgpuQueueWriteBuffer(WGPUQueue queue, WGPUBuffer buffer, uint64_t bufferOffset, const void *data, size_t size) {
    spy.queue_writes++;
    REAL(wgpuQueueWriteBuffer)(queue, buffer, bufferOffset, data, size);
}
