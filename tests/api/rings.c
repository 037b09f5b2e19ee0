/* Rings, and the states of their tickets. */
#include "common.h"

static pawl_ticket reserve(pawl_ring ring) {
    pawl_ticket ticket = {0};
    assert_ok(pawl_ring_acquire(ring, PAWL_NOW, &ticket));
    return ticket;
}

static void encode(pawl_device gpu, pawl_ticket ticket, uint32_t word) {
    const pawl_frame frame = pawl_frame_begin(gpu);
    pawl_ticket_copy_buffer(ticket, frame, make_word(gpu, word), 0, 4);
    assert_submits(frame);
}

TEST(ticket_owns_its_slot_from_reserved_to_read) {
    const pawl_ring ring = new_ring(.size = 16);
    assert_int_equal(pawl_ring_available(ring), 3);
    pawl_ticket tickets[3], none = {1};
    for (uint32_t i = 0; i < 3; i++) tickets[i] = reserve(ring);
    assert_int_equal(pawl_ticket_size(tickets[0]), 0);
    for (uint32_t i = 0; i < 3; i++) encode(gpu, tickets[i], 10 + i);
    assert_int_equal(pawl_ticket_size(tickets[0]), 4);
    settle(gpu);
    assert_int_equal(pawl_ring_available(ring), 0);
    assert_int_equal(pawl_ring_acquire(ring, PAWL_NOW, &none), PAWL_PENDING);
    assert_int_equal(none.id, 0);

    assert_int_equal(ticket_word(tickets[1]), 11);
    assert_int_equal(pawl_ring_available(ring), 1);
    const pawl_ticket again = reserve(ring);
    encode(gpu, again, 20);
    assert_ok(pawl_ticket_cancel(tickets[1]));
    assert_int_equal(ticket_word(again), 20);
    assert_int_equal(ticket_word(tickets[2]), 12);
    assert_int_equal(ticket_word(tickets[0]), 10);
    assert_int_equal(pawl_ring_available(ring), 3);
}

enum state { RESERVED, RECORDED, SUBMITTED, READY, FAILED, STATES };

TEST(ticket_can_be_cancelled_in_every_state_and_its_slot_returns_when_it_is_safe) {
    const pawl_ring ring = new_ring(.size = 4, .slots = 1);
    struct heard *heard = new_listener();
    for (int i = 0; i < 2 * STATES; i++) {
        const int state = i / 2;
        const pawl_ticket ticket = reserve(ring);
        const pawl_frame frame = pawl_frame_begin(gpu);
        if (state >= RECORDED) pawl_ticket_copy_buffer(ticket, frame, make_word(gpu, 1), 0, 4);
        if (state >= RECORDED && i % 2) pawl_ticket_then(ticket, hear_result, heard);
        if (state == SUBMITTED) assert_submits(frame);
        if (state == READY) finish(frame);
        if (state == FAILED) pawl_frame_discard(frame);
        assert_ok(pawl_ticket_cancel(ticket));
        if (state != SUBMITTED) assert_int_equal(pawl_ring_available(ring), state != RECORDED);
        if (state <= RECORDED) assert_submits(frame);
        settle(gpu);
        assert_int_equal(pawl_ring_available(ring), 1);
        assert_refused(pawl_ticket_read(ticket, &(uint32_t){0}, 4, PAWL_NOW), "handle.ended");
    }
    assert_int_equal(heard->calls, 0);
}

TEST(ticket_is_encoded_once_and_read_only_then) {
    const pawl_buffer buffer = make_word(gpu, 1);
    const pawl_ticket ticket = reserve(new_ring(.size = 4));
    assert_refused(pawl_ticket_read(ticket, &(uint32_t){0}, 4, PAWL_NOW), "ticket.state");
    assert_refused(pawl_ticket_then(ticket, hear_result, new_listener()), "ticket.state");
    encode(gpu, ticket, 2);
    REFUSED_IN_FRAME("ticket.state", pawl_ticket_copy_buffer(ticket, frame, buffer, 0, 4));
    REFUSED_IN_FRAME("ticket.state", pawl_ticket_mark_encoded(ticket, frame, 4));
    assert_int_equal(ticket_word(ticket), 2);
}

