#include "vulkan/interop/adopt.h"

/* After its header, each of these structs holds a run of the features in pawl_vulkan_features, in order. */
#define RUN(type, first, last) {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type, FEATURE_AT(first), FEATURE_AT(last)}
#define ONE(type, feature) RUN(type##_FEATURES, feature, feature)
static const struct {
    VkStructureType type;
    size_t first, last;
} runs[] = {
    RUN(FEATURES_2, v10.features.robustBufferAccess, v10.features.inheritedQueries),
    RUN(VULKAN_1_1_FEATURES, v11.storageBuffer16BitAccess, v11.shaderDrawParameters),
    RUN(VULKAN_1_2_FEATURES, v12.samplerMirrorClampToEdge, v12.subgroupBroadcastDynamicId),
    RUN(VULKAN_1_3_FEATURES, v13.robustImageAccess, v13.maintenance4),
    RUN(ROBUSTNESS_2_FEATURES_EXT, robustness2.robustBufferAccess2, robustness2.nullDescriptor),
    RUN(MAINTENANCE_5_FEATURES_KHR, maintenance5.maintenance5, maintenance5.maintenance5),
    RUN(16BIT_STORAGE_FEATURES, v11.storageBuffer16BitAccess, v11.storageInputOutput16),
    RUN(DESCRIPTOR_INDEXING_FEATURES, v12.shaderInputAttachmentArrayDynamicIndexing, v12.runtimeDescriptorArray),
    ONE(SHADER_DRAW_PARAMETERS, v11.shaderDrawParameters),
    ONE(SHADER_FLOAT16_INT8, v12.shaderFloat16),
    ONE(UNIFORM_BUFFER_STANDARD_LAYOUT, v12.uniformBufferStandardLayout),
    ONE(TIMELINE_SEMAPHORE, v12.timelineSemaphore),
    ONE(BUFFER_DEVICE_ADDRESS, v12.bufferDeviceAddress),
    ONE(IMAGE_ROBUSTNESS, v13.robustImageAccess),
    ONE(SHADER_DEMOTE_TO_HELPER_INVOCATION, v13.shaderDemoteToHelperInvocation),
    ONE(SHADER_TERMINATE_INVOCATION, v13.shaderTerminateInvocation),
    ONE(SYNCHRONIZATION_2, v13.synchronization2),
    ONE(DYNAMIC_RENDERING, v13.dynamicRendering),
    ONE(MAINTENANCE_4, v13.maintenance4),
};

pawl_vulkan_features vk_enabled_features(const VkDeviceCreateInfo *info) {
    pawl_vulkan_features on = {0};
    if (info->pEnabledFeatures) on.v10.features = *info->pEnabledFeatures;
    VkBaseInStructure link;
    for (const void *next = info->pNext; next; next = link.pNext) {
        memcpy(&link, next, sizeof link);
        for (size_t i = 0; i < COUNT(runs); i++)
            if (runs[i].type == link.sType)
                memcpy(vk_feature(&on, runs[i].first), (const char *)next + sizeof link,
                       runs[i].last + sizeof(VkBool32) - runs[i].first);
#ifdef VK_VERSION_1_4
        if (link.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_4_FEATURES)
            on.maintenance5.maintenance5 = ((const VkPhysicalDeviceVulkan14Features *)next)->maintenance5;
#endif
    }
    return on;
}

void vk_keep_enabled(struct physical *p, const pawl_vulkan_device_desc *desc) {
    const VkDeviceCreateInfo *info = desc->device_info;
    p->family = desc->handles.queue_family;
    for (uint32_t i = 0; i < EXTENSION_COUNT; i++)
        if (!vk_is_among(vk_extension_names[i], info->ppEnabledExtensionNames, info->enabledExtensionCount))
            p->extensions &= ~(1u << i);
    p->has = vk_enabled_features(info);
    if (!vk_uses(p, EXTENSION_ROBUSTNESS_2)) p->has.robustness2.robustBufferAccess2 = VK_FALSE;
    if (!vk_uses(p, EXTENSION_MAINTENANCE_5)) p->has.maintenance5.maintenance5 = VK_FALSE;
    if (!p->has.v10.features.multiDrawIndirect) p->v10.properties.limits.maxDrawIndirectCount = 1;
    if (!p->has.v12.shaderSubgroupExtendedTypes || !p->has.v12.subgroupBroadcastDynamicId)
        p->v11.subgroupSupportedOperations = 0;
}
