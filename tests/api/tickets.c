/* One-off tickets. */
#include "common.h"

#include <stdio.h>

TEST(ticket_holds_the_bytes_as_they_were_when_it_was_recorded) {
    const pawl_buffer buffer = make_word(gpu, 1);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_ticket before = pawl_read_buffer(frame, buffer, 0, 4);
    PAWL_COPY(pass, frame, NULL) {
        pawl_fill_buffer(pass, buffer, 0, 4, 2);
    }
    const pawl_ticket after = pawl_read_buffer(frame, buffer, 0, 4);
    assert_submits(frame);
    IN_COPY(pawl_fill_buffer(pass, buffer, 0, 4, 3));
    assert_int_equal(ticket_word(after), 2);
    assert_int_equal(ticket_word(before), 1);
    assert_refused(pawl_ticket_read(before, &(uint32_t){0}, 4, PAWL_NOW), "handle.ended");
    assert_mentions(" ticket ");
}

TEST(buffer_is_read_at_any_offset_and_size) {
    const uint8_t *bytes = random_bytes(1, 11);
    const pawl_buffer buffer = make_buffer(gpu, 0, bytes, 11);
    for (size_t offset = 0; offset < 11; offset += 3)
        for (size_t size = 1; offset + size <= 11; size++) {
            uint8_t *out = scratch(size);
            read_buffer(buffer, offset, out, size);
            assert_memory_equal(out, bytes + offset, size);
        }
    REFUSED_IN_FRAME("buffer.out-of-range", pawl_read_buffer(frame, buffer, 8, 4));
    REFUSED_IN_FRAME("buffer.out-of-range", pawl_read_buffer(frame, buffer, UINT64_MAX - 1, 4));
}

TEST(ticket_can_be_read_again_after_too_small_a_capacity) {
    const pawl_ticket ticket = ready_ticket(make_buffer(gpu, 0, "twelve bytes", 12));
    char out[16] = "untouched text!";
    assert_refused(pawl_ticket_read(ticket, out, 11, PAWL_FOREVER), "ticket.capacity");
    assert_mentions("11", "12");
    assert_string_equal(out, "untouched text!");
    assert_ok(pawl_ticket_read(ticket, out, sizeof out, PAWL_NOW));
    assert_string_equal(out, "twelve bytesxt!");
}

TEST(waiting_for_a_ticket_whose_frame_is_open_could_never_end) {
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_ticket ticket = pawl_read_buffer(frame, make_word(gpu, 5), 0, 4);
    uint32_t word;
    assert_int_equal(pawl_ticket_read(ticket, &word, sizeof word, PAWL_NOW), PAWL_PENDING);
    assert_refused(pawl_ticket_read(ticket, &word, sizeof word, PAWL_FOREVER), "wait.endless");
    assert_submits(frame);
    assert_int_equal(ticket_word(ticket), 5);
}

TEST(discarded_or_spoiled_frame_fails_its_tickets) {
    const pawl_buffer buffer = make_word(gpu, 1);
    for (int spoil = 0; spoil < 2; spoil++) {
        struct heard *heard = new_listener();
        const pawl_frame frame = pawl_frame_begin(gpu);
        const pawl_ticket ticket = pawl_read_buffer(frame, buffer, 0, 4);
        pawl_ticket_then(pawl_read_buffer(frame, buffer, 0, 4), hear_result, heard);
        if (spoil) {
            pawl_group_pop(frame);
            assert_spoiled(frame, "group.unbalanced");
        }
        pawl_frame_discard(frame);
        assert_refused(pawl_ticket_read(ticket, &(uint32_t){0}, 4, PAWL_FOREVER), "ticket.failed");
        assert_refused(pawl_ticket_read(ticket, &(uint32_t){0}, 4, PAWL_FOREVER), "handle.ended");
        assert_int_equal(heard->calls, 0);
        assert_ok(pawl_device_poll(gpu));
        assert_true(heard->calls == 1 && heard->status == PAWL_ERROR_STATE && !heard->size);
    }
}

TEST(callbacks_run_only_in_a_poll_once_and_oldest_first) {
    struct heard *first = new_listener(), *second = new_listener();
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_ticket ticket = pawl_read_buffer(frame, make_word(gpu, 1), 0, 4);
    assert_ok(pawl_ticket_then(ticket, hear_result, first));
    assert_ok(pawl_device_poll(gpu));
    finish(frame);
    assert_ok(pawl_ticket_then(ready_ticket(make_word(gpu, 2)), hear_result, second));
    assert_refused(pawl_ticket_then(ticket, hear_result, second), "ticket.state");
    assert_refused(pawl_ticket_read(ticket, &(uint32_t){0}, 4, PAWL_NOW), "ticket.state");
    assert_int_equal(first->calls + second->calls, 0);

    assert_ok(pawl_device_poll(gpu));
    assert_ok(pawl_device_poll(gpu));
    assert_true(first->calls == 1 && first->status == PAWL_OK && first->size == 4 && first->word == 1);
    assert_true(second->calls == 1 && second->word == 2 && second->order > first->order);
    assert_refused(pawl_ticket_then(ticket, hear_result, first), "handle.ended");
}

