#include "graphs.h"

#include "cover.vert.h"
#include "effect.frag.h"

static pawl_framebuffer make_framebuffer(pawl_device gpu, uint32_t samples) {
    return pawl_framebuffer_create(
        gpu, &(pawl_framebuffer_desc){.label = "scene",
                                      .width = SIDE,
                                      .height = SIDE,
                                      .samples = samples,
                                      .colors = {{.format = PAWL_FORMAT_RGBA8_UNORM, .clear = {1, 0, 0, 1}},
                                                 [2] = {.format = PAWL_FORMAT_RGBA8_UNORM, .clear = {0, 0, 1, 1}}},
                                      .depth = {.format = PAWL_FORMAT_D16_UNORM, .clear = 1}});
}

static pawl_framebuffer make_plain(pawl_device gpu, pawl_format color, pawl_format depth, uint32_t samples) {
    return pawl_framebuffer_create(gpu, &(pawl_framebuffer_desc){.width = SIDE,
                                                                 .height = SIDE,
                                                                 .samples = samples,
                                                                 .colors = {{.format = color}},
                                                                 .depth = {.format = depth, .clear = 1}});
}

static void run_pass(pawl_device gpu, pawl_render_desc desc) {
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass_end(pawl_render_begin(frame, &desc));
    assert_submits(frame);
}

TEST(framebuffer_clears_keeps_and_discards_all_its_targets) {
    pawl_framebuffer framebuffer = make_framebuffer(gpu, 0);
    for (pawl_load load = PAWL_LOAD_CLEAR; load <= PAWL_LOAD_KEEP; load++) {
        run_pass(gpu, pawl_framebuffer_pass(framebuffer, load, PAWL_STORE_KEEP));
        assert_texture_is(pawl_framebuffer_color(framebuffer, 0), RED);
        assert_texture_is(pawl_framebuffer_color(framebuffer, 2), BLUE);
        assert_texture_is(pawl_framebuffer_depth(framebuffer), 0xffff);
        assert_ok(pawl_framebuffer_set_clear(framebuffer, 2, (pawl_color){0, 1, 0, 1}));
        assert_ok(pawl_framebuffer_set_depth_clear(framebuffer, 0, 0));
    }
    pawl_render_desc mixed = pawl_framebuffer_pass(framebuffer, PAWL_LOAD_CLEAR, PAWL_STORE_KEEP);
    mixed.colors[0].store = PAWL_STORE_DISCARD;
    run_pass(gpu, mixed);
    assert_texture_is(pawl_framebuffer_color(framebuffer, 0), 0);
    assert_texture_is(pawl_framebuffer_color(framebuffer, 2), GREEN);
    assert_texture_is(pawl_framebuffer_depth(framebuffer), 0);
}

TEST(framebuffer_serves_a_depth_only_pass) {
    pawl_framebuffer framebuffer = make_framebuffer(gpu, 1);
    run_pass(gpu,
             (pawl_render_desc){.depth = pawl_framebuffer_pass(framebuffer, PAWL_LOAD_CLEAR, PAWL_STORE_KEEP).depth});
    assert_texture_is(pawl_framebuffer_depth(framebuffer), 0xffff);
    assert_texture_is(pawl_framebuffer_color(framebuffer, 0), 0);
}

TEST(framebuffer_resolves_every_colour) {
    pawl_framebuffer framebuffer = make_framebuffer(gpu, 4);
    run_pass(gpu, pawl_framebuffer_pass(framebuffer, PAWL_LOAD_CLEAR, PAWL_STORE_DISCARD));
    assert_texture_is(pawl_framebuffer_color(framebuffer, 0), RED);
    assert_texture_is(pawl_framebuffer_color(framebuffer, 2), BLUE);
}

