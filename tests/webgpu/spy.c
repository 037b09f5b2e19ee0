#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include "spy.h"

#include "slots.h"

#include <dlfcn.h>
#include <sched.h>
#include <wgpu.h>

struct spy spy;
atomic_int spied_submits;
_Thread_local int spied_pipelines;
atomic_bool spy_holds_shaders, spy_is_holding;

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

uint32_t wgpuGetVersion(void) { return spy.version ? spy.version : REAL(wgpuGetVersion)(); }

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
    spied_submits++;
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

/* pawl compiles pipelines of its own on other threads. */
static _Thread_local char lists[LIST_COUNT][32];
static _Thread_local WGPUBindGroupLayout empty_layout;

const char *slots_of(enum list list) { return lists[list]; }

/* `is_empty` is asked of each `i`. */
#define NOTE(list, count, is_empty)                                                   \
    do {                                                                              \
        memset(lists[list], 0, sizeof lists[list]);                                   \
        for (size_t i = 0; i < (count); i++) lists[list][i] = (is_empty) ? '-' : 'x'; \
    } while (0)

WGPUBindGroupLayout wgpuDeviceCreateBindGroupLayout(WGPUDevice device,
                                                    const WGPUBindGroupLayoutDescriptor *descriptor) {
    WGPUBindGroupLayout layout = REAL(wgpuDeviceCreateBindGroupLayout)(device, descriptor);
    if (!descriptor->entryCount) empty_layout = layout;
    return layout;
}

WGPUPipelineLayout wgpuDeviceCreatePipelineLayout(WGPUDevice device, const WGPUPipelineLayoutDescriptor *descriptor) {
    NOTE(GROUP_LAYOUTS, descriptor->bindGroupLayoutCount, descriptor->bindGroupLayouts[i] == empty_layout);
    empty_layout = NULL;
    return REAL(wgpuDeviceCreatePipelineLayout)(device, descriptor);
}

WGPURenderPipeline wgpuDeviceCreateRenderPipeline(WGPUDevice device, const WGPURenderPipelineDescriptor *descriptor) {
    spied_pipelines++;
    const WGPUFragmentState *fragment = descriptor->fragment;
    NOTE(TARGETS, fragment ? fragment->targetCount : 0, fragment->targets[i].format == WGPUTextureFormat_Undefined);
    NOTE(VERTEX_BUFFERS, descriptor->vertex.bufferCount,
         descriptor->vertex.buffers[i].stepMode == WGPUVertexStepMode_VertexBufferNotUsed);
    return REAL(wgpuDeviceCreateRenderPipeline)(device, descriptor);
}

WGPURenderPassEncoder wgpuCommandEncoderBeginRenderPass(WGPUCommandEncoder commandEncoder,
                                                        const WGPURenderPassDescriptor *descriptor) {
    NOTE(ATTACHMENTS, descriptor->colorAttachmentCount, !descriptor->colorAttachments[i].view);
    return REAL(wgpuCommandEncoderBeginRenderPass)(commandEncoder, descriptor);
}

WGPURenderBundleEncoder wgpuDeviceCreateRenderBundleEncoder(WGPUDevice device,
                                                            const WGPURenderBundleEncoderDescriptor *descriptor) {
    NOTE(BUNDLE_FORMATS, descriptor->colorFormatCount, descriptor->colorFormats[i] == WGPUTextureFormat_Undefined);
    return REAL(wgpuDeviceCreateRenderBundleEncoder)(device, descriptor);
}

WGPUShaderModule wgpuDeviceCreateShaderModule(WGPUDevice device, const WGPUShaderModuleDescriptor *descriptor) {
    const uint32_t zeros[8] = {0};
    const WGPUShaderSourceSPIRV source = {
        .chain.sType = WGPUSType_ShaderSourceSPIRV, .codeSize = LENGTH(zeros), .code = zeros};
    const WGPUShaderModuleDescriptor spoilt = {.nextInChain = &source.chain, .label = descriptor->label};
    WGPUShaderModule module = REAL(wgpuDeviceCreateShaderModule)(device, spy.spoils_shaders ? &spoilt : descriptor);
    while ((spy_is_holding = spy_holds_shaders)) sched_yield();
    return module;
}
