/* Frames: their order, their being all or nothing, and what they keep alive. */
#include "common.h"

TEST(first_error_spoils_a_frame_and_later_calls_repeat_its_status) {
    const pawl_buffer counter = make_word(gpu, 41);
    const pawl_texture target = make_target(gpu, RGBA8, 2, 2);
    const pawl_pipeline painter = make_painter(gpu, NULL);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = pawl_copy_begin(frame, "fill");
    pawl_fill_buffer(pass, counter, 0, 4, 7);
    assert_refused(pawl_fill_buffer(pass, counter, 4, 4, 7), "buffer.out-of-range");
    assert_int_equal(pawl_draw(pass, 3, 1, 0, 0), PAWL_ERROR_ARGUMENT);
    assert_int_equal(pawl_group_pop(frame), PAWL_ERROR_ARGUMENT);
    pawl_pass_end(pass);
    const pawl_pass later = begin_drawing(frame, target);
    assert_int_equal(paint(later, painter, RED), PAWL_ERROR_ARGUMENT);
    pawl_pass_end(later);
    assert_int_equal(pawl_frame_status(frame), PAWL_ERROR_ARGUMENT);
    pawl_fence fence = {1};
    assert_int_equal(pawl_frame_submit(frame, &fence), PAWL_ERROR_ARGUMENT);
    assert_int_equal(fence.id, 0);
    assert_int_equal(read_word(counter, 0), 41);
    assert_texture_is(target, 0);
}

TEST(discarded_frame_changes_nothing_and_loses_no_first_contents) {
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_buffer buffer = make_word(gpu, 41);
    const pawl_texture texture = make_solid(gpu, 2, 2, RED), target = make_target(gpu, RGBA8, 2, 2);
    const pawl_pipeline stepper = make_stepper(gpu), painter = make_painter(gpu, NULL);
    PAWL_COPY(pass, frame, NULL) {
        write_solid(pass, pawl_whole(texture, 0), GREEN);
    }
    PAWL_COMPUTE(pass, frame, NULL) {
        run_on(pass, stepper, buffer, 1);
    }
    pawl_group_push(frame, "left open");
    paint(begin_drawing(frame, target), painter, BLUE);
    assert_ok(pawl_frame_discard(frame));
    assert_int_equal(read_word(buffer, 0), 41);
    assert_texture_is(texture, RED);
    assert_texture_is(target, 0);
}

TEST(spoiled_frame_leaves_other_open_frames_alone) {
    const pawl_buffer buffer = make_word(gpu, 1);
    const pawl_frame good = pawl_frame_begin(gpu);
    const pawl_pass open = pawl_copy_begin(good, NULL);
    pawl_write_buffer(open, buffer, 0, &(uint32_t){2}, 4);
    REFUSED_IN_COPY("buffer.out-of-range", pawl_write_buffer(pass, buffer, 0, &(uint32_t){3}, 4),
                    pawl_fill_buffer(pass, buffer, 4, 4, 0));
    pawl_pass_end(open);
    assert_submits(good);
    assert_int_equal(read_word(buffer, 0), 2);
}

TEST(frames_take_effect_in_the_order_of_their_submits) {
    const pawl_texture shared = make_target(gpu, RGBA8, 2, 2), seen = make_target(gpu, RGBA8, 2, 2);
    const pawl_pipeline painter = make_painter(gpu, NULL), shower = make_shower(gpu, NULL);
    const pawl_frame reader = pawl_frame_begin(gpu), writer = pawl_frame_begin(gpu);
    const pawl_pass reading = begin_drawing(reader, seen), writing = begin_drawing(writer, shared);
    show(reading, shower, shared);
    paint(writing, painter, GREEN);
    pawl_pass_end(reading);
    pawl_pass_end(writing);
    assert_submits(writer);
    assert_submits(reader);
    assert_texture_is(seen, GREEN);
}

