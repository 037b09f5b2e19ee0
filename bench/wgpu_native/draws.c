/* startup, draw_uniform, draw_material and bundle. */
#include "wgpu_native/shared.h"

static struct program program;
static WGPURenderPipeline pipelines[PIPELINES];
static WGPUBuffer meshes[MESHES];
static WGPUBindGroup materials[TEXTURES];
static WGPURenderBundle bundles[2];

static WGPUBindGroupLayout new_materials(void) {
    WGPUBindGroupLayout layout = new_texture_layout();
    WGPUSampler sampler = wgpuDeviceCreateSampler(device, NULL);
    for (uint32_t i = 0; i < TEXTURES; i++) materials[i] = new_texture_group(layout, new_numbered_texture(i), sampler);
    return layout;
}

static WGPURenderPipeline new_draw_pipeline(const char *fragment) {
    return new_pipeline(&program, (struct pipeline_choices){.fragment = fragment, .vertices = &mesh_vertices});
}

static void draw_setup(void) {
    const bool bundled = bench.workload == BUNDLE, material = bundled || bench.workload == DRAW_MATERIAL;
    new_image(WGPUTextureUsage_RenderAttachment, TARGET, TARGET);
    for (uint32_t i = 0; i < (material ? MESHES : 1); i++) {
        struct mesh mesh = make_mesh(i);
        meshes[i] = new_filled_buffer(WGPUBufferUsage_Vertex, &mesh, sizeof mesh);
    }
    reserve_uniforms(bench.count * (bundled ? 2 : 1), sizeof(struct uniform), WGPUShaderStage_Vertex);
    program = new_program(draw_wgsl, material ? new_materials() : NULL, WGPUShaderStage_Vertex, sizeof(struct uniform));
    pipelines[0] = new_draw_pipeline(material ? "material0" : "plain");
    if (material) pipelines[1] = new_draw_pipeline("material1");
}

static void draw_frame(uint32_t n) {
    const bool material = bench.workload == DRAW_MATERIAL, indexed = has(INDEXED);
    const struct uniform *blocks = bench.uniforms[n % 2];
    WGPUCommandEncoder encoder = begin_with_uniforms(n);
    WGPURenderPassEncoder pass = begin_pass(encoder, n);
    wgpuRenderPassEncoderSetPipeline(pass, pipelines[0]);
    wgpuRenderPassEncoderSetVertexBuffer(pass, 0, meshes[0], 0, sizeof(struct mesh));
    if (indexed) {
        memcpy(uniforms.mapped, blocks, bench.count * sizeof *blocks);
        wgpuRenderPassEncoderSetBindGroup(pass, program.slot, uniforms.group, 0, NULL);
    }
    for (uint32_t i = 0; i < bench.count; i++) {
        if (material) {
            if (i % PIPELINE_RUN == 0) wgpuRenderPassEncoderSetPipeline(pass, pipelines[draw_pipeline(i)]);
            wgpuRenderPassEncoderSetVertexBuffer(pass, 0, meshes[draw_mesh(i)], 0, sizeof(struct mesh));
            wgpuRenderPassEncoderSetBindGroup(pass, 0, materials[draw_texture(i)], 0, NULL);
        }
        if (!indexed) set_uniforms(pass, &program, &blocks[i], sizeof *blocks);
        wgpuRenderPassEncoderDraw(pass, 3, 1, 0, indexed ? i : 0);
    }
    end_pass(pass);
    submit_with_uniforms(encoder, n);
}

static WGPURenderBundle new_bundle(const struct uniform *blocks) {
    WGPURenderBundleEncoder encoder = wgpuDeviceCreateRenderBundleEncoder(
        device, &(WGPURenderBundleEncoderDescriptor){
                    .colorFormatCount = 1, .colorFormats = &(WGPUTextureFormat){FORMAT}, .sampleCount = 1});
    for (uint32_t i = 0; i < bench.count; i++) {
        if (i % PIPELINE_RUN == 0) wgpuRenderBundleEncoderSetPipeline(encoder, pipelines[draw_pipeline(i)]);
        wgpuRenderBundleEncoderSetVertexBuffer(encoder, 0, meshes[draw_mesh(i)], 0, sizeof(struct mesh));
        wgpuRenderBundleEncoderSetBindGroup(encoder, 0, materials[draw_texture(i)], 0, NULL);
        if (has(PUSH)) wgpuRenderBundleEncoderSetPushConstants(encoder, program.stage, 0, sizeof *blocks, &blocks[i]);
        else
            wgpuRenderBundleEncoderSetBindGroup(encoder, program.slot, uniforms.group, 1,
                                                &(uint32_t){stage_uniforms(&blocks[i], sizeof *blocks)});
        wgpuRenderBundleEncoderDraw(encoder, 3, 1, 0, 0);
    }
    return wgpuRenderBundleEncoderFinish(encoder, NULL);
}

/* The bundles' uniforms are sent once. */
static void bundle_setup(void) {
    draw_setup();
    if (!has(PUSH)) uniforms.mapped = allocate(wgpuBufferGetSize(uniforms.buffer));
    for (uint32_t n = 0; n < COUNT(bundles); n++) bundles[n] = new_bundle(bench.uniforms[n]);
    if (!has(PUSH)) wgpuQueueWriteBuffer(queue, uniforms.buffer, 0, uniforms.mapped, uniforms.used);
}

static void bundle_frame(uint32_t n) {
    WGPUCommandEncoder encoder = begin();
    WGPURenderPassEncoder pass = begin_pass(encoder, n);
    wgpuRenderPassEncoderExecuteBundles(pass, 1, &bundles[n % 2]);
    end_pass(pass);
    submit(encoder, n);
}

const struct method draws_methods[] = {
    {STARTUP, PLAIN, "plain", 0, draw_setup, draw_frame, NULL, image_result},
    {DRAW_UNIFORM, PLAIN, "offset", 0, draw_setup, draw_frame, NULL, image_result},
    {DRAW_UNIFORM, PLAIN, "push", PUSH, draw_setup, draw_frame, NULL, image_result},
    {DRAW_UNIFORM, TUNED, "indexed", INDEXED, draw_setup, draw_frame, NULL, image_result},
    {DRAW_MATERIAL, PLAIN, "offset", 0, draw_setup, draw_frame, NULL, image_result},
    {DRAW_MATERIAL, PLAIN, "push", PUSH, draw_setup, draw_frame, NULL, image_result},
    {DRAW_MATERIAL, TUNED, "indexed", INDEXED, draw_setup, draw_frame, NULL, image_result},
    {BUNDLE, PLAIN, "offset", 0, bundle_setup, bundle_frame, NULL, image_result},
    {BUNDLE, PLAIN, "push", PUSH, bundle_setup, bundle_frame, NULL, image_result},
    {0},
};
