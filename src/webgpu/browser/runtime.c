/* A browser as the runtime. Its answers come later, and only while the program is suspended or has returned to it. */
#include "spirv/webgpu/wgsl.h"
#include "util/clock.h"
#include "webgpu/browser/js.h"
#include "webgpu/browser/names.h"
#include "webgpu/formats.h"
#include "webgpu/scratch.h"

#include <math.h>
#include <stdio.h>

enum { LONGEST_PACE_NS = 100 * 1000 * 1000 }; /* a hidden page has no animation frames */

_Static_assert(WGPUErrorType_NoError == 1 && WGPUErrorType_Validation == 2 && WGPUErrorType_OutOfMemory == 3 &&
                   WGPUMapAsyncStatus_Success == 1 && WGPUMapAsyncStatus_Error == 3 &&
                   WGPUMapAsyncStatus_Aborted == 4 && WGPUQueueWorkDoneStatus_Success == 1 &&
                   WGPUQueueWorkDoneStatus_Error == 3 && WGPUDeviceLostReason_Unknown == 1,
               "browser.js passes these numbers");

static struct suspension suspension; /* the same for every instance */

#define SUSPENDING(call)                           \
    do {                                           \
        const uint64_t begun = suspension.begin(); \
        (call);                                    \
        suspension.end(begun);                     \
        pawl_js_resumed();                         \
    } while (0)

static void suspend(uint64_t timeout) {
    SUSPENDING(pawl_js_wait(timeout == PAWL_FOREVER ? (double)INFINITY : (double)timeout / 1e6));
}

/* ---- Adapters and devices ---- */

pawl_status runtime_start(const struct instance_info *info, struct failure *failure) {
    (void)failure;
    suspension = info->suspension;
    return PAWL_OK;
}

WGPUInstance runtime_instance(void) { return pawl_js_instance(); }

uint32_t runtime_adapters(WGPUInstance instance, WGPUAdapter *adapters, uint32_t capacity) {
    (void)capacity;
    SUSPENDING(adapters[0] = pawl_js_request_adapter(instance));
    return adapters[0] != NULL;
}

size_t runtime_features(WGPUAdapter adapter, WGPUFeatureName *features) {
    (void)adapter, (void)features;
    return 0;
}

struct quirks runtime_quirks(WGPUAdapter adapter, WGPUDevice device) {
    (void)adapter, (void)device;
    return (struct quirks){.copies_ranges = true, .bundles_write_depth = true};
}

/* Browsers keep most of it to themselves. */
void runtime_identify(WGPUAdapter adapter, pawl_adapter *is) {
    char vendor[32], architecture[32], description[64];
    void *info = js_handle(pawl_js_get(adapter, "info"));
    pawl_js_get_text(info, "device", is->name, sizeof is->name);
    pawl_js_get_text(info, "vendor", vendor, sizeof vendor);
    pawl_js_get_text(info, "architecture", architecture, sizeof architecture);
    pawl_js_get_text(info, "description", description, sizeof description);
    if (!*is->name) snprintf(is->name, sizeof is->name, "%s %s", *vendor ? vendor : "WebGPU", architecture);
    snprintf(is->driver, sizeof is->driver, "%s %s", vendor, description);
    const bool is_software = pawl_js_get(info, "isFallbackAdapter") == 1 || strcmp(architecture, "swiftshader") == 0;
    is->kind = is_software ? PAWL_ADAPTER_SOFTWARE : PAWL_ADAPTER_OTHER;
    pawl_js_release(info);
}

WGPUTextureFormat runtime_norm16_format(pawl_format format) {
    (void)format;
    return WGPUTextureFormat_Undefined;
}

void runtime_listen(WGPUDevice device, WGPUDeviceLostCallbackInfo on_loss) {
    pawl_js_on_loss(device, on_loss.callback, on_loss.userdata1, on_loss.userdata2);
}

/* Destroying a device unmaps its buffers. */
void runtime_probe(struct backend_device *d) {
    const WGPUBufferDescriptor desc = {
        .label = web_text("pawl probe"), .usage = WGPUBufferUsage_MapRead, .size = 4, .mappedAtCreation = true};
    if (!d->probe) d->probe = wgpu.DeviceCreateBuffer(d->handle, &desc);
    char state[sizeof "unmapped"];
    pawl_js_get_text(d->probe, "mapState", state, sizeof state);
    if (strcmp(state, "mapped") == 0) return;
    const WGPUDeviceLostCallbackInfo on_loss = events_on_loss(d->sink);
    on_loss.callback(NULL, WGPUDeviceLostReason_Destroyed, web_text("the device was destroyed"), on_loss.userdata1,
                     on_loss.userdata2);
}

static struct js feature_at(const void *name) { return js_name(name_of_FeatureName(*(const WGPUFeatureName *)name)); }

