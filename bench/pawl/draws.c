/* startup, draw_uniform, draw_material and bundle. */
#include "pawl/shared.h"

static pawl_texture textures[TEXTURES];
static pawl_sampler sampler;
static pawl_bundle bundles[2];

static bool has_materials(void) { return bench.workload == DRAW_MATERIAL || bench.workload == BUNDLE; }

static void draw_setup(void) {
    bool material = has_materials();
    image = new_texture(PAWL_TEXTURE_TARGET, TARGET, TARGET, NULL);
    for (uint32_t i = 0; i < (material ? MESHES : 1); i++) {
        struct mesh mesh = make_mesh(i);
        buffers[i] = new_buffer(PAWL_BUFFER_VERTEX, sizeof mesh, &mesh);
    }
    if (!material) {
        pipelines[0] = new_pipeline(SHADER(frag_plain));
        return;
    }
    pipelines[0] = new_pipeline(SHADER(frag_material0));
    pipelines[1] = new_pipeline(SHADER(frag_material1));
    sampler = pawl_sampler_create(gpu, &(pawl_sampler_desc){.min = PAWL_FILTER_NEAREST, .mag = PAWL_FILTER_NEAREST});
    for (uint32_t i = 0; i < TEXTURES; i++) textures[i] = new_numbered_texture(i);
}

static void record_draws(pawl_pass pass, uint32_t n) {
    const bool material = has_materials();
    const struct uniform *uniforms = bench.uniforms[n % 2];
    pawl_bind_pipeline(pass, pipelines[0]);
    pawl_bind_vertices(pass, 0, buffers[0], 0);
    for (uint32_t i = 0; i < bench.count; i++) {
        if (material) {
            if (i % PIPELINE_RUN == 0) pawl_bind_pipeline(pass, pipelines[draw_pipeline(i)]);
            pawl_bind_vertices(pass, 0, buffers[draw_mesh(i)], 0);
            pawl_bind_texture(pass, PAWL_SLOT(2, 0), textures[draw_texture(i)], sampler);
        }
        pawl_set_uniforms(pass, PAWL_SLOT(1, 0), &uniforms[i], sizeof(struct uniform));
        pawl_draw(pass, 3, 1, 0, 0);
    }
}

static void draw_frame(uint32_t n) {
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = begin_pass(frame, n);
    record_draws(pass, n);
    pawl_pass_end(pass);
    submit(frame, n);
}

static void bundle_setup(void) {
    draw_setup();
    for (uint32_t n = 0; n < 2; n++) {
        pawl_pass pass = pawl_bundle_begin(gpu, &(pawl_bundle_desc){.layout.colors[0] = PAWL_FORMAT_RGBA8_UNORM});
        record_draws(pass, n);
        bundles[n] = pawl_bundle_end(pass);
    }
}

static void bundle_frame(uint32_t n) {
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = begin_pass(frame, n);
    pawl_draw_bundle(pass, bundles[n % 2]);
    pawl_pass_end(pass);
    submit(frame, n);
}

const struct method draws_methods[] = {
    {STARTUP, PLAIN, "plain", 0, draw_setup, draw_frame, NULL, image_result},
    {DRAW_UNIFORM, PLAIN, "plain", 0, draw_setup, draw_frame, NULL, image_result},
    {DRAW_MATERIAL, PLAIN, "plain", 0, draw_setup, draw_frame, NULL, image_result},
    {BUNDLE, PLAIN, "plain", 0, bundle_setup, bundle_frame, NULL, image_result},
    {0},
};
