#include "spirv/ir/words.h"

#include "spirv/ir/split.h"

#include <spirv/unified1/GLSL.std.450.h>

/* Where a pointer of the old module leads. Distances are in words. */
struct pointer {
    uint32_t variable; /* 0: not into such a block */
    const struct inst *type;
    uint32_t fixed, varying;   /* its offset is the sum of a number and, unless it is 0, the id of one */
    uint32_t matrix_stride;    /* of the matrices that are here or further in */
    uint32_t component_stride; /* of a column whose components lie apart, else 0 */
    bool row_major;
};

static uint32_t words_of(const struct module *m, const struct inst *type, uint32_t member, SpvDecoration kind) {
    return module_decoration_value(m, type->id, member, kind, 0) / WORD_BYTES;
}

/* From one element, column or component to the next. */
static uint32_t stride_of(struct module *m, const struct pointer *whole) {
    const uint32_t scalar = scalar_bits(module_scalar(m, module_def(m, whole->type->id))) / 32;
    if (whole->type->op == SpvOpTypeMatrix) return whole->row_major ? scalar : whole->matrix_stride;
    if (whole->type->op == SpvOpTypeVector) return whole->component_stride ? whole->component_stride : scalar;
    return words_of(m, whole->type, NO_MEMBER, SpvDecorationArrayStride);
}

static struct pointer part_of(struct module *m, const struct pointer *whole, uint32_t index) {
    struct pointer part = *whole;
    part.type = module_part(m, whole->type, index);
    part.component_stride = whole->type->op == SpvOpTypeMatrix && whole->row_major ? whole->matrix_stride : 0;
    if (whole->type->op != SpvOpTypeStruct) {
        part.fixed += index * stride_of(m, whole);
        return part;
    }
    part.fixed += words_of(m, whole->type, index, SpvDecorationOffset);
    part.matrix_stride = words_of(m, whole->type, index, SpvDecorationMatrixStride);
    part.row_major = module_decoration(m, whole->type->id, index, SpvDecorationRowMajor);
    return part;
}

static struct pointer emit_part(struct module *m, const struct pointer *whole, uint32_t index) {
    uint64_t known;
    if (module_constant(m, index, &known)) return part_of(m, whole, (uint32_t)known);
    const uint32_t word = edit_uint_type(m);
    index = scalar_bits(module_type_of(m, index)) == 32 ? emit_cast(m, word, index)
                                                        : emit(m, SpvOpUConvert, word, WORDS(index));
    const uint32_t distance = emit(m, SpvOpIMul, word, WORDS(index, edit_uint(m, stride_of(m, whole))));
    struct pointer part = part_of(m, whole, 0);
    part.varying = part.varying ? emit(m, SpvOpIAdd, word, WORDS(part.varying, distance)) : distance;
    return part;
}

static struct pointer follow_chain(struct module *m, struct inst *chain, struct pointer at) {
    for (uint32_t i = 1; i < chain->count; i++) at = emit_part(m, &at, chain->args[i]);
    edit_remove(m, chain);
    return at;
}

/* A pointer to the word that lies `past` words further on. */
static uint32_t emit_word_pointer(struct module *m, const struct pointer *at, uint32_t past) {
    const uint32_t zero = edit_uint(m, 0), fixed = edit_uint(m, at->fixed + past);
    const uint32_t index = at->varying ? emit_binary(m, SpvOpIAdd, at->varying, fixed) : fixed;
    const struct inst *element = module_part(m, module_part(m, module_pointee(m, at->variable), 0), 0);
    if (element->op != SpvOpTypeVector) return emit_access(m, element->id, WORDS(at->variable, zero, index));
    const uint32_t row = emit_binary(m, SpvOpShiftRightLogical, index, edit_uint(m, 2));
    const uint32_t component =
        at->varying ? emit_binary(m, SpvOpBitwiseAnd, index, edit_uint(m, 3)) : edit_uint(m, (at->fixed + past) % 4);
    return emit_access(m, inst_arg(element, 0), WORDS(at->variable, zero, row, component));
}

