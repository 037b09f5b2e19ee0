/* webgpu.h's objects in a browser, as far as the back end uses them. It passes no chained struct but a shader's source,
 * and no sentinel for "the whole" or "the default" but where one is handled here. */
#include "util/base.h"
#include "webgpu/browser/js.h"
#include "webgpu/browser/names.h"

#include <math.h>
#include <string.h>

#define FUNCTION(name)
#define OBJECT(type)                                                            \
    void browser_##type##AddRef(WGPU##type object) { pawl_js_add_ref(object); } \
    void browser_##type##Release(WGPU##type object) { pawl_js_release(object); }
#include "webgpu/functions.def"

/* ---- Adapters and devices ---- */

static bool has_feature(const void *owner, WGPUFeatureName feature) {
    void *features = js_handle(pawl_js_get(owner, "features"));
    const bool has = CALL(features, "has", js_name(name_of_FeatureName(feature))) != 0;
    pawl_js_release(features);
    return has;
}

static uint64_t limit(const void *limits, const char *name, uint64_t undefined) {
    const double value = pawl_js_get(limits, name);
    return isnan(value) ? undefined : MIN((uint64_t)value, undefined - 1);
}

static WGPUStatus get_limits(const void *owner, WGPULimits *out) {
    void *limits = js_handle(pawl_js_get(owner, "limits"));
#define LIMIT(name) .name = (uint32_t)limit(limits, #name, WGPU_LIMIT_U32_UNDEFINED)
#define WIDE_LIMIT(name) .name = limit(limits, #name, WGPU_LIMIT_U64_UNDEFINED)
    *out = (WGPULimits){LIMIT(maxTextureDimension1D),
                        LIMIT(maxTextureDimension2D),
                        LIMIT(maxTextureDimension3D),
                        LIMIT(maxTextureArrayLayers),
                        LIMIT(maxBindGroups),
                        LIMIT(maxBindGroupsPlusVertexBuffers),
                        LIMIT(maxBindingsPerBindGroup),
                        LIMIT(maxDynamicUniformBuffersPerPipelineLayout),
                        LIMIT(maxDynamicStorageBuffersPerPipelineLayout),
                        LIMIT(maxSampledTexturesPerShaderStage),
                        LIMIT(maxSamplersPerShaderStage),
                        LIMIT(maxStorageBuffersPerShaderStage),
                        LIMIT(maxStorageTexturesPerShaderStage),
                        LIMIT(maxUniformBuffersPerShaderStage),
                        WIDE_LIMIT(maxUniformBufferBindingSize),
                        WIDE_LIMIT(maxStorageBufferBindingSize),
                        LIMIT(minUniformBufferOffsetAlignment),
                        LIMIT(minStorageBufferOffsetAlignment),
                        LIMIT(maxVertexBuffers),
                        WIDE_LIMIT(maxBufferSize),
                        LIMIT(maxVertexAttributes),
                        LIMIT(maxVertexBufferArrayStride),
                        LIMIT(maxInterStageShaderVariables),
                        LIMIT(maxColorAttachments),
                        LIMIT(maxColorAttachmentBytesPerSample),
                        LIMIT(maxComputeWorkgroupStorageSize),
                        LIMIT(maxComputeInvocationsPerWorkgroup),
                        LIMIT(maxComputeWorkgroupSizeX),
                        LIMIT(maxComputeWorkgroupSizeY),
                        LIMIT(maxComputeWorkgroupSizeZ),
                        LIMIT(maxComputeWorkgroupsPerDimension)};
    pawl_js_release(limits);
    return WGPUStatus_Success;
}

WGPUBool browser_AdapterHasFeature(WGPUAdapter adapter, WGPUFeatureName name) { return has_feature(adapter, name); }
WGPUBool browser_DeviceHasFeature(WGPUDevice device, WGPUFeatureName name) { return has_feature(device, name); }
WGPUStatus browser_AdapterGetLimits(WGPUAdapter adapter, WGPULimits *limits) { return get_limits(adapter, limits); }
WGPUStatus browser_DeviceGetLimits(WGPUDevice device, WGPULimits *limits) { return get_limits(device, limits); }
WGPUQueue browser_DeviceGetQueue(WGPUDevice device) { return js_handle(pawl_js_get(device, "queue")); }
void browser_DeviceDestroy(WGPUDevice device) { CALL_PLAIN(device, "destroy"); }

