/* scene, gpu_bound and small_passes. */
#include "sdl_gpu/shared.h"

#include "harness/scenes.h"

static struct {
    SDL_GPUBufferBinding vertices, indices;
} meshes[OBJECTS];
static SDL_GPUTexture *targets[2], *depth, *shadows, *textures[MATERIALS];
static SDL_GPUSampler *repeating, *comparing;
static SDL_GPUGraphicsPipeline *shadow_pipeline, *object_pipeline, *post_pipeline;

static void bind_texture(SDL_GPURenderPass *pass, uint32_t slot, SDL_GPUTexture *texture, SDL_GPUSampler *sampler) {
    SDL_BindGPUFragmentSamplers(pass, slot, &(SDL_GPUTextureSamplerBinding){texture, sampler}, 1);
}

static void post_setup(uint32_t side) {
    for (int i = 0; i < 2; i++) {
        new_image(SDL_GPU_TEXTUREUSAGE_COLOR_TARGET | SDL_GPU_TEXTUREUSAGE_SAMPLER, side, side);
        targets[i] = image;
    }
    repeating = new_sampler(SDL_GPU_SAMPLERADDRESSMODE_REPEAT, false);
    SDL_GPUGraphicsPipelineCreateInfo info =
        mesh_pipeline(VERTEX_SHADER(vert_post, .num_samplers = 0),
                      FRAGMENT_SHADER(frag_post, .num_samplers = 1, .num_uniform_buffers = 1));
    info.vertex_input_state = (SDL_GPUVertexInputState){0};
    post_pipeline = new_pipeline(info);
}

/* Each pass reads the one before it. The last one's target becomes `image`. */
static void post_process(SDL_GPUCommandBuffer *commands, SDL_GPUTexture *from, uint32_t passes) {
    for (uint32_t i = 0; i < passes; i++) {
        struct post post = post_step(i);
        image = targets[i % 2];
        SDL_GPUColorTargetInfo target = cleared(image, 0);
        SDL_GPURenderPass *pass = SDL_BeginGPURenderPass(commands, &target, 1, NULL);
        SDL_BindGPUGraphicsPipeline(pass, post_pipeline);
        bind_texture(pass, 0, from, repeating);
        SDL_PushGPUFragmentUniformData(commands, 0, &post, sizeof post);
        SDL_DrawGPUPrimitives(pass, 3, 1, 0, 0);
        SDL_EndGPURenderPass(pass);
        from = image;
    }
}

static SDL_GPUGraphicsPipeline *new_object_pipeline(SDL_GPUShader *fragment, uint32_t colors) {
    SDL_GPUGraphicsPipelineCreateInfo info =
        depth_pipeline(VERTEX_SHADER(vert_object, .num_uniform_buffers = 1), fragment);
    info.target_info.num_color_targets = colors;
    return new_pipeline(info);
}

static void objects_setup(uint32_t side, uint32_t grids, SDL_GPUShader *fragment) {
    post_setup(side);
    depth = new_levels(DEPTH_FORMAT, SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET, side, side, 1);
    object_pipeline = new_object_pipeline(fragment, 1);
    for (uint32_t i = 0; i < grids; i++) {
        const struct grid *grid = &scenes.grids[i];
        meshes[i].vertices.buffer = new_filled_buffer(SDL_GPU_BUFFERUSAGE_VERTEX, grid->vertices, grid->vertex_bytes);
        meshes[i].indices.buffer = new_filled_buffer(SDL_GPU_BUFFERUSAGE_INDEX, grid->indices, grid->index_bytes);
    }
}

static SDL_GPURenderPass *begin_objects(SDL_GPUCommandBuffer *commands, uint32_t n) {
    SDL_GPUColorTargetInfo color = cleared(targets[1], n);
    SDL_GPUDepthStencilTargetInfo far = cleared_depth(depth, SDL_GPU_STOREOP_DONT_CARE);
    SDL_GPURenderPass *pass = SDL_BeginGPURenderPass(commands, &color, 1, &far);
    SDL_BindGPUGraphicsPipeline(pass, object_pipeline);
    return pass;
}

