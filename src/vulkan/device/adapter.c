#include "vulkan/device/adapter.h"

/* The extension is provisional, so the headers name these only on request. */
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PORTABILITY_SUBSET_FEATURES_KHR ((VkStructureType)1000163000)
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PORTABILITY_SUBSET_PROPERTIES_KHR ((VkStructureType)1000163001)

#define FEATURES(type, count) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type, count
#define NO_FEATURES 0, 0
const struct extension_info vk_extensions[EXTENSION_COUNT] = {
    [EXTENSION_ROBUSTNESS_2] = {"VK_EXT_robustness2", FEATURES(ROBUSTNESS_2_FEATURES_EXT, 3)},
    [EXTENSION_MAINTENANCE_5] = {"VK_KHR_maintenance5", FEATURES(MAINTENANCE_5_FEATURES_KHR, 1)},
    [EXTENSION_HOST_MEMORY] = {"VK_EXT_external_memory_host", NO_FEATURES},
    [EXTENSION_MEMORY_FD] = {"VK_KHR_external_memory_fd", NO_FEATURES},
    [EXTENSION_SEMAPHORE_FD] = {"VK_KHR_external_semaphore_fd", NO_FEATURES},
    [EXTENSION_SWAPCHAIN] = {"VK_KHR_swapchain", NO_FEATURES},
    [EXTENSION_SUBSET] = {"VK_KHR_portability_subset", FEATURES(PORTABILITY_SUBSET_FEATURES_KHR, 15)},
    [EXTENSION_ATOMIC_FLOAT] = {"VK_EXT_shader_atomic_float", FEATURES(SHADER_ATOMIC_FLOAT_FEATURES_EXT, 6)},
    [EXTENSION_COOPERATIVE_MATRIX] = {"VK_KHR_cooperative_matrix", FEATURES(COOPERATIVE_MATRIX_FEATURES_KHR, 1)},
    [EXTENSION_BARYCENTRICS] = {"VK_KHR_fragment_shader_barycentric",
                                FEATURES(FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR, 1)},
    [EXTENSION_CONSERVATIVE_RASTER] = {"VK_EXT_conservative_rasterization", NO_FEATURES},
    /* For gl_Layer in SPIR-V before 1.5. */
    [EXTENSION_OUTPUT_LAYER] = {"VK_EXT_shader_viewport_index_layer", NO_FEATURES},
    /* By number, since headers before 1.4.317 lack it. */
    [EXTENSION_UNIFIED_LAYOUTS] = {"VK_KHR_unified_image_layouts", (VkStructureType)1000527000, 1},
};

size_t vk_extension_at(enum extension extension) {
    _Static_assert(EXTENSION_COUNT <= COUNT(((pawl_vulkan_features *)0)->others), "each extension has room");
    if (extension == EXTENSION_ROBUSTNESS_2) return FEATURE_AT(robustness2);
    if (extension == EXTENSION_MAINTENANCE_5) return FEATURE_AT(maintenance5);
    return FEATURE_AT(others) + extension * sizeof((pawl_vulkan_features *)0)->others[0];
}

bool vk_is_among(const char *name, const char *const *names, uint32_t count) {
    while (count && strcmp(names[count - 1], name) != 0) count--;
    return count;
}

static VkResult find_extensions(const pawl_allocator *heap, struct physical *p) {
    uint32_t count;
    TRY(p->vk->EnumerateDeviceExtensionProperties(p->handle, NULL, &count, NULL));
    VkExtensionProperties *list = mem_alloc(heap, count, sizeof *list);
    if (!list) return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkResult result = p->vk->EnumerateDeviceExtensionProperties(p->handle, NULL, &count, list);
    for (uint32_t i = 0; result >= 0 && i < count; i++)
        for (uint32_t known = 0; known < EXTENSION_COUNT; known++)
            if (!strcmp(list[i].extensionName, vk_extensions[known].name)) p->extensions |= 1u << known;
    mem_free(heap, list);
    return result;
}

VkQueueFamilyProperties vk_family(const struct physical *p, uint32_t family) {
    VkQueueFamilyProperties families[32];
    uint32_t count = COUNT(families);
    p->vk->GetPhysicalDeviceQueueFamilyProperties(p->handle, &count, families);
    return family < count ? families[family] : (VkQueueFamilyProperties){0};
}

static bool find_family(struct physical *p) {
    for (VkQueueFamilyProperties family; (family = vk_family(p, p->family)).queueCount; p->family++)
        if (has_all(family.queueFlags, QUEUE_NEEDS)) return true;
    return false;
}

