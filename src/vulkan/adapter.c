/* Extensions, features and limits: what an adapter has, what pawl reports of it, and what a device turns on. */
#include "vulkan/adapter.h"

#include "vulkan/loader.h"

#include <stdio.h>
#include <string.h>

const char *const vk_extension_names[EXTENSION_COUNT] = {
    [EXTENSION_ROBUSTNESS_2] = VK_EXT_ROBUSTNESS_2_EXTENSION_NAME,
    [EXTENSION_MAINTENANCE_5] = VK_KHR_MAINTENANCE_5_EXTENSION_NAME,
    [EXTENSION_HOST_MEMORY] = VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME,
    [EXTENSION_SWAPCHAIN] = VK_KHR_SWAPCHAIN_EXTENSION_NAME,
};

static VkResult find_extensions(const pawl_allocator *heap, struct physical *p) {
    uint32_t count;
    TRY(vkEnumerateDeviceExtensionProperties(p->handle, NULL, &count, NULL));
    VkExtensionProperties *list = mem_alloc(heap, count, sizeof *list);
    if (!list) return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkResult result = vkEnumerateDeviceExtensionProperties(p->handle, NULL, &count, list);
    for (uint32_t i = 0; result >= 0 && i < count; i++)
        for (uint32_t known = 0; known < EXTENSION_COUNT; known++)
            if (!strcmp(list[i].extensionName, vk_extension_names[known])) p->extensions |= 1u << known;
    mem_free(heap, list);
    return result;
}

VkQueueFamilyProperties vk_family(VkPhysicalDevice handle, uint32_t family) {
    VkQueueFamilyProperties families[32];
    uint32_t count = COUNT(families);
    vkGetPhysicalDeviceQueueFamilyProperties(handle, &count, families);
    return family < count ? families[family] : (VkQueueFamilyProperties){0};
}

static bool find_family(struct physical *p) {
    for (VkQueueFamilyProperties family; (family = vk_family(p->handle, p->family)).queueCount; p->family++) {
        p->timestamp_bits = family.timestampValidBits;
        if (has_all(family.queueFlags, QUEUE_NEEDS)) return true;
    }
    return false;
}

#define CHAIN(head, link, name) \
    ((link).sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name, (link).pNext = (head).pNext, (head).pNext = &(link))

static void chain_features(const struct physical *p, struct features *f) {
    *f = (struct features){.v10 = {TYPE(PHYSICAL_DEVICE_FEATURES_2)}};
    CHAIN(f->v10, f->v11, VULKAN_1_1_FEATURES);
    CHAIN(f->v10, f->v12, VULKAN_1_2_FEATURES);
    CHAIN(f->v10, f->v13, VULKAN_1_3_FEATURES);
    if (vk_uses(p, EXTENSION_ROBUSTNESS_2)) CHAIN(f->v10, f->robustness2, ROBUSTNESS_2_FEATURES_EXT);
    if (vk_uses(p, EXTENSION_MAINTENANCE_5)) CHAIN(f->v10, f->maintenance5, MAINTENANCE_5_FEATURES_KHR);
}

static void read_properties(struct physical *p) {
    p->v10.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2;
    CHAIN(p->v10, p->v11, VULKAN_1_1_PROPERTIES);
    CHAIN(p->v10, p->v12, VULKAN_1_2_PROPERTIES);
    CHAIN(p->v10, p->v13, VULKAN_1_3_PROPERTIES);
    if (vk_uses(p, EXTENSION_ROBUSTNESS_2)) CHAIN(p->v10, p->robustness2, ROBUSTNESS_2_PROPERTIES_EXT);
    if (vk_uses(p, EXTENSION_HOST_MEMORY)) CHAIN(p->v10, p->host_memory, EXTERNAL_MEMORY_HOST_PROPERTIES_EXT);
    vkGetPhysicalDeviceProperties2(p->handle, &p->v10);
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
    vkGetPhysicalDeviceExternalBufferProperties(p->handle, &buffer, &answer);
    const VkExternalMemoryFeatureFlags can = answer.externalMemoryProperties.externalMemoryFeatures;
    return (can & VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT) && !(can & VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT);
}

