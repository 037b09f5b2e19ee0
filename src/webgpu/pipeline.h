/* Pipelines. WebGPU's depend on things that pawl learns only from the binds, so each of pawl's has variants. The one
 * for the usual case is made at once, and shows that the others can be. */
#ifndef PAWL_WEBGPU_PIPELINE_H
#define PAWL_WEBGPU_PIPELINE_H

#include "spirv/portable.h"
#include "webgpu/device.h"
#include "webgpu/host_push.h"

/* Pipelines that bind alike share one, and with it their bind groups. */
struct layout {
    struct layout *next;
    size_t holds;
    WGPUPipelineLayout handle;
    struct push_range push;
    uint32_t group_count;
    struct {
        WGPUBindGroupLayout handle;
        uint64_t id;
        size_t entry_count;
    } groups[PORTABLE_GROUPS];
    WGPUBindGroupLayoutEntry entries[]; /* of one group after another */
};

struct variant {
    struct variant *next;
    uint64_t unfilterable; /* elements that have such a texture */
    pawl_index_type strip_indices;
    bool is_short; /* it takes the shortcut */
    struct layout *layout;
    WGPURenderPipeline render;
    WGPUComputePipeline compute;
};

/* A uniform block whose bytes change from draw to draw is slow to set in a group. The first to change often in one
 * submission gets variants that take a shortcut to it. Their layouts keep the block, which a buffer may yet fill.
 *
 * Where it can, the vertex shader finds the block in its stream by the draw's first instance, which takes no call at
 * all. Otherwise a small one goes as push constants. */
struct shortcut {
    uint64_t candidates, element; /* masks; once one is chosen, there are no more candidates */
    uint64_t counted_in;          /* the submission that `changes` is of */
    uint32_t changes;
    bool by_instance;
    struct push_range range;     /* empty if so */
    WGPUShaderModule modules[2]; /* by spirv_stage */
};

/* There are no arrays of bindings, so elements and bindings are the same. Masks have a bit for each. */
struct backend_pipeline {
    const struct pipeline_info *info;
    WGPUShaderModule modules[3]; /* by spirv_stage */
    uint32_t group_count;
    uint64_t members[PORTABLE_GROUPS];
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
    struct shortcut shortcut;
};

/* The element that a variant finds by instance, as a mask. */
static inline uint64_t found_by_instance(const struct backend_pipeline *p, const struct variant *v) {
    return v->is_short && p->shortcut.by_instance ? p->shortcut.element : 0;
}

/* ---- pipeline.c ---- */

pawl_status web_pipeline_create(struct backend_device *d, const struct pipeline_info *info,
                                struct backend_pipeline **pipeline, struct failure *failure);
void web_pipeline_destroy(struct backend_device *d, struct backend_pipeline *p);
/* Chooses one of the candidates, or strikes it off. If compiling fails, the pipeline has no more of them. */
COLD void web_pipeline_shorten(struct backend_device *d, struct backend_pipeline *p, uint32_t element);

/* ---- variant.c ---- */

/* Finds or makes it. NULL when the heap has no room; the caller watches for other errors. */
struct variant *web_variant(struct backend_device *d, struct backend_pipeline *p, uint64_t unfilterable,
                            pawl_index_type strip_indices, bool is_short);
void web_variant_destroy(struct backend_device *d, struct variant *v);

/* ---- layout.c ---- */

WGPUShaderStage web_visibility(const struct binding *b);
/* Finds or makes the one that the variant needs, and holds it. NULL when the heap has no room. */
struct layout *web_layout(struct backend_device *d, const struct backend_pipeline *p, const struct variant *v);
void web_layout_release(struct backend_device *d, struct layout *layout);

#endif
