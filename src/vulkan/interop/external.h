/* Buffers, images and timeline semaphores that are exported or imported as opaque file descriptors. */
#ifndef PAWL_VULKAN_INTEROP_EXTERNAL_H
#define PAWL_VULKAN_INTEROP_EXTERNAL_H

#include "vulkan/resource/buffer.h"
#include "vulkan/resource/texture.h"

#include <pawl/external.h>

/* What these return when the import was exported as something else. */
#define VK_ERROR_OTHER_SHAPE VK_ERROR_VALIDATION_FAILED_EXT

/* Each imports `external` if its descriptor is not negative, and leaves that open. Otherwise it makes something that
 * can be exported, and describes any memory in `external`. Resources rest outside the device's queue families. */
VkResult vk_external_buffer(struct backend_device *device, const struct buffer_info *info, pawl_external *external,
                            struct backend_buffer **buffer);
VkResult vk_external_texture(struct backend_device *device, const pawl_texture_desc *desc, pawl_external *external,
                             struct backend_texture **texture);
VkResult vk_external_timeline(const struct backend_device *device, const pawl_external *external,
                              VkSemaphore *timeline);

/* Each gives a new descriptor. */
VkResult vk_export_memory(const struct backend_device *device, VkDeviceMemory memory, int *fd);
VkResult vk_export_timeline(const struct backend_device *device, VkSemaphore timeline, int *fd);

#endif
