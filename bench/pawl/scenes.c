/* scene, gpu_bound and small_passes. */
#include "pawl/shared.h"

#include "harness/scenes.h"

static struct {
    pawl_buffer vertices, indices;
} meshes[OBJECTS];
static pawl_texture targets[2], depth, shadows, textures[MATERIALS];
static pawl_sampler repeating, comparing;
static pawl_pipeline shadow_pipeline, object_pipeline, post_pipeline;

static void post_setup(uint32_t side) {
    for (int i = 0; i < 2; i++) targets[i] = new_texture(PAWL_TEXTURE_TARGET | PAWL_TEXTURE_SAMPLED, side, side, NULL);
    repeating = new_sampler(PAWL_WRAP_REPEAT, PAWL_COMPARE_NONE);
    post_pipeline = pawl_pipeline_create(gpu, &(pawl_pipeline_desc){.vertex = SHADER(vert_post),
                                                                    .fragment = SHADER(frag_post),
                                                                    .colors[0].format = PAWL_FORMAT_RGBA8_UNORM});
}

/* Each pass reads the one before it. The last one's target becomes `image`. */
static void post_process(pawl_frame frame, pawl_texture from, uint32_t passes) {
    for (uint32_t i = 0; i < passes; i++) {
        struct post post = post_step(i);
        image = targets[i % 2];
        pawl_pass pass = begin_pass(frame, 0);
        pawl_bind_pipeline(pass, post_pipeline);
        pawl_bind_texture(pass, PAWL_SLOT(2, 0), from, repeating);
        pawl_set_uniforms(pass, PAWL_SLOT(3, 0), &post, sizeof post);
        pawl_draw(pass, 3, 1, 0, 0);
        pawl_pass_end(pass);
        from = image;
    }
}

static void objects_setup(uint32_t side, uint32_t grids, pawl_shader fragment) {
    post_setup(side);
    depth = new_depth(PAWL_TEXTURE_TARGET, side);
    object_pipeline = pawl_pipeline_create(gpu, &(pawl_pipeline_desc){.vertex = SHADER(vert_object),
                                                                      .fragment = fragment,
                                                                      .colors[0].format = PAWL_FORMAT_RGBA8_UNORM,
                                                                      .depth = depth_test});
    for (uint32_t i = 0; i < grids; i++) {
        const struct grid *grid = &scenes.grids[i];
        meshes[i].vertices = new_buffer(PAWL_BUFFER_VERTEX, grid->vertex_bytes, grid->vertices);
        meshes[i].indices = new_buffer(PAWL_BUFFER_INDEX, grid->index_bytes, grid->indices);
    }
}

static pawl_pass begin_objects(pawl_frame frame, uint32_t n) {
    pawl_pass pass = pawl_render_begin(
        frame, &(pawl_render_desc){.colors[0] = cleared(targets[1], n),
                                   .depth = {.texture = depth, .clear = 1, .store = PAWL_STORE_DISCARD}});
    pawl_bind_pipeline(pass, object_pipeline);
    return pass;
}

static void draw_object(pawl_pass pass, uint32_t mesh, const struct object *object) {
    pawl_bind_vertices(pass, 0, meshes[mesh].vertices, 0);
    pawl_bind_indices(pass, meshes[mesh].indices, 0, PAWL_INDEX_16);
    pawl_set_uniforms(pass, PAWL_SLOT(1, 0), object, sizeof *object);
    pawl_draw_indexed(pass, scenes.grids[mesh].index_count, 1, 0, 0, 0);
}

static void scene_setup(void) {
    objects_setup(SCENE_SIDE, bench.count, SHADER(frag_lit));
    shadows = new_depth(PAWL_TEXTURE_TARGET | PAWL_TEXTURE_SAMPLED, SCENE_SIDE);
    comparing = new_sampler(PAWL_WRAP_REPEAT, PAWL_COMPARE_LESS_EQUAL);
    shadow_pipeline = pawl_pipeline_create(
        gpu,
        &(pawl_pipeline_desc){.vertex = SHADER(vert_object), .fragment = SHADER(frag_shadow), .depth = depth_test});
    for (uint32_t i = 0; i < MATERIALS; i++) textures[i] = new_numbered_texture(i);
}

static void scene_frame(uint32_t n) {
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = pawl_render_begin(frame, &(pawl_render_desc){.depth = {.texture = shadows, .clear = 1}});
    pawl_bind_pipeline(pass, shadow_pipeline);
    for (uint32_t i = 0; i < bench.count; i++) draw_object(pass, i, &scenes.lit[n % 2][i]);
    pawl_pass_end(pass);

    pass = begin_objects(frame, n);
    pawl_bind_texture(pass, PAWL_SLOT(2, 1), shadows, comparing);
    for (uint32_t i = 0; i < bench.count; i++) {
        if (i % MATERIAL_RUN == 0) {
            pawl_bind_texture(pass, PAWL_SLOT(2, 0), textures[i / MATERIAL_RUN], repeating);
            pawl_set_uniforms(pass, PAWL_SLOT(3, 0), &scenes.materials[i / MATERIAL_RUN], sizeof(struct material));
        }
        draw_object(pass, i, &scenes.seen[n % 2][i]);
    }
    pawl_pass_end(pass);
    post_process(frame, targets[1], POST_PASSES);
    submit(frame, n);
}

static void layers_setup(void) {
    objects_setup(HEAVY_SIDE, 1, SHADER(frag_heavy));
    textures[0] = new_texture(PAWL_TEXTURE_SAMPLED, HEAVY_SIDE, HEAVY_SIDE, bench.source[0]);
}

static void layers_frame(uint32_t n) {
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = begin_objects(frame, n);
    pawl_bind_texture(pass, PAWL_SLOT(2, 0), textures[0], repeating);
    for (uint32_t i = 0; i < bench.count; i++) draw_object(pass, 0, &scenes.seen[n % 2][i]);
    pawl_pass_end(pass);
    post_process(frame, targets[1], 1);
    submit(frame, n);
}

static void passes_setup(void) {
    post_setup(SMALL_SIDE);
    for (int i = 0; i < 2; i++)
        textures[i] = new_texture(PAWL_TEXTURE_SAMPLED, SMALL_SIDE, SMALL_SIDE, bench.source[i]);
}

static void passes_frame(uint32_t n) {
    pawl_frame frame = pawl_frame_begin(gpu);
    post_process(frame, textures[n % 2], bench.count);
    submit(frame, n);
}

const struct method scenes_methods[] = {
    {SCENE, PLAIN, "plain", 0, scene_setup, scene_frame, NULL, image_result},
    {GPU_BOUND, PLAIN, "plain", 0, layers_setup, layers_frame, NULL, image_result},
    {SMALL_PASS_CHAIN, PLAIN, "plain", 0, passes_setup, passes_frame, NULL, image_result},
    {0},
};
