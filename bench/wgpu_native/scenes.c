/* scene, gpu_bound and small_passes. */
#include "wgpu_native/shared.h"

#include "harness/scenes.h"

static struct {
    WGPUBuffer vertices, indices;
} meshes[OBJECTS];
static struct {
    WGPUTexture texture;
    WGPUTextureView view;
    WGPUBindGroup group;
} targets[2];
static WGPUTextureView depth, shadows;
static WGPUSampler repeating;
static WGPUBindGroupLayout texture_layout;
static WGPUBindGroup materials[MATERIALS];
static struct program shadow_program, object_program, post_program;
static WGPURenderPipeline shadow_pipeline, object_pipeline, post_pipeline;

static WGPUSampler new_repeating_sampler(WGPUCompareFunction compare) {
    return new_sampler(WGPUFilterMode_Nearest, WGPUAddressMode_Repeat, compare);
}

static WGPUTextureView new_depth(WGPUTextureUsage usage, uint32_t side) {
    return wgpuTextureCreateView(
        new_levels(depth_test.format, WGPUTextureUsage_RenderAttachment | usage, side, side, 1), NULL);
}

static WGPURenderPassDepthStencilAttachment cleared_depth(WGPUTextureView view, WGPUStoreOp store) {
    return (WGPURenderPassDepthStencilAttachment){
        .view = view, .depthLoadOp = WGPULoadOp_Clear, .depthStoreOp = store, .depthClearValue = 1};
}

static WGPUBindGroup new_noise(uint32_t side, const void *data) {
    return new_texture_group(texture_layout, wgpuTextureCreateView(new_filled_texture(side, data), NULL), repeating);
}

static void post_setup(uint32_t side) {
    texture_layout = new_texture_layout();
    repeating = new_repeating_sampler(WGPUCompareFunction_Undefined);
    for (int i = 0; i < 2; i++) {
        targets[i].texture =
            new_texture(WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_TextureBinding, side, side);
        targets[i].view = wgpuTextureCreateView(targets[i].texture, NULL);
        targets[i].group = new_texture_group(texture_layout, targets[i].view, repeating);
    }
    post_program = new_program(post_wgsl, texture_layout, WGPUShaderStage_Fragment, sizeof(struct post));
    post_pipeline = new_pipeline(&post_program, (struct pipeline_choices){.fragment = "post"});
}

/* Each pass reads the one before it. The last one's target becomes `image`. */
static void post_process(WGPUCommandEncoder encoder, WGPUBindGroup from, uint32_t passes) {
    for (uint32_t i = 0; i < passes; i++) {
        struct post post = post_step(i);
        WGPURenderPassEncoder pass = begin_clearing(encoder, targets[i % 2].view, NULL, 0);
        wgpuRenderPassEncoderSetPipeline(pass, post_pipeline);
        wgpuRenderPassEncoderSetBindGroup(pass, 0, from, 0, NULL);
        set_uniforms(pass, &post_program, &post, sizeof post);
        wgpuRenderPassEncoderDraw(pass, 3, 1, 0, 0);
        end_pass(pass);
        image = targets[i % 2].texture;
        from = targets[i % 2].group;
    }
}

static void objects_setup(uint32_t side, uint32_t grids, uint32_t draws) {
    reserve_uniforms(draws, sizeof(struct object), WGPUShaderStage_Vertex | WGPUShaderStage_Fragment);
    post_setup(side);
    depth = new_depth(WGPUTextureUsage_None, side);
    for (uint32_t i = 0; i < grids; i++) {
        const struct grid *grid = &scenes.grids[i];
        meshes[i].vertices = new_filled_buffer(WGPUBufferUsage_Vertex, grid->vertices, grid->vertex_bytes);
        meshes[i].indices = new_filled_buffer(WGPUBufferUsage_Index, grid->indices, grid->index_bytes);
    }
}

/* With no textures, it draws depth alone. */
static WGPURenderPipeline new_object_pipeline(struct program *program, WGPUBindGroupLayout textures,
                                              const char *fragment) {
    *program = new_program(object_wgsl, textures, WGPUShaderStage_Vertex, sizeof(struct object));
    return new_pipeline(
        program, (struct pipeline_choices){
                     .fragment = fragment, .vertices = &mesh_vertices, .depth = &depth_test, .depth_only = !textures});
}

static WGPURenderPassEncoder begin_objects(WGPUCommandEncoder encoder, uint32_t n) {
    const WGPURenderPassDepthStencilAttachment far = cleared_depth(depth, WGPUStoreOp_Discard);
    WGPURenderPassEncoder pass = begin_clearing(encoder, targets[1].view, &far, n);
    wgpuRenderPassEncoderSetPipeline(pass, object_pipeline);
    return pass;
}

static void draw_object(WGPURenderPassEncoder pass, const struct program *program, uint32_t mesh,
                        const struct object *object) {
    const struct grid *grid = &scenes.grids[mesh];
    wgpuRenderPassEncoderSetVertexBuffer(pass, 0, meshes[mesh].vertices, 0, grid->vertex_bytes);
    wgpuRenderPassEncoderSetIndexBuffer(pass, meshes[mesh].indices, WGPUIndexFormat_Uint16, 0, grid->index_bytes);
    set_uniforms(pass, program, object, sizeof *object);
    wgpuRenderPassEncoderDrawIndexed(pass, grid->index_count, 1, 0, 0, 0);
}

