/* Every use of the main queue, which the program's threads may share. */
#ifndef PAWL_VULKAN_DEVICE_QUEUE_H
#define PAWL_VULKAN_DEVICE_QUEUE_H

#include "vulkan/device/device.h"

/* A wait before all of a batch's commands, or a signal after them. */
static inline VkSemaphoreSubmitInfo vk_semaphore(VkSemaphore semaphore, uint64_t value) {
    return (VkSemaphoreSubmitInfo){TYPE(SEMAPHORE_SUBMIT_INFO), .semaphore = semaphore, .value = value,
                                   .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
}

VkResult vk_timeline_create(const struct backend_device *device, VkSemaphore *timeline);
VkResult vk_timeline_wait(const struct backend_device *device, VkSemaphore timeline, uint64_t value, uint64_t timeout);
/* Waits unless `timeout` is 0, and then reads how far it has come. */
VkResult vk_timeline_reach(const struct backend_device *device, VkSemaphore timeline, uint64_t value, uint64_t timeout,
                           uint64_t *reached);
VkResult vk_queue_submit(const struct backend_device *device, const VkSubmitInfo2 *info);
VkResult vk_queue_present(const struct backend_device *device, const VkPresentInfoKHR *info);
VkResult vk_queue_drain(const struct backend_device *device);

#endif