TEST(framebuffer_layout_suits_a_pipeline_and_its_result_can_be_sampled) {
    pawl_framebuffer source = make_framebuffer(gpu, 4);
    run_pass(gpu, pawl_framebuffer_pass(source, PAWL_LOAD_CLEAR, PAWL_STORE_DISCARD));
    pawl_framebuffer framebuffer = make_plain(gpu, PAWL_FORMAT_RGBA8_UNORM, PAWL_FORMAT_D16_UNORM, 4);
    pawl_pass_layout layout = pawl_framebuffer_layout(framebuffer);
    pawl_pipeline effect =
        make_pipeline(gpu, &cover_vert, &effect_frag,
                      &(pawl_pipeline_desc){.colors = {{.format = layout.colors[0]}},
                                            .depth = {.format = layout.depth, .compare = PAWL_COMPARE_LESS},
                                            .samples = layout.samples});
    pawl_render_desc desc = pawl_framebuffer_pass(framebuffer, PAWL_LOAD_CLEAR, PAWL_STORE_DISCARD);
    pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_RENDER(pass, frame, &desc) {
        draw_effect(pass, effect, pawl_framebuffer_color(source, 0), 3);
    }
    assert_submits(frame);
    assert_texture_is(pawl_framebuffer_color(framebuffer, 0), RGBA(2, 3, 3, 2));
}

TEST(framebuffer_resizes_whole_or_not_at_all) {
    uint32_t textures = pawl_device_stats(gpu).textures;
    pawl_framebuffer framebuffer = make_framebuffer(gpu, 4);
    pawl_texture first = pawl_framebuffer_color(framebuffer, 0);
    run_pass(gpu, pawl_framebuffer_pass(framebuffer, PAWL_LOAD_CLEAR, PAWL_STORE_KEEP));
    assert_ok(pawl_framebuffer_resize(framebuffer, SIDE, SIDE));
    assert_refused(pawl_framebuffer_resize(framebuffer, 0, 7), "texture.size");
    assert_mentions("scene");
    assert_int_equal(pawl_framebuffer_describe(framebuffer).height, SIDE);
    assert_texture_is(first, RED);

    assert_ok(pawl_framebuffer_resize(framebuffer, 9, 7));
    assert_int_equal(pawl_framebuffer_describe(framebuffer).width, 9);
    assert_int_equal(pawl_texture_describe(pawl_framebuffer_depth(framebuffer)).height, 7);
    assert_texture_is(pawl_framebuffer_color(framebuffer, 0), 0);
    assert_int_equal(pawl_device_stats(gpu).textures, textures + 5);
    assert_ok(pawl_framebuffer_destroy(framebuffer));
    assert_int_equal(pawl_device_stats(gpu).textures, textures);
    assert_refused(pawl_framebuffer_resize(framebuffer, 1, 1), "handle.ended");
}

TEST(framebuffer_refuses_targets_that_cannot_work) {
    assert_none(pawl_framebuffer_create(gpu, NULL), "argument.null");
    assert_none(make_plain(gpu, PAWL_FORMAT_NONE, PAWL_FORMAT_NONE, 1), "framebuffer.no-target");
    assert_none(make_plain(gpu, PAWL_FORMAT_COUNT, PAWL_FORMAT_NONE, 1), "argument.enum");
    assert_none(make_plain(gpu, PAWL_FORMAT_D16_UNORM, PAWL_FORMAT_NONE, 1), "pass.target-format");
    assert_none(make_plain(gpu, PAWL_FORMAT_NONE, PAWL_FORMAT_R8_UNORM, 1), "pass.target-format");
    assert_none(make_plain(gpu, PAWL_FORMAT_RG32_SINT, PAWL_FORMAT_NONE, 4), "pass.resolve");
    pawl_framebuffer framebuffer = make_plain(gpu, PAWL_FORMAT_RG32_SINT, PAWL_FORMAT_NONE, 1);
    assert_none(pawl_framebuffer_color(framebuffer, 1), "framebuffer.no-target");
    assert_none(pawl_framebuffer_depth(framebuffer), "framebuffer.no-target");
    assert_refused(pawl_framebuffer_set_clear(framebuffer, PAWL_MAX_COLOR_TARGETS, (pawl_color){0}),
                   "framebuffer.no-target");
}
