/* Ranges of buffers, for SDL, which binds only whole ones. Each block is read and written word by word, at an offset
 * and within a length that the shader finds in a table. */
#ifndef PAWL_SPIRV_SDL_RANGES_H
#define PAWL_SPIRV_SDL_RANGES_H

#include "spirv/spirv.h"

/* A uniform or storage block, which becomes a storage block at the same binding. */
struct spirv_ranged_block {
    uint32_t set, binding;
    bool writes;
};

/* The table is a uniform block with one of these for each block. Outside its range, a read gives 0 and a write does
 * nothing. */
struct spirv_range {
    uint32_t first_word, words, bytes, unused; /* `words` counts whole ones */
};

struct spirv_ranging {
    const struct spirv_ranged_block *blocks;
    uint32_t block_count, table_set; /* the table is binding 0 */
    bool for_vulkan_1_0;             /* write SPIR-V 1.0, or refuse. Every block must then be listed */
};

/* Takes a hardened module with no arrays of bindings. */
bool spirv_add_ranges(const pawl_allocator *heap, struct spirv_code code, const struct spirv_ranging *how,
                      struct spirv_code *out, struct spirv_error *error);

#endif
