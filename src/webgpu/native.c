/* wgpu-native as the runtime. Its requests and error scopes call back before they return. It ends the process if
 * the driver fails inside a submit, a wait or a change of swapchain, and at much else that pawl therefore checks first.
 */
#include "shader_cache.h"
#include "util/clock.h"
#include "util/drivers.h"
#include "webgpu/adapter.h"
#include "webgpu/formats.h"

#include <ctype.h>
#include <stdio.h>

enum { NAP_NS = 100 * 1000 };

WGPUInstance runtime_instance(void) {
    /* Only the default flags have wgpu check the arguments of indirect calls. */
    const WGPUInstanceExtras extras = {.chain.sType = (WGPUSType)WGPUSType_InstanceExtras,
                                       .backends = WGPUInstanceBackend_Primary,
                                       .flags = WGPUInstanceFlag_Default};
    WGPUInstance instance = wgpu.CreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &extras.chain});
    keep_drivers_loaded();
    return instance;
}

uint32_t runtime_adapters(WGPUInstance instance, WGPUAdapter *adapters, uint32_t capacity) {
    /* The call takes no capacity, and lists the adapters anew each time. */
    const size_t count = wgpu.InstanceEnumerateAdapters(instance, NULL, NULL);
    return count && count <= capacity ? (uint32_t)wgpu.InstanceEnumerateAdapters(instance, NULL, adapters) : 0;
}

size_t runtime_features(WGPUAdapter adapter, WGPUFeatureName *features) {
    static const WGPUNativeFeature wanted[MAX_EXTRA_FEATURES] = {WGPUNativeFeature_TextureFormat16bitNorm,
                                                                 WGPUNativeFeature_VertexWritableStorage,
                                                                 WGPUNativeFeature_TextureAdapterSpecificFormatFeatures,
                                                                 WGPUNativeFeature_ShaderEarlyDepthTest,
                                                                 WGPUNativeFeature_ShaderPrimitiveIndex,
                                                                 WGPUNativeFeature_PolygonModeLine,
                                                                 WGPUNativeFeature_ConservativeRasterization};
    size_t count = 0;
    for (size_t i = 0; i < COUNT(wanted); i++)
        if (wgpu.AdapterHasFeature(adapter, (WGPUFeatureName)wanted[i])) features[count++] = (WGPUFeatureName)wanted[i];
    return count;
}

/* Its strings have been freed. */
static WGPUAdapterInfo info_of(WGPUAdapter adapter) {
    WGPUAdapterInfo info = {0};
    wgpu.AdapterGetInfo(adapter, &info);
    wgpu.AdapterInfoFreeMembers(info);
    return info;
}

bool native_is_vulkan(WGPUAdapter adapter) { return info_of(adapter).backendType == WGPUBackendType_Vulkan; }

struct quirks runtime_quirks(WGPUAdapter adapter, WGPUDevice device) {
    const bool on_vulkan = native_is_vulkan(adapter);
#define HAS(name) web_has_feature(adapter, device, (WGPUFeatureName)WGPUNativeFeature_##name)
    return (struct quirks){.norm16 = HAS(TextureFormat16bitNorm),
                           .lacks_bgra_vertices = true,
                           .configuring_waits = true,
                           .compiles_here = true,
                           .packs_vertex_slots = true,
                           .is_cpu_vulkan = on_vulkan && info_of(adapter).adapterType == WGPUAdapterType_CPU,
                           .vertex_writes = HAS(VertexWritableStorage),
                           .wireframe = HAS(PolygonModeLine),
                           .conservative = HAS(ConservativeRasterization),
                           .primitive_id = HAS(ShaderPrimitiveIndex),
                           .reads_stores = on_vulkan && HAS(TextureAdapterSpecificFormatFeatures)};
#undef HAS
}

static pawl_adapter_kind kind_of(WGPUAdapterType type) {
    if (type == WGPUAdapterType_DiscreteGPU) return PAWL_ADAPTER_DISCRETE;
    if (type == WGPUAdapterType_IntegratedGPU) return PAWL_ADAPTER_INTEGRATED;
    return type == WGPUAdapterType_CPU ? PAWL_ADAPTER_SOFTWARE : PAWL_ADAPTER_OTHER;
}

#define SHOWN(text) (int)web_length(text), web_chars(text)

void runtime_identify(WGPUAdapter adapter, pawl_adapter *is) {
    WGPUAdapterInfo info = {0};
    wgpu.AdapterGetInfo(adapter, &info);
    snprintf(is->name, sizeof is->name, "%.*s", SHOWN(info.device));
    snprintf(is->driver, sizeof is->driver, "%.*s %.*s", SHOWN(info.vendor), SHOWN(info.description));
    is->kind = kind_of(info.adapterType);
    wgpu.AdapterInfoFreeMembers(info);
}

