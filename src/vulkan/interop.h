/* What the back end does for its front, <pawl/vulkan.h>. The front includes the core, whose names clash with ours, so
 * this header shows none of the back end's objects. */
#ifndef PAWL_VULKAN_INTEROP_H
#define PAWL_VULKAN_INTEROP_H

#include "backend.h"
#include "util/map.h"

#include <pawl/vulkan.h>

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

/* adopt.c */
pawl_status vk_list_features(VkPhysicalDevice handle, bool all, pawl_vulkan_features *features,
                             struct failure *failure);
pawl_status vk_check_adoption(const pawl_vulkan_device_desc *desc, struct failure *failure);
pawl_vulkan_handles vk_handles(const struct backend_device *device);

/* wrap.c */
pawl_format vk_format_of(const struct backend_device *device, VkFormat format); /* NONE if the device has no such */
void vk_own_texture(struct backend_texture *texture, VkDeviceMemory memory);
void vk_own_buffer(struct backend_buffer *buffer, VkDeviceMemory memory);
bool vk_is_wrapped(const struct backend_texture *texture);
pawl_vulkan_image vk_image_of(const struct backend_device *device, const struct backend_texture *texture);
pawl_vulkan_range vk_range_of(const struct backend_buffer *buffer);

/* share.c */
/* From now on the program may touch resources between submissions. */
void vk_start_sharing(struct backend_device *device);
bool vk_has_family(const struct backend_device *device, uint32_t family);
/* Where a timeline stands, or 0 on a lost device. */
uint64_t vk_timeline_value(const struct backend_device *device, VkSemaphore timeline);

#endif
