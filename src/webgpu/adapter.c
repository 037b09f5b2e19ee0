#include "webgpu/adapter.h"

#include "portable/webgpu.h"
#include "webgpu/formats.h"

#include <pawl/webgpu.h>

static const struct {
    WGPUFeatureName name;
    pawl_features gives;
} features[] = {
#define ROW(name, feature) {WGPUFeatureName_##name, feature},
    WEBGPU_OPTIONAL_FEATURES(ROW)
#undef ROW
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
static void convert_limits(const WGPULimits *l, uint64_t *out) {
    memcpy(out, webgpu_limits, sizeof webgpu_limits);
    const pawl_limit_request reported[] = {
        {PAWL_LIMIT_MIN_UNIFORM_ALIGNMENT, l->minUniformBufferOffsetAlignment},
        {PAWL_LIMIT_MIN_STORAGE_ALIGNMENT, l->minStorageBufferOffsetAlignment},
        {PAWL_LIMIT_MAX_TEXTURE_2D, l->maxTextureDimension2D},
        {PAWL_LIMIT_MAX_TEXTURE_3D, l->maxTextureDimension3D},
        {PAWL_LIMIT_MAX_TEXTURE_LAYERS, l->maxTextureArrayLayers},
        {PAWL_LIMIT_MAX_TEXTURES, l->maxSampledTexturesPerShaderStage},
        {PAWL_LIMIT_MAX_SAMPLERS, l->maxSamplersPerShaderStage},
        {PAWL_LIMIT_MAX_STORAGE_BUFFERS, l->maxStorageBuffersPerShaderStage},
        {PAWL_LIMIT_MAX_STORAGE_TEXTURES, l->maxStorageTexturesPerShaderStage},
        {PAWL_LIMIT_MAX_UNIFORM_BUFFERS, l->maxUniformBuffersPerShaderStage},
        {PAWL_LIMIT_MAX_VERTEX_BUFFERS, l->maxVertexBuffers},
        {PAWL_LIMIT_MAX_ATTRIBUTES, l->maxVertexAttributes},
        {PAWL_LIMIT_MAX_VERTEX_STRIDE, l->maxVertexBufferArrayStride},
        {PAWL_LIMIT_MAX_VARYINGS, l->maxInterStageShaderVariables},
        {PAWL_LIMIT_MAX_COLOR_TARGETS, l->maxColorAttachments},
        {PAWL_LIMIT_MAX_COLOR_BYTES, l->maxColorAttachmentBytesPerSample},
        {PAWL_LIMIT_MAX_WORKGROUP_BYTES, l->maxComputeWorkgroupStorageSize},
        {PAWL_LIMIT_MAX_WORKGROUP_INVOCATIONS, l->maxComputeInvocationsPerWorkgroup},
        {PAWL_LIMIT_MAX_WORKGROUP_X, l->maxComputeWorkgroupSizeX},
        {PAWL_LIMIT_MAX_WORKGROUP_Y, l->maxComputeWorkgroupSizeY},
        {PAWL_LIMIT_MAX_WORKGROUP_Z, l->maxComputeWorkgroupSizeZ},
        {PAWL_LIMIT_MAX_WORKGROUPS, l->maxComputeWorkgroupsPerDimension},
    };
    for (size_t i = 0; i < COUNT(reported); i++)
        if (reported[i].value != WGPU_LIMIT_U32_UNDEFINED) out[reported[i].limit] = reported[i].value;
    const pawl_limit_request sizes[] = {
        {PAWL_LIMIT_MAX_BUFFER_SIZE, l->maxBufferSize},
        {PAWL_LIMIT_MAX_UNIFORM_SIZE, l->maxUniformBufferBindingSize},
        {PAWL_LIMIT_MAX_STORAGE_SIZE, l->maxStorageBufferBindingSize},
    };
    for (size_t i = 0; i < COUNT(sizes); i++)
        if (sizes[i].value != WGPU_LIMIT_U64_UNDEFINED) out[sizes[i].limit] = sizes[i].value;
    /* Buffers are padded to 16 bytes, and some have a copy on the heap. */
    out[PAWL_LIMIT_MAX_BUFFER_SIZE] = MIN(out[PAWL_LIMIT_MAX_BUFFER_SIZE], (uint64_t)PTRDIFF_MAX) & ~UINT64_C(15);
    out[PAWL_LIMIT_MAX_UNIFORM_SIZE] &= ~UINT64_C(15);
    out[PAWL_LIMIT_MIN_UNIFORM_ALIGNMENT] = MAX(out[PAWL_LIMIT_MIN_UNIFORM_ALIGNMENT], 16);
}

static struct adapter describe(WGPUAdapter adapter, WGPUDevice device) {
    struct adapter out = {.is.backend = PAWL_BACKEND_WEBGPU};
    out.is.presents = runtime_has_display();
    runtime_identify(adapter, &out.is);

    out.is.features = WEBGPU_FEATURES;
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
