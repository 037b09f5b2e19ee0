/* The least device's extensions, features and limits. */
#include "support/least.h"

#include <stdlib.h>
#include <string.h>

struct hook layer_hooks[] = {CALLS(AS_ROW){0}};

static bool keeps_features(void) { return getenv("PAWL_LEAST_KEEPS_FEATURES"); }

VkResult hook_vkEnumerateDeviceExtensionProperties(VkPhysicalDevice adapter, const char *layer, uint32_t *count,
                                                   VkExtensionProperties *list) {
    if (layer || keeps_features()) return NEXT(vkEnumerateDeviceExtensionProperties)(adapter, layer, count, list);
    if (list && !*count) return VK_INCOMPLETE;
    *count = 1;
    if (list) *list = (VkExtensionProperties){VK_KHR_SWAPCHAIN_EXTENSION_NAME, VK_KHR_SWAPCHAIN_SPEC_VERSION};
    return VK_SUCCESS;
}

/* Every device has one kind of compression. The last three are those that pawl insists on. */
static void reduce_features(VkPhysicalDeviceFeatures *f) {
    if (keeps_features()) return;
    *f = (VkPhysicalDeviceFeatures){.robustBufferAccess = true,
                                    .textureCompressionBC = f->textureCompressionBC,
                                    .independentBlend = true,
                                    .depthBiasClamp = true,
                                    .fullDrawIndexUint32 = true};
}