WGPUTextureFormat runtime_norm16_format(pawl_format format) {
    static const WGPUNativeTextureFormat table[] = {[PAWL_FORMAT_R16_UNORM] = WGPUNativeTextureFormat_R16Unorm,
                                                    [PAWL_FORMAT_R16_SNORM] = WGPUNativeTextureFormat_R16Snorm,
                                                    [PAWL_FORMAT_RG16_UNORM] = WGPUNativeTextureFormat_Rg16Unorm,
                                                    [PAWL_FORMAT_RG16_SNORM] = WGPUNativeTextureFormat_Rg16Snorm,
                                                    [PAWL_FORMAT_RGBA16_UNORM] = WGPUNativeTextureFormat_Rgba16Unorm,
                                                    [PAWL_FORMAT_RGBA16_SNORM] = WGPUNativeTextureFormat_Rgba16Snorm};
    return format < COUNT(table) ? (WGPUTextureFormat)table[format] : WGPUTextureFormat_Undefined;
}

/* ---- Errors ---- */

struct outcome {
    pawl_status status;
    struct failure *failure;
};

/* wgpu lays a message out as a tree under a heading, and draws boxes around source text, of which there is none. */
static void fail_with(struct outcome *outcome, pawl_status status, WGPUStringView message) {
    static const char heading[] = "Validation Error Caused by: ";
    if (outcome->status != PAWL_OK) return;
    char line[2 * sizeof outcome->failure->text];
    size_t length = 0;
    for (size_t i = 0, end = web_length(message); i < end && length + 1 < sizeof line; i++) {
        const bool drawn = i + 1 < end && memcmp(&message.data[i], "\xe2\x94", 2) == 0;
        while (drawn && i + 1 < end && message.data[i] != '\n') i++;
        if (!isspace((unsigned char)message.data[i])) line[length++] = message.data[i];
        else if (length && line[length - 1] != ' ') line[length++] = ' ';
    }
    while (length && (line[length - 1] == ' ' || line[length - 1] == '.')) length--;
    line[length] = '\0';
    const size_t skipped = strncmp(line, heading, strlen(heading)) == 0 ? strlen(heading) : 0;
    /* wgpu-native takes most of these for errors of validation. */
    static const char no_memory[] = "Not enough memory left";
    if (length >= strlen(no_memory) && strcmp(line + length - strlen(no_memory), no_memory) == 0)
        status = PAWL_ERROR_MEMORY;
    outcome->status = backend_fail(outcome->failure, status, "wgpu says: %s", line + skipped);
}

static void note_error(struct outcome *outcome, WGPUErrorType type, WGPUStringView message) {
    if (type == WGPUErrorType_NoError) return;
    fail_with(outcome, type == WGPUErrorType_OutOfMemory ? PAWL_ERROR_MEMORY : PAWL_ERROR_DRIVER, message);
}

/* A submit's watch may have a probe's or a compile's within it. */
static _Thread_local struct watch {
    bool scoped;
    pawl_status status;
    struct failure failure;
} watches[3];
static _Thread_local size_t watch_count;

static void on_uncaptured(const WGPUDevice *device, WGPUErrorType type, WGPUStringView message, void *sink,
                          void *generation) {
    struct watch *watch = watch_count ? &watches[watch_count - 1] : NULL;
    if (!watch) {
        events_on_error(sink).callback(device, type, message, sink, generation);
        return;
    }
    struct outcome outcome = {watch->status, &watch->failure};
    note_error(&outcome, type, message);
    watch->status = outcome.status;
}

static void on_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message, void *outcome,
                      void *out) {
    if (status == WGPURequestDeviceStatus_Success) *(WGPUDevice *)out = device;
    else fail_with(outcome, PAWL_ERROR_DRIVER, message);
}

pawl_status runtime_device(WGPUAdapter adapter, const WGPUDeviceDescriptor *desc, WGPUDevice *device,
                           struct failure *failure) {
    struct outcome outcome = {PAWL_OK, failure};
    WGPUDeviceDescriptor watched = *desc;
    watched.uncapturedErrorCallbackInfo.callback = on_uncaptured;
    wgpu.AdapterRequestDevice(adapter, &watched,
                              (WGPURequestDeviceCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous,
                                                              .callback = on_device,
                                                              .userdata1 = &outcome,
                                                              .userdata2 = (void *)device});
    return outcome.status;
}

void runtime_listen(WGPUDevice device, WGPUDeviceLostCallbackInfo on_loss) { (void)device, (void)on_loss; }