/* A family that can only copy is the GPU's DMA engine, which works beside the rest. One with a granularity of 0 is
 * passed over: the validation layer would object to each copy to an array there. */
static uint32_t find_upload_family(const struct physical *p) {
    const VkQueueFlags ignored = VK_QUEUE_SPARSE_BINDING_BIT | VK_QUEUE_PROTECTED_BIT;
    VkQueueFamilyProperties family;
    for (uint32_t i = 0; (family = vk_family(p, i)).queueCount; i++)
        if ((family.queueFlags & ~ignored) == VK_QUEUE_TRANSFER_BIT && family.minImageTransferGranularity.width)
            return i;
    return vk_family(p, p->family).queueCount > 1 ? p->family : VK_QUEUE_FAMILY_IGNORED;
}

#define CHAIN(head, link, name) \
    ((link).sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name, (link).pNext = (head).pNext, (head).pNext = &(link))

static void chain_features(const struct physical *p, pawl_vulkan_features *f) {
    *f = (pawl_vulkan_features){.v10 = {TYPE(PHYSICAL_DEVICE_FEATURES_2)}, .queue_family = p->family};
    CHAIN(f->v10, f->v11, VULKAN_1_1_FEATURES);
    CHAIN(f->v10, f->v12, VULKAN_1_2_FEATURES);
    CHAIN(f->v10, f->v13, VULKAN_1_3_FEATURES);
    for (enum extension extension = 0; extension < EXTENSION_COUNT; extension++) {
        if (!vk_uses(p, extension) || !vk_extensions[extension].feature_count) continue;
        const VkBaseOutStructure link = {vk_extensions[extension].type, f->v10.pNext};
        f->v10.pNext = memcpy((char *)f + vk_extension_at(extension), &link, sizeof link);
    }
}

static void read_properties(struct physical *p) {
    p->v10.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2;
    CHAIN(p->v10, p->v11, VULKAN_1_1_PROPERTIES);
    CHAIN(p->v10, p->v12, VULKAN_1_2_PROPERTIES);
    CHAIN(p->v10, p->v13, VULKAN_1_3_PROPERTIES);
    if (vk_uses(p, EXTENSION_ROBUSTNESS_2)) CHAIN(p->v10, p->robustness2, ROBUSTNESS_2_PROPERTIES_EXT);
    if (vk_uses(p, EXTENSION_HOST_MEMORY)) CHAIN(p->v10, p->host_memory, EXTERNAL_MEMORY_HOST_PROPERTIES_EXT);
    if (vk_uses(p, EXTENSION_SUBSET)) CHAIN(p->v10, p->subset, PORTABILITY_SUBSET_PROPERTIES_KHR);
    p->vk->GetPhysicalDeviceProperties2(p->handle, &p->v10);
}

VkBufferUsageFlags vk_buffer_usage(pawl_buffer_usage usage, bool addresses) {
    VkBufferUsageFlags flags = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    if (usage & PAWL_BUFFER_VERTEX) flags |= VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;
    if (usage & PAWL_BUFFER_INDEX) flags |= VK_BUFFER_USAGE_INDEX_BUFFER_BIT;
    if (usage & PAWL_BUFFER_UNIFORM) flags |= VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
    if (usage & PAWL_BUFFER_STORAGE) flags |= VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    /* The guard reads indirect arguments as storage. */
    if (usage & PAWL_BUFFER_INDIRECT) flags |= VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    if (addresses) flags |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    return flags;
}

/* A driver may list the extension and still import no buffer. */
static bool imports_host_memory(const struct physical *p) {
    const VkPhysicalDeviceExternalBufferInfo buffer = {
        TYPE(PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO), .usage = vk_buffer_usage(0, p->has.v12.bufferDeviceAddress),
        .handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT};
    VkExternalBufferProperties answer = {TYPE(EXTERNAL_BUFFER_PROPERTIES)};
    p->vk->GetPhysicalDeviceExternalBufferProperties(p->handle, &buffer, &answer);
    const VkExternalMemoryFeatureFlags can = answer.externalMemoryProperties.externalMemoryFeatures;
    return (can & VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT) && !(can & VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT);
}

