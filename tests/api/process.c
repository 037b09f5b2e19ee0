/* The end of the process, and forks. Each case runs in a child, and this program itself makes no device. */
#include "common.h"

#include "step.comp.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SECONDS_TO_HANG = 60 };

/* False if the child crashed, hung or exited with another status than 0. */
static bool succeeds_in_child(void (*run)(void)) {
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGSEGV, SIG_DFL);
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        alarm(SECONDS_TO_HANG);
        run();
        exit(0);
    }
    int status = -1;
    return waitpid(child, &status, 0) == child && status == 0;
}

static pawl_device global_device;
static pawl_texture global_target;

/* The driver is left compiling, and has compiled before: it makes some of its globals only then. */
static void start_drawing(void) {
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    const pawl_device gpu = global_device = pawl_device_create(NULL);
    global_target = make_target(gpu, RGBA8, 512, 512);
    IN_RENDER(global_target, paint(pass, make_painter(gpu, NULL), RED));
    settle(gpu);
    IN_RENDER(global_target, show(pass, make_shower(gpu, NULL), make_solid(gpu, 1, 1, GREEN)));
}

static void destroy_globals(void) {
    if (pawl_texture_destroy(global_target) != PAWL_OK || pawl_device_destroy(global_device) != PAWL_OK) _exit(1);
}

static void start_with_a_destructor(void) {
    assert_int_equal(atexit(destroy_globals), 0);
    start_drawing();
}

static void exit_now(const pawl_error *error, void *user) {
    (void)error, (void)user;
    exit(0);
}

static void exit_from_a_handler(void) {
    start_with_a_destructor();
    pawl_set_error_handler((pawl_error_handler){exit_now, NULL});
    pawl_buffer_create(global_device, NULL);
    _exit(1);
}

static void *exit_thread(void *unused) {
    (void)unused;
    exit(0);
}

static void exit_from_another_thread(void) {
    start_drawing();
    const pawl_device gpu = global_device;
    for (int i = 0; i < 6; i++) settle(gpu);
    IN_RENDER(global_target,
              paint(pass, make_painter(gpu, &(pawl_pipeline_desc){.colors[0] = {RGBA8, PAWL_BLEND_ADD}}), RED));
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, exit_thread, NULL), 0);
    pthread_join(thread, NULL);
}

static void start_compiling(void) {
    start_with_a_destructor();
    const pawl_device gpu = global_device;
    for (int i = 0; i < 8; i++) assert_made(new_pipeline(.compute = make_shader(gpu, &step_comp), .background = true));
}

PLAIN_TEST(another_thread_may_end_the_process) { assert_true(succeeds_in_child(exit_from_another_thread)); }
PLAIN_TEST(process_may_exit_while_pipelines_compile) { assert_true(succeeds_in_child(start_compiling)); }
PLAIN_TEST(process_may_exit_while_frames_run) { assert_true(succeeds_in_child(start_drawing)); }
PLAIN_TEST(global_destructor_may_destroy_the_device) { assert_true(succeeds_in_child(start_with_a_destructor)); }
PLAIN_TEST(error_handler_may_end_the_process) { assert_true(succeeds_in_child(exit_from_a_handler)); }

static atomic_bool is_recording, is_validating, has_validated, has_exited;
static atomic_int late_status = -1;

static void *linger_on_module(void *memory, size_t size, void *user) {
    (void)user;
    if (size == step_comp.spirv_size && !atomic_exchange(&is_validating, true)) {
        usleep(100000);
        has_validated = true;
    }
    if (size) return realloc(memory, size);
    free(memory);
    return NULL;
}

static void *validate_a_shader(void *unused) {
    pawl_shader_create(global_device, &step_comp);
    return unused;
}

static void *record_across_the_exit(void *unused) {
    pawl_set_error_handler((pawl_error_handler){0});
    const pawl_pass pass = begin_drawing(pawl_frame_begin(global_device), global_target);
    for (is_recording = true; !has_exited;) usleep(200);
    late_status = (int)pawl_set_stencil_reference(pass, 1);
    return unused;
}

