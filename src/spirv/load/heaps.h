/* Shaders that index descriptor heaps (SPV_EXT_descriptor_heap) become shaders that index tables. */
#ifndef PAWL_SPIRV_LOAD_HEAPS_H
#define PAWL_SPIRV_LOAD_HEAPS_H

#include "spirv/spirv.h"

/* The tables are in this set: textures at binding 0, samplers at 1 and buffers at 2. */
enum { SPIRV_HEAP_SET = SPIRV_MAX_SETS - 1 };

/* `code` is valid, and has one entry point. */
bool spirv_lower_heaps(const pawl_allocator *heap, struct spirv_code code, struct spirv_code *out,
                       struct spirv_error *error);

#endif
