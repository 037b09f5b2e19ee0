/* Threads claim pieces from a counter, so the caller starts at once, and a worker that wakes late finds nothing to do
 * and is not waited for. */
#include "util/crew.h"

#include "util/clock.h"
#include "util/lock.h"
#include "util/thread.h"

#include <stdatomic.h>

enum {
    DEFAULT_THREADS = 8, /* more gain little: memory is the limit */
    MAX_THREADS = 32,    /* counting the caller */
    SPIN_NS = 50000,
};

/* Wakes one thread, without a system call while that thread is still spinning. */
struct bell {
    atomic_bool rung, asleep;
    struct monitor *monitor;
};

struct worker {
    struct crew *crew;
    struct thread *thread;
    struct bell start;
    char padding[LINE_BYTES]; /* each worker spins on a cache line of its own */
};

struct crew {
    pawl_allocator heap;
    const char *name;
    uint32_t size, worker_count, max_workers;
    atomic_bool stopping;
    atomic_bool in_use; /* by a caller, who alone may touch the workers and begin a task */
    /* The task. It stays as it is while any piece is unfinished, so whoever holds a piece may read it. */
    void (*work)(void *task, struct turn *turn);
    void *task;
    size_t piece_count;
    atomic_int_least64_t unclaimed; /* which falls below 0 as threads come too late */
    atomic_size_t unfinished;
    struct bell finished;
    struct worker workers[];
};

static void ring(struct bell *bell) {
    bell->rung = true;
    if (!bell->asleep) return;
    monitor_enter(bell->monitor); /* the sleeper has now either seen `rung` or begun to wait */
    monitor_leave(bell->monitor);
    monitor_wake_all(bell->monitor);
}

static void await_ring(struct bell *bell) {
    for (uint64_t deadline = clock_ns() + SPIN_NS; !bell->rung && clock_ns() < deadline;) cpu_relax();
    if (atomic_exchange(&bell->rung, false)) return;
    monitor_enter(bell->monitor);
    bell->asleep = true;
    while (!atomic_exchange(&bell->rung, false)) monitor_wait(bell->monitor, UINT64_MAX);
    bell->asleep = false;
    monitor_leave(bell->monitor);
}

bool crew_next(struct turn *turn) {
    if (!turn->crew) return ++turn->piece < turn->piece_count;
    const int64_t remaining = atomic_fetch_sub(&turn->crew->unclaimed, 1);
    if (remaining <= 0) return false;
    turn->piece = turn->crew->piece_count - (size_t)remaining;
    turn->taken++;
    return true;
}

/* True when that finished the task. */
static bool take_turn(struct crew *crew) {
    struct turn turn = {.crew = crew};
    if (!crew_next(&turn)) return false;
    crew->work(crew->task, &turn);
    return atomic_fetch_sub(&crew->unfinished, turn.taken) == turn.taken;
}

static void serve(void *user) {
    struct worker *worker = user;
    struct crew *crew = worker->crew;
    for (await_ring(&worker->start); !crew->stopping; await_ring(&worker->start))
        if (take_turn(crew)) ring(&crew->finished);
}

static bool add_worker(struct crew *crew) {
    struct worker *worker = &crew->workers[crew->worker_count];
    worker->crew = crew;
    worker->start.monitor = monitor_create(&crew->heap);
    if (worker->start.monitor) worker->thread = thread_start(&crew->heap, crew->name, serve, worker);
    if (worker->thread) crew->worker_count++;
    else monitor_destroy(&crew->heap, worker->start.monitor);
    return worker->thread != NULL;
}

static void call_workers(struct crew *crew, uint64_t count) {
    for (uint32_t i = 0; i < count && i < crew->max_workers && crew->unclaimed > 0; i++) {
        if (i < crew->worker_count || add_worker(crew)) ring(&crew->workers[i].start);
        else crew->max_workers = i; /* trying again would slow every task */
    }
}

void crew_run(struct crew *crew, uint64_t threads, size_t pieces, void (*work)(void *task, struct turn *turn),
              void *task) {
    if (threads < 2 || atomic_exchange(&crew->in_use, true)) {
        work(task, &(struct turn){.piece_count = pieces});
        return;
    }
    crew->work = work;
    crew->task = task;
    crew->unfinished = crew->piece_count = pieces;
    crew->unclaimed = (int64_t)pieces;
    call_workers(crew, threads - 1);
    if (!take_turn(crew)) await_ring(&crew->finished);
    crew->in_use = false;
}

uint32_t crew_size(const struct crew *crew) { return crew->size; }

struct crew *crew_create(const pawl_allocator *heap, uint32_t threads, const char *name) {
    if (!threads) {
        const uint32_t cores = cpu_count() / 2;
        threads = MIN(MAX(cores, 1), DEFAULT_THREADS);
    }
    threads = MIN(threads, MAX_THREADS);
    struct crew *crew = mem_alloc(heap, 1, sizeof *crew + (threads - 1) * sizeof *crew->workers);
    if (!crew) return NULL;
    crew->heap = *heap;
    crew->name = name;
    crew->size = threads;
    crew->max_workers = threads - 1;
    crew->finished.monitor = monitor_create(heap);
    if (crew->finished.monitor) return crew;
    mem_free(heap, crew);
    return NULL;
}

void crew_destroy(struct crew *crew) {
    if (!crew) return;
    const pawl_allocator heap = crew->heap;
    crew->stopping = true;
    for (uint32_t i = 0; i < crew->worker_count; i++) ring(&crew->workers[i].start);
    for (uint32_t i = 0; i < crew->worker_count; i++) {
        thread_join(&heap, crew->workers[i].thread);
        monitor_destroy(&heap, crew->workers[i].start.monitor);
    }
    monitor_destroy(&heap, crew->finished.monitor);
    mem_free(&heap, crew);
}
