/* Values that WGSL cannot write down. */
#include "spirv/webgpu/repairs.h"

/* ---- Infinities and NaNs. A constant that is or holds one becomes a function that returns it. ---- */

static bool is_not_finite(struct module *m, const struct inst *constant, const uint32_t *getters) {
    if (constant->op == SpvOpConstant && module_def(m, constant->type)->op == SpvOpTypeFloat)
        return (inst_arg(constant, 0) & FLOAT_INFINITY) == FLOAT_INFINITY;
    for (uint32_t i = 0; constant->op == SpvOpConstantComposite && i < constant->count; i++)
        if (getters[constant->args[i]]) return true;
    return false;
}

static uint32_t value_of(struct module *m, uint32_t id, const uint32_t *getters) {
    return getters[id] ? emit(m, SpvOpFunctionCall, module_def(m, id)->type, WORDS(getters[id])) : id;
}

/* The bits pass through a variable, or a browser would work the cast out, and refuse its result. */
static uint32_t cast_at_run_time(struct module *m, const struct inst *constant) {
    const uint32_t pointer = edit_pointer_type(m, SpvStorageClassFunction, edit_uint_type(m));
    const uint32_t bits =
        emit(m, SpvOpVariable, pointer, WORDS(SpvStorageClassFunction, edit_uint(m, constant->args[0])));
    return emit(m, SpvOpBitcast, constant->type, WORDS(emit_load(m, bits)));
}

static uint32_t add_getter(struct module *m, struct inst *constant, const uint32_t *getters) {
    const uint32_t function = emit_function(m, SpvFunctionControlMaskNone, WORDS(constant->type));
    const struct words parts = {constant->args, constant->count};
    for (uint32_t i = 0; constant->op == SpvOpConstantComposite && i < parts.count; i++)
        parts.items[i] = value_of(m, parts.items[i], getters);
    const uint32_t value = constant->op == SpvOpConstant ? cast_at_run_time(m, constant)
                                                         : emit(m, SpvOpCompositeConstruct, constant->type, parts);
    emit_function_end(m, value);
    edit_remove(m, constant);
    return function;
}

static void store_initialiser(struct module *m, struct inst *variable, struct inst *start, const uint32_t *getters) {
    if (variable->op != SpvOpVariable || !getters[inst_arg(variable, 1)]) return;
    m->cursor = start;
    emit_store(m, variable->id, value_of(m, variable->args[1], getters));
    variable->count = 1;
}

static void call_getters(struct module *m, struct inst *function, const uint32_t *getters, size_t count) {
    struct inst *start = function_start(function);
    for (struct inst *inst = function; inst->op != SpvOpFunctionEnd; inst = inst->next) {
        store_initialiser(m, inst, start, getters);
        m->cursor = repair_point_before(inst);
        for (uint32_t i = 0; i < inst->count; i++)
            if (repair_is_id(inst, i) && inst->args[i] < count) inst->args[i] = value_of(m, inst->args[i], getters);
    }
}

void repair_infinities(struct module *m, const struct entry *entry) {
    const size_t count = m->ids.count;
    uint32_t *getters = module_alloc(m, count, sizeof *getters);
    EACH_INST(constant, m, SECTION_TYPES) {
        if (!m->failed && is_not_finite(m, constant, getters)) getters[constant->id] = add_getter(m, constant, getters);
    }
    if (m->failed) return;
    for (uint32_t i = 0; i < entry->function_count; i++) call_getters(m, entry->functions[i], getters, count);
    struct inst *start = function_start(entry->functions[0]);
    EACH_INST(variable, m, SECTION_VARIABLES) store_initialiser(m, variable, start, getters);
}

/* ---- Structs with no members. Each gets one, which is always 0. ---- */

void repair_empty_structs(struct module *m, const struct entry *entry) {
    EACH_INST(inst, m, SECTION_TYPES) {
        if (inst->op == SpvOpConstantComposite && !inst->count) inst->op = SpvOpConstantNull;
        if (inst->op != SpvOpTypeStruct || inst->count) continue;
        /* The member's type must be declared first, and naga does not mind a second declaration. */
        m->cursor = inst;
        edit_replace(m, inst, SpvOpTypeStruct, WORDS(emit(m, SpvOpTypeInt, 0, WORDS(32, 0))));
        module_id(m, inst->id)->member_notes = NULL;
    }
    EACH_CODE(inst, entry) {
        if (inst->op == SpvOpCompositeConstruct && !inst->count) edit_result(m, inst, edit_null(m, inst->type));
    }
}
