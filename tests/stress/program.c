#include "stress/model.h"

#include <string.h>

static const struct operation {
    void (*run)(void);
    uint32_t weight, rarity;
} operations[] = {
#define X(name, weight, rarity) {op_##name, weight, rarity},
    OPERATIONS(X)
#undef X
};

struct settings settings;
static struct counts first_counts;
_Thread_local struct counts *counts = &first_counts;

static _Thread_local struct choices {
    uint64_t state, misuse_state;
    bool may_misuse, brief;
} choices;

uint64_t scramble(uint64_t value) {
    value = (value ^ value >> 32) * UINT64_C(0xd6e8feb86659fd93);
    value = (value ^ value >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return value ^ value >> 32;
}

uint64_t choose(void) { return scramble(++choices.state); }
uint64_t choose_misuse(void) { return scramble(++choices.misuse_state); }

uint32_t repeats(uint32_t times) { return choices.brief ? MIN(times, 1) : times; }

uint64_t fork_choices(void) {
    const uint64_t resumed = ++choices.state;
    choices.state = scramble(resumed);
    return resumed;
}

void resume_choices(const uint64_t *state) { choices.state = *state; }

bool dare(uint32_t odds) {
    if (!choices.may_misuse || choose_misuse() % odds) return false;
    choices.may_misuse = false;
    return true;
}

void behave(void) { choices.may_misuse = false; }

void seed_choices(uint64_t seed, uint32_t manner) {
    choices =
        (struct choices){scramble(seed), scramble(~seed), manner & MISUSES && !settings.valid_only, manner & BRIEF};
}

/* Each program has a mix of its own, so that some dwell on what an even mix would seldom line up. */
void generate_program(uint64_t seed, struct program *program) {
    seed_choices(seed, 0);
    uint32_t ends[COUNT(operations)], total = 0;
    for (size_t i = 0; i < COUNT(operations); i++) {
        const uint32_t boost = ONE_OF(1, 1, 1, 4);
        ends[i] = total += one_in(operations[i].rarity) ? operations[i].weight * boost : 0;
    }
    const uint32_t misuse_odds = ONE_OF(2, 8, 32, 1000);
    program->count = between(20, MAX_STEPS);
    for (struct step *step = program->steps; step < program->steps + program->count; step++) {
        const uint32_t lot = below(total), step_seed = (uint32_t)choose();
        *step = (struct step){.manner = one_in(misuse_odds) ? MISUSES : 0};
        while (lot >= ends[step->operation]) step->operation++;
        memcpy(step->seed, &step_seed, sizeof step->seed);
    }
}

void run_steps(const struct step *steps, size_t count) {
    for (const struct step *step = steps; step < steps + count; step++) {
        uint32_t seed;
        memcpy(&seed, step->seed, sizeof seed);
        seed_choices(~(uint64_t)seed, 0);
        (settings.threads ? act_together : renew_device)();
        seed_choices(seed, step->manner);
        operations[step->operation % COUNT(operations)].run();
    }
}

void run_program(const struct program *program) {
    for (size_t i = 0; i < program->count; i++) {
        counts->steps_begun = i + 1;
        run_steps(&program->steps[i], 1);
    }
    seed_choices(0, 0);
    finish_world();
    counts->programs++;
}

void run_nested_steps(uint64_t seed) {
    const struct choices outer = choices;
    for (uint64_t left = seed % 4; left; left--) {
        seed_choices(seed + left, seed / 4 % 4 ? 0 : MISUSES);
        const struct operation *operation = &operations[below(COUNT(operations))];
        if (operation->rarity < 16 || one_in(operation->rarity)) operation->run();
    }
    choices = outer;
}
