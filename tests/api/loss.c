/* Loss, and the callbacks that hear of it. */
#include "common.h"

#include "step.comp.h"

FRESH_TEST(each_observer_hears_once_and_a_cancelled_one_never) {
    struct heard *first = new_listener(), *cancelled = new_listener(), *last = new_listener();
    pawl_device_on_lost(gpu, hear_loss, first);
    const pawl_watch watch = pawl_device_on_lost(gpu, hear_loss, cancelled);
    pawl_device_on_lost(pawl_device_borrow(gpu), hear_loss, last);
    assert_ok(pawl_watch_cancel(watch));
    assert_int_equal(read_word(make_word(gpu, 3), 0), 3);

    assert_ok(pawl_device_lose(gpu));
    assert_int_equal(first->calls, 0);
    pawl_device_poll(gpu);
    assert_int_equal(first->calls, 1);
    pawl_device_poll(gpu);
    assert_ok(pawl_device_destroy(gpu));
    assert_int_equal(first->calls + last->calls, 2);
    assert_int_equal(cancelled->calls, 0);
    assert_true(first->order < last->order);
    assert_int_equal(last->reason, PAWL_LOST_SIMULATED);
    assert_true(first->message[0]);
    assert_string_equal(first->message, last->message);
}

FRESH_TEST(observer_can_be_cancelled_between_the_loss_and_the_poll) {
    struct heard *heard = new_listener();
    const pawl_watch watch = pawl_device_on_lost(gpu, hear_loss, heard);
    pawl_device_lose(gpu);
    assert_ok(pawl_watch_cancel(watch));
    pawl_device_destroy(gpu);
    assert_int_equal(heard->calls, 0);
}

FRESH_TEST(late_observer_hears_on_the_spot) {
    struct heard *heard = new_listener();
    pawl_device_lose(gpu);
    const pawl_watch watch = pawl_device_on_lost(gpu, hear_loss, heard);
    assert_int_equal(heard->calls, 1);
    assert_int_equal(heard->reason, PAWL_LOST_SIMULATED);
    assert_true(watch.id);
    assert_ok(pawl_watch_cancel(watch));
    pawl_device_destroy(gpu);
    assert_int_equal(heard->calls, 1);
}

FRESH_TEST(destroying_is_a_loss_to_any_number_of_observers) {
    struct heard *heard = new_listener();
    for (int i = 0; i < 1000; i++) pawl_device_on_lost(gpu, hear_loss, heard);
    assert_ok(pawl_device_destroy(gpu));
    assert_int_equal(heard->calls, 1000);
    assert_int_equal(heard->reason, PAWL_LOST_DESTROYED);
}

FRESH_TEST(pending_readbacks_each_fail_once_and_free_their_slots) {
    const pawl_buffer buffer = make_word(gpu, 1);
    const pawl_ring ring = new_ring(.size = 4, .slots = 3);
    struct heard *submitted = new_listener(), *recorded = new_listener(), *waiter = new_listener();
    pawl_ticket tickets[3];
    for (size_t i = 0; i < LENGTH(tickets); i++) assert_ok(pawl_ring_acquire(ring, PAWL_NOW, &tickets[i]));
    pawl_ring_enqueue(ring, hear_ticket, waiter);
    const pawl_frame first = pawl_frame_begin(gpu), open = pawl_frame_begin(gpu);
    pawl_ticket_copy_buffer(tickets[0], first, buffer, 0, 4);
    pawl_ticket_then(tickets[0], hear_result, submitted);
    const pawl_ticket one_off = pawl_read_buffer(first, buffer, 0, 4);
    pawl_ticket_copy_buffer(tickets[1], open, buffer, 0, 4);
    pawl_ticket_then(tickets[1], hear_result, recorded);
    assert_submits(first);

    assert_ok(pawl_device_lose(gpu));
    uint32_t word;
    assert_refused(pawl_ticket_read(one_off, &word, sizeof word, PAWL_FOREVER), "device.lost");
    assert_refused(pawl_ticket_read(tickets[2], &word, sizeof word, PAWL_FOREVER), "device.lost");
    pawl_device_poll(gpu);
    const struct heard *all[] = {submitted, recorded, waiter};
    for (size_t i = 0; i < LENGTH(all); i++) {
        assert_int_equal(all[i]->calls, 1);
        assert_int_equal(all[i]->status, PAWL_ERROR_LOST);
        assert_int_equal(all[i]->size + all[i]->ticket.id, 0);
    }
    assert_spoiled(open, "device.lost");
    assert_int_equal(pawl_device_stats(gpu).tickets, 0);
    assert_int_equal(pawl_ring_available(ring), 3);
    assert_ok(pawl_device_destroy(gpu));
    assert_int_equal(submitted->calls + recorded->calls + waiter->calls, 3);
}