VkResult vk_inspect(const struct backend_instance *instance, VkPhysicalDevice handle, struct physical *p) {
    *p = (struct physical){.handle = handle};
    vkGetPhysicalDeviceProperties(handle, &p->v10.properties);
    if (p->v10.properties.apiVersion < VK_API_VERSION_1_3 || !find_family(p)) return VK_ERROR_INCOMPATIBLE_DRIVER;
    const uint32_t swapchain = 1u << EXTENSION_SWAPCHAIN;
    const uint32_t wanted =
        (instance->fast_paths != PAWL_FAST_PATHS_OFF ? ~swapchain : 0) | (instance->surfaces ? swapchain : 0);
    if (wanted) TRY(find_extensions(instance->heap, p));
    p->extensions &= wanted;
    read_properties(p);
    chain_features(p, &p->has);
    vkGetPhysicalDeviceFeatures2(handle, &p->has.v10);
    if (vk_uses(p, EXTENSION_HOST_MEMORY) && !imports_host_memory(p)) p->extensions &= ~(1u << EXTENSION_HOST_MEMORY);
    /* pawl has no feature bits for these, which WebGPU requires too. */
    const VkPhysicalDeviceFeatures *f = &p->has.v10.features;
    bool fit = f->robustBufferAccess && f->independentBlend && f->depthBiasClamp && f->fullDrawIndexUint32;
    return fit ? VK_SUCCESS : VK_ERROR_INCOMPATIBLE_DRIVER;
}

static bool has_subgroups(const struct physical *p) {
    const VkSubgroupFeatureFlags operations = VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT |
                                              VK_SUBGROUP_FEATURE_ARITHMETIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT |
                                              VK_SUBGROUP_FEATURE_SHUFFLE_BIT | VK_SUBGROUP_FEATURE_QUAD_BIT |
                                              VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT;
    return has_all(p->v11.subgroupSupportedOperations, operations) &&
           has_all(p->v11.subgroupSupportedStages, VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_FRAGMENT_BIT);
}

static pawl_features describe_features(const struct physical *p) {
    const VkPhysicalDeviceFeatures *f = &p->has.v10.features;
    const bool storage16 = p->has.v11.storageBuffer16BitAccess && p->has.v11.uniformAndStorageBuffer16BitAccess;
    const struct {
        pawl_features feature;
        bool present;
    } rows[] = {
        {PAWL_FEATURE_TIMINGS, p->timestamp_bits != 0},
        {PAWL_FEATURE_BC, f->textureCompressionBC},
        {PAWL_FEATURE_ETC2, f->textureCompressionETC2},
        {PAWL_FEATURE_ASTC, f->textureCompressionASTC_LDR},
        {PAWL_FEATURE_OCCLUSION, true},
        {PAWL_FEATURE_CUBE_ARRAYS, f->imageCubeArray},
        {PAWL_FEATURE_DEPTH_CLAMP, f->depthClamp},
        {PAWL_FEATURE_HOST_IMPORT, vk_uses(p, EXTENSION_HOST_MEMORY)},
        {PAWL_FEATURE_INDIRECT_FIRST_INSTANCE, f->drawIndirectFirstInstance},
        {PAWL_FEATURE_VERTEX_WRITES, f->vertexPipelineStoresAndAtomics},
        {PAWL_FEATURE_FRAGMENT_WRITES, f->fragmentStoresAndAtomics},
        {PAWL_FEATURE_FLOAT16, p->has.v12.shaderFloat16 && storage16},
        {PAWL_FEATURE_FLOAT64, f->shaderFloat64},
        {PAWL_FEATURE_INT16, f->shaderInt16 && storage16},
        {PAWL_FEATURE_INT64, f->shaderInt64},
        {PAWL_FEATURE_SUBGROUPS, has_subgroups(p)},
        {PAWL_FEATURE_CLIP_DISTANCES, f->shaderClipDistance && f->shaderCullDistance},
        {PAWL_FEATURE_SAMPLE_SHADING, f->sampleRateShading},
        {PAWL_FEATURE_POINT_SIZE, f->largePoints},
        {PAWL_FEATURE_DRAW_PARAMETERS, p->has.v11.shaderDrawParameters},
        {PAWL_FEATURE_BINDING_ARRAYS,
         f->shaderSampledImageArrayDynamicIndexing && f->shaderStorageImageArrayDynamicIndexing &&
             f->shaderUniformBufferArrayDynamicIndexing && f->shaderStorageBufferArrayDynamicIndexing &&
             p->has.v12.shaderSampledImageArrayNonUniformIndexing &&
             p->has.v12.shaderStorageBufferArrayNonUniformIndexing},
        {PAWL_FEATURE_UNFORMATTED_STORAGE,
         f->shaderStorageImageReadWithoutFormat && f->shaderStorageImageWriteWithoutFormat},
    };
    pawl_features features = 0;
    for (size_t i = 0; i < COUNT(rows); i++) features |= rows[i].present ? rows[i].feature : 0;
    return features;
}

