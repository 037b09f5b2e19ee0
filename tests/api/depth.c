/* The depth and stencil tests. */
#include "common.h"

#include "cover.vert.h"

#define D24_S8 PAWL_FORMAT_D24_PLUS_S8

static pawl_pipeline make_tester(pawl_device gpu, pawl_depth_state depth) {
    return make_painter(gpu, &(pawl_pipeline_desc){.colors[0].format = RGBA8, .depth = depth});
}

static float read_depth(pawl_texture texture) {
    float depth;
    read_texture(texture, &depth, sizeof depth);
    return depth;
}

TEST(every_comparison_tests_depth_and_stencil) {
    const pawl_texture target = make_target(gpu, RGBA8, 3, 2), depth = make_target(gpu, D24_S8, 3, 2);
    for (pawl_compare compare = PAWL_COMPARE_NONE; compare <= PAWL_COMPARE_ALWAYS; compare++) {
        const pawl_pipeline by_depth = make_tester(gpu, (pawl_depth_state){D24_S8, .compare = compare});
        const pawl_pipeline by_stencil = make_tester(gpu, (pawl_depth_state){D24_S8, .front.compare = compare});
        const pawl_pipeline base = make_tester(gpu, (pawl_depth_state){D24_S8, PAWL_COMPARE_ALWAYS, .write = true});
        uint32_t expected[2][3];
        const pawl_frame frame = pawl_frame_begin(gpu);
        const pawl_pass pass = begin_render(frame, .colors[0].texture = target, .depth = {depth, .stencil_clear = 2});
        paint_at(pass, base, 0, 0.5f);
        for (uint8_t step = 1; step <= 3; step++) {
            expected[0][step - 1] = expected[1][step - 1] = compares(compare, step, 2) ? RED : 0;
            pawl_set_scissor(pass, (pawl_rect){step - 1, 0, 1, 1});
            paint_at(pass, by_depth, RED, (float)step / 4);
            pawl_set_scissor(pass, (pawl_rect){step - 1, 1, 1, 1});
            pawl_set_stencil_reference(pass, step);
            paint(pass, by_stencil, RED);
        }
        pawl_pass_end(pass);
        assert_submits(frame);
        assert_region(pawl_whole(target, 0), expected, sizeof expected);
    }
}

TEST(nearest_draw_wins_and_only_a_writer_moves_the_depth) {
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1), depth = make_target(gpu, D32, 1, 1);
    const pawl_pipeline writer = make_tester(gpu, (pawl_depth_state){D32, PAWL_COMPARE_LESS, .write = true});
    const pawl_pipeline tester = make_tester(gpu, (pawl_depth_state){D32, .compare = PAWL_COMPARE_LESS});
    IN_PASS(begin_render(frame, .colors[0].texture = target, .depth = {depth, .clear = 1}),
            paint_at(pass, writer, RED, 0.75f), paint_at(pass, tester, BLUE, 0.125f),
            paint_at(pass, writer, GREEN, 0.25f), paint_at(pass, writer, WHITE, 0.5f));
    assert_texture_is(target, GREEN);
    assert_float_equal(read_depth(depth), 0.25f, 0);
}

/* One level and layer of a depth texture, all at one depth. */
struct plane {
    pawl_region region;
    pawl_texture witness;
    float depth;
};

static pawl_pass begin_on_plane(pawl_frame frame, const struct plane *p, pawl_load load) {
    return begin_render(frame, .colors[0].texture = p->witness,
                        .depth = {p->region.texture, p->region.level, p->region.z, load, .clear = p->depth});
}

static void write_plane(pawl_frame frame, const struct plane *p, const struct plane *from) {
    const pawl_pass pass = pawl_copy_begin(frame, NULL);
    uint32_t word;
    memcpy(&word, &p->depth, sizeof word);
    assert_ok(from ? pawl_copy_texture(pass, p->region, from->region) : write_solid(pass, p->region, word));
    pawl_pass_end(pass);
}

