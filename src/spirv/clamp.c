#include "spirv/passes.h"

#include <spirv/unified1/GLSL.std.450.h>

/* Compared without its sign, a negative index is too large as well. */
static void clamp_operand(struct module *m, struct inst *inst, uint32_t operand, uint64_t length) {
    uint32_t index = inst_arg(inst, operand);
    const struct inst *type = module_type_of(m, index);
    uint64_t last = MIN(length - 1, bit(scalar_bits(type) - 1) - 1), value;
    if (operand >= inst->count || (module_constant(m, index, &value) && value <= last)) return;
    m->cursor = inst;
    uint32_t clamped = emit_glsl(m, GLSLstd450UMin, type->id, WORDS(index, edit_constant(m, type->id, last)));
    if (module_decoration(m, index, NO_MEMBER, SpvDecorationNonUniform))
        edit_decorate(m, clamped, SpvDecorationNonUniform);
    inst->args[operand] = clamped;
}

static bool is_block(const struct module *m, const struct inst *type) {
    return module_decoration(m, type->id, NO_MEMBER, SpvDecorationBlock) ||
           module_decoration(m, type->id, NO_MEMBER, SpvDecorationBufferBlock);
}

static void clamp_chain(struct module *m, struct inst *chain, bool buffer) {
    const struct inst *type = module_pointee(m, inst_arg(chain, 0));
    for (uint32_t i = 1; i < chain->count; i++) {
        uint64_t member = 0;
        if (type->op == SpvOpTypeStruct) module_constant(m, chain->args[i], &member);
        else if (!buffer || is_block(m, module_part(m, type, 0))) clamp_operand(m, chain, i, module_length(m, type));
        type = module_part(m, type, member);
    }
}

void clamp_access_chain(struct module *m, struct inst *chain) {
    SpvStorageClass storage = storage_of(module_type_of(m, inst_arg(chain, 0)));
    clamp_chain(m, chain, storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer);
}

void clamp_every_index(struct module *m, struct inst *chain) { clamp_chain(m, chain, false); }

void clamp_indices(struct module *m, const struct entry *entry) {
    EACH_CODE(inst, entry) {
        if (is_access_chain(inst->op)) clamp_access_chain(m, inst);
        if (inst->op == SpvOpVectorExtractDynamic || inst->op == SpvOpVectorInsertDynamic)
            clamp_operand(m, inst, inst->count - 1, module_length(m, module_type_of(m, inst_arg(inst, 0))));
    }
}