/* A material is one bind group, made once. */
static WGPUBindGroupLayout new_materials(void) {
    const size_t size = sizeof(struct material);
    const WGPUBindGroupLayoutEntry slots[] = {
        texture_entry(0, WGPUTextureSampleType_Float),
        sampler_entry(1, WGPUSamplerBindingType_Filtering),
        texture_entry(2, WGPUTextureSampleType_Depth),
        sampler_entry(3, WGPUSamplerBindingType_Comparison),
        {.binding = 4,
         .visibility = WGPUShaderStage_Fragment,
         .buffer = {.type = WGPUBufferBindingType_Uniform, .minBindingSize = size}},
    };
    WGPUBindGroupLayout layout = new_layout(slots, COUNT(slots));
    WGPUSampler comparing = new_repeating_sampler(WGPUCompareFunction_LessEqual);
    for (uint32_t i = 0; i < MATERIALS; i++) {
        const WGPUBindGroupEntry entries[] = {
            {.binding = 0, .textureView = new_numbered_texture(i)},
            {.binding = 1, .sampler = repeating},
            {.binding = 2, .textureView = shadows},
            {.binding = 3, .sampler = comparing},
            {.binding = 4,
             .buffer = new_filled_buffer(WGPUBufferUsage_Uniform, &scenes.materials[i], size),
             .size = size},
        };
        materials[i] = new_group(layout, entries, COUNT(entries));
    }
    return layout;
}

static void scene_setup(void) {
    objects_setup(SCENE_SIDE, bench.count, 2 * bench.count + POST_PASSES);
    shadows = new_depth(WGPUTextureUsage_TextureBinding, SCENE_SIDE);
    shadow_pipeline = new_object_pipeline(&shadow_program, NULL, "shadow");
    object_pipeline = new_object_pipeline(&object_program, new_materials(), "lit");
}

static void scene_frame(uint32_t n) {
    WGPUCommandEncoder encoder = begin_with_uniforms(n);
    const WGPURenderPassDepthStencilAttachment far = cleared_depth(shadows, WGPUStoreOp_Store);
    WGPURenderPassEncoder pass = begin_clearing(encoder, NULL, &far, n);
    wgpuRenderPassEncoderSetPipeline(pass, shadow_pipeline);
    for (uint32_t i = 0; i < bench.count; i++) draw_object(pass, &shadow_program, i, &scenes.lit[n % 2][i]);
    end_pass(pass);

    pass = begin_objects(encoder, n);
    for (uint32_t i = 0; i < bench.count; i++) {
        if (i % MATERIAL_RUN == 0) wgpuRenderPassEncoderSetBindGroup(pass, 0, materials[i / MATERIAL_RUN], 0, NULL);
        draw_object(pass, &object_program, i, &scenes.seen[n % 2][i]);
    }
    end_pass(pass);
    post_process(encoder, targets[1].group, POST_PASSES);
    submit_with_uniforms(encoder, n);
}

static void layers_setup(void) {
    objects_setup(HEAVY_SIDE, 1, bench.count + 1);
    object_pipeline = new_object_pipeline(&object_program, texture_layout, "heavy");
    materials[0] = new_noise(HEAVY_SIDE, bench.source[0]);
}

static void layers_frame(uint32_t n) {
    WGPUCommandEncoder encoder = begin_with_uniforms(n);
    WGPURenderPassEncoder pass = begin_objects(encoder, n);
    wgpuRenderPassEncoderSetBindGroup(pass, 0, materials[0], 0, NULL);
    for (uint32_t i = 0; i < bench.count; i++) draw_object(pass, &object_program, 0, &scenes.seen[n % 2][i]);
    end_pass(pass);
    post_process(encoder, targets[1].group, 1);
    submit_with_uniforms(encoder, n);
}

static void passes_setup(void) {
    reserve_uniforms(bench.count, sizeof(struct post), WGPUShaderStage_Fragment);
    post_setup(SMALL_SIDE);
    for (int i = 0; i < 2; i++) materials[i] = new_noise(SMALL_SIDE, bench.source[i]);
}

static void passes_frame(uint32_t n) {
    WGPUCommandEncoder encoder = begin_with_uniforms(n);
    post_process(encoder, materials[n % 2], bench.count);
    submit_with_uniforms(encoder, n);
}

const struct method scenes_methods[] = {
    {SCENE, PLAIN, "offset", 0, scene_setup, scene_frame, NULL, image_result},
    {SCENE, PLAIN, "push", PUSH, scene_setup, scene_frame, NULL, image_result},
    {GPU_BOUND, PLAIN, "plain", 0, layers_setup, layers_frame, NULL, image_result},
    {SMALL_PASS_CHAIN, PLAIN, "offset", 0, passes_setup, passes_frame, NULL, image_result},
    {SMALL_PASS_CHAIN, PLAIN, "push", PUSH, passes_setup, passes_frame, NULL, image_result},
    {0},
};
