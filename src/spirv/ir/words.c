#include "spirv/ir/words.h"

#include "spirv/ir/sizes.h"
#include "spirv/ir/split.h"

#include <spirv/unified1/GLSL.std.450.h>

/* Where a pointer of the old module leads. Distances are in units. */
struct pointer {
    uint32_t variable; /* 0: not into such a block */
    const struct inst *type;
    uint32_t fixed, varying;   /* its offset is the sum of a number and, unless it is 0, the id of one */
    uint32_t matrix_stride;    /* of the matrices that are here or further in */
    uint32_t component_stride; /* of a column whose components lie apart, else 0 */
    uint32_t unit;             /* in bytes: 1 in a block with numbers of 8 or 16 bits, else a word */
    bool row_major;
};

static uint32_t units_of(const struct module *m, const struct pointer *at, uint32_t member, SpvDecoration kind) {
    return module_decoration_value(m, at->type->id, member, kind, 0) / at->unit;
}

/* From one element, column or component to the next. */
static uint32_t stride_of(struct module *m, const struct pointer *whole) {
    const uint32_t scalar = scalar_bits(module_scalar(m, module_def(m, whole->type->id))) / 8 / whole->unit;
    if (whole->type->op == SpvOpTypeMatrix) return whole->row_major ? scalar : whole->matrix_stride;
    if (whole->type->op == SpvOpTypeVector) return whole->component_stride ? whole->component_stride : scalar;
    return units_of(m, whole, NO_MEMBER, SpvDecorationArrayStride);
}

static struct pointer part_of(struct module *m, const struct pointer *whole, uint32_t index) {
    struct pointer part = *whole;
    part.type = module_part(m, whole->type, index);
    part.component_stride = whole->type->op == SpvOpTypeMatrix && whole->row_major ? whole->matrix_stride : 0;
    if (whole->type->op != SpvOpTypeStruct) {
        part.fixed += index * stride_of(m, whole);
        return part;
    }
    part.fixed += units_of(m, whole, index, SpvDecorationOffset);
    part.matrix_stride = units_of(m, whole, index, SpvDecorationMatrixStride);
    part.row_major = module_decoration(m, whole->type->id, index, SpvDecorationRowMajor);
    return part;
}

