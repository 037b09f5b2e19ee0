/* Many drivers that compute with 16 bits take no such input or output. So those get 32, and each access converts. */
#include "spirv/harden/passes.h"
#include "spirv/ir/split.h"

#include <string.h>

/* `wide` is a table by type, of the results so far. */
static uint32_t wide_type(struct module *m, uint32_t *wide, const struct inst *type) {
    if (wide[type->id]) return wide[type->id];
    const struct words args = {module_alloc(m, type->count, sizeof *args.items), type->count};
    if (!args.items) return 0;
    memcpy(args.items, type->args, type->count * sizeof *args.items);
    if (is_number_type(type)) args.items[0] = MAX(args.items[0], 32);
    else
        for (uint32_t i = 0; i < (type->op == SpvOpTypeStruct ? type->count : MIN(type->count, 1)); i++)
            args.items[i] = wide_type(m, wide, module_part(m, type, i));
    if (memcmp(args.items, type->args, type->count * sizeof *args.items) == 0) return wide[type->id] = type->id;
    if (type->op != SpvOpTypeStruct && type->op != SpvOpTypeArray)
        return wide[type->id] = edit_shared(m, type->op, 0, args);
    wide[type->id] = edit_append(m, SECTION_TYPES, type->op, 0, args);
    edit_copy_decorations(m, type->id, wide[type->id]);
    return wide[type->id];
}

static uint32_t convert(struct module *m, uint32_t value, uint32_t type) {
    static const SpvOp ops[] = {
        [SPIRV_FLOAT] = SpvOpFConvert, [SPIRV_SINT] = SpvOpSConvert, [SPIRV_UINT] = SpvOpUConvert};
    return emit(m, ops[scalar_kind(module_scalar(m, module_def(m, type)))], type, WORDS(value));
}

/* The type behind a pointer to an input or output, else 0. */
static uint32_t io_type(struct module *m, uint32_t id) {
    const struct inst *type = module_type_of(m, id);
    return type->op == SpvOpTypePointer && is_stage_io(storage_of(type)) ? inst_arg(type, 1) : 0;
}

static void convert_access(struct module *m, struct inst *inst) {
    const bool is_glsl = inst->op == SpvOpExtInst && !module_is_non_semantic(m, inst);
    const uint32_t held = io_type(m, inst_arg(inst, is_glsl ? 2 : 0)); /* the interpolation functions read an input */
    m->cursor = inst;
    if (inst->op == SpvOpStore && held && held != module_def(m, inst->args[1])->type)
        inst->args[1] = convert(m, inst->args[1], held);
    if ((inst->op == SpvOpLoad || is_glsl) && held && held != inst->type)
        edit_result(m, inst, convert(m, emit(m, inst->op, held, (struct words){inst->args, inst->count}), inst->type));
}

static void set_initial_value(struct module *m, const struct entry *entry, struct inst *variable) {
    m->cursor = function_start(entry->functions[0]);
    emit_store(m, variable->id, variable->args[1]);
    variable->count = 1;
}

void widen_io(struct module *m, const struct entry *entry) {
    if (!edit_replace_capability(m, SpvCapabilityStorageInputOutput16, SpvCapabilityFloat16)) return;
    edit_capability(m, SpvCapabilityInt16);
    uint32_t *wide = module_alloc(m, m->ids.count, sizeof *wide);
    if (!wide) return;
    EACH_INST(variable, m, SECTION_VARIABLES) {
        const struct inst *type = module_pointee(m, variable->id);
        if (variable->op != SpvOpVariable || !is_stage_io(storage_of(variable))) continue;
        if (wide_type(m, wide, type) == type->id) continue;
        wide[variable->id] = edit_pointer_type(m, storage_of(variable), wide[type->id]);
        if (variable->count > 1) set_initial_value(m, entry, variable);
    }
    split_results(m, entry, SpvStorageClassOutput);
    bool *marked = module_alloc(m, m->ids.count, sizeof *marked);
    if (m->failed) return;
    EACH_INST(type, m, SECTION_TYPES) marked[type->id] = is_aggregate(type);
    EACH_INST(variable, m, SECTION_VARIABLES)
        marked[variable->id] = variable->op == SpvOpVariable && is_stage_io(storage_of(variable)) && wide[variable->id];
    split_accesses(m, entry, marked);
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (marked[variable->id]) variable->type = wide[variable->id];
    }
    edit_follow_bases(m, entry);
    EACH_CODE(inst, entry) convert_access(m, inst);
}
