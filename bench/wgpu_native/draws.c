/* startup, draw_uniform and draw_material. */
#include "wgpu_native/shared.h"

#define LOAD(value) "fn load(i: u32) -> Uniform { return " value "; }"

static WGPURenderPipeline pipelines[PIPELINES];
static WGPUBuffer meshes[MESHES];
static WGPUBindGroup materials[TEXTURES], uniform_group;
static uint32_t uniform_slot, uniform_stride;

static WGPURenderPipeline new_pipeline(WGPUPipelineLayout layout, WGPUShaderModule shader, const char *fragment) {
    return wgpuDeviceCreateRenderPipeline(
        device, &(WGPURenderPipelineDescriptor){
                    .layout = layout,
                    .vertex = {.module = shader,
                               .entryPoint = TEXT("place"),
                               .bufferCount = 1,
                               .buffers =
                                   &(WGPUVertexBufferLayout){
                                       .stepMode = WGPUVertexStepMode_Vertex,
                                       .arrayStride = sizeof(struct vertex),
                                       .attributeCount = 1,
                                       .attributes = &(WGPUVertexAttribute){.format = WGPUVertexFormat_Float32x3}}},
                    .primitive.topology = WGPUPrimitiveTopology_TriangleList,
                    .multisample = {.count = 1, .mask = ~0U},
                    .fragment = &(WGPUFragmentState){
                        .module = shader,
                        .entryPoint = TEXT(fragment),
                        .targetCount = 1,
                        .targets = &(WGPUColorTargetState){.format = FORMAT, .writeMask = WGPUColorWriteMask_All}}});
}

static WGPUBindGroupLayout new_materials(void) {
    WGPUBindGroupLayout layout = new_layout(
        (WGPUBindGroupLayoutEntry[]){
            {.binding = 0,
             .visibility = WGPUShaderStage_Fragment,
             .texture = {.sampleType = WGPUTextureSampleType_Float, .viewDimension = WGPUTextureViewDimension_2D}},
            {.binding = 1, .visibility = WGPUShaderStage_Fragment, .sampler.type = WGPUSamplerBindingType_Filtering}},
        2);
    WGPUSampler sampler = wgpuDeviceCreateSampler(device, NULL);
    for (uint32_t i = 0; i < TEXTURES; i++) {
        struct pixel texels[TEXTURE_SIDE * TEXTURE_SIDE];
        make_texture(i, texels);
        WGPUTexture texture = new_texture(WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst,
                                          (WGPUExtent3D){TEXTURE_SIDE, TEXTURE_SIDE, 1});
        write_texture(texture, (struct point){0, 0}, TEXTURE_SIDE, TEXTURE_SIDE, texels, TEXTURE_SIDE * 4);
        materials[i] =
            new_group(layout,
                      (WGPUBindGroupEntry[]){{.binding = 0, .textureView = wgpuTextureCreateView(texture, NULL)},
                                             {.binding = 1, .sampler = sampler}},
                      2);
    }
    return layout;
}

static WGPUBindGroupLayout new_uniforms(void) {
    bool indexed = has(INDEXED);
    uniform_stride = sizeof(struct uniform);
    if (!indexed && uniform_stride < limits.minUniformBufferOffsetAlignment)
        uniform_stride = limits.minUniformBufferOffsetAlignment;
    size_t size = bench.count * uniform_stride;
    new_transfers(WGPUMapMode_Write, size);
    buffers[0] =
        new_buffer((indexed ? WGPUBufferUsage_Storage : WGPUBufferUsage_Uniform) | WGPUBufferUsage_CopyDst, size);
    WGPUBindGroupLayout layout =
        new_layout(&(WGPUBindGroupLayoutEntry){.visibility = WGPUShaderStage_Vertex,
                                               .buffer = {.type = indexed ? WGPUBufferBindingType_ReadOnlyStorage
                                                                          : WGPUBufferBindingType_Uniform,
                                                          .hasDynamicOffset = !indexed,
                                                          .minBindingSize = sizeof(struct uniform)}},
                   1);
    uniform_group = new_group(
        layout, &(WGPUBindGroupEntry){.buffer = buffers[0], .size = indexed ? size : sizeof(struct uniform)}, 1);
    return layout;
}

