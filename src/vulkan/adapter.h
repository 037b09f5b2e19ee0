/* The instance, and what each of its adapters has and is asked for. */
#ifndef PAWL_VULKAN_ADAPTER_H
#define PAWL_VULKAN_ADAPTER_H

#include "backend.h"

#include <vulkan/vulkan.h>

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name

/* Returns from the calling function when a call fails. */
#define TRY(call)                              \
    do {                                       \
        VkResult tried = (call);               \
        if (UNLIKELY(tried < 0)) return tried; \
    } while (0)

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
    uint32_t family, timestamp_bits; /* of the one queue */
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

/* Which of the fast paths a device takes, and what the plain ones may lean on. */
struct paths {
    bool forced;
    bool tight;             /* the GPU keeps shaders and draws inside the very ranges that are bound */
    bool shares;            /* small buffers are ranges of blocks */
    bool addresses;         /* buffers have device addresses */
    bool spans;             /* small copies between buffers are scattered */
    bool texels;            /* and uploads to textures */
    bool merges;            /* draws */
    bool table;             /* merged draws may differ in their textures */
    bool names;             /* a tool takes names and labels */
    bool maps_sets;         /* descriptor sets use up the process's mappings: see split.c */
    uint32_t guarded_draws; /* a bit for each kind of command whose arguments need mending */
};

pawl_status vk_instance_create(const struct instance_info *info, struct backend_instance **instance,
                               const struct adapter **adapters, uint32_t *count, struct failure *failure);
void vk_instance_destroy(struct backend_instance *instance);

VkBufferUsageFlags vk_buffer_usage(pawl_buffer_usage usage, bool addresses);
/* Zeros for a family that the GPU lacks. */
VkQueueFamilyProperties vk_family(VkPhysicalDevice handle, uint32_t family);
/* VK_ERROR_INCOMPATIBLE_DRIVER for an adapter that pawl cannot use. */
VkResult vk_inspect(const struct backend_instance *instance, VkPhysicalDevice handle, struct physical *physical);
void vk_describe(const struct physical *physical, struct adapter *adapter);
struct paths vk_choose_paths(const struct backend_instance *instance, const struct physical *physical);
/* What a device turns on: a chain of features, and the extensions, of which it gives the count. */
void vk_choose_features(const struct physical *physical, const struct paths *paths, struct features *on);
uint32_t vk_list_extensions(const struct physical *physical, const char **names);
VkResult vk_open(const struct physical *physical, const struct paths *paths, VkDevice *device);

bool vk_is_among(const char *name, const char *const *names, uint32_t count);

/* The status for a failed call. `what` completes "Vulkan could not ...". */
COLD pawl_status vk_fail(struct failure *failure, VkResult result, const char *what);

#endif
