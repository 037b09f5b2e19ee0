/* Surfaces. SDL presents whatever a command buffer has acquired, so frames draw into a stand-in, and a swapchain
 * texture is taken only at submit. */
#ifndef PAWL_SDL_SURFACE_H
#define PAWL_SDL_SURFACE_H

#include "sdl/replay.h"

pawl_status sdl_surface_create(struct backend_device *d, const pawl_window *window, struct backend_surface **surface,
                               struct surface_offer *offer, struct failure *failure);
void sdl_surface_destroy(struct backend_device *d, struct backend_surface *s);
pawl_status sdl_surface_acquire(struct backend_device *d, struct backend_surface *s,
                                const struct surface_config *config, uint64_t timeout, struct surface_image *image,
                                struct failure *failure);
void sdl_present(struct replay *r, const struct present *present);

#endif
