/* Handles, and the errors and labels that describe them. */
#include "common.h"

#include "step.comp.h"

#include <stdio.h>

TEST(destroying_none_does_nothing) {
    assert_ok(pawl_device_destroy((pawl_device){0}));
    assert_ok(pawl_buffer_destroy((pawl_buffer){0}));
    assert_ok(pawl_texture_destroy((pawl_texture){0}));
    assert_ok(pawl_sampler_destroy((pawl_sampler){0}));
    assert_ok(pawl_shader_destroy((pawl_shader){0}));
    assert_ok(pawl_pipeline_destroy((pawl_pipeline){0}));
    assert_ok(pawl_bundle_destroy((pawl_bundle){0}));
    assert_ok(pawl_ring_destroy((pawl_ring){0}));
    assert_ok(pawl_frame_discard((pawl_frame){0}));
    assert_ok(pawl_ticket_cancel((pawl_ticket){0}));
    assert_ok(pawl_watch_cancel((pawl_watch){0}));
}

FRESH_TEST(destroying_twice_does_nothing_even_after_the_device) {
    const pawl_buffer buffer = make_word(gpu, 1);
    const pawl_texture texture = make_solid(gpu, 1, 1, RED);
    const pawl_sampler sampler = pawl_sampler_create(gpu, NULL);
    const pawl_shader shader = make_shader(gpu, &step_comp);
    const pawl_pipeline pipeline = make_stepper(gpu);
    const pawl_ring ring = new_ring(.size = 4);
    const pawl_ticket ticket = ready_ticket(buffer);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_watch watch = pawl_device_on_lost(gpu, hear_loss, new_listener());
    for (int round = 0; round < 4; round++) {
        assert_ok(pawl_buffer_destroy(buffer));
        assert_ok(pawl_texture_destroy(texture));
        assert_ok(pawl_sampler_destroy(sampler));
        assert_ok(pawl_shader_destroy(shader));
        assert_ok(pawl_pipeline_destroy(pipeline));
        assert_ok(pawl_ring_destroy(ring));
        assert_ok(pawl_ticket_cancel(ticket));
        assert_ok(pawl_frame_discard(frame));
        assert_ok(pawl_watch_cancel(watch));
        if (round > 0) assert_ok(pawl_device_destroy(gpu));
    }
}

TEST(none_is_refused) {
    assert_none(pawl_frame_begin((pawl_device){0}), "handle.none");
    assert_mentions("pawl_frame_begin", "device");
    assert_refused(pawl_frame_submit((pawl_frame){0}, NULL), "handle.none");
    assert_refused(pawl_fence_wait((pawl_fence){0}, PAWL_NOW), "handle.none");
    assert_refused(pawl_buffer_unmap((pawl_buffer){0}), "handle.none");
    REFUSED_IN_COPY("handle.none", pawl_fill_buffer(pass, (pawl_buffer){0}, 0, 4, 0));
    REFUSED_IN_COMPUTE("handle.none", pawl_bind_pipeline(pass, (pawl_pipeline){0}));
}

TEST(handle_of_another_type_is_refused) {
    const pawl_texture texture = make_solid(gpu, 1, 1, RED);
    assert_refused(pawl_buffer_destroy((pawl_buffer){texture.id}), "handle.invalid");
    assert_none(pawl_frame_begin((pawl_device){texture.id}), "handle.invalid");
    REFUSED_IN_COPY("handle.invalid", pawl_fill_buffer(pass, (pawl_buffer){texture.id}, 0, 4, 0));
    assert_texture_is(texture, RED);
}

TEST(ended_handle_is_named_by_its_type) {
    const pawl_buffer buffer = make_word(gpu, 1);
    const pawl_texture texture = make_solid(gpu, 1, 1, RED);
    const pawl_pipeline pipeline = make_stepper(gpu);
    pawl_buffer_destroy(buffer);
    pawl_texture_destroy(texture);
    pawl_pipeline_destroy(pipeline);
    REFUSED_IN_FRAME("handle.ended", pawl_read_buffer(frame, buffer, 0, 4));
    assert_mentions(" buffer ");
    assert_none(new_view(texture, .level = 0), "handle.ended");
    assert_mentions(" texture ");
    REFUSED_IN_COMPUTE("handle.ended", pawl_bind_pipeline(pass, pipeline));
    assert_mentions(" pipeline ");
}

TEST(ended_handle_stays_ended_when_its_place_is_reused) {
    const pawl_buffer old = make_word(gpu, 1);
    pawl_buffer_destroy(old);
    for (int i = 0; i < 70000; i++) {
        const pawl_buffer buffer = new_buffer(.size = 4);
        assert_true(buffer.id != old.id);
        pawl_buffer_destroy(old);
        assert_int_equal(pawl_buffer_describe(buffer).size, 4);
        pawl_buffer_destroy(buffer);
    }
}

