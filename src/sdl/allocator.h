/* Steps around two habits of SDL's allocator: it frees released objects only in a submit or a wait, and it destroys an
 * image twice if it finds no memory for it. */
#ifndef PAWL_SDL_ALLOCATOR_H
#define PAWL_SDL_ALLOCATOR_H

#include "backend.h"

#include <SDL3/SDL_gpu.h>

struct allocator {
    SDL_GPUFence *signalled; /* waiting for it takes no time, and has SDL free what was released */
    uint64_t released_bytes; /* since SDL last did that */
};

/* Where these fail, SDL's error says why. */
bool sdl_allocator_create(struct backend_device *d);
SDL_GPUTexture *sdl_allocate_texture(struct backend_device *d, const SDL_GPUTextureCreateInfo *info);

void sdl_allocator_destroy(struct backend_device *d);
/* `handle` may be NULL. */
void sdl_release_texture(struct backend_device *d, SDL_GPUTexture *handle, const SDL_GPUTextureCreateInfo *info);
/* Follows the release of any other object, so that a program that never submits does not grow. */
void sdl_note_release(struct backend_device *d, uint64_t bytes);
/* Has SDL free all that was released and is not in use. */
void sdl_free_released(struct backend_device *d);

#endif
