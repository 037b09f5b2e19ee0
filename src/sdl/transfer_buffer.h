/* Blocks of SDL's transfer buffers. SDL gives each transfer buffer an allocation of its own, of which drivers allow
 * only a few thousand, so small blocks share pages. A transfer buffer is mapped only for the length of one copy. */
#ifndef PAWL_SDL_TRANSFER_BUFFER_H
#define PAWL_SDL_TRANSFER_BUFFER_H

#include "backend.h"

#include <SDL3/SDL_gpu.h>

enum { BLOCK_SIZE_CLASSES = 10 };

struct transfer_block {
    SDL_GPUTransferBuffer *handle;
    uint32_t offset;
    struct transfer_page *page; /* NULL in a block that has its transfer buffer to itself */
};

/* The rest of a block, to copy to or from. */
static inline struct transfer_block block_from(struct transfer_block block, uint64_t offset) {
    return (struct transfer_block){block.handle, .offset = block.offset + (uint32_t)offset};
}

/* Where these fail, SDL's error says why. */
bool sdl_block_alloc(struct backend_device *d, SDL_GPUTransferBufferUsage usage, uint64_t size,
                     struct transfer_block *block);
bool sdl_block_write(const struct backend_device *d, struct transfer_block to, const void *from, size_t size);
bool sdl_block_read(const struct backend_device *d, struct transfer_block from, void *to, size_t size);

void sdl_block_free(struct backend_device *d, struct transfer_block block); /* may be zeroed */
void sdl_free_empty_pages(struct backend_device *d);

#endif