/* A driver that keeps a coarse copy of depth, to cull by, must renew it whichever plane was drawn last. */
TEST(draws_test_against_depth_that_was_copied_between_passes) {
    const pawl_pipeline tester = make_tester(gpu, (pawl_depth_state){D32, .compare = PAWL_COMPARE_LESS});
    const pawl_texture texture = new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .format = D32, .width = 64, .height = 64,
                                             .depth = 2, .levels = 2, .usage = PAWL_TEXTURE_TARGET);
    struct plane planes[4];
    for (uint32_t i = 0; i < LENGTH(planes); i++)
        planes[i] =
            (struct plane){layer_of(texture, i / 2, i % 2), make_target(gpu, RGBA8, 64 >> i / 2, 64 >> i / 2), 0};
    for (uint64_t round = 0, seed = 1; round < 60; round++) {
        const pawl_frame frame = pawl_frame_begin(gpu);
        for (uint32_t steps = 1 + random_below(&seed, 6); steps; steps--) {
            const uint32_t which = random_below(&seed, LENGTH(planes)), how = random_below(&seed, 4);
            const struct plane *from = how == 3 ? &planes[which ^ 1] : NULL;
            planes[which].depth = from ? from->depth : random_below(&seed, 2) ? 0.25f : 0.75f;
            if (how < 2) pawl_pass_end(begin_on_plane(frame, &planes[which], PAWL_LOAD_CLEAR));
            else write_plane(frame, &planes[which], from);
        }
        for (const struct plane *p = planes; p != planes + LENGTH(planes); p++) {
            const pawl_pass pass = begin_on_plane(frame, p, PAWL_LOAD_KEEP);
            paint_at(pass, tester, RED, 0.5f);
            pawl_pass_end(pass);
        }
        assert_submits(frame);
        for (const struct plane *p = planes; p != planes + LENGTH(planes); p++)
            assert_texture_is(p->witness, p->depth > 0.5f ? RED : 0);
    }
}

/* Of a triangle that has depth `z` at the centre of a target of one pixel, and rises by `slope` across it. */
static float sloped_depth(pawl_device gpu, pawl_depth_state state, float z, float slope) {
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1), depth = make_target(gpu, D32, 1, 1);
    const struct vertex cover[] = {
        {.x = -1, -1, z - slope / 2}, {.x = 3, -1, z + slope * 1.5f}, {.x = -1, 3, z - slope / 2}};
    state.format = D32;
    state.compare = PAWL_COMPARE_ALWAYS;
    state.write = true;
    IN_PASS(begin_render(frame, .colors[0].texture = target, .depth = {depth, .clear = 0.75f}),
            draw_mesh(pass, make_mesh_pipeline(gpu, &(pawl_pipeline_desc){.colors[0].format = RGBA8, .depth = state}),
                      cover, 3));
    return read_depth(depth);
}

static float depth_after(pawl_device gpu, pawl_depth_state state, float z) { return sloped_depth(gpu, state, z, 0); }

TEST(clip_space_depth_runs_from_0_to_1) {
    assert_float_equal(depth_after(gpu, (pawl_depth_state){0}, 0.125f), 0.125f, 0);
    assert_float_equal(depth_after(gpu, (pawl_depth_state){0}, -0.125f), 0.75f, 0);
    assert_float_equal(depth_after(gpu, (pawl_depth_state){0}, 1.125f), 0.75f, 0);
}

TEST(depth_may_be_clamped_in_place_of_clipped) {
    need_features(gpu, PAWL_FEATURE_DEPTH_CLAMP);
    assert_float_equal(depth_after(gpu, (pawl_depth_state){.clamp = true}, 1.125f), 1, 0);
}

