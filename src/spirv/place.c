#include "spirv/place.h"

static uint32_t words_of(const struct module *m, const struct inst *type, uint32_t member, SpvDecoration kind) {
    return module_decoration_value(m, type->id, member, kind, 0) / WORD_BYTES;
}

uint32_t place_stride(struct module *m, const struct place *whole) {
    const uint32_t scalar = scalar_bits(module_scalar(m, module_def(m, whole->type->id))) / 32;
    if (whole->type->op == SpvOpTypeMatrix) return whole->row_major ? scalar : whole->matrix_stride;
    if (whole->type->op == SpvOpTypeVector) return whole->component_stride ? whole->component_stride : scalar;
    return words_of(m, whole->type, NO_MEMBER, SpvDecorationArrayStride);
}

struct place place_part(struct module *m, const struct place *whole, uint32_t index) {
    struct place part = *whole;
    part.type = module_part(m, whole->type, index);
    part.component_stride = whole->type->op == SpvOpTypeMatrix && whole->row_major ? whole->matrix_stride : 0;
    if (whole->type->op != SpvOpTypeStruct) {
        part.fixed += index * place_stride(m, whole);
        return part;
    }
    part.fixed += words_of(m, whole->type, index, SpvDecorationOffset);
    part.matrix_stride = words_of(m, whole->type, index, SpvDecorationMatrixStride);
    part.row_major = module_decoration(m, whole->type->id, index, SpvDecorationRowMajor);
    return part;
}

static struct place emit_part(struct module *m, const struct place *whole, uint32_t index) {
    uint64_t known;
    if (module_constant(m, index, &known)) return place_part(m, whole, (uint32_t)known);
    const uint32_t word = edit_uint_type(m);
    index = scalar_bits(module_type_of(m, index)) == 32 ? emit_cast(m, word, index)
                                                        : emit(m, SpvOpUConvert, word, WORDS(index));
    const uint32_t distance = emit(m, SpvOpIMul, word, WORDS(index, edit_uint(m, place_stride(m, whole))));
    struct place part = place_part(m, whole, 0);
    part.varying = part.varying ? emit(m, SpvOpIAdd, word, WORDS(part.varying, distance)) : distance;
    return part;
}

struct place emit_place_chain(struct module *m, struct place base, const struct inst *chain) {
    for (uint32_t i = 1; i < chain->count; i++) base = emit_part(m, &base, chain->args[i]);
    return base;
}

uint32_t emit_place_index(struct module *m, const struct place *place, uint32_t words) {
    const uint32_t fixed = edit_uint(m, place->fixed + words);
    return place->varying ? emit(m, SpvOpIAdd, edit_uint_type(m), WORDS(place->varying, fixed)) : fixed;
}
