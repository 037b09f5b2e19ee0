/* Device memory: Vulkan Memory Allocator, set up on the caller's heap. */
#ifndef PAWL_VULKAN_DEVICE_ALLOCATOR_H
#define PAWL_VULKAN_DEVICE_ALLOCATOR_H

#include "vulkan/device/device.h"

VkResult vk_allocator_create(struct backend_device *device);
VkResult vk_memory_allocate(struct backend_device *device, const VkMemoryAllocateInfo *info, VkDeviceMemory *memory);
void vk_memory_free(struct backend_device *device, VkDeviceMemory memory);
/* VMA's calls that measure a resource are made only through these two. */
VkResult vk_allocate_for_buffer(const struct backend_device *device, VkBuffer buffer,
                                const VmaAllocationCreateInfo *choice, VmaAllocation *allocation,
                                VmaAllocationInfo *got);
VkResult vk_allocate_image(const struct backend_device *device, const VkImageCreateInfo *info,
                           const VmaAllocationCreateInfo *choice, VkImage *image, VmaAllocation *allocation);

#endif
