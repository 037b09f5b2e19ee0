/* A layer, beneath the validation layer, that gives the device VK_KHR_portability_subset with none of its features, or
 * with all if PAWL_SUBSET_HAS_ALL is set. PAWL_SUBSET_COMPARES gives it comparison samplers. PAWL_SUBSET_STRIDE is the
 * alignment of vertex strides, in place of 4. */
#define VK_ENABLE_BETA_EXTENSIONS
#include "support/layer.h"

#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_beta.h>

#define CALLS(X)                            \
    X(vkEnumerateDeviceExtensionProperties) \
    X(vkGetPhysicalDeviceFeatures2) X(vkGetPhysicalDeviceProperties2) X(vkCreateDevice)
enum { CALLS(AS_INDEX) };

#define FEATURES VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PORTABILITY_SUBSET_FEATURES_KHR

/* The link whose pNext is of this type, or NULL. */
static VkBaseOutStructure *find_before(void *chain, VkStructureType type) {
    VkBaseOutStructure *link = chain;
    while (link->pNext && link->pNext->sType != type) link = link->pNext;
    return link->pNext ? link : NULL;
}

static VKAPI_ATTR VkResult hook_vkEnumerateDeviceExtensionProperties(VkPhysicalDevice adapter, const char *layer,
                                                                     uint32_t *count, VkExtensionProperties *list) {
    const uint32_t room = list ? *count : 0;
    const VkResult result = NEXT(vkEnumerateDeviceExtensionProperties)(adapter, layer, count, list);
    if (layer || result != VK_SUCCESS) return result;
    if (list && *count == room) return VK_INCOMPLETE;
    if (list) list[*count] = (VkExtensionProperties){VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME, 1};
    ++*count;
    return VK_SUCCESS;
}

static VKAPI_ATTR void hook_vkGetPhysicalDeviceFeatures2(VkPhysicalDevice adapter,
                                                         VkPhysicalDeviceFeatures2 *features) {
    NEXT(vkGetPhysicalDeviceFeatures2)(adapter, features);
    const VkBaseOutStructure *before = find_before(features, FEATURES);
    if (!before) return;
    const VkBool32 has = getenv("PAWL_SUBSET_HAS_ALL") != NULL;
    for (size_t at = sizeof *before;
         at <= offsetof(VkPhysicalDevicePortabilitySubsetFeaturesKHR, vertexAttributeAccessBeyondStride);
         at += sizeof has)
        memcpy((char *)before->pNext + at, &has, sizeof has);
    VkPhysicalDevicePortabilitySubsetFeaturesKHR *subset = (void *)before->pNext;
    if (getenv("PAWL_SUBSET_COMPARES")) subset->mutableComparisonSamplers = VK_TRUE;
}

static VKAPI_ATTR void hook_vkGetPhysicalDeviceProperties2(VkPhysicalDevice adapter,
                                                           VkPhysicalDeviceProperties2 *properties) {
    NEXT(vkGetPhysicalDeviceProperties2)(adapter, properties);
    const VkBaseOutStructure *before =
        find_before(properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PORTABILITY_SUBSET_PROPERTIES_KHR);
    if (!before) return;
    VkPhysicalDevicePortabilitySubsetPropertiesKHR *subset = (void *)before->pNext;
    const char *stride = getenv("PAWL_SUBSET_STRIDE");
    subset->minVertexInputBindingStrideAlignment = stride ? (uint32_t)strtoul(stride, NULL, 10) : 4;
}

/* The loader keeps the extension's name from the driver, and this keeps its features from it. */
static VKAPI_ATTR VkResult hook_vkCreateDevice(VkPhysicalDevice adapter, const VkDeviceCreateInfo *info,
                                               const VkAllocationCallbacks *allocator, VkDevice *device) {
    VkDeviceCreateInfo copy = *info;
    VkBaseOutStructure *before = find_before(&copy, FEATURES), *features = before ? before->pNext : NULL;
    if (before) before->pNext = features->pNext;
    const VkResult result = NEXT(vkCreateDevice)(adapter, &copy, allocator, device);
    if (before) before->pNext = features;
    return result;
}

struct hook layer_hooks[] = {CALLS(AS_ROW){0}};
