/* Descriptor sets, cached by their contents.
 *
 * Pipelines that bind alike share a layout, and a layout keeps its sets. A set's key is made of ids, which are never
 * reused, so one that holds something destroyed is just never found again. Sets that have gone unused for a few
 * submissions are rewritten, oldest first, so a layout has about as many as a few frames use. */
#ifndef PAWL_VULKAN_PIPELINE_DESCRIPTORS_H
#define PAWL_VULKAN_PIPELINE_DESCRIPTORS_H

#include "util/map.h"
#include "vulkan/device/device.h"

enum { MAX_DYNAMIC_OFFSET = INT32_MAX };

/* Limits for a driver that `maps_sets`. A command buffer may have more binds while an occlusion query is open. */
enum { MAX_MAPPED_SETS = 32768, BINDS_PER_COMMAND_BUFFER = 2048, BINDS_PER_QUERY = 8192 };

enum { SET_UNIFORMS, SET_OTHERS, SET_COUNT, SET_BINDLESS = SET_COUNT };

struct set_cache {
    struct map by_key;
    struct cached_set *oldest, *newest;
    struct arena entries;
    VEC(VkDescriptorPool) pools;
    uint32_t pool_room; /* sets that the last pool still has */
    char padding[64];   /* since another thread writes to the next */
};

struct set_layout {
    uint32_t key_words;
    uint8_t types[MAX_ELEMENTS]; /* a VkDescriptorType for each descriptor */
    VkDescriptorSetLayout handle;
    struct set_cache caches[MAX_PIECES]; /* for each piece of a pass; the first serves whole passes too */
    uint32_t binding_count;
    VkDescriptorSetLayoutBinding bindings[];
};

static inline bool vk_is_buffer_descriptor(VkDescriptorType type) { return type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER; }

/* One set of a pipeline. */
struct set_plan {
    struct set_layout *layout;
    uint32_t count;
    uint8_t elements[MAX_ELEMENTS]; /* the pipeline's element for each of its descriptors */
};

/* Finds or writes the set that holds the `bound` resources. `offsets` gets those of dynamic uniform buffers. */
VkResult vk_set_find(struct backend_device *device, uint32_t piece, const struct set_plan *plan,
                     const struct cmd *const *bound, VkDescriptorSet *set, uint32_t *offsets);
/* Empties the cache, unless a submission after `serial` has used it. */
void vk_set_cache_sweep(struct backend_device *device, struct set_cache *cache, uint64_t serial);

#endif
