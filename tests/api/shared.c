/* A shared device, step by step. Other threads only note what happened, since cmocka asserts on the first alone. */
#include "common.h"

#include "step.comp.h"
#include "support/until.h"

#include <pawl/extend.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>
#ifndef _WIN32
#include <poll.h>
#endif

/* Another thread, which takes one step whenever the test lets it. */
struct peer {
    pthread_t thread;
    atomic_int allowed, taken;
    pawl_device gpu;
    pawl_frame frame;
    pawl_pass pass;
    pawl_pipeline pipeline;
    pawl_texture target, texture;
    pawl_buffer buffer;
    pawl_ticket ticket;
    struct heard *heard;
    uint32_t word;
    pawl_status statuses[3];
    char rule[64];
};

static void start(struct peer *p, void *(*run)(void *peer)) {
    assert_int_equal(pthread_create(&p->thread, NULL, run, p), 0);
}

static void finish_step(struct peer *p) {
    for (const int taken = ++p->taken; p->allowed < taken;) usleep(200);
}

static void await_step(struct peer *p) { UNTIL(p->taken > p->allowed) usleep(200); }

static void join(struct peer *p) {
    p->allowed = INT32_MAX;
    assert_int_equal(pthread_join(p->thread, NULL), 0);
}

static void note_rule(struct peer *p) { snprintf(p->rule, sizeof p->rule, "%s", pawl_last_error().rule); }

static pawl_device make_shared_device(void) {
    const pawl_device gpu = new_device(.shared = true, .allocator = counted_heap());
    assert_made(gpu);
    return gpu;
}

/* Shows a texture, rests with its pass open, and then draws again and submits. */
static void *show_with_a_pause(void *user) {
    struct peer *p = user;
    pawl_set_error_handler((pawl_error_handler){0});
    p->frame = pawl_frame_begin(p->gpu);
    p->pass = begin_render(p->frame, .colors[0].texture = p->target);
    show(p->pass, p->pipeline, p->texture);
    finish_step(p);
    p->statuses[0] = pawl_draw(p->pass, 3, 1, 0, 0);
    note_rule(p);
    p->statuses[1] = pawl_pass_end(p->pass);
    p->statuses[2] = pawl_frame_submit(p->frame, NULL);
    return NULL;
}

static void start_showing(struct peer *p) {
    const pawl_device gpu = p->gpu = make_shared_device();
    p->pipeline = make_shower(gpu, NULL);
    p->target = make_target(gpu, RGBA8, 1, 1);
    p->texture = make_solid(gpu, 8, 8, GREEN);
    settle(gpu);
    start(p, show_with_a_pause);
    await_step(p);
}

PLAIN_TEST(what_another_thread_is_drawing_with_may_be_destroyed) {
    struct peer p = {0};
    start_showing(&p);
    const uint64_t bytes = pawl_device_stats(p.gpu).texture_bytes;
    assert_ok(pawl_texture_destroy(p.texture));
    assert_ok(pawl_pipeline_destroy(p.pipeline));
    make_solid(p.gpu, 8, 8, RED);
    join(&p);
    assert_ok(p.statuses[2]);
    assert_texture_is(p.target, GREEN);
    assert_int_equal(pawl_device_stats(p.gpu).texture_bytes, bytes);
    assert_ok(pawl_device_destroy(p.gpu));
}

/* Takes one turn at a pass, as a thread that a coroutine wakes on does. */
static void *show_and_detach(void *user) {
    struct peer *p = user;
    pawl_set_error_handler((pawl_error_handler){0});
    p->statuses[0] = show(p->pass, p->pipeline, p->texture);
    p->statuses[1] = pawl_pass_detach(p->pass);
    note_rule(p);
    finish_step(p);
    return NULL;
}

static void begin_for_a_peer(struct peer *p) {
    const pawl_device gpu = p->gpu = make_shared_device();
    p->pipeline = make_shower(gpu, NULL);
    p->target = make_target(gpu, RGBA8, 1, 1);
    p->texture = make_solid(gpu, 8, 8, GREEN);
    p->frame = pawl_frame_begin(gpu);
    p->pass = begin_render(p->frame, .colors[0].texture = p->target);
    assert_ok(show(p->pass, p->pipeline, make_solid(gpu, 8, 8, RED)));
}

