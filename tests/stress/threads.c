/* Programs on several threads: one that moves to another thread for some steps, and several at once on one device.
 *
 * Each of those has a model of its own resources, and shares the pipelines and commons.c. Any thread may run any
 * callback, so races.c has those in place of the models. The first thread is an event loop, which only the waker stirs.
 * In half of the runs a program loses or destroys the device. Each goes on until its model is wrong, and its thread
 * then exits with passes open. */
#define _POSIX_C_SOURCE 200809L
#include "stress/model.h"
#include "util/clock.h"

#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <stdatomic.h>

enum fate { LASTS, IS_LOST, IS_DESTROYED };

static enum fate fate;
static atomic_bool is_doomed;
static atomic_long steps_to_doom, running;
static sem_t stirred;

/* A thread, and the program that it runs. */
struct runner {
    pthread_t thread;
    struct program program;
    struct world world;
    struct counts *counts, own_counts;
    jmp_buf way_out;
    bool has_left;
};

static _Thread_local struct runner *this_runner;

/* ---- Loss ---- */

static bool has_doom_begun(void) { return atomic_load_explicit(&is_doomed, memory_order_relaxed); }
bool may_be_destroyed_meanwhile(void) { return fate == IS_DESTROYED; }

bool comes_of_doom(const char *rule) {
    static const char *const rules[] = {"device.lost", "handle.ended", "handle.none", "ticket.state"};
    for (size_t i = 0; i < COUNT(rules); i++)
        if (starts_with(rule, rules[i])) return has_doom_begun();
    return false;
}

void leave_if_doomed(void) {
    if (this_runner && has_doom_begun()) longjmp(this_runner->way_out, 1);
}

static void doom(void) {
    atomic_store_explicit(&is_doomed, true, memory_order_relaxed);
    if ((fate == IS_LOST ? pawl_device_lose : pawl_device_destroy)(world.device) != PAWL_OK)
        fail("%s", pawl_last_error().message);
}

/* ---- Threads ---- */

void interleave(void) {
    static _Thread_local uint64_t calls;
    if (settings.threads && scramble(++calls) % 8 == 0) sleep_ns(1);
}

/* Gives the thread the runner's model while it does the work. */
static void work_as(struct runner *runner, void (*work)(const struct program *program)) {
    this_runner = runner;
    world = runner->world;
    counts = runner->counts;
    listen_for_errors();
    if (setjmp(runner->way_out) == 0) work(&runner->program);
    else runner->has_left = true;
    runner->world = world;
}

/* ---- A program that changes threads ---- */

/* A shared device stays where it is, but its open passes cannot move. */
static void let_go_of_device(void) {
    behave();
    LIVE(frame, frame, f) {
        if (world.shared) end_pass(f);
    }
    REQUIRE(!world.device.id || pawl_device_detach(world.device) == PAWL_OK);
}

static void take_device(void) { REQUIRE(!world.device.id || pawl_device_attach(world.device) == PAWL_OK); }

static void stand_in(const struct program *program) {
    take_device();
    run_steps(program->steps, program->count);
    let_go_of_device();
}

static void *run_stand_in(void *runner) {
    work_as(runner, stand_in);
    return NULL;
}

void op_change_thread(void) {
    if (world.callbacks || (this_runner && this_runner->counts != &this_runner->own_counts)) return;
    let_go_of_device();
    struct runner other = {.world = world, .counts = counts};
    const uint32_t steps = repeats(between(1, 12));
    generate_program(choose(), &other.program);
    other.program.count = steps;
    note("another thread takes over");
    if (pthread_create(&other.thread, NULL, run_stand_in, &other) != 0) fail("no thread can be started");
    pthread_join(other.thread, NULL);
    note("the first thread is back");
    world = other.world;
    REQUIRE(!other.has_left);
    take_device();
}

/* ---- Programs at once ---- */

void act_together(void) {
    if (fate != LASTS && atomic_fetch_sub_explicit(&steps_to_doom, 1, memory_order_relaxed) == 0) doom();
    if (one_in(5)) replace_common(below(COMMON_COUNT));
    if (one_in(settings.draws_nothing ? 16 : 256)) op_destroy_pipeline();
    if (one_in(8)) race_for_result();
    if (one_in(16)) race_in_parts();
}

static void stir(void *unused) {
    (void)unused;
    sem_post(&stirred);
}

static void *run_beside_others(void *runner) {
    work_as(runner, run_program);
    running--;
    stir(NULL);
    return NULL;
}

/* A wake-up that is lost shows as a hang. */
static void run_event_loop(void) {
    while (running || (callbacks_owed() && !has_doom_begun())) {
        sem_wait(&stirred);
        if (pawl_device_poll(world.device) != PAWL_OK && !has_doom_begun()) fail("%s", pawl_last_error().message);
    }
}

void run_together(uint64_t seed) {
    static struct runner runners[MAX_THREADS];
    struct runner *const end = runners + settings.threads;
    seed_choices(~seed, 0);
    REQUIRE(sem_init(&stirred, 0, 0) == 0);
    fate = ONE_OF(LASTS, LASTS, IS_LOST, IS_DESTROYED);
    is_doomed = false;
    steps_to_doom = below(settings.threads * MAX_STEPS / 3);
    running = settings.threads;
    create_device((pawl_waker){stir, NULL});
    create_commons();
    for (struct runner *runner = runners; runner < end; runner++) {
        *runner = (struct runner){.world = world, .counts = &runner->own_counts};
        generate_program(seed++, &runner->program);
        REQUIRE(pthread_create(&runner->thread, NULL, run_beside_others, runner) == 0);
    }
    run_event_loop();
    for (struct runner *runner = runners; runner < end; runner++) pthread_join(runner->thread, NULL);
    destroy_device();
    REQUIRE(callbacks_owed() == 0);
    sem_destroy(&stirred);
    for (struct runner *runner = runners; runner < end; runner++) {
        free_kept(&runner->world.kept);
        counts->calls += runner->counts->calls;
        counts->refusals += runner->counts->refusals;
        counts->callbacks += runner->counts->callbacks;
        counts->submits += runner->counts->submits;
        counts->bytes += runner->counts->bytes;
    }
    counts->programs += settings.threads;
}
