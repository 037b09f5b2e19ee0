/* Rewrites a pair of shaders so that one multi-draw can stand for many draws. Whatever differs between them comes
 * from a record per draw, which the vertex shader finds by DrawIndex, and of which it hands a part to the fragment
 * shader. The shaders' own code sees the same values as before, in its built-ins too.
 *
 * A rewrite changes only where values are loaded from. It brings no constant, conversion or choice into an expression,
 * since a compiler could fold those, and the Invariant decoration binds it only for the same expression. Attributes
 * that need any of those get them from unpack.h, merged or not.
 *
 * Both stages get one push constant: the address of the zeros, a multiple of 16, which the records follow. What is out
 * of range is read from there, so there are as many as an attribute or an element of a run-time array takes.
 *
 * Each `at` counts words from the start of a record. Addresses are device addresses, and take two words. */
#ifndef PAWL_SPIRV_MERGE_MERGE_H
#define PAWL_SPIRV_MERGE_MERGE_H

#include "spirv/spirv.h"

/* A uniform block, or a storage buffer that is only read. The record holds its address, a multiple of 16, and then the
 * length of its run-time array, if it ends in one. Only the clamps of spirv_harden bound its other indices. */
struct spirv_merged_buffer {
    uint32_t set, binding, at;
    uint32_t array_offset, stride; /* with which that length was worked out; a stride of 0 for no array */
};

/* A vertex input that the shader fetches itself. The record holds its buffer's address, a multiple of 4, and then the
 * buffer's size. An attribute that ends past that size reads as zeros. It is one unsigned number of 1 or 2 `bytes`, at
 * a multiple of that, or else whole words, and the shader reads no component that it lacks. */
struct spirv_merged_input {
    uint32_t location, at, offset, stride, bytes;
    bool per_instance;
};

/* A texture, a sampler or both, of the fragment stage. The record holds one word: an index into the array of all
 * sampled images in the bits below SPIRV_SAMPLER_SHIFT, and one into the array of all samplers in the bits from there.
 */
enum { SPIRV_SAMPLER_SHIFT = 20 };
struct spirv_merged_texture {
    uint32_t set, binding, at;
};

/* Where the shader fetches its own indices, the draw has none, and its vertices are the places of the indices. The
 * record holds these. The address is a multiple of 4, and the shift is 1 for 16 bits and 2 for 32. */
enum { SPIRV_INDICES_ADDRESS, SPIRV_INDICES_SHIFT = 2, SPIRV_INDICES_WORDS };
enum { SPIRV_BASE_VERTEX_AT = 4 };

enum { SPIRV_LOCATION_WORDS = 4 };

struct spirv_merging {
    uint32_t zero_words, record_words;
    uint32_t passed_words; /* the last of a record, which go to the fragment shader */
    uint64_t locations;    /* a mask of those that are free in both stages, with room for the passed words */
    uint32_t indices_at;   /* or 0 */
    const struct spirv_merged_buffer *buffers;
    const struct spirv_merged_input *inputs; /* none, or every input of the vertex shader, as with `indices_at` */
    const struct spirv_merged_texture *textures;
    size_t buffer_count, input_count, texture_count;
    uint32_t table_set; /* has the array of images at binding 0 and the array of samplers at binding 1 */
};

/* These take the output of spirv_harden. SPIRV_UNSUPPORTED means that the shader does something that has no merged
 * form, such as reading DrawIndex itself, so its draws must stay apart. */
bool spirv_merge_vertex(const pawl_allocator *heap, struct spirv_code code, const struct spirv_merging *how,
                        struct spirv_code *out, struct spirv_error *error);
bool spirv_merge_fragment(const pawl_allocator *heap, struct spirv_code code, const struct spirv_merging *how,
                          struct spirv_code *out, struct spirv_error *error);

#endif
