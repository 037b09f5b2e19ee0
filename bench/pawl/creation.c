/* create_destroy, create_use_destroy, create_textures, pipelines_cold and pipelines_warm. */
#include "pawl/shared.h"

static void create_frame(uint32_t n) {
    for (uint32_t i = 0; i < bench.count; i++) buffers[i] = new_buffer(PAWL_BUFFER_VERTEX, BUFFER_BYTES, NULL);
    for (uint32_t i = 0; i < bench.count; i++) pawl_buffer_destroy(buffers[i]);
    submit(pawl_frame_begin(gpu), n);
}

static void create_result(void *out) {
    for (uint32_t i = 0; i < bench.count; i++)
        buffers[i] = new_buffer(PAWL_BUFFER_VERTEX, BUFFER_BYTES, bench.source[0]);
    fetch(buffers[last_buffer()], out);
}

static void draw_pixel(pawl_pass pass, pawl_buffer mesh, uint32_t n, uint32_t i) {
    pawl_bind_vertices(pass, 0, mesh, 0);
    pawl_set_uniforms(pass, PAWL_SLOT(1, 0), &bench.uniforms[n % 2][i], sizeof(struct uniform));
    pawl_draw(pass, 3, 1, 0, 0);
}

static void use_setup(void) {
    image = new_texture(PAWL_TEXTURE_TARGET, TARGET, TARGET, NULL);
    pipelines[0] = new_pipeline(SHADER(frag_plain));
}

static void use_frame(uint32_t n) {
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = begin_pass(frame, n);
    pawl_bind_pipeline(pass, pipelines[0]);
    for (uint32_t i = 0; i < bench.count; i++) {
        struct mesh mesh = make_mesh(draw_mesh(i));
        pawl_buffer buffer = new_buffer(PAWL_BUFFER_VERTEX, sizeof mesh, &mesh);
        draw_pixel(pass, buffer, n, i);
        pawl_buffer_destroy(buffer);
    }
    pawl_pass_end(pass);
    submit(frame, n);
}

static pawl_texture tiles[TILES];

static void textures_frame(uint32_t n) {
    for (uint32_t i = 0; i < bench.count; i++) pawl_texture_destroy(tiles[i]);
    for (uint32_t i = 0; i < bench.count; i++)
        tiles[i] = new_texture(PAWL_TEXTURE_SAMPLED, TILE_SIDE, TILE_SIDE, tile_data(n, i));
    submit(pawl_frame_begin(gpu), n);
}

static void textures_result(void *out) {
    pawl_buffer gathered = new_buffer(0, bench.count * TILE_BYTES, NULL);
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = pawl_copy_begin(frame, "gather");
    for (uint32_t i = 0; i < bench.count; i++)
        pawl_copy_to_buffer(pass, (pawl_buffer_pixels){.buffer = gathered, .offset = i * TILE_BYTES},
                            pawl_whole(tiles[i], 0));
    pawl_pass_end(pass);
    finish_gathering(frame, gathered, out);
}

static void variants_setup(void) {
    struct mesh mesh = make_mesh(0);
    image = new_texture(PAWL_TEXTURE_TARGET, TARGET, TARGET, NULL);
    buffers[0] = new_buffer(PAWL_BUFFER_VERTEX, sizeof mesh, &mesh);
}

static void variants_frame(uint32_t n) {
    pawl_pipeline_desc desc = {.vertex = SHADER(vert_uniform), .colors[0].format = PAWL_FORMAT_RGBA8_UNORM};
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = begin_pass(frame, n);
    for (uint32_t i = 0; i < bench.count; i++) {
        uint32_t variant[COUNT(frag_variant)];
        make_variant(variant, frag_variant, sizeof variant, i);
        desc.fragment = SHADER(variant);
        pawl_bind_pipeline(pass, pawl_pipeline_create(gpu, &desc));
        draw_pixel(pass, buffers[0], n, i);
    }
    pawl_pass_end(pass);
    submit(frame, n);
}

const struct method creation_methods[] = {
    {CREATE_DESTROY, PLAIN, "plain", 0, NULL, create_frame, NULL, create_result},
    {CREATE_USE_DESTROY, PLAIN, "plain", 0, use_setup, use_frame, NULL, image_result},
    {CREATE_TEXTURES, PLAIN, "plain", 0, NULL, textures_frame, NULL, textures_result},
    {PIPELINES_COLD, PLAIN, "plain", 0, variants_setup, variants_frame, NULL, image_result},
    {PIPELINES_WARM, PLAIN, "plain", 0, variants_setup, variants_frame, NULL, image_result},
    {0},
};