void browser_DevicePushErrorScope(WGPUDevice device, WGPUErrorFilter filter) {
    CALL(device, "pushErrorScope", js_name(name_of_ErrorFilter(filter)));
}

WGPUQuerySet browser_DeviceCreateQuerySet(WGPUDevice device, const WGPUQuerySetDescriptor *d) {
    return MAKE(device, "createQuerySet", RECORD(ENUM(d, type, QueryType), NUMBER(d, count)));
}

/* ---- Buffers ---- */

WGPUBuffer browser_DeviceCreateBuffer(WGPUDevice device, const WGPUBufferDescriptor *d) {
    return MAKE(device, "createBuffer",
                RECORD(TEXT(d, label), NUMBER(d, usage), NUMBER(d, size), NUMBER(d, mappedAtCreation)));
}

uint64_t browser_BufferGetSize(WGPUBuffer buffer) { return (uint64_t)pawl_js_get(buffer, "size"); }
WGPUBufferUsage browser_BufferGetUsage(WGPUBuffer buffer) { return (WGPUBufferUsage)pawl_js_get(buffer, "usage"); }
void browser_BufferUnmap(WGPUBuffer buffer) { CALL_PLAIN(buffer, "unmap"); }
void browser_BufferDestroy(WGPUBuffer buffer) { CALL_PLAIN(buffer, "destroy"); }

WGPUFuture browser_BufferMapAsync(WGPUBuffer buffer, WGPUMapMode mode, size_t offset, size_t size,
                                  WGPUBufferMapCallbackInfo info) {
    pawl_js_map(buffer, (uint32_t)mode, offset, size, info.callback, info.userdata1, info.userdata2);
    return (WGPUFuture){0};
}

/* ---- Textures and samplers ---- */

static struct js format_at(const void *format) {
    return js_name(name_of_TextureFormat(*(const WGPUTextureFormat *)format));
}

WGPUTexture browser_DeviceCreateTexture(WGPUDevice device, const WGPUTextureDescriptor *d) {
    return MAKE(device, "createTexture",
                RECORD(TEXT(d, label), NUMBER(d, usage), ENUM(d, dimension, TextureDimension),
                       STRUCT(d, size, js_extent), ENUM(d, format, TextureFormat), NUMBER(d, mipLevelCount),
                       NUMBER(d, sampleCount), ITEMS(d, viewFormats, viewFormatCount, format_at)));
}

WGPUTextureView browser_TextureCreateView(WGPUTexture texture, const WGPUTextureViewDescriptor *d) {
    if (!d) return MAKE(texture, "createView", UNDEFINED);
    return MAKE(texture, "createView",
                RECORD(TEXT(d, label), ENUM(d, format, TextureFormat), ENUM(d, dimension, TextureViewDimension),
                       ENUM(d, aspect, TextureAspect), NUMBER(d, usage), NUMBER(d, baseMipLevel),
                       NUMBER(d, mipLevelCount), NUMBER(d, baseArrayLayer), NUMBER(d, arrayLayerCount)));
}

void browser_TextureDestroy(WGPUTexture t) { CALL_PLAIN(t, "destroy"); }
uint32_t browser_TextureGetWidth(WGPUTexture t) { return (uint32_t)pawl_js_get(t, "width"); }
uint32_t browser_TextureGetHeight(WGPUTexture t) { return (uint32_t)pawl_js_get(t, "height"); }
uint32_t browser_TextureGetDepthOrArrayLayers(WGPUTexture t) { return (uint32_t)pawl_js_get(t, "depthOrArrayLayers"); }
uint32_t browser_TextureGetMipLevelCount(WGPUTexture t) { return (uint32_t)pawl_js_get(t, "mipLevelCount"); }
uint32_t browser_TextureGetSampleCount(WGPUTexture t) { return (uint32_t)pawl_js_get(t, "sampleCount"); }
WGPUTextureUsage browser_TextureGetUsage(WGPUTexture t) { return (WGPUTextureUsage)pawl_js_get(t, "usage"); }

