/* Pipelines. Whatever sets the shaders declare, uniform blocks move to one set, where a change of offset needs no new
 * descriptor, and all other bindings to a second. */
#ifndef PAWL_VULKAN_PIPELINE_PIPELINE_H
#define PAWL_VULKAN_PIPELINE_PIPELINE_H

#include "spirv/harden/harden.h"
#include "vulkan/pipeline/descriptors.h"

#include <pawl/table.h>

enum { ANY_TABLE_SET = 4 }; /* stands for the set of a table's element */

extern const VkDescriptorType vk_descriptor_types[]; /* by spirv_resource */

/* One descriptor: a binding, or an item of a binding that is an array. */
struct element {
    uint8_t set, position; /* among the set's descriptors */
    bool is_texture;
    uint16_t access; /* an `enum access`, or 0 for a sampler */
};

struct backend_pipeline {
    VkPipeline handle;
    VkPipelineLayout layout;
    VkPipelineBindPoint point;
    uint32_t used_sets, vertex_buffers; /* masks */
    uint32_t element_count;
    struct element elements[MAX_ELEMENTS];
    struct set_plan sets[SET_COUNT];
    uint32_t table_count;
    uint8_t tables[PAWL_MAX_TABLES]; /* the element of each */
    bool uses_addresses;

    uint64_t mergeable;  /* the elements in which merged draws may differ */
    uint64_t costly;     /* those of them that are buffers of the fragment stage */
    uint32_t may_differ; /* and what else they may differ in: see variant.h */
    _Atomic(struct variant *) variants;
    uint64_t draw_calls; /* that the last long pass took which began with it */

    const struct pipeline_info *info;
    struct spirv_code code[SPIRV_COMPUTE + 1]; /* hardened, until it is compiled */
    struct spirv_move moves[MAX_ELEMENTS];     /* by binding */
};

pawl_status vk_pipeline_create(struct backend_device *device, const struct pipeline_info *info,
                               struct backend_pipeline **pipeline, struct failure *failure);
pawl_status vk_pipeline_finish(struct backend_device *device, struct backend_pipeline *pipeline,
                               struct failure *failure);
void vk_pipeline_destroy(struct backend_device *device, struct backend_pipeline *pipeline);

/* The steps of making one, which variants and kernels share. They are safe on any thread. */

/* Fills in all that follows from the bindings, and finds the layout. Only a kernel has `push_bytes`. */
VkResult vk_pipeline_plan(struct backend_device *device, const struct binding *bindings, uint32_t count,
                          uint32_t push_bytes, struct backend_pipeline *pipeline);
/* `code` has a zeroed item for each spirv_stage, and is to be freed whatever the result. */
bool vk_pipeline_harden(const struct backend_device *device, const struct backend_pipeline *pipeline,
                        struct spirv_code *code, struct spirv_error *error);
void vk_pipeline_free_code(const struct backend_device *device, struct spirv_code *code);
/* Only a kernel has no `desc`. `vertex_buffers` is the mask of those that are read as attributes. */
VkResult vk_pipeline_compile(struct backend_device *device, const struct spirv_code *code,
                             const pawl_pipeline_desc *desc, uint32_t vertex_buffers, VkPipelineLayout layout,
                             VkPipeline *handle);

#endif