pawl_status runtime_device(WGPUAdapter adapter, const WGPUDeviceDescriptor *desc, WGPUDevice *device,
                           struct failure *failure) {
    char text[sizeof failure->text];
    const struct js asked = RECORD(TEXT(desc, label), ITEMS(desc, requiredFeatures, requiredFeatureCount, feature_at));
    SUSPENDING(*device = pawl_js_request_device(adapter, &asked, text, sizeof text));
    if (!*device) return backend_fail(failure, PAWL_ERROR_DRIVER, "the browser says: %s", text);
    const WGPUUncapturedErrorCallbackInfo on_error = desc->uncapturedErrorCallbackInfo;
    pawl_js_on_error(*device, on_error.callback, on_error.userdata1, on_error.userdata2);
    runtime_listen(*device, desc->deviceLostCallbackInfo);
    return PAWL_OK;
}

double runtime_tick_ns(WGPUQueue queue) {
    (void)queue;
    return 1;
}

/* ---- Errors ---- */

void runtime_watch(WGPUDevice device, bool scoped) {
    (void)scoped;
    push_error_scopes(device);
}

pawl_status runtime_check(WGPUDevice device, struct check how, struct failure *failure) {
    if (!how.patient || !pawl_js_may_wait()) {
        pawl_js_pop_scopes(device, how.late.callback, how.late.userdata1, how.late.userdata2);
        return PAWL_OK;
    }
    char text[sizeof failure->text];
    WGPUErrorType type = WGPUErrorType_NoError;
    SUSPENDING(type = pawl_js_await_scopes(device, text, sizeof text));
    if (type == WGPUErrorType_NoError) return PAWL_OK;
    return backend_fail(failure, type == WGPUErrorType_OutOfMemory ? PAWL_ERROR_MEMORY : PAWL_ERROR_DRIVER,
                        "the browser says: %s", text);
}

/* ---- Work ---- */

WGPUShaderModule runtime_shader(struct backend_device *d, const struct pipeline_info *info,
                                const struct spirv_lowering *how, struct spirv_error *error) {
    const struct stage *stage = &info->stages[how->interface->stage];
    const struct wgsl_fitting fitting = {stage->code, stage->interface, how->bindings, how->binding_count,
                                         info->stages[SPIRV_FRAGMENT].wgsl};
    struct text text = {.heap = d->heap};
    WGPUShaderModule module =
        wgsl_fit(stage->wgsl, &fitting, &text, error) ? web_wgsl(d, stage->label, text_string(&text)) : NULL;
    text_free(&text);
    return module;
}

void runtime_draw_indirect(WGPURenderPassEncoder pass, bool indexed, WGPUBuffer buffer, uint64_t offset,
                           uint32_t draws) {
    const uint64_t stride = indexed ? sizeof(pawl_draw_indexed_args) : sizeof(pawl_draw_args);
    for (uint64_t i = 0; i < draws; i++)
        CALL(pass, indexed ? "drawIndexedIndirect" : "drawIndirect", js_object(buffer), js_size(offset + i * stride));
}

void *runtime_mapped_range(WGPUBuffer buffer, size_t size, bool writable, void *copy) {
    (void)writable;
    if (!pawl_js_read_mapped(buffer, copy)) memset(copy, 0, size);
    return copy;
}

const char *runtime_fault_of(WGPUDevice device, const struct use *use) {
    (void)device, (void)use;
    return NULL;
}

uint64_t runtime_submit(WGPUQueue queue, WGPUCommandBuffer commands) {
    CALL(queue, "submit", ARRAY(&commands, 1, js_object_at));
    return 0;
}

void runtime_poll(WGPUDevice device) { (void)device; }

void runtime_await(WGPUDevice device, uint64_t submission, uint64_t timeout) {
    (void)device, (void)submission;
    suspend(timeout);
}

/* ---- Canvases ---- */

bool runtime_has_display(void) { return true; }

WGPUSurface runtime_surface(WGPUInstance instance, WGPUAdapter adapter, const pawl_window *window) {
    (void)instance, (void)adapter;
    return window->kind == PAWL_WINDOW_CANVAS ? pawl_js_surface(window->selector) : NULL;
}

/* A canvas takes any size, so its own counts only where the program has named none. */
bool runtime_measure(const pawl_window *window, uint32_t *width, uint32_t *height) {
    uint32_t own[2];
    if (window->kind != PAWL_WINDOW_CANVAS) return true;
    if (!pawl_js_measure(window->selector, &own[0], &own[1])) return false;
    if (*width || *height) return true;
    *width = own[0];
    *height = own[1];
    return true;
}

/* A program that cannot be suspended is called by the browser for each frame, and so is paced already. */
bool runtime_pace(WGPUSurface surface, uint64_t timeout) {
    if (timeout == PAWL_NOW || !pawl_js_may_wait()) return true;
    const uint64_t start = clock_ns(), limit = MIN(timeout, (uint64_t)LONGEST_PACE_NS);
    for (uint64_t waited = 0; pawl_js_is_showing(surface); waited = clock_ns() - start) {
        if (waited >= limit) return false;
        suspend(limit - waited);
    }
    return true;
}

void runtime_present(WGPUSurface surface) { pawl_js_present(surface); }