WGPUTextureDimension browser_TextureGetDimension(WGPUTexture t) {
    char name[sizeof "2d"];
    pawl_js_get_text(t, "dimension", name, sizeof name);
    return (WGPUTextureDimension)(WGPUTextureDimension_1D + name[0] - '1');
}

WGPUTextureFormat browser_TextureGetFormat(WGPUTexture t) {
    char name[32];
    pawl_js_get_text(t, "format", name, sizeof name);
    WGPUTextureFormat format = WGPUTextureFormat_ASTC12x12UnormSrgb;
    while (format && (!name_of_TextureFormat(format) || strcmp(name_of_TextureFormat(format), name) != 0)) format--;
    return format;
}

WGPUSampler browser_DeviceCreateSampler(WGPUDevice device, const WGPUSamplerDescriptor *d) {
    if (!d) return MAKE(device, "createSampler", UNDEFINED);
    return MAKE(device, "createSampler",
                RECORD(TEXT(d, label), ENUM(d, addressModeU, AddressMode), ENUM(d, addressModeV, AddressMode),
                       ENUM(d, addressModeW, AddressMode), ENUM(d, magFilter, FilterMode),
                       ENUM(d, minFilter, FilterMode), ENUM(d, mipmapFilter, MipmapFilterMode), NUMBER(d, lodMinClamp),
                       NUMBER(d, lodMaxClamp), ENUM(d, compare, CompareFunction), NUMBER(d, maxAnisotropy)));
}

/* ---- Bindings ---- */

static struct js buffer_layout(const WGPUBufferBindingLayout *l) {
    if (!l->type) return UNDEFINED;
    return RECORD(ENUM(l, type, BufferBindingType), NUMBER(l, hasDynamicOffset), NUMBER(l, minBindingSize));
}

static struct js sampler_layout(const WGPUSamplerBindingLayout *l) {
    return l->type ? RECORD(ENUM(l, type, SamplerBindingType)) : UNDEFINED;
}

static struct js texture_layout(const WGPUTextureBindingLayout *l) {
    if (!l->sampleType) return UNDEFINED;
    return RECORD(ENUM(l, sampleType, TextureSampleType), ENUM(l, viewDimension, TextureViewDimension),
                  NUMBER(l, multisampled));
}

static struct js storage_layout(const WGPUStorageTextureBindingLayout *l) {
    if (!l->access) return UNDEFINED;
    return RECORD(ENUM(l, access, StorageTextureAccess), ENUM(l, format, TextureFormat),
                  ENUM(l, viewDimension, TextureViewDimension));
}

static struct js layout_entry(const void *item) {
    const WGPUBindGroupLayoutEntry *e = item;
    return RECORD(NUMBER(e, binding), NUMBER(e, visibility), STRUCT(e, buffer, buffer_layout),
                  STRUCT(e, sampler, sampler_layout), STRUCT(e, texture, texture_layout),
                  STRUCT(e, storageTexture, storage_layout));
}

WGPUBindGroupLayout browser_DeviceCreateBindGroupLayout(WGPUDevice device, const WGPUBindGroupLayoutDescriptor *d) {
    return MAKE(device, "createBindGroupLayout", RECORD(ITEMS(d, entries, entryCount, layout_entry)));
}

WGPUPipelineLayout browser_DeviceCreatePipelineLayout(WGPUDevice device, const WGPUPipelineLayoutDescriptor *d) {
    return MAKE(device, "createPipelineLayout", RECORD(ITEMS(d, bindGroupLayouts, bindGroupLayoutCount, js_object_at)));
}

static struct js group_entry(const void *item) {
    const WGPUBindGroupEntry *e = item;
    const struct js resource = e->buffer ? RECORD(HANDLE(e, buffer), NUMBER(e, offset), NUMBER(e, size))
                                         : js_object(e->sampler ? (void *)e->sampler : (void *)e->textureView);
    return RECORD(NUMBER(e, binding), js_named("resource", resource));
}

