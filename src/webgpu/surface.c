#include "webgpu/surface.h"

#include "util/lock.h"
#include "webgpu/draw_copy.h"
#include "webgpu/events.h"
#include "webgpu/formats.h"
#include "webgpu/queue.h"

struct backend_surface {
    WGPUSurface handle;
    const pawl_window *window;
    WGPUCompositeAlphaMode alpha_modes[PAWL_ALPHA_PREMULTIPLIED + 1];
    WGPUSurfaceConfiguration config; /* in force, if it has a device */
    bool outdated;
    struct backend_surface *next;
};

/* ---- Windows in use. Many drivers refuse a second swapchain on one, at which wgpu-native ends the process. ---- */

static struct backend_surface *surfaces; /* of every device */
static atomic_bool surfaces_busy;

static bool are_alike(const pawl_window *a, const pawl_window *b) {
    return a->kind == b->kind && a->handle == b->handle && a->number == b->number &&
           (a->kind != PAWL_WINDOW_CANVAS || strcmp(a->selector, b->selector) == 0);
}

/* Takes the window for the surface, or gives it up. False if another has it. */
static bool claim_window(struct backend_surface *s, bool takes) {
    spin_lock(&surfaces_busy);
    struct backend_surface **link = &surfaces;
    while (*link && !are_alike((*link)->window, s->window)) link = &(*link)->next;
    const bool is_ours = !*link || *link == s;
    if (is_ours) *link = takes ? s : s->next;
    spin_unlock(&surfaces_busy);
    return is_ours;
}

/* ---- Surfaces ---- */

static const WGPUPresentMode present_modes[] = {[PAWL_PRESENT_VSYNC] = WGPUPresentMode_Fifo,
                                                [PAWL_PRESENT_MAILBOX] = WGPUPresentMode_Mailbox,
                                                [PAWL_PRESENT_IMMEDIATE] = WGPUPresentMode_Immediate};

static pawl_format first_format(const WGPUSurfaceCapabilities *caps, pawl_format one, pawl_format other) {
    for (size_t i = 0; i < caps->formatCount; i++) {
        if (caps->formats[i] == web_format(one)) return one;
        if (caps->formats[i] == web_format(other)) return other;
    }
    return PAWL_FORMAT_NONE;
}

static void make_offer(struct backend_surface *s, const WGPUSurfaceCapabilities *caps, struct surface_offer *offer) {
    *offer = (struct surface_offer){.present_modes = 1 << PAWL_PRESENT_VSYNC,
                                    .usage = PAWL_TEXTURE_TARGET | PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_STORAGE};
    offer->formats[PAWL_COLOR_SRGB] = first_format(caps, PAWL_FORMAT_BGRA8_SRGB, PAWL_FORMAT_RGBA8_SRGB);
    offer->formats[PAWL_COLOR_SRGB_ENCODED] = first_format(caps, PAWL_FORMAT_BGRA8_UNORM, PAWL_FORMAT_RGBA8_UNORM);
    offer->formats[PAWL_COLOR_HDR_LINEAR] = first_format(caps, PAWL_FORMAT_RGBA16_FLOAT, PAWL_FORMAT_RGBA16_FLOAT);
    for (size_t i = 0; i < caps->presentModeCount; i++)
        for (uint32_t mode = 0; mode < COUNT(present_modes); mode++)
            if (caps->presentModes[i] == present_modes[mode]) offer->present_modes |= 1u << mode;
    for (size_t i = 0; i < caps->alphaModeCount; i++) {
        const WGPUCompositeAlphaMode mode = caps->alphaModes[i];
        if (mode == WGPUCompositeAlphaMode_Premultiplied) s->alpha_modes[PAWL_ALPHA_PREMULTIPLIED] = mode;
        /* Where that is all there is, the window's own way is as near to opaque as can be had. */
        if (mode == WGPUCompositeAlphaMode_Opaque ||
            (mode == WGPUCompositeAlphaMode_Inherit && !s->alpha_modes[PAWL_ALPHA_OPAQUE]))
            s->alpha_modes[PAWL_ALPHA_OPAQUE] = mode;
    }
    for (uint32_t mode = 0; mode < COUNT(s->alpha_modes); mode++)
        if (s->alpha_modes[mode]) offer->alpha_modes |= 1u << mode;
}

static pawl_status window_is_gone(const pawl_window *window, struct failure *failure) {
    if (window->kind == PAWL_WINDOW_CANVAS)
        return backend_fail(failure, PAWL_ERROR_STATE, "the document has no canvas \"%.80s\"", window->selector);
    return backend_fail(failure, PAWL_ERROR_STATE, "the window is gone");
}

