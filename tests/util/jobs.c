#include "util/jobs.h"

#include "counted_heap.h"
#include "util/clock.h"

#include <sched.h>

#define DISTANT_DEADLINE (UINT64_MAX - 1)

static atomic_int turns;

struct task {
    struct job job;
    atomic_bool held; /* it does not finish while this is set */
    int turn;         /* 0 until it has run */
};

static void run_task(struct job *job) {
    struct task *task = (struct task *)job;
    while (task->held) sched_yield();
    task->turn = ++turns;
}

/* Returns once a thread is stuck in `task`. */
static struct jobs *create_busy(struct counted_heap *counted, struct task *task) {
    struct jobs *jobs = jobs_create(&counted->heap, 1);
    task->job.run = run_task;
    task->held = true;
    job_start(jobs, &task->job);
    while (task->job.state != JOB_RUNNING) sched_yield();
    return jobs;
}

static void jobs_run_oldest_first_unless_cancelled(void **state) {
    struct task blocker = {0}, tasks[7] = {0};
    struct jobs *jobs = create_busy(*state, &blocker);
    for (size_t i = 0; i < COUNT(tasks); i++) {
        tasks[i].job.run = run_task;
        job_start(jobs, &tasks[i].job);
    }
    for (size_t i = 0; i < COUNT(tasks); i += 3) job_cancel(jobs, &tasks[i].job);
    blocker.held = false;
    assert_true(job_wait(jobs, &tasks[5].job, DISTANT_DEADLINE));
    assert_false(job_wait(jobs, &tasks[0].job, UINT64_MAX));
    jobs_destroy(jobs);
    const int order[COUNT(tasks)] = {0, 1, 2, 0, 3, 4, 0};
    for (size_t i = 0; i < COUNT(tasks); i++) {
        assert_int_equal(tasks[i].turn, order[i] ? blocker.turn + order[i] : 0);
        assert_int_equal(tasks[i].job.state, order[i] ? JOB_DONE : JOB_IDLE);
    }
}

static void only_an_endless_wait_runs_a_queued_job(void **state) {
    struct task blocker = {0}, task = {.job.run = run_task};
    struct jobs *jobs = create_busy(*state, &blocker);
    job_start(jobs, &task.job);
    assert_false(job_wait(jobs, &task.job, 0));
    assert_false(job_wait(jobs, &task.job, clock_ns() + 1000000));
    assert_true(job_wait(jobs, &task.job, UINT64_MAX));
    assert_false(job_done(&blocker.job));
    blocker.held = false;
    job_cancel(jobs, &blocker.job); /* too late, so it waits */
    assert_int_equal(blocker.turn, task.turn + 1);
    jobs_destroy(jobs);
}

static void speculative_job_goes_last_and_is_not_due(void **state) {
    struct task blocker = {0}, guess = {.job = {.run = run_task, .kind = JOB_SPECULATIVE}};
    struct task plain = {.job.run = run_task}, due = {.job = {.run = run_task, .kind = JOB_DUE}};
    struct jobs *jobs = create_busy(*state, &blocker);
    job_start(jobs, &guess.job);
    job_start(jobs, &plain.job);
    job_start(jobs, &due.job);
    jobs_finish(jobs, JOB_DUE);
    assert_true(job_done(&due.job));
    assert_false(job_done(&guess.job));
    blocker.held = false;
    assert_true(job_wait(jobs, &plain.job, DISTANT_DEADLINE));
    jobs_finish(jobs, JOB_SPECULATIVE);
    assert_int_equal(guess.turn, plain.turn + 1);
    jobs_destroy(jobs);
}

static void stopped_threads_end_their_job_and_take_no_other(void **state) {
    struct task blocker = {0}, task = {.job.run = run_task};
    struct jobs *jobs = create_busy(*state, &blocker);
    job_start(jobs, &task.job);
    jobs_stop(jobs, 0);
    blocker.held = false;
    jobs_stop(jobs, DISTANT_DEADLINE);
    assert_true(job_done(&blocker.job));
    assert_int_equal(task.job.state, JOB_QUEUED);
    assert_true(job_wait(jobs, &task.job, UINT64_MAX));
    jobs_destroy(jobs);
}

static void job_runs_at_once_without_a_thread(void **state) {
    struct counted_heap *counted = *state;
    for (uint32_t threads = 0; threads < 2; threads++) {
        counted->allowed = SIZE_MAX;
        struct jobs *jobs = jobs_create(&counted->heap, threads);
        if (threads) counted->allowed = 0;
        struct task task = {.job.run = run_task};
        job_start(jobs, &task.job);
        assert_true(job_done(&task.job));
        assert_int_not_equal(task.turn, 0);
        jobs_destroy(jobs);
    }
    counted->allowed = counted->requests + 1;
    assert_null(jobs_create(&counted->heap, 1));
}

static void many_jobs_each_run_once(void **state) {
    struct counted_heap *counted = *state;
    struct jobs *jobs = jobs_create(&counted->heap, 4);
    struct task tasks[500] = {0};
    turns = 0;
    for (size_t i = 0; i < COUNT(tasks); i++) {
        tasks[i].job.run = run_task;
        job_start(jobs, &tasks[i].job);
    }
    for (size_t i = COUNT(tasks); i--;) assert_true(job_wait(jobs, &tasks[i].job, UINT64_MAX) && tasks[i].turn);
    jobs_destroy(jobs);
    assert_int_equal(turns, COUNT(tasks));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        COUNTED_TEST(jobs_run_oldest_first_unless_cancelled),
        COUNTED_TEST(only_an_endless_wait_runs_a_queued_job),
        COUNTED_TEST(speculative_job_goes_last_and_is_not_due),
        COUNTED_TEST(stopped_threads_end_their_job_and_take_no_other),
        COUNTED_TEST(job_runs_at_once_without_a_thread),
        COUNTED_TEST(many_jobs_each_run_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
