/* Bundles. */
#include "common.h"

#include "cover.vert.h"
#include "paint_two.frag.h"

static pawl_pass begin_scenery(pawl_device gpu) { return begin_bundle(.label = "scenery", .layout.colors[0] = RGBA8); }

static pawl_bundle bundle_of_paint(pawl_device gpu, pawl_pipeline painter, uint32_t color) {
    const pawl_pass pass = begin_scenery(gpu);
    paint(pass, painter, color);
    return pawl_bundle_end(pass);
}

static pawl_bundle bundle_of_texture(pawl_device gpu, pawl_texture texture) {
    const pawl_pass pass = begin_scenery(gpu);
    const pawl_pipeline shower = make_shower(gpu, NULL);
    show(pass, shower, texture);
    pawl_pipeline_destroy(shower);
    return pawl_bundle_end(pass);
}

TEST(bundle_replays_in_any_matching_pass_under_its_scissor_and_in_its_turn) {
    const pawl_pipeline painter = make_painter(gpu, NULL);
    const pawl_bundle red = bundle_of_paint(gpu, painter, RED), nothing = pawl_bundle_end(begin_scenery(gpu));
    for (uint32_t height = 1; height <= 3; height++) {
        const pawl_texture target = make_target(gpu, RGBA8, 4, height);
        IN_RENDER(target, paint(pass, painter, GREEN), pawl_set_scissor(pass, (pawl_rect){1, 0, 3, 9}),
                  pawl_draw_bundle(pass, red), pawl_set_scissor(pass, (pawl_rect){2, 0, 2, 9}),
                  pawl_bind_pipeline(pass, painter), pawl_draw(pass, 3, 1, 0, 0),
                  pawl_set_scissor(pass, (pawl_rect){3, 0, 1, 9}), pawl_draw_bundle(pass, red),
                  pawl_draw_bundle(pass, nothing));
        assert_region(box(target, 0, height - 1, 4, 1), ((uint32_t[]){GREEN, RED, GREEN, RED}), 16);
    }
}

TEST(bundle_keeps_its_own_vertices_indices_and_uniforms) {
    const struct vec4 blue = to_vec4(BLUE);
    const struct vertex cover[] = {{-1, -1, 0, blue}, {3, -1, 0, blue}, {-1, 3, 0, blue}};
    const pawl_pipeline painter = make_painter(gpu, NULL);
    const pawl_pass recording = begin_scenery(gpu);
    draw_mesh(recording, make_mesh_pipeline(gpu, &(pawl_pipeline_desc){.colors[0] = {RGBA8, PAWL_BLEND_ADD}}), cover,
              3);
    bind_paint(recording, make_painter(gpu, &(pawl_pipeline_desc){.colors[0] = {RGBA8, PAWL_BLEND_ADD}}), RED);
    pawl_set_indices(recording, (uint16_t[]){0, 1, 2}, 6, PAWL_INDEX_16);
    pawl_draw_indexed(recording, 3, 1, 0, 0, 0);
    const pawl_bundle bundle = pawl_bundle_end(recording);
    const pawl_texture target = make_target(gpu, RGBA8, 2, 2);
    for (uint32_t i = 0; i < 20; i++) IN_RENDER(target, paint(pass, painter, i));
    settle(gpu);
    pawl_device_trim(gpu);
    IN_RENDER(target, pawl_draw_bundle(pass, bundle));
    assert_texture_is(target, RED | BLUE);
}

TEST(bundle_keeps_its_resources_alive_and_sees_their_latest_contents) {
    const pawl_texture texture = make_texture(gpu, RGBA8, 2, 2, NULL), target = make_target(gpu, RGBA8, 2, 2);
    const pawl_bundle bundle = bundle_of_texture(gpu, texture);
    IN_RENDER(target, pawl_draw_bundle(pass, bundle));
    assert_texture_is(target, 0);
    IN_COPY(write_solid(pass, pawl_whole(texture, 0), GREEN));
    pawl_texture_destroy(texture);
    settle(gpu);
    const pawl_stats before = pawl_device_stats(gpu);
    IN_RENDER(target, pawl_draw_bundle(pass, bundle), pawl_bundle_destroy(bundle));
    assert_texture_is(target, GREEN);
    settle(gpu);
    assert_int_equal(pawl_device_stats(gpu).bundles, before.bundles - 1);
    assert_int_equal(pawl_device_stats(gpu).texture_bytes, before.texture_bytes - 16);
    REFUSED_IN_RENDER(target, "handle.ended", pawl_draw_bundle(pass, bundle));
}

TEST(bundle_layout_may_have_empty_slots_and_must_match) {
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    const pawl_pass recording = begin_bundle(.label = "third", .layout.colors[2] = RGBA8);
    assert_int_equal(pawl_pass_describe(recording).layout.colors[2], RGBA8);
    paint(recording, make_pipeline(gpu, &cover_vert, &paint_two_frag, &(pawl_pipeline_desc){.colors[2].format = RGBA8}),
          RGBA(1, 2, 3, 4));
    const pawl_bundle bundle = pawl_bundle_end(recording);
    IN_PASS(begin_render(frame, .colors[2].texture = target), pawl_draw_bundle(pass, bundle));
    assert_texture_is(target, RGBA(4, 3, 2, 1));
    REFUSED_IN_RENDER(target, "pass.layout", pawl_draw_bundle(pass, bundle));
    assert_mentions("\"third\"");
}

/* Long enough for a back end to make something of its own of it. It adds 200 to red. */
static pawl_bundle long_bundle(pawl_device gpu, pawl_pipeline painter, pawl_format depth) {
    const pawl_pass pass = begin_bundle(.layout = {{RGBA8}, .depth = depth});
    for (uint32_t i = 0; i < 400; i++) paint(pass, painter, RGBA(i % 2, 0, 0, 0));
    return pawl_bundle_end(pass);
}

