/* A rotation within a subgroup is a shuffle, which needs no extension of the driver. */
#include "spirv/harden/passes.h"

static uint32_t emit_subgroup_input(struct module *m, const struct entry *entry, SpvBuiltIn builtin) {
    const uint32_t value = emit_builtin(m, builtin);
    const uint32_t variable = builtin_variable(m, SpvStorageClassInput, builtin, &(uint32_t){0});
    if (entry->stage == SPIRV_FRAGMENT && !module_decoration(m, variable, NO_MEMBER, SpvDecorationFlat))
        edit_decorate(m, variable, SpvDecorationFlat);
    return value;
}

void lower_rotations(struct module *m, const struct entry *entry) {
    enum { SCOPE, VALUE, DELTA, CLUSTER_SIZE };
    if (!edit_replace_capability(m, SpvCapabilityGroupNonUniformRotateKHR, SpvCapabilityGroupNonUniformShuffle)) return;
    edit_remove_extension(m, "SPV_KHR_subgroup_rotate");
    EACH_CODE(inst, entry) {
        if (inst->op != SpvOpGroupNonUniformRotateKHR) continue;
        m->cursor = inst;
        const uint32_t size = inst->count > CLUSTER_SIZE ? emit_uint(m, inst->args[CLUSTER_SIZE])
                                                         : emit_subgroup_input(m, entry, SpvBuiltInSubgroupSize);
        const uint32_t own = emit_subgroup_input(m, entry, SpvBuiltInSubgroupLocalInvocationId);
        const uint32_t moved = emit_binary(m, SpvOpIAdd, own, emit_uint(m, inst_arg(inst, DELTA)));
        /* The source has the low bits of `moved`, and the others of `own`. */
        const uint32_t low = emit_binary(m, SpvOpISub, size, edit_uint(m, 1));
        const uint32_t change = emit_binary(m, SpvOpBitwiseAnd, emit_binary(m, SpvOpBitwiseXor, own, moved), low);
        const uint32_t source = emit_binary(m, SpvOpBitwiseXor, own, change);
        edit_replace(m, inst, SpvOpGroupNonUniformShuffle, WORDS(inst_arg(inst, SCOPE), inst_arg(inst, VALUE), source));
    }
}
