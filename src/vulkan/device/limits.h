/* A physical device's features and limits, in pawl's terms. */
#ifndef PAWL_VULKAN_DEVICE_LIMITS_H
#define PAWL_VULKAN_DEVICE_LIMITS_H

#include "vulkan/device/adapter.h"

void vk_describe(const struct physical *physical, struct adapter *adapter);

#endif