TEST(bias_moves_depth_up_to_its_bound) {
    assert_float_equal(depth_after(gpu, (pawl_depth_state){.bias = 1 << 20}, 0.5f), 0.5625f, 0.001f);
    assert_float_equal(depth_after(gpu, (pawl_depth_state){.bias = 1 << 20, .bias_clamp = 0.01f}, 0.5f), 0.51f, 0.001f);
    assert_float_equal(sloped_depth(gpu, (pawl_depth_state){.bias_slope = 2}, 0.5f, 0.0625f), 0.625f, 0.001f);
}

TEST(depth_only_pass_needs_no_fragment_shader) {
    const pawl_texture depth = make_target(gpu, D32, 1, 1);
    const pawl_pipeline pipeline = make_pipeline(
        gpu, &cover_vert, NULL, &(pawl_pipeline_desc){.depth = {D32, PAWL_COMPARE_GREATER, .write = true}});
    IN_PASS(begin_render(frame, .depth.texture = depth), pawl_bind_pipeline(pass, pipeline),
            pawl_draw(pass, 3, 1, 0, 0));
    assert_float_equal(read_depth(depth), 0.5f, 0);
}

TEST(draw_that_the_clear_value_alone_must_fail_is_refused) {
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1), depth = make_target(gpu, D32, 1, 1);
    const pawl_pipeline less = make_tester(gpu, (pawl_depth_state){D32, PAWL_COMPARE_LESS, .write = true});
    const pawl_pipeline greater = make_tester(gpu, (pawl_depth_state){D32, PAWL_COMPARE_GREATER, .write = true});
    pawl_render_desc desc = {.colors[0].texture = target, .depth.texture = depth};
    REFUSED_IN_PASS(pawl_render_begin(frame, &desc), "draw.depth-clear", paint(pass, less, RED));
    IN_PASS(pawl_render_begin(frame, &desc), paint_at(pass, greater, RED, 0.5f), paint_at(pass, less, GREEN, 0.25f));
    assert_texture_is(target, GREEN);
    desc.depth.clear = 1;
    REFUSED_IN_PASS(pawl_render_begin(frame, &desc), "draw.depth-clear", paint(pass, greater, RED));
}

TEST(depth_of_0_hides_nothing_by_mistake_and_can_be_asked_for) {
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1), depth = make_target(gpu, D32, 1, 1);
    for (pawl_compare compare = PAWL_COMPARE_LESS_EQUAL; compare <= PAWL_COMPARE_EQUAL; compare++) {
        const pawl_pipeline tester = make_tester(gpu, (pawl_depth_state){D32, compare, .write = true});
        pawl_render_desc desc = {.colors[0].texture = target, .depth.texture = depth};
        REFUSED_IN_PASS(pawl_render_begin(frame, &desc), "draw.depth-clear", paint(pass, tester, RED));
        desc.depth.clear = PAWL_ZERO;
        IN_PASS(pawl_render_begin(frame, &desc),
                pawl_set_viewport(pass, (pawl_viewport){.width = 1, .height = 1, .max_depth = PAWL_ZERO}),
                paint(pass, tester, GREEN));
        assert_texture_is(target, GREEN);
        assert_texture_is(depth, 0);
    }
}

static void paint_columns(pawl_pass pass, pawl_pipeline painter, const uint8_t references[3]) {
    for (int32_t x = 0; x < 3; x++) {
        pawl_set_scissor(pass, (pawl_rect){x, 0, 1, 1});
        pawl_set_stencil_reference(pass, references[x]);
        paint(pass, painter, RED);
    }
}

