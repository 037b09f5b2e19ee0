/* create_destroy. */
#include "vulkan/shared.h"

/* Each buffer is a block taken from a free list over one allocation. With
 * RANGES it is nothing more; without, it also has a VkBuffer of its own. */
static struct {
    VkBuffer handle;
    uint32_t offset;
} made[BUFFERS];
static uint32_t free_blocks[BUFFERS], free_count;

static void create_setup(void) {
    buffers[0] = new_buffer(VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, BUFFERS * BUFFER_BYTES, ON_DEVICE);
    for (; free_count < BUFFERS; free_count++) free_blocks[free_count] = free_count * BUFFER_BYTES;
}

static void create_all(void) {
    for (uint32_t i = 0; i < bench.count; i++) {
        made[i].offset = free_blocks[--free_count];
        made[i].handle =
            has(RANGES) ? buffers[0].handle : new_handle(VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, BUFFER_BYTES, NULL);
        if (!has(RANGES)) OK(vk.BindBufferMemory(device, made[i].handle, buffers[0].memory, made[i].offset));
    }
}

static void create_frame(uint32_t n) {
    create_all();
    for (uint32_t i = 0; i < bench.count; i++) {
        if (!has(RANGES)) vk.DestroyBuffer(device, made[i].handle, NULL);
        free_blocks[free_count++] = made[i].offset;
    }
    submit(begin(n), n);
}

static void create_result(void *out) {
    create_all();
    uint32_t last = last_buffer(), offset = has(RANGES) ? made[last].offset : 0;
    fill(made[last].handle, offset, bench.source[0], BUFFER_BYTES);
    fetch(made[last].handle, offset, out, BUFFER_BYTES);
}

const struct method creation_methods[] = {
    {CREATE_DESTROY, PLAIN, "handles", 0, create_setup, create_frame, NULL, create_result},
    {CREATE_DESTROY, TUNED, "ranges", RANGES, create_setup, create_frame, NULL, create_result},
    {0},
};