PLAIN_TEST(detached_pass_goes_on_in_the_next_thread_that_uses_it) {
    struct peer p = {0};
    begin_for_a_peer(&p);
    assert_ok(pawl_pass_detach(p.pass));
    start(&p, show_and_detach);
    await_step(&p);
    assert_ok(p.statuses[0]);
    assert_ok(p.statuses[1]);
    assert_ok(pawl_texture_destroy(p.texture));
    assert_ok(pawl_pass_end(p.pass));
    assert_submits(p.frame);
    assert_texture_is(p.target, GREEN);
    /* The other thread lives on, and holds nothing back. */
    const size_t blocks = heap_live_blocks();
    assert_ok(pawl_device_destroy(p.gpu));
    const size_t left = heap_live_blocks();
    join(&p);
    assert_true(left < blocks);
    assert_int_equal(heap_live_blocks(), left);
}

PLAIN_TEST(only_its_own_thread_can_detach_a_pass) {
    struct peer p = {0};
    begin_for_a_peer(&p);
    start(&p, show_and_detach);
    join(&p);
    assert_int_equal(p.statuses[1], PAWL_ERROR_THREAD);
    assert_string_equal(p.rule, "frame.thread");
    assert_ok(pawl_device_destroy(p.gpu));
}

PLAIN_TEST(device_may_be_destroyed_while_another_thread_records) {
    const size_t blocks = heap_live_blocks();
    struct peer p = {0};
    start_showing(&p);
    assert_ok(pawl_device_destroy(p.gpu));
    assert_none(pawl_frame_begin(p.gpu), "handle.ended");
    join(&p);
    assert_string_equal(p.rule, "handle.ended");
    assert_int_equal(p.statuses[2], PAWL_ERROR_STATE);
    assert_int_equal(heap_live_blocks(), blocks);
}

PLAIN_TEST(loss_reaches_a_thread_in_the_middle_of_its_pass) {
    struct peer p = {0};
    start_showing(&p);
    assert_ok(pawl_device_lose(p.gpu));
    join(&p);
    assert_int_equal(p.statuses[0], PAWL_ERROR_LOST);
    assert_string_equal(p.rule, "device.lost");
    assert_ok(pawl_device_destroy(p.gpu));
}

PLAIN_TEST(second_thread_in_a_frame_is_refused_and_spoils_it) {
    for (int way = 0; way < 3; way++) {
        struct peer p = {0};
        start_showing(&p);
        if (way == 0) assert_refused(pawl_draw(p.pass, 3, 1, 0, 0), "frame.thread");
        if (way == 1) assert_refused(pawl_pass_end(p.pass), "frame.thread");
        if (way == 2) assert_none(pawl_copy_begin(p.frame, NULL), "frame.thread");
        join(&p);
        for (size_t i = 0; i < LENGTH(p.statuses); i++) assert_int_equal(p.statuses[i], PAWL_ERROR_THREAD);
        assert_texture_is(p.target, 0);
        assert_ok(pawl_device_destroy(p.gpu));
    }
}

PLAIN_TEST(open_pass_holds_up_no_ring) {
    struct peer p = {0};
    start_showing(&p);
    gpu = p.gpu;
    const pawl_ring ring = new_ring(.size = 4, .slots = 1);
    for (uint32_t i = 0; i < 3; i++) {
        pawl_ticket ticket;
        assert_ok(pawl_ring_acquire(ring, PAWL_NOW, &ticket));
        const pawl_frame frame = pawl_frame_begin(gpu);
        pawl_ticket_copy_buffer(ticket, frame, make_word(gpu, i), 0, 4);
        assert_submits(frame);
        assert_int_equal(ticket_word(ticket), i);
    }
    join(&p);
    assert_ok(pawl_device_destroy(gpu));
}

static void *paint_part(void *user) {
    struct peer *p = user;
    pawl_set_scissor(p->pass, (pawl_rect){(int32_t)p->word, 0, INT32_MAX, 1});
    for (uint32_t i = 0; i <= 200; i++) paint(p->pass, p->pipeline, RGBA(p->word, i, 0, 255));
    p->statuses[0] = pawl_pass_end(p->pass);
    return NULL;
}