/* A driver may list the extension for binary semaphores alone. */
static bool shares_timelines(const struct physical *p) {
    const VkSemaphoreTypeCreateInfo type = {TYPE(SEMAPHORE_TYPE_CREATE_INFO),
                                            .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkPhysicalDeviceExternalSemaphoreInfo query = {TYPE(PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO), .pNext = &type,
                                                         .handleType = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT};
    VkExternalSemaphoreProperties answer = {TYPE(EXTERNAL_SEMAPHORE_PROPERTIES)};
    p->vk->GetPhysicalDeviceExternalSemaphoreProperties(p->handle, &query, &answer);
    return has_all(answer.externalSemaphoreFeatures,
                   VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT | VK_EXTERNAL_SEMAPHORE_FEATURE_IMPORTABLE_BIT);
}

VkResult vk_inspect(const struct backend_instance *instance, VkPhysicalDevice handle, struct physical *p) {
    *p = (struct physical){.vk = &instance->vk, .handle = handle};
    p->vk->GetPhysicalDeviceProperties(handle, &p->v10.properties);
    if (p->v10.properties.apiVersion < VK_API_VERSION_1_3 || !find_family(p)) return VK_ERROR_INCOMPATIBLE_DRIVER;
    p->upload_family = find_upload_family(p);
    const uint32_t swapchain = 1u << EXTENSION_SWAPCHAIN;
    const uint32_t wanted =
        (instance->fast_paths != PAWL_FAST_PATHS_OFF ? ~swapchain : 0) | (instance->surfaces ? swapchain : 0);
    TRY(find_extensions(instance->heap, p));
    p->extensions &= wanted | 1u << EXTENSION_SUBSET; /* a driver that lists it cannot be used without it */
    read_properties(p);
    chain_features(p, &p->has);
    p->vk->GetPhysicalDeviceFeatures2(handle, &p->has.v10);
    if (vk_uses(p, EXTENSION_HOST_MEMORY) && !imports_host_memory(p)) p->extensions &= ~(1u << EXTENSION_HOST_MEMORY);
    if (vk_uses(p, EXTENSION_SEMAPHORE_FD) && !shares_timelines(p)) p->extensions &= ~(1u << EXTENSION_SEMAPHORE_FD);
    for (size_t i = 0; i < COUNT(vk_required); i++)
        if (!*vk_feature(&p->has, vk_required[i].at)) return VK_ERROR_INCOMPATIBLE_DRIVER;
    return VK_SUCCESS;
}

/* pawl has no feature bits for these. The two for robustness keep shaders within their own resources. */
#define REQUIRE(version, name) {FEATURE_AT(version.name), #name}
const struct required_feature vk_required[] = {
    REQUIRE(v10.features, robustBufferAccess),
    REQUIRE(v10.features, fullDrawIndexUint32),
    REQUIRE(v10.features, independentBlend),
    REQUIRE(v10.features, depthBiasClamp),
    REQUIRE(v12, uniformBufferStandardLayout),
    REQUIRE(v12, timelineSemaphore),
    REQUIRE(v13, robustImageAccess),
    REQUIRE(v13, shaderDemoteToHelperInvocation),
    REQUIRE(v13, shaderTerminateInvocation),
    REQUIRE(v13, synchronization2),
    REQUIRE(v13, dynamicRendering),
    REQUIRE(v13, maintenance4),
};

#define AT_10(feature) FEATURE_AT(v10.features.feature)
/* Turned on wherever the adapter has them. */
static const size_t wanted_features[] = {
    AT_10(imageCubeArray),
    AT_10(sampleRateShading),
    AT_10(multiDrawIndirect),
    AT_10(drawIndirectFirstInstance),
    AT_10(depthClamp),
    AT_10(largePoints),
    AT_10(fillModeNonSolid),
    AT_10(dualSrcBlend),
    AT_10(samplerAnisotropy),
    AT_10(textureCompressionETC2),
    AT_10(textureCompressionASTC_LDR),
    AT_10(textureCompressionBC),
    AT_10(vertexPipelineStoresAndAtomics),
    AT_10(fragmentStoresAndAtomics),
    AT_10(shaderImageGatherExtended),
    AT_10(shaderStorageImageExtendedFormats),
    AT_10(shaderStorageImageReadWithoutFormat),
    AT_10(shaderStorageImageWriteWithoutFormat),
    AT_10(shaderUniformBufferArrayDynamicIndexing),
    AT_10(shaderSampledImageArrayDynamicIndexing),
    AT_10(shaderStorageBufferArrayDynamicIndexing),
    AT_10(shaderStorageImageArrayDynamicIndexing),
    AT_10(shaderClipDistance),
    AT_10(shaderCullDistance),
    AT_10(shaderFloat64),
    AT_10(shaderInt64),
    AT_10(shaderInt16),
    AT_10(shaderResourceMinLod),
    AT_10(geometryShader), /* for gl_PrimitiveID */
    FEATURE_AT(v11.storageBuffer16BitAccess),
    FEATURE_AT(v11.uniformAndStorageBuffer16BitAccess),
    FEATURE_AT(v11.storagePushConstant16),
    FEATURE_AT(v11.shaderDrawParameters),
    FEATURE_AT(v11.multiview),
    FEATURE_AT(v12.shaderOutputLayer),
    FEATURE_AT(v12.shaderOutputViewportIndex), /* which EXTENSION_OUTPUT_LAYER calls for */
    FEATURE_AT(v12.shaderFloat16),
    FEATURE_AT(v12.shaderInt8),
    FEATURE_AT(v12.storageBuffer8BitAccess),
    FEATURE_AT(v12.uniformAndStorageBuffer8BitAccess),
    FEATURE_AT(v12.shaderBufferInt64Atomics),
    FEATURE_AT(v12.shaderSharedInt64Atomics),
    FEATURE_AT(v12.scalarBlockLayout),
    FEATURE_AT(v12.shaderSubgroupExtendedTypes),
    FEATURE_AT(v12.subgroupBroadcastDynamicId),
    FEATURE_AT(v12.vulkanMemoryModel),
    FEATURE_AT(v12.vulkanMemoryModelDeviceScope),
    FEATURE_AT(v12.vulkanMemoryModelAvailabilityVisibilityChains),
    FEATURE_AT(v12.shaderUniformBufferArrayNonUniformIndexing),
    FEATURE_AT(v12.shaderSampledImageArrayNonUniformIndexing),
    FEATURE_AT(v12.shaderStorageBufferArrayNonUniformIndexing),
    FEATURE_AT(v12.shaderStorageImageArrayNonUniformIndexing),
    FEATURE_AT(v12.runtimeDescriptorArray),
    FEATURE_AT(v12.descriptorBindingPartiallyBound),
    FEATURE_AT(v12.descriptorBindingVariableDescriptorCount),
    FEATURE_AT(v12.descriptorBindingSampledImageUpdateAfterBind),
    FEATURE_AT(v12.descriptorBindingStorageBufferUpdateAfterBind),
    FEATURE_AT(v12.drawIndirectCount),
    FEATURE_AT(v13.shaderZeroInitializeWorkgroupMemory),
    FEATURE_AT(v13.shaderIntegerDotProduct),
    FEATURE_AT(v13.subgroupSizeControl),
    FEATURE_AT(v13.computeFullSubgroups),
};

void vk_choose_features(const struct physical *p, const struct paths *paths, pawl_vulkan_features *on) {
    chain_features(p, on);
    for (size_t i = 0; i < COUNT(vk_required); i++) *vk_feature(on, vk_required[i].at) = VK_TRUE;
    for (size_t i = 0; i < COUNT(wanted_features); i++)
        memcpy(vk_feature(on, wanted_features[i]), (const char *)&p->has + wanted_features[i], sizeof(VkBool32));
    on->v12.descriptorBindingStorageBufferUpdateAfterBind &= p->v12.robustBufferAccessUpdateAfterBind;
    on->v12.bufferDeviceAddress = paths->addresses;
    on->v12.descriptorBindingUpdateUnusedWhilePending = paths->bindless;
    for (enum extension extension = 0; extension < EXTENSION_COUNT; extension++) {
        if (!vk_uses(p, extension)) continue;
        const size_t at = vk_extension_features_at(extension);
        memcpy(vk_feature(on, at), (const char *)&p->has + at,
               vk_extensions[extension].feature_count * sizeof(VkBool32));
        on->extensions[on->extension_count++] = vk_extensions[extension].name;
    }
}

VkResult vk_open(const struct physical *p, const struct paths *paths, VkDevice *device) {
    pawl_vulkan_features on;
    vk_choose_features(p, paths, &on);
    const bool has_two_families = paths->uploads && p->upload_family != p->family;
    const float priorities[] = {1, 0.5f};
    const VkDeviceQueueCreateInfo queues[] = {{TYPE(DEVICE_QUEUE_CREATE_INFO), .queueFamilyIndex = p->family,
                                               .queueCount = paths->uploads && !has_two_families ? 2 : 1,
                                               .pQueuePriorities = priorities},
                                              {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueFamilyIndex = p->upload_family,
                                               .queueCount = 1, .pQueuePriorities = priorities + 1}};
    const VkDeviceCreateInfo info = {TYPE(DEVICE_CREATE_INFO),
                                     .pNext = &on.v10,
                                     .queueCreateInfoCount = has_two_families ? 2 : 1,
                                     .pQueueCreateInfos = queues,
                                     .enabledExtensionCount = on.extension_count,
                                     .ppEnabledExtensionNames = on.extensions};
    VkDevice handle;
    TRY(UNDER_LOCK(p->vk->CreateDevice(p->handle, &info, NULL, &handle)));
    *device = handle;
    return VK_SUCCESS;
}
