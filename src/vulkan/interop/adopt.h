/* What a device that the program has made turns out to have. */
#ifndef PAWL_VULKAN_INTEROP_ADOPT_H
#define PAWL_VULKAN_INTEROP_ADOPT_H

#include "vulkan/device/adapter.h"

pawl_vulkan_features vk_enabled_features(const VkDeviceCreateInfo *info);
/* Cuts what the GPU has down to what the device has. */
void vk_keep_enabled(struct physical *physical, const pawl_vulkan_device_desc *desc);

#endif