static void load_scalar(struct module *m, struct inst *inst, const struct pointer *at) {
    uint32_t bits = emit_load(m, emit_word_pointer(m, at, 0));
    if (scalar_bits(at->type) == 64) {
        const uint32_t high = emit_load(m, emit_word_pointer(m, at, 1));
        bits = emit(m, SpvOpCompositeConstruct, edit_vector_type(m, edit_uint_type(m), 2), WORDS(bits, high));
    }
    edit_result(m, inst, emit_cast(m, inst->type, bits));
}

static void store_scalar(struct module *m, struct inst *inst, const struct pointer *at) {
    const bool wide = scalar_bits(at->type) == 64;
    const uint32_t bits = wide ? emit_cast(m, edit_vector_type(m, edit_uint_type(m), 2), inst->args[1]) : inst->args[1];
    for (uint32_t i = 0; i < 1U + wide; i++) {
        const uint32_t word = emit_word_pointer(m, at, i);
        emit_store(m, word, emit_cast(m, module_pointee(m, word)->id, wide ? emit_extract(m, bits, i) : bits));
    }
    edit_remove(m, inst);
}

static void measure_array(struct module *m, struct inst *inst, const struct pointer *block) {
    const struct pointer array = part_of(m, block, inst_arg(inst, 1));
    const uint32_t start = edit_uint(m, array.fixed),
                   all = emit(m, SpvOpArrayLength, inst->type, WORDS(block->variable, 0));
    const uint32_t words =
        emit_binary(m, SpvOpISub, emit_glsl(m, GLSLstd450UMax, inst->type, WORDS(all, start)), start);
    edit_replace(m, inst, SpvOpUDiv, WORDS(words, edit_uint(m, stride_of(m, &array))));
}

static void redirect_atomic(struct module *m, struct inst *inst, const struct pointer *at) {
    inst->args[0] = emit_word_pointer(m, at, 0);
    const uint32_t word = module_pointee(m, inst->args[0])->id;
    for (uint32_t i = first_atomic_value(inst->op); i < inst->count; i++)
        inst->args[i] = emit_cast(m, word, inst->args[i]);
    if (inst->type && inst->type != word)
        edit_replace(m, inst, SpvOpBitcast, WORDS(emit(m, inst->op, word, (struct words){inst->args, inst->count})));
}

static void redirect(struct module *m, struct inst *inst, struct pointer *pointers) {
    const struct operands operands = handle_operands(m, inst);
    const struct pointer at = pointers[operands.first == 0 && operands.end ? inst->args[0] : 0];
    if (!at.variable || m->failed) return;
    m->cursor = inst;
    if (derives_pointer(inst->op)) pointers[inst->id] = follow_chain(m, inst, at);
    else if (inst->op == SpvOpLoad) load_scalar(m, inst, &at);
    else if (inst->op == SpvOpStore) store_scalar(m, inst, &at);
    else if (inst->op == SpvOpArrayLength) measure_array(m, inst, &at);
    else if (is_atomic(inst->op)) redirect_atomic(m, inst, &at);
}

void access_by_words(struct module *m, const struct entry *entry, const uint32_t *new_types) {
    bool *marked = module_alloc(m, m->ids.count, sizeof *marked);
    if (m->failed) return;
    EACH_INST(type, m, SECTION_TYPES) marked[type->id] = type->op == SpvOpTypeVector || is_aggregate(type);
    EACH_INST(variable, m, SECTION_VARIABLES) marked[variable->id] = new_types[variable->id];
    split_accesses(m, entry, marked);
    struct pointer *pointers = module_alloc(m, m->ids.count, sizeof *pointers);
    if (m->failed) return;
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (!new_types[variable->id]) continue;
        pointers[variable->id] = (struct pointer){variable->id, .type = module_pointee(m, variable->id)};
        variable->type = new_types[variable->id];
        variable->args[0] = storage_of(module_def(m, variable->type));
    }
    EACH_CODE(inst, entry) redirect(m, inst, pointers);
}
