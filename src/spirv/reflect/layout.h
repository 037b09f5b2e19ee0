/* Where each member of a module's uniform, storage and push-constant blocks lies. */
#ifndef PAWL_SPIRV_REFLECT_LAYOUT_H
#define PAWL_SPIRV_REFLECT_LAYOUT_H

#include "spirv/reflect/reflect.h"
#include "util/text.h"

/* A scalar, an array or a struct. A vector is an array of scalars, and a matrix an array of vectors in the order
 * that they have in memory, which is why a matrix has a type for each member that holds one. */
struct spirv_type {
    enum { SPIRV_TYPE_SCALAR, SPIRV_TYPE_VECTOR, SPIRV_TYPE_MATRIX, SPIRV_TYPE_ARRAY, SPIRV_TYPE_STRUCT } kind;
    uint64_t size; /* up to the end of its last scalar; 0 for a run-time array */

    enum spirv_scalar scalar;

    const struct spirv_type *element;
    uint32_t count, stride; /* a count of 0: a run-time array */
    bool row_major;

    const char *name;
    const struct spirv_member *members; /* by rising offset */
    uint32_t member_count;
    uint32_t index;        /* among the layout's structs */
    uint32_t array_stride; /* of the first array of this struct, else 0 */
};

struct spirv_member {
    const char *name; /* "" in a module without names */
    uint32_t offset;
    const struct spirv_type *type;
};

/* A further block at the slot of one of the interface's bindings. */
struct spirv_alias {
    uint32_t binding;
    const struct spirv_type *block;
};

struct spirv_layout {
    const struct spirv_type **blocks; /* one for each of the interface's bindings; NULL where that is no block */
    struct spirv_alias *aliases;
    uint32_t alias_count;
    uint32_t struct_count;
    uint32_t language; /* the SpvSourceLanguage that the module states, else 0 */
    struct arena memory;
};

/* `interface` is the reflection of `code`. `out` must be freed, whatever the result. */
bool spirv_layout(const pawl_allocator *heap, struct spirv_code code, const struct spirv_interface *interface,
                  struct spirv_layout *out, struct spirv_error *error);
void spirv_layout_free(const pawl_allocator *heap, struct spirv_layout *layout); /* may be zeroed */

/* Compares the block of one binding in each layout. Members that share bytes must have one offset and one type; names
 * and the grouping into structs do not count, and either block may lack members or the end of an array. On a mismatch,
 * `members` describe the two, as in `vec4 "tint" at offset 16`. A texel buffer, and a slot with several
 * blocks, agree with anything. */
bool spirv_blocks_agree(const struct spirv_layout layouts[2], const uint32_t bindings[2], struct text members[2]);

#endif
