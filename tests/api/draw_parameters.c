/* gl_BaseVertex, gl_BaseInstance and gl_DrawID. */
#include "common.h"

#include "mesh.frag.h"
#include "parameters.vert.h"

enum { WIDTH = 64, INSTANCES = 256 };

struct scene {
    pawl_texture target;
    pawl_pipeline pipeline;
    pawl_buffer columns, indices;
};

/* Instance n starts at column 4 * (n / 2), so a draw of two vertices and two instances fills four columns. */
static struct scene make_scene(pawl_device gpu) {
    need_features(gpu, PAWL_FEATURE_DRAW_PARAMETERS);
    uint32_t columns[INSTANCES];
    for (uint32_t i = 0; i < INSTANCES; i++) columns[i] = i / 2 * 4 % WIDTH;
    const pawl_pipeline_desc state = {.colors[0].format = RGBA8,
                                      .topology = PAWL_POINTS,
                                      .attributes[0] = {.format = PAWL_VERTEX_UINT, .buffer = 1},
                                      .buffers[1].per_instance = true};
    return (struct scene){make_target(gpu, RGBA8, WIDTH, 1), make_pipeline(gpu, &parameters_vert, &mesh_frag, &state),
                          make_buffer(gpu, PAWL_BUFFER_VERTEX, columns, sizeof columns),
                          make_buffer(gpu, PAWL_BUFFER_INDEX, (const uint32_t[]){0, 1, 5}, 12)};
}

static pawl_status bind_scene(pawl_pass pass, const struct scene *s) {
    pawl_bind_pipeline(pass, s->pipeline);
    pawl_bind_indices(pass, s->indices, 0, PAWL_INDEX_32);
    return pawl_bind_vertices(pass, 1, s->columns, 0);
}

static void assert_draw(const struct scene *s, uint32_t base_vertex, uint32_t base_instance, uint32_t id) {
    assert_region_is(box(s->target, base_instance * 2 % WIDTH, 0, 4, 1), RGBA(base_vertex, base_instance, id, 255));
}

static pawl_status draw_directly(pawl_pass pass, const struct scene *s) {
    bind_scene(pass, s);
    pawl_draw(pass, 2, 2, 7, 2);
    pawl_draw(pass, 2, 2, 0, 0);
    pawl_draw_indexed(pass, 2, 2, 0, 9, 4);
    return pawl_draw_indexed(pass, 1, 1, 2, -3, 6);
}

static void assert_direct_draws(const struct scene *s) {
    assert_draw(s, 7, 2, 0);
    assert_draw(s, 0, 0, 0);
    assert_draw(s, 9, 4, 0);
    assert_int_equal(read_pixel(s->target, 12 + 5, 0), RGBA(256 - 3, 6, 0, 255));
}

TEST(draw_parameters_are_those_of_each_direct_draw_in_passes_and_bundles) {
    const struct scene s = make_scene(gpu);
    IN_RENDER(s.target, draw_directly(pass, &s));
    assert_direct_draws(&s);
    const pawl_pass recording = begin_bundle(.layout.colors[0] = RGBA8);
    for (int i = 0; i < 100; i++) draw_directly(recording, &s);
    const pawl_bundle bundle = pawl_bundle_end(recording);
    for (int i = 0; i < 2; i++) {
        IN_RENDER(s.target, pawl_draw_bundle(pass, bundle));
        assert_direct_draws(&s);
    }
}

TEST(draw_parameters_stay_apart_over_thousands_of_draws) {
    const struct scene s = make_scene(gpu);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_drawing(frame, s.target);
    bind_scene(pass, &s);
    pawl_draw(pass, 2, 2, 77, 2);
    for (uint32_t i = 0; i <= 10 * 256 + 33; i++) pawl_draw(pass, 2, 2, i, 4);
    pawl_pass_end(pass);
    assert_submits(frame);
    assert_draw(&s, 77, 2, 0);
    assert_draw(&s, 33, 4, 0);
}

TEST(draw_parameters_come_from_indirect_arguments_and_count_each_calls_draws) {
    const struct scene s = make_scene(gpu);
    need_features(gpu, PAWL_FEATURE_INDIRECT_FIRST_INSTANCE);
    const pawl_draw_args plain[] = {{0}, {2, 2, 7, 0}, {0, 0, 1, 1}, {2, 2, 8, 2}};
    const pawl_draw_indexed_args indexed[] = {{2, 2, 0, 9, 4}, {2, 2, 0, 10, 6}};
    IN_RENDER(s.target, bind_scene(pass, &s), pawl_draw(pass, 2, 2, 11, 8),
              pawl_draw_indirect(pass, make_buffer(gpu, PAWL_BUFFER_INDIRECT, plain, sizeof plain), sizeof *plain, 3),
              pawl_draw_indexed_indirect(pass, make_buffer(gpu, PAWL_BUFFER_INDIRECT, indexed, sizeof indexed), 0, 2),
              pawl_draw(pass, 2, 2, 11, 8));
    assert_draw(&s, 7, 0, 0);
    assert_draw(&s, 8, 2, 2);
    assert_draw(&s, 9, 4, 0);
    assert_draw(&s, 10, 6, 1);
    assert_draw(&s, 11, 8, 0);
}