static void *submit(void *user) {
    struct peer *p = user;
    p->statuses[0] = pawl_frame_submit(p->frame, NULL);
    return NULL;
}

PLAIN_TEST(threads_fill_one_pass_and_yet_another_submits_it) {
    enum { PARTS = 8 };
    gpu = make_shared_device();
    const pawl_texture target = make_target(gpu, RGBA8, PARTS, 1);
    const pawl_pipeline painter = make_painter(gpu, NULL);
    struct peer peers[PARTS] = {0}, submitter = {.frame = pawl_frame_begin(gpu)};
    const pawl_pass pass = begin_drawing(submitter.frame, target);
    pawl_pass parts[PARTS];
    assert_ok(pawl_pass_split(pass, PARTS, parts));
    for (uint32_t i = PARTS; i--;) {
        peers[i] = (struct peer){.pass = parts[i], .pipeline = painter, .word = i};
        start(&peers[i], paint_part);
    }
    for (uint32_t i = 0; i < PARTS; i++) join(&peers[i]);
    assert_ok(pawl_pass_end(pass));
    const pawl_ticket ticket = pawl_read_texture(submitter.frame, pawl_whole(target, 0));
    start(&submitter, submit);
    uint32_t pixels[PARTS];
    assert_ok(pawl_ticket_read(ticket, pixels, sizeof pixels, PAWL_FOREVER));
    join(&submitter);
    for (uint32_t i = 0; i < PARTS; i++) assert_int_equal(pixels[i], RGBA(i, 200, 0, 255));
    assert_ok(pawl_device_destroy(gpu));
}

static void *wait_for_ticket(void *user) {
    struct peer *p = user;
    pawl_set_error_handler((pawl_error_handler){0});
    p->taken++;
    p->statuses[0] = pawl_ticket_read(p->ticket, &p->word, sizeof p->word, PAWL_FOREVER);
    return NULL;
}

PLAIN_TEST(wait_for_a_ticket_holds_up_no_other_thread_and_ends_with_its_frame) {
    const pawl_status expected[] = {PAWL_OK, PAWL_ERROR_STATE, PAWL_ERROR_LOST};
    for (size_t way = 0; way < LENGTH(expected); way++) {
        gpu = make_shared_device();
        const pawl_frame frame = pawl_frame_begin(gpu);
        struct peer p = {.ticket = pawl_read_buffer(frame, make_word(gpu, 7), 0, 4)};
        start(&p, wait_for_ticket);
        await_step(&p);
        assert_int_equal(read_word(make_word(gpu, 1), 0), 1);
        assert_ok(way == 0   ? pawl_frame_submit(frame, NULL)
                  : way == 1 ? pawl_frame_discard(frame)
                             : pawl_device_lose(gpu));
        join(&p);
        assert_int_equal(p.statuses[0], expected[way]);
        assert_int_equal(p.word, way == 0 ? 7 : 0);
        assert_ok(pawl_device_destroy(gpu));
    }
}

/* Stops the thread that makes a shader at its first request for the module's bytes. */
static void *stall_on_module(void *memory, size_t size, void *user) {
    if (size == step_comp.spirv_size && !((struct peer *)user)->taken) finish_step(user);
    const pawl_allocator heap = counted_heap();
    return heap.resize(memory, size, heap.user);
}

static void *make_step_shader(void *user) {
    struct peer *p = user;
    p->word = pawl_shader_create(p->gpu, &step_comp).id != 0;
    return NULL;
}

PLAIN_TEST(thread_that_validates_a_shader_holds_up_no_other) {
    struct peer p = {0};
    gpu = p.gpu = new_device(.shared = true, .allocator = {stall_on_module, &p});
    start(&p, make_step_shader);
    await_step(&p);
    assert_int_equal(read_word(make_word(gpu, 5), 0), 5);
    join(&p);
    assert_true(p.word);
    assert_ok(pawl_device_destroy(gpu));
}

static void pause_in_callback(pawl_status status, const void *bytes, size_t size, void *user) {
    (void)status, (void)bytes, (void)size;
    finish_step(user);
    usleep(20000);
    ((struct peer *)user)->word = 1;
}

static void *poll_device(void *user) {
    struct peer *p = user;
    p->statuses[0] = pawl_device_poll(p->gpu);
    return NULL;
}

