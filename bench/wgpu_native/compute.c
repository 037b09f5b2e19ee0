/* dispatch_chain, readback_latency and independent_dispatches. */
#include "wgpu_native/shared.h"

static WGPUComputePipeline kernel;
static WGPUBindGroup kernel_groups[2];

static WGPUBindGroupLayout new_kernel(const char *entry) {
    kernel = wgpuDeviceCreateComputePipeline(
        device,
        &(WGPUComputePipelineDescriptor){.compute = {.module = new_shader(compute_wgsl), .entryPoint = TEXT(entry)}});
    return wgpuComputePipelineGetBindGroupLayout(kernel, 0);
}

/* One pass: wgpu puts the barriers between its dispatches. */
static void dispatch(WGPUCommandEncoder encoder, uint32_t count, uint32_t groups) {
    WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(encoder, NULL);
    wgpuComputePassEncoderSetPipeline(pass, kernel);
    for (uint32_t i = 0; i < count; i++) {
        wgpuComputePassEncoderSetBindGroup(pass, 0, kernel_groups[i % 2], 0, NULL);
        wgpuComputePassEncoderDispatchWorkgroups(pass, groups, 1, 1);
    }
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
}

static WGPUBindGroup new_chain_group(WGPUBindGroupLayout layout, WGPUBuffer before, WGPUBuffer after) {
    return new_group(layout,
                     (WGPUBindGroupEntry[]){{.binding = 0, .buffer = after, .size = CHAIN_BYTES},
                                            {.binding = 1, .buffer = before, .size = CHAIN_BYTES}},
                     2);
}

static void chain_setup(void) {
    WGPUBindGroupLayout layout = new_kernel("chain");
    for (int i = 0; i < 2; i++) buffers[i] = new_buffer(WGPUBufferUsage_Storage | COPYABLE, CHAIN_BYTES);
    for (int i = 0; i < 2; i++) kernel_groups[i] = new_chain_group(layout, buffers[i], buffers[1 - i]);
    wgpuQueueWriteBuffer(queue, buffers[0], 0, bench.source[0], CHAIN_BYTES);
}

static void chain_frame(uint32_t n) {
    WGPUCommandEncoder encoder = begin();
    dispatch(encoder, bench.count, CHAIN_GROUPS);
    submit(encoder, n);
}

static void chain_result(void *out) { fetch(buffers[0], out, CHAIN_BYTES); }

static void latency_setup(void) {
    buffers[0] = new_buffer(WGPUBufferUsage_Storage | COPYABLE, 8);
    kernel_groups[0] = new_group(new_kernel("counter"), &(WGPUBindGroupEntry){.buffer = buffers[0], .size = 8}, 1);
    transfers[0] = new_mappable(WGPUMapMode_Read, 8);
}

static void latency_frame(uint32_t n) {
    WGPUCommandEncoder encoder = begin();
    dispatch(encoder, 1, 1);
    wgpuCommandEncoderCopyBufferToBuffer(encoder, buffers[0], 0, transfers[0].buffer, 0, 8);
    submit(encoder, n);
    request_map(&transfers[0], WGPUMapMode_Read);
}

static void latency_retire(uint32_t n) {
    consume_counter(n, readable(&transfers[0]));
    unmap(&transfers[0]);
}

static WGPUBindGroup pairs[DISPATCHES][DISPATCH_INPUTS];

static void independent_setup(void) {
    WGPUBindGroupLayout layout = new_kernel("chain");
    for (uint32_t i = 0; i < bench.count; i++) buffers[i] = new_buffer(WGPUBufferUsage_Storage | COPYABLE, CHAIN_BYTES);
    for (uint32_t input = 0; input < DISPATCH_INPUTS; input++) {
        WGPUBuffer before = new_filled_buffer(WGPUBufferUsage_Storage, dispatch_data(input), CHAIN_BYTES);
        for (uint32_t i = 0; i < bench.count; i++) pairs[i][input] = new_chain_group(layout, before, buffers[i]);
    }
}

static void independent_frame(uint32_t n) {
    WGPUCommandEncoder encoder = begin();
    WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(encoder, NULL);
    wgpuComputePassEncoderSetPipeline(pass, kernel);
    for (uint32_t i = 0; i < bench.count; i++) {
        wgpuComputePassEncoderSetBindGroup(pass, 0, pairs[i][dispatch_input(n, i)], 0, NULL);
        wgpuComputePassEncoderDispatchWorkgroups(pass, CHAIN_GROUPS, 1, 1);
    }
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
    submit(encoder, n);
}

static void independent_result(void *out) {
    for (size_t i = 0; i < bench.count; i++) fetch(buffers[i], (uint8_t *)out + i * CHAIN_BYTES, CHAIN_BYTES);
}

const struct method compute_methods[] = {
    {DISPATCH_CHAIN, PLAIN, "plain", 0, chain_setup, chain_frame, NULL, chain_result},
    {READBACK_LATENCY, PLAIN, "block", 0, latency_setup, latency_frame, latency_retire, NULL},
    {READBACK_LATENCY, TUNED, "spin", SPIN, latency_setup, latency_frame, latency_retire, NULL},
    {INDEPENDENT_DISPATCHES, PLAIN, "plain", 0, independent_setup, independent_frame, NULL, independent_result},
    {0},
};