#define REDUCE(version, link, ...)                                                                           \
    if ((link)->sType == FEATURES_##version)                                                                 \
        *(VkPhysicalDeviceVulkan##version##Features *)(link) = (VkPhysicalDeviceVulkan##version##Features) { \
            (link)->sType, (link)->pNext, __VA_ARGS__                                                        \
        }
#define FEATURES_11 VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES
#define FEATURES_12 VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES

void hook_vkGetPhysicalDeviceFeatures(VkPhysicalDevice adapter, VkPhysicalDeviceFeatures *features) {
    NEXT(vkGetPhysicalDeviceFeatures)(adapter, features);
    reduce_features(features);
}

/* All that Vulkan 1.3 itself adds is required, but for features that pawl never turns on. */
void hook_vkGetPhysicalDeviceFeatures2(VkPhysicalDevice adapter, VkPhysicalDeviceFeatures2 *features) {
    NEXT(vkGetPhysicalDeviceFeatures2)(adapter, features);
    if (keeps_features()) return;
    reduce_features(&features->features);
    EACH_LINK(link, features) {
        REDUCE(11, link, .multiview = true);
        REDUCE(12, link, .subgroupBroadcastDynamicId = true, .imagelessFramebuffer = true,
               .uniformBufferStandardLayout = true, .shaderSubgroupExtendedTypes = true,
               .separateDepthStencilLayouts = true, .hostQueryReset = true, .timelineSemaphore = true,
               .vulkanMemoryModel = true, .vulkanMemoryModelDeviceScope = true, .bufferDeviceAddress = true);
    }
}

static void reduce_bindings(VkPhysicalDeviceLimits *l) {
    enum { STAGES = 3 }; /* without tessellation or geometry */
    l->maxBoundDescriptorSets = 4;
    l->maxPerStageResources = 128;
    l->maxDescriptorSetSamplers = STAGES * (l->maxPerStageDescriptorSamplers = 16);
    l->maxDescriptorSetSampledImages = STAGES * (l->maxPerStageDescriptorSampledImages = 16);
    l->maxDescriptorSetUniformBuffers = STAGES * (l->maxPerStageDescriptorUniformBuffers = 12);
    l->maxDescriptorSetStorageBuffers = STAGES * (l->maxPerStageDescriptorStorageBuffers = 4);
    l->maxDescriptorSetStorageImages = STAGES * (l->maxPerStageDescriptorStorageImages = 4);
    l->maxDescriptorSetUniformBuffersDynamic = 8;
    l->maxDescriptorSetStorageBuffersDynamic = 4;
    l->maxUniformBufferRange = 1 << 14;
    l->maxStorageBufferRange = 1 << 27;
    l->maxPushConstantsSize = 128;
    l->minUniformBufferOffsetAlignment = l->minStorageBufferOffsetAlignment = WORST_ALIGNMENT;
}

static void reduce_stages(VkPhysicalDeviceLimits *l) {
    l->maxVertexInputAttributes = l->maxVertexInputBindings = 16;
    l->maxVertexInputAttributeOffset = 2047;
    l->maxVertexInputBindingStride = 2048;
    l->maxVertexOutputComponents = l->maxFragmentInputComponents = 64;
    l->maxClipDistances = l->maxCullDistances = l->maxCombinedClipAndCullDistances = 8;
    l->maxColorAttachments = l->maxFragmentOutputAttachments = l->maxFragmentCombinedOutputResources = 4;
    l->maxComputeSharedMemorySize = 1 << 14;
    l->maxComputeWorkGroupInvocations = 128;
    memcpy(l->maxComputeWorkGroupSize, (uint32_t[]){128, 128, 64}, sizeof l->maxComputeWorkGroupSize);
    for (int i = 0; i < 3; i++) l->maxComputeWorkGroupCount[i] = 65535;
    l->maxDrawIndirectCount = keeps_features() ? 65535 : 1;
}

static void reduce_properties(VkPhysicalDeviceProperties *properties) {
    VkPhysicalDeviceLimits *l = &properties->limits;
    properties->apiVersion = VK_API_VERSION_1_3;
    reduce_bindings(l);
    reduce_stages(l);
    l->maxImageDimension2D = l->maxImageDimensionCube = LEAST_SIDE_2D;
    l->maxFramebufferWidth = l->maxFramebufferHeight = LEAST_SIDE_2D;
    l->maxViewportDimensions[0] = l->maxViewportDimensions[1] = LEAST_SIDE_2D;
    l->viewportBoundsRange[0] = -2 * LEAST_SIDE_2D;
    l->viewportBoundsRange[1] = 2 * LEAST_SIDE_2D - 1;
    l->maxImageDimension3D = LEAST_SIDE_3D;
    l->maxImageArrayLayers = l->maxFramebufferLayers = LEAST_LAYERS;
    l->framebufferColorSampleCounts = l->framebufferDepthSampleCounts = LEAST_SAMPLES;
    l->framebufferStencilSampleCounts = LEAST_SAMPLES;
    l->maxMemoryAllocationCount = 4096;
    l->maxSamplerAllocationCount = 4000;
    l->bufferImageGranularity = 1 << 17;
    l->nonCoherentAtomSize = WORST_ALIGNMENT;
    if (!keeps_features()) l->maxSamplerAnisotropy = 1;
}

void hook_vkGetPhysicalDeviceProperties(VkPhysicalDevice adapter, VkPhysicalDeviceProperties *properties) {
    NEXT(vkGetPhysicalDeviceProperties)(adapter, properties);
    reduce_properties(properties);
}

void hook_vkGetPhysicalDeviceProperties2(VkPhysicalDevice adapter, VkPhysicalDeviceProperties2 *properties) {
    NEXT(vkGetPhysicalDeviceProperties2)(adapter, properties);
    reduce_properties(&properties->properties);
    EACH_LINK(link, properties) {
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES) {
            VkPhysicalDeviceVulkan11Properties *v11 = (void *)link;
            v11->maxMemoryAllocationSize = 1 << 30;
            if (!keeps_features()) v11->subgroupSupportedOperations = VK_SUBGROUP_FEATURE_BASIC_BIT;
            v11->subgroupSupportedStages = VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
        }
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES)
            ((VkPhysicalDeviceVulkan13Properties *)link)->maxBufferSize = 1 << 30;
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_PROPERTIES_EXT)
            ((VkPhysicalDeviceRobustness2PropertiesEXT *)link)->robustUniformBufferAccessSizeAlignment =
                WORST_ALIGNMENT;
    }
}

void hook_vkGetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice adapter, uint32_t *count,
                                                   VkQueueFamilyProperties *families) {
    NEXT(vkGetPhysicalDeviceQueueFamilyProperties)(adapter, count, families);
    for (uint32_t i = 0; families && i < *count; i++) families[i].timestampValidBits = keeps_features() ? 36 : 0;
}

/* A fetch past the bound range may see any part of the VkBuffer. */
void hook_vkCmdBindVertexBuffers2(VkCommandBuffer commands, uint32_t first, uint32_t count, const VkBuffer *buffers,
                                  const VkDeviceSize *offsets, const VkDeviceSize *sizes, const VkDeviceSize *strides) {
    NEXT(vkCmdBindVertexBuffers2)(commands, first, count, buffers, offsets, keeps_features() ? sizes : NULL, strides);
}
