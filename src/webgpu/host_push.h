/* Push constants, which wgpu-native has and browsers lack. Inline, since one is set for each draw. */
#ifndef PAWL_WEBGPU_HOST_PUSH_H
#define PAWL_WEBGPU_HOST_PUSH_H

#include "webgpu/host.h"

struct push_range {
    WGPUShaderStage stages;
    uint32_t size; /* 0: there is none */
};

#ifdef __EMSCRIPTEN__

static inline WGPUPipelineLayout host_pipeline_layout(WGPUDevice device, WGPUPipelineLayoutDescriptor desc,
                                                      struct push_range range) {
    (void)range;
    return wgpuDeviceCreatePipelineLayout(device, &desc);
}

static inline void host_push(WGPURenderPassEncoder pass, struct push_range range, const void *bytes) {
    (void)pass, (void)range, (void)bytes;
}

static inline void host_push_in_bundle(WGPURenderBundleEncoder bundle, struct push_range range, const void *bytes) {
    (void)bundle, (void)range, (void)bytes;
}

#else

#include <wgpu.h>

static inline WGPUPipelineLayout host_pipeline_layout(WGPUDevice device, WGPUPipelineLayoutDescriptor desc,
                                                      struct push_range range) {
    const WGPUPushConstantRange pushed = {range.stages, 0, range.size};
    const WGPUPipelineLayoutExtras extras = {.chain.sType = (WGPUSType)WGPUSType_PipelineLayoutExtras,
                                             .pushConstantRangeCount = 1,
                                             .pushConstantRanges = &pushed};
    if (range.size) desc.nextInChain = &extras.chain;
    return wgpuDeviceCreatePipelineLayout(device, &desc);
}

static inline void host_push(WGPURenderPassEncoder pass, struct push_range range, const void *bytes) {
    wgpuRenderPassEncoderSetPushConstants(pass, range.stages, 0, range.size, bytes);
}

static inline void host_push_in_bundle(WGPURenderBundleEncoder bundle, struct push_range range, const void *bytes) {
    wgpuRenderBundleEncoderSetPushConstants(bundle, range.stages, 0, range.size, bytes);
}

#endif

#endif
