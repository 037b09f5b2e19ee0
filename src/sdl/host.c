#include "sdl/device.h"

enum { SMALLEST_SHIFT = 8, PAGE_BLOCKS = 64, LARGEST_PAGE = 512 << 10 };

struct host_page {
    struct host_page *next, **list; /* it is in that list while it has room */
    struct host_block memory;
    uint32_t block_size;
    uint64_t all, free; /* a bit for each block */
};

static bool alloc_alone(struct backend_device *d, SDL_GPUTransferBufferUsage usage, uint64_t size,
                        struct host_block *block) {
    if (size > UINT32_MAX) return sdl_no_memory();
    SDL_GPUTransferBuffer *handle = SDL_CreateGPUTransferBuffer(
        d->handle, &(SDL_GPUTransferBufferCreateInfo){.usage = usage, .size = (Uint32)size});
    char *bytes = handle ? SDL_MapGPUTransferBuffer(d->handle, handle, false) : NULL;
    if (bytes) *block = (struct host_block){.handle = handle, .bytes = bytes};
    else if (handle) SDL_ReleaseGPUTransferBuffer(d->handle, handle);
    return bytes != NULL;
}

static void list_page(struct host_page *page) {
    page->next = *page->list;
    *page->list = page;
}

static bool add_page(struct backend_device *d, SDL_GPUTransferBufferUsage usage, uint32_t size_class) {
    struct host_page *page = mem_alloc(d->heap, 1, sizeof *page);
    if (!page) return sdl_no_memory();
    const uint32_t block_size = 1u << (SMALLEST_SHIFT + size_class),
                   blocks = MIN(PAGE_BLOCKS, LARGEST_PAGE / block_size);
    const uint64_t all = UINT64_MAX >> (PAGE_BLOCKS - blocks);
    *page = (struct host_page){
        .list = &d->pages.with_room[usage][size_class], .block_size = block_size, .all = all, .free = all};
    if (!alloc_alone(d, usage, (uint64_t)block_size * blocks, &page->memory)) {
        mem_free(d->heap, page);
        return false;
    }
    list_page(page);
    return true;
}

bool sdl_host_alloc(struct backend_device *d, SDL_GPUTransferBufferUsage usage, uint64_t size,
                    struct host_block *block) {
    const uint32_t size_class = highest_bit(MAX(size, bit(SMALLEST_SHIFT)) - 1) + 1 - SMALLEST_SHIFT;
    if (size_class >= HOST_CLASSES) return alloc_alone(d, usage, size, block);
    struct host_page **list = &d->pages.with_room[usage][size_class];
    if (!*list && !add_page(d, usage, size_class)) return false;
    struct host_page *page = *list;
    const uint32_t offset = lowest_bit(page->free) * page->block_size;
    page->free &= page->free - 1;
    if (!page->free) *list = page->next;
    *block = (struct host_block){page->memory.handle, offset, page->memory.bytes + offset, page};
    return true;
}

void sdl_host_free(struct backend_device *d, struct host_block *block) {
    if (block->page) {
        if (!block->page->free) list_page(block->page);
        block->page->free |= bit(block->offset / block->page->block_size);
    } else if (block->handle) {
        SDL_UnmapGPUTransferBuffer(d->handle, block->handle);
        SDL_ReleaseGPUTransferBuffer(d->handle, block->handle);
    }
    *block = (struct host_block){0};
}

static void trim_list(struct backend_device *d, struct host_page **link) {
    while (*link) {
        struct host_page *page = *link;
        if (page->free != page->all) {
            link = &page->next;
            continue;
        }
        *link = page->next;
        sdl_host_free(d, &page->memory);
        mem_free(d->heap, page);
    }
}

void sdl_host_trim(struct backend_device *d) {
    for (size_t usage = 0; usage < COUNT(d->pages.with_room); usage++)
        for (size_t size = 0; size < HOST_CLASSES; size++) trim_list(d, &d->pages.with_room[usage][size]);
}