static void draw_object(SDL_GPUCommandBuffer *commands, SDL_GPURenderPass *pass, uint32_t mesh,
                        const struct object *object) {
    SDL_BindGPUVertexBuffers(pass, 0, &meshes[mesh].vertices, 1);
    SDL_BindGPUIndexBuffer(pass, &meshes[mesh].indices, SDL_GPU_INDEXELEMENTSIZE_16BIT);
    SDL_PushGPUVertexUniformData(commands, 0, object, sizeof *object);
    SDL_DrawGPUIndexedPrimitives(pass, scenes.grids[mesh].index_count, 1, 0, 0, 0);
}

static void scene_setup(void) {
    objects_setup(SCENE_SIDE, bench.count, FRAGMENT_SHADER(frag_lit, .num_samplers = 2, .num_uniform_buffers = 1));
    shadows = new_levels(DEPTH_FORMAT, SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET | SDL_GPU_TEXTUREUSAGE_SAMPLER,
                         SCENE_SIDE, SCENE_SIDE, 1);
    comparing = new_sampler(SDL_GPU_SAMPLERADDRESSMODE_REPEAT, true);
    shadow_pipeline = new_object_pipeline(FRAGMENT_SHADER(frag_shadow, .num_samplers = 0), 0);
    for (uint32_t i = 0; i < MATERIALS; i++) textures[i] = new_numbered_texture(i);
}

static void scene_frame(uint32_t n) {
    SDL_GPUCommandBuffer *commands = begin();
    SDL_GPUDepthStencilTargetInfo far = cleared_depth(shadows, SDL_GPU_STOREOP_STORE);
    SDL_GPURenderPass *pass = SDL_BeginGPURenderPass(commands, NULL, 0, &far);
    SDL_BindGPUGraphicsPipeline(pass, shadow_pipeline);
    for (uint32_t i = 0; i < bench.count; i++) draw_object(commands, pass, i, &scenes.lit[n % 2][i]);
    SDL_EndGPURenderPass(pass);

    pass = begin_objects(commands, n);
    bind_texture(pass, 1, shadows, comparing);
    for (uint32_t i = 0; i < bench.count; i++) {
        if (i % MATERIAL_RUN == 0) {
            bind_texture(pass, 0, textures[i / MATERIAL_RUN], repeating);
            SDL_PushGPUFragmentUniformData(commands, 0, &scenes.materials[i / MATERIAL_RUN], sizeof(struct material));
        }
        draw_object(commands, pass, i, &scenes.seen[n % 2][i]);
    }
    SDL_EndGPURenderPass(pass);
    post_process(commands, targets[1], POST_PASSES);
    submit(commands, n);
}

static void layers_setup(void) {
    objects_setup(HEAVY_SIDE, 1, FRAGMENT_SHADER(frag_heavy, .num_samplers = 1));
    textures[0] = new_filled_texture(HEAVY_SIDE, bench.source[0]);
}

static void layers_frame(uint32_t n) {
    SDL_GPUCommandBuffer *commands = begin();
    SDL_GPURenderPass *pass = begin_objects(commands, n);
    bind_texture(pass, 0, textures[0], repeating);
    for (uint32_t i = 0; i < bench.count; i++) draw_object(commands, pass, 0, &scenes.seen[n % 2][i]);
    SDL_EndGPURenderPass(pass);
    post_process(commands, targets[1], 1);
    submit(commands, n);
}

static void passes_setup(void) {
    post_setup(SMALL_SIDE);
    for (int i = 0; i < 2; i++) textures[i] = new_filled_texture(SMALL_SIDE, bench.source[i]);
}

static void passes_frame(uint32_t n) {
    SDL_GPUCommandBuffer *commands = begin();
    post_process(commands, textures[n % 2], bench.count);
    submit(commands, n);
}

const struct method scenes_methods[] = {
    {SCENE, PLAIN, "plain", 0, scene_setup, scene_frame, NULL, image_result},
    {GPU_BOUND, PLAIN, "plain", 0, layers_setup, layers_frame, NULL, image_result},
    {SMALL_PASS_CHAIN, PLAIN, "plain", 0, passes_setup, passes_frame, NULL, image_result},
    {0},
};
