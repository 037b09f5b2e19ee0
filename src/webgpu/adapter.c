#include "webgpu/adapter.h"

#include "webgpu/formats.h"

#include <pawl/webgpu.h>

static const struct {
    WGPUFeatureName name;
    pawl_features gives;
} features[] = {
    {WGPUFeatureName_TimestampQuery, PAWL_FEATURE_TIMINGS},
    {WGPUFeatureName_TextureCompressionBC, PAWL_FEATURE_BC},
    {WGPUFeatureName_TextureCompressionETC2, PAWL_FEATURE_ETC2},
    {WGPUFeatureName_TextureCompressionASTC, PAWL_FEATURE_ASTC},
    {WGPUFeatureName_DepthClipControl, PAWL_FEATURE_DEPTH_CLAMP},
    {WGPUFeatureName_IndirectFirstInstance, PAWL_FEATURE_INDIRECT_FIRST_INSTANCE},
    {WGPUFeatureName_Depth32FloatStencil8, 0},
    {WGPUFeatureName_RG11B10UfloatRenderable, 0},
    {WGPUFeatureName_Float32Filterable, 0},
    {WGPUFeatureName_Float32Blendable, 0},
};

bool web_has_feature(WGPUAdapter adapter, WGPUDevice device, WGPUFeatureName feature) {
    return device ? wgpu.DeviceHasFeature(device, feature) : wgpu.AdapterHasFeature(adapter, feature);
}

WGPULimits web_limits(WGPUAdapter adapter, WGPUDevice device) {
    /* Both values for "undefined" have every bit set. */
    _Static_assert(WGPU_LIMIT_U32_UNDEFINED == UINT32_MAX && WGPU_LIMIT_U64_UNDEFINED == UINT64_MAX, "sentinels");
    WGPULimits limits;
    memset(&limits, 0xff, sizeof limits);
    limits.nextInChain = NULL;
    if (device) wgpu.DeviceGetLimits(device, &limits);
    else wgpu.AdapterGetLimits(adapter, &limits);
    /* wgpu-native writes 0 for the two that it does not know. */
    if (!limits.maxBindGroupsPlusVertexBuffers) limits.maxBindGroupsPlusVertexBuffers = WGPU_LIMIT_U32_UNDEFINED;
    if (!limits.maxInterStageShaderVariables) limits.maxInterStageShaderVariables = WGPU_LIMIT_U32_UNDEFINED;
    return limits;
}

/* Where a limit is not reported, a device gets WebGPU's default. */
static uint64_t narrow(uint32_t value, uint64_t standard) {
    return value == WGPU_LIMIT_U32_UNDEFINED ? standard : value;
}

static uint64_t wide(uint64_t value, uint64_t standard) { return value == WGPU_LIMIT_U64_UNDEFINED ? standard : value; }

static void convert_limits(const WGPULimits *l, uint64_t *out) {
    /* Buffers are padded to 16 bytes, and some have a copy on the heap. */
    out[PAWL_LIMIT_MAX_BUFFER_SIZE] = MIN(wide(l->maxBufferSize, 256 * MIB), (uint64_t)PTRDIFF_MAX) & ~UINT64_C(15);
    out[PAWL_LIMIT_MAX_UNIFORM_SIZE] = wide(l->maxUniformBufferBindingSize, 64 * KIB) & ~UINT64_C(15);
    out[PAWL_LIMIT_MAX_STORAGE_SIZE] = wide(l->maxStorageBufferBindingSize, 128 * MIB);
    out[PAWL_LIMIT_MIN_UNIFORM_ALIGNMENT] = MAX(narrow(l->minUniformBufferOffsetAlignment, 256), 16);
    out[PAWL_LIMIT_MIN_STORAGE_ALIGNMENT] = narrow(l->minStorageBufferOffsetAlignment, 256);
    out[PAWL_LIMIT_MAX_TEXTURE_2D] = narrow(l->maxTextureDimension2D, 8192);
    out[PAWL_LIMIT_MAX_TEXTURE_3D] = narrow(l->maxTextureDimension3D, 2048);
    out[PAWL_LIMIT_MAX_TEXTURE_LAYERS] = narrow(l->maxTextureArrayLayers, 256);
    out[PAWL_LIMIT_MAX_BINDINGS] = SPIRV_MAX_BINDINGS;
    out[PAWL_LIMIT_MAX_TEXTURES] = narrow(l->maxSampledTexturesPerShaderStage, 16);
    out[PAWL_LIMIT_MAX_SAMPLERS] = narrow(l->maxSamplersPerShaderStage, 16);
    out[PAWL_LIMIT_MAX_STORAGE_BUFFERS] = narrow(l->maxStorageBuffersPerShaderStage, 8);
    out[PAWL_LIMIT_MAX_STORAGE_TEXTURES] = narrow(l->maxStorageTexturesPerShaderStage, 4);
    out[PAWL_LIMIT_MAX_UNIFORM_BUFFERS] = narrow(l->maxUniformBuffersPerShaderStage, 12);
    out[PAWL_LIMIT_MAX_VERTEX_BUFFERS] = narrow(l->maxVertexBuffers, 8);
    out[PAWL_LIMIT_MAX_ATTRIBUTES] = narrow(l->maxVertexAttributes, 16);
    out[PAWL_LIMIT_MAX_VERTEX_STRIDE] = narrow(l->maxVertexBufferArrayStride, 2048);
    out[PAWL_LIMIT_MAX_VARYINGS] = narrow(l->maxInterStageShaderVariables, 15); /* wgpu counts 60 components */
    out[PAWL_LIMIT_MAX_COLOR_TARGETS] = narrow(l->maxColorAttachments, 8);
    out[PAWL_LIMIT_MAX_COLOR_BYTES] = narrow(l->maxColorAttachmentBytesPerSample, 32);
    out[PAWL_LIMIT_MAX_WORKGROUP_BYTES] = narrow(l->maxComputeWorkgroupStorageSize, 16384);
    out[PAWL_LIMIT_MAX_WORKGROUP_INVOCATIONS] = narrow(l->maxComputeInvocationsPerWorkgroup, 256);
    out[PAWL_LIMIT_MAX_WORKGROUP_X] = narrow(l->maxComputeWorkgroupSizeX, 256);
    out[PAWL_LIMIT_MAX_WORKGROUP_Y] = narrow(l->maxComputeWorkgroupSizeY, 256);
    out[PAWL_LIMIT_MAX_WORKGROUP_Z] = narrow(l->maxComputeWorkgroupSizeZ, 64);
    out[PAWL_LIMIT_MAX_WORKGROUPS] = narrow(l->maxComputeWorkgroupsPerDimension, 65535);
    /* Not WebGPU's, but what lies beneath it: wgpu checks a call's draws in one dispatch, and D3D12 has a heap of 2048
     * samplers. */
    out[PAWL_LIMIT_MAX_INDIRECT_DRAWS] = 1 << 20;
    out[PAWL_LIMIT_MAX_DISTINCT_SAMPLERS] = 2000;
}

