#include "vulkan/present/surface.h"

#include "util/lock.h"
#include "vulkan/device/backlog.h"
#include "vulkan/device/convert.h"
#include "vulkan/present/swapchain.h"
#include "vulkan/present/wsi.h"

enum { COPY_USAGE = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT };

static const struct {
    VkColorSpaceKHR space;
    pawl_format formats[2];
} color_spaces[] = {
    [PAWL_COLOR_SRGB] = {VK_COLOR_SPACE_SRGB_NONLINEAR_KHR, {PAWL_FORMAT_BGRA8_SRGB, PAWL_FORMAT_RGBA8_SRGB}},
    [PAWL_COLOR_SRGB_ENCODED] = {VK_COLOR_SPACE_SRGB_NONLINEAR_KHR, {PAWL_FORMAT_BGRA8_UNORM, PAWL_FORMAT_RGBA8_UNORM}},
    [PAWL_COLOR_HDR_LINEAR] = {VK_COLOR_SPACE_EXTENDED_SRGB_LINEAR_EXT, {PAWL_FORMAT_RGBA16_FLOAT}},
    [PAWL_COLOR_HDR10] = {VK_COLOR_SPACE_HDR10_ST2084_EXT, {PAWL_FORMAT_RGB10A2_UNORM}},
};

static const VkPresentModeKHR present_modes[] = {[PAWL_PRESENT_VSYNC] = VK_PRESENT_MODE_FIFO_KHR,
                                                 [PAWL_PRESENT_MAILBOX] = VK_PRESENT_MODE_MAILBOX_KHR,
                                                 [PAWL_PRESENT_IMMEDIATE] = VK_PRESENT_MODE_IMMEDIATE_KHR};

/* ---- The offer ---- */

static void offer_format(VkSurfaceFormatKHR listed, struct surface_offer *offer) {
    for (size_t i = 0; i < COUNT(color_spaces); i++) {
        for (size_t j = 0; j < COUNT(color_spaces[i].formats) && !offer->formats[i]; j++) {
            const pawl_format format = color_spaces[i].formats[j];
            if (listed.colorSpace == color_spaces[i].space && listed.format == vk_format(format))
                offer->formats[i] = format;
        }
    }
}

static VkResult find_formats(const struct backend_device *d, VkSurfaceKHR surface, struct surface_offer *offer) {
    uint32_t count;
    TRY(d->instance->vk.GetPhysicalDeviceSurfaceFormatsKHR(d->physical->handle, surface, &count, NULL));
    VkSurfaceFormatKHR *listed = mem_alloc(d->heap, count, sizeof *listed);
    if (!listed) return VK_ERROR_OUT_OF_HOST_MEMORY;
    const VkResult result =
        d->instance->vk.GetPhysicalDeviceSurfaceFormatsKHR(d->physical->handle, surface, &count, listed);
    for (uint32_t i = 0; result >= 0 && i < count; i++) offer_format(listed[i], offer);
    mem_free(d->heap, listed);
    return result;
}

static VkResult find_present_modes(const struct backend_device *d, VkSurfaceKHR surface, struct surface_offer *offer) {
    VkPresentModeKHR listed[16];
    uint32_t count = COUNT(listed);
    TRY(d->instance->vk.GetPhysicalDeviceSurfacePresentModesKHR(d->physical->handle, surface, &count, listed));
    offer->present_modes = 1 << PAWL_PRESENT_VSYNC;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t mode = 0; mode < COUNT(present_modes); mode++)
            if (listed[i] == present_modes[mode]) offer->present_modes |= 1u << mode;
    return VK_SUCCESS;
}

static VkResult find_offer(const struct backend_device *d, VkSurfaceKHR surface, struct surface_offer *offer) {
    VkSurfaceCapabilitiesKHR caps;
    TRY(d->instance->vk.GetPhysicalDeviceSurfaceCapabilitiesKHR(d->physical->handle, surface, &caps));
    if (!has_all(caps.supportedUsageFlags, COPY_USAGE)) return VK_ERROR_FEATURE_NOT_PRESENT;
    *offer = (struct surface_offer){.usage = PAWL_TEXTURE_TARGET};
    if (caps.supportedUsageFlags & VK_IMAGE_USAGE_SAMPLED_BIT) offer->usage |= PAWL_TEXTURE_SAMPLED;
    if (caps.supportedUsageFlags & VK_IMAGE_USAGE_STORAGE_BIT) offer->usage |= PAWL_TEXTURE_STORAGE;
    /* Where the window system decides, a window that cannot blend is opaque. */
    const bool blends = caps.supportedCompositeAlpha & VK_COMPOSITE_ALPHA_PRE_MULTIPLIED_BIT_KHR;
    if (blends) offer->alpha_modes |= 1 << PAWL_ALPHA_PREMULTIPLIED;
    if (!blends || caps.supportedCompositeAlpha & VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR)
        offer->alpha_modes |= 1 << PAWL_ALPHA_OPAQUE;
    TRY(find_formats(d, surface, offer));
    return find_present_modes(d, surface, offer);
}

