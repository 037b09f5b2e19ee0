/* What each physical device has, and what pawl turns on of that. */
#ifndef PAWL_VULKAN_DEVICE_ADAPTER_H
#define PAWL_VULKAN_DEVICE_ADAPTER_H

#include "vulkan/device/calls.h"
#include "vulkan/device/paths.h"

#include <pawl/vulkan.h>
#include <vulkan/vulkan_beta.h>

enum { QUEUE_NEEDS = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT };

/* The optional device extensions. Each has a row in vk_extensions. */
enum extension {
    EXTENSION_ROBUSTNESS_2,
    EXTENSION_MAINTENANCE_5,
    EXTENSION_HOST_MEMORY,
    EXTENSION_SWAPCHAIN,
    EXTENSION_SUBSET, /* see subset.h */
    EXTENSION_ATOMIC_FLOAT,
    EXTENSION_COOPERATIVE_MATRIX,
    EXTENSION_BARYCENTRICS,
    EXTENSION_CONSERVATIVE_RASTER,
    EXTENSION_OUTPUT_LAYER,
    EXTENSION_UNIFIED_LAYOUTS,
    EXTENSION_MEMORY_FD,
    EXTENSION_SEMAPHORE_FD,
    EXTENSION_COUNT
};

extern const struct extension_info {
    const char *name;
    VkStructureType type;   /* of its struct of features, if it has one */
    uint32_t feature_count; /* this many of that struct's first members are turned on, where the adapter has them */
} vk_extensions[EXTENSION_COUNT];

#define FEATURE_AT(feature) offsetof(pawl_vulkan_features, feature)
static inline VkBool32 *vk_feature(pawl_vulkan_features *features, size_t at) {
    return (VkBool32 *)((char *)features + at);
}

/* Where an extension's struct of features lies in a pawl_vulkan_features, and where the first feature does. */
size_t vk_extension_at(enum extension extension);
static inline size_t vk_extension_features_at(enum extension extension) {
    return vk_extension_at(extension) + sizeof(VkBaseOutStructure);
}
/* One of an extension's features: `type` is its struct's name after VkPhysicalDevice. False if the extension is off. */
#define HAS_FEATURE(physical, extension, type, feature)                                            \
    (*(const VkBool32 *)((const char *)&(physical)->has + vk_extension_at(EXTENSION_##extension) + \
                         offsetof(VkPhysicalDevice##type, feature)))

extern const struct required_feature {
    size_t at;
    const char *name;
} vk_required[12];

struct physical {
    const struct instance_calls *vk;
    VkPhysicalDevice handle;
    uint32_t family;        /* of the main queue */
    uint32_t upload_family; /* of a second one, or VK_QUEUE_FAMILY_IGNORED */
    uint32_t extensions;    /* a bit for each that a device will use */
    pawl_vulkan_features has;
    VkPhysicalDeviceProperties2 v10;
    VkPhysicalDeviceVulkan11Properties v11;
    VkPhysicalDeviceVulkan12Properties v12;
    VkPhysicalDeviceVulkan13Properties v13;
    VkPhysicalDeviceRobustness2PropertiesEXT robustness2;
    VkPhysicalDeviceExternalMemoryHostPropertiesEXT host_memory;
    VkPhysicalDevicePortabilitySubsetPropertiesKHR subset;
};

/* From before Vulkan 1.4, such as Debian 12's. */
static inline bool vk_is_old_lavapipe(const struct physical *physical) {
    return physical->v12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE &&
           physical->v10.properties.apiVersion < VK_MAKE_API_VERSION(0, 1, 4, 0);
}

static inline bool vk_uses(const struct physical *physical, enum extension extension) {
    return physical->extensions & bit(extension);
}

struct backend_instance {
    struct instance_calls vk;
    const pawl_allocator *heap;
    pawl_fast_paths fast_paths;
    const pawl_vulkan_device_desc *adopted; /* if set; readable only until the device is made */
    VkInstance handle;
    bool debug_utils, surfaces; /* it has those extensions */
    uint32_t count;
    struct physical *physicals;
    struct adapter *adapters;
};

VkBufferUsageFlags vk_buffer_usage(pawl_buffer_usage usage, bool addresses);
/* Zeros for a family that the GPU lacks. */
VkQueueFamilyProperties vk_family(const struct physical *physical, uint32_t family);
/* VK_ERROR_INCOMPATIBLE_DRIVER for an adapter that pawl cannot use. */
VkResult vk_inspect(const struct backend_instance *instance, VkPhysicalDevice handle, struct physical *physical);
/* What a device turns on. */
void vk_choose_features(const struct physical *physical, const struct paths *paths, pawl_vulkan_features *on);
VkResult vk_open(const struct physical *physical, const struct paths *paths, VkDevice *device);

bool vk_is_among(const char *name, const char *const *names, uint32_t count);

#endif
