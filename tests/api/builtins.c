/* A fragment shader's built-in inputs and outputs mean the same on every back end. */
#include "common.h"

#include "builtins.frag.h"
#include "builtins_depth.h"
#include "builtins_mask.h"
#include "clip.vert.h"

#define RGBA32 PAWL_FORMAT_RGBA32_FLOAT

/* What builtins.frag shows. */
enum { COORDINATE, SLOPES_AND_FACING, COVERAGE, ONE_CHANNEL };

/* Both cover the viewport at a depth of 0.25, with a w of 2. */
static const struct vec4 front[] = {{{-2, -2, 0.5f, 2}}, {{6, -2, 0.5f, 2}}, {{-2, 6, 0.5f, 2}}};
static const struct vec4 back[] = {{{-2, -2, 0.5f, 2}}, {{-2, 6, 0.5f, 2}}, {{6, -2, 0.5f, 2}}};

static pawl_status draw(pawl_pass pass, pawl_pipeline pipeline, const struct vec4 *corners, float given) {
    pawl_bind_pipeline(pass, pipeline);
    pawl_set_uniforms(pass, 0, &AT(given), sizeof(struct vec4));
    pawl_set_vertices(pass, 0, corners, 3 * sizeof *corners);
    return pawl_draw(pass, 3, 1, 0, 0);
}

static void assert_texel(pawl_texture target, uint32_t x, uint32_t y, struct vec4 expected) {
    struct vec4 seen;
    read_region(box(target, x, y, 1, 1), &seen, sizeof seen);
    for (size_t c = 0; c < 4; c++) assert_float_equal(seen.v[c], expected.v[c], 1e-5f);
}

TEST(frag_coord_counts_from_the_targets_top_left_and_has_the_viewports_depth) {
    const pawl_texture target = make_target(gpu, RGBA32, 4, 4);
    const pawl_pipeline pipeline =
        make_pipeline(gpu, &clip_vert, &builtins_frag, &(pawl_pipeline_desc){.colors[0].format = RGBA32});
    IN_RENDER(target, pawl_set_viewport(pass, (pawl_viewport){1, 2, 3, 2, 0.5f, 0.75f}),
              draw(pass, pipeline, front, COORDINATE));
    assert_texel(target, 1, 3, AT(1.5f, 3.5f, 0.5625f, 0.5f));
}

TEST(front_facing_follows_the_pipeline_and_y_derivatives_point_down) {
    const pawl_texture target = make_target(gpu, RGBA32, 4, 4);
    for (int i = 0; i < 4; i++) {
        const pawl_pipeline_desc state = {.colors[0].format = RGBA32, .clockwise = i / 2};
        IN_RENDER(target, draw(pass, make_pipeline(gpu, &clip_vert, &builtins_frag, &state), i % 2 ? back : front,
                               SLOPES_AND_FACING));
        assert_texel(target, 1, 1, AT(1, 1, i / 2 == i % 2, 1));
    }
}

TEST(lines_and_points_face_the_front_whatever_the_winding) {
    const pawl_texture target = make_target(gpu, RGBA8, 4, 1);
    const struct vec4 ends[] = {{{-0.25f, 0, 0, 1}}, {{1, 0, 0, 1}}, {{-1, 0, 0, 1}}};
    for (int i = 0; i < 4; i++) {
        const pawl_pipeline_desc state = {
            .colors[0].format = RGBA8, .topology = i % 2 ? PAWL_POINTS : PAWL_LINE_STRIP, .clockwise = i / 2};
        IN_RENDER(target, draw(pass, make_pipeline(gpu, &clip_vert, &builtins_frag, &state), ends, SLOPES_AND_FACING));
        assert_int_equal(read_pixel(target, 1, 0), WHITE);
    }
}

TEST(channels_that_a_shader_leaves_unwritten_are_zero) {
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    IN_RENDER(target, paint(pass, make_painter(gpu, NULL), WHITE),
              draw(pass, make_pipeline(gpu, &clip_vert, &builtins_frag, NULL), front, ONE_CHANNEL));
    assert_texture_is(target, RGBA(0, 255, 0, 0));
}

#ifndef __EMSCRIPTEN__ /* WGSL has no such input */
#include "builtins_point.h"

TEST(point_coord_runs_right_and_down) {
    const pawl_texture target = make_target(gpu, RGBA32, 2, 2);
    const struct vec4 point = {{-0.25f, 0.625f, 0, 1}}, points[] = {point, point, point}; /* at pixel (0.75, 0.375) */
    const pawl_pipeline_desc state = {.colors[0].format = RGBA32, .topology = PAWL_POINTS};
    IN_RENDER(target, draw(pass, make_pipeline(gpu, &clip_vert, &builtins_point, &state), points, 0));
    assert_texel(target, 0, 0, AT(0.25f, 0.625f, 1, 1));
}
#endif

TEST(sample_mask_has_the_coverage_and_takes_from_it) {
    const pawl_texture resolved = make_target(gpu, RGBA8, 4, 4);
    /* A triangle that is clipped may become several, which share a pixel's samples. */
    const struct vec4 corner[] = {{{-1, 1, 0, 1}}, {{-1, -1, 0, 1}}, {{1, 1, 0, 1}}};
    for (uint32_t samples = 1; samples <= 4; samples *= 4) {
        const pawl_texture many = new_texture(.width = 4, .height = 4, .usage = PAWL_TEXTURE_TARGET, .samples = 4);
        const pawl_color_target target = samples > 1 ? (pawl_color_target){.texture = many, .resolve = resolved}
                                                     : (pawl_color_target){.texture = resolved};
        const pawl_pipeline_desc state = {.colors[0].format = RGBA8, .samples = samples};
        const pawl_pipeline pipeline = make_pipeline(gpu, &clip_vert, &builtins_mask, &state);
        IN_PASS(begin_render(frame, .colors[0] = target),
                draw(pass, make_pipeline(gpu, &clip_vert, &builtins_frag, &state), corner, COVERAGE));
        assert_int_equal(read_pixel(resolved, 0, 0), samples > 1 ? WHITE : 0x11111111);
        IN_PASS(begin_render(frame, .colors[0] = target), draw(pass, pipeline, corner, 5));
        assert_pixel_near(read_pixel(resolved, 0, 0), samples > 1 ? 0x80808080 : WHITE, 1);
        IN_PASS(begin_render(frame, .colors[0] = target), draw(pass, pipeline, corner, 16));
        assert_texture_is(resolved, 0);
    }
}

TEST(frag_depth_is_stored_as_given_and_clamped_to_the_viewport_on_request) {
    need_features(gpu, PAWL_FEATURE_DEPTH_CLAMP);
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1), depth = make_target(gpu, D32, 1, 1);
    const pawl_pipeline_desc state = {
        .colors[0].format = RGBA8,
        .depth = {.format = D32, .compare = PAWL_COMPARE_ALWAYS, .write = true, .clamp = true}};
    const pawl_pipeline pipeline = make_pipeline(gpu, &clip_vert, &builtins_depth, &state);
    const struct {
        float given, stored;
    } cases[] = {{0.625f, 0.625f}, {0.125f, 0.5f}, {2, 0.75f}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        IN_PASS(begin_render(frame, .colors[0].texture = target, .depth.texture = depth),
                pawl_set_viewport(pass, (pawl_viewport){0, 0, 1, 1, 0.5f, 0.75f}),
                draw(pass, pipeline, front, cases[i].given));
        assert_region(pawl_whole(depth, 0), &cases[i].stored, sizeof(float));
    }
}