TEST(failed_ticket_frees_its_slot_before_it_is_read) {
    const pawl_ring ring = new_ring(.size = 4, .slots = 1);
    const pawl_ticket failed = reserve(ring);
    PAWL_FRAME(frame, gpu) {
        pawl_ticket_copy_buffer(failed, frame, make_word(gpu, 1), 0, 4);
    }
    const pawl_ticket next = reserve(ring);
    encode(gpu, next, 2);
    assert_refused(pawl_ticket_read(failed, &(uint32_t){0}, 4, PAWL_FOREVER), "ticket.failed");
    assert_int_equal(pawl_ring_available(ring), 0);
    assert_int_equal(ticket_word(next), 2);
}

TEST(result_must_fit_its_slot_and_a_refused_one_leaves_none_busy) {
    const pawl_ring ring = new_ring(.label = "picks", .size = 60, .slots = 1);
    const pawl_texture texture = make_texture(gpu, RGBA8, 4, 4, random_bytes(1, 64));
    const pawl_ticket refused = reserve(ring);
    REFUSED_IN_FRAME("ticket.too-small", pawl_ticket_copy_texture(refused, frame, pawl_whole(texture, 0)));
    assert_mentions("\"picks\"", "60", "64");
    pawl_ticket_cancel(refused);

    const pawl_ticket ticket = reserve(ring);
    const pawl_frame frame = pawl_frame_begin(gpu);
    pawl_ticket_copy_texture(ticket, frame, box(texture, 0, 0, 4, 3));
    assert_submits(frame);
    uint8_t out[48];
    assert_ok(pawl_ticket_read(ticket, out, sizeof out, PAWL_FOREVER));
    assert_memory_equal(out, random_bytes(1, 48), 48);
    assert_none(new_ring(.size = 0), "buffer.empty");
    assert_none(new_ring(.size = UINT64_MAX), "device.limit");
}

TEST(callers_own_copy_can_be_marked_as_the_result) {
    const pawl_ticket ticket = reserve(new_ring(.size = 16));
    const pawl_buffer slot = pawl_ticket_buffer(ticket);
    assert_ok(pawl_buffer_destroy(slot)); /* it is only borrowed */
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COPY(pass, frame, NULL) {
        pawl_copy_buffer(pass, pawl_ticket_buffer(ticket), 4, make_word(gpu, 8), 0, 4);
        pawl_copy_to_buffer(pass, (pawl_buffer_pixels){.buffer = pawl_ticket_buffer(ticket)},
                            pawl_whole(make_solid(gpu, 1, 1, RED), 0));
    }
    const pawl_buffer last = pawl_ticket_buffer(ticket);
    pawl_ticket_mark_encoded(ticket, frame, 8);
    assert_submits(frame);
    uint32_t words[2];
    assert_int_equal(pawl_ticket_size(ticket), 8);
    assert_ok(pawl_ticket_read(ticket, words, sizeof words, PAWL_FOREVER));
    assert_true(words[0] == RED && words[1] == 8);
    REFUSED_IN_COPY("handle.ended", pawl_fill_buffer(pass, last, 0, 4, 0));
}

static void fill_and_mark(pawl_frame frame, pawl_ticket ticket, uint64_t offset, uint64_t size) {
    PAWL_COPY(pass, frame, NULL) {
        pawl_fill_buffer(pass, pawl_ticket_buffer(ticket), offset, 4, 1);
    }
    pawl_ticket_mark_encoded(ticket, frame, size);
}

TEST(slot_shows_no_byte_that_its_frame_did_not_write) {
    const pawl_ring ring = new_ring(.size = 16, .slots = 8);
    REFUSED_IN_FRAME("ticket.unwritten", pawl_ticket_mark_encoded(reserve(ring), frame, 4));
    REFUSED_IN_FRAME("ticket.unwritten", fill_and_mark(frame, reserve(ring), 0, 8));
    REFUSED_IN_FRAME("ticket.unwritten", fill_and_mark(frame, reserve(ring), 4, 8));
    REFUSED_IN_FRAME("ticket.too-small", fill_and_mark(frame, reserve(ring), 0, 20));
    const pawl_buffer slot = pawl_ticket_buffer(reserve(ring));
    void *view;
    assert_refused(pawl_buffer_map(slot, 0, 4, PAWL_NOW, &view), "buffer.usage");
    REFUSED_IN_COPY("buffer.usage", pawl_copy_buffer(pass, make_word(gpu, 0), 0, slot, 0, 4));
}

TEST(waiting_acquire_runs_the_callbacks_that_free_slots) {
    const pawl_ring ring = new_ring(.size = 4, .slots = 2);
    struct heard *heard = new_listener();
    for (uint32_t i = 1; i <= 20; i++) {
        pawl_ticket ticket;
        assert_ok(pawl_ring_acquire(ring, PAWL_FOREVER, &ticket));
        assert_true(heard->word == heard->calls && heard->calls + 2 >= i);
        encode(gpu, ticket, i);
        pawl_ticket_then(ticket, hear_result, heard);
    }
    settle(gpu);
    assert_int_equal(heard->calls, 20);
}

