#include "spirv/harden/harden.h"
#include "spirv/webgpu/repairs.h"

bool webgpu_reads_stores(const struct spirv_binding *is, bool in_any_format) {
    return in_any_format || is->format == SpvImageFormatR32f || is->format == SpvImageFormatR32i ||
           is->format == SpvImageFormatR32ui;
}

/* ---- What the steps share ---- */

const struct spirv_binding *repair_binding(const struct module *m, const struct inst *variable,
                                           const struct spirv_lowering *how) {
    return how
        ->bindings[module_decoration_value(m, variable->id, NO_MEMBER, SpvDecorationBinding, 0) / webgpu_binding(1)];
}

void repair_undecorate(struct module *m, const struct inst *type, SpvDecoration kind) {
    edit_undecorate(m, type->id, kind);
    for (uint32_t i = 0; type->op == SpvOpTypeStruct && i < type->count; i++) {
        struct inst *note = module_decoration(m, type->id, i, kind);
        if (note) note->op = SpvOpNop;
    }
}

struct inst *repair_point_before(struct inst *inst) {
    struct inst *before = inst->previous;
    while (before->op == SpvOpNop) before = before->previous;
    return before->op == SpvOpSelectionMerge || before->op == SpvOpLoopMerge ? before : inst;
}

bool repair_is_id(const struct inst *inst, uint32_t operand) {
    if (compares_depth(inst->op) || inst->op == SpvOpImageGather || inst->op == SpvOpImageWrite) return operand != 3;
    if (samples_image(inst->op) || inst->op == SpvOpImageFetch || inst->op == SpvOpImageRead) return operand != 2;
    switch (inst->op) {
    case SpvOpNop: return false;
    case SpvOpFunction:
    case SpvOpVariable: return operand > 0;
    case SpvOpArrayLength:
    case SpvOpCompositeExtract:
    case SpvOpLoad:
    case SpvOpSelectionMerge: return operand < 1;
    case SpvOpCompositeInsert:
    case SpvOpLoopMerge:
    case SpvOpStore:
    case SpvOpVectorShuffle: return operand < 2;
    case SpvOpBranchConditional: return operand < 3;
    case SpvOpExtInst: return operand != 1;
    case SpvOpSwitch: return operand == 0 || operand % 2 == 1;
    default: return true;
    }
}

/* ---- What naga has no use for, or cannot read ---- */

static void remove_section(struct module *m, enum section section) {
    EACH_INST(inst, m, section) inst->op = SpvOpNop;
}

static void remove_hints(struct module *m) {
    for (int section = SECTION_COUNT; section-- > SECTION_IMPORTS;) {
        EACH_INST(inst, m, section) {
            if (inst->op == SpvOpLine || inst->op == SpvOpNoLine || module_is_non_semantic(m, inst))
                edit_remove(m, inst);
        }
    }
    remove_section(m, SECTION_SOURCES);
    remove_section(m, SECTION_NAMES);
    remove_section(m, SECTION_EXTENSIONS);
    m->version = MAX(m->version, SPIRV_1_3); /* which has the storage class StorageBuffer */
    EACH_INST(inst, m, SECTION_CAPABILITIES) {
        if (inst_arg(inst, 0) == SpvCapabilityDemoteToHelperInvocation) edit_remove(m, inst);
    }
    EACH_INST(mode, m, SECTION_MODES) {
        const uint32_t kind = inst_arg(mode, 1);
        if (kind >= SpvExecutionModeDepthGreater && kind <= SpvExecutionModeDepthUnchanged) edit_remove(m, mode);
    }
}

/* naga checks a pointer's type even if nothing has it. */
static void remove_unused_pointer_types(struct module *m) {
    bool *used = module_alloc(m, m->ids.count, sizeof *used);
    if (!used) return;
    for (int section = SECTION_TYPES; section < SECTION_COUNT; section++) {
        EACH_INST(inst, m, section) {
            if (inst->op != SpvOpNop) used[inst->type] = true;
            if (inst->op == SpvOpFunction) used[inst_arg(inst, 1)] = true;
        }
    }
    EACH_INST(type, m, SECTION_TYPES) {
        if (type->op == SpvOpTypeFunction && !used[type->id]) edit_remove(m, type);
    }
    EACH_INST(type, m, SECTION_TYPES) {
        if (type->op == SpvOpTypePointer && !used[type->id]) edit_remove(m, type);
    }
}

