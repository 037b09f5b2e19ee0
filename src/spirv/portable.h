/* Shaders for WebGPU, whose SPIR-V is read by naga. That reads a small part of the language, and reads some of the
 * rest wrongly without a word, so a module is first brought into the part that means the same to both. */
#ifndef PAWL_SPIRV_PORTABLE_H
#define PAWL_SPIRV_PORTABLE_H

#include "spirv/spirv.h"

/* Bind groups. */
enum { PORTABLE_BUFFERS, PORTABLE_TEXTURES, PORTABLE_GROUPS };

static inline uint32_t portable_group(enum spirv_resource resource) {
    return resource == SPIRV_UNIFORM_BUFFER || resource == SPIRV_STORAGE_BUFFER ? PORTABLE_BUFFERS : PORTABLE_TEXTURES;
}

/* Of the pipeline's binding `index`. A combined slot's sampler has the next number. */
static inline uint32_t portable_binding(uint32_t index) { return 2 * index; }

/* naga cannot ask a texture for its layers. One that `counts_layers` has their number, or that of its cubes, in a
 * uniform buffer, whose binding is this much past the texture's own. */
enum { PORTABLE_LAYER_COUNTS = 2 * SPIRV_MAX_BINDINGS };

/* The fewest bytes that a storage buffer is bound with. The shader will ask for no more. */
static inline uint64_t portable_least_size(const struct spirv_binding *is) {
    return MAX((uint64_t)is->array_offset + is->stride, MAX(is->size, 4));
}

/* Whether a storage texture that is written is declared as read too. That is so wherever it can be, since wgpu lets no
 * pass use one texture in both ways. One that is not written becomes a texture to fetch from. */
bool portable_reads_stores(const struct spirv_binding *is, bool in_any_format);

/* A vertex shader that needs draw parameters gets each of these as an input of two uints: the base vertex with the base
 * instance, and the draw's index with nothing. */
enum draw_parameter { PARAMETER_BASES, PARAMETER_DRAW_ID, DRAW_PARAMETERS };

/* They take the first locations that the shader leaves free. */
static inline uint32_t portable_parameter_location(const struct spirv_interface *vertex, enum draw_parameter which) {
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

struct portability {
    const struct spirv_interface *interface;
    const struct spirv_binding *const *bindings; /* the pipeline's, as all its stages together use them */
    uint32_t binding_count;
    bool reads_stores;
    /* A fragment shader fills this in, and a vertex shader follows it. With NULL, each goes by its own decorations. */
    struct varyings *varyings;
    uint32_t swapped_inputs;  /* a bit for each location of a vertex shader whose x and z change places */
    uint32_t dropped_outputs; /* this and the next as for spirv_flattening */
    bool becomes_wgsl;
    bool multisampled; /* the pipeline is. It takes `varyings` */
};

/* Flattens the module and repairs it. Inputs and outputs become one vector of four to a location. What cannot be
 * repaired is refused as SPIRV_UNSUPPORTED. */
bool spirv_portable(const pawl_allocator *heap, struct spirv_code code, const struct portability *how,
                    struct spirv_code *out, struct spirv_error *error);

#endif
