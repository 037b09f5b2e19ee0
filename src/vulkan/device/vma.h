/* Vulkan Memory Allocator, set up alike for the C that calls it and the C++ that holds it. */
#ifndef PAWL_VULKAN_DEVICE_VMA_H
#define PAWL_VULKAN_DEVICE_VMA_H

#define VMA_VULKAN_VERSION 1003000
#define VMA_STATIC_VULKAN_FUNCTIONS 0
#define VMA_DYNAMIC_VULKAN_FUNCTIONS 1
#define VMA_STATS_STRING_ENABLED 0
#define VMA_MIN_ALIGNMENT 256 /* as BUFFER_ALIGNMENT */
#include <vk_mem_alloc.h>

#endif
