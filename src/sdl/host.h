/* Memory that both the CPU and the GPU's copies reach. SDL gives each transfer buffer an allocation of its own, of
 * which drivers allow only a few thousand, so small blocks share pages. SDL's Vulkan driver never moves or unmaps a
 * transfer buffer, so a block stays mapped for its whole life. */
#ifndef PAWL_SDL_HOST_H
#define PAWL_SDL_HOST_H

#include "backend.h"

#include <SDL3/SDL_gpu.h>

enum { HOST_CLASSES = 10 };

struct host_block {
    SDL_GPUTransferBuffer *handle;
    uint32_t offset;
    char *bytes;
    struct host_page *page; /* NULL in a block that has its transfer buffer to itself */
};

struct host_pages {
    struct host_page *with_room[2][HOST_CLASSES]; /* by SDL_GPUTransferBufferUsage, then by size */
};

/* On failure, SDL's error says why. */
bool sdl_host_alloc(struct backend_device *d, SDL_GPUTransferBufferUsage usage, uint64_t size,
                    struct host_block *block);
void sdl_host_free(struct backend_device *d, struct host_block *block); /* may be zeroed, and is afterwards */
/* Frees the pages that are empty. */
void sdl_host_trim(struct backend_device *d);

#endif
