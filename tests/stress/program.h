/* Random programs. A step is an operation and a seed, from which it makes its choices among whatever exists when it
 * runs. It makes what it needs and lacks, so any list of steps is a program, and stays one when some are left out. */
#ifndef PAWL_TESTS_STRESS_PROGRAM_H
#define PAWL_TESTS_STRESS_PROGRAM_H

#include "util/base.h"

#include <pawl/pawl.h>

/* Each operation, its weight, and in one of how many programs it occurs at all. */
#define OPERATIONS(X)          \
    X(create_buffer, 20, 1)    \
    X(destroy_buffer, 16, 2)   \
    X(map_buffer, 16, 2)       \
    X(create_texture, 20, 1)   \
    X(create_view, 16, 2)      \
    X(destroy_texture, 16, 2)  \
    X(replace_sampler, 4, 2)   \
    X(destroy_pipeline, 1, 16) \
    X(begin_frame, 12, 2)      \
    X(submit_frame, 48, 1)     \
    X(discard_frame, 6, 2)     \
    X(end_pass, 12, 2)         \
    X(wait_fence, 6, 2)        \
    X(group, 8, 3)             \
    X(write_buffer, 40, 2)     \
    X(fill_buffer, 20, 2)      \
    X(copy_buffer, 40, 2)      \
    X(write_texture, 30, 2)    \
    X(write_damage, 12, 2)     \
    X(copy_texture, 24, 2)     \
    X(copy_to_texture, 16, 2)  \
    X(copy_to_buffer, 16, 2)   \
    X(blit, 12, 2)             \
    X(dispatch, 60, 2)         \
    X(read_tables, 4, 2)       \
    X(begin_render, 30, 2)     \
    X(draw, 60, 2)             \
    X(split_pass, 16, 2)       \
    X(move_viewport, 10, 3)    \
    X(query_occlusion, 8, 3)   \
    X(record_bundle, 12, 2)    \
    X(draw_bundle, 20, 2)      \
    X(destroy_bundle, 4, 2)    \
    X(request_result, 40, 1)   \
    X(read_ticket, 30, 1)      \
    X(await_ticket, 16, 2)     \
    X(cancel_ticket, 8, 2)     \
    X(acquire_slot, 20, 2)     \
    X(enqueue_waiter, 10, 2)   \
    X(encode_slot, 30, 2)      \
    X(fill_slot, 10, 2)        \
    X(destroy_ring, 3, 2)      \
    X(observe_loss, 2, 2)      \
    X(cancel_watch, 4, 2)      \
    X(poll, 16, 1)             \
    X(improvise, 4, 3)         \
    X(trim, 3, 2)              \
    X(change_thread, 3, 4)     \
    X(lose_device, 3, 24)      \
    X(destroy_device, 3, 24)

#define X(name, weight, rarity) void op_##name(void);
OPERATIONS(X)
#undef X

enum {
    MISUSES = 1 << 0, /* it may get one thing wrong */
    BRIEF = 1 << 1,   /* it repeats nothing */
};

struct step {
    uint8_t operation;
    uint8_t manner;
    uint8_t seed[4];
};

enum { MAX_STEPS = 400, MAX_THREADS = 16 };

struct program {
    size_t count;
    struct step steps[MAX_STEPS];
};

struct settings {
    pawl_backend backend;
    bool valid_only;
    bool draws_nothing; /* the back end leaves memory alone, so no result is compared */
    bool validates;     /* with Vulkan's layer */
    bool tracing;
    uint32_t threads; /* that run programs at once on one shared device; 0: one program has its devices to itself */
};
extern struct settings settings;

struct counts {
    uint64_t programs, calls, refusals, callbacks, submits, bytes, devices, merged_draws;
    size_t steps_begun; /* of the current program */
};
extern _Thread_local struct counts *counts;

void generate_program(uint64_t seed, struct program *program);
/* Aborts when the library differs from the model. The device is kept for the next program. */
void run_program(const struct program *program);
/* The same for a part of one. */
void run_steps(const struct step *steps, size_t count);
/* Runs a program on each of `settings.threads` threads, on a new device. */
void run_together(uint64_t seed);
/* What a callback does. */
void run_nested_steps(uint64_t seed);

/* ---- The current step's choices ---- */

uint64_t scramble(uint64_t value);
void seed_choices(uint64_t seed, uint32_t manner);
uint64_t choose(void);
static inline uint32_t below(uint64_t bound) { return (uint32_t)(choose() % bound); }
static inline uint32_t between(uint32_t low, uint64_t high) { return low + below(high - low + 1); }
static inline bool one_in(uint32_t odds) { return below(odds) == 0; }
#define ONE_OF(...) ((const uint32_t[]){__VA_ARGS__}[below(sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))])

/* How many times to do something: `times`, unless the step is brief. */
uint32_t repeats(uint32_t times);

/* Choices made from here to the end of the block do not shift those after it, which helps shrinking. */
uint64_t fork_choices(void);
void resume_choices(const uint64_t *state);
#define SIDE_CHOICES __attribute__((cleanup(resume_choices), unused)) const uint64_t resumed = fork_choices()

/* True at most once in a step, and only in one that misuses. */
bool dare(uint32_t odds);
/* The rest of the step misuses nothing. */
void behave(void);
/* For the details of a misuse. */
uint64_t choose_misuse(void);

#endif