TEST(many_frames_recorded_in_turns_run_in_any_order_of_submits) {
    enum { FRAMES = 24 };
    const pawl_buffer buffer = make_word(gpu, 0);
    const pawl_pipeline stepper = make_stepper(gpu);
    pawl_frame frames[FRAMES];
    pawl_ticket before[FRAMES];
    for (uint32_t i = 0; i < FRAMES; i++) frames[i] = pawl_frame_begin(gpu);
    for (uint32_t i = 0; i < FRAMES; i++) before[i] = pawl_read_buffer(frames[i], buffer, 0, 4);
    for (uint32_t i = 0; i < FRAMES; i++)
        PAWL_COPY(pass, frames[i], NULL) {
            pawl_write_buffer(pass, buffer, 0, &i, 4);
        }
    for (uint32_t i = 0; i < FRAMES; i++)
        PAWL_COMPUTE(pass, frames[i], NULL) {
            run_on(pass, stepper, buffer, 1);
        }
    for (uint32_t i = 0; i < FRAMES; i++) assert_submits(frames[i * 7 % FRAMES]);
    for (uint32_t i = 1; i < FRAMES; i++)
        assert_int_equal(ticket_word(before[i * 7 % FRAMES]), (i - 1) * 7 % FRAMES * 3 + 1);
    assert_int_equal(ticket_word(before[0]), 0);
}

TEST(open_frame_keeps_its_bytes_while_others_come_and_go) {
    const void *bytes = random_bytes(1, 4096), *noise = random_bytes(2, 100000);
    const pawl_buffer kept = new_buffer(.size = 4096), busy = new_buffer(.size = 100000);
    const pawl_frame slow = pawl_frame_begin(gpu);
    PAWL_COPY(pass, slow, NULL) {
        pawl_write_buffer(pass, kept, 0, bytes, 4096);
    }
    for (int i = 0; i < 30; i++) IN_COPY(pawl_write_buffer(pass, busy, 0, noise, 100000));
    settle(gpu);
    pawl_device_trim(gpu);
    assert_submits(slow);
    assert_buffer(kept, bytes, 4096);
}

TEST(draws_see_the_writes_made_before_them_and_no_later_one) {
    const uint32_t colors[] = {RED, GREEN, BLUE};
    const pawl_buffer uniforms = make_buffer(gpu, PAWL_BUFFER_UNIFORM, NULL, 16);
    const pawl_texture texture = make_solid(gpu, 1, 1, 0);
    const pawl_pipeline painter = make_painter(gpu, NULL), shower = make_shower(gpu, NULL);
    pawl_texture targets[LENGTH(colors)];
    const pawl_frame frame = pawl_frame_begin(gpu);
    for (size_t i = 0; i < LENGTH(colors); i++) {
        const struct vec4 color = to_vec4(colors[i]);
        targets[i] = make_target(gpu, RGBA8, 2, 1);
        PAWL_COPY(pass, frame, NULL) {
            pawl_write_buffer(pass, uniforms, 0, &color, sizeof color);
            write_solid(pass, pawl_whole(texture, 0), colors[i]);
        }
        const pawl_pass pass = begin_drawing(frame, targets[i]);
        show(pass, shower, texture);
        pawl_set_scissor(pass, (pawl_rect){1, 0, 1, 1});
        pawl_bind_pipeline(pass, painter);
        pawl_bind_buffer(pass, 0, uniforms, 0, PAWL_WHOLE);
        pawl_draw(pass, 3, 1, 0, 0);
        pawl_pass_end(pass);
    }
    assert_submits(frame);
    for (size_t i = 0; i < LENGTH(colors); i++) assert_texture_is(targets[i], colors[i]);
}

TEST(everything_may_be_destroyed_between_its_bind_and_the_submit) {
    const pawl_texture texture = make_solid(gpu, 2, 2, GREEN), view = new_view(texture, .level = 0);
    const pawl_texture target = make_target(gpu, RGBA8, 2, 2);
    const pawl_sampler sampler = new_sampler(.wrap_u = PAWL_WRAP_MIRROR, .min_level = 0.125f);
    const pawl_pipeline shower = make_shower(gpu, NULL);
    const pawl_buffer indices = make_buffer(gpu, PAWL_BUFFER_INDEX, (uint32_t[]){0, 1, 2}, 12);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_drawing(frame, target);
    pawl_bind_pipeline(pass, shower);
    pawl_bind_texture(pass, 2, view, sampler);
    pawl_bind_indices(pass, indices, 0, PAWL_INDEX_32);
    pawl_texture_destroy(texture);
    pawl_texture_destroy(view);
    pawl_sampler_destroy(sampler);
    pawl_pipeline_destroy(shower);
    pawl_buffer_destroy(indices);
    pawl_draw_indexed(pass, 3, 1, 0, 0, 0);
    pawl_pass_end(pass);
    const pawl_ticket ticket = pawl_read_texture(frame, box(target, 1, 1, 1, 1));
    pawl_texture_destroy(target);

    assert_texture_is(make_solid(gpu, 2, 2, RED), RED); /* would take their memory, if it were free */
    assert_int_equal(read_word(make_buffer(gpu, PAWL_BUFFER_INDEX, NULL, 12), 0), 0);
    assert_submits(frame);
    assert_int_equal(ticket_word(ticket), GREEN);
}