WGPUBindGroup browser_DeviceCreateBindGroup(WGPUDevice device, const WGPUBindGroupDescriptor *d) {
    return MAKE(device, "createBindGroup", RECORD(HANDLE(d, layout), ITEMS(d, entries, entryCount, group_entry)));
}

/* ---- Pipelines ---- */

WGPUShaderModule browser_DeviceCreateShaderModule(WGPUDevice device, const WGPUShaderModuleDescriptor *d) {
    return MAKE(device, "createShaderModule",
                RECORD(TEXT(d, label), TEXT((const WGPUShaderSourceWGSL *)d->nextInChain, code)));
}

#define STAGE(state) HANDLE(state, module), TEXT(state, entryPoint)

WGPUComputePipeline browser_DeviceCreateComputePipeline(WGPUDevice device, const WGPUComputePipelineDescriptor *d) {
    return MAKE(device, "createComputePipeline",
                RECORD(TEXT(d, label), HANDLE(d, layout), js_named("compute", RECORD(STAGE(&d->compute)))));
}

static struct js attribute(const void *item) {
    const WGPUVertexAttribute *a = item;
    return RECORD(ENUM(a, format, VertexFormat), NUMBER(a, offset), NUMBER(a, shaderLocation));
}

static struct js vertex_buffer(const void *item) {
    const WGPUVertexBufferLayout *b = item;
    if (b->stepMode == VERTEX_SLOT_UNUSED) return UNDEFINED;
    return RECORD(ENUM(b, stepMode, VertexStepMode), NUMBER(b, arrayStride),
                  ITEMS(b, attributes, attributeCount, attribute));
}

static struct js vertex_state(const WGPUVertexState *s) {
    return RECORD(STAGE(s), ITEMS(s, buffers, bufferCount, vertex_buffer));
}

static struct js primitive_state(const WGPUPrimitiveState *s) {
    return RECORD(ENUM(s, topology, PrimitiveTopology), ENUM(s, stripIndexFormat, IndexFormat),
                  ENUM(s, frontFace, FrontFace), ENUM(s, cullMode, CullMode), NUMBER(s, unclippedDepth));
}

static struct js stencil_face(const WGPUStencilFaceState *s) {
    return RECORD(ENUM(s, compare, CompareFunction), ENUM(s, failOp, StencilOperation),
                  ENUM(s, depthFailOp, StencilOperation), ENUM(s, passOp, StencilOperation));
}

static struct js depth_state(const WGPUDepthStencilState *s) {
    return RECORD(ENUM(s, format, TextureFormat),
                  js_named("depthWriteEnabled", js_number(s->depthWriteEnabled == WGPUOptionalBool_True)),
                  ENUM(s, depthCompare, CompareFunction), STRUCT(s, stencilFront, stencil_face),
                  STRUCT(s, stencilBack, stencil_face), NUMBER(s, stencilReadMask), NUMBER(s, stencilWriteMask),
                  NUMBER(s, depthBias), NUMBER(s, depthBiasSlopeScale), NUMBER(s, depthBiasClamp));
}

static struct js multisample_state(const WGPUMultisampleState *s) {
    return RECORD(NUMBER(s, count), NUMBER(s, mask), NUMBER(s, alphaToCoverageEnabled));
}

static struct js blend_component(const WGPUBlendComponent *c) {
    return RECORD(ENUM(c, operation, BlendOperation), ENUM(c, srcFactor, BlendFactor), ENUM(c, dstFactor, BlendFactor));
}

static struct js blend_state(const WGPUBlendState *s) {
    return RECORD(STRUCT(s, color, blend_component), STRUCT(s, alpha, blend_component));
}

static struct js color_target(const void *item) {
    const WGPUColorTargetState *t = item;
    if (!t->format) return UNDEFINED;
    return RECORD(ENUM(t, format, TextureFormat), OPTIONAL(t, blend, blend_state), NUMBER(t, writeMask));
}

