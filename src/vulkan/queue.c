/* Every use of the queue, which the program's threads may share. */
#include "vulkan/device.h"

static void lock(const struct backend_device *d) {
    if (d->lock.take) d->lock.take(d->lock.user);
}

static VkResult unlock(const struct backend_device *d, VkResult result) {
    if (d->lock.give) d->lock.give(d->lock.user);
    return result;
}

VkResult vk_queue_submit(const struct backend_device *d, const VkSubmitInfo2 *info) {
    lock(d);
    return unlock(d, d->vk.QueueSubmit2(d->queue, 1, info, VK_NULL_HANDLE));
}

VkResult vk_queue_present(const struct backend_device *d, const VkPresentInfoKHR *info) {
    lock(d);
    return unlock(d, vkQueuePresentKHR(d->queue, info));
}

/* A frame may be waiting for a thread that wants the lock first, so pawl's own are waited for without it. */
VkResult vk_queue_drain(const struct backend_device *d) {
    const VkSemaphoreWaitInfo info = {TYPE(SEMAPHORE_WAIT_INFO), .semaphoreCount = 1, .pSemaphores = &d->timeline,
                                      .pValues = &d->enqueued};
    if (d->lock.take) (void)d->vk.WaitSemaphores(d->handle, &info, UINT64_MAX); /* a loss shows below */
    lock(d);
    return unlock(d, vkQueueWaitIdle(d->queue));
}