static uint32_t least(uint32_t a, uint32_t b, uint32_t c) { return MIN(a, MIN(b, c)); }

/* A pipeline has two stages, so each may take half of what a whole layout can hold. */
static uint32_t stage_limit(uint32_t per_stage, uint32_t per_layout) { return least(per_stage, per_layout / 2, 64); }

static void describe_limits(const struct physical *p, uint64_t *limits) {
    enum { BUILT_IN_LOCATIONS = 4, MAX_INDIRECT_DRAWS = 1 << 21 };
    const VkPhysicalDeviceLimits *l = &p->v10.properties.limits;
    const uint32_t framebuffer = MIN(l->maxFramebufferWidth, l->maxFramebufferHeight);
    const uint32_t varyings = MIN(l->maxVertexOutputComponents, l->maxFragmentInputComponents) / 4;
    const uint32_t *groups = l->maxComputeWorkGroupCount;
    /* Buffers are padded, and must still fit. */
    const uint64_t buffer_size = MIN(p->v13.maxBufferSize, p->v11.maxMemoryAllocationSize) & ~(64 * KIB - 1);
    /* Robust access rounds a range's size up. With offsets aligned alike, that reaches no further than the padding. */
    const uint64_t uniform_alignment =
        MAX(l->minUniformBufferOffsetAlignment, p->robustness2.robustUniformBufferAccessSizeAlignment);

#define LIMIT(name) limits[PAWL_LIMIT_##name]
    LIMIT(MAX_TEXTURE_2D) = least(l->maxImageDimension2D, l->maxImageDimensionCube, framebuffer);
    LIMIT(MAX_BUFFER_SIZE) = buffer_size;
    LIMIT(MAX_UNIFORM_SIZE) = MIN(l->maxUniformBufferRange, 64 * KIB);
    LIMIT(MIN_STORAGE_ALIGNMENT) = MAX(l->minStorageBufferOffsetAlignment, 4);
    LIMIT(MIN_UNIFORM_ALIGNMENT) = MAX(uniform_alignment, 16);
    LIMIT(MAX_STORAGE_SIZE) = MIN(l->maxStorageBufferRange, buffer_size);
    LIMIT(MAX_TEXTURE_3D) = l->maxImageDimension3D;
    LIMIT(MAX_TEXTURE_LAYERS) = l->maxImageArrayLayers;
    LIMIT(MAX_BINDINGS) = MIN(l->maxPerStageResources - PAWL_MAX_COLOR_TARGETS, 64);
    LIMIT(MAX_TEXTURES) = stage_limit(l->maxPerStageDescriptorSampledImages, l->maxDescriptorSetSampledImages);
    LIMIT(MAX_SAMPLERS) = stage_limit(l->maxPerStageDescriptorSamplers, l->maxDescriptorSetSamplers);
    LIMIT(MAX_STORAGE_BUFFERS) = stage_limit(l->maxPerStageDescriptorStorageBuffers, l->maxDescriptorSetStorageBuffers);
    LIMIT(MAX_STORAGE_TEXTURES) = stage_limit(l->maxPerStageDescriptorStorageImages, l->maxDescriptorSetStorageImages);
    LIMIT(MAX_UNIFORM_BUFFERS) = stage_limit(l->maxPerStageDescriptorUniformBuffers, l->maxDescriptorSetUniformBuffers);
    LIMIT(MAX_VERTEX_BUFFERS) = PAWL_MAX_VERTEX_BUFFERS;
    LIMIT(MAX_ATTRIBUTES) = PAWL_MAX_ATTRIBUTES;
    LIMIT(MAX_VERTEX_STRIDE) = MIN(l->maxVertexInputBindingStride, (uint64_t)l->maxVertexInputAttributeOffset + 1);
    LIMIT(MAX_VARYINGS) = MIN(varyings - BUILT_IN_LOCATIONS, SPIRV_MAX_LOCATIONS);
    LIMIT(MAX_COLOR_TARGETS) = least(l->maxColorAttachments, l->maxFragmentOutputAttachments, PAWL_MAX_COLOR_TARGETS);
    LIMIT(MAX_COLOR_BYTES) = PAWL_LIMIT_ABSENT;
    LIMIT(MAX_WORKGROUP_BYTES) = l->maxComputeSharedMemorySize;
    LIMIT(MAX_WORKGROUP_INVOCATIONS) = l->maxComputeWorkGroupInvocations;
    LIMIT(MAX_WORKGROUP_X) = l->maxComputeWorkGroupSize[0];
    LIMIT(MAX_WORKGROUP_Y) = l->maxComputeWorkGroupSize[1];
    LIMIT(MAX_WORKGROUP_Z) = l->maxComputeWorkGroupSize[2];
    LIMIT(MAX_WORKGROUPS) = least(groups[0], groups[1], groups[2]);
    LIMIT(MAX_INDIRECT_DRAWS) = MIN(l->maxDrawIndirectCount, MAX_INDIRECT_DRAWS);
    LIMIT(MAX_DISTINCT_SAMPLERS) = l->maxSamplerAllocationCount;
#undef LIMIT
}

