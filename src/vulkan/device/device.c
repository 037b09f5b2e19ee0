#include "vulkan/device/device.h"

void vk_name(const struct backend_device *d, VkObjectType type, uint64_t handle, const char *label) {
    if (LIKELY(!d->paths.names) || !label || !*label || !handle) return;
    const VkDebugUtilsObjectNameInfoEXT info = {TYPE(DEBUG_UTILS_OBJECT_NAME_INFO_EXT), .objectType = type,
                                                .objectHandle = handle, .pObjectName = label};
    UNDER_LOCK(d->vk.SetDebugUtilsObjectNameEXT(d->handle, &info));
}

bool vk_job_ready(struct backend_device *d, struct job *job) {
    if (job_done(job)) return true;
    if (d->paths.forced) job_need(d->jobs, job);
    else if (job->state == JOB_IDLE) job_start(d->jobs, job);
    return d->paths.forced;
}

static void lock(const struct backend_device *d) {
    if (d->adopted.lock_queue) d->adopted.lock_queue(d->adopted.user);
}

static VkResult unlock(const struct backend_device *d, VkResult result) {
    if (d->adopted.unlock_queue) d->adopted.unlock_queue(d->adopted.user);
    return result;
}

VkResult vk_timeline_create(const struct backend_device *d, VkSemaphore *timeline) {
    const VkSemaphoreTypeCreateInfo type = {TYPE(SEMAPHORE_TYPE_CREATE_INFO),
                                            .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo info = {TYPE(SEMAPHORE_CREATE_INFO), .pNext = &type};
    return CREATE(Semaphore, d, &info, timeline);
}

VkResult vk_timeline_wait(const struct backend_device *d, VkSemaphore timeline, uint64_t value, uint64_t timeout) {
    const VkSemaphoreWaitInfo info = {TYPE(SEMAPHORE_WAIT_INFO), .semaphoreCount = 1, .pSemaphores = &timeline,
                                      .pValues = &value};
    return d->vk.WaitSemaphores(d->handle, &info, timeout);
}

VkResult vk_timeline_reach(const struct backend_device *d, VkSemaphore timeline, uint64_t value, uint64_t timeout,
                           uint64_t *reached) {
    if (timeout) TRY(vk_timeline_wait(d, timeline, value, timeout));
    return d->vk.GetSemaphoreCounterValue(d->handle, timeline, reached);
}

VkResult vk_queue_submit(const struct backend_device *d, const VkSubmitInfo2 *info) {
    lock(d);
    return unlock(d, d->vk.QueueSubmit2(d->queue, 1, info, VK_NULL_HANDLE));
}

VkResult vk_queue_present(const struct backend_device *d, const VkPresentInfoKHR *info) {
    lock(d);
    return unlock(d, d->vk.QueuePresentKHR(d->queue, info));
}

/* A frame may wait on a semaphore that another thread will signal under the lock, so wait for frames before taking it.
 */
VkResult vk_queue_drain(const struct backend_device *d) {
    if (d->adopted.lock_queue) (void)vk_timeline_wait(d, d->timeline, d->enqueued, UINT64_MAX); /* a loss shows below */
    lock(d);
    return unlock(d, d->vk.QueueWaitIdle(d->queue));
}
