#include "util/jobs.h"

#include "util/clock.h"
#include "util/lock.h"
#include "util/thread.h"

struct jobs {
    pawl_allocator heap;
    _Atomic uint64_t stalls;
    _Atomic uint32_t unfinished_due;
    struct monitor *monitor; /* guards the fields up to `stopping`, and each change of a job's state */
    struct link queue, due_queue;
    uint32_t unfinished; /* queued or running */
    bool stopping;
    uint32_t thread_count, max_threads;
    struct thread *threads[];
};

/* Once a job is done its owner may free it, so this is the last touch. */
static void set_state(struct job *job, int state) { atomic_store_explicit(&job->state, state, memory_order_release); }

static struct job *oldest(struct link *queue) { return CONTAINER_OF(queue->next, struct job, link); }

static void end_job(struct jobs *jobs, struct job *job, int state) {
    const bool is_due = job->is_due;
    jobs->unfinished--;
    set_state(job, state);
    jobs->unfinished_due -= is_due;
    monitor_wake_all(jobs->monitor);
}

static void drop_queued(struct jobs *jobs, struct job *job) {
    link_remove(&job->link);
    end_job(jobs, job, JOB_IDLE);
}

/* Called, and returns, inside the monitor. */
static void run_queued(struct jobs *jobs, struct job *job) {
    link_remove(&job->link);
    set_state(job, JOB_RUNNING);
    monitor_leave(jobs->monitor);
    job->run(job);
    monitor_enter(jobs->monitor);
    end_job(jobs, job, JOB_DONE);
}

static void serve(void *user) {
    struct jobs *jobs = user;
    monitor_enter(jobs->monitor);
    while (!jobs->stopping) {
        if (!link_is_alone(&jobs->due_queue)) run_queued(jobs, oldest(&jobs->due_queue));
        else if (!link_is_alone(&jobs->queue)) run_queued(jobs, oldest(&jobs->queue));
        else monitor_wait(jobs->monitor, UINT64_MAX);
    }
    monitor_leave(jobs->monitor);
}

struct jobs *jobs_create(const pawl_allocator *heap, uint32_t max_threads) {
    max_threads = MIN(max_threads, cpu_count());
    struct jobs *jobs = mem_alloc(heap, 1, sizeof *jobs + max_threads * sizeof(struct thread *));
    if (!jobs) return NULL;
    jobs->heap = *heap;
    link_init(&jobs->queue);
    link_init(&jobs->due_queue);
    jobs->max_threads = max_threads;
    jobs->monitor = monitor_create(heap);
    if (jobs->monitor) return jobs;
    mem_free(heap, jobs);
    return NULL;
}

void jobs_drain(struct jobs *jobs) {
    monitor_enter(jobs->monitor);
    while (!link_is_alone(&jobs->queue)) drop_queued(jobs, oldest(&jobs->queue));
    while (jobs->unfinished) monitor_wait(jobs->monitor, UINT64_MAX);
    monitor_leave(jobs->monitor);
}

void jobs_destroy(struct jobs *jobs) {
    if (!jobs) return;
    const pawl_allocator heap = jobs->heap;
    monitor_enter(jobs->monitor);
    jobs->stopping = true;
    while (!link_is_alone(&jobs->queue)) drop_queued(jobs, oldest(&jobs->queue));
    monitor_leave(jobs->monitor);
    monitor_wake_all(jobs->monitor);
    for (uint32_t i = 0; i < jobs->thread_count; i++) thread_join(&heap, jobs->threads[i]);
    monitor_destroy(&heap, jobs->monitor);
    mem_free(&heap, jobs);
}

void job_start(struct jobs *jobs, struct job *job) {
    monitor_enter(jobs->monitor);
    link_append(job->is_due ? &jobs->due_queue : &jobs->queue, &job->link);
    jobs->unfinished_due += job->is_due;
    set_state(job, JOB_QUEUED);
    if (++jobs->unfinished > jobs->thread_count && jobs->thread_count < jobs->max_threads) {
        struct thread *thread = thread_start(&jobs->heap, "pawl-job", serve, jobs);
        if (thread) jobs->threads[jobs->thread_count++] = thread;
    }
    if (!jobs->thread_count) run_queued(jobs, job);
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

bool jobs_have_due(const struct jobs *jobs) { return jobs->unfinished_due; }

void jobs_finish_due(struct jobs *jobs) {
    if (!jobs_have_due(jobs)) return;
    monitor_enter(jobs->monitor);
    while (jobs->unfinished_due) {
        if (!link_is_alone(&jobs->due_queue)) run_queued(jobs, oldest(&jobs->due_queue));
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
