/* A device belongs to one thread. Other threads only note what happened, since cmocka asserts on the first alone. */
#include "common.h"

#include "step.comp.h"

#include <pthread.h>

struct visit {
    pawl_device gpu;
    pawl_buffer buffer;
    pawl_frame frame;
    pawl_pass pass;
    pawl_status statuses[8];
    uint32_t word;
};

static void on_another_thread(void *(*run)(void *visit), struct visit *visit) {
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, run, visit), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
}

static void *trespass(void *user) {
    struct visit *v = user;
    watch_errors();
    v->statuses[0] = pawl_fill_buffer(v->pass, v->buffer, 0, 4, 9);
    v->statuses[1] = pawl_pass_end(v->pass);
    v->statuses[2] = pawl_frame_submit(v->frame, NULL);
    v->statuses[3] = pawl_frame_discard(v->frame);
    v->statuses[4] = pawl_buffer_destroy(v->buffer);
    v->statuses[5] = pawl_device_attach(v->gpu);
    v->statuses[6] = pawl_device_detach(v->gpu);
    v->statuses[7] = pawl_device_destroy(v->gpu);
    v->word = pawl_frame_begin(v->gpu).id != 0;
    return NULL;
}

TEST(calls_from_another_thread_are_refused_and_spoil_their_frame) {
    struct visit visit = {gpu, make_word(gpu, 1), .frame = pawl_frame_begin(gpu)};
    visit.pass = pawl_copy_begin(visit.frame, NULL);
    pawl_fill_buffer(visit.pass, visit.buffer, 0, 4, 2);
    assert_none(new_buffer(.size = 0), "buffer.empty");
    on_another_thread(trespass, &visit);
    assert_int_equal(take_errors("device.thread"), 9);
    for (size_t i = 0; i < LENGTH(visit.statuses); i++) assert_int_equal(visit.statuses[i], PAWL_ERROR_THREAD);
    assert_false(visit.word);
    assert_string_equal(pawl_last_error().rule, "buffer.empty");
    pawl_pass_end(visit.pass);
    assert_int_equal(pawl_frame_submit(visit.frame, NULL), PAWL_ERROR_THREAD);
    assert_non_null(strstr(pawl_last_error().message, "pawl_fill_buffer"));
    assert_int_equal(read_word(visit.buffer, 0), 1);
}

static void *draw_uninvited(void *user) {
    struct visit *v = user;
    watch_errors();
    v->statuses[0] = pawl_draw(v->pass, 3, 1, 0, 0);
    return NULL;
}

TEST(draw_from_another_thread_spoils_its_bundle_and_no_other) {
    const pawl_pipeline painter = make_painter(gpu, NULL);
    const pawl_pass other = begin_bundle(.layout.colors = {RGBA8});
    struct visit visit = {.pass = begin_bundle(.layout.colors = {RGBA8})};
    bind_paint(visit.pass, painter, RED);
    on_another_thread(draw_uninvited, &visit);
    assert_refused(visit.statuses[0], "device.thread");
    assert_int_equal(pawl_bundle_end(visit.pass).id, 0);
    assert_string_equal(pawl_last_error().rule, "device.thread");
    assert_made(pawl_bundle_end(other));
}

static void *end_again(void *user) {
    struct visit *v = user;
    watch_errors();
    v->statuses[0] = pawl_buffer_destroy(v->buffer);
    v->statuses[1] = pawl_frame_discard(v->frame);
    return NULL;
}

TEST(any_thread_may_destroy_a_handle_that_has_ended) {
    struct visit visit = {gpu, make_word(gpu, 1), pawl_frame_begin(gpu)};
    pawl_buffer_destroy(visit.buffer);
    assert_submits(visit.frame);
    const pawl_buffer successor = make_word(gpu, 2);
    const pawl_frame next = pawl_frame_begin(gpu);
    on_another_thread(end_again, &visit);
    assert_ok(visit.statuses[0]);
    assert_ok(visit.statuses[1]);
    assert_submits(next);
    assert_int_equal(read_word(successor, 0), 2);
}

static void *submit_after_attaching(void *user) {
    struct visit *v = user;
    pawl_device_attach(v->gpu);
    v->statuses[0] = pawl_frame_submit(v->frame, NULL);
    v->word = strcmp(pawl_last_error().rule, "group.unbalanced") == 0;
    return NULL;
}