PLAIN_TEST(callbacks_run_one_at_a_time_outside_the_lock_and_a_cancel_waits_for_its_own) {
    struct peer p = {.gpu = gpu = make_shared_device()};
    struct heard *second = new_listener();
    p.ticket = ready_ticket(make_word(gpu, 1));
    pawl_ticket_then(p.ticket, pause_in_callback, &p);
    start(&p, poll_device);
    await_step(&p);
    pawl_ticket_then(ready_ticket(make_word(gpu, 2)), hear_result, second);
    assert_ok(pawl_device_poll(gpu));
    assert_int_equal(second->calls, 0);
    p.allowed++;
    assert_ok(pawl_ticket_cancel(p.ticket));
    assert_int_equal(p.word, 1);
    join(&p);
    assert_int_equal(second->word, 2);
    assert_ok(pawl_device_destroy(gpu));
}

#ifndef _WIN32
static void write_to_pipe(void *user) { (void)!write(((const int *)user)[1], "", 1); }

PLAIN_TEST(waker_tells_an_event_loop_when_to_poll) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_none(new_device(.waker = {write_to_pipe, ends}), "device.confined");
    gpu = new_device(.shared = true, .waker = {write_to_pipe, ends});
    struct pollfd readable = {ends[0], POLLIN};
    for (uint32_t round = 0; round < 3; round++) {
        struct heard *heard = new_listener();
        const pawl_frame frame = pawl_frame_begin(gpu);
        pawl_ticket_then(pawl_read_buffer(frame, make_word(gpu, round), 0, 4), hear_result, heard);
        assert_int_equal(poll(&readable, 1, 10), 0);
        assert_ok(round < 2 ? pawl_frame_submit(frame, NULL) : pawl_frame_discard(frame));
        assert_int_equal(poll(&readable, 1, 60000), 1);
        assert_int_equal(read(ends[0], (char[8]){0}, 8), 1);
        assert_ok(pawl_device_poll(gpu));
        assert_int_equal(heard->calls, 1);
    }
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_ticket running = pawl_read_buffer(frame, make_word(gpu, 4), 0, 4);
    assert_ok(pawl_frame_submit(frame, NULL));
    assert_int_equal(poll(&readable, 1, 10), 0);
    pawl_ticket_then(running, hear_result, new_listener()); /* before any call has seen the frame complete */
    assert_int_equal(poll(&readable, 1, 60000), 1);
    assert_int_equal(read(ends[0], (char[8]){0}, 8), 1);
    assert_ok(pawl_device_poll(gpu));
    const pawl_ticket ready = ready_ticket(make_word(gpu, 3));
    assert_int_equal(poll(&readable, 1, 10), 0);
    pawl_ticket_then(ready, hear_result, new_listener());
    assert_int_equal(poll(&readable, 1, 60000), 1);
    assert_ok(pawl_device_destroy(gpu));
    close(ends[0]);
    close(ends[1]);
}
#endif

static void note_error(const pawl_error *error, void *user) {
    snprintf(((struct peer *)user)->rule, sizeof((struct peer *)user)->rule, "%s", error->rule);
}

static void *make_empty_buffer(void *user) {
    const pawl_device gpu = ((struct peer *)user)->gpu;
    new_buffer(.size = 0);
    return NULL;
}

PLAIN_TEST(process_handler_serves_the_threads_that_set_none) {
    struct peer p = {.gpu = gpu = make_shared_device()};
    const pawl_error_handler before = pawl_set_process_error_handler((pawl_error_handler){note_error, &p});
    assert_none(new_sampler(.anisotropy = 17), "argument.range");
    assert_string_equal(p.rule, "");
    start(&p, make_empty_buffer);
    join(&p);
    assert_true(pawl_set_process_error_handler(before).call == note_error);
    assert_string_equal(p.rule, "buffer.empty");
    assert_ok(pawl_device_destroy(gpu));
}

static void *destroy_device(void *user) {
    struct peer *p = user;
    pawl_set_error_handler((pawl_error_handler){0});
    p->statuses[0] = pawl_device_destroy(p->gpu);
    p->word = strstr(pawl_last_error().message, "`shared`") != NULL;
    return NULL;
}