TEST(long_bundle_replays_among_other_draws_whether_depth_is_read_only_or_not) {
    const pawl_texture target = make_target(gpu, RGBA8, 2, 1), depth = make_target(gpu, PAWL_FORMAT_D32_FLOAT, 2, 1);
    const pawl_pipeline_desc state = {.colors[0] = {RGBA8, PAWL_BLEND_ADD}, .depth.format = PAWL_FORMAT_D32_FLOAT};
    const pawl_pipeline painter = make_painter(gpu, &state);
    const pawl_bundle bundle = long_bundle(gpu, painter, state.depth.format);
    for (int round = 0; round < 4; round++) {
        IN_PASS(begin_render(frame, .colors[0].texture = target, .depth = {depth, .read_only = round % 2}),
                paint(pass, painter, GREEN), pawl_set_scissor(pass, (pawl_rect){1, 0, 1, 1}),
                pawl_draw_bundle(pass, bundle), paint(pass, painter, BLUE));
        assert_region(pawl_whole(target, 0), ((uint32_t[]){GREEN, RGBA(200, 255, 255, 255)}), 8);
        pawl_device_trim(gpu);
    }
}

TEST(long_bundle_runs_under_the_stencil_reference_of_its_pass) {
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1),
                       stencil = make_target(gpu, PAWL_FORMAT_D24_PLUS_S8, 1, 1);
    const pawl_stencil_face equal = {.compare = PAWL_COMPARE_EQUAL};
    const pawl_pipeline_desc state = {.colors[0] = {RGBA8, PAWL_BLEND_ADD},
                                      .depth = {PAWL_FORMAT_D24_PLUS_S8, .front = equal, .back = equal}};
    const pawl_bundle bundle = long_bundle(gpu, make_painter(gpu, &state), state.depth.format);
    for (uint8_t reference = 6; reference <= 8; reference++) {
        IN_PASS(begin_render(frame, .colors[0].texture = target, .depth = {stencil, .stencil_clear = 7}),
                pawl_set_stencil_reference(pass, reference), pawl_draw_bundle(pass, bundle));
        assert_texture_is(target, reference == 7 ? RGBA(200, 0, 0, 0) : 0);
    }
}

TEST(bundle_is_checked_against_the_pass_that_replays_it) {
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1), depth = make_target(gpu, PAWL_FORMAT_D32_FLOAT, 1, 1);
    const pawl_bundle shows_target = bundle_of_texture(gpu, target),
                      red = bundle_of_paint(gpu, make_painter(gpu, NULL), RED);
    REFUSED_IN_RENDER(target, "pass.conflict", pawl_draw_bundle(pass, shows_target));
    REFUSED_IN_RENDER(target, "bind.no-pipeline", paint(pass, make_painter(gpu, NULL), RED),
                      pawl_draw_bundle(pass, red), pawl_draw(pass, 3, 1, 0, 0));
    REFUSED_IN_COMPUTE("pass.kind", pawl_draw_bundle(pass, red));

    const pawl_depth_state writes = {PAWL_FORMAT_D32_FLOAT, PAWL_COMPARE_LESS, .write = true};
    const pawl_pass recording = begin_bundle(.layout = {{RGBA8}, .depth = writes.format});
    paint(recording, make_painter(gpu, &(pawl_pipeline_desc){.colors[0].format = RGBA8, .depth = writes}), RED);
    const pawl_bundle writer = pawl_bundle_end(recording);
    REFUSED_IN_PASS(begin_render(frame, .colors[0].texture = target, .depth = {depth, .read_only = true}),
                    "pass.read-only", pawl_draw_bundle(pass, writer));
    REFUSED_IN_PASS(begin_render(frame, .colors[0].texture = target, .depth.texture = depth), "draw.depth-clear",
                    pawl_draw_bundle(pass, writer));
}

TEST(first_error_spoils_a_bundle_and_no_frame) {
    const pawl_pipeline painter = make_painter(gpu, NULL);
    const pawl_frame bystander = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_scenery(gpu);
    pawl_bind_pipeline(pass, painter);
    assert_refused(pawl_draw(pass, 3, 1, 0, 0), "draw.missing-binding");
    assert_int_equal(paint(pass, painter, RED), PAWL_ERROR_STATE);
    assert_int_equal(pawl_bundle_end(pass).id, 0);
    assert_submits(bystander);
    assert_refused(pawl_draw(pass, 3, 1, 0, 0), "handle.ended");
}

TEST(bundle_takes_only_binds_and_draws) {
    const pawl_bundle inner = pawl_bundle_end(begin_scenery(gpu));
    for (int i = 0; i < 3; i++) {
        const pawl_pass pass = begin_scenery(gpu);
        if (i == 0) assert_refused(pawl_set_scissor(pass, (pawl_rect){0, 0, 1, 1}), "pass.kind");
        if (i == 1) assert_refused(pawl_draw_bundle(pass, inner), "pass.kind");
        if (i == 2) assert_refused(pawl_set_stencil_reference(pass, 1), "pass.kind");
        pawl_pass_end(pass);
    }
    const pawl_frame frame = pawl_frame_begin(gpu);
    assert_none(pawl_bundle_end(begin_drawing(frame, make_target(gpu, RGBA8, 1, 1))), "pass.kind");
    pawl_frame_discard(frame);
    assert_none(begin_bundle(.label = "no targets"), "pass.no-target");
    assert_none(begin_bundle(.layout.depth = RGBA8), "pass.target-format");
}
