#include "vulkan/resource/buffer_pool.h"

struct block {
    struct block *next;
    struct backend_buffer *buffer;
    uint32_t pages, free_count;
    uint8_t free_pages[256];
};

struct page {
    struct page *next, **list;
    struct backend_buffer *free;
    uint32_t taken;
    bool idle; /* no slot was taken since the last sweep */
    struct block *block;
    uint8_t index;
    struct backend_buffer slots[];
};

/* Blocks double in size three times, so that a few buffers take little and many lie in few VkBuffers. */
static VkResult add_block(struct backend_device *d, struct buffer_pool *pool) {
    const enum memory memory = pool == &d->buffer_pools[POOL_READBACK] ? MEMORY_READBACK
                               : pool == &d->buffer_pools[POOL_STREAM] ? MEMORY_STREAM
                                                                       : MEMORY_DEVICE;
    const uint32_t pages = (memory == MEMORY_DEVICE ? 32u : 8u) << MIN(pool->block_count, 3);
    const struct buffer_info info = {.label = "pawl: small buffers",
                                     .size = (uint64_t)pages * PAGE_BYTES,
                                     .usage = memory == MEMORY_READBACK ? 0 : EVERY_BUFFER_USAGE,
                                     .memory = memory};
    struct block *block = mem_alloc(d->heap, 1, sizeof *block);
    if (!block) return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkResult result = vk_buffer_create_whole(d, &info, &block->buffer);
    if (result < 0) {
        mem_free(d->heap, block);
        return result;
    }
    block->pages = block->free_count = pages;
    for (uint32_t i = 0; i < pages; i++) block->free_pages[i] = (uint8_t)(pages - 1 - i);
    pool->open_blocks = block;
    pool->block_count++;
    return VK_SUCCESS;
}

static COLD VkResult add_page(struct backend_device *d, struct buffer_pool *pool, uint32_t size_class) {
    if (!pool->open_blocks) TRY(add_block(d, pool));
    const uint32_t slot_bytes = (uint32_t)BUFFER_ALIGNMENT << size_class, count = PAGE_BYTES / slot_bytes;
    struct page *page = mem_alloc(d->heap, 1, sizeof *page + count * sizeof *page->slots);
    if (!page) return VK_ERROR_OUT_OF_HOST_MEMORY;
    struct block *block = page->block = pool->open_blocks;
    page->index = block->free_pages[(uint8_t)--block->free_count];
    if (!block->free_count) pool->open_blocks = block->next;

    for (uint32_t i = count; i--;) {
        struct backend_buffer *slot = &page->slots[i];
        *slot = *block->buffer;
        slot->offset = (uint64_t)page->index * PAGE_BYTES + (uint64_t)i * slot_bytes;
        slot->address += slot->offset;
        if (slot->bytes) slot->bytes += slot->offset;
        slot->page = page;
        slot->next = page->free;
        page->free = slot;
    }
    page->list = &pool->open_pages[size_class];
    *page->list = page;
    return VK_SUCCESS;
}

/* A slot keeps its history, which does no harm: all of it is settled by the time the slot is given back. */
VkResult vk_slot_allocate(struct backend_device *d, struct buffer_pool *pool, uint64_t size,
                          struct backend_buffer **slot) {
    const uint32_t size_class = highest_bit((size - 1) / BUFFER_ALIGNMENT * 2 + 1);
    if (UNLIKELY(!pool->open_pages[size_class])) TRY(add_page(d, pool, size_class));
    struct page *page = pool->open_pages[size_class];
    *slot = page->free;
    (*slot)->size = size;
    page->free = (*slot)->next;
    page->taken++;
    page->idle = false;
    if (!page->free) *page->list = page->next;
    return VK_SUCCESS;
}

void vk_slot_free(struct backend_buffer *slot) {
    struct page *page = slot->page;
    if (!page->free) {
        page->next = *page->list;
        *page->list = page;
    }
    slot->next = page->free;
    page->free = slot;
    page->taken--;
}

static void free_page(struct backend_device *d, struct buffer_pool *pool, struct page *page) {
    struct block *block = page->block;
    if (!block->free_count) {
        block->next = pool->open_blocks;
        pool->open_blocks = block;
    }
    block->free_pages[block->free_count++] = page->index;
    mem_free(d->heap, page);
}

void vk_buffer_pool_sweep(struct backend_device *d, struct buffer_pool *pool, bool all) {
    for (uint32_t size_class = 0; size_class < SIZE_CLASSES; size_class++) {
        for (struct page **link = &pool->open_pages[size_class], *page; (page = *link);) {
            if (!page->taken && (all || page->idle)) {
                *link = page->next;
                free_page(d, pool, page);
            } else {
                page->idle = true;
                link = &page->next;
            }
        }
    }
    for (struct block **link = &pool->open_blocks, *block; (block = *link);) {
        if (block->free_count == block->pages) {
            *link = block->next;
            pool->block_count--;
            vk_buffer_destroy(d, block->buffer);
            mem_free(d->heap, block);
        } else {
            link = &block->next;
        }
    }
}