/* ---- Life ---- */

static VkResult open_window(const struct backend_device *d, struct backend_surface *s) {
    if (!vk_uses(d->physical, EXTENSION_SWAPCHAIN)) return VK_ERROR_EXTENSION_NOT_PRESENT;
    VkSurfaceKHR handle;
    TRY(vk_window_open(d->instance, s->window, &handle));
    s->handle = handle;
    VkBool32 supported;
    TRY(d->instance->vk.GetPhysicalDeviceSurfaceSupportKHR(d->physical->handle, d->physical->family, handle,
                                                           &supported));
    return supported ? VK_SUCCESS : VK_ERROR_EXTENSION_NOT_PRESENT;
}

static void close_window(struct backend_device *d, struct backend_surface *s) {
    vk_swapchains_destroy(d, s);
    if (s->handle) d->instance->vk.DestroySurfaceKHR(d->instance->handle, s->handle, NULL);
    s->handle = VK_NULL_HANDLE;
}

pawl_status vk_surface_create(struct backend_device *d, const pawl_window *window, struct backend_surface **surface,
                              struct surface_offer *offer, struct failure *failure) {
    struct backend_surface *s = mem_alloc(d->heap, 1, sizeof *s);
    if (!s) return vk_fail(failure, VK_ERROR_OUT_OF_HOST_MEMORY, "make a surface");
    s->window = window;
    s->monitor = monitor_create(d->heap);
    VkResult result = s->monitor ? open_window(d, s) : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result >= 0) result = find_offer(d, s->handle, offer);
    if (result >= 0) {
        *surface = s;
        return PAWL_OK;
    }
    vk_surface_destroy(d, s);
    if (result != VK_ERROR_EXTENSION_NOT_PRESENT) return vk_fail(failure, result, "make a surface");
    return backend_fail(failure, PAWL_ERROR_UNSUPPORTED,
                        "%.100s cannot present to this kind of window. Choose an adapter that `presents`; for X11 or "
                        "Wayland, DISPLAY or WAYLAND_DISPLAY must be set when the device is made",
                        d->physical->v10.properties.deviceName);
}

void vk_surface_destroy(struct backend_device *d, struct backend_surface *s) {
    close_window(d, s);
    monitor_destroy(d->heap, s->monitor);
    mem_free(d->heap, s);
}

/* ---- Following the window ---- */

static VkExtent2D choose_extent(const VkSurfaceCapabilitiesKHR *caps, const struct surface_config *config) {
    if (caps->currentExtent.width != UINT32_MAX) return caps->currentExtent;
    const VkExtent2D most = caps->maxImageExtent;
    return (VkExtent2D){MIN(config->width, most.width), MIN(config->height, most.height)};
}

static VkCompositeAlphaFlagBitsKHR choose_alpha(VkCompositeAlphaFlagsKHR offered, pawl_alpha_mode mode) {
    const uint32_t wish =
        mode == PAWL_ALPHA_OPAQUE ? VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR : VK_COMPOSITE_ALPHA_PRE_MULTIPLIED_BIT_KHR;
    return (VkCompositeAlphaFlagBitsKHR)(offered & wish ? wish : 1u << highest_bit(offered));
}

static VkSwapchainCreateInfoKHR describe_swapchain(const struct backend_surface *s,
                                                   const VkSurfaceCapabilitiesKHR *caps, VkExtent2D extent) {
    const struct surface_config *config = &s->config;
    const uint32_t images =
        MAX(config->frames_in_flight + 1, caps->minImageCount + (config->present_mode == PAWL_PRESENT_MAILBOX));
    const bool upright = caps->supportedTransforms & VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR;
    return (VkSwapchainCreateInfoKHR){
        TYPE(SWAPCHAIN_CREATE_INFO_KHR),
        .surface = s->handle,
        .minImageCount = caps->maxImageCount ? MIN(images, caps->maxImageCount) : images,
        .imageFormat = vk_format(config->format),
        .imageColorSpace = color_spaces[config->color_space].space,
        .imageExtent = extent,
        .imageArrayLayers = 1,
        .imageUsage = vk_image_usage(config->format, config->usage) | COPY_USAGE,
        .preTransform = upright ? VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR : caps->currentTransform,
        .compositeAlpha = choose_alpha(caps->supportedCompositeAlpha, config->alpha_mode),
        .presentMode = present_modes[config->present_mode],
        .clipped = false, /* frames may read what they drew, hidden or not */
    };
}