FRESH_TEST(handles_of_a_destroyed_device_stay_ended_in_the_next) {
    const pawl_buffer old = make_word(gpu, 1);
    pawl_fence fence;
    assert_ok(pawl_frame_submit(pawl_frame_begin(gpu), &fence));
    pawl_device_destroy(gpu);
    const pawl_device next = pawl_device_create(NULL);
    const pawl_buffer buffer = make_word(next, 2);
    assert_none(pawl_frame_begin(gpu), "handle.ended");
    assert_refused(pawl_buffer_unmap(old), "handle.ended");
    assert_refused(pawl_fence_wait(fence, PAWL_FOREVER), "handle.ended");
    assert_ok(pawl_buffer_destroy(old));
    assert_ok(pawl_device_destroy(gpu));
    assert_int_equal(read_word(buffer, 0), 2);
    pawl_device_destroy(next);
}

TEST(two_devices_work_side_by_side_and_share_nothing) {
    const pawl_device other = pawl_device_create(&(pawl_device_desc){.label = "other"});
    const pawl_buffer mine = make_word(gpu, 1), theirs = make_word(other, 2);
    const pawl_pipeline their_stepper = make_stepper(other), shower = make_shower(gpu, NULL);
    const pawl_texture their_texture = make_solid(other, 1, 1, RED), target = make_target(gpu, RGBA8, 1, 1);
    REFUSED_IN_COPY("handle.foreign", pawl_copy_buffer(pass, mine, 0, theirs, 0, 4));
    REFUSED_IN_COMPUTE("handle.foreign", pawl_bind_pipeline(pass, their_stepper));
    REFUSED_IN_RENDER(target, "handle.foreign", show(pass, shower, their_texture));
    REFUSED_IN_FRAME("handle.foreign", begin_drawing(frame, their_texture));
    assert_none(new_pipeline(.compute = make_shader(other, &step_comp)), "handle.foreign");

    const pawl_frame frame = pawl_frame_begin(other);
    PAWL_COMPUTE(pass, frame, "theirs") {
        run_on(pass, their_stepper, theirs, 1);
    }
    IN_COMPUTE(run_on(pass, make_stepper(gpu), mine, 1));
    assert_submits(frame);
    assert_int_equal(read_word(theirs, 0), 7);
    pawl_device_destroy(other);
    assert_int_equal(read_word(mine, 0), 4);
}

TEST(missing_pointers_are_refused) {
    const pawl_buffer mappable = make_buffer(gpu, PAWL_BUFFER_MAP_READ, NULL, 4), buffer = make_word(gpu, 1);
    const pawl_texture texture = make_solid(gpu, 1, 1, RED);
    assert_none(pawl_buffer_create(gpu, NULL), "argument.null");
    assert_none(pawl_texture_create(gpu, NULL), "argument.null");
    assert_none(pawl_shader_create(gpu, NULL), "argument.null");
    assert_none(pawl_pipeline_create(gpu, NULL), "argument.null");
    assert_none(pawl_ring_create(gpu, NULL), "argument.null");
    assert_none(pawl_bundle_begin(gpu, NULL), "argument.null");
    assert_none(pawl_device_on_lost(gpu, NULL, NULL), "argument.null");
    assert_none(pawl_device_create(&(pawl_device_desc){.limit_count = 1}), "argument.null");
    assert_none(pawl_ring_enqueue(new_ring(.size = 4), NULL, NULL), "argument.null");
    assert_refused(pawl_ring_acquire(new_ring(.size = 4), PAWL_NOW, NULL), "argument.null");
    assert_refused(pawl_buffer_map(mappable, 0, 4, PAWL_NOW, NULL), "argument.null");
    assert_refused(pawl_ticket_read(ready_ticket(buffer), NULL, 4, PAWL_NOW), "argument.null");
    assert_refused(pawl_ticket_then(ready_ticket(buffer), NULL, NULL), "argument.null");
    REFUSED_IN_FRAME("argument.null", pawl_render_begin(frame, NULL));
    REFUSED_IN_COPY("argument.null", pawl_write_buffer(pass, buffer, 0, NULL, 4));
    REFUSED_IN_COPY("argument.null", pawl_write_texture(pass, pawl_whole(texture, 0), packed(NULL, 4)));
    REFUSED_IN_COPY("argument.null", pawl_write_damage(pass, texture, packed("abcd", 4), NULL, 1));
    REFUSED_IN_COPY("argument.null", pawl_blit(pass, NULL));
    REFUSED_IN_COMPUTE("argument.null", pawl_set_uniforms(pass, 0, NULL, 16));
}

