/* Shaders, pipelines and bind groups. */
#include "wgpu_native/shared.h"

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

WGPUBindGroupLayoutEntry texture_entry(uint32_t binding, WGPUTextureSampleType type) {
    return (WGPUBindGroupLayoutEntry){.binding = binding,
                                      .visibility = WGPUShaderStage_Fragment,
                                      .texture = {.sampleType = type, .viewDimension = WGPUTextureViewDimension_2D}};
}

WGPUBindGroupLayoutEntry sampler_entry(uint32_t binding, WGPUSamplerBindingType type) {
    return (WGPUBindGroupLayoutEntry){.binding = binding, .visibility = WGPUShaderStage_Fragment, .sampler.type = type};
}

WGPUBindGroupLayout new_texture_layout(void) {
    return new_layout((WGPUBindGroupLayoutEntry[]){texture_entry(0, WGPUTextureSampleType_Float),
                                                   sampler_entry(1, WGPUSamplerBindingType_Filtering)},
                      2);
}

WGPUBindGroup new_texture_group(WGPUBindGroupLayout layout, WGPUTextureView view, WGPUSampler sampler) {
    return new_group(
        layout, (WGPUBindGroupEntry[]){{.binding = 0, .textureView = view}, {.binding = 1, .sampler = sampler}}, 2);
}

const WGPUVertexBufferLayout mesh_vertices = {.stepMode = WGPUVertexStepMode_Vertex,
                                              .arrayStride = sizeof(struct vertex),
                                              .attributeCount = 1,
                                              .attributes =
                                                  &(const WGPUVertexAttribute){.format = WGPUVertexFormat_Float32x3}};

WGPURenderPipeline new_pipeline(const struct program *program, struct pipeline_choices choices) {
    const WGPUColorTargetState target = {.format = FORMAT, .blend = choices.blend, .writeMask = WGPUColorWriteMask_All};
    return wgpuDeviceCreateRenderPipeline(
        device, &(WGPURenderPipelineDescriptor){
                    .layout = program->layout,
                    .vertex = {.module = program->shader,
                               .entryPoint = TEXT("place"),
                               .bufferCount = choices.vertices != NULL,
                               .buffers = choices.vertices},
                    .primitive.topology = WGPUPrimitiveTopology_TriangleList,
                    .depthStencil = choices.depth,
                    .multisample = {.count = 1, .mask = ~0U},
                    .fragment = &(WGPUFragmentState){.module = choices.shader ? choices.shader : program->shader,
                                                     .entryPoint = TEXT(choices.fragment),
                                                     .targetCount = !choices.depth_only,
                                                     .targets = &target}});
}

const WGPUDepthStencilState depth_test = {.format = WGPUTextureFormat_Depth32Float,
                                          .depthWriteEnabled = WGPUOptionalBool_True,
                                          .depthCompare = WGPUCompareFunction_Less};
