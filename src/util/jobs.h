/* Slow work, such as compiling, done on background threads. They start on first need and sleep when idle. Any thread
 * may call these functions. */
#ifndef PAWL_UTIL_JOBS_H
#define PAWL_UTIL_JOBS_H

#include "util/link.h"
#include "util/memory.h"

#include <stdatomic.h>

enum job_kind {
    JOB_ORDINARY,
    JOB_DUE,         /* by the next frame: it goes ahead of the others */
    JOB_SPECULATIVE, /* may never be needed: it goes last, and with no core to spare it stays queued until it is */
    JOB_KIND_COUNT,
};

/* Embedded in whatever it works on. Set `run` and maybe `kind`, and zero the rest. */
struct job {
    void (*run)(struct job *job);
    enum job_kind kind;
    struct link link;
    atomic_int state;
};

enum { JOB_IDLE, JOB_QUEUED, JOB_RUNNING, JOB_DONE };

struct jobs;
struct jobs *jobs_create(const pawl_allocator *heap, uint32_t max_threads);
void jobs_destroy(struct jobs *jobs); /* may be NULL; every job is done or cancelled */
/* Drops the queued jobs that are not due, and waits for the rest. */
void jobs_drain(struct jobs *jobs);
/* The threads take no more jobs. Waits until `deadline` for those that run; the rest run only if they are waited for.
 */
void jobs_stop(struct jobs *jobs, uint64_t deadline);

/* Jobs of a kind start oldest first. Where no thread can be had, this runs the job, unless it is speculative. */
void job_start(struct jobs *jobs, struct job *job);
/* Whether it was done by `deadline` on clock_ns. With UINT64_MAX, a job still in the queue runs on the caller. */
bool job_wait(struct jobs *jobs, struct job *job, uint64_t deadline);
bool jobs_have_due(const struct jobs *jobs);
/* The caller runs those of the kind that no thread has taken yet. */
void jobs_finish(struct jobs *jobs, enum job_kind kind);
/* For a frame that cannot go on without the job: starts it if need be, and waits. A wait counts as a stall. */
void job_need(struct jobs *jobs, struct job *job);
/* Afterwards no thread touches the job: it is idle or done. */
void job_cancel(struct jobs *jobs, struct job *job);
/* The same, but where the job is running it returns false at once. */
bool job_try_cancel(struct jobs *jobs, struct job *job);

/* For `compile_stalls` in the statistics. Call it wherever a frame's command or submit compiles, or waits for that. */
void jobs_count_stall(struct jobs *jobs);
uint64_t jobs_stalls(const struct jobs *jobs);

static inline bool job_done(struct job *job) {
    return atomic_load_explicit(&job->state, memory_order_acquire) == JOB_DONE;
}

#endif