PLAIN_TEST(confined_device_names_the_way_out_and_any_thread_destroys_it_once_detached) {
    struct peer p = {.gpu = pawl_device_create(NULL)};
    start(&p, destroy_device);
    join(&p);
    assert_int_equal(p.statuses[0], PAWL_ERROR_THREAD);
    assert_true(p.word);
    assert_ok(pawl_device_detach(p.gpu));
    start(&p, destroy_device);
    join(&p);
    assert_ok(p.statuses[0]);
    assert_refused(pawl_device_attach(p.gpu), "handle.ended");
}

PLAIN_TEST(creation_that_fails_on_one_thread_spoils_no_frame_of_another) {
    struct peer p = {.gpu = gpu = make_shared_device()};
    p.pipeline = make_shower(gpu, NULL);
    p.target = make_target(gpu, RGBA8, 1, 1);
    p.texture = make_solid(gpu, 1, 1, GREEN);
    const pawl_error_handler handler = pawl_set_error_handler((pawl_error_handler){0});
    const pawl_sampler failed = new_sampler(.anisotropy = 17);
    pawl_set_error_handler(handler);
    start(&p, show_with_a_pause);
    join(&p);
    assert_ok(p.statuses[2]);
    assert_texture_is(p.target, GREEN);
    REFUSED_IN_RENDER(p.target, "handle.none", pawl_bind_pipeline(pass, p.pipeline),
                      pawl_bind_texture(pass, 2, p.texture, failed));
    assert_ok(pawl_device_destroy(gpu));
}

static void *copy_with_a_pause(void *user) {
    struct peer *p = user;
    p->pass = pawl_copy_begin(p->frame, NULL);
    p->statuses[0] = pawl_fill_buffer(p->pass, p->buffer, 0, 4, 1);
    finish_step(p);
    return NULL;
}

PLAIN_TEST(discarded_frame_uses_no_host_memory_and_a_thread_may_exit_in_its_pass) {
    const size_t blocks = heap_live_blocks();
    gpu = make_shared_device();
    struct peer p = {.frame = pawl_frame_begin(gpu)};
    p.buffer = new_buffer(.size = 4, .usage = PAWL_BUFFER_MAP_READ, .host = &p.word);
    start(&p, copy_with_a_pause);
    await_step(&p);
    assert_ok(p.statuses[0]);
    assert_ok(pawl_frame_discard(p.frame));
    assert_ok(pawl_buffer_destroy(p.buffer));
    assert_int_equal(drop_errors(), 0);
    assert_ok(pawl_device_destroy(gpu));
    join(&p);
    assert_int_equal(heap_live_blocks(), blocks);
}

static void destroy_own_device(uint64_t id, bool is_texture, bool writes, void *user) {
    (void)is_texture, (void)writes, (void)id;
    pawl_device_destroy(*(pawl_device *)user);
}

PLAIN_TEST(function_that_hears_of_uses_may_destroy_the_device) {
    gpu = make_shared_device();
    const pawl_frame frame = pawl_frame_begin(gpu);
    pawl_read_buffer(frame, make_word(gpu, 1), 0, 4);
    assert_refused(pawl_frame_uses(frame, &(uint64_t){0}, destroy_own_device, &gpu), "handle.ended");
}

static void *await_late(void *user) {
    struct peer *p = user;
    p->statuses[0] = pawl_ticket_then(p->ticket, hear_result, p->heard);
    return NULL;
}

static void finish_by_way_of_a_peer(void *state) {
    start(*(struct peer **)state, await_late);
    join(*(struct peer **)state);
}

PLAIN_TEST(callback_that_is_asked_for_while_the_device_is_destroyed_still_comes) {
    static const pawl_class type = {"pause", sizeof(struct peer *), finish_by_way_of_a_peer};
    gpu = make_shared_device();
    struct peer p = {.ticket = ready_ticket(make_word(gpu, 1)), .heard = new_listener()};
    *(struct peer **)pawl_object_create("test", gpu, &type, &(uint64_t){0}) = &p;
    assert_ok(pawl_device_destroy(gpu));
    assert_ok(p.statuses[0]);
    assert_int_equal(p.heard->calls, 1);
    assert_int_equal(p.heard->status, PAWL_ERROR_LOST);
}
