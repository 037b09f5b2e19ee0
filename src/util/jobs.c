#include "util/jobs.h"

#include "util/clock.h"
#include "util/lock.h"
#include "util/thread.h"

struct jobs {
    pawl_allocator heap;
    _Atomic uint64_t stalls;
    _Atomic uint32_t unfinished[JOB_KIND_COUNT]; /* queued or running */
    struct monitor *monitor; /* guards the fields up to `stopping`, and each change of a job's state */
    struct link queues[JOB_KIND_COUNT];
    uint32_t running;
    bool stopping;
    bool has_spare_core;
    uint32_t thread_count, max_threads;
    struct thread *threads[];
};

/* Once a job is done its owner may free it, so this is the last touch. */
static void set_state(struct job *job, int state) { atomic_store_explicit(&job->state, state, memory_order_release); }

/* NULL if none of the kind is queued. */
static struct job *oldest(struct jobs *jobs, enum job_kind kind) {
    struct link *queue = &jobs->queues[kind];
    return link_is_alone(queue) ? NULL : CONTAINER_OF(ASSUME_NONZERO(queue->next), struct job, link);
}

static void end_job(struct jobs *jobs, struct job *job, int state) {
    const enum job_kind kind = job->kind;
    set_state(job, state);
    jobs->unfinished[kind]--;
    monitor_wake_all(jobs->monitor);
}

static void drop_queued(struct jobs *jobs, struct job *job) {
    link_remove(&job->link);
    end_job(jobs, job, JOB_IDLE);
}

static void drop_all_but_due(struct jobs *jobs) {
    for (struct job *job; (job = oldest(jobs, JOB_ORDINARY)) || (job = oldest(jobs, JOB_SPECULATIVE));)
        drop_queued(jobs, job);
}

/* Called, and returns, inside the monitor. */
static void run_queued(struct jobs *jobs, struct job *job) {
    link_remove(&job->link);
    set_state(job, JOB_RUNNING);
    jobs->running++;
    monitor_leave(jobs->monitor);
    job->run(job);
    monitor_enter(jobs->monitor);
    jobs->running--;
    end_job(jobs, job, JOB_DONE);
}

static void serve(void *user) {
    struct jobs *jobs = user;
    monitor_enter(jobs->monitor);
    while (!jobs->stopping) {
        struct job *job = oldest(jobs, JOB_DUE);
        if (!job) job = oldest(jobs, JOB_ORDINARY);
        if (!job && jobs->has_spare_core) job = oldest(jobs, JOB_SPECULATIVE);
        if (job) run_queued(jobs, job);
        else monitor_wait(jobs->monitor, UINT64_MAX);
    }
    monitor_leave(jobs->monitor);
}

struct jobs *jobs_create(const pawl_allocator *heap, uint32_t max_threads) {
    const uint32_t cores = cpu_count();
    max_threads = MIN(max_threads, cores);
    struct jobs *jobs = mem_alloc(heap, 1, sizeof *jobs + max_threads * sizeof(struct thread *));
    if (!jobs) return NULL;
    jobs->heap = *heap;
    for (size_t i = 0; i < JOB_KIND_COUNT; i++) link_init(&jobs->queues[i]);
    jobs->has_spare_core = cores > 1;
    jobs->max_threads = max_threads;
    jobs->monitor = monitor_create(heap);
    if (jobs->monitor) return jobs;
    mem_free(heap, jobs);
    return NULL;
}

void jobs_drain(struct jobs *jobs) {
    monitor_enter(jobs->monitor);
    drop_all_but_due(jobs);
    while (jobs->running || jobs_have_due(jobs)) monitor_wait(jobs->monitor, UINT64_MAX);
    monitor_leave(jobs->monitor);
}

void jobs_stop(struct jobs *jobs, uint64_t deadline) {
    monitor_enter(jobs->monitor);
    jobs->stopping = true;
    while (jobs->running && clock_ns() < deadline) monitor_wait(jobs->monitor, deadline);
    monitor_leave(jobs->monitor);
}

void jobs_destroy(struct jobs *jobs) {
    if (!jobs) return;
    const pawl_allocator heap = jobs->heap;
    monitor_enter(jobs->monitor);
    jobs->stopping = true;
    drop_all_but_due(jobs);
    monitor_leave(jobs->monitor);
    monitor_wake_all(jobs->monitor);
    for (uint32_t i = 0; i < jobs->thread_count; i++) thread_join(&heap, jobs->threads[i]);
    monitor_destroy(&heap, jobs->monitor);
    mem_free(&heap, jobs);
}

void job_start(struct jobs *jobs, struct job *job) {
    monitor_enter(jobs->monitor);
    link_append(&jobs->queues[job->kind], &job->link);
    jobs->unfinished[job->kind]++;
    set_state(job, JOB_QUEUED);
    const uint32_t wanted = jobs->unfinished[JOB_ORDINARY] + jobs->unfinished[JOB_DUE] +
                            (jobs->has_spare_core ? jobs->unfinished[JOB_SPECULATIVE] : 0);
    if (wanted > jobs->thread_count && jobs->thread_count < jobs->max_threads) {
        struct thread *thread = thread_start(&jobs->heap, "pawl-job", serve, jobs);
        if (thread) jobs->threads[jobs->thread_count++] = thread;
    }
    if (!jobs->thread_count && job->kind != JOB_SPECULATIVE) run_queued(jobs, job);
    monitor_leave(jobs->monitor);
    monitor_wake_all(jobs->monitor);
}

bool job_wait(struct jobs *jobs, struct job *job, uint64_t deadline) {
    if (job_done(job)) return true;
    monitor_enter(jobs->monitor);
    if (deadline == UINT64_MAX && job->state == JOB_QUEUED) run_queued(jobs, job);
    while ((job->state == JOB_QUEUED || job->state == JOB_RUNNING) && clock_ns() < deadline)
        monitor_wait(jobs->monitor, deadline);
    monitor_leave(jobs->monitor);
    return job_done(job);
}

bool jobs_have_due(const struct jobs *jobs) { return jobs->unfinished[JOB_DUE]; }

void jobs_finish(struct jobs *jobs, enum job_kind kind) {
    if (!jobs->unfinished[kind]) return;
    monitor_enter(jobs->monitor);
    while (jobs->unfinished[kind]) {
        struct job *job = oldest(jobs, kind);
        if (job) run_queued(jobs, job);
        else monitor_wait(jobs->monitor, UINT64_MAX);
    }
    monitor_leave(jobs->monitor);
}

void job_need(struct jobs *jobs, struct job *job) {
    if (job_done(job)) return;
    jobs_count_stall(jobs);
    if (job->state == JOB_IDLE) job_start(jobs, job);
    job_wait(jobs, job, UINT64_MAX);
}

bool job_try_cancel(struct jobs *jobs, struct job *job) {
    monitor_enter(jobs->monitor);
    if (job->state == JOB_QUEUED) drop_queued(jobs, job);
    const bool runs = job->state == JOB_RUNNING;
    monitor_leave(jobs->monitor);
    return !runs;
}

void job_cancel(struct jobs *jobs, struct job *job) {
    if (!job_try_cancel(jobs, job)) job_wait(jobs, job, UINT64_MAX);
}

void jobs_count_stall(struct jobs *jobs) { jobs->stalls++; }

uint64_t jobs_stalls(const struct jobs *jobs) { return jobs->stalls; }
