/* Textures and buffers over the program's, and the start and end of a submission on a device that shares any with it.
 *
 * pawl cannot see what the program does between submissions, so each starts and ends with a full barrier. Inside those
 * it acquires the shared resources that it uses, and releases them to their external layout and queue family. */
#ifndef PAWL_VULKAN_INTEROP_SHARE_H
#define PAWL_VULKAN_INTEROP_SHARE_H

#include "util/map.h"
#include "vulkan/resource/texture.h"

struct replay;

/* The data of a frame_extra. */
struct addition {
    enum addition_kind { ADD_WAIT, ADD_SIGNAL, ADD_HANDOVER } kind;
    VkSemaphore semaphore;
    uint64_t value;
    uint64_t *signalled;           /* optional: the highest signal submitted, which this raises or else is left out */
    struct backend_buffer *buffer; /* either this or the texture, which a pass of the frame uses */
    struct backend_texture *texture;
    pawl_vulkan_state before, after;
    struct map handed; /* for the front: the resources of this hand-over and all earlier ones */
};

static inline bool vk_is_wrapped(const struct backend_texture *t) { return !t->allocation && !t->in_swapchain; }

/* Before the program sees any resource. */
void vk_start_sharing(struct backend_device *device);
pawl_status vk_wrap_texture(struct backend_device *device, const pawl_texture_desc *desc, const void *foreign,
                            struct backend_texture **texture, struct failure *failure);
pawl_status vk_wrap_buffer(struct backend_device *device, const struct buffer_info *info, const void *foreign,
                           struct backend_buffer **buffer, struct failure *failure);

void vk_acquire_shared(struct replay *r, const struct submission *submission);
void vk_release_shared(struct replay *r, const struct submission *submission);
/* Lists the program's waits or signals, and returns their count. */
uint32_t vk_added_semaphores(const struct submission *submission, enum addition_kind kind, VkSemaphoreSubmitInfo *out);

#endif