static void on_scope(WGPUPopErrorScopeStatus status, WGPUErrorType type, WGPUStringView message, void *outcome,
                     void *unused) {
    (void)status, (void)unused;
    note_error(outcome, type, message);
}

void runtime_watch(WGPUDevice device, bool scoped) {
    watches[watch_count].scoped = scoped;
    watches[watch_count++].status = PAWL_OK;
    if (scoped) push_error_scopes(device);
}

pawl_status runtime_check(WGPUDevice device, struct check how, struct failure *failure) {
    (void)how;
    const struct watch *watch = &watches[--watch_count];
    if (watch->status != PAWL_OK) *failure = watch->failure;
    if (!watch->scoped) return watch->status;
    struct outcome outcome = {watch->status, failure};
    const WGPUPopErrorScopeCallbackInfo info = {
        .mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_scope, .userdata1 = &outcome};
    wgpu.DevicePopErrorScope(device, info);
    wgpu.DevicePopErrorScope(device, info);
    return outcome.status;
}

/* A map fails once the device is lost. One that does not is aborted by the unmap, and forgotten at the next poll. */
void runtime_probe(struct backend_device *d) {
    struct failure reported_by_callback;
    web_watch(d);
    if (!d->probe)
        d->probe = wgpu.DeviceCreateBuffer(
            d->handle,
            &(WGPUBufferDescriptor){.label = web_text("pawl probe"), .usage = WGPUBufferUsage_MapRead, .size = 4});
    d->maps++;
    wgpu.BufferMapAsync(d->probe, WGPUMapMode_Read, 0, 4, events_on_map(d->sink));
    wgpu.BufferUnmap(d->probe);
    (void)runtime_check(d->handle, (struct check){0}, &reported_by_callback);
}

/* ---- Work ---- */

double runtime_tick_ns(WGPUQueue queue) { return wgpu.QueueGetTimestampPeriod(queue); }

WGPUShaderModule runtime_shader(struct backend_device *d, const struct pipeline_info *info,
                                const struct spirv_lowering *how, struct spirv_error *error) {
    const struct stage *stage = &info->stages[how->interface->stage];
    struct spirv_code code;
    if (!shader_cache_lower(d->shader_cache, stage->code, how, &code, error)) return NULL;
    const WGPUShaderSourceSPIRV source = {
        .chain.sType = WGPUSType_ShaderSourceSPIRV, .codeSize = (uint32_t)code.count, .code = code.words};
    const WGPUShaderModuleDescriptor desc = {.nextInChain = &source.chain, .label = web_text(stage->label)};
    WGPUShaderModule module = wgpu.DeviceCreateShaderModule(d->handle, &desc);
    mem_free(d->heap, code.words);
    return module;
}

void *runtime_mapped_range(WGPUBuffer buffer, size_t size, bool writable, void *copy) {
    (void)copy;
    return writable ? wgpu.BufferGetMappedRange(buffer, 0, size)
                    : (void *)wgpu.BufferGetConstMappedRange(buffer, 0, size);
}

void runtime_draw_indirect(WGPURenderPassEncoder pass, bool indexed, WGPUBuffer buffer, uint64_t offset,
                           uint32_t draws) {
    if (indexed) wgpu.RenderPassEncoderMultiDrawIndexedIndirect(pass, buffer, offset, draws);
    else wgpu.RenderPassEncoderMultiDrawIndirect(pass, buffer, offset, draws);
}

/* wgpu-native tells whether a resource is destroyed or mapped only through errors. Unmapping an unmapped buffer is one.
 */
const char *runtime_fault_of(WGPUDevice device, const struct use *use) {
    struct failure said;
    runtime_watch(device, true);
    if (use->is_texture) wgpu.TextureViewRelease(wgpu.TextureCreateView(use->texture->handle, NULL));
    else wgpu.BufferUnmap(use->buffer->handle);
    if (runtime_check(device, (struct check){0}, &said) == PAWL_OK) return use->is_texture ? NULL : "left mapped";
    return strstr(said.text, "has been destroyed") ? "destroyed" : NULL;
}

uint64_t runtime_submit(WGPUQueue queue, WGPUCommandBuffer commands) {
    return wgpu.QueueSubmitForIndex(queue, 1, &commands);
}

void runtime_poll(WGPUDevice device) { wgpu.DevicePoll(device, false, NULL); }

void runtime_await(WGPUDevice device, uint64_t submission, uint64_t timeout) {
    /* wgpu's own wait takes no timeout. */
    if (timeout != PAWL_FOREVER) sleep_ns(MIN(timeout, NAP_NS));
    wgpu.DevicePoll(device, timeout == PAWL_FOREVER, timeout == PAWL_FOREVER ? &submission : NULL);
}
