/* Frame contexts: the command buffers, queries and scratch memory that a submission holds until it completes. */
#ifndef PAWL_VULKAN_REPLAY_CONTEXT_H
#define PAWL_VULKAN_REPLAY_CONTEXT_H

#include "vulkan/resource/buffer.h"

struct replay;

/* Memory that the back end itself needs for one submission. */
struct scratch {
    struct backend_buffer *buffer;
    uint64_t used;
    bool idle; /* since the last sweep */
};

/* Each part is made on first need. */
struct frame_context {
    uint64_t serial, last_step;
    VkCommandPool command_pool;
    VEC(VkCommandBufferSubmitInfo) commands;     /* all that the pool has, which is nearly always one */
    uint32_t begun;                              /* how many of them the submission uses */
    VkQueryPool queries[2];                      /* by query_kind */
    struct scratch host_scratch, device_scratch; /* which the CPU writes, and which the GPU does */
    struct backend_buffer *old_buffers;          /* lists of what to destroy when the submission completes */
    struct backend_texture *old_textures;
    struct frame_context *pieces; /* MAX_PIECES of them */
};

struct frame_context *vk_context_take(struct backend_device *device);
void vk_context_sweep(struct backend_device *device, struct frame_context *context, bool all);

/* Finds room for at least `size` bytes in one of the frame context's two scratches, and gives all the room that there
 * is. The caller then takes what it used. No byte is given out twice in a submission, so ranges have no hazards between
 * them. A range's offset is aligned for any use. */
VkResult vk_scratch_find(struct replay *r, struct scratch *scratch, uint64_t size, struct buffer_range *room);

static inline void vk_scratch_take(struct scratch *scratch, uint64_t size) {
    scratch->used += align_up(size, BUFFER_ALIGNMENT);
}

/* Takes a range that the GPU alone writes and reads. False, with the replay failed, if there is none to be had. */
bool vk_scratch_on_device(struct replay *r, uint64_t size, struct buffer_range *range);

#endif
