#include "harness/crew.h"

#include "harness/support.h"

#include <sched.h>
#include <stdatomic.h>

enum { CACHE_LINES = 128, SPINS_BEFORE_YIELD = 1 << 16 };

static struct member {
    _Alignas(CACHE_LINES) _Atomic(crew_job *) job; /* NULL once it is done */
    uint32_t n;
    double busy;
    pthread_t thread;
} members[CREW];
static uint32_t size = 1;
static double recording;

/* Yielding lets the crew run on a machine with fewer cores than threads. */
static void await_state(struct member *member, bool has_job) {
    for (uint64_t spins = 0; (member->job != NULL) != has_job; spins++) {
        if (spins > SPINS_BEFORE_YIELD) sched_yield();
#ifdef __x86_64__
        __builtin_ia32_pause();
#endif
    }
}

static void *serve(void *user) {
    for (struct member *member = user;; member->job = NULL) {
        await_state(member, true);
        const double start = now();
        member->job((uint32_t)(member - members), member->n);
        member->busy += now() - start;
    }
    return NULL;
}

void start_crew(uint32_t threads) {
    for (; size < threads; size++) members[size].thread = start_thread(serve, &members[size]);
}

static void hand_over(struct member *member, crew_job *job, uint32_t n) {
    member->n = n;
    member->job = job;
}

void run_on_crew(crew_job *job, uint32_t n) {
    for (uint32_t i = 1; i < size; i++) hand_over(&members[i], job, n);
    job(0, n);
    for (uint32_t i = 1; i < size; i++) await_state(&members[i], false);
}

void count_recording(double start) { recording += now() - start; }

void record_on_crew(crew_job *job, uint32_t n) {
    const double start = now();
    run_on_crew(job, n);
    count_recording(start);
}

void take_turns(crew_job *job, uint32_t n) {
    job(0, n);
    for (uint32_t i = 1; i < size; i++) {
        hand_over(&members[i], job, n);
        await_state(&members[i], false);
    }
}

double recording_time(void) { return recording; }

double spinning_time(void) {
    double sum = 0;
    for (uint32_t i = 1; i < size; i++) sum += thread_time(members[i].thread) - members[i].busy;
    return sum;
}