FRESH_TEST(after_a_loss_waits_return_and_everything_can_be_destroyed) {
    const pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_MAP_READ, NULL, 4);
    const pawl_texture texture = make_solid(gpu, 1, 1, RED);
    const pawl_pipeline pipeline = make_stepper(gpu);
    const pawl_ring ring = new_ring(.size = 4);
    pawl_fence fence;
    assert_ok(pawl_frame_submit(pawl_frame_begin(gpu), &fence));
    pawl_device_lose(gpu);

    void *view;
    pawl_ticket ticket;
    assert_refused(pawl_fence_wait(fence, PAWL_FOREVER), "device.lost");
    assert_refused(pawl_buffer_map(buffer, 0, 4, PAWL_FOREVER, &view), "device.lost");
    assert_refused(pawl_ring_acquire(ring, PAWL_FOREVER, &ticket), "device.lost");
    assert_none(new_buffer(.size = 4), "device.lost");
    assert_none(new_texture(.width = 1, .height = 1), "device.lost");
    assert_none(pawl_shader_create(gpu, &step_comp), "device.lost");
    const pawl_frame frame = pawl_frame_begin(gpu);
    assert_int_equal(pawl_frame_status(frame), PAWL_ERROR_LOST);
    PAWL_COPY(pass, frame, "in vain") {
        write_solid(pass, box(texture, 0, 0, 1, 1), GREEN);
    }
    assert_spoiled(frame, "device.lost");

    assert_ok(pawl_buffer_destroy(buffer));
    assert_ok(pawl_texture_destroy(texture));
    assert_ok(pawl_pipeline_destroy(pipeline));
    assert_ok(pawl_ring_destroy(ring));
    assert_ok(pawl_device_destroy(gpu));
    const pawl_device next = pawl_device_create(NULL);
    assert_int_equal(read_word(make_word(next, 8), 0), 8);
    pawl_device_destroy(next);
}

FRESH_TEST(loss_spoils_a_pass_that_is_open) {
    const pawl_pipeline painter = make_painter(gpu, NULL);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_drawing(frame, make_target(gpu, RGBA8, 1, 1));
    const pawl_pass bundle = begin_bundle(.layout.colors[0] = RGBA8);
    paint(pass, painter, RED);
    pawl_device_lose(gpu);
    assert_none(pawl_bundle_end(bundle), "device.lost");
    assert_int_equal(paint(pass, painter, RED), PAWL_ERROR_LOST);
    pawl_pass_end(pass);
    assert_spoiled(frame, "device.lost");
}

struct reentry {
    pawl_device gpu;
    pawl_ring ring;
    pawl_status statuses[4];
    pawl_status submitted;
};

static void reenter(pawl_status status, const void *bytes, size_t size, void *user) {
    (void)status, (void)bytes, (void)size;
    struct reentry *r = user;
    pawl_ticket ticket;
    pawl_ring_acquire(r->ring, PAWL_NOW, &ticket);
    r->statuses[0] = pawl_ring_acquire(r->ring, PAWL_FOREVER, &ticket);
    r->statuses[1] = pawl_device_poll(r->gpu);
    r->statuses[2] = pawl_device_destroy(r->gpu);
    r->statuses[3] = pawl_device_detach(r->gpu);
    r->submitted = pawl_frame_submit(pawl_frame_begin(r->gpu), NULL);
}

FRESH_TEST(callback_may_submit_but_not_run_callbacks_or_end_the_device) {
    struct reentry r = {.gpu = gpu, .ring = new_ring(.size = 4, .slots = 1), .submitted = PAWL_PENDING};
    pawl_ticket_then(ready_ticket(make_word(gpu, 1)), reenter, &r);
    pawl_device_poll(gpu);
    assert_int_equal(take_errors("callback.reentry"), 4);
    for (size_t i = 0; i < LENGTH(r.statuses); i++) assert_int_equal(r.statuses[i], PAWL_ERROR_STATE);
    assert_ok(r.submitted);
}
