#include "sdl/surface.h"

#define CLAIMED "pawl.claimed" /* a window's property. SDL itself lets one device claim a window many times */
enum { MOST_FRAMES_IN_FLIGHT = 3 };

struct backend_surface {
    SDL_Window *window;
    SDL_GPUSwapchainComposition composition;
    SDL_GPUPresentMode present_mode;
};

static const SDL_GPUSwapchainComposition compositions[] = {
    [PAWL_COLOR_SRGB] = SDL_GPU_SWAPCHAINCOMPOSITION_SDR_LINEAR,
    [PAWL_COLOR_SRGB_ENCODED] = SDL_GPU_SWAPCHAINCOMPOSITION_SDR,
    [PAWL_COLOR_HDR_LINEAR] = SDL_GPU_SWAPCHAINCOMPOSITION_HDR_EXTENDED_LINEAR,
    [PAWL_COLOR_HDR10] = SDL_GPU_SWAPCHAINCOMPOSITION_HDR10_ST2084,
};

static const SDL_GPUPresentMode present_modes[] = {
    [PAWL_PRESENT_VSYNC] = SDL_GPU_PRESENTMODE_VSYNC,
    [PAWL_PRESENT_MAILBOX] = SDL_GPU_PRESENTMODE_MAILBOX,
    [PAWL_PRESENT_IMMEDIATE] = SDL_GPU_PRESENTMODE_IMMEDIATE,
};

static void describe_offer(const struct backend_device *d, SDL_Window *window, struct surface_offer *offer) {
    const bool is_rgba = sdl3.GetGPUSwapchainTextureFormat(d->handle, window) == SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM;
    const pawl_format encoded = is_rgba ? PAWL_FORMAT_RGBA8_UNORM : PAWL_FORMAT_BGRA8_UNORM;
    *offer = (struct surface_offer){.formats = {[PAWL_COLOR_SRGB] = formats[encoded].twin,
                                                [PAWL_COLOR_SRGB_ENCODED] = encoded,
                                                [PAWL_COLOR_HDR_LINEAR] = PAWL_FORMAT_RGBA16_FLOAT,
                                                [PAWL_COLOR_HDR10] = PAWL_FORMAT_RGB10A2_UNORM},
                                    .alpha_modes = 1u << PAWL_ALPHA_OPAQUE,
                                    .usage = PAWL_TEXTURE_TARGET | PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_STORAGE};
    for (uint32_t space = 0; space < COUNT(compositions); space++)
        if (!sdl3.WindowSupportsGPUSwapchainComposition(d->handle, window, compositions[space]))
            offer->formats[space] = PAWL_FORMAT_NONE;
    for (uint32_t mode = 0; mode < COUNT(present_modes); mode++)
        if (sdl3.WindowSupportsGPUPresentMode(d->handle, window, present_modes[mode]))
            offer->present_modes |= 1u << mode;
}

pawl_status sdl_surface_create(struct backend_device *d, const pawl_window *window, struct backend_surface **surface,
                               struct surface_offer *offer, struct failure *failure) {
    if (!window->sdl_window)
        return backend_fail(failure, PAWL_ERROR_UNSUPPORTED,
                            "SDL presents only to its own windows, and `sdl_window` is NULL");
    const SDL_PropertiesID properties = sdl3.GetWindowProperties(window->sdl_window);
    if (sdl3.HasProperty(properties, CLAIMED))
        return backend_fail(failure, PAWL_ERROR_DRIVER, "the window already has a surface");
    struct backend_surface *s = mem_alloc(d->heap, 1, sizeof *s);
    if (!s) return backend_out_of_memory(failure);
    s->window = window->sdl_window;
    if (!sdl3.ClaimWindowForGPUDevice(d->handle, s->window)) {
        mem_free(d->heap, s);
        return sdl_fail(failure, "claim the window");
    }
    sdl3.SetBooleanProperty(properties, CLAIMED, true);
    /* The core paces the frames. The program's own device keeps the program's setting. */
    if (d->instance->owns) sdl3.SetGPUAllowedFramesInFlight(d->handle, MOST_FRAMES_IN_FLIGHT);
    describe_offer(d, s->window, offer);
    *surface = s;
    return PAWL_OK;
}

void sdl_surface_destroy(struct backend_device *d, struct backend_surface *s) {
    sdl3.ReleaseWindowFromGPUDevice(d->handle, s->window);
    sdl3.ClearProperty(sdl3.GetWindowProperties(s->window), CLAIMED);
    mem_free(d->heap, s);
}

pawl_status sdl_surface_acquire(struct backend_device *d, struct backend_surface *s,
                                const struct surface_config *config, uint64_t timeout, struct surface_image *image,
                                struct failure *failure) {
    (void)timeout;
    const SDL_GPUSwapchainComposition composition = compositions[config->color_space];
    const SDL_GPUPresentMode present_mode = present_modes[config->present_mode];
    if (composition != s->composition || present_mode != s->present_mode) {
        if (!sdl3.SetGPUSwapchainParameters(d->handle, s->window, composition, present_mode))
            return sdl_fail(failure, "change the swapchain");
        s->composition = composition;
        s->present_mode = present_mode;
    }
    if (image->width) return PAWL_OK;
    int width, height;
    if (!sdl3.GetWindowSizeInPixels(s->window, &width, &height)) return sdl_fail(failure, "measure the window");
    *image = (struct surface_image){.width = (uint32_t)width, .height = (uint32_t)height};
    return PAWL_OK;
}

/* Waits for vsync. While the window changes, there may be no texture, or one of another size. */
void sdl_present(struct replay *r, const struct present *present) {
    SDL_Window *window = present->surface->window;
    SDL_GPUBlitRegion screen = {0};
    sdl_end_copies(r);
    if (!sdl3.WaitAndAcquireGPUSwapchainTexture(r->commands, window, &screen.texture, &screen.w, &screen.h) ||
        !screen.texture)
        return;
    r->presents = true;
    const struct backend_view drawn = {.texture = present->texture};
    const SDL_GPUTextureCreateInfo *info = &present->texture->info;
    if (sdl3.GetGPUSwapchainTextureFormat(r->device->handle, window) == info->format && screen.w == info->width &&
        screen.h == info->height) {
        sdl_copy_subresource(r, (struct subresource){.handle = screen.texture}, subresource_of(&drawn), info);
        return;
    }
    sdl_recycle_temporaries(r->device);
    const SDL_GPUBlitRegion source = {sdl_temporary_copy(r, &drawn, SDL_GPU_TEXTUREUSAGE_SAMPLER), .w = info->width,
                                      .h = info->height};
    sdl_end_copies(r);
    if (source.texture)
        sdl3.BlitGPUTexture(r->commands, &(SDL_GPUBlitInfo){source, screen, .load_op = SDL_GPU_LOADOP_DONT_CARE});
}
