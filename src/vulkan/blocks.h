/* Small buffers as slots in shared blocks. A block is one VkBuffer, cut into pages; a page is cut into slots of one
 * size, a power of two. Pages and blocks that fall empty stay until a sweep finds them idle. */
#ifndef PAWL_VULKAN_BLOCKS_H
#define PAWL_VULKAN_BLOCKS_H

#include "vulkan/buffer.h"

enum { SIZE_CLASSES = 10, PAGE_BYTES = BUFFER_ALIGNMENT << (SIZE_CLASSES - 1) };

/* Indices keep to themselves, since draws merge only while theirs lie in one VkBuffer. */
enum { POOL_DEVICE, POOL_INDICES, POOL_READBACK, POOL_STREAM, POOL_COUNT };

struct pool {
    struct page *open_pages[SIZE_CLASSES]; /* lists of those with a free slot */
    struct block *open_blocks;             /* and of those with a free page */
    uint32_t block_count;
};

/* `size` is at most PAGE_BYTES. */
VkResult vk_slot_take(struct backend_device *device, struct pool *pool, uint64_t size, struct backend_buffer **slot);
void vk_slot_give(struct backend_buffer *slot);
void vk_pool_sweep(struct backend_device *device, struct pool *pool, bool all);

#endif
