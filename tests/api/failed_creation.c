/* One check, of submit, is enough: it fails after any failure that the frame rests on, and gives that error. */
#include "common.h"

#include "cover.vert.h"
#include "paint.frag.h"

static pawl_sampler fail_sampler(pawl_device gpu, const char *label) {
    const pawl_sampler sampler = new_sampler(.label = label, .anisotropy = 17);
    assert_none(sampler, "argument.range");
    return sampler;
}

static pawl_shader fail_shader(pawl_device gpu, const char *label) {
    const pawl_shader shader = pawl_shader_create(gpu, &(pawl_shader_desc){label, paint_frag.spirv, 24});
    assert_none(shader, "shader.invalid");
    return shader;
}

static pawl_status draw_with(pawl_device gpu, pawl_sampler sampler) {
    const pawl_pipeline shower = make_shower(gpu, NULL);
    const pawl_texture texture = make_solid(gpu, 1, 1, RED);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_drawing(frame, make_target(gpu, RGBA8, 1, 1));
    pawl_bind_pipeline(pass, shower);
    pawl_bind_texture(pass, 2, texture, sampler);
    pawl_draw(pass, 3, 1, 0, 0);
    pawl_pass_end(pass);
    return pawl_frame_submit(frame, NULL);
}

FRESH_TEST(failed_sampler_is_not_taken_for_the_default_one) {
    const pawl_sampler failed = fail_sampler(gpu, "sharp");
    assert_made(new_sampler(.label = "another"));
    assert_refused(draw_with(gpu, failed), "handle.none");
    assert_mentions("pawl_sampler_create", "\"sharp\"", "argument.range");
    assert_ok(draw_with(gpu, NO_SAMPLER));
}

FRESH_TEST(one_sampler_with_no_label_does_not_replace_another) {
    const pawl_sampler failed = fail_sampler(gpu, NULL);
    assert_made(pawl_sampler_create(gpu, NULL));
    assert_refused(draw_with(gpu, failed), "handle.none");
}

FRESH_TEST(program_that_has_dealt_with_a_failure_may_go_on_with_none) {
    fail_sampler(gpu, "sharp");
    assert_made(new_sampler(.label = "sharp"));
    assert_ok(draw_with(gpu, NO_SAMPLER));

    fail_sampler(gpu, "sharp");
    assert_string_equal(pawl_last_error().rule, "argument.range");
    assert_ok(draw_with(gpu, NO_SAMPLER));

    fail_sampler(gpu, "sharp");
    assert_ok(draw_with(gpu, new_sampler(.label = "blunt")));
    assert_ok(draw_with(gpu, NO_SAMPLER));
}

FRESH_TEST(failed_fragment_shader_fails_the_frame_of_a_depth_only_pipeline) {
    const pawl_shader fragment = fail_shader(gpu, "cutout");
    const pawl_pipeline pipeline = new_pipeline(.vertex = make_shader(gpu, &cover_vert), .fragment = fragment,
                                                .depth = {D32, PAWL_COMPARE_ALWAYS, true});
    assert_none(pipeline, "handle.none");
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_render(frame, .depth.texture = make_target(gpu, D32, 1, 1));
    pawl_bind_pipeline(pass, pipeline);
    pawl_pass_end(pass);
    assert_spoiled(frame, "handle.none");
    assert_mentions("pawl_shader_create", "\"cutout\"", "shader.invalid");
}

FRESH_TEST(failed_texture_is_not_taken_for_no_resolve) {
    const pawl_texture samples = new_texture(.width = 4, .height = 4, .samples = 4, .usage = PAWL_TEXTURE_TARGET);
    const pawl_texture resolved =
        new_texture(.label = "resolved", .width = 4, .height = 4, .levels = 9, .usage = PAWL_TEXTURE_TARGET);
    assert_none(resolved, "texture.levels");
    const pawl_frame frame = pawl_frame_begin(gpu);
    begin_render(frame, .colors = {{.texture = samples, .resolve = resolved}});
    assert_spoiled(frame, "handle.none");
    assert_mentions("\"resolved\"", "texture.levels");
}

FRESH_TEST(none_where_a_handle_is_needed_names_the_failure) {
    const pawl_buffer buffer = new_buffer(.label = "void");
    assert_none(buffer, "buffer.empty");
    const pawl_frame frame = pawl_frame_begin(gpu);
    pawl_read_buffer(frame, buffer, 0, 4);
    assert_spoiled(frame, "handle.none");
    assert_mentions("\"void\"", "buffer.empty");
    assert_none(new_pipeline(.compute = fail_shader(gpu, "kernel")), "pipeline.stages");
    assert_mentions("\"kernel\"");
}

TEST(each_call_that_gives_a_spoiled_status_gives_its_error_too) {
    const pawl_frame first = pawl_frame_begin(gpu), second = pawl_frame_begin(gpu);
    const pawl_pass pass = pawl_copy_begin(first, NULL);
    assert_refused(pawl_draw(pass, 3, 1, 0, 0), "pass.kind");
    assert_refused(pawl_mark(second, NULL), "argument.null");
    assert_int_equal(pawl_pass_end(pass), PAWL_ERROR_STATE);
    assert_string_equal(pawl_last_error().rule, "pass.kind");
    assert_int_equal(pawl_frame_status(second), PAWL_ERROR_ARGUMENT);
    assert_string_equal(pawl_last_error().rule, "argument.null");
    assert_int_equal(pawl_frame_submit(first, NULL), PAWL_ERROR_STATE);
    assert_non_null(strstr(pawl_last_error().message, "pawl_draw: "));
    assert_int_equal(pawl_frame_submit(second, NULL), PAWL_ERROR_ARGUMENT);
    assert_non_null(strstr(pawl_last_error().message, "pawl_mark: "));
}
