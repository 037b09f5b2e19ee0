/* The times of debug groups. */
#include "api/common.h"

#include "add.comp.h"

enum { BYTES = 128 };

static void group_of_one_dispatch(pawl_frame frame, pawl_pass pass, const char *name) {
    pawl_group_push(frame, name);
    pawl_dispatch(pass, 1, 1, 1);
    pawl_group_pop(frame);
}

static void record_groups(pawl_device gpu, pawl_frame frame, pawl_buffer buffer) {
    pawl_pass pass = pawl_copy_begin(frame, "copying");
    pawl_group_push(frame, "write");
    pawl_write_buffer(pass, buffer, 0, (uint32_t[]){5, 5}, 8);
    pawl_group_pop(frame);
    pawl_pass_end(pass);
    pawl_group_push(frame, "around");
    pass = pawl_compute_begin(frame, "computing");
    pawl_bind_pipeline(pass, make_compute(gpu, &add_comp));
    pawl_bind_buffer(pass, 0, buffer, 0, BYTES);
    pawl_bind_buffer(pass, 1, buffer, 0, BYTES);
    pawl_set_uniforms(pass, 2, &(uint32_t){1}, 4);
    group_of_one_dispatch(frame, pass, "first");
    group_of_one_dispatch(frame, pass, "second");
    pawl_dispatch(pass, 1, 1, 1);
    pawl_pass_end(pass);
    pawl_group_pop(frame);
    pass = begin_render(frame, .label = "drawing", .colors[0].texture = make_target(gpu, RGBA8, 1, 1));
    pawl_group_push(frame, "untimed");
    pawl_group_pop(frame);
    pawl_pass_end(pass);
}

static bool lies_within(pawl_timing inner, pawl_timing outer) {
    return outer.begin_ns <= inner.begin_ns && inner.end_ns <= outer.end_ns;
}

TEST(groups_are_timed_after_the_passes) {
    enum { COPYING, COMPUTING, DRAWING, WRITE, AROUND, FIRST, SECOND, ALL, PASSES = WRITE };
    static const char *const labels[ALL] = {"copying", "computing", "drawing", "write", "around", "first", "second"};
    need_features(gpu, PAWL_FEATURE_TIMINGS);
    const pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, BYTES);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_ticket plain = pawl_read_timings(frame), early = pawl_read_group_timings(frame);
    record_groups(gpu, frame, buffer);
    const pawl_ticket late = pawl_read_group_timings(frame);
    assert_submits(frame);
    assert_int_equal(pawl_ticket_size(plain), PASSES * sizeof(pawl_timing));
    assert_int_equal(pawl_ticket_size(early), ALL * sizeof(pawl_timing));
    pawl_timing all[ALL], again[ALL], passes[PASSES];
    assert_ok(pawl_ticket_read(early, all, sizeof all, PAWL_FOREVER));
    assert_ok(pawl_ticket_read(late, again, sizeof again, PAWL_FOREVER));
    assert_ok(pawl_ticket_read(plain, passes, sizeof passes, PAWL_FOREVER));
    assert_memory_equal(all, again, sizeof all);
    assert_memory_equal(all, passes, sizeof passes);
    for (int i = 0; i < ALL; i++) assert_string_equal(all[i].label, labels[i]);
    assert_buffer(buffer, ((uint32_t[]){8, 8, 3}), 12);
    need_software(gpu); /* a GPU may overlap what has no barrier between */
    assert_true(lies_within(all[WRITE], all[COPYING]) && lies_within(all[COMPUTING], all[AROUND]));
    assert_true(lies_within(all[FIRST], all[COMPUTING]) && lies_within(all[SECOND], all[COMPUTING]));
    assert_true(all[FIRST].begin_ns < all[FIRST].end_ns && all[FIRST].end_ns <= all[SECOND].begin_ns);
}

static pawl_frame frame_of_too_many_groups(pawl_device gpu) {
    const pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass_end(pawl_compute_begin(frame, NULL));
    for (int i = 0; i < PAWL_MAX_QUERIES; i++) {
        pawl_group_push(frame, "one of many");
        pawl_group_pop(frame);
    }
    return frame;
}

TEST(groups_count_against_the_limit_only_when_timed) {
    need_features(gpu, PAWL_FEATURE_TIMINGS);
    pawl_frame frame = frame_of_too_many_groups(gpu);
    pawl_read_timings(frame);
    assert_submits(frame);
    frame = frame_of_too_many_groups(gpu);
    pawl_read_group_timings(frame);
    assert_spoiled(frame, "limit.passed");
}
