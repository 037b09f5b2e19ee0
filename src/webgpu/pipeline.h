/* Pipelines. WebGPU's layouts say which textures can be filtered, which pawl learns only from the binds. So a pipeline
 * has a variant for each such set. The one in which all can is made at once, and shows that the others can be made.
 * Those follow ahead of any frame, if they are few and a submit would otherwise wait for them. */
#ifndef PAWL_WEBGPU_PIPELINE_H
#define PAWL_WEBGPU_PIPELINE_H

#include "spirv/webgpu/lower.h"
#include "webgpu/device.h"

struct variant {
    struct variant *next;
    uint64_t unfilterable; /* the elements whose texture cannot be filtered */
    uint64_t id;
    WGPUBindGroupLayout group_layouts[WEBGPU_GROUPS];
    WGPURenderPipeline render[2]; /* by pawl_index_type for strips, whose pipeline fixes it; others use PAWL_INDEX_16 */
    WGPUComputePipeline compute;
};

/* There are no arrays of bindings, so elements and bindings are the same. Masks have a bit for each. */
struct backend_pipeline {
    const struct pipeline_info *info;
    WGPUShaderModule modules[3]; /* by spirv_stage */
    uint32_t group_count;
    uint64_t members[WEBGPU_GROUPS];
    uint64_t dynamic;   /* uniform blocks whose offset is given when their group is set */
    uint64_t filtering; /* textures whose layout depends on whether they can be filtered */
    uint64_t sampling;  /* elements whose sampler the shaders use */
    uint64_t written;   /* buffers */
    uint32_t swapped;   /* vertex inputs, by location, whose red and blue the shader exchanges */
    struct varyings varyings;
    bool strip;
    uint8_t offset_index[SPIRV_MAX_BINDINGS]; /* of a dynamic element */
    uint32_t offset_count;
    uint8_t vertex_slots[PAWL_MAX_VERTEX_BUFFERS];
    bool has_parameters;     /* its vertex shader needs draw parameters */
    uint32_t parameter_slot; /* of their first vertex buffer, after all others */
    struct variant *variants;
};

pawl_status web_pipeline_create(struct backend_device *d, const struct pipeline_info *info,
                                struct backend_pipeline **pipeline, struct failure *failure);
pawl_status web_pipeline_compile(struct backend_device *d, struct backend_pipeline *p, struct failure *failure);
void web_pipeline_destroy(struct backend_device *d, struct backend_pipeline *p);

/* Finds or makes it. NULL when the heap has no room; the caller watches for other errors. */
struct variant *web_variant(struct backend_device *d, struct backend_pipeline *p, uint64_t unfilterable);

#endif
