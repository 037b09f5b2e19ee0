/* Shaders for WebGPU, which reads SPIR-V through naga. naga supports a small part of the language, and silently
 * misreads some of the rest. So a module is first lowered to the part that naga reads correctly. */
#ifndef PAWL_SPIRV_WEBGPU_LOWER_H
#define PAWL_SPIRV_WEBGPU_LOWER_H

#include "spirv/reflect/reflect.h"

/* Bind groups. */
enum { WEBGPU_BUFFERS, WEBGPU_TEXTURES, WEBGPU_GROUPS };

static inline uint32_t webgpu_group(enum spirv_resource resource) {
    return resource == SPIRV_UNIFORM_BUFFER || resource == SPIRV_STORAGE_BUFFER ? WEBGPU_BUFFERS : WEBGPU_TEXTURES;
}

/* The binding number of the pipeline's binding `index`. A combined slot's sampler has the next number. */
static inline uint32_t webgpu_binding(uint32_t index) { return 2 * index; }

/* naga cannot ask a texture for its layers. One that `counts_layers` has their number, or that of its cubes, in a
 * uniform buffer, whose binding is this much past the texture's own. */
enum { WEBGPU_LAYER_COUNTS = 2 * SPIRV_MAX_BINDINGS };

/* The fewest bytes that a storage buffer is bound with. The shader will ask for no more. */
static inline uint64_t webgpu_least_size(const struct spirv_binding *is) {
    return MAX((uint64_t)is->array_offset + is->stride, MAX(is->size, 4));
}

/* True if a storage texture that is written is declared read-write. That is done wherever the format allows, since wgpu
 * lets no pass use one texture as both write-only and read-write. One that is only read becomes a sampled texture. */
bool webgpu_reads_stores(const struct spirv_binding *is, bool in_any_format);

/* A vertex shader that needs draw parameters gets each of these as an input of two uints: the base vertex with the base
 * instance, and the draw's index with nothing. */
enum draw_parameter { PARAMETER_BASES, PARAMETER_DRAW_ID, DRAW_PARAMETERS };

/* They take the first locations that the shader leaves free. */
static inline uint32_t webgpu_parameter_location(const struct spirv_interface *vertex, enum draw_parameter which) {
    uint32_t location = 0;
    for (uint32_t passed = 0; location < SPIRV_MAX_LOCATIONS; location++)
        if (!vertex->inputs[location].components && passed++ == which) break;
    return location;
}

/* How a fragment shader takes its inputs, as a bit for each location. WebGPU wants the vertex shader to say the same.
 */
struct varyings {
    uint32_t read, flat, linear, centroid, sample;
};

/* The perspective-correct ones that are `centroid` or `sample`, which naga forgets. */
static inline uint32_t varyings_off_centre(const struct varyings *v) {
    return (v->centroid | v->sample) & ~(v->flat | v->linear);
}

struct spirv_lowering {
    const struct spirv_interface *interface;
    const struct spirv_binding *const *bindings; /* the pipeline's, as all its stages together use them */
    uint32_t binding_count;
    bool reads_stores;
    /* A fragment shader fills this in, and a vertex shader follows it. With NULL, each goes by its own decorations. */
    struct varyings *varyings;
    uint32_t swapped_inputs;  /* a bit for each location of a vertex shader whose x and z change places */
    uint32_t dropped_outputs; /* this and the next as for spirv_hardening */
    bool becomes_wgsl;
    bool multisampled; /* the pipeline is multisampled; needs `varyings` */
};

/* Hardens the module and repairs it. Inputs and outputs become one vector of four to a location. What cannot be
 * repaired is refused as SPIRV_UNSUPPORTED. */
bool spirv_lower(const pawl_allocator *heap, struct spirv_code code, const struct spirv_lowering *how,
                 struct spirv_code *out, struct spirv_error *error);

#endif
