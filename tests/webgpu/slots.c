/* Empty slots keep their indices. */
#include "slots.h"

#include "common.h"
#include "gaps.frag.h"
#include "gaps.vert.h"

static pawl_pipeline make_gapped(pawl_device gpu) {
    const pawl_pipeline_desc state = {
        .attributes = {{PAWL_VERTEX_FLOAT, .buffer = 3}, {PAWL_VERTEX_FLOAT, .buffer = 1}}, .colors[2].format = RGBA8};
    return make_pipeline(gpu, &gaps_vert, &gaps_frag, &state);
}

/* Covers the left of two pixels, as it would not if the vertex buffers changed places. */
static void draw_gapped(pawl_pass pass, pawl_pipeline pipeline, pawl_texture image) {
    pawl_bind_pipeline(pass, pipeline);
    pawl_set_vertices(pass, 3, (float[]){0, 0, -3}, 12);
    pawl_set_vertices(pass, 1, (float[]){-3, 3, 0}, 12);
    pawl_bind_texture(pass, PAWL_SLOT(2, 0), image, NO_SAMPLER);
    pawl_draw(pass, 3, 1, 0, 0);
}

TEST(pipeline_keeps_its_empty_groups_targets_and_vertex_buffers) {
    make_gapped(gpu);
    assert_string_equal(slots_of(GROUP_LAYOUTS), "-x");
    assert_string_equal(slots_of(TARGETS), "--x");
#ifdef __EMSCRIPTEN__
    assert_string_equal(slots_of(VERTEX_BUFFERS), "-x-x");
#else
    assert_string_equal(slots_of(VERTEX_BUFFERS), "xx"); /* wgpu-native ends the process at an empty one */
#endif
}

TEST(pass_keeps_its_empty_attachments) {
    const pawl_texture target = make_target(gpu, RGBA8, 2, 1), image = make_solid(gpu, 1, 1, BLUE);
    const pawl_pipeline pipeline = make_gapped(gpu);
    IN_PASS(begin_render(frame, .colors[2].texture = target), draw_gapped(pass, pipeline, image));
    assert_string_equal(slots_of(ATTACHMENTS), "--x");
    assert_region(pawl_whole(target, 0), ((uint32_t[]){BLUE, 0}), 8);
}

TEST(bundle_keeps_its_empty_colour_formats) {
    const pawl_texture target = make_target(gpu, RGBA8, 2, 1), image = make_solid(gpu, 1, 1, BLUE);
    const pawl_pass recording = begin_bundle(.layout.colors[2] = RGBA8);
    const pawl_pipeline pipeline = make_gapped(gpu);
    for (int i = 0; i < 100; i++) draw_gapped(recording, pipeline, image);
    const pawl_bundle bundle = pawl_bundle_end(recording);
    IN_PASS(begin_render(frame, .colors[2].texture = target), pawl_draw_bundle(pass, bundle));
    assert_string_equal(slots_of(BUNDLE_FORMATS), "--x");
    assert_region(pawl_whole(target, 0), ((uint32_t[]){BLUE, 0}), 8);
    REFUSED_IN_RENDER(target, "pass.layout", pawl_draw_bundle(pass, bundle));
}
