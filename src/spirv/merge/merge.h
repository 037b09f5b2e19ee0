/* Rewrites a pair of shaders so that one multi-draw can stand for many draws. Whatever differs between them comes
 * from a record per draw, which the vertex shader finds by DrawIndex. All other built-ins keep their values.
 *
 * `records` is an 8-byte push constant at offset 0 of the vertex stage. It is the address of SPIRV_ZERO_BYTES zeros,
 * which the records follow. Addresses are device addresses, held as two words, and records are aligned to 4.
 *
 * A rewrite changes only where values are loaded from. It brings no constant, conversion or choice into an expression,
 * since a compiler could fold those, and the Invariant decoration binds it only for the same expression. */
#ifndef PAWL_SPIRV_MERGE_MERGE_H
#define PAWL_SPIRV_MERGE_MERGE_H

#include "spirv/spirv.h"

enum { SPIRV_ZERO_BYTES = 16 };

/* A uniform block of the vertex stage. The record holds its address, a multiple of 16, at `at`. Only the clamps of
 * spirv_harden bound the indices into it. */
struct spirv_merged_block {
    uint32_t set, binding, at;
};

/* A vertex input that the shader fetches itself. The record holds its buffer's address, a multiple of 4, at `at`, and
 * the buffer's size, in one word, at `at + 8`. An attribute that ends past that size reads as zeros. Each component is
 * a word, and the shader reads none that the attribute lacks. `offset` and `stride` are multiples of 4. */
struct spirv_merged_input {
    uint32_t location, at, offset, stride, components;
    bool per_instance;
};

/* A texture or combined sampler of the fragment stage. The record holds one word at `at`: an index into the array of
 * all sampled images in the bits below SPIRV_SAMPLER_SHIFT, and for a combined one, an index into the array of all
 * samplers in the bits from there. The vertex shader passes the word on, flat, at `location`, which is free in both
 * stages. */
enum { SPIRV_SAMPLER_SHIFT = 20 };
struct spirv_merged_texture {
    uint32_t set, binding, at, location;
};

struct spirv_merging {
    uint32_t record_size;
    const struct spirv_merged_block *blocks;
    const struct spirv_merged_input *inputs; /* none, or every input of the vertex shader */
    const struct spirv_merged_texture *textures;
    size_t block_count, input_count, texture_count;
    uint32_t table_set; /* has the array of images at binding 0 and the array of samplers at binding 1 */
};

/* These take the output of spirv_harden. SPIRV_UNSUPPORTED means that the shader does something that has no merged
 * form, such as reading DrawIndex itself, so its draws must stay apart. */
bool spirv_merge_vertex(const pawl_allocator *heap, struct spirv_code code, const struct spirv_merging *how,
                        struct spirv_code *out, struct spirv_error *error);
bool spirv_merge_fragment(const pawl_allocator *heap, struct spirv_code code, const struct spirv_merging *how,
                          struct spirv_code *out, struct spirv_error *error);

#endif