static pawl_status open_window(struct backend_device *d, struct backend_surface *s, struct surface_offer *offer,
                               struct failure *failure) {
    uint32_t width = 0, height = 0;
    if (!d->instance)
        return backend_fail(failure, PAWL_ERROR_UNSUPPORTED, "the device was adopted without its instance");
    if (!claim_window(s, true))
        return backend_fail(failure, PAWL_ERROR_UNSUPPORTED, "another device has a surface on that window");
    if (!runtime_measure(s->window, &width, &height)) return window_is_gone(s->window, failure);
    s->handle = runtime_surface(d->instance, d->adapter, s->window);
    if (!s->handle)
        return backend_fail(failure, PAWL_ERROR_UNSUPPORTED, "WebGPU cannot present to that kind of window here");
    WGPUSurfaceCapabilities caps = {0};
    wgpu.SurfaceGetCapabilities(s->handle, d->adapter, &caps);
    make_offer(s, &caps, offer);
    const bool works = caps.formatCount && offer->alpha_modes;
    wgpu.SurfaceCapabilitiesFreeMembers(caps);
    for (size_t i = 0; i < COUNT(offer->formats); i++)
        if (offer->formats[i]) web_expect_draw_copy(d, offer->formats[i], JOB_DUE);
    return works ? PAWL_OK : backend_fail(failure, PAWL_ERROR_UNSUPPORTED, "the adapter cannot present to that window");
}

pawl_status web_surface_create(struct backend_device *d, const pawl_window *window, struct backend_surface **surface,
                               struct surface_offer *offer, struct failure *failure) {
    struct backend_surface *s = mem_alloc(d->heap, 1, sizeof *s);
    if (!s) return backend_out_of_memory(failure);
    s->window = window;
    const pawl_status status = open_window(d, s, offer, failure);
    if (status == PAWL_OK) *surface = s;
    else web_surface_destroy(d, s);
    return status;
}

void web_surface_destroy(struct backend_device *d, struct backend_surface *s) {
    if (s->config.device) wgpu.SurfaceUnconfigure(s->handle);
    RELEASE(Surface, s->handle);
    (void)claim_window(s, false);
    mem_free(d->heap, s);
}

static pawl_status wait_until_idle(struct backend_device *d, uint64_t timeout, struct failure *failure) {
    uint64_t completed = 0;
    const pawl_status status = web_wait(d, d->submitted, timeout, &completed, failure);
    return status == PAWL_OK && completed < d->submitted ? PAWL_PENDING : status;
}

pawl_status web_surface_acquire(struct backend_device *d, struct backend_surface *s,
                                const struct surface_config *config, uint64_t timeout, struct surface_image *image,
                                struct failure *failure) {
    if (!runtime_pace(s->handle, timeout)) return PAWL_PENDING;
    if (web_is_lost(d)) return events_explain(d->sink, failure);
    if (!runtime_measure(s->window, &image->width, &image->height)) return window_is_gone(s->window, failure);
    /* The core refuses a size past the limit. */
    if (!image->width || !image->height || MAX(image->width, image->height) > d->max_side) return PAWL_OK;
    const WGPUPresentMode mode = present_modes[config->present_mode];
    if (!s->outdated && s->config.width == image->width && s->config.height == image->height &&
        s->config.presentMode == mode)
        return PAWL_OK;
    const pawl_status idle = d->quirks.configuring_waits ? wait_until_idle(d, timeout, failure) : PAWL_OK;
    if (idle != PAWL_OK) return idle;
    s->config = (WGPUSurfaceConfiguration){.device = d->handle,
                                           .format = web_format(config->format),
                                           .usage = WGPUTextureUsage_RenderAttachment,
                                           .width = image->width,
                                           .height = image->height,
                                           .alphaMode = s->alpha_modes[config->alpha_mode],
                                           .presentMode = mode};
    s->outdated = false;
    wgpu.SurfaceConfigure(s->handle, &s->config);
    return PAWL_OK;
}

void web_present(struct backend_device *d, const struct present *present) {
    struct backend_surface *s = present->surface;
    WGPUSurfaceTexture image = {0};
    wgpu.SurfaceGetCurrentTexture(s->handle, &image);
    s->outdated = image.status != WGPUSurfaceGetCurrentTextureStatus_SuccessOptimal &&
                  image.status != WGPUSurfaceGetCurrentTextureStatus_Timeout;
    if (!image.texture) return;
    /* A page may have resized its canvas. */
    if (wgpu.TextureGetWidth(image.texture) != s->config.width ||
        wgpu.TextureGetHeight(image.texture) != s->config.height) {
        s->outdated = true;
        wgpu.TextureRelease(image.texture);
        return;
    }
    WGPUCommandEncoder encoder = web_begin(d);
    struct failure failure;
    const pawl_status drawn =
        web_draw_copy(d, encoder, present->texture->format, &(WGPUTexelCopyTextureInfo){.texture = image.texture},
                      present->texture->handle, &failure);
    WGPUCommandBuffer commands;
    if (web_finish(d, encoder, drawn, &commands, &failure) == PAWL_OK) {
        web_send_commands(d, commands);
        runtime_present(s->handle);
    } else {
        s->outdated = true;
    }
    wgpu.TextureRelease(image.texture); /* it is the surface's, and is not destroyed */
}
