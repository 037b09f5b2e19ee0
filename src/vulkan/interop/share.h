/* The start and end of a submission on a device that shares resources with the program.
 *
 * pawl cannot see what the program does between submissions, so each starts and ends with a full barrier. Inside those
 * it acquires the shared resources that it uses, and releases them to their external layout and queue family. */
#ifndef PAWL_VULKAN_INTEROP_SHARE_H
#define PAWL_VULKAN_INTEROP_SHARE_H

#include "backend.h"
#include "util/map.h"

#include <pawl/vulkan.h>

struct replay;

/* The data of a frame_extra. */
struct addition {
    enum addition_kind { ADD_WAIT, ADD_SIGNAL, ADD_HANDOVER } kind;
    VkSemaphore semaphore;
    uint64_t value;
    struct backend_buffer *buffer; /* either this or the texture, which a pass of the frame uses */
    struct backend_texture *texture;
    pawl_vulkan_state before, after;
    struct map handed; /* for the front: the resources of this hand-over and all earlier ones */
};

/* From now on the program may touch resources between submissions. */
void vk_start_sharing(struct backend_device *device);
bool vk_has_family(const struct backend_device *device, uint32_t family);
/* Where a timeline stands, or 0 on a lost device. */
uint64_t vk_timeline_value(const struct backend_device *device, VkSemaphore timeline);

struct external_state vk_external_state(const struct backend_device *device, const pawl_vulkan_state *state);
void vk_acquire_shared(struct replay *r, const struct submission *submission);
void vk_release_shared(struct replay *r, const struct submission *submission);
/* Lists the program's waits or signals, and returns their count. */
uint32_t vk_added_semaphores(const struct submission *submission, enum addition_kind kind, VkSemaphoreSubmitInfo *out);

#endif
