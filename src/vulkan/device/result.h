/* Making Vulkan calls, and reporting their failures. */
#ifndef PAWL_VULKAN_DEVICE_RESULT_H
#define PAWL_VULKAN_DEVICE_RESULT_H

#include "backend.h"
#include "util/lock.h"

#include <string.h>
#include <vulkan/vulkan.h>

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name

/* Returns from the calling function when a call fails. */
#define TRY(call)                              \
    do {                                       \
        VkResult tried = (call);               \
        if (UNLIKELY(tried < 0)) return tried; \
    } while (0)

/* Vulkan leaves the handle undefined when it fails. This leaves none, so that what is half built can be destroyed. */
#define CREATE(type, device, info, made) vk_created((device)->vk.Create##type((device)->handle, info, NULL, made), made)
static inline VkResult vk_created(VkResult result, void *made) {
    if (UNLIKELY(result < 0)) memset(made, 0, sizeof(VkBuffer));
    return result;
}

/* Before version 1.4.345, Vulkan's loader searches its list of all devices in the process to name an object, to make a
 * swapchain and to look up some functions, while another thread may be making or destroying a device or an instance.
 * So all of those calls are made under the process's lock. */
#define UNDER_LOCK(call) (process_lock(), vk_unlocked(call))
static inline VkResult vk_unlocked(VkResult result) {
    process_unlock();
    return result;
}

/* The status for a failed call. `what` completes "Vulkan could not ...". */
COLD pawl_status vk_fail(struct failure *failure, VkResult result, const char *what);

#endif
