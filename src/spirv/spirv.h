/* Reading and rewriting SPIR-V: words in, words out, no GPU. Every function is safe on any thread. */
#ifndef PAWL_SPIRV_H
#define PAWL_SPIRV_H

#include "util/memory.h"

enum {
    SPIRV_MAX_BYTES = 16 << 20,
    SPIRV_MAX_NESTING = 64, /* of types, and of control flow */
    SPIRV_MAX_SETS = 255,   /* a slot is set << 8 | binding */
    SPIRV_MAX_BINDING = 255,
    SPIRV_MAX_BINDINGS = 64, /* that one entry point uses */
    SPIRV_MAX_LOCATIONS = 32,
    SPIRV_MAX_IO_VECTORS = 1024,          /* and scalars, in one input or output of any entry point */
    SPIRV_MAX_DISTANCES = 8,              /* clip and cull distances together */
    SPIRV_MAX_VARIABLE_BYTES = 512 << 10, /* that one invocation has to itself */
    SPIRV_MAX_CONSTANTS = 1024,           /* specialisation constants */
    SPIRV_MAX_LISTED = 65532,             /* elements of an array that one instruction has room to list */
    SPIRV_MAX_FUNCTIONS = 2048,
    SPIRV_MAX_BLOCKS = 8192,        /* of one function */
    SPIRV_MAX_TYPE_PARTS = 1 << 20, /* of all types and variables, counting a nested type wherever it stands */
    SPIRV_SLOT_PUSH = 0xffff,
};

/* The functions that return one own `words`, which the caller frees with mem_free. */
struct spirv_code {
    uint32_t *words;
    size_t count;
};

struct spirv_error {
    enum { SPIRV_INVALID, SPIRV_NO_ENTRY, SPIRV_PAST_LIMIT, SPIRV_UNSUPPORTED, SPIRV_NO_MEMORY } kind;
    char text[400]; /* a clause that follows `shader "name": `, with no full stop */
};

/* Fills `error` and returns false. */
COLD PRINTF(3, 4) bool spirv_fail(struct spirv_error *error, int kind, const char *format, ...);

enum spirv_stage { SPIRV_VERTEX, SPIRV_FRAGMENT, SPIRV_COMPUTE };
enum spirv_scalar { SPIRV_FLOAT, SPIRV_SINT, SPIRV_UINT, SPIRV_BOOL };
/* In the order of pawl_texture_kind. */
enum spirv_shape { SPIRV_2D, SPIRV_2D_ARRAY, SPIRV_CUBE, SPIRV_CUBE_ARRAY, SPIRV_3D };

enum spirv_resource {
    SPIRV_UNIFORM_BUFFER, /* the push-constant block is one too, at SPIRV_SLOT_PUSH */
    SPIRV_STORAGE_BUFFER,
    SPIRV_TEXTURE_SAMPLER,
    SPIRV_TEXTURE,
    SPIRV_SAMPLER,
    SPIRV_STORAGE_TEXTURE,
};

/* What a module asks of a device beyond plain Vulkan 1.3 shaders. */
enum {
    SPIRV_NEEDS_FLOAT16 = 1 << 0, /* arithmetic, or 16-bit members of blocks */
    SPIRV_NEEDS_FLOAT64 = 1 << 1,
    SPIRV_NEEDS_INT16 = 1 << 2,
    SPIRV_NEEDS_INT64 = 1 << 3,
    SPIRV_NEEDS_SUBGROUPS = 1 << 4,
    SPIRV_NEEDS_CLIP_DISTANCES = 1 << 5, /* or cull distances */
    SPIRV_NEEDS_CUBE_ARRAYS = 1 << 6,
    SPIRV_NEEDS_SAMPLE_SHADING = 1 << 7,
    SPIRV_NEEDS_DRAW_PARAMETERS = 1 << 8,
    SPIRV_NEEDS_BINDING_ARRAYS = 1 << 9,
    SPIRV_NEEDS_UNFORMATTED_STORAGE = 1 << 10,
};

