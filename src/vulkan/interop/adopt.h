/* What a device that the program has made turns out to have. */
#ifndef PAWL_VULKAN_INTEROP_ADOPT_H
#define PAWL_VULKAN_INTEROP_ADOPT_H

#include "vulkan/device/adapter.h"

pawl_vulkan_features vk_enabled_features(const VkDeviceCreateInfo *info);
/* Gives the instance its handle and its one adapter, which has only what the program turned on. */
VkResult vk_adopt_adapter(struct backend_instance *instance);

#endif
