/* What an entry point takes, gives and needs of a device. */
#ifndef PAWL_SPIRV_REFLECT_REFLECT_H
#define PAWL_SPIRV_REFLECT_REFLECT_H

#include "spirv/spirv.h"

#include <pawl/device.h>

/* In the order of pawl_texture_kind. */
enum spirv_shape { SPIRV_2D, SPIRV_2D_ARRAY, SPIRV_CUBE, SPIRV_CUBE_ARRAY, SPIRV_3D };

enum spirv_resource {
    SPIRV_UNIFORM_BUFFER, /* the push-constant block is one too, at SPIRV_SLOT_PUSH */
    SPIRV_STORAGE_BUFFER, /* and so is a texel buffer, with the size of a texel as its stride */
    SPIRV_TEXTURE_SAMPLER,
    SPIRV_TEXTURE,
    SPIRV_SAMPLER,
    SPIRV_STORAGE_TEXTURE,
};

struct spirv_binding {
    const char *name;       /* the variable's, else the block's, else "" */
    const char *block_name; /* a buffer's block type, else "" */
    uint32_t slot;
    uint32_t variable; /* its id in the module; the first, of blocks that share the slot */
    uint32_t count;    /* elements of a fixed array, else 1 */
    enum spirv_resource resource;
    bool is_table; /* an array without a size */
    bool used;     /* by the entry point or a function that it calls */
    bool writes;   /* storage that the code may write, whatever it is declared as */

    uint32_t size;         /* a block's bytes, up to the end of its last member of fixed size */
    uint32_t stride;       /* of the run-time array that ends the block, else 0 */
    uint32_t array_offset; /* where that array starts */
    uint32_t tail_stride;  /* of the array that ends a uniform block, else 0 */
    uint32_t tail_offset;  /* where that one starts */
    bool narrow;           /* a block with numbers of 8 or 16 bits, whose range may end within a word */

    enum spirv_shape shape;
    enum spirv_scalar scalar;
    bool multisampled;
    bool compares;      /* a texture or sampler that takes part in a depth comparison */
    bool sampled;       /* a texture that is read through a sampler, and not only fetched or measured */
    bool reads;         /* a storage texture that the code may read */
    bool atomics;       /* a storage texture with atomic operations */
    bool counts_layers; /* an array texture whose number of layers the code may read */
    uint32_t format;    /* a storage texture's SpvImageFormat */
    uint64_t samplers;  /* a separate texture's samplers: bit i stands for bindings[i] */
};

/* For two views of one block: `block` gets the size of the longer, and the array that ends it. */
void spirv_join_sizes(struct spirv_binding *block, const struct spirv_binding *other);

/* One location of an input or output. Matrices, arrays and blocks give one of these for each location they cover. */
struct spirv_location {
    const char *name;
    enum spirv_scalar scalar;
    uint32_t components; /* the last one in use, plus one; 0: the location is free */
    uint32_t mask;       /* a bit for each that is in use */
};

struct spirv_constant {
    const char *name;
    uint32_t id, bits;
    enum spirv_scalar scalar;
};

/* A type of cooperative matrix, or a product of them: what it asks of a pawl_matrix_shape. */
struct spirv_matrix_use {
    uint32_t m, n, k;       /* 0: any */
    uint32_t components[4]; /* for A, B, C and the result, a bit for each pawl_component that will do */
    bool is_product;        /* all four must then fit, and not just one */
    bool saturates;
};

bool spirv_matrix_fits(const struct spirv_matrix_use *use, const pawl_matrix_shape *shape);
void spirv_matrix_describe(const struct spirv_matrix_use *use, char *text, size_t size);

/* One entry point. Names are "" in a module without them, and never NULL. */
struct spirv_interface {
    const char *entry;
    enum spirv_stage stage;
    pawl_features needs;            /* beyond plain Vulkan 1.3 shaders */
    struct spirv_binding *bindings; /* by rising slot, each slot once; at most 64 */
    uint32_t binding_count;
    struct spirv_constant *constants;
    uint32_t constant_count;
    struct spirv_location inputs[SPIRV_MAX_LOCATIONS], outputs[SPIRV_MAX_LOCATIONS];
    struct spirv_matrix_use *matrices;
    uint32_t matrix_count;
    uint32_t workgroup[3];
    uint64_t workgroup_bytes;
    bool writes_depth, writes_point_size;
    bool sizes_points; /* it may write another point size than the constant 1 */
    bool restricts;    /* it declares something `restrict` */
    bool is_partial;   /* it comes from spirv_reflect_constants */
    struct arena memory;
};

/* `entry` may be NULL for a module's only entry point. Refuses what no back end runs, or what could reach another
 * resource: see spirv/refusals.def. */
bool spirv_reflect(const pawl_allocator *heap, struct spirv_code code, const char *entry, struct spirv_interface *out,
                   struct spirv_error *error);
/* For a module with an array that has no valid length until constants are set: only its entry point, stage and
 * constants. For any other it fails, and leaves `error` as it is. */
bool spirv_reflect_constants(const pawl_allocator *heap, struct spirv_code code, const char *entry,
                             struct spirv_interface *out, struct spirv_error *error);
void spirv_interface_free(const pawl_allocator *heap, struct spirv_interface *interface); /* may be zeroed */

#endif
