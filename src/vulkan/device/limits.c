#include "vulkan/device/limits.h"

#include <pawl/table.h>
#include <stdio.h>

static bool has_subgroups(const struct physical *p) {
    const VkSubgroupFeatureFlags operations = VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT |
                                              VK_SUBGROUP_FEATURE_ARITHMETIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT |
                                              VK_SUBGROUP_FEATURE_SHUFFLE_BIT | VK_SUBGROUP_FEATURE_QUAD_BIT |
                                              VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT;
    return has_all(p->v11.subgroupSupportedOperations, operations) &&
           has_all(p->v11.subgroupSupportedStages, VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_FRAGMENT_BIT);
}

static bool sets_subgroup_size(const struct physical *p) {
    return has_subgroups(p) && p->has.v13.subgroupSizeControl && p->has.v13.computeFullSubgroups &&
           p->v13.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT;
}

static bool has_float_atomics(const struct physical *p) {
#define HAS(feature) HAS_FEATURE(p, ATOMIC_FLOAT, ShaderAtomicFloatFeaturesEXT, feature)
    return HAS(shaderBufferFloat32Atomics) && HAS(shaderBufferFloat32AtomicAdd) && HAS(shaderSharedFloat32Atomics) &&
           HAS(shaderSharedFloat32AtomicAdd);
#undef HAS
}

/* Each of a pipeline's tables is a set, after the two that all have, and counts as if it were of the largest size. */
static bool has_tables(const struct physical *p) {
    const VkPhysicalDeviceVulkan12Features *f = &p->has.v12;
    const VkPhysicalDeviceVulkan12Properties *l = &p->v12;
    const uint32_t limits[] = {l->maxPerStageDescriptorUpdateAfterBindSamplers,
                               l->maxPerStageDescriptorUpdateAfterBindSampledImages,
                               l->maxPerStageDescriptorUpdateAfterBindStorageBuffers,
                               l->maxPerStageUpdateAfterBindResources,
                               l->maxDescriptorSetUpdateAfterBindSamplers,
                               l->maxDescriptorSetUpdateAfterBindSampledImages,
                               l->maxDescriptorSetUpdateAfterBindStorageBuffers};
    for (size_t i = 0; i < COUNT(limits); i++)
        if (limits[i] < PAWL_MAX_TABLES * (PAWL_MAX_TABLE_ENTRIES + 2) + 2 * MAX_ELEMENTS) return false;
    return p->v10.properties.limits.maxBoundDescriptorSets >= 2 + PAWL_MAX_TABLES &&
           l->robustBufferAccessUpdateAfterBind && p->has.robustness2.nullDescriptor && f->runtimeDescriptorArray &&
           f->descriptorBindingPartiallyBound && f->descriptorBindingVariableDescriptorCount &&
           f->descriptorBindingSampledImageUpdateAfterBind && f->descriptorBindingStorageBufferUpdateAfterBind &&
           f->shaderSampledImageArrayNonUniformIndexing && f->shaderStorageBufferArrayNonUniformIndexing &&
           p->has.v10.features.shaderSampledImageArrayDynamicIndexing &&
           p->has.v10.features.shaderStorageBufferArrayDynamicIndexing;
}

