/* Ranges of buffers, for a library that binds only whole ones. A windowed block is read and written word by word, at
 * an offset and within a length that the shader finds in a table. */
#ifndef PAWL_SPIRV_WINDOW_H
#define PAWL_SPIRV_WINDOW_H

#include "spirv/spirv.h"

/* A uniform or storage block, which becomes a storage block at the same place. */
struct spirv_window {
    uint32_t set, binding;
    bool writes;
};

/* The table is a uniform block with one of these for each window. Outside its words, a read gives 0 and a write does
 * nothing. */
struct spirv_window_row {
    uint32_t first_word, words, unused[2];
};

struct spirv_windowing {
    const struct spirv_window *windows;
    uint32_t window_count, table_set; /* the table is binding 0 */
    bool for_vulkan_1_0;              /* write SPIR-V 1.0, or refuse. Every block must then be a window */
};

/* Takes a flattened module with no 16-bit types and no arrays of bindings. */
bool spirv_window(const pawl_allocator *heap, struct spirv_code code, const struct spirv_windowing *how,
                  struct spirv_code *out, struct spirv_error *error);

#endif