PLAIN_TEST(rules_have_distinct_names_an_error_status_and_advice) {
    uint32_t count = 0;
    for (pawl_rule rule; (rule = pawl_rule_at(count)).name; count++) {
        assert_int_in_range(rule.status, PAWL_ERROR_ARGUMENT, PAWL_ERROR_LOST);
        assert_non_null(strchr(rule.name, '.'));
        assert_int_equal(rule.advice[strlen(rule.advice) - 1], '.');
        for (uint32_t i = 0; i < count; i++) assert_string_not_equal(pawl_rule_at(i).name, rule.name);
    }
    assert_true(count > 0);
    assert_null(pawl_rule_at(UINT32_MAX).name);
}

TEST(last_error_outlasts_successes_and_needs_no_handler) {
    const pawl_error_handler fixture = pawl_set_error_handler((pawl_error_handler){0});
    new_buffer(.label = "void");
    assert_null(pawl_set_error_handler(fixture).call);
    make_word(gpu, 1);
    const pawl_error error = pawl_last_error();
    assert_int_equal(error.status, PAWL_ERROR_ARGUMENT);
    assert_string_equal(error.rule, "buffer.empty");
    assert_non_null(strstr(error.message, "pawl_buffer_create: "));
}

struct meddler {
    pawl_buffer buffer;
    pawl_status status;
    int calls;
};

static void meddle(const pawl_error *error, void *user) {
    (void)error;
    struct meddler *meddler = user;
    meddler->calls++;
    meddler->status = pawl_buffer_destroy(meddler->buffer);
}

TEST(handler_cannot_call_into_the_failing_device) {
    struct meddler meddler = {.buffer = make_word(gpu, 5)};
    pawl_set_error_handler((pawl_error_handler){meddle, &meddler});
    new_buffer(.size = 0);
    watch_errors();
    assert_int_equal(meddler.calls, 1);
    assert_int_equal(meddler.status, PAWL_ERROR_STATE);
    assert_string_equal(pawl_last_error().rule, "buffer.empty");
    assert_int_equal(read_word(meddler.buffer, 0), 5);
}

TEST(label_is_text_and_never_a_format) {
    const char *text = "100%s of %d%n";
    const pawl_buffer buffer = new_buffer(.label = text, .size = 4);
    const pawl_texture texture = new_texture(.label = text, .width = 1, .height = 1);
    const pawl_pipeline pipeline = new_pipeline(.label = text, .compute = make_shader(gpu, &step_comp));
    assert_none(new_buffer(.label = text), "buffer.empty");
    assert_mentions(text);
    REFUSED_IN_COPY("buffer.out-of-range", pawl_fill_buffer(pass, buffer, 4, 4, 0));
    assert_mentions(text);
    REFUSED_IN_FRAME("texture.usage", begin_drawing(frame, texture));
    assert_mentions(text);
    REFUSED_IN_COMPUTE("draw.missing-binding", pawl_bind_pipeline(pass, pipeline), pawl_dispatch(pass, 1, 1, 1));
    assert_mentions(text);
    REFUSED_IN_FRAME("frame.pass-open", pawl_copy_begin(frame, text), pawl_copy_begin(frame, NULL));
    assert_mentions(text);
    IN_PASS(pawl_copy_begin(frame, text), pawl_group_push(frame, text), pawl_mark(frame, text),
            pawl_fill_buffer(pass, buffer, 0, 4, 9), pawl_group_pop(frame));
    assert_int_equal(read_word(buffer, 0), 9);
}

TEST(label_is_copied_and_cut_between_characters) {
    char label[601] = "";
    for (size_t i = 0; i < 600; i += 2) snprintf(label + i, 3, "\xc3\xa9");
    const pawl_buffer buffer = new_buffer(.label = label, .size = 4);
    const char *kept = pawl_buffer_describe(buffer).label;
    assert_int_equal(strlen(kept), PAWL_MAX_LABEL - 1);
    assert_memory_equal(kept, label, PAWL_MAX_LABEL - 1);
    label[0] = 'x';
    assert_int_equal(kept[0], '\xc3');
}

PLAIN_TEST(masks_and_the_version) {
    assert_true(pawl_has(0, 0));
    assert_true(pawl_has(UINT64_C(1) << 63 | 5, UINT64_C(1) << 63 | 1));
    assert_false(pawl_has(5, 3));
    assert_false(pawl_has(UINT32_MAX, UINT64_C(1) << 40));
    assert_int_equal(pawl_version(), PAWL_VERSION);
}