TEST(resources_may_be_destroyed_while_the_gpu_uses_them) {
    const pawl_pipeline stepper = make_stepper(gpu);
    const pawl_buffer results = new_buffer(.size = 40 * 4);
    for (uint32_t i = 0; i < 40; i++) {
        const pawl_buffer passing = make_word(gpu, i);
        IN_COMPUTE(run_on(pass, stepper, passing, 1));
        IN_COPY(pawl_copy_buffer(pass, results, i * 4, passing, 0, 4));
        pawl_buffer_destroy(passing);
    }
    for (uint32_t i = 0; i < 40; i++) assert_int_equal(read_word(results, i), i * 3 + 1);
}

TEST(frame_and_pass_end_with_their_handles) {
    const pawl_buffer buffer = make_word(gpu, 1);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass first = pawl_copy_begin(frame, NULL);
    assert_ok(pawl_pass_end(first));
    assert_submits(frame);
    assert_ok(pawl_frame_discard(frame));
    assert_refused(pawl_frame_submit(frame, NULL), "handle.ended");
    assert_mentions(" frame ");
    assert_none(pawl_copy_begin(frame, NULL), "handle.ended");
    assert_refused(pawl_fill_buffer(first, buffer, 0, 4, 2), "handle.ended");
    assert_mentions(" pass ");
    assert_refused(pawl_pass_end(first), "handle.ended");
}

TEST(pass_kept_past_its_end_does_not_reach_the_next) {
    const pawl_buffer buffer = make_word(gpu, 1);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass first = pawl_copy_begin(frame, NULL);
    pawl_pass_end(first);
    const pawl_pass second = pawl_copy_begin(frame, NULL);
    assert_refused(pawl_fill_buffer(first, buffer, 0, 4, 2), "handle.ended");
    pawl_pass_end(second);
    assert_int_equal(pawl_frame_submit(frame, NULL), rule_named("handle.ended").status);
    assert_int_equal(read_word(buffer, 0), 1);
}

TEST(passes_do_not_nest_or_stay_open) {
    const pawl_buffer buffer = make_word(gpu, 1);
    REFUSED_IN_FRAME("frame.pass-open", pawl_copy_begin(frame, "outer"), pawl_compute_begin(frame, "inner"));
    assert_mentions("\"outer\"");
    REFUSED_IN_FRAME("frame.pass-open", pawl_copy_begin(frame, NULL), pawl_read_buffer(frame, buffer, 0, 4));
    const pawl_frame frame = pawl_frame_begin(gpu);
    pawl_fill_buffer(pawl_copy_begin(frame, "unfinished"), buffer, 0, 4, 2);
    assert_spoiled(frame, "frame.pass-open");
    assert_mentions("pawl_frame_submit", "\"unfinished\"");
    assert_int_equal(read_word(buffer, 0), 1);
}

