/* Descriptor sets, cached by their contents.
 *
 * Pipelines that bind alike share a layout, and a layout keeps its sets. A set is named by ids, which are never reused,
 * so one that holds something destroyed is just never found again. Sets that have gone unused for a few submissions are
 * rewritten, oldest first, so a layout has about as many as a few frames use. */
#ifndef PAWL_VULKAN_DESCRIPTORS_H
#define PAWL_VULKAN_DESCRIPTORS_H

#include "vulkan/adapter.h"

enum { MAX_ELEMENTS = 64, MAX_DYNAMIC_OFFSET = INT32_MAX };

/* Where sets are mapped. A command buffer may have more binds while an occlusion query is counting. */
enum { MAX_MAPPED_SETS = 32768, BINDS_PER_COMMAND_BUFFER = 2048, BINDS_PER_QUERY = 8192 };

enum { SET_UNIFORMS, SET_OTHERS, SET_COUNT, SET_TABLE = SET_COUNT };

struct set_layout;

/* Pipelines share them, since NVIDIA's driver is slow to make one. */
struct pipeline_layout {
    VkDescriptorSetLayout sets[SET_TABLE + 1]; /* the last may be none */
    VkPushConstantRange push;                  /* which may be empty */
    VkPipelineLayout handle;
};

struct set_layouts {
    struct monitor *monitor; /* guards both lists, since pipelines are made on any thread */
    struct set_layout *first;
    VEC(struct pipeline_layout) of_pipelines;
    size_t set_count; /* of all layouts; only the device's thread makes sets */
};

/* One set of a pipeline. */
struct set_plan {
    struct set_layout *layout;
    VkDescriptorSetLayout handle;
    uint32_t count;
    uint8_t elements[MAX_ELEMENTS]; /* the pipeline's element for each of its descriptors */
};

/* Fills in `layout` and `handle`, which last as long as the device. Binding i has the number i. */
VkResult vk_layout_find(struct backend_device *device, const VkDescriptorSetLayoutBinding *bindings, uint32_t count,
                        struct set_plan *plan);
/* Fills in `handle`, which lasts as long as the device too. */
VkResult vk_pipeline_layout_find(struct backend_device *device, struct pipeline_layout *layout);
void vk_layouts_destroy(struct backend_device *device);

/* The set that holds what `bound` has for the plan's elements. A set of dynamic uniform buffers also fills `offsets`.
 */
VkResult vk_set_find(struct backend_device *device, const struct set_plan *plan, const struct cmd *const *bound,
                     VkDescriptorSet *set, uint32_t *offsets);
/* Frees the sets of each layout that no submission after `serial` has used. */
void vk_sets_sweep(struct backend_device *device, uint64_t serial);

#endif