FRESH_TEST(frame_takes_its_error_to_the_thread_that_submits_it) {
    struct visit visit = {gpu, .frame = pawl_frame_begin(gpu)};
    assert_refused(pawl_group_pop(visit.frame), "group.unbalanced");
    assert_ok(pawl_device_detach(gpu));
    on_another_thread(submit_after_attaching, &visit);
    assert_ok(pawl_device_attach(gpu));
    assert_int_equal(visit.statuses[0], PAWL_ERROR_STATE);
    assert_true(visit.word);
}

static void *finish_the_frame(void *user) {
    struct visit *v = user;
    v->statuses[0] = pawl_device_attach(v->gpu);
    pawl_fill_buffer(v->pass, v->buffer, 0, 4, 3);
    pawl_pass_end(v->pass);
    v->statuses[1] = pawl_frame_submit(v->frame, NULL);
    v->statuses[2] = pawl_device_detach(v->gpu);
    return NULL;
}

FRESH_TEST(device_is_handed_over_and_back_in_the_middle_of_a_pass) {
    struct visit visit = {gpu, make_word(gpu, 1), .frame = pawl_frame_begin(gpu)};
    visit.pass = pawl_copy_begin(visit.frame, NULL);
    assert_ok(pawl_device_detach(gpu));
    assert_refused(pawl_device_poll(gpu), "device.thread");
    on_another_thread(finish_the_frame, &visit);
    for (size_t i = 0; i < 3; i++) assert_ok(visit.statuses[i]);
    assert_ok(pawl_device_attach(gpu));
    assert_int_equal(read_word(visit.buffer, 0), 3);
}

/* Makes a device, steps `word` ten times on it, and leaves it behind. */
static void *work_alone(void *user) {
    struct visit *v = user;
    const pawl_device gpu = v->gpu = pawl_device_create(NULL);
    v->buffer = new_buffer(.size = 4, .usage = PAWL_BUFFER_STORAGE, .data = &v->word);
    const pawl_pipeline stepper = new_pipeline(.compute = pawl_shader_create(gpu, &step_comp));
    for (int i = 0; i < 10; i++) {
        const pawl_frame frame = pawl_frame_begin(gpu);
        PAWL_COMPUTE(pass, frame, NULL) {
            run_on(pass, stepper, v->buffer, 1);
        }
        const pawl_ticket ticket = pawl_read_buffer(frame, v->buffer, 0, 4);
        pawl_frame_submit(frame, NULL);
        v->statuses[0] = pawl_ticket_read(ticket, &v->word, 4, PAWL_FOREVER);
    }
    return NULL;
}

static void *poll_without_attaching(void *user) {
    struct visit *v = user;
    watch_errors();
    v->statuses[0] = pawl_device_poll(v->gpu);
    return NULL;
}

PLAIN_TEST(threads_run_devices_at_once_and_leave_them_to_whoever_attaches) {
    struct visit visits[4] = {{.word = 0}, {.word = 1}, {.word = 2}, {.word = 3}};
    pthread_t threads[LENGTH(visits)];
    for (size_t i = 0; i < LENGTH(visits); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work_alone, &visits[i]), 0);
    for (size_t i = 0; i < LENGTH(visits); i++) assert_int_equal(pthread_join(threads[i], NULL), 0);
    for (uint32_t i = 0; i < LENGTH(visits); i++) {
        assert_ok(visits[i].statuses[0]);
        assert_int_equal(visits[i].word, i * 59049 + 29524);
        on_another_thread(poll_without_attaching, &visits[i]); /* which may well get the owner's pthread_t */
        assert_refused(visits[i].statuses[0], "device.thread");
        assert_ok(pawl_device_attach(visits[i].gpu));
        assert_int_equal(read_word(visits[i].buffer, 0), visits[i].word);
        assert_ok(pawl_device_destroy(visits[i].gpu));
    }
}

PLAIN_TEST(large_copies_are_the_same_on_any_number_of_threads) {
    enum { SIZE = (6 << 20) + 12 };
    const void *bytes = random_bytes(1, SIZE);
    for (uint32_t threads = 1; threads <= 3; threads += 2) {
        gpu = new_device(.copy_threads = threads);
        assert_buffer(make_buffer(gpu, 0, bytes, SIZE), bytes, SIZE);
        pawl_device_destroy(gpu);
    }
}