/* Asking the window costs a round trip to the display, so a size that the program keeps giving is trusted. */
static bool is_settled(const struct backend_surface *s, const struct surface_config *config) {
    return s->current.handle && s->health == HEALTHY && config->width == s->config.width &&
           config->height == s->config.height && config->present_mode == s->current.mode;
}

/* VK_INCOMPLETE, and an image of 0 by 0, while the window has no area. */
static VkResult follow_window(struct backend_device *d, struct backend_surface *s, const struct surface_config *config,
                              struct surface_image *image) {
    if (s->health == SURFACE_LOST) {
        image->renewed = true;
        close_window(d, s);
        TRY(open_window(d, s));
        s->health = OUT_OF_DATE;
    }
    s->health = MAX(s->health, MAYBE_RESIZED);
    s->config = *config;
    VkSurfaceCapabilitiesKHR caps;
    TRY(d->instance->vk.GetPhysicalDeviceSurfaceCapabilitiesKHR(d->physical->handle, s->handle, &caps));
    const VkExtent2D extent = choose_extent(&caps, config);
    if (!extent.width || !extent.height) {
        image->width = image->height = 0;
        return VK_INCOMPLETE;
    }
    const struct swapchain *c = &s->current;
    if (!c->handle || s->health == OUT_OF_DATE || c->mode != config->present_mode || c->extent.width != extent.width ||
        c->extent.height != extent.height) {
        image->renewed = true;
        TRY(vk_swapchain_replace(d, s, describe_swapchain(s, &caps, extent)));
    }
    s->health = HEALTHY;
    return VK_SUCCESS;
}

static VkResult try_acquire(struct backend_device *d, struct backend_surface *s, const struct surface_config *config,
                            uint64_t timeout, struct surface_image *image) {
    VkResult result = is_settled(s, config) ? VK_SUCCESS : follow_window(d, s, config, image);
    if (result == VK_SUCCESS) result = vk_swapchain_acquire(d, s, timeout);
    if (result == VK_ERROR_SURFACE_LOST_KHR) s->health = SURFACE_LOST;
    if (result != VK_SUCCESS) return result;
    image->width = s->current.extent.width;
    image->height = s->current.extent.height;
    image->index = s->current.held;
    return VK_SUCCESS;
}

/* Takes an image that is free now, so that the next frame can be recorded while the last is replayed. */
static bool acquire_ahead(struct backend_device *d, struct backend_surface *s, const struct surface_config *config,
                          struct surface_image *image) {
    if (!monitor_try_enter(s->monitor)) return false;
    const bool acquired = is_settled(s, config) && try_acquire(d, s, config, 0, image) == VK_SUCCESS;
    monitor_leave(s->monitor);
    return acquired;
}

pawl_status vk_surface_acquire(struct backend_device *d, struct backend_surface *s, const struct surface_config *config,
                               uint64_t timeout, struct surface_image *image, struct failure *failure) {
    if (!vk_backlog_wait(d, s->last_serial, 0)) {
        if (acquire_ahead(d, s, config, image)) return PAWL_OK;
        const uint64_t deadline = deadline_after(timeout);
        if (!vk_backlog_wait(d, s->last_serial, deadline)) return PAWL_PENDING;
        timeout = time_left(deadline);
    }
    VkResult result = try_acquire(d, s, config, timeout, image);
    if (result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_ERROR_SURFACE_LOST_KHR)
        result = try_acquire(d, s, config, timeout, image);
    switch (result) {
    case VK_SUCCESS:
    case VK_INCOMPLETE: return PAWL_OK;
    case VK_TIMEOUT:
    case VK_NOT_READY:
    case VK_ERROR_OUT_OF_DATE_KHR: return PAWL_PENDING;
    case VK_ERROR_SURFACE_LOST_KHR: return backend_fail(failure, PAWL_ERROR_STATE, "Vulkan cannot reach it any more");
    default: return vk_fail(failure, result, "get an image of the window");
    }
}

pawl_status vk_surface_wrap(struct backend_device *d, struct backend_surface *s, struct backend_texture **texture,
                            struct failure *failure) {
    const struct swapchain *c = &s->current;
    const pawl_texture_desc desc = {.format = s->config.format,
                                    .width = c->extent.width,
                                    .height = c->extent.height,
                                    .depth = 1,
                                    .levels = 1,
                                    .samples = 1,
                                    .usage = s->config.usage};
    struct backend_texture *t = *texture = vk_texture_begin(d, &desc);
    if (!t) return vk_fail(failure, VK_ERROR_OUT_OF_HOST_MEMORY, "get an image of the window");
    t->handle = c->images[c->held];
    t->in_swapchain = true;
    (void)vk_texture_choose_layouts(d, &desc, t); /* one subresource takes no memory */
    NAME(d, IMAGE, t->handle, s->config.label);
    return PAWL_OK;
}
