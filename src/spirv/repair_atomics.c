/* WGSL's atomics are types, and naga gives one to each integer that an atomic operation reaches. No vector can hold
 * them, and no value can. So in a variable with atomic operations, integers are loaded and stored one by one, and
 * vectors of them in shared memory become arrays. */
#include "spirv/repairs.h"

struct atomics {
    struct module *m;
    bool *has_integers;   /* by type */
    uint32_t *array_form; /* by type: the same with arrays for its vectors of integers, or 0 until that is needed */
};

static bool is_pointer_step(const struct inst *inst) {
    return is_access_chain(inst->op) || inst->op == SpvOpCopyObject;
}

static void find_integers(const struct atomics *a) {
    EACH_INST(type, a->m, SECTION_TYPES) {
        bool *has = &a->has_integers[type->id];
        const bool repeats = type->op == SpvOpTypeVector || type->op == SpvOpTypeArray;
        *has = type->op == SpvOpTypeInt || (repeats && a->has_integers[inst_arg(type, 0)]);
        for (uint32_t i = 0; type->op == SpvOpTypeStruct && i < type->count; i++)
            *has |= a->has_integers[type->args[i]];
    }
}

static uint32_t array_form(const struct atomics *a, const struct inst *type) {
    struct module *m = a->m;
    if (!a->has_integers[type->id] || type->op == SpvOpTypeInt) return type->id;
    if (a->array_form[type->id]) return a->array_form[type->id];
    const bool is_struct = type->op == SpvOpTypeStruct;
    struct words parts = is_struct ? repair_parts(m, type) : WORDS(0, inst_arg(type, 1));
    for (uint32_t i = 0; i < (is_struct ? parts.count : 1); i++)
        parts.items[i] = array_form(a, module_part(m, type, i));
    if (type->op == SpvOpTypeVector) parts.items[1] = edit_uint(m, inst_arg(type, 1));
    return a->array_form[type->id] = edit_append(m, SECTION_TYPES, is_struct ? type->op : SpvOpTypeArray, 0, parts);
}

static void follow_base(struct module *m, struct inst *chain) {
    const struct inst *type = module_pointee(m, inst_arg(chain, 0));
    for (uint32_t i = 1; i < chain->count; i++) {
        uint64_t member = 0;
        (void)module_constant(m, chain->args[i], &member);
        type = module_part(m, type, member);
    }
    chain->type = edit_pointer_type(m, storage_of(module_def(m, chain->type)), type->id);
}

static bool goes_whole(const struct atomics *a, uint32_t pointer, const struct inst *type) {
    return module_pointee(a->m, pointer) == type && (!is_aggregate(type) || !a->has_integers[type->id]);
}

static uint32_t load(const struct atomics *a, uint32_t pointer, const struct inst *type) {
    struct module *m = a->m;
    if (goes_whole(a, pointer, type)) return emit_load(m, pointer);
    const struct words parts = repair_parts(m, type);
    for (uint32_t i = 0; i < parts.count; i++)
        parts.items[i] = load(a, repair_part_pointer(m, pointer, i), module_part(m, type, i));
    return emit(m, SpvOpCompositeConstruct, type->id, parts);
}

static void store(const struct atomics *a, uint32_t pointer, uint32_t value) {
    struct module *m = a->m;
    const struct inst *type = module_type_of(m, value);
    if (goes_whole(a, pointer, type)) {
        emit(m, SpvOpStore, 0, WORDS(pointer, value));
        return;
    }
    for (uint32_t i = 0, count = repair_parts(m, type).count; i < count; i++) {
        const uint32_t part = repair_part_pointer(m, pointer, i);
        store(a, part, emit(m, SpvOpCompositeExtract, module_part(m, type, i)->id, WORDS(value, i)));
    }
}

static void repair_access(const struct atomics *a, struct inst *inst) {
    struct module *m = a->m;
    const uint32_t pointer = inst_arg(inst, 0);
    m->cursor = inst;
    if (is_pointer_step(inst)) {
        follow_base(m, inst);
    } else if (inst->op == SpvOpLoad) {
        repair_result(m, inst, load(a, pointer, module_def(m, inst->type)));
    } else if (inst->op == SpvOpStore) {
        store(a, pointer, inst_arg(inst, 1));
        edit_remove(m, inst);
    }
}

void repair_atomics(struct module *m, const struct entry *entry) {
    const size_t count = m->ids.count;
    const struct atomics a = {m, module_alloc(m, count, sizeof *a.has_integers),
                              module_alloc(m, count, sizeof *a.array_form)};
    uint32_t *variable_of = module_alloc(m, count, sizeof *variable_of);
    bool *has_atomics = module_alloc(m, count, sizeof *has_atomics);
    if (m->failed) return;
    find_integers(&a);
    EACH_INST(variable, m, SECTION_VARIABLES) variable_of[variable->id] = variable->id;
    EACH_CODE(inst, entry) {
        if (is_pointer_step(inst)) variable_of[inst->id] = variable_of[inst_arg(inst, 0)];
        if (is_atomic(inst->op)) has_atomics[variable_of[inst_arg(inst, 0)]] = true;
    }
    has_atomics[0] = false;
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (has_atomics[variable->id] && storage_of(variable) == SpvStorageClassWorkgroup)
            variable->type =
                edit_pointer_type(m, SpvStorageClassWorkgroup, array_form(&a, module_pointee(m, variable->id)));
    }
    EACH_CODE(inst, entry) {
        const bool accesses = is_pointer_step(inst) || inst->op == SpvOpLoad || inst->op == SpvOpStore;
        if (accesses && !m->failed && has_atomics[variable_of[inst_arg(inst, 0)]]) repair_access(&a, inst);
    }
}
