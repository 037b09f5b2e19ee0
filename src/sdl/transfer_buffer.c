#include "sdl/device.h"

#include <string.h>

enum { SMALLEST_SHIFT = 8, PAGE_BLOCKS = 64, LARGEST_PAGE = 512 << 10 };

struct transfer_page {
    struct transfer_page *next, **list; /* it is in that list while it has room */
    struct transfer_block memory;
    uint32_t block_size;
    uint64_t all, free; /* a bit for each block */
};

static bool alloc_alone(struct backend_device *d, SDL_GPUTransferBufferUsage usage, uint64_t size,
                        struct transfer_block *block) {
    if (size > UINT32_MAX) return sdl_no_memory();
    const SDL_GPUTransferBufferCreateInfo info = {.usage = usage, .size = (Uint32)size};
    *block = (struct transfer_block){.handle = sdl3.CreateGPUTransferBuffer(d->handle, &info)};
    return block->handle != NULL;
}

static void list_page(struct transfer_page *page) {
    page->next = *page->list;
    *page->list = page;
}

static bool add_page(struct backend_device *d, SDL_GPUTransferBufferUsage usage, uint32_t size_class) {
    struct transfer_page *page = mem_alloc(d->heap, 1, sizeof *page);
    if (!page) return sdl_no_memory();
    const uint32_t block_size = 1u << (SMALLEST_SHIFT + size_class),
                   blocks = MIN(PAGE_BLOCKS, LARGEST_PAGE / block_size);
    const uint64_t all = UINT64_MAX >> (PAGE_BLOCKS - blocks);
    *page = (struct transfer_page){
        .list = &d->pages_with_room[usage][size_class], .block_size = block_size, .all = all, .free = all};
    if (!alloc_alone(d, usage, (uint64_t)block_size * blocks, &page->memory)) {
        mem_free(d->heap, page);
        return false;
    }
    list_page(page);
    return true;
}

bool sdl_block_alloc(struct backend_device *d, SDL_GPUTransferBufferUsage usage, uint64_t size,
                     struct transfer_block *block) {
    const uint32_t size_class = highest_bit(MAX(size, bit(SMALLEST_SHIFT)) - 1) + 1 - SMALLEST_SHIFT;
    if (size_class >= BLOCK_SIZE_CLASSES) return alloc_alone(d, usage, size, block);
    struct transfer_page **list = &d->pages_with_room[usage][size_class];
    if (!*list && !add_page(d, usage, size_class)) return false;
    struct transfer_page *page = *list;
    const uint32_t offset = lowest_bit(page->free) * page->block_size;
    page->free &= page->free - 1;
    if (!page->free) *list = page->next;
    *block = (struct transfer_block){page->memory.handle, offset, page};
    return true;
}

bool sdl_block_write(const struct backend_device *d, struct transfer_block to, const void *from, size_t size) {
    char *mapped = sdl3.MapGPUTransferBuffer(d->handle, to.handle, false);
    if (!mapped) return false;
    memcpy(mapped + to.offset, from, size);
    sdl3.UnmapGPUTransferBuffer(d->handle, to.handle);
    return true;
}

bool sdl_block_read(const struct backend_device *d, struct transfer_block from, void *to, size_t size) {
    const char *mapped = sdl3.MapGPUTransferBuffer(d->handle, from.handle, false);
    if (!mapped) return false;
    memcpy(to, mapped + from.offset, size);
    sdl3.UnmapGPUTransferBuffer(d->handle, from.handle);
    return true;
}

void sdl_block_free(struct backend_device *d, struct transfer_block block) {
    if (block.page) {
        if (!block.page->free) list_page(block.page);
        block.page->free |= bit(block.offset / block.page->block_size);
    } else if (block.handle) {
        sdl3.ReleaseGPUTransferBuffer(d->handle, block.handle);
    }
}

static void trim_list(struct backend_device *d, struct transfer_page **link) {
    while (*link) {
        struct transfer_page *page = *link;
        if (page->free != page->all) {
            link = &page->next;
            continue;
        }
        *link = page->next;
        sdl_block_free(d, page->memory);
        mem_free(d->heap, page);
    }
}

void sdl_free_empty_pages(struct backend_device *d) {
    for (size_t usage = 0; usage < COUNT(d->pages_with_room); usage++)
        for (size_t size = 0; size < BLOCK_SIZE_CLASSES; size++) trim_list(d, &d->pages_with_room[usage][size]);
}