TEST(waiting_acquire_ends_when_a_cancelled_ticket_settles_and_never_waits_in_vain) {
    const pawl_ring ring = new_ring(.size = 4, .slots = 1);
    const pawl_ticket held = reserve(ring);
    pawl_ticket ticket;
    assert_refused(pawl_ring_acquire(ring, PAWL_FOREVER, &ticket), "wait.endless");
    encode(gpu, held, 1);
    assert_refused(pawl_ring_acquire(ring, PAWL_FOREVER, &ticket), "wait.endless");
    pawl_ticket_cancel(held);
    for (uint32_t i = 0; i < 5; i++) {
        assert_ok(pawl_ring_acquire(ring, PAWL_FOREVER, &ticket));
        encode(gpu, ticket, i);
        pawl_ticket_cancel(ticket);
    }
}

TEST(waiters_are_served_oldest_first_and_before_any_acquire) {
    const pawl_ring ring = new_ring(.size = 4, .slots = 1);
    struct heard *first = new_listener(), *cancelled = new_listener(), *last = new_listener();
    const pawl_ticket held = reserve(ring);
    pawl_ring_enqueue(ring, hear_ticket, first);
    const pawl_watch watch = pawl_ring_enqueue(ring, hear_ticket, cancelled);
    pawl_ring_enqueue(ring, hear_ticket, last);
    assert_ok(pawl_device_poll(gpu));
    pawl_ticket_cancel(held);
    pawl_ticket ticket;
    assert_int_equal(pawl_ring_available(ring), 0);
    assert_int_equal(pawl_ring_acquire(ring, PAWL_NOW, &ticket), PAWL_PENDING);
    assert_int_equal(first->calls, 0);
    assert_ok(pawl_device_poll(gpu));
    assert_true(first->calls == 1 && first->status == PAWL_OK && !cancelled->calls && !last->calls);

    encode(gpu, first->ticket, 5);
    assert_int_equal(ticket_word(first->ticket), 5);
    assert_ok(pawl_watch_cancel(watch)); /* the slot that it was owed goes on */
    assert_ok(pawl_device_poll(gpu));
    assert_true(!cancelled->calls && last->calls == 1);
    pawl_ticket_cancel(last->ticket);
    assert_int_equal(pawl_ring_available(ring), 1);
}

TEST(waiter_on_a_free_ring_is_served_at_the_next_poll) {
    const pawl_ring ring = new_ring(.size = 4);
    struct heard *heard = new_listener();
    pawl_ring_enqueue(ring, hear_ticket, heard);
    assert_true(!heard->calls && pawl_ring_available(ring) == 2);
    assert_ok(pawl_device_poll(gpu));
    assert_true(heard->calls == 1 && heard->ticket.id && pawl_ring_available(ring) == 2);
}

FRESH_TEST(destroying_a_ring_fails_its_waiters_and_spares_its_tickets) {
    const pawl_ring ring = new_ring(.size = 1000, .slots = 2), roomy = new_ring(.size = 1000, .slots = 3);
    const pawl_ticket encoded = reserve(ring), reserved = reserve(ring), lone = reserve(roomy);
    struct heard *waiter = new_listener();
    encode(gpu, encoded, 1);
    pawl_ring_enqueue(ring, hear_ticket, waiter);
    const uint64_t before = pawl_device_stats(gpu).buffer_bytes;
    assert_ok(pawl_ring_destroy(ring));
    assert_ok(pawl_ring_destroy(roomy));
    assert_int_equal(pawl_device_stats(gpu).buffer_bytes, before - 2000);
    assert_ok(pawl_device_poll(gpu));
    assert_true(waiter->calls == 1 && waiter->status == PAWL_ERROR_STATE && !waiter->ticket.id);

    encode(gpu, reserved, 2);
    assert_int_equal(ticket_word(encoded), 1);
    assert_int_equal(ticket_word(reserved), 2);
    pawl_ticket_cancel(lone);
    settle(gpu);
    assert_int_equal(pawl_device_stats(gpu).buffer_bytes, before - 5000 + 4);
    pawl_ticket ticket;
    assert_refused(pawl_ring_acquire(ring, PAWL_NOW, &ticket), "handle.ended");
}
