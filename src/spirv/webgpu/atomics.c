/* WGSL's atomics are types, and naga gives one to each integer that an atomic operation reaches. No vector can hold
 * them, and no value can. So in a variable with atomic operations, integers are loaded and stored one by one, and
 * vectors of them in shared memory become arrays. */
#include "spirv/ir/split.h"
#include "spirv/webgpu/repairs.h"

/* Marks the composite types that hold integers. */
static void mark_types(struct module *m, bool *marked) {
    EACH_INST(type, m, SECTION_TYPES) {
        const bool repeats = type->op == SpvOpTypeVector || type->op == SpvOpTypeArray;
        const uint32_t count = type->op == SpvOpTypeStruct ? type->count : repeats;
        for (uint32_t i = 0; i < count; i++)
            marked[type->id] |= marked[type->args[i]] || module_part(m, type, i)->op == SpvOpTypeInt;
    }
}

/* The type with arrays for its vectors of integers. `forms` holds those that have been made, by type. */
static uint32_t array_form(struct module *m, const bool *marked, uint32_t *forms, const struct inst *type) {
    if (!marked[type->id]) return type->id;
    if (forms[type->id]) return forms[type->id];
    const bool is_struct = type->op == SpvOpTypeStruct;
    struct words parts = is_struct ? edit_parts(m, type) : WORDS(0, inst_arg(type, 1));
    for (uint32_t i = 0; i < (is_struct ? parts.count : 1); i++)
        parts.items[i] = array_form(m, marked, forms, module_part(m, type, i));
    if (type->op == SpvOpTypeVector) parts.items[1] = edit_uint(m, inst_arg(type, 1));
    return forms[type->id] = edit_append(m, SECTION_TYPES, is_struct ? type->op : SpvOpTypeArray, 0, parts);
}

void repair_atomics(struct module *m, const struct entry *entry) {
    bool *marked = module_alloc(m, m->ids.count, sizeof *marked);
    uint32_t *forms = module_alloc(m, m->ids.count, sizeof *forms);
    if (m->failed) return;
    mark_types(m, marked);
    EACH_CODE(inst, entry) {
        if (is_atomic(inst->op)) marked[variable_of(m, inst_arg(inst, 0))] = true;
    }
    marked[0] = false;
    split_accesses(m, entry, marked);
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (!marked[variable->id] || storage_of(variable) != SpvStorageClassWorkgroup) continue;
        const uint32_t type = array_form(m, marked, forms, module_pointee(m, variable->id));
        variable->type = edit_pointer_type(m, SpvStorageClassWorkgroup, type);
    }
    edit_follow_bases(m, entry);
}