static struct adapter describe(WGPUAdapter adapter, WGPUDevice device) {
    struct adapter out = {.is.backend = PAWL_BACKEND_WEBGPU};
    out.is.presents = runtime_has_display();
    runtime_identify(adapter, &out.is);

    out.is.features = PAWL_FEATURE_OCCLUSION | PAWL_FEATURE_CUBE_ARRAYS | PAWL_FEATURE_FRAGMENT_WRITES |
                      PAWL_FEATURE_SAMPLE_SHADING | PAWL_FEATURE_DRAW_PARAMETERS | PAWL_FEATURE_VOLUME_TARGETS |
                      PAWL_FEATURE_SCALAR_LAYOUT;
    for (size_t i = 0; i < COUNT(features); i++)
        if (web_has_feature(adapter, device, features[i].name)) out.is.features |= features[i].gives;
    if (runtime_quirks(adapter, device).primitive_id) out.is.features |= PAWL_FEATURE_PRIMITIVE_ID;
    if (runtime_quirks(adapter, device).wireframe) out.is.features |= PAWL_FEATURE_WIREFRAME;
    if (runtime_quirks(adapter, device).conservative) out.is.features |= PAWL_FEATURE_CONSERVATIVE_RASTER;
    if (runtime_quirks(adapter, device).vertex_writes) out.is.features |= PAWL_FEATURE_VERTEX_WRITES;
    const WGPULimits limits = web_limits(adapter, device);
    convert_limits(&limits, out.limits);
    return out;
}

void web_instance_destroy(struct backend_instance *instance) {
    for (uint32_t i = 0; i < instance->count; i++) wgpu.AdapterRelease(instance->handles[i]);
    RELEASE(Instance, instance->handle);
    mem_free(instance->heap, instance);
}

static void adopt(struct backend_instance *instance, const pawl_webgpu_handles *given) {
    if (given->instance) wgpu.InstanceAddRef(given->instance);
    wgpu.AdapterAddRef(given->adapter);
    instance->handle = given->instance;
    instance->handles[instance->count++] = given->adapter;
    instance->adopted = given->device;
}

pawl_status web_instance_create(const struct instance_info *info, struct backend_instance **instance,
                                const struct adapter **adapters, uint32_t *count, struct failure *failure) {
    const pawl_status started = runtime_start(info, failure);
    if (started != PAWL_OK) return started;
    struct backend_instance *made = mem_alloc(info->heap, 1, sizeof *made);
    if (!made) return backend_out_of_memory(failure);
    made->heap = info->heap;
    made->fast_paths = info->fast_paths;
    if (info->adopted) adopt(made, info->adopted);
    else if ((made->handle = runtime_instance()))
        made->count = runtime_adapters(made->handle, made->handles, MAX_ADAPTERS);
    if (made->count == 0) {
        web_instance_destroy(made);
        return backend_fail(failure, PAWL_ERROR_UNSUPPORTED, "WebGPU has no adapter. " RUNTIME_REMEDY);
    }
    for (uint32_t i = 0; i < made->count; i++) made->adapters[i] = describe(made->handles[i], made->adopted);
    *instance = made;
    *adapters = made->adapters;
    *count = made->count;
    return PAWL_OK;
}

pawl_status web_request_device(struct backend_device *d, const char *label, struct failure *failure) {
    WGPUFeatureName wanted[MAX_EXTRA_FEATURES + COUNT(features)];
    size_t count = runtime_features(d->adapter, wanted);
    for (size_t i = 0; i < COUNT(features); i++)
        if (wgpu.AdapterHasFeature(d->adapter, features[i].name)) wanted[count++] = features[i].name;
    const WGPULimits limits = web_limits(d->adapter, NULL);
    const WGPUDeviceDescriptor desc = {.label = web_text(label),
                                       .requiredFeatureCount = count,
                                       .requiredFeatures = wanted,
                                       .requiredLimits = &limits,
                                       .deviceLostCallbackInfo = events_on_loss(d->sink),
                                       .uncapturedErrorCallbackInfo = events_on_error(d->sink)};
    return runtime_device(d->adapter, &desc, &d->handle, failure);
}