static struct pointer emit_part(struct module *m, const struct pointer *whole, uint32_t index) {
    uint64_t known;
    if (module_constant(m, index, &known)) return part_of(m, whole, (uint32_t)known);
    const uint32_t word = edit_uint_type(m);
    index = emit_uint(m, index);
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

static uint32_t emit_offset(struct module *m, const struct pointer *at, uint32_t past) {
    const uint32_t fixed = edit_uint(m, at->fixed + past * WORD_BYTES / at->unit);
    return at->varying ? emit_binary(m, SpvOpIAdd, at->varying, fixed) : fixed;
}

/* A pointer to the word that lies `past` words further on. */
static uint32_t emit_word_pointer(struct module *m, const struct pointer *at, uint32_t past) {
    const uint32_t zero = edit_uint(m, 0);
    uint32_t index = emit_offset(m, at, past);
    if (at->unit == 1) index = emit_binary(m, SpvOpShiftRightLogical, index, edit_uint(m, 2));
    const struct inst *element = module_part(m, module_part(m, module_pointee(m, at->variable), 0), 0);
    if (element->op != SpvOpTypeVector) return emit_access(m, element->id, WORDS(at->variable, zero, index));
    const uint32_t row = emit_binary(m, SpvOpShiftRightLogical, index, edit_uint(m, 2));
    const uint32_t component = at->varying ? emit_binary(m, SpvOpBitwiseAnd, index, edit_uint(m, 3))
                                           : edit_uint(m, (at->fixed * at->unit / WORD_BYTES + past) % 4);
    return emit_access(m, inst_arg(element, 0), WORDS(at->variable, zero, row, component));
}

/* ---- Numbers of 8 and 16 bits ---- */

/* The id of the number's first bit in its word. */
static uint32_t emit_shift(struct module *m, const struct pointer *at) {
    const uint32_t byte = emit_binary(m, SpvOpBitwiseAnd, emit_offset(m, at, 0), edit_uint(m, WORD_BYTES - 1));
    return emit_binary(m, SpvOpIMul, byte, edit_uint(m, 8));
}

/* A vector of such numbers that fills a word. A module that only stores them lacks the capability for one. */
static uint32_t packed_type(struct module *m, const struct inst *scalar) {
    edit_capability(m, scalar->op == SpvOpTypeFloat ? SpvCapabilityFloat16
                       : scalar_bits(scalar) == 8   ? SpvCapabilityInt8
                                                    : SpvCapabilityInt16);
    return edit_vector_type(m, scalar->id, 32 / scalar_bits(scalar));
}

void emit_store_bits(struct module *m, uint32_t chain, uint32_t value, uint32_t shift, uint32_t bits) {
    const bool has_model = module_has_capability(m, SpvCapabilityVulkanMemoryModel);
    const uint32_t scope = edit_uint(m, has_model ? SpvScopeQueueFamily : SpvScopeDevice), relaxed = edit_uint(m, 0);
    const struct inst *first = module_def(m, chain);
    const uint32_t word = module_pointee(m, chain)->id;
    const uint32_t mask = emit_binary(m, SpvOpShiftLeftLogical, edit_uint(m, (uint32_t)bit(bits) - 1), shift);
    const uint32_t others = emit_cast(m, word, emit(m, SpvOpNot, edit_uint_type(m), WORDS(mask)));
    const uint32_t own = emit_cast(m, word, emit_binary(m, SpvOpShiftLeftLogical, value, shift));
    emit(m, SpvOpAtomicAnd, word, WORDS(chain, scope, relaxed, others));
    chain = emit(m, first->op, first->type, (struct words){first->args, first->count});
    emit(m, SpvOpAtomicOr, word, WORDS(chain, scope, relaxed, own));
}

static void store_narrow(struct module *m, uint32_t value, const struct pointer *at) {
    const uint32_t type = packed_type(m, at->type);
    const uint32_t packed = emit(m, SpvOpCompositeInsert, type, WORDS(value, edit_null(m, type), 0));
    const uint32_t word = emit_cast(m, edit_uint_type(m), packed), shift = emit_shift(m, at);
    emit_store_bits(m, emit_word_pointer(m, at, 0), word, shift, scalar_bits(at->type));
}

/* ---- The shader's own code ---- */

static void load_scalar(struct module *m, struct inst *inst, const struct pointer *at) {
    const struct memory_access access = memory_access_at(inst, 1);
    uint32_t bits = emit_load_with(m, emit_word_pointer(m, at, 0), access);
    if (scalar_bits(at->type) == 64) {
        const uint32_t high = emit_load_with(m, emit_word_pointer(m, at, 1), access);
        bits = emit(m, SpvOpCompositeConstruct, edit_vector_type(m, edit_uint_type(m), 2), WORDS(bits, high));
    } else if (scalar_bits(at->type) < 32) {
        bits = emit_binary(m, SpvOpShiftRightLogical, bits, emit_shift(m, at));
        bits = emit_extract(m, emit_cast(m, packed_type(m, at->type), bits), 0);
    }
    edit_result(m, inst, emit_cast(m, inst->type, bits));
}

static void store_scalar(struct module *m, struct inst *inst, const struct pointer *at) {
    const uint32_t words = scalar_bits(at->type) / 32;
    const bool wide = words == 2;
    const uint32_t bits = wide ? emit_cast(m, edit_vector_type(m, edit_uint_type(m), 2), inst->args[1]) : inst->args[1];
    if (!words) store_narrow(m, bits, at);
    for (uint32_t i = 0; i < words; i++) {
        const uint32_t word = emit_word_pointer(m, at, i);
        emit_store_with(m, word, emit_cast(m, module_pointee(m, word)->id, wide ? emit_extract(m, bits, i) : bits),
                        memory_access_at(inst, 2));
    }
    edit_remove(m, inst);
}

static void measure_array(struct module *m, struct inst *inst, const struct pointer *block, uint32_t length_unit) {
    const struct pointer array = part_of(m, block, inst_arg(inst, 1));
    const uint32_t start = edit_uint(m, array.fixed * array.unit / length_unit),
                   all = emit(m, SpvOpArrayLength, inst->type, WORDS(block->variable, 0));
    const uint32_t rest = emit_binary(m, SpvOpISub, emit_glsl(m, GLSLstd450UMax, inst->type, WORDS(all, start)), start);
    edit_replace(m, inst, SpvOpUDiv, WORDS(rest, edit_uint(m, stride_of(m, &array) * array.unit / length_unit)));
}

static void redirect_atomic(struct module *m, struct inst *inst, const struct pointer *at) {
    inst->args[0] = emit_word_pointer(m, at, 0);
    const uint32_t word = module_pointee(m, inst->args[0])->id;
    for (uint32_t i = first_atomic_value(inst->op); i < inst->count; i++)
        inst->args[i] = emit_cast(m, word, inst->args[i]);
    if (inst->type && inst->type != word)
        edit_replace(m, inst, SpvOpBitcast, WORDS(emit(m, inst->op, word, (struct words){inst->args, inst->count})));
}

static void redirect(struct module *m, struct inst *inst, struct pointer *pointers, uint32_t length_unit) {
    const struct operands operands = handle_operands(m, inst);
    const struct pointer at = pointers[operands.first == 0 && operands.end ? inst->args[0] : 0];
    if (!at.variable || m->failed) return;
    m->cursor = inst;
    if (derives_pointer(inst->op)) pointers[inst->id] = follow_chain(m, inst, at);
    else if (inst->op == SpvOpLoad) load_scalar(m, inst, &at);
    else if (inst->op == SpvOpStore) store_scalar(m, inst, &at);
    else if (inst->op == SpvOpArrayLength) measure_array(m, inst, &at, length_unit);
    else if (is_atomic(inst->op)) redirect_atomic(m, inst, &at);
}

static uint32_t first_at_slot(struct module *m, const struct inst *variable) {
    EACH_INST(other, m, SECTION_VARIABLES) {
        if (variable_slot(m, other) == variable_slot(m, variable)) return other->id;
    }
    return variable->id;
}

void access_by_words(struct module *m, const struct entry *entry, const uint32_t *new_types, uint32_t length_unit) {
    const struct type_size *sizes = sizes_measure(m);
    bool *marked = module_alloc(m, m->ids.count, sizeof *marked);
    if (m->failed) return;
    EACH_INST(type, m, SECTION_TYPES) marked[type->id] = type->op == SpvOpTypeVector || is_aggregate(type);
    EACH_INST(variable, m, SECTION_VARIABLES) marked[variable->id] = new_types[variable->id];
    split_accesses(m, entry, marked);
    struct pointer *pointers = module_alloc(m, m->ids.count, sizeof *pointers);
    if (m->failed) return;
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (!new_types[variable->id]) continue;
        const struct inst *type = module_pointee(m, variable->id);
        const uint32_t kept = first_at_slot(m, variable);
        pointers[variable->id] = (struct pointer){kept, type, .unit = sizes[type->id].narrow ? 1 : WORD_BYTES};
        if (kept != variable->id) edit_remove(m, variable);
        variable->type = new_types[variable->id];
        variable->args[0] = storage_of(module_def(m, variable->type));
    }
    EACH_CODE(inst, entry) redirect(m, inst, pointers, length_unit);
}
