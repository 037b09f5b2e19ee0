#include "spirv/ir/split.h"

enum {
    ALIGNED = SpvMemoryAccessAlignedMask,
    AVAILABLE = SpvMemoryAccessMakePointerAvailableMask,
    VISIBLE = SpvMemoryAccessMakePointerVisibleMask,
    KEPT = SpvMemoryAccessVolatileMask | SpvMemoryAccessNonPrivatePointerMask | AVAILABLE | VISIBLE,
};

struct memory_access memory_access_at(const struct inst *inst, uint32_t at) {
    const uint32_t mask = inst_arg(inst, at), scopes = at + 1 + !!(mask & ALIGNED);
    return (struct memory_access){mask & KEPT, inst_arg(inst, scopes), inst_arg(inst, scopes + !!(mask & AVAILABLE))};
}

uint32_t emit_load_with(struct module *m, uint32_t pointer, struct memory_access access) {
    uint32_t args[] = {pointer, access.mask & ~(uint32_t)AVAILABLE, access.visible};
    return emit(m, SpvOpLoad, module_pointee(m, pointer)->id,
                (struct words){args, 1U + !!args[1] + !!(args[1] & VISIBLE)});
}

void emit_store_with(struct module *m, uint32_t pointer, uint32_t value, struct memory_access access) {
    uint32_t args[] = {pointer, value, access.mask & ~(uint32_t)VISIBLE, access.available};
    emit(m, SpvOpStore, 0, (struct words){args, 2U + !!args[2] + !!(args[2] & AVAILABLE)});
}

/* The source's memory operands follow the target's, or else are the same. */
void split_copies(struct module *m, const struct entry *entry) {
    EACH_CODE(inst, entry) {
        if (inst->op != SpvOpCopyMemory) continue;
        const uint32_t second = 3 + count_bits(inst_arg(inst, 2) & (ALIGNED | AVAILABLE | VISIBLE));
        m->cursor = inst;
        const uint32_t value =
            emit_load_with(m, inst_arg(inst, 1), memory_access_at(inst, second < inst->count ? second : 2));
        emit_store_with(m, inst_arg(inst, 0), value, memory_access_at(inst, 2));
        edit_remove(m, inst);
    }
}

void split_results(struct module *m, const struct entry *entry, SpvStorageClass storage) {
    EACH_CODE(inst, entry) {
        const uint32_t target = inst_arg(inst, 3);
        const struct inst *type = module_type_of(m, target);
        if (inst->op != SpvOpExtInst || module_is_non_semantic(m, inst) || type->op != SpvOpTypePointer ||
            storage_of(type) != storage)
            continue;
        inst->args[3] = edit_variable(m, SpvStorageClassPrivate, inst_arg(type, 1));
        m->cursor = inst->next;
        emit_store(m, target, emit_load(m, inst->args[3]));
    }
}

static uint32_t load(struct module *m, const bool *marked, uint32_t pointer, struct memory_access access) {
    const struct inst *type = module_pointee(m, pointer);
    if (!marked[type->id]) return emit_load_with(m, pointer, access);
    const struct words parts = edit_parts(m, type);
    for (uint32_t i = 0; i < parts.count; i++)
        parts.items[i] = load(m, marked, emit_part_pointer(m, pointer, i), access);
    return emit(m, SpvOpCompositeConstruct, type->id, parts);
}

static void store(struct module *m, const bool *marked, uint32_t pointer, uint32_t value, struct memory_access access) {
    const struct inst *type = module_pointee(m, pointer);
    if (!marked[type->id]) {
        emit_store_with(m, pointer, value, access);
        return;
    }
    for (uint32_t i = 0, count = edit_parts(m, type).count; i < count; i++) {
        const uint32_t part = emit_part_pointer(m, pointer, i);
        store(m, marked, part, emit_extract(m, value, i), access);
    }
}

void split_accesses(struct module *m, const struct entry *entry, bool *marked) {
    EACH_CODE(inst, entry) {
        const uint32_t pointer = inst_arg(inst, 0);
        m->cursor = inst;
        if (derives_pointer(inst->op)) marked[inst->id] = marked[pointer];
        if (inst->op == SpvOpLoad && marked[pointer])
            edit_result(m, inst, load(m, marked, pointer, memory_access_at(inst, 1)));
        if (inst->op != SpvOpStore || !marked[pointer]) continue;
        store(m, marked, pointer, inst_arg(inst, 1), memory_access_at(inst, 2));
        edit_remove(m, inst);
    }
}