static void draw_setup(void) {
    bool material = bench.workload == DRAW_MATERIAL;
    new_image(WGPUTextureUsage_RenderAttachment, TARGET, TARGET);
    for (uint32_t i = 0; i < (material ? MESHES : 1); i++) {
        struct mesh mesh = make_mesh(i);
        meshes[i] = new_buffer(WGPUBufferUsage_Vertex | WGPUBufferUsage_CopyDst, sizeof mesh);
        wgpuQueueWriteBuffer(queue, meshes[i], 0, &mesh, sizeof mesh);
    }

    WGPUBindGroupLayout groups[2];
    size_t group_count = 0;
    if (material) groups[group_count++] = new_materials();
    uniform_slot = (uint32_t)group_count;
    if (!has(PUSH)) groups[group_count++] = new_uniforms();
    WGPUPipelineLayoutExtras push = {.chain.sType = (WGPUSType)WGPUSType_PipelineLayoutExtras,
                                     .pushConstantRangeCount = 1,
                                     .pushConstantRanges =
                                         &(WGPUPushConstantRange){WGPUShaderStage_Vertex, 0, sizeof(struct uniform)}};
    WGPUPipelineLayout layout = wgpuDeviceCreatePipelineLayout(
        device, &(WGPUPipelineLayoutDescriptor){.nextInChain = has(PUSH) ? &push.chain : NULL,
                                                .bindGroupLayoutCount = group_count,
                                                .bindGroupLayouts = groups});

    char code[sizeof draw_wgsl + 256];
    if (has(PUSH)) snprintf(code, sizeof code, "%s var<push_constant> data: Uniform; " LOAD("data"), draw_wgsl);
    else if (has(INDEXED))
        snprintf(code, sizeof code, "%s @group(%u) @binding(0) var<storage> data: array<Uniform>; " LOAD("data[i]"),
                 draw_wgsl, uniform_slot);
    else
        snprintf(code, sizeof code, "%s @group(%u) @binding(0) var<uniform> data: Uniform; " LOAD("data"), draw_wgsl,
                 uniform_slot);
    WGPUShaderModule shader = new_shader(code);
    pipelines[0] = new_pipeline(layout, shader, material ? "material0" : "plain");
    if (material) pipelines[1] = new_pipeline(layout, shader, "material1");
}

static void draw_frame(uint32_t n) {
    const bool material = bench.workload == DRAW_MATERIAL, push = has(PUSH), indexed = has(INDEXED);
    const struct uniform *uniforms = bench.uniforms[n % 2];
    struct mappable *staging = &transfers[n % IN_FLIGHT];
    WGPUCommandEncoder encoder = begin();
    if (!push) {
        uint8_t *mapped = writable(staging);
        for (uint32_t i = 0; i < bench.count; i++)
            memcpy(mapped + i * uniform_stride, &uniforms[i], sizeof(struct uniform));
        unmap(staging);
        wgpuCommandEncoderCopyBufferToBuffer(encoder, staging->buffer, 0, buffers[0], 0, staging->size);
    }
    WGPURenderPassEncoder pass = begin_pass(encoder, n);
    wgpuRenderPassEncoderSetPipeline(pass, pipelines[0]);
    wgpuRenderPassEncoderSetVertexBuffer(pass, 0, meshes[0], 0, sizeof(struct mesh));
    if (indexed) wgpuRenderPassEncoderSetBindGroup(pass, uniform_slot, uniform_group, 0, NULL);
    for (uint32_t i = 0; i < bench.count; i++) {
        if (material) {
            if (i % PIPELINE_RUN == 0) wgpuRenderPassEncoderSetPipeline(pass, pipelines[draw_pipeline(i)]);
            wgpuRenderPassEncoderSetVertexBuffer(pass, 0, meshes[draw_mesh(i)], 0, sizeof(struct mesh));
            wgpuRenderPassEncoderSetBindGroup(pass, 0, materials[draw_texture(i)], 0, NULL);
        }
        if (push)
            wgpuRenderPassEncoderSetPushConstants(pass, WGPUShaderStage_Vertex, 0, sizeof(struct uniform),
                                                  &uniforms[i]);
        else if (!indexed)
            wgpuRenderPassEncoderSetBindGroup(pass, uniform_slot, uniform_group, 1, &(uint32_t){i * uniform_stride});
        wgpuRenderPassEncoderDraw(pass, 3, 1, 0, indexed ? i : 0);
    }
    end_pass(pass);
    submit(encoder, n);
    if (!push) request_map(staging, WGPUMapMode_Write);
}

const struct method draws_methods[] = {
    {STARTUP, PLAIN, "plain", 0, draw_setup, draw_frame, NULL, image_result},
    {DRAW_UNIFORM, PLAIN, "offset", 0, draw_setup, draw_frame, NULL, image_result},
    {DRAW_UNIFORM, PLAIN, "push", PUSH, draw_setup, draw_frame, NULL, image_result},
    {DRAW_UNIFORM, TUNED, "indexed", INDEXED, draw_setup, draw_frame, NULL, image_result},
    {DRAW_MATERIAL, PLAIN, "offset", 0, draw_setup, draw_frame, NULL, image_result},
    {DRAW_MATERIAL, PLAIN, "push", PUSH, draw_setup, draw_frame, NULL, image_result},
    {DRAW_MATERIAL, TUNED, "indexed", INDEXED, draw_setup, draw_frame, NULL, image_result},
    {0},
};
