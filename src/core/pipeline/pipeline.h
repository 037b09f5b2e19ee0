/* Pipelines: checking a description. compile.h does the rest. */
#ifndef PAWL_CORE_PIPELINE_H
#define PAWL_CORE_PIPELINE_H

#include "core/pipeline/shader.h"

enum { RESOURCE_TABLE = SPIRV_STORAGE_TEXTURE + 1 }; /* an element's, whatever the table holds */

/* One thing to bind: a binding, or one element of an array. What a bind checks is worked out here, once. */
struct element {
    uint32_t slot;
    uint32_t traits, traits_mask; /* a texture fits when its traits under the mask are these; a mask of 0 takes none */
    uint16_t access;
    uint8_t sampler_traits;
    uint8_t index;    /* in its pipeline */
    uint8_t resource; /* a spirv_resource, or RESOURCE_TABLE */
    const struct binding *binding;
};

/* A vertex buffer, as a draw checks its size. */
struct vertex_stream {
    uint32_t index, stride;
    uint32_t extent; /* to the end of the last attribute */
    bool per_instance;
};

/* What a draw must settle before it can be recorded. The low bits stand for vertex buffers that are not bound. */
enum pending {
    PENDING_VERTICES = (1 << PAWL_MAX_VERTEX_BUFFERS) - 1,
    PENDING_INDICES = 1 << 8,
    PENDING_PIPELINE = 1 << 9,
    PENDING_FIRST_DRAW = 1 << 10,
    PENDING_COMBINATION = 1 << 11, /* bindings that must be checked against each other have changed */
    PENDING_STRIP = 1 << 12,       /* the device cannot draw the pipeline with indices */
    PENDING_IF_INDEXED = PENDING_INDICES | PENDING_STRIP,
};

struct pipeline {
    struct object object;
    struct backend_pipeline *native;
    struct element *elements;
    uint64_t needs;      /* a bit for each element */
    uint32_t after_bind; /* PENDING_COMBINATION if it writes storage or has separate samplers; PENDING_STRIP */
    uint32_t stream_count;
    struct vertex_stream streams[PAWL_MAX_VERTEX_BUFFERS];
    atomic_bool ready;
    bool is_compute, writes_storage;
    uint8_t written_aspects; /* of the depth target */
    pawl_pass_layout layout;

    struct pipeline_info info;
    struct shader *shaders[3]; /* by spirv_stage */
    struct pipeline *original; /* or NULL: an equal one that it holds, whose `native` and next three it goes by */
    struct job job;            /* if it has one, sets the next two, and maybe `native` */
    pawl_status compiled;
    struct failure failure;
    bool is_offered; /* as an original, in its first shader's `pipelines` */
};

static inline struct pipeline *find_pipeline(const struct device *d, pawl_pipeline pipeline) {
    return pool_find(&d->pools[TYPE_PIPELINE], pipeline.id);
}

static inline bool is_buffer(enum spirv_resource resource) {
    return resource == SPIRV_UNIFORM_BUFFER || resource == SPIRV_STORAGE_BUFFER;
}

/* Pipelines have few elements, so a search beats a table that would have to be brought into the cache. */
static inline const struct element *find_element(const struct pipeline *p, uint32_t slot) {
    for (uint32_t i = 0; i < p->info.element_count; i++)
        if (p->elements[i].slot == slot) return &p->elements[i];
    return NULL;
}

/* Takes its shaders, by spirv_stage, in place of the handles in `desc`, and compiles nothing. On failure `*p` may be
 * half built. */
pawl_status pipeline_create(const char *call, struct device *d, const pawl_pipeline_desc *desc,
                            struct shader *shaders[3], struct pipeline **p);

#endif