TEST(each_kind_of_pass_takes_its_own_commands) {
    const pawl_buffer buffer = make_word(gpu, 1);
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    REFUSED_IN_COPY("pass.kind", pawl_draw(pass, 3, 1, 0, 0));
    assert_mentions("pawl_draw", "\"copying\"");
    REFUSED_IN_COPY("pass.kind", pawl_dispatch(pass, 1, 1, 1));
    REFUSED_IN_COPY("pass.kind", pawl_bind_buffer(pass, 0, buffer, 0, 4));
    REFUSED_IN_COMPUTE("pass.kind", pawl_fill_buffer(pass, buffer, 0, 4, 0));
    REFUSED_IN_COMPUTE("pass.kind", pawl_set_scissor(pass, (pawl_rect){0, 0, 1, 1}));
    REFUSED_IN_COMPUTE("pass.kind", pawl_bind_pipeline(pass, make_painter(gpu, NULL)));
    REFUSED_IN_COMPUTE("pass.kind", run_on(pass, make_stepper(gpu), buffer, 1), pawl_draw(pass, 3, 1, 0, 0));
    REFUSED_IN_RENDER(target, "pass.kind", pawl_bind_pipeline(pass, make_stepper(gpu)));
    REFUSED_IN_RENDER(target, "pass.kind", paint(pass, make_painter(gpu, NULL), RED), pawl_dispatch(pass, 1, 1, 1));
    REFUSED_IN_RENDER(target, "pass.kind", pawl_generate_mipmaps(pass, target));
}

TEST(groups_and_marks_go_around_and_inside_every_pass) {
    const pawl_buffer buffer = make_word(gpu, 0);
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    const pawl_pipeline painter = make_painter(gpu, NULL), stepper = make_stepper(gpu);
    const pawl_frame frame = pawl_frame_begin(gpu);
    pawl_mark(frame, "start");
    PAWL_GROUP(frame, "all") {
        PAWL_COPY(pass, frame, "copy")
            PAWL_GROUP(frame, "") {
                pawl_fill_buffer(pass, buffer, 0, 4, 2);
            }
        PAWL_COMPUTE(pass, frame, "compute")
            PAWL_GROUP(frame, "inner") {
                run_on(pass, stepper, buffer, 1);
            }
        const pawl_pass pass = begin_drawing(frame, target);
        PAWL_GROUP(frame, "first") {
            paint(pass, painter, RED);
        }
        pawl_mark(frame, "between");
        pawl_draw(pass, 3, 1, 0, 0);
        pawl_pass_end(pass);
    }
    assert_submits(frame);
    assert_int_equal(read_word(buffer, 0), 7);
    assert_texture_is(target, RED);
}

TEST(groups_close_where_they_opened) {
    REFUSED_IN_FRAME("group.unbalanced", pawl_group_pop(frame));
    REFUSED_IN_FRAME("group.unbalanced", pawl_group_push(frame, "outside"), pawl_copy_begin(frame, NULL),
                     pawl_group_pop(frame));
    const pawl_frame inside = pawl_frame_begin(gpu), outside = pawl_frame_begin(gpu);
    const pawl_pass pass = pawl_copy_begin(inside, NULL);
    pawl_group_push(inside, "inside");
    assert_refused(pawl_pass_end(pass), "group.unbalanced");
    pawl_frame_discard(inside);
    pawl_group_push(outside, "outside");
    assert_spoiled(outside, "group.unbalanced");
}

TEST(fence_needs_no_release_and_makes_tickets_ready) {
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_ticket ticket = pawl_read_buffer(frame, make_word(gpu, 6), 0, 4);
    pawl_fence fence;
    assert_ok(pawl_frame_submit(frame, &fence));
    assert_int_in_range(pawl_fence_wait(fence, PAWL_NOW), PAWL_OK, PAWL_PENDING);
    assert_ok(pawl_fence_wait(fence, PAWL_FOREVER - 1));
    uint32_t word = 0;
    assert_ok(pawl_ticket_read(ticket, &word, sizeof word, PAWL_NOW));
    assert_int_equal(word, 6);
    for (int i = 0; i < 100; i++) assert_submits(pawl_frame_begin(gpu));
    assert_ok(pawl_fence_wait(fence, PAWL_NOW));
}

TEST(frame_carries_a_pointer_that_the_next_does_not_inherit) {
    const pawl_frame frame = pawl_frame_begin(gpu);
    assert_ok(pawl_frame_set_user(frame, &gpu));
    assert_ptr_equal(pawl_frame_user(frame), &gpu);
    pawl_frame_discard(frame);
    const pawl_frame next = pawl_frame_begin(gpu);
    assert_null(pawl_frame_user(next));
    pawl_frame_discard(next);
}
