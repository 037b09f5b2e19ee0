/* In SPIR-V a result can be used in every block that it dominates; in naga, only until its loop or branch ends. naga
 * carries it further in a variable, but cannot do so for a pointer, and forgets to for some operands, such as an atomic
 * operation's value. It never forgets for OpCopyObject. */
#include "spirv/webgpu/repairs.h"

static bool is_pointer(struct module *m, uint32_t id) { return module_type_of(m, id)->op == SpvOpTypePointer; }

/* Repeats the access chains that lead to `pointer`. */
static uint32_t recompute(struct module *m, uint32_t pointer) {
    const struct inst *chain = module_def(m, pointer);
    if (!is_access_chain(chain->op)) return pointer;
    const uint32_t base = recompute(m, inst_arg(chain, 0));
    struct inst *copy = module_def(m, emit(m, chain->op, chain->type, (struct words){chain->args, chain->count}));
    if (copy->count) copy->args[0] = base;
    return copy->id;
}

/* Passes over a copy of a pointer, so that `recompute` recurses no deeper than types nest. */
static uint32_t skip_copy(struct module *m, uint32_t id) {
    const struct inst *inst = module_def(m, id);
    const bool copies = inst->op == SpvOpCopyObject || (is_access_chain(inst->op) && inst->count == 1);
    return copies && is_pointer(m, id) ? inst_arg(inst, 0) : id;
}

void repair_scopes(struct module *m, const struct entry *entry) {
    const size_t count = m->ids.count;
    uint32_t *block_of = module_alloc(m, count, sizeof *block_of), block = 0;
    EACH_CODE(inst, entry) {
        if (m->failed) return;
        if (inst->op == SpvOpFunction) block = 0;
        if (inst->op == SpvOpLabel) block = inst->id;
        if (inst->type && inst->op != SpvOpVariable) block_of[inst->id] = block;
        for (uint32_t i = 0; i < inst->count; i++) {
            if (!repair_is_id(inst, i)) continue;
            const uint32_t id = inst->args[i] = skip_copy(m, inst->args[i]);
            /* A later id is a recomputed pointer, from a block that is not known. */
            if (id < count && (!block_of[id] || block_of[id] == block)) continue;
            m->cursor = repair_point_before(inst);
            inst->args[i] =
                is_pointer(m, id) ? recompute(m, id) : emit(m, SpvOpCopyObject, module_def(m, id)->type, WORDS(id));
        }
    }
}