struct spirv_binding {
    const char *name;       /* the variable's, else the block's, else "" */
    const char *block_name; /* a buffer's block type, else "" */
    uint32_t slot;
    uint32_t variable; /* its id in the module */
    uint32_t count;    /* elements of a fixed array, else 1 */
    enum spirv_resource resource;
    bool used;   /* by the entry point or a function that it calls */
    bool writes; /* storage that the code may write, whatever it is declared as */

    uint32_t size;         /* a block's bytes, up to the end of its last member of fixed size */
    uint32_t stride;       /* of the run-time array that ends the block, else 0 */
    uint32_t array_offset; /* where that array starts */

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

/* One entry point. Names are "" in a module without them, and never NULL. */
struct spirv_interface {
    const char *entry;
    enum spirv_stage stage;
    uint32_t needs;
    struct spirv_binding *bindings; /* by rising slot, each slot once; at most 64 */
    uint32_t binding_count;
    struct spirv_constant *constants;
    uint32_t constant_count;
    struct spirv_location inputs[SPIRV_MAX_LOCATIONS], outputs[SPIRV_MAX_LOCATIONS];
    uint32_t workgroup[3];
    uint64_t workgroup_bytes;
    bool writes_depth, writes_point_size;
    bool sizes_points; /* it may write another point size than the constant 1 */
    struct arena memory;
};

/* Copies bytes at any address into words, once their size and header are those of SPIR-V 1.0 to 1.6. */
bool spirv_copy(const pawl_allocator *heap, const void *bytes, size_t size, struct spirv_code *out,
                struct spirv_error *error);
/* The same, for a module within the limits on size and nesting, which keep spirv_validate quick. */
bool spirv_load(const pawl_allocator *heap, const void *bytes, size_t size, struct spirv_code *out,
                struct spirv_error *error);
/* Checks a loaded module against Vulkan 1.3's rules, with SPIRV-Tools. The functions below take validated modules. */
bool spirv_validate(struct spirv_code code, struct spirv_error *error);

/* `entry` may be NULL for a module's only entry point. Refuses what no back end runs, or what could reach another
 * resource: other stages, physical pointers, unsized arrays of bindings, 1D images, texel buffers and the like. */
bool spirv_reflect(const pawl_allocator *heap, struct spirv_code code, const char *entry, struct spirv_interface *out,
                   struct spirv_error *error);
void spirv_interface_free(const pawl_allocator *heap, struct spirv_interface *interface); /* may be zeroed */

/* Gives specialisation constants new defaults, in place, as bit patterns of the constant's own width. Ids that the
 * module lacks are passed over. Sizes may change, so validate and reflect again. */
struct spirv_value {
    uint32_t id;
    uint64_t bits;
};
void spirv_specialize(struct spirv_code code, const struct spirv_value *values, size_t count);

/* ---- Rewriting ---- */

/* Where the binding at `slot` goes. */
struct spirv_move {
    uint32_t slot, set, binding;
};

struct spirv_flattening {
    const char *entry;
    const struct spirv_move *moves; /* one for each used binding */
    size_t move_count;
    uint64_t read_only; /* a bit for each move whose storage, which the code does not write, is to be declared so */
    bool point_size;    /* make a vertex shader that writes no point size write 1 */
    uint32_t dropped_outputs; /* a bit for each location whose output goes nowhere, which drivers warn of */
    bool invariant;           /* each output is the same in every module that has the same expression for it */
    bool for_naga;            /* which gives every variable an initialiser, so that no loop need clear one */
    bool becomes_wgsl; /* which clamps and zeroes workgroup memory by itself, whatever length an array is given */
};

/* The module as a driver gets it: one entry point, named "main"; bindings moved and the unused ones gone; the
 * push-constant block turned into a uniform block with the same offsets; workgroup memory and variables without an
 * initialiser zeroed; a one-element array that ends a storage block made a run-time array; and the levels of fetches,
 * and all indices but those into run-time arrays, clamped. */
bool spirv_flatten(const pawl_allocator *heap, struct spirv_code code, const struct spirv_flattening *how,
                   struct spirv_code *out, struct spirv_error *error);

#endif