/* It runs after pawl's own exit handler, as a driver's destructors do. */
static void check_other_threads(void) {
    const bool had_validated = has_validated;
    for (has_exited = true; late_status < 0;) usleep(200);
    _exit(!had_validated || late_status != PAWL_ERROR_STATE);
}

static void start_other_threads(void) {
    assert_int_equal(atexit(check_other_threads), 0);
    global_device = new_device(.shared = true, .allocator = {linger_on_module, NULL});
    global_target = make_target(global_device, RGBA8, 1, 1);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, record_across_the_exit, NULL), 0);
    while (!is_recording) usleep(200);
    assert_int_equal(pthread_create(&thread, NULL, validate_a_shader, NULL), 0);
    while (!is_validating) usleep(200);
}

PLAIN_TEST(exit_waits_for_the_calls_of_other_threads_and_refuses_their_next) {
    assert_true(succeeds_in_child(start_other_threads));
}

static atomic_bool is_waking;

/* As a call into a virtual machine that has halted does. */
static void never_return(void *user) {
    (void)user;
    for (is_waking = true;;) pause();
}

static void ignore_loss(pawl_lost_reason reason, const char *message, void *user) {
    (void)reason, (void)message, (void)user;
}

static void start_waking(void (*wake)(void *user)) {
    global_device = new_device(.shared = true, .waker = {wake, NULL});
    assert_made(pawl_device_on_lost(global_device, ignore_loss, NULL));
    assert_ok(pawl_device_lose(global_device));
    while (!is_waking) usleep(200);
}

static void block_the_waker(void) {
    enum { SECONDS_BEFORE_EXIT_GIVES_UP = 10 };
    start_waking(never_return);
    alarm(SECONDS_BEFORE_EXIT_GIVES_UP - 1);
}

PLAIN_TEST(exit_does_not_wait_for_the_waker) { assert_true(succeeds_in_child(block_the_waker)); }

static void take_the_lock(void *unused) {
    (void)unused;
    pawl_device_features(global_device);
}

/* A virtual machine lets go of a thread in such a destructor, and may wait there for its other threads. */
static void set_a_destructor(void *user) {
    (void)user;
    pthread_key_t key;
    is_waking = pthread_key_create(&key, take_the_lock) == 0 && pthread_setspecific(key, &global_device) == 0;
}

static void destroy_after_waking(void) {
    start_waking(set_a_destructor);
    assert_ok(pawl_device_destroy(global_device));
}

PLAIN_TEST(wakers_thread_ends_outside_the_lock) { assert_true(succeeds_in_child(destroy_after_waking)); }

static pawl_ticket global_ticket;

static void use_the_parents_device(void) {
    uint32_t word;
    assert_refused(pawl_ticket_read(global_ticket, &word, sizeof word, PAWL_FOREVER), "device.forked");
    assert_none(pawl_frame_begin(global_device), "device.forked");
    assert_refused(pawl_device_attach(global_device), "device.forked");
    assert_refused(pawl_device_destroy(global_device), "device.forked");
    assert_texture_is(make_solid(pawl_device_create(NULL), 1, 1, BLUE), BLUE);
    assert_none(pawl_frame_begin(global_device), "device.forked");
    fflush(NULL);
    _exit(0);
}

static void fork_with_a_device(void) {
    start_drawing();
    const pawl_frame frame = pawl_frame_begin(global_device);
    global_ticket = pawl_read_texture(frame, box(global_target, 0, 0, 1, 1));
    assert_submits(frame);
    assert_true(succeeds_in_child(use_the_parents_device));
    assert_int_equal(ticket_word(global_ticket), GREEN);
    assert_ok(pawl_device_destroy(global_device));
}

PLAIN_TEST(forked_child_makes_its_own_device_and_only_the_parent_keeps_the_first) {
    assert_true(succeeds_in_child(fork_with_a_device));
}