/* Draws over the stencil values 0, 0x36 and 255 with a reference of 0x5a, at a depth that fails LESS. */
static void assert_stencil(pawl_device gpu, pawl_pipeline_desc state, const uint8_t expected[3]) {
    const pawl_texture target = make_target(gpu, RGBA8, 3, 1),
                       texture = make_target(gpu, state.depth.format = D24_S8, 3, 1);
    const pawl_pipeline writer = make_tester(gpu, (pawl_depth_state){D24_S8, .front.pass = PAWL_STENCIL_REPLACE});
    const pawl_pipeline matcher = make_tester(gpu, (pawl_depth_state){D24_S8, .front.compare = PAWL_COMPARE_EQUAL});
    IN_PASS(begin_render(frame, .colors[0].texture = target, .depth.texture = texture),
            paint_columns(pass, writer, (uint8_t[]){0, 0x36, 255}));
    IN_PASS(begin_render(frame, .depth = {texture, .clear = 0.25f, .stencil_load = PAWL_LOAD_KEEP}),
            pawl_bind_pipeline(pass, make_pipeline(gpu, &cover_vert, NULL, &state)),
            pawl_set_stencil_reference(pass, 0x5a), pawl_draw(pass, 3, 1, 0, 0));
    IN_PASS(begin_render(frame, .colors[0].texture = target, .depth = {texture, .stencil_load = PAWL_LOAD_KEEP}),
            paint_columns(pass, matcher, expected));
    assert_texture_is(target, RED);
    if (has_features(gpu, PAWL_FEATURE_STENCIL_ACCESS))
        assert_region(((pawl_region){texture, .width = 3, .height = 1, .stencil = true}), expected, 3);
}

static const uint8_t after[][3] = {{0, 0x36, 255}, {0, 0, 0},      {0x5a, 0x5a, 0x5a}, {255, 0xc9, 0},
                                   {1, 0x37, 255}, {0, 0x35, 254}, {1, 0x37, 0},       {255, 0x35, 254}};

TEST(every_stencil_operation_gives_its_value) {
    for (pawl_stencil_op op = PAWL_STENCIL_KEEP; op <= PAWL_STENCIL_DECREMENT_WRAP; op++)
        assert_stencil(gpu, (pawl_pipeline_desc){.depth.front.pass = op}, after[op]);
}

TEST(stencil_operation_is_chosen_by_outcome_and_facing) {
    const pawl_stencil_face face = {PAWL_COMPARE_LESS, PAWL_STENCIL_REPLACE, PAWL_STENCIL_INCREMENT,
                                    PAWL_STENCIL_DECREMENT};
    assert_stencil(gpu, (pawl_pipeline_desc){.depth.front = face}, (uint8_t[]){1, 0x37, 0x5a});
    assert_stencil(gpu, (pawl_pipeline_desc){.depth = {.compare = PAWL_COMPARE_LESS, .front = face}},
                   (uint8_t[]){1, 0x37, 254});
    assert_stencil(gpu, (pawl_pipeline_desc){.depth.back = face}, after[PAWL_STENCIL_KEEP]);
    assert_stencil(gpu, (pawl_pipeline_desc){.depth.back = face, .clockwise = true}, (uint8_t[]){1, 0x37, 0x5a});
}

TEST(masked_stencil_bits_are_neither_tested_nor_written) {
    const pawl_stencil_face replace = {.pass = PAWL_STENCIL_REPLACE},
                            equal = {PAWL_COMPARE_EQUAL, .pass = PAWL_STENCIL_ZERO};
    assert_stencil(gpu, (pawl_pipeline_desc){.depth = {.front = replace, .masked_write = 0xf0}},
                   (uint8_t[]){0x0a, 0x3a, 0xfa});
    assert_stencil(gpu, (pawl_pipeline_desc){.depth = {.front = equal, .masked_read = 0x6c}}, (uint8_t[]){0, 0, 255});
}

TEST(stencil_test_of_no_bits_compares_two_zeros) {
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1), depth = make_target(gpu, D24_S8, 1, 1);
    for (pawl_compare compare = PAWL_COMPARE_NONE; compare <= PAWL_COMPARE_ALWAYS; compare++) {
        const pawl_pipeline tester = make_tester(
            gpu, (pawl_depth_state){D24_S8, .front.compare = compare, .masked_read = 0xff, .masked_write = 0xff});
        IN_PASS(begin_render(frame, .colors[0].texture = target, .depth = {depth, .stencil_clear = 2}),
                paint(pass, tester, RED));
        assert_texture_is(target, compares(compare, 0, 0) ? RED : 0);
    }
}
