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
    RUN(16BIT_STORAGE_FEATURES, v11.storageBuffer16BitAccess, v11.storageInputOutput16),
    RUN(MULTIVIEW_FEATURES, v11.multiview, v11.multiviewTessellationShader),
    RUN(DESCRIPTOR_INDEXING_FEATURES, v12.shaderInputAttachmentArrayDynamicIndexing, v12.runtimeDescriptorArray),
    RUN(8BIT_STORAGE_FEATURES, v12.storageBuffer8BitAccess, v12.storagePushConstant8),
    RUN(SHADER_FLOAT16_INT8_FEATURES, v12.shaderFloat16, v12.shaderInt8),
    RUN(SHADER_ATOMIC_INT64_FEATURES, v12.shaderBufferInt64Atomics, v12.shaderSharedInt64Atomics),
    RUN(VULKAN_MEMORY_MODEL_FEATURES, v12.vulkanMemoryModel, v12.vulkanMemoryModelAvailabilityVisibilityChains),
    RUN(SUBGROUP_SIZE_CONTROL_FEATURES, v13.subgroupSizeControl, v13.computeFullSubgroups),
    ONE(SCALAR_BLOCK_LAYOUT, v12.scalarBlockLayout),
    ONE(SHADER_INTEGER_DOT_PRODUCT, v13.shaderIntegerDotProduct),
    ONE(SHADER_DRAW_PARAMETERS, v11.shaderDrawParameters),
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
        for (enum extension i = 0; i < EXTENSION_COUNT; i++)
            if (vk_extensions[i].type == link.sType)
                memcpy(vk_feature(&on, vk_extension_features_at(i)), (const char *)next + sizeof link,
                       vk_extensions[i].feature_count * sizeof(VkBool32));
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
    p->has = vk_enabled_features(info);
    for (enum extension i = 0; i < EXTENSION_COUNT; i++) {
        if (!vk_is_among(vk_extensions[i].name, info->ppEnabledExtensionNames, info->enabledExtensionCount))
            p->extensions &= ~(1u << i);
        if (!vk_uses(p, i))
            memset(vk_feature(&p->has, vk_extension_features_at(i)), 0,
                   vk_extensions[i].feature_count * sizeof(VkBool32));
    }
    if (!p->has.v10.features.multiDrawIndirect) p->v10.properties.limits.maxDrawIndirectCount = 1;
    if (!p->has.v12.shaderSubgroupExtendedTypes || !p->has.v12.subgroupBroadcastDynamicId)
        p->v11.subgroupSupportedOperations = 0;
}
