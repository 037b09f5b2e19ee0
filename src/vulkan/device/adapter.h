/* What each physical device has, and what pawl turns on of that. */
#ifndef PAWL_VULKAN_DEVICE_ADAPTER_H
#define PAWL_VULKAN_DEVICE_ADAPTER_H

#include "vulkan/device/paths.h"
#include "vulkan/device/result.h"

enum { QUEUE_NEEDS = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT };

/* The optional device extensions. */
enum extension {
    EXTENSION_ROBUSTNESS_2,
    EXTENSION_MAINTENANCE_5,
    EXTENSION_HOST_MEMORY,
    EXTENSION_SWAPCHAIN,
    EXTENSION_COUNT
};

extern const char *const vk_extension_names[EXTENSION_COUNT];

struct features {
    VkPhysicalDeviceFeatures2 v10;
    VkPhysicalDeviceVulkan11Features v11;
    VkPhysicalDeviceVulkan12Features v12;
    VkPhysicalDeviceVulkan13Features v13;
    VkPhysicalDeviceRobustness2FeaturesEXT robustness2;
    VkPhysicalDeviceMaintenance5FeaturesKHR maintenance5;
};

#define FEATURE_AT(feature) offsetof(struct features, feature)

struct physical {
    VkPhysicalDevice handle;
    uint32_t family, timestamp_bits; /* of the main queue */
    uint32_t upload_family;          /* of a second one, or VK_QUEUE_FAMILY_IGNORED */
    uint32_t extensions;             /* a bit for each that a device will use */
    struct features has;
    VkPhysicalDeviceProperties2 v10;
    VkPhysicalDeviceVulkan11Properties v11;
    VkPhysicalDeviceVulkan12Properties v12;
    VkPhysicalDeviceVulkan13Properties v13;
    VkPhysicalDeviceRobustness2PropertiesEXT robustness2;
    VkPhysicalDeviceExternalMemoryHostPropertiesEXT host_memory;
};

static inline bool vk_uses(const struct physical *physical, enum extension extension) {
    return physical->extensions & bit(extension);
}

struct backend_instance {
    const pawl_allocator *heap;
    pawl_fast_paths fast_paths;
    const struct pawl_vulkan_device_desc *adopted; /* if set; readable only until the device is made */
    VkInstance handle;
    bool debug_utils, surfaces; /* it has those extensions */
    uint32_t count;
    struct physical *physicals;
    struct adapter *adapters;
};

VkBufferUsageFlags vk_buffer_usage(pawl_buffer_usage usage, bool addresses);
/* Zeros for a family that the GPU lacks. */
VkQueueFamilyProperties vk_family(VkPhysicalDevice handle, uint32_t family);
/* VK_ERROR_INCOMPATIBLE_DRIVER for an adapter that pawl cannot use. */
VkResult vk_inspect(const struct backend_instance *instance, VkPhysicalDevice handle, struct physical *physical);
/* What a device turns on. The second returns the number of extensions. */
void vk_choose_features(const struct physical *physical, const struct paths *paths, struct features *on);
uint32_t vk_list_extensions(const struct physical *physical, const char **names);
VkResult vk_open(const struct physical *physical, const struct paths *paths, VkDevice *device);

bool vk_is_among(const char *name, const char *const *names, uint32_t count);

#endif
