/* A layer, beneath the validation layer, that makes the device the least that Vulkan 1.3 allows: its minimum limits,
 * only the required formats, and memory for reading back that is not coherent. Unless PAWL_LEAST_KEEPS_FEATURES is set,
 * it also has no optional feature or extension that pawl can do without, and the loosest robustness. */
#ifndef PAWL_TESTS_SUPPORT_LEAST_H
#define PAWL_TESTS_SUPPORT_LEAST_H

#include "support/layer.h"

#include <stdbool.h>

/* clang-format off */
#define CALLS(X)                                   \
    X(vkEnumerateDeviceExtensionProperties)        \
    X(vkGetPhysicalDeviceFeatures)                 \
    X(vkGetPhysicalDeviceFeatures2)                \
    X(vkGetPhysicalDeviceProperties)               \
    X(vkGetPhysicalDeviceProperties2)              \
    X(vkGetPhysicalDeviceQueueFamilyProperties)    \
    X(vkCmdBindVertexBuffers2)                     \
    FORMAT_CALLS(X)                                \
    MEMORY_CALLS(X)
#define FORMAT_CALLS(X)                            \
    X(vkGetPhysicalDeviceFormatProperties)         \
    X(vkGetPhysicalDeviceFormatProperties2)        \
    X(vkGetPhysicalDeviceImageFormatProperties)    \
    X(vkGetPhysicalDeviceImageFormatProperties2)
#define MEMORY_CALLS(X)                            \
    X(vkGetPhysicalDeviceMemoryProperties)         \
    X(vkGetPhysicalDeviceMemoryProperties2)        \
    X(vkGetBufferMemoryRequirements)               \
    X(vkGetBufferMemoryRequirements2)              \
    X(vkGetDeviceBufferMemoryRequirements)         \
    X(vkGetImageMemoryRequirements)                \
    X(vkGetImageMemoryRequirements2)               \
    X(vkGetMemoryHostPointerPropertiesEXT)         \
    X(vkAllocateMemory)                            \
    X(vkFreeMemory)                                \
    X(vkMapMemory)                                 \
    X(vkFlushMappedMemoryRanges)                   \
    X(vkInvalidateMappedMemoryRanges)
/* clang-format on */

enum { CALLS(AS_INDEX) };

#define AS_DECLARATION(name) __typeof__(name) hook_##name;
CALLS(AS_DECLARATION)

enum { LEAST_SIDE_2D = 4096, LEAST_SIDE_3D = 256, LEAST_LAYERS = 256, WORST_ALIGNMENT = 256 };
enum { LEAST_SAMPLES = VK_SAMPLE_COUNT_1_BIT | VK_SAMPLE_COUNT_4_BIT };

#define EACH_LINK(link, head) for (VkBaseOutStructure *link = (head)->pNext; link; link = link->pNext)

#endif
