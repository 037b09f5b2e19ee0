/* Variants of a render pipeline, whose shaders take from a record whatever differs between merged draws. */
#ifndef PAWL_VULKAN_PIPELINE_VARIANT_H
#define PAWL_VULKAN_PIPELINE_VARIANT_H

#include "vulkan/pipeline/pipeline.h"

/* A record is the draw's indirect arguments, then a field for each thing that differs: see spirv/merge/merge.h. */
enum { ARGUMENT_WORDS = 5, MAX_RECORD_WORDS = ARGUMENT_WORDS + 3 * (MAX_ELEMENTS + PAWL_MAX_VERTEX_BUFFERS + 1) };

/* What draws may differ in besides their elements. */
enum {
    DIFFER_VERTICES = 1 << 0, /* the shader fetches its attributes */
    DIFFER_INDICES = 1 << 1,  /* in width or in VkBuffer: it fetches those too, so no vertex is shared */
};
enum { MERGED_PUSH_STAGES = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT };

struct differences {
    uint64_t elements;
    uint32_t others;
};

/* A bit for each way in which a variant would take the GPU longer than the plain pipeline, for all but small draws. */
static inline uint32_t vk_variant_costs(const struct backend_pipeline *pipeline, struct differences differences) {
    return (differences.others & DIFFER_INDICES ? 1u : 0) | (differences.elements & pipeline->costly ? 2u : 0);
}

struct variant {
    struct job job;
    struct differences differences;
    bool uses_bindless, is_costly;
    uint32_t used_sets; /* those that hold anything that is not in the record */
    uint32_t words, passed_words, zero_bytes;
    /* Where each field lies, in words; 0 for what is not in the record. */
    uint8_t element_at[MAX_ELEMENTS], vertices_at[PAWL_MAX_VERTEX_BUFFERS], indices_at;
    const struct spirv_binding *storage[MAX_ELEMENTS]; /* for the buffers in the record whose size may vary */
    VkPipeline handle;                                 /* none if the shaders cannot be merged */
    VkPipelineLayout layout;
    struct backend_device *device;
    const struct backend_pipeline *pipeline;
    struct variant *next;
};

/* Whether a variant could have another shader for the stage. Its outputs are then made invariant, in every mode, so
 * that a draw gives the same pixels merged or not, and pipelines that share a shader agree. */
bool vk_may_rewrite(const struct backend_device *device, const struct pipeline_info *info, enum spirv_stage stage);
/* Works out in what the pipeline's draws may differ and still merge. */
void vk_variants_plan(const struct backend_device *device, struct backend_pipeline *pipeline);
/* One for at least those differences, which is costly only where they call for that. NULL while it is being compiled.
 */
const struct variant *vk_variant_find(struct backend_device *device, struct backend_pipeline *pipeline,
                                      struct differences differences);
/* Drops those that wait to be compiled. False while one is being compiled. */
bool vk_variants_cancel(struct backend_device *device, struct backend_pipeline *pipeline);
void vk_variants_destroy(struct backend_device *device, struct backend_pipeline *pipeline);

#endif
