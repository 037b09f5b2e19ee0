/* Small buffers and textures that the program has finished with, kept for the next of their kind. SDL takes
 * microseconds to make a buffer, and a whole submit to make a texture. The core zeroes what it is given. */
#ifndef PAWL_SDL_SPARES_H
#define PAWL_SDL_SPARES_H

#include "backend.h"
#include "util/spares.h"

#include <SDL3/SDL_gpu.h>

/* One of the two is zeroed, and neither has properties. */
struct spare_kind {
    SDL_GPUBufferCreateInfo buffer;
    SDL_GPUTextureCreateInfo texture;
};

/* An SDL_GPUBuffer or SDL_GPUTexture with undefined contents. NULL leaves the cause in SDL's error. */
void *sdl_spare_or_new(struct backend_device *d, const struct spare_kind *kind, const char *label);
/* Keeps or releases one that the program never had. */
void sdl_retire(struct backend_device *d, const struct spare_kind *kind, void *handle);
/* Releases those of the kinds that were last retired before that submission. */
void sdl_drop_spares(struct backend_device *d, uint64_t serial);

#endif
