/* Variants of a render pipeline, whose shaders take from a record whatever differs between merged draws. */
#ifndef PAWL_VULKAN_PIPELINE_VARIANT_H
#define PAWL_VULKAN_PIPELINE_VARIANT_H

#include "vulkan/pipeline/pipeline.h"

/* A record is the draw's indirect arguments, then an address for each uniform block, an address and a size for each
 * vertex buffer, and a word for each texture. */
enum { ARGUMENT_WORDS = 5, MAX_RECORD_WORDS = ARGUMENT_WORDS + 2 * MAX_ELEMENTS + 3 * PAWL_MAX_VERTEX_BUFFERS };

struct variant {
    struct job job;
    uint64_t elements; /* those that come from the record */
    bool fetches;      /* and whether the vertex buffers do */
    bool uses_bindless;
    uint32_t used_sets; /* those that hold anything that is not in the record */
    uint32_t words;
    uint8_t element_at[MAX_ELEMENTS], vertices_at[PAWL_MAX_VERTEX_BUFFERS]; /* in words; 0: not in the record */
    VkPipeline handle;                                                      /* none if the shaders cannot be merged */
    VkPipelineLayout layout;
    struct backend_device *device;
    const struct backend_pipeline *pipeline;
    struct variant *next;
};

/* Whether a variant could have another shader for the stage. Its outputs are then made invariant, on every device and
 * in every mode, so that a draw gives the same pixels merged or not, and pipelines that share a shader agree. */
bool vk_may_rewrite(const struct pipeline_info *info, enum spirv_stage stage);
/* Works out in what the pipeline's draws may differ and still merge. */
void vk_variants_plan(const struct backend_device *device, struct backend_pipeline *pipeline);
/* NULL while it is being compiled, and if it cannot be. */
const struct variant *vk_variant_find(struct backend_device *device, struct backend_pipeline *pipeline,
                                      uint64_t elements, bool fetches);
/* Drops those that wait to be compiled. False while one is being compiled. */
bool vk_variants_cancel(struct backend_device *device, struct backend_pipeline *pipeline);
void vk_variants_destroy(struct backend_device *device, struct backend_pipeline *pipeline);

#endif