static struct js fragment_state(const WGPUFragmentState *s) {
    return RECORD(STAGE(s), ITEMS(s, targets, targetCount, color_target));
}

WGPURenderPipeline browser_DeviceCreateRenderPipeline(WGPUDevice device, const WGPURenderPipelineDescriptor *d) {
    return MAKE(device, "createRenderPipeline",
                RECORD(TEXT(d, label), js_named("layout", d->layout ? js_object(d->layout) : js_name("auto")),
                       STRUCT(d, vertex, vertex_state), STRUCT(d, primitive, primitive_state),
                       OPTIONAL(d, depthStencil, depth_state), STRUCT(d, multisample, multisample_state),
                       OPTIONAL(d, fragment, fragment_state)));
}

WGPUBindGroupLayout browser_RenderPipelineGetBindGroupLayout(WGPURenderPipeline pipeline, uint32_t index) {
    return MAKE(pipeline, "getBindGroupLayout", js_number(index));
}

WGPURenderBundleEncoder browser_DeviceCreateRenderBundleEncoder(WGPUDevice device,
                                                                const WGPURenderBundleEncoderDescriptor *d) {
    return MAKE(device, "createRenderBundleEncoder",
                RECORD(TEXT(d, label), ITEMS(d, colorFormats, colorFormatCount, format_at),
                       ENUM(d, depthStencilFormat, TextureFormat), NUMBER(d, sampleCount), NUMBER(d, depthReadOnly),
                       NUMBER(d, stencilReadOnly)));
}

/* ---- Canvases, which have sRGB formats only in their views ---- */

/* A float canvas is not offered: what it holds is not linear. */
WGPUStatus browser_SurfaceGetCapabilities(WGPUSurface surface, WGPUAdapter adapter, WGPUSurfaceCapabilities *caps) {
    static const WGPUTextureFormat formats[][2] = {{WGPUTextureFormat_RGBA8Unorm, WGPUTextureFormat_RGBA8UnormSrgb},
                                                   {WGPUTextureFormat_BGRA8Unorm, WGPUTextureFormat_BGRA8UnormSrgb}};
    static const WGPUCompositeAlphaMode alpha_modes[] = {WGPUCompositeAlphaMode_Opaque,
                                                         WGPUCompositeAlphaMode_Premultiplied};
    (void)surface, (void)adapter;
    caps->formats = formats[pawl_js_prefers_bgra()];
    caps->formatCount = COUNT(formats[0]);
    caps->alphaModes = alpha_modes;
    caps->alphaModeCount = COUNT(alpha_modes);
    return WGPUStatus_Success;
}

void browser_SurfaceCapabilitiesFreeMembers(WGPUSurfaceCapabilities caps) { (void)caps; }

void browser_SurfaceConfigure(WGPUSurface surface, const WGPUSurfaceConfiguration *c) {
    WGPUTextureFormat plain = c->format;
    if (plain == WGPUTextureFormat_RGBA8UnormSrgb) plain = WGPUTextureFormat_RGBA8Unorm;
    if (plain == WGPUTextureFormat_BGRA8UnormSrgb) plain = WGPUTextureFormat_BGRA8Unorm;
    pawl_js_resize(surface, c->width, c->height);
    CALL(surface, "configure",
         RECORD(HANDLE(c, device), js_named("format", format_at(&plain)), NUMBER(c, usage),
                js_named("viewFormats", ARRAY(&c->format, 1, format_at)), ENUM(c, alphaMode, CompositeAlphaMode)));
}

void browser_SurfaceUnconfigure(WGPUSurface surface) { CALL_PLAIN(surface, "unconfigure"); }

void browser_SurfaceGetCurrentTexture(WGPUSurface surface, WGPUSurfaceTexture *image) {
    image->texture = pawl_js_current_texture(surface);
    image->status = image->texture ? WGPUSurfaceGetCurrentTextureStatus_SuccessOptimal
                                   : WGPUSurfaceGetCurrentTextureStatus_Outdated;
}