static pawl_adapter_kind describe_kind(VkPhysicalDeviceType type) {
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return PAWL_ADAPTER_DISCRETE;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return PAWL_ADAPTER_INTEGRATED;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return PAWL_ADAPTER_SOFTWARE;
    default: return PAWL_ADAPTER_OTHER;
    }
}

void vk_describe(const struct physical *p, struct adapter *adapter) {
    pawl_adapter *is = &adapter->is;
    snprintf(is->name, sizeof is->name, "%s", p->v10.properties.deviceName);
    snprintf(is->driver, sizeof is->driver, "%.100s %.150s", p->v12.driverName, p->v12.driverInfo);
    is->backend = PAWL_BACKEND_VULKAN;
    is->kind = describe_kind(p->v10.properties.deviceType);
    is->features = describe_features(p);
    describe_limits(p, adapter->limits);
}

static VkToolPurposeFlags attached_tools(const struct physical *p) {
    VkPhysicalDeviceToolProperties tools[8];
    uint32_t count = COUNT(tools);
    for (uint32_t i = 0; i < count; i++)
        tools[i] = (VkPhysicalDeviceToolProperties){TYPE(PHYSICAL_DEVICE_TOOL_PROPERTIES)};
    if (vkGetPhysicalDeviceToolProperties(p->handle, &count, tools) < 0) return 0;
    VkToolPurposeFlags purposes = 0;
    for (uint32_t i = 0; i < count; i++) purposes |= tools[i].purposes;
    return purposes;
}

struct paths vk_choose_paths(const struct backend_instance *instance, const struct physical *p) {
    const VkPhysicalDeviceFeatures *f = &p->has.v10.features;
    const VkPhysicalDeviceVulkan12Features *v12 = &p->has.v12;
    const VkToolPurposeFlags tools = attached_tools(p);
    struct paths paths = {.forced = instance->fast_paths == PAWL_FAST_PATHS_FORCED,
                          .tight = p->has.robustness2.robustBufferAccess2 && p->has.maintenance5.maintenance5,
                          .names = instance->debug_utils && tools,
                          .maps_sets = p->v12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE};
    /* Vertices are always fetched robustly, but indices only on a tight device. */
    if (!paths.tight) paths.guarded_draws = 1 << CMD_DRAW_INDEXED_INDIRECT;
    if (!f->drawIndirectFirstInstance) paths.guarded_draws = 1 << CMD_DRAW_INDIRECT | 1 << CMD_DRAW_INDEXED_INDIRECT;
    /* A frame debugger should show the buffers and draws that the program made. */
    const bool traced = (tools & VK_TOOL_PURPOSE_TRACING_BIT) && !paths.forced;
    if (instance->fast_paths == PAWL_FAST_PATHS_OFF || traced) return paths;
    paths.shares = paths.tight;
    paths.addresses = v12->bufferDeviceAddress;
    /* A driver that runs on the CPU copies faster than it runs a shader. */
    paths.spans = paths.addresses && (paths.forced || p->v10.properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU);
    paths.texels = paths.spans && f->shaderStorageImageWriteWithoutFormat;
    paths.merges =
        paths.addresses && f->multiDrawIndirect && f->drawIndirectFirstInstance && p->has.v11.shaderDrawParameters;
    paths.table = paths.merges && v12->runtimeDescriptorArray && v12->descriptorBindingPartiallyBound &&
                  v12->descriptorBindingSampledImageUpdateAfterBind && v12->descriptorBindingUpdateUnusedWhilePending &&
                  v12->shaderSampledImageArrayNonUniformIndexing && f->shaderSampledImageArrayDynamicIndexing;
    return paths;
}

