/* A uniform block for each draw: as push constants, at a dynamic offset, or in an array that the instance indexes. */
#include "wgpu_native/shared.h"

struct uniforms uniforms;
static struct mappable stagings[IN_FLIGHT];
static WGPUBindGroupLayout layout;

void reserve_uniforms(uint32_t blocks, uint32_t size, WGPUShaderStage stages) {
    if (has(PUSH)) return;
    const bool indexed = has(INDEXED);
    const uint32_t alignment = indexed ? 1 : limits.minUniformBufferOffsetAlignment;
    uniforms.stride = (size + alignment - 1) / alignment * alignment;
    const size_t total = (size_t)blocks * uniforms.stride;
    for (int i = 0; i < IN_FLIGHT; i++) stagings[i] = new_mappable(WGPUMapMode_Write, total);
    uniforms.buffer =
        new_buffer((indexed ? WGPUBufferUsage_Storage : WGPUBufferUsage_Uniform) | WGPUBufferUsage_CopyDst, total);
    layout = new_layout(&(WGPUBindGroupLayoutEntry){.visibility = stages,
                                                    .buffer = {.type = indexed ? WGPUBufferBindingType_ReadOnlyStorage
                                                                               : WGPUBufferBindingType_Uniform,
                                                               .hasDynamicOffset = !indexed,
                                                               .minBindingSize = size}},
                        1);
    uniforms.group =
        new_group(layout, &(WGPUBindGroupEntry){.buffer = uniforms.buffer, .size = indexed ? total : size}, 1);
}

static WGPUShaderModule new_loading_shader(const char *wgsl, uint32_t slot) {
    const char *variable = has(INDEXED) ? "<storage> data: array<Uniform>" : "<uniform> data: Uniform";
    char declaration[128] = "var<push_constant> data: Uniform", code[4096];
    if (!has(PUSH)) snprintf(declaration, sizeof declaration, "@group(%u) @binding(0) var%s", slot, variable);
    if (snprintf(code, sizeof code, "%s %s; fn load(i: u32) -> Uniform { return data%s; }", wgsl, declaration,
                 has(INDEXED) ? "[i]" : "") >= (int)sizeof code)
        fail("a shader is longer than %zu bytes", sizeof code);
    return new_shader(code);
}

struct program new_program(const char *wgsl, WGPUBindGroupLayout textures, WGPUShaderStage stage, uint32_t size) {
    const uint32_t slot = textures != NULL;
    const WGPUBindGroupLayout groups[] = {textures ? textures : layout, layout};
    WGPUPipelineLayoutExtras push = {.chain.sType = (WGPUSType)WGPUSType_PipelineLayoutExtras,
                                     .pushConstantRangeCount = 1,
                                     .pushConstantRanges = &(WGPUPushConstantRange){stage, 0, size}};
    const WGPUPipelineLayoutDescriptor desc = {.nextInChain = has(PUSH) ? &push.chain : NULL,
                                               .bindGroupLayoutCount = slot + !has(PUSH),
                                               .bindGroupLayouts = groups};
    return (struct program){.shader = new_loading_shader(wgsl, slot),
                            .layout = wgpuDeviceCreatePipelineLayout(device, &desc),
                            .stage = stage,
                            .slot = slot};
}

WGPUCommandEncoder begin_with_uniforms(uint32_t n) {
    WGPUCommandEncoder encoder = begin();
    if (has(PUSH)) return encoder;
    struct mappable *staging = &stagings[n % IN_FLIGHT];
    uniforms.mapped = writable(staging);
    uniforms.used = 0;
    wgpuCommandEncoderCopyBufferToBuffer(encoder, staging->buffer, 0, uniforms.buffer, 0, staging->size);
    return encoder;
}

void submit_all_with_uniforms(const WGPUCommandBuffer *commands, size_t count, uint32_t n) {
    if (!has(PUSH)) unmap(&stagings[n % IN_FLIGHT]);
    submit_all(commands, count, n);
    if (!has(PUSH)) request_map(&stagings[n % IN_FLIGHT], WGPUMapMode_Write);
}

void submit_with_uniforms(WGPUCommandEncoder encoder, uint32_t n) {
    submit_all_with_uniforms(&(WGPUCommandBuffer){finish(encoder)}, 1, n);
}