/* ---- Statements that naga knows in another form ---- */

static uint32_t convert(struct module *m, uint32_t value, const struct inst *to) {
    if (module_type_of(m, value) == to) return value;
    const struct words parts = edit_parts(m, to);
    for (uint32_t i = 0; i < parts.count; i++)
        parts.items[i] = convert(m, emit_extract(m, value, i), module_part(m, to, i));
    return emit(m, SpvOpCompositeConstruct, to->id, parts);
}

static uint32_t choose(struct module *m, uint32_t condition, uint32_t a, uint32_t b) {
    const struct inst *type = module_type_of(m, a);
    if (!is_aggregate(type)) return emit(m, SpvOpSelect, type->id, WORDS(condition, a, b));
    const struct words parts = edit_parts(m, type);
    for (uint32_t i = 0; i < parts.count; i++) {
        const uint32_t of_a = emit_extract(m, a, i);
        parts.items[i] = choose(m, condition, of_a, emit_extract(m, b, i));
    }
    return emit(m, SpvOpCompositeConstruct, type->id, parts);
}

/* OpKill ends a block, which a call to it does not. */
static uint32_t add_discard(struct module *m, const struct entry *entry) {
    const uint32_t function = emit_procedure(m, entry);
    emit(m, SpvOpKill, 0, NO_WORDS);
    emit(m, SpvOpFunctionEnd, 0, NO_WORDS);
    return function;
}

static void repair_statements(struct module *m, const struct entry *entry) {
    uint32_t discard = 0;
    EACH_CODE(inst, entry) {
        if (inst->op == SpvOpDemoteToHelperInvocation && !discard) discard = add_discard(m, entry);
        m->cursor = inst;
        if (inst->op == SpvOpTerminateInvocation) {
            inst->op = SpvOpKill;
        } else if (inst->op == SpvOpDemoteToHelperInvocation) {
            emit(m, SpvOpFunctionCall, entry->functions[0]->type, WORDS(discard));
            edit_remove(m, inst);
        } else if (inst->op == SpvOpLoad || inst->op == SpvOpStore) {
            inst->count = inst->op == SpvOpLoad ? 1 : 2; /* naga cannot read an alignment, and heeds no other hint */
        } else if (inst->op == SpvOpSelect && is_aggregate(module_def(m, inst->type))) {
            edit_result(m, inst, choose(m, inst_arg(inst, 0), inst_arg(inst, 1), inst_arg(inst, 2)));
        } else if (inst->op == SpvOpCopyLogical) {
            edit_result(m, inst, convert(m, inst_arg(inst, 0), module_def(m, inst->type)));
        }
    }
}

static void repair(struct module *m, struct entry *entry, const void *how) {
    remove_hints(m);
    repair_functions(m, entry);
    if (m->failed) return;
    repair_statements(m, entry);
    repair_switches(m, entry);
    repair_arithmetic(m, entry);
    repair_blocks(m, entry, how);
    repair_atomics(m, entry);
    repair_images(m, entry, how);
    repair_infinities(m, entry);
    repair_interface(m, entry, how);
    repair_empty_structs(m, entry);
    check_repaired(m, entry, how);
    repair_scopes(m, entry);
    remove_unused_pointer_types(m);
}

bool spirv_lower(const pawl_allocator *heap, struct spirv_code code, const struct spirv_lowering *how,
                 struct spirv_code *out, struct spirv_error *error) {
    struct spirv_move moves[SPIRV_MAX_BINDINGS];
    for (uint32_t i = 0; i < how->binding_count; i++)
        moves[i] =
            (struct spirv_move){how->bindings[i]->slot, webgpu_group(how->bindings[i]->resource), webgpu_binding(i)};
    const struct spirv_hardening hardening = {.entry = how->interface->entry,
                                              .moves = moves,
                                              .move_count = how->binding_count,
                                              .for_naga = true,
                                              .becomes_wgsl = how->becomes_wgsl};
    struct spirv_code hardened;
    if (!spirv_harden(heap, code, &hardening, &hardened, error)) return false;
    const bool ok = edit_module(heap, hardened, NULL, repair, how, out, error);
    mem_free(heap, hardened.words);
    return ok;
}
