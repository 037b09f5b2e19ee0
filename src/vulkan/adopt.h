/* Running on a device, and over resources, that the program made. */
#ifndef PAWL_VULKAN_ADOPT_H
#define PAWL_VULKAN_ADOPT_H

#include "vulkan/adapter.h"
#include "vulkan/interop.h"

/* Gives the instance its handle and its one adapter, which has only what the program turned on. */
VkResult vk_adopt_adapter(struct backend_instance *instance);

pawl_status vk_wrap_texture(struct backend_device *device, const pawl_texture_desc *desc, const void *foreign,
                            struct backend_texture **texture, struct failure *failure);
pawl_status vk_wrap_buffer(struct backend_device *device, const struct buffer_info *info, const void *foreign,
                           struct backend_buffer **buffer, struct failure *failure);

#endif
