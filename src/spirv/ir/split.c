#include "spirv/ir/split.h"

/* Of a copy's hints, only Volatile changes what a program may see. The source's mask follows the target's, if at all.
 */
void split_copies(struct module *m, const struct entry *entry) {
    EACH_CODE(inst, entry) {
        if (inst->op != SpvOpCopyMemory) continue;
        const uint32_t from = inst_arg(inst, 1), first = inst_arg(inst, 2);
        const uint32_t second = inst_arg(inst, first & SpvMemoryAccessAlignedMask ? 4 : 3);
        const uint32_t mask = (first | second) & SpvMemoryAccessVolatileMask;
        m->cursor = inst;
        const uint32_t value = emit(m, SpvOpLoad, module_pointee(m, from)->id, WORDS(from, mask));
        edit_replace(m, inst, SpvOpStore, WORDS(inst_arg(inst, 0), value, mask));
    }
}

static uint32_t load(struct module *m, const bool *marked, uint32_t pointer) {
    const struct inst *type = module_pointee(m, pointer);
    if (!marked[type->id]) return emit_load(m, pointer);
    const struct words parts = edit_parts(m, type);
    for (uint32_t i = 0; i < parts.count; i++) parts.items[i] = load(m, marked, emit_part_pointer(m, pointer, i));
    return emit(m, SpvOpCompositeConstruct, type->id, parts);
}

static void store(struct module *m, const bool *marked, uint32_t pointer, uint32_t value) {
    const struct inst *type = module_pointee(m, pointer);
    if (!marked[type->id]) {
        emit_store(m, pointer, value);
        return;
    }
    for (uint32_t i = 0, count = edit_parts(m, type).count; i < count; i++) {
        const uint32_t part = emit_part_pointer(m, pointer, i);
        store(m, marked, part, emit_extract(m, value, i));
    }
}

void split_accesses(struct module *m, const struct entry *entry, bool *marked) {
    EACH_CODE(inst, entry) {
        const uint32_t pointer = inst_arg(inst, 0);
        m->cursor = inst;
        if (derives_pointer(inst->op)) marked[inst->id] = marked[pointer];
        if (inst->op == SpvOpLoad && marked[pointer]) edit_result(m, inst, load(m, marked, pointer));
        if (inst->op != SpvOpStore || !marked[pointer]) continue;
        store(m, marked, pointer, inst_arg(inst, 1));
        edit_remove(m, inst);
    }
}
