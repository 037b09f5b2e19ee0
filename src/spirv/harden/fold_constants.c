#include "spirv/harden/passes.h"

static void fold_vector(struct module *m, struct inst *inst, const uint64_t *value) {
    const struct inst *type = module_def(m, inst->type);
    uint32_t components[4], storage[2], count = inst_arg(type, 1);
    for (uint32_t i = 0; i < count; i++) {
        struct inst component = constant_inst(m, inst_arg(type, 0), value[i], storage);
        components[i] = component.id = edit_new_id(m);
        module_insert(m, inst, component);
    }
    edit_replace(m, inst, SpvOpConstantComposite, (struct words){components, count});
}

static void fold(struct module *m, struct inst *inst) {
    const uint64_t *value = module_id(m, inst->id)->value;
    edit_undecorate(m, inst->id, SpvDecorationSpecId);
    if (inst->op == SpvOpSpecConstantComposite) {
        for (uint32_t i = 0; i < inst->count; i++)
            if (is_specialisable(module_def(m, inst->args[i])->op)) return;
        inst->op = SpvOpConstantComposite;
    } else if (value && module_def(m, inst->type)->op == SpvOpTypeVector) {
        fold_vector(m, inst, value);
    } else if (value) {
        uint32_t storage[2];
        struct inst plain = constant_inst(m, inst->type, *value, storage);
        edit_replace(m, inst, plain.op, (struct words){plain.args, plain.count});
    }
}

static void use_local_size(struct module *m, const struct entry *entry) {
    uint32_t size[3];
    if (!entry_workgroup(m, entry, size)) return;
    EACH_INST(mode, m, SECTION_MODES) {
        if (inst_arg(mode, 1) == SpvExecutionModeLocalSize || inst_arg(mode, 1) == SpvExecutionModeLocalSizeId)
            edit_remove(m, mode);
    }
    edit_append(m, SECTION_MODES, SpvOpExecutionMode, 0,
                WORDS(entry->functions[0]->id, SpvExecutionModeLocalSize, size[0], size[1], size[2]));
}

void fold_constants(struct module *m, const struct entry *entry) {
    if (entry->stage == SPIRV_COMPUTE) use_local_size(m, entry);
    EACH_INST(inst, m, SECTION_TYPES) {
        edit_undecorate(m, inst->id, SpvDecorationBuiltIn);
        if (is_specialisable(inst->op)) fold(m, inst);
    }
}
