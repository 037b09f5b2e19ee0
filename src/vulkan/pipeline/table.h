/* Tables: each is a descriptor set of its own, with a null descriptor after the last entry, for indices past that.
 *
 * A set that a running submission may read is never written. So a table has up to one for each frame in flight, and an
 * update goes to an idle one, which first takes the changes that it has missed. */
#ifndef PAWL_VULKAN_PIPELINE_TABLE_H
#define PAWL_VULKAN_PIPELINE_TABLE_H

#include "vulkan/resource/buffer.h"

struct table_version {
    VkDescriptorPool pool;
    VkDescriptorSet set;
    uint64_t serial;      /* of the last submission that may read it, unless it is the current one */
    VEC(uint32_t) missed; /* entries that have changed since it was written */
};

struct backend_table {
    VkDescriptorSetLayout layout;
    VkDescriptorType type;
    uint32_t count;
    VkSampler empty_sampler;
    struct backend_buffer *length; /* where shaders read `count` */

    /* Only the replay changes the rest. */
    VkDescriptorImageInfo *images; /* the latest entries, in one of these two */
    VkDescriptorBufferInfo *buffers;
    uint64_t *missed_by; /* for each entry, a bit for each version that lists it as missed */
    uint32_t current, version_count;
    struct table_version versions[PAWL_MAX_FRAMES_IN_FLIGHT];
};

pawl_status vk_table_create(struct backend_device *device, const struct table_info *info, struct backend_table **table,
                            struct failure *failure);
void vk_table_destroy(struct backend_device *device, struct backend_table *table);
/* Replays a CMD_UPDATE_TABLE. */
VkResult vk_table_update(struct backend_device *device, const struct cmd *cmd);

#endif
