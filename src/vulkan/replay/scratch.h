/* Memory that the back end itself needs for one submission. */
#ifndef PAWL_VULKAN_REPLAY_SCRATCH_H
#define PAWL_VULKAN_REPLAY_SCRATCH_H

#include "vulkan/resource/buffer.h"

struct replay;

struct scratch {
    struct backend_buffer *buffer;
    uint64_t used;
    bool idle; /* since the last sweep */
};

/* Finds room for at least `size` bytes in one of the frame context's two scratches, and gives all the room that there
 * is. The caller then takes what it used. No byte is given out twice in a submission, so ranges have no hazards between
 * them. A range's offset is aligned for any use. */
VkResult vk_scratch_find(struct replay *r, struct scratch *scratch, uint64_t size, struct buffer_range *room);

static inline void vk_scratch_take(struct scratch *scratch, uint64_t size) {
    scratch->used += align_up(size, BUFFER_ALIGNMENT);
}

/* Takes a range that the GPU alone writes and reads. False, with the replay failed, if there is none to be had. */
bool vk_scratch_on_device(struct replay *r, uint64_t size, struct buffer_range *range);

void vk_scratch_sweep(struct backend_device *device, struct scratch *scratch, bool all);

#endif
