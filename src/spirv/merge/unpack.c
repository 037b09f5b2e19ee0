#include "spirv/merge/unpack.h"

#include "spirv/merge/inputs.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <string.h>

enum { WORD_BITS = 32, ALPHA = 3 };

struct unpacking {
    const struct spirv_attribute *attributes;
    size_t count;
};

static uint32_t type_of(struct module *m, enum spirv_scalar scalar) {
    if (scalar == SPIRV_FLOAT) return edit_float_type(m);
    return edit_shared(m, SpvOpTypeInt, 0, WORDS(WORD_BITS, scalar == SPIRV_SINT));
}

static uint32_t float_constant(struct module *m, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return edit_constant(m, edit_float_type(m), bits);
}

/* The product is rounded by itself, so that the largest number gives exactly 1. */
static uint32_t normalize(struct module *m, uint32_t number, uint32_t bits, bool is_signed) {
    const uint32_t type = edit_float_type(m), largest = (1U << (bits - is_signed)) - 1;
    const uint32_t whole = emit(m, is_signed ? SpvOpConvertSToF : SpvOpConvertUToF, type, WORDS(number));
    const uint32_t scaled = emit_binary(m, SpvOpFMul, whole, float_constant(m, 1 / (float)largest));
    edit_decorate(m, scaled, SpvDecorationNoContraction);
    return is_signed ? emit_glsl(m, GLSLstd450FMax, type, WORDS(scaled, float_constant(m, -1))) : scaled;
}

static uint32_t unpack_component(struct module *m, const struct spirv_attribute *a, uint32_t words, uint32_t index) {
    const uint32_t first = index * a->bits % WORD_BITS, bits = MIN(a->bits, WORD_BITS - first);
    const bool is_vector = module_type_of(m, words)->op == SpvOpTypeVector, is_signed = a->scalar == SPIRV_SINT;
    const uint32_t word = is_vector ? emit_extract(m, words, index * a->bits / WORD_BITS) : words;
    if (bits == WORD_BITS) return word;
    if (a->scalar == SPIRV_FLOAT) {
        const uint32_t pair = edit_vector_type(m, edit_float_type(m), 2);
        return emit_extract(m, emit_glsl(m, GLSLstd450UnpackHalf2x16, pair, WORDS(word)), first / bits);
    }
    const uint32_t type = type_of(m, a->scalar);
    const uint32_t number = emit(m, is_signed ? SpvOpBitFieldSExtract : SpvOpBitFieldUExtract, type,
                                 WORDS(emit_cast(m, type, word), edit_uint(m, first), edit_uint(m, bits)));
    return a->is_normalized ? normalize(m, number, bits, is_signed) : number;
}

static void unpack_attribute(struct module *m, const struct spirv_attribute *a, uint32_t *values) {
    const uint32_t word = type_of(m, a->bits == WORD_BITS ? a->scalar : SPIRV_UINT);
    const uint32_t count = (a->components - 1) * a->bits / WORD_BITS + 1;
    const uint32_t input = edit_variable(m, SpvStorageClassInput, count == 1 ? word : edit_vector_type(m, word, count));
    edit_decorate(m, input, SpvDecorationLocation, a->location);
    const uint32_t words = emit_load(m, input), one = a->is_normalized || a->scalar == SPIRV_FLOAT ? FLOAT_ONE : 1;
    for (uint32_t i = 0; i < INPUT_COMPONENTS; i++)
        values[i] = i < a->components ? unpack_component(m, a, words, a->is_bgra && i != ALPHA ? 2 - i : i)
                                      : edit_uint(m, i == ALPHA ? one : 0);
}

static void unpack(struct module *m, struct entry *entry, const void *unpacking) {
    const struct unpacking *how = unpacking;
    const uint32_t first_new_id = (uint32_t)m->ids.count;
    struct input_values values = {0};
    emit_prologue(m, entry);
    for (size_t i = 0; i < how->count; i++)
        unpack_attribute(m, &how->attributes[i], values.at[how->attributes[i].location]);
    replace_inputs(m, first_new_id, &values);
    emit_function_end(m, 0);
    edit_follow_bases(m, entry);
}

bool spirv_unpack_attributes(const pawl_allocator *heap, struct spirv_code code,
                             const struct spirv_attribute *attributes, size_t count, struct spirv_code *out,
                             struct spirv_error *error) {
    return edit_module(heap, code, NULL, unpack, &(struct unpacking){attributes, count}, out, error);
}
