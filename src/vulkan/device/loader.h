/* Before version 1.4.345, Vulkan's loader searches its list of all devices in the process to name an object, to make a
 * swapchain and to look up some functions, while another thread may be making or destroying a device or an instance.
 * So all of those calls are made under the process's lock. */
#ifndef PAWL_VULKAN_DEVICE_LOADER_H
#define PAWL_VULKAN_DEVICE_LOADER_H

#include "util/lock.h"

#include <vulkan/vulkan_core.h>

/* For a call that returns a VkResult. */
#define UNDER_LOCK(call) (process_lock(), vk_unlocked(call))
static inline VkResult vk_unlocked(VkResult result) {
    process_unlock();
    return result;
}

static inline VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL vk_look_up(VkDevice device, const char *name) {
    process_lock();
    const PFN_vkVoidFunction call = vkGetDeviceProcAddr(device, name);
    process_unlock();
    return call;
}

#endif