#define AT_10(feature) FEATURE_AT(v10.features.feature)
/* Turned on wherever the adapter has them. */
static const size_t wanted_features[] = {
    AT_10(robustBufferAccess),
    AT_10(fullDrawIndexUint32),
    AT_10(imageCubeArray),
    AT_10(independentBlend),
    AT_10(sampleRateShading),
    AT_10(multiDrawIndirect),
    AT_10(drawIndirectFirstInstance),
    AT_10(depthClamp),
    AT_10(depthBiasClamp),
    AT_10(largePoints),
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
    FEATURE_AT(v11.storageBuffer16BitAccess),
    FEATURE_AT(v11.uniformAndStorageBuffer16BitAccess),
    FEATURE_AT(v11.storagePushConstant16),
    FEATURE_AT(v11.storageInputOutput16),
    FEATURE_AT(v11.shaderDrawParameters),
    FEATURE_AT(v12.shaderFloat16),
    FEATURE_AT(v12.scalarBlockLayout),
    FEATURE_AT(v12.uniformBufferStandardLayout),
    FEATURE_AT(v12.shaderSubgroupExtendedTypes),
    FEATURE_AT(v12.subgroupBroadcastDynamicId),
    FEATURE_AT(v12.timelineSemaphore),
    FEATURE_AT(v12.vulkanMemoryModel),
    FEATURE_AT(v12.vulkanMemoryModelDeviceScope),
    FEATURE_AT(v12.shaderUniformBufferArrayNonUniformIndexing),
    FEATURE_AT(v12.shaderSampledImageArrayNonUniformIndexing),
    FEATURE_AT(v12.shaderStorageBufferArrayNonUniformIndexing),
    FEATURE_AT(v12.shaderStorageImageArrayNonUniformIndexing),
    FEATURE_AT(v13.robustImageAccess),
    FEATURE_AT(v13.shaderDemoteToHelperInvocation),
    FEATURE_AT(v13.shaderTerminateInvocation),
    FEATURE_AT(v13.synchronization2),
    FEATURE_AT(v13.shaderZeroInitializeWorkgroupMemory),
    FEATURE_AT(v13.dynamicRendering),
    FEATURE_AT(v13.shaderIntegerDotProduct),
    FEATURE_AT(v13.maintenance4),
    FEATURE_AT(robustness2.robustBufferAccess2),
    FEATURE_AT(robustness2.robustImageAccess2),
    FEATURE_AT(maintenance5.maintenance5),
};

void vk_choose_features(const struct physical *p, const struct paths *paths, struct features *on) {
    chain_features(p, on);
    for (size_t i = 0; i < COUNT(wanted_features); i++)
        memcpy((char *)on + wanted_features[i], (const char *)&p->has + wanted_features[i], sizeof(VkBool32));
    on->v12.bufferDeviceAddress = paths->addresses;
    on->v12.runtimeDescriptorArray = on->v12.descriptorBindingPartiallyBound = paths->table;
    on->v12.descriptorBindingSampledImageUpdateAfterBind = paths->table;
    on->v12.descriptorBindingUpdateUnusedWhilePending = paths->table;
}

uint32_t vk_list_extensions(const struct physical *p, const char **names) {
    uint32_t count = 0;
    for (enum extension extension = 0; extension < EXTENSION_COUNT; extension++)
        if (vk_uses(p, extension)) names[count++] = vk_extension_names[extension];
    return count;
}

VkResult vk_open(const struct physical *p, const struct paths *paths, VkDevice *device) {
    struct features on;
    vk_choose_features(p, paths, &on);
    const char *extensions[EXTENSION_COUNT];
    const uint32_t count = vk_list_extensions(p, extensions);
    const VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueFamilyIndex = p->family,
                                           .queueCount = 1, .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo info = {TYPE(DEVICE_CREATE_INFO),       .pNext = &on.v10,
                                     .queueCreateInfoCount = 1,      .pQueueCreateInfos = &queue,
                                     .enabledExtensionCount = count, .ppEnabledExtensionNames = extensions};
    VkDevice handle;
    TRY(UNDER_LOCK(vkCreateDevice(p->handle, &info, NULL, &handle)));
    *device = handle;
    return VK_SUCCESS;
}
