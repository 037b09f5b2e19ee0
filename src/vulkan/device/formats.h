/* What a device can do with each format. */
#ifndef PAWL_VULKAN_DEVICE_FORMATS_H
#define PAWL_VULKAN_DEVICE_FORMATS_H

#include "vulkan/device/adapter.h"

/* Also fills in `natives`, which has a VkFormat for each pawl_format. */
void vk_find_formats(const struct physical *physical, pawl_features features, VkFormat *natives,
                     struct device_caps *caps);

#endif
