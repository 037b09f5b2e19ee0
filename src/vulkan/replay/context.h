/* Frame contexts: the command buffers, queries and scratch memory that a submission holds until it completes. */
#ifndef PAWL_VULKAN_REPLAY_CONTEXT_H
#define PAWL_VULKAN_REPLAY_CONTEXT_H

#include "vulkan/replay/scratch.h"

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
};

struct frame_context *vk_context_take(struct backend_device *device);
void vk_context_sweep(struct backend_device *device, struct frame_context *context, bool all);

/* Begins the submission's first command buffer, and resets its queries. */
VkResult vk_begin_commands(struct replay *r, const struct submission *submission);
/* Goes on in a new command buffer of the same submission, outside any render or compute pass. */
VkResult vk_next_commands(struct replay *r);
/* Sends the command buffers that have ended to the queue. Unless `is_last`, the current one is still open. */
VkResult vk_enqueue(struct replay *r, bool is_last);

#endif