struct relay {
    pawl_ticket own, cancelled, next;
    struct heard *heard;
    uint32_t word;
};

static void pass_on(pawl_status status, const void *bytes, size_t size, void *user) {
    struct relay *relay = user;
    pawl_ticket_cancel(relay->own);
    pawl_ticket_cancel(relay->cancelled);
    pawl_ticket_then(relay->next, hear_result, relay->heard);
    if (status == PAWL_OK) memcpy(&relay->word, bytes, size);
}

TEST(callback_may_cancel_and_add_others_which_wait_for_the_next_poll) {
    struct relay relay = {ready_ticket(make_word(gpu, 1)), ready_ticket(make_word(gpu, 2)),
                          ready_ticket(make_word(gpu, 3)), new_listener(), 0};
    pawl_ticket_then(relay.own, pass_on, &relay);
    pawl_ticket_then(relay.cancelled, hear_result, relay.heard);
    assert_ok(pawl_device_poll(gpu));
    assert_true(relay.word == 1 && relay.heard->calls == 0);
    assert_ok(pawl_device_poll(gpu));
    assert_true(relay.heard->calls == 1 && relay.heard->word == 3);
}

FRESH_TEST(destroying_the_device_calls_each_callback_once) {
    struct heard *recorded = new_listener(), *waiter = new_listener();
    const pawl_ring ring = new_ring(.size = 4, .slots = 1);
    pawl_ticket ticket;
    assert_ok(pawl_ring_acquire(ring, PAWL_NOW, &ticket));
    pawl_ring_enqueue(ring, hear_ticket, waiter);
    pawl_ticket_copy_buffer(ticket, pawl_frame_begin(gpu), make_word(gpu, 1), 0, 4);
    pawl_ticket_then(ticket, hear_result, recorded);
    assert_ok(pawl_device_destroy(gpu));
    assert_true(recorded->calls == 1 && recorded->status == PAWL_ERROR_LOST);
    assert_true(waiter->calls == 1 && waiter->status == PAWL_ERROR_LOST && !waiter->ticket.id);
}

TEST(either_order_of_channels_can_be_read_as_bgra) {
    const pawl_format formats[] = {RGBA8, PAWL_FORMAT_RGBA8_SRGB, PAWL_FORMAT_BGRA8_UNORM, PAWL_FORMAT_R32_UINT};
    for (size_t i = 0; i < LENGTH(formats); i++) {
        const pawl_frame frame = pawl_frame_begin(gpu);
        const pawl_ticket ticket =
            pawl_read_texture(frame, pawl_whole(make_texture(gpu, formats[i], 1, 3, "rgbaRGBA1234"), 0));
        assert_submits(frame);
        char out[13] = "";
        if (formats[i] == PAWL_FORMAT_R32_UINT) {
            assert_refused(pawl_ticket_read_bgra(ticket, out, 12, PAWL_FOREVER), "ticket.not-bgra");
            assert_ok(pawl_ticket_read(ticket, out, 12, PAWL_FOREVER));
        } else {
            assert_ok(pawl_ticket_read_bgra(ticket, out, 12, PAWL_FOREVER));
        }
        assert_string_equal(out, i < 2 ? "bgraBGRA3214" : "rgbaRGBA1234");
    }
    assert_refused(pawl_ticket_read_bgra(ready_ticket(make_word(gpu, 1)), scratch(4), 4, PAWL_FOREVER),
                   "ticket.not-bgra");
}

static void keep_reason(pawl_status status, const void *bytes, size_t size, void *user) {
    (void)status, (void)bytes, (void)size;
    snprintf(user, 1024, "%s", pawl_last_error().message);
}

TEST(callback_can_learn_why_its_ticket_failed) {
    char *reason = scratch(1024);
    const pawl_frame frame = pawl_frame_begin(gpu);
    pawl_ticket_then(pawl_read_buffer(frame, make_word(gpu, 1), 0, 4), keep_reason, reason);
    pawl_group_pop(frame);
    assert_spoiled(frame, "group.unbalanced");
    assert_none(new_buffer(.size = 0), "buffer.empty");
    assert_ok(pawl_device_poll(gpu));
    assert_non_null(strstr(reason, "[group.unbalanced]"));
}
