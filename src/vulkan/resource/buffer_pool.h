/* Small buffers as slots in shared blocks. A block is one VkBuffer, cut into pages; a page is cut into slots of one
 * size, a power of two. Pages and blocks that fall empty stay until a sweep finds them idle. */
#ifndef PAWL_VULKAN_RESOURCE_BUFFER_POOL_H
#define PAWL_VULKAN_RESOURCE_BUFFER_POOL_H

#include "vulkan/resource/buffer.h"

enum { SIZE_CLASSES = 10, PAGE_BYTES = BUFFER_ALIGNMENT << (SIZE_CLASSES - 1) };

/* Index buffers have a pool of their own, since draws merge only while their indices lie in one VkBuffer. */
enum { POOL_DEVICE, POOL_INDICES, POOL_READBACK, POOL_STREAM, POOL_COUNT };

struct buffer_pool {
    struct page *open_pages[SIZE_CLASSES]; /* lists of those with a free slot */
    struct block *open_blocks;             /* and of those with a free page */
    uint32_t block_count;
};

/* `size` is at most PAGE_BYTES. */
VkResult vk_slot_allocate(struct backend_device *device, struct buffer_pool *pool, uint64_t size,
                          struct backend_buffer **slot);
void vk_slot_free(struct backend_buffer *slot);
void vk_buffer_pool_sweep(struct backend_device *device, struct buffer_pool *pool, bool all);

#endif
