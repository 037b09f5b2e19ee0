/* Has a vertex shader convert and complete its own attributes. Drivers round those conversions in their own ways, so a
 * shader that fetches its vertices can match a plain one only if both do the converting, with the same code. */
#ifndef PAWL_SPIRV_MERGE_UNPACK_H
#define PAWL_SPIRV_MERGE_UNPACK_H

#include "spirv/spirv.h"

/* The input at `location` then takes the attribute's bytes as they are: with components of 32 bits, in its own format,
 * and otherwise as one unsigned number of 8, 16 or 32 bits, or two of 32. */
struct spirv_attribute {
    uint32_t location, components;
    uint32_t bits;            /* of each component, but for one that the word has no room for, which takes the rest */
    enum spirv_scalar scalar; /* of the stored numbers */
    bool is_normalized, is_bgra;
};

/* Takes the output of spirv_harden, and every attribute that it reads. */
bool spirv_unpack_attributes(const pawl_allocator *heap, struct spirv_code code,
                             const struct spirv_attribute *attributes, size_t count, struct spirv_code *out,
                             struct spirv_error *error);

#endif
