/* What pawl asks of a device that the program makes, and what such a device turns out to have.
 *
 * src/interop/vulkan.c includes this folder's headers beside the core's, whose names clash with the back end's. So
 * these headers include none of the back end's. */
#ifndef PAWL_VULKAN_INTEROP_ADOPT_H
#define PAWL_VULKAN_INTEROP_ADOPT_H

#include "backend.h"

#include <pawl/vulkan.h>

pawl_status vk_list_features(VkPhysicalDevice handle, bool all, pawl_vulkan_features *features,
                             struct failure *failure);
pawl_status vk_check_adoption(const pawl_vulkan_device_desc *desc, struct failure *failure);
pawl_vulkan_handles vk_handles(const struct backend_device *device);

/* Gives the instance its handle and its one adapter, which has only what the program turned on. */
VkResult vk_adopt_adapter(struct backend_instance *instance);

#endif
