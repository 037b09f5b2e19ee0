/* Timings and occlusion queries. */
#include "common.h"

#include <stdio.h>

/* Through a ring, or as a one-off. */
static pawl_ticket ask(pawl_frame frame, pawl_ring ring, bool timings) {
    if (!ring.id) return timings ? pawl_read_timings(frame) : pawl_read_occlusion(frame);
    pawl_ticket ticket = {0};
    pawl_ring_acquire(ring, PAWL_NOW, &ticket);
    (timings ? pawl_ticket_copy_timings : pawl_ticket_copy_occlusion)(ticket, frame);
    return ticket;
}

TEST(every_pass_of_a_frame_is_timed_and_labelled) {
    need_features(gpu, PAWL_FEATURE_TIMINGS);
    const pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 1 << 16);
    const pawl_texture target = make_target(gpu, RGBA8, 64, 64);
    const pawl_pipeline stepper = make_stepper(gpu), painter = make_painter(gpu, NULL);
    const pawl_ring ring = new_ring(.size = 4 * sizeof(pawl_timing), .slots = 1);
    char long_label[61] = "";
    for (size_t i = 0; i < 60; i += 2) snprintf(long_label + i, 3, "\xc3\xa9");
    for (int round = 0; round < 3; round++) {
        const pawl_frame frame = pawl_frame_begin(gpu);
        PAWL_COPY(pass, frame, "100%s") {
            pawl_fill_buffer(pass, buffer, 0, PAWL_WHOLE, 1);
        }
        PAWL_COMPUTE(pass, frame, long_label) {
            run_on(pass, stepper, buffer, 1 << 14);
        }
        const pawl_ticket ticket = ask(frame, round ? ring : (pawl_ring){0}, true);
        const pawl_pass pass = begin_drawing(frame, target);
        paint(pass, painter, RED);
        pawl_pass_end(pass);
        pawl_pass_end(pawl_compute_begin(frame, "empty"));
        assert_int_equal(pawl_ticket_size(ticket), 0);
        assert_submits(frame);

        pawl_timing timings[4];
        assert_int_equal(pawl_ticket_size(ticket), sizeof timings);
        assert_ok(pawl_ticket_read(ticket, timings, sizeof timings, PAWL_FOREVER));
        assert_string_equal(timings[0].label, "100%s");
        assert_string_equal(timings[1].label, long_label + 14);
        assert_string_equal(timings[2].label, "drawing");
        assert_string_equal(timings[3].label, "empty");
        assert_int_equal(timings[0].begin_ns, 0);
        for (size_t i = 0; i < 4; i++) assert_true(timings[i].begin_ns <= timings[i].end_ns);
        assert_true(timings[1].end_ns >= timings[0].end_ns);
    }
}

static void add_passes(pawl_frame frame, int count) {
    for (int i = 0; i < count; i++) pawl_pass_end(pawl_compute_begin(frame, NULL));
}

TEST(timings_come_to_a_callback_and_are_bounded_by_their_slot_and_limit) {
    need_features(gpu, PAWL_FEATURE_TIMINGS);
    const int counts[] = {0, 1, PAWL_MAX_QUERIES};
    for (size_t i = 0; i < LENGTH(counts); i++) {
        struct heard *heard = new_listener();
        const pawl_frame frame = pawl_frame_begin(gpu);
        pawl_ticket_then(pawl_read_timings(frame), hear_result, heard);
        add_passes(frame, counts[i]);
        assert_submits(frame);
        settle(gpu);
        assert_true(heard->calls == 1 && heard->status == PAWL_OK &&
                    heard->size == (size_t)counts[i] * sizeof(pawl_timing));
    }
    const pawl_frame tight = pawl_frame_begin(gpu), endless = pawl_frame_begin(gpu);
    ask(tight, new_ring(.size = sizeof(pawl_timing)), true);
    add_passes(tight, 2);
    assert_spoiled(tight, "ticket.too-small");
    pawl_read_timings(endless);
    add_passes(endless, PAWL_MAX_QUERIES + 1);
    assert_spoiled(endless, "limit.passed");
}

static uint32_t query(pawl_pass pass, pawl_pipeline painter, float depth) {
    uint32_t index = UINT32_MAX;
    pawl_occlusion_begin(pass, &index);
    paint_at(pass, painter, RED, depth);
    pawl_occlusion_end(pass);
    return index;
}

TEST(occlusion_queries_are_numbered_through_a_frame_and_give_0_or_1) {
    need_features(gpu, PAWL_FEATURE_OCCLUSION);
    const pawl_render_desc desc = {.colors[0].texture = make_target(gpu, RGBA8, 8, 8),
                                   .depth = {make_target(gpu, PAWL_FORMAT_D32_FLOAT, 8, 8), .clear = 0.5f}};
    const pawl_pipeline painter = make_painter(
        gpu, &(pawl_pipeline_desc){.colors[0].format = RGBA8, .depth = {PAWL_FORMAT_D32_FLOAT, PAWL_COMPARE_LESS}});
    const pawl_ring ring = new_ring(.size = 4 * 8, .slots = 1);
    for (uint32_t round = 0; round < 3; round++) {
        const float first = round % 2 ? 0.75f : 0.25f;
        uint32_t indices[3], results[4];
        const pawl_frame frame = pawl_frame_begin(gpu);
        PAWL_RENDER(pass, frame, &desc) {
            indices[0] = query(pass, painter, first);
            paint_at(pass, painter, RED, 0.25f);
            indices[1] = query(pass, painter, 1 - first);
        }
        const pawl_ticket ticket = ask(frame, round ? ring : (pawl_ring){0}, false);
        PAWL_RENDER(pass, frame, &desc) {
            pawl_occlusion_begin(pass, NULL);
            pawl_occlusion_end(pass);
            indices[2] = query(pass, painter, 0.25f);
        }
        assert_submits(frame);
        assert_memory_equal(indices, ((uint32_t[]){0, 1, 3}), sizeof indices);
        assert_int_equal(pawl_ticket_size(ticket), sizeof results);
        assert_ok(pawl_ticket_read(ticket, results, sizeof results, PAWL_FOREVER));
        assert_memory_equal(results, ((uint32_t[]){!(round % 2), round % 2, 0, 1}), sizeof results);
    }
}

static pawl_status empty_queries(pawl_pass pass, int count) {
    pawl_status status = PAWL_OK;
    for (int i = 0; i < count; i++) {
        pawl_occlusion_begin(pass, NULL);
        status = pawl_occlusion_end(pass);
    }
    return status;
}

TEST(occlusion_queries_are_balanced_and_bounded) {
    need_features(gpu, PAWL_FEATURE_OCCLUSION);
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    REFUSED_IN_RENDER(target, "occlusion.unbalanced", pawl_occlusion_end(pass));
    REFUSED_IN_RENDER(target, "occlusion.unbalanced", pawl_occlusion_begin(pass, NULL),
                      pawl_occlusion_begin(pass, NULL));
    REFUSED_IN_COMPUTE("pass.kind", pawl_occlusion_begin(pass, NULL));
    IN_RENDER(target, empty_queries(pass, PAWL_MAX_QUERIES));
    REFUSED_IN_RENDER(target, "limit.passed", empty_queries(pass, PAWL_MAX_QUERIES + 1));
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_drawing(frame, target);
    pawl_occlusion_begin(pass, NULL);
    pawl_pass_end(pass);
    assert_spoiled(frame, "occlusion.unbalanced");
}
