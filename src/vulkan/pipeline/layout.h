/* Set layouts and pipeline layouts. Pipelines that bind alike share them, and they last as long as the device. */
#ifndef PAWL_VULKAN_PIPELINE_LAYOUT_H
#define PAWL_VULKAN_PIPELINE_LAYOUT_H

#include "vulkan/pipeline/descriptors.h"

struct layouts {
    struct monitor *monitor; /* guards both maps, since pipelines are made on any thread */
    struct map of_sets, of_pipelines;
    VkDescriptorSetLayout of_tables[VK_DESCRIPTOR_TYPE_STORAGE_BUFFER + 1]; /* by type, each made on first need */
};

/* Binding i has the number i. */
VkResult vk_set_layout_find(struct backend_device *device, const VkDescriptorSetLayoutBinding *bindings, uint32_t count,
                            struct set_layout **layout);
/* The third set, `bindless`, may be none, and the range may be empty. */
VkResult vk_table_layout_find(struct backend_device *device, VkDescriptorType type, VkDescriptorSetLayout *layout);
/* For a pipeline with tables, which are the sets after its own. */
VkResult vk_layout_with_tables(struct backend_device *device, const struct set_plan sets[SET_COUNT],
                               const VkDescriptorType *tables, uint32_t count, VkPipelineLayout *layout);
VkResult vk_pipeline_layout_find(struct backend_device *device, const struct set_plan sets[SET_COUNT],
                                 VkDescriptorSetLayout bindless, VkPushConstantRange push, VkPipelineLayout *layout);
/* Frees the sets of each layout that no submission after `serial` has used. */
void vk_sets_sweep(struct backend_device *device, uint64_t serial);
void vk_layouts_destroy(struct backend_device *device);

#endif
