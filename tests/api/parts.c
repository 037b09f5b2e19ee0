/* Parts of a render pass, filled by one thread. shared.c fills them on several. */
#include "common.h"

static pawl_rect column(int32_t x) { return (pawl_rect){x, 0, 1, 1}; }

static void assert_columns(pawl_texture target, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    const uint32_t expected[] = {a, b, c, d};
    assert_region(pawl_whole(target, 0), expected, sizeof expected);
}

TEST(parts_take_effect_at_the_split_in_the_order_of_their_indices) {
    const pawl_texture target = make_target(gpu, RGBA8, 4, 1);
    const pawl_pipeline painter = make_painter(gpu, NULL);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_drawing(frame, target);
    pawl_pass parts[3];
    paint(pass, painter, WHITE);
    assert_ok(pawl_pass_split(pass, LENGTH(parts), parts));
    pawl_set_scissor(pass, column(3));
    paint(pass, painter, BLUE);
    pawl_set_scissor(parts[2], (pawl_rect){2, 0, 2, 1});
    paint(parts[2], painter, GREEN);
    pawl_set_scissor(parts[0], (pawl_rect){1, 0, 3, 1});
    paint(parts[0], painter, RED);
    for (size_t i = 0; i < LENGTH(parts); i++) assert_ok(pawl_pass_end(parts[i]));
    assert_ok(pawl_pass_end(pass));
    assert_submits(frame);
    assert_columns(target, WHITE, RED, GREEN, BLUE);
}

TEST(part_starts_with_the_state_of_its_pass_and_leaves_none_behind) {
    const pawl_texture target = make_target(gpu, RGBA8, 4, 1);
    const pawl_pipeline painter = make_painter(gpu, NULL);
    pawl_pass parts[2];
    IN_RENDER(target, pawl_set_scissor(pass, (pawl_rect){0, 0, 2, 1}), pawl_pass_split(pass, 2, parts),
              pawl_set_scissor(parts[0], column(3)), paint(parts[0], painter, RED), paint(parts[1], painter, GREEN),
              pawl_set_scissor(parts[1], column(2)), pawl_pass_end(parts[0]), pawl_pass_end(parts[1]),
              pawl_set_viewport(pass, (pawl_viewport){1, 0, 3, 1}), paint(pass, painter, BLUE));
    assert_columns(target, GREEN, BLUE, 0, RED);
}

TEST(part_may_draw_bundles_group_its_draws_and_split_again) {
    const pawl_texture target = make_target(gpu, RGBA8, 4, 1), green = make_solid(gpu, 1, 1, GREEN);
    const pawl_texture unwritten = new_texture(.format = RGBA8, .width = 1, .height = 1);
    const pawl_pipeline painter = make_painter(gpu, NULL), shower = make_shower(gpu, NULL);
    const pawl_pass recording = begin_bundle(.layout.colors = {RGBA8});
    paint(recording, painter, RED);
    const pawl_bundle bundle = pawl_bundle_end(recording);
    pawl_pass part, inner;
    IN_RENDER(target, pawl_pass_split(pass, 1, &part), pawl_group_push(pawl_pass_frame(part), "scenery"),
              pawl_draw_bundle(part, bundle), pawl_group_pop(pawl_pass_frame(part)), pawl_pass_split(part, 1, &inner),
              pawl_set_scissor(inner, column(1)), show(inner, shower, green), pawl_texture_destroy(green),
              pawl_set_scissor(inner, column(2)), show(inner, shower, unwritten), pawl_pass_end(inner),
              pawl_pass_end(part), pawl_bundle_destroy(bundle));
    assert_columns(target, RED, GREEN, 0, RED);
}

TEST(queries_of_parts_are_numbered_through_the_frame) {
    need_features(gpu, PAWL_FEATURE_OCCLUSION);
    const pawl_pipeline painter = make_painter(gpu, NULL);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_drawing(frame, make_target(gpu, RGBA8, 4, 1));
    pawl_pass parts[2];
    uint32_t seen = 9, hidden = 9, results[2];
    pawl_pass_split(pass, 2, parts);
    pawl_occlusion_begin(parts[1], &seen);
    pawl_occlusion_begin(parts[0], &hidden);
    pawl_set_scissor(parts[0], (pawl_rect){0});
    for (size_t i = 0; i < LENGTH(parts); i++) {
        paint(parts[i], painter, RED);
        pawl_occlusion_end(parts[i]);
        pawl_pass_end(parts[i]);
    }
    pawl_pass_end(pass);
    const pawl_ticket ticket = pawl_read_occlusion(frame);
    assert_submits(frame);
    assert_ok(pawl_ticket_read(ticket, results, sizeof results, PAWL_FOREVER));
    assert_true(seen == 0 && hidden == 1);
    assert_true(results[seen] && !results[hidden]);
}

TEST(error_in_a_part_spoils_the_frame_and_the_other_parts) {
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    const pawl_pipeline shower = make_shower(gpu, NULL);
    const struct attempt attempt = begin_attempt(gpu);
    const pawl_pass pass = begin_drawing(attempt.frame, target);
    pawl_pass parts[2];
    pawl_pass_split(pass, 2, parts);
    assert_ok(pawl_bind_pipeline(parts[1], shower));
    assert_refused(show(parts[0], shower, target), "pass.conflict");
    assert_int_equal(pawl_bind_pipeline(parts[1], shower), PAWL_ERROR_ARGUMENT);
    end_attempt(attempt, "pass.conflict");
    assert_refused(pawl_bind_pipeline(parts[1], shower), "handle.ended");
}

TEST(split_is_checked) {
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    const pawl_pipeline painter = make_painter(gpu, NULL);
    pawl_pass part;
    REFUSED_IN_RENDER(target, "argument.null", pawl_pass_split(pass, 1, NULL));
    REFUSED_IN_RENDER(target, "limit.passed", pawl_pass_split(pass, PAWL_MAX_PARTS + 1, &part));
    REFUSED_IN_COMPUTE("pass.kind", pawl_pass_split(pass, 1, &part));
    REFUSED_IN_RENDER(target, "bind.no-pipeline", bind_paint(pass, painter, RED), pawl_pass_split(pass, 1, &part),
                      pawl_draw(part, 3, 1, 0, 0));
    pawl_pass pass;
    REFUSED_IN_FRAME("pass.part-open", pass = begin_drawing(frame, target), pawl_pass_split(pass, 1, &part),
                     pawl_pass_end(pass));
    REFUSED_IN_FRAME("pass.part-open", pawl_pass_split(begin_drawing(frame, target), 1, &part),
                     pawl_frame_discard(pawl_pass_frame(part)));
}
