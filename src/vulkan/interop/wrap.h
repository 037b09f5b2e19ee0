/* Textures and buffers over the program's, and the program's view of pawl's. */
#ifndef PAWL_VULKAN_INTEROP_WRAP_H
#define PAWL_VULKAN_INTEROP_WRAP_H

#include "backend.h"

#include <pawl/vulkan.h>

pawl_status vk_wrap_texture(struct backend_device *device, const pawl_texture_desc *desc, const void *foreign,
                            struct backend_texture **texture, struct failure *failure);
pawl_status vk_wrap_buffer(struct backend_device *device, const struct buffer_info *info, const void *foreign,
                           struct backend_buffer **buffer, struct failure *failure);

pawl_format vk_format_of(const struct backend_device *device, VkFormat format); /* NONE if the device has no such */
void vk_own_texture(struct backend_texture *texture, VkDeviceMemory memory);
void vk_own_buffer(struct backend_buffer *buffer, VkDeviceMemory memory);
bool vk_is_wrapped(const struct backend_texture *texture);
pawl_vulkan_image vk_image_of(const struct backend_device *device, const struct backend_texture *texture);
pawl_vulkan_range vk_range_of(const struct backend_buffer *buffer);

#endif
