/* The one descriptor set in which merged draws find their textures and samplers by index. It is made on first need. A
 * view or sampler gets its slot when it is first merged, and keeps it until it is destroyed. */
#ifndef PAWL_VULKAN_RESOURCE_BINDLESS_H
#define PAWL_VULKAN_RESOURCE_BINDLESS_H

#include "vulkan/resource/texture.h"

/* Slot 0 stands for none. */
struct slots {
    uint32_t used;
    VEC(uint32_t) free; /* has room for all that were ever given out */
};

struct bindless {
    VkDescriptorSetLayout layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    struct slots images, samplers;
    bool is_refused;
};

/* Whether the set exists. If it cannot be made, the device does without. */
bool vk_bindless_ready(struct backend_device *device);
/* Gives slots to the view and to the sampler, either of which may be NULL, where they have none. False when the set is
 * full. */
bool vk_bindless_add(struct backend_device *device, struct backend_view *view, struct backend_sampler *sampler);
void vk_bindless_remove(struct backend_device *device, struct slots *slots, uint32_t slot);
void vk_bindless_destroy(struct backend_device *device);

#endif
