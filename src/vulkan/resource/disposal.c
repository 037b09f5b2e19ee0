#include "vulkan/resource/disposal.h"

#include "util/lock.h"

void vk_disposal_finish(struct backend_device *d) {
    if (!d->is_shared) return;
    monitor_enter(d->disposal->monitor);
    for (struct remains *remains = atomic_exchange(&d->disposal->waiting, NULL), *next; remains; remains = next) {
        next = remains->next;
        remains->destroy(d, remains);
    }
    monitor_leave(d->disposal->monitor);
}

static void run(struct job *job) {
    struct disposal *disposal = CONTAINER_OF(job, struct disposal, job);
    while (disposal->waiting) vk_disposal_finish(disposal->device);
}

void vk_disposal_resume(struct backend_device *d) {
    struct disposal *disposal = d->disposal;
    if (!disposal->waiting) return;
    spin_lock(&disposal->is_starting);
    if (disposal->job.state == JOB_IDLE || job_done(&disposal->job)) {
        disposal->job.run = run;
        job_start(d->jobs, &disposal->job);
    }
    spin_unlock(&disposal->is_starting);
}

void vk_dispose(struct backend_device *d, struct remains *remains) {
    if (!d->is_shared) {
        remains->destroy(d, remains);
        return;
    }
    remains->next = d->disposal->waiting;
    while (!atomic_compare_exchange_weak(&d->disposal->waiting, &remains->next, remains)) {
    }
    vk_disposal_resume(d);
}