static pawl_features describe_features(const struct physical *p) {
    const VkPhysicalDeviceFeatures *f = &p->has.v10.features;
    const bool is_trusted = !vk_is_old_lavapipe(p); /* which claims two features that give wrong results */
    const bool storage16 = p->has.v11.storageBuffer16BitAccess && p->has.v11.uniformAndStorageBuffer16BitAccess;
    const struct {
        pawl_features feature;
        bool present;
    } rows[] = {
        {PAWL_FEATURE_TIMINGS, vk_family(p, p->family).timestampValidBits != 0},
        {PAWL_FEATURE_BC, f->textureCompressionBC},
        {PAWL_FEATURE_ETC2, f->textureCompressionETC2},
        {PAWL_FEATURE_ASTC, f->textureCompressionASTC_LDR},
        {PAWL_FEATURE_OCCLUSION, true},
        {PAWL_FEATURE_CUBE_ARRAYS, f->imageCubeArray},
        {PAWL_FEATURE_DEPTH_CLAMP, f->depthClamp},
        {PAWL_FEATURE_HOST_IMPORT, vk_uses(p, EXTENSION_HOST_MEMORY)},
        {PAWL_FEATURE_EXTERNAL_FD, vk_uses(p, EXTENSION_MEMORY_FD)},
        {PAWL_FEATURE_EXTERNAL_TIMELINE, vk_uses(p, EXTENSION_SEMAPHORE_FD)},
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
        {PAWL_FEATURE_INT64_ATOMICS,
         f->shaderInt64 && p->has.v12.shaderBufferInt64Atomics && p->has.v12.shaderSharedInt64Atomics},
        {PAWL_FEATURE_MEMORY_MODEL,
         p->has.v12.vulkanMemoryModel && p->has.v12.vulkanMemoryModelDeviceScope && is_trusted},
        {PAWL_FEATURE_SUBGROUP_SIZE, sets_subgroup_size(p)},
        {PAWL_FEATURE_SUBGROUP_CLUSTERS,
         has_subgroups(p) && p->v11.subgroupSupportedOperations & VK_SUBGROUP_FEATURE_CLUSTERED_BIT},
        {PAWL_FEATURE_INT8,
         p->has.v12.shaderInt8 && p->has.v12.storageBuffer8BitAccess && p->has.v12.uniformAndStorageBuffer8BitAccess},
        {PAWL_FEATURE_SCALAR_LAYOUT, p->has.v12.scalarBlockLayout},
        {PAWL_FEATURE_INTEGER_DOT, p->has.v13.shaderIntegerDotProduct},
        {PAWL_FEATURE_FLOAT_ATOMICS, has_float_atomics(p)},
        {PAWL_FEATURE_SAMPLER_BIAS | PAWL_FEATURE_BORDER_COLOR | PAWL_FEATURE_DEPTH_REGIONS |
             PAWL_FEATURE_PARTIAL_BLOCKS | PAWL_FEATURE_SEPARATE_ASPECTS | PAWL_FEATURE_VOLUME_TARGETS,
         true},
        {PAWL_FEATURE_WIREFRAME, f->fillModeNonSolid},
        {PAWL_FEATURE_DUAL_SOURCE_BLEND, f->dualSrcBlend},
        {PAWL_FEATURE_CONSERVATIVE_RASTER, vk_uses(p, EXTENSION_CONSERVATIVE_RASTER)},
        {PAWL_FEATURE_DEPTH_RESOLVE, true},
        {PAWL_FEATURE_LAYERED_TARGETS, vk_uses(p, EXTENSION_OUTPUT_LAYER) && p->has.v12.shaderOutputLayer},
        {PAWL_FEATURE_MULTIVIEW, p->has.v11.multiview && is_trusted},
        {PAWL_FEATURE_PRIMITIVE_ID, f->geometryShader},
        {PAWL_FEATURE_GATHER_OFFSETS, f->shaderImageGatherExtended},
        {PAWL_FEATURE_TABLES, has_tables(p)},
        /* Vulkan clamps the count to the draw's own bound, but it must also be within this limit. */
        {PAWL_FEATURE_INDIRECT_COUNT,
         p->has.v12.drawIndirectCount && p->v10.properties.limits.maxDrawIndirectCount == UINT32_MAX},
        /* Reflection does not look at how a shader lays out or writes what it reaches by address. */
        {PAWL_FEATURE_BUFFER_ADDRESSES, p->has.v12.bufferDeviceAddress && p->has.v12.scalarBlockLayout &&
                                            f->vertexPipelineStoresAndAtomics && f->fragmentStoresAndAtomics},
        {PAWL_FEATURE_EMPTY_RANGES, p->has.robustness2.nullDescriptor},
        {PAWL_FEATURE_MIN_LOD, f->shaderResourceMinLod},
        {PAWL_FEATURE_BARYCENTRICS,
         HAS_FEATURE(p, BARYCENTRICS, FragmentShaderBarycentricFeaturesKHR, fragmentShaderBarycentric)},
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
    LIMIT(MIN_SUBGROUP_SIZE) = p->v13.minSubgroupSize;
    LIMIT(MAX_SUBGROUP_SIZE) = p->v13.maxSubgroupSize;
    LIMIT(MAX_WORKGROUP_SUBGROUPS) = p->v13.maxComputeWorkgroupSubgroups;
#undef LIMIT
}

/* Cooperative matrices need full subgroups. Components have Vulkan's numbers, as far as pawl has them. */
static void describe_matrices(const struct physical *p, struct adapter *adapter) {
    _Static_assert((int)PAWL_COMPONENT_UINT64 == (int)VK_COMPONENT_TYPE_UINT64_KHR, "the same numbers");
    if (!HAS_FEATURE(p, COOPERATIVE_MATRIX, CooperativeMatrixFeaturesKHR, cooperativeMatrix) ||
        !has_all(adapter->is.features, PAWL_FEATURE_SUBGROUP_SIZE | PAWL_FEATURE_MEMORY_MODEL))
        return;
    VkCooperativeMatrixPropertiesKHR list[4 * MAX_MATRIX_SHAPES];
    uint32_t count = COUNT(list);
    for (uint32_t i = 0; i < count; i++)
        list[i] = (VkCooperativeMatrixPropertiesKHR){TYPE(COOPERATIVE_MATRIX_PROPERTIES_KHR)};
    if (p->vk->GetPhysicalDeviceCooperativeMatrixPropertiesKHR(p->handle, &count, list) < 0) return;
    for (const VkCooperativeMatrixPropertiesKHR *s = list; s != list + count; s++) {
        const uint32_t last = MAX(MAX(s->AType, s->BType), MAX(s->CType, s->ResultType));
        if (s->scope != VK_SCOPE_SUBGROUP_KHR || last > PAWL_COMPONENT_UINT64) continue;
        if (adapter->shape_count == MAX_MATRIX_SHAPES) break;
        adapter->shapes[adapter->shape_count++] = (pawl_matrix_shape){.m = s->MSize,
                                                                      .n = s->NSize,
                                                                      .k = s->KSize,
                                                                      .a = (pawl_component)s->AType,
                                                                      .b = (pawl_component)s->BType,
                                                                      .c = (pawl_component)s->CType,
                                                                      .result = (pawl_component)s->ResultType,
                                                                      .saturates = s->saturatingAccumulation};
        adapter->is.features |= PAWL_FEATURE_COOPERATIVE_MATRIX;
    }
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
    describe_matrices(p, adapter);
}
