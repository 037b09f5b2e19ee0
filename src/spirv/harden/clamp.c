#include "spirv/harden/passes.h"
#include "spirv/harden/tables.h"

#include <spirv/unified1/GLSL.std.450.h>

/* Compared without its sign, a negative index is too large as well. The result is a constant wherever it can be, since
 * an array of one binding needs that on a device without arrays of bindings. */
static void clamp_operand(struct module *m, struct inst *inst, uint32_t operand, uint64_t length) {
    uint32_t index = inst_arg(inst, operand);
    const struct inst *type = module_type_of(m, index);
    uint64_t last = MIN(length - 1, bit(scalar_bits(type) - 1) - 1), value;
    const bool known = module_constant(m, index, &value);
    if (operand >= inst->count || (known && value <= last)) return;
    if (known || !last) {
        inst->args[operand] = edit_constant(m, type->id, last);
        return;
    }
    m->cursor = inst;
    uint32_t clamped = emit_glsl(m, GLSLstd450UMin, type->id, WORDS(index, edit_constant(m, type->id, last)));
    if (module_decoration(m, index, NO_MEMBER, SpvDecorationNonUniform)) edit_non_uniform(m, clamped);
    inst->args[operand] = clamped;
}

/* Only the driver knows how many components an invocation holds. */
static void clamp_component(struct module *m, struct inst *chain, uint32_t operand, const struct inst *matrix) {
    const uint32_t word = edit_uint_type(m);
    m->cursor = chain;
    const uint32_t length = emit(m, SpvOpCooperativeMatrixLengthKHR, word, WORDS(matrix->id));
    const uint32_t last = emit_binary(m, SpvOpISub, length, edit_uint(m, 1));
    chain->args[operand] = emit_glsl(m, GLSLstd450UMin, word, WORDS(emit_uint(m, chain->args[operand]), last));
}

static void clamp_chain(struct module *m, struct inst *chain) {
    const struct inst *type = module_pointee(m, inst_arg(chain, 0));
    for (uint32_t i = 1; i < chain->count; i++) {
        if (type->op == SpvOpTypeCooperativeMatrixKHR) clamp_component(m, chain, i, type);
        else if (type->op != SpvOpTypeStruct && type->op != SpvOpTypeRuntimeArray)
            clamp_operand(m, chain, i, module_length(m, type));
        type = module_step(m, type, chain->args[i]);
    }
}

/* Plain robustness covers a fetch's coordinates, but not its level. */
static void clamp_level(struct module *m, struct inst *fetch) {
    enum { IMAGE, COORDINATES, MASK, LEVEL };
    uint32_t level = inst_arg(fetch, LEVEL), type = module_def(m, level)->type;
    uint64_t value;
    if (!(inst_arg(fetch, MASK) & SpvImageOperandsLodMask) || (module_constant(m, level, &value) && value == 0)) return;
    edit_capability(m, SpvCapabilityImageQuery);
    m->cursor = fetch;
    uint32_t levels = emit(m, SpvOpImageQueryLevels, type, WORDS(inst_arg(fetch, IMAGE)));
    uint32_t last = emit(m, SpvOpISub, type, WORDS(levels, edit_constant(m, type, 1)));
    fetch->args[LEVEL] = emit_glsl(m, GLSLstd450UMin, type, WORDS(level, last));
}

/* SPIRV-Tools checks that a gather's channel is a constant, but not that it is below 4. */
static void clamp_channel(struct module *m, struct inst *gather) {
    enum { IMAGE, COORDINATES, CHANNEL, ALPHA = 3 };
    uint64_t value;
    if (!module_constant(m, gather->args[CHANNEL], &value) || value > ALPHA)
        gather->args[CHANNEL] = edit_uint(m, ALPHA);
}

void clamp_indices(struct module *m, const struct entry *entry) {
    clamp_tables(m, entry);
    EACH_CODE(inst, entry) {
        if (is_access_chain(inst->op)) clamp_chain(m, inst);
        if (inst->op == SpvOpImageFetch) clamp_level(m, inst);
        if (inst->op == SpvOpImageGather) clamp_channel(m, inst);
        if (inst->op == SpvOpVectorExtractDynamic || inst->op == SpvOpVectorInsertDynamic)
            clamp_operand(m, inst, inst->count - 1, module_length(m, module_type_of(m, inst_arg(inst, 0))));
    }
}

void clamp_block_indices(struct module *m, const struct entry *entry) {
    EACH_CODE(inst, entry) {
        if (is_access_chain(inst->op) && is_buffer(storage_of(module_def(m, inst->type)))) clamp_chain(m, inst);
    }
}
