#include "spirv/harden/harden.h"

#include "spirv/harden/passes.h"
#include "spirv/ir/split.h"

#include <string.h>

static void remove_unused(struct module *m, const struct entry *entry) {
    bool *listed = module_alloc(m, m->ids.count, sizeof *listed);
    if (!listed) return;
    for (uint32_t i = entry->first_variable; i < entry->declaration->count; i++) {
        const struct inst *variable = module_def(m, entry->declaration->args[i]);
        listed[variable->id] = is_stage_io(storage_of(variable));
    }
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (!module_id(m, variable->id)->used && !listed[variable->id]) edit_remove(m, variable);
    }
    bool unused = false;
    EACH_INST(inst, m, SECTION_FUNCTIONS) {
        SpvOp op = inst->op;
        if (op == SpvOpFunction) unused = !module_id(m, inst->id)->used;
        if (unused) edit_remove(m, inst);
        if (op == SpvOpFunctionEnd) unused = false;
    }
}

void isolate_entry(struct module *m, const struct entry *entry) {
    EACH_INST(inst, m, SECTION_ENTRIES) {
        if (inst != entry->declaration) edit_remove(m, inst);
    }
    EACH_INST(mode, m, SECTION_MODES) {
        if (inst_arg(mode, 0) != entry->functions[0]->id) edit_remove(m, mode);
    }
    remove_unused(m, entry);
}

static void rename_entry(struct module *m, struct entry *entry) {
    struct words args = edit_string(m, 2, "main");
    for (uint32_t i = 0; i < MIN(args.count, 2); i++) args.items[i] = inst_arg(entry->declaration, i);
    edit_replace(m, entry->declaration, SpvOpEntryPoint, args);
    entry->first_variable = args.count;
}

/* A driver would need extensions for the semantics and counters that HLSL compilers record. */
static void remove_tool_notes(struct module *m) {
    EACH_INST(inst, m, SECTION_EXTENSIONS) {
        if (is_tool_extension(inst_string(inst, 0))) edit_remove(m, inst);
    }
    EACH_INST(note, m, SECTION_DECORATIONS) {
        SpvDecoration kind = decoration_kind(note);
        if (kind == SpvDecorationCounterBuffer || kind == SpvDecorationUserSemantic ||
            kind == SpvDecorationUserTypeGOOGLE)
            edit_remove(m, note);
    }
}

/* Only the copy of a shader that is instrumented prints. */
static void remove_prints(struct module *m) {
    for (int section = SECTION_DEBUG_INFO; section <= SECTION_FUNCTIONS; section++) {
        EACH_INST(inst, m, section) {
            if (module_is_of_set(m, inst, SPIRV_PRINT_SET)) edit_remove(m, inst);
        }
    }
    bool has_other_sets = false;
    EACH_INST(set, m, SECTION_IMPORTS) {
        if (strcmp(inst_string(set, 0), SPIRV_PRINT_SET) == 0) edit_remove(m, set);
        has_other_sets |= module_is_non_semantic(m, set);
    }
    if (!has_other_sets) edit_remove_extension(m, "SPV_KHR_non_semantic_info");
}

static void mark_aliased(struct module *m, uint32_t variable) {
    edit_undecorate(m, variable, SpvDecorationRestrict);
    if (!module_decoration(m, variable, NO_MEMBER, SpvDecorationAliased))
        edit_decorate(m, variable, SpvDecorationAliased);
}

/* `buffers` holds, for each move, the last buffer that it has moved. */
static void move_binding(struct module *m, const struct inst *variable, const struct spirv_hardening *how,
                         uint32_t *buffers) {
    uint32_t slot = variable_slot(m, variable);
    for (size_t i = 0; i < how->move_count; i++) {
        if (how->moves[i].slot != slot) continue;
        edit_bind(m, variable->id, how->moves[i].set, how->moves[i].binding);
        if (buffers[i]) {
            mark_aliased(m, buffers[i]);
            mark_aliased(m, variable->id);
        }
        if (is_buffer(storage_of(variable))) buffers[i] = variable->id;
        if (how->read_only & bit((uint32_t)i) &&
            !module_decoration(m, variable->id, NO_MEMBER, SpvDecorationNonWritable))
            edit_decorate(m, variable->id, SpvDecorationNonWritable);
        return;
    }
    module_fail(m, SPIRV_INVALID, "no set and binding were given for its binding at slot %" PRIu32, slot);
}

/* A dispatch may read and write one range through two slots, and a driver may assume otherwise unless it is told. */
static void let_storage_alias(struct module *m) {
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (variable->op == SpvOpVariable && is_storage_buffer(m, variable)) mark_aliased(m, variable->id);
    }
}

static void turn_push_to_uniform(struct module *m) {
    for (int section = SECTION_TYPES; section <= SECTION_VARIABLES; section++) {
        EACH_INST(inst, m, section) {
            if ((inst->op == SpvOpTypePointer || inst->op == SpvOpVariable) &&
                storage_of(inst) == SpvStorageClassPushConstant)
                inst->args[0] = SpvStorageClassUniform;
        }
    }
    edit_replace_capability(m, SpvCapabilityStoragePushConstant8, SpvCapabilityUniformAndStorageBuffer8BitAccess);
    edit_replace_capability(m, SpvCapabilityStoragePushConstant16, SpvCapabilityUniformAndStorageBuffer16BitAccess);
}

/* No texture is sparse, so every texel is resident. */
static void lower_sparse_fetches(struct module *m, const struct entry *entry) {
    edit_replace_capability(m, SpvCapabilityStorageImageMultisample, SpvCapabilityShader);
    if (!edit_replace_capability(m, SpvCapabilitySparseResidency, SpvCapabilityShader)) return;
    EACH_CODE(inst, entry) {
        if (inst->op == SpvOpImageSparseTexelsResident) edit_result(m, inst, edit_constant(m, inst->type, true));
        if (inst->op != SpvOpImageSparseFetch) continue;
        const struct inst *pair = module_def(m, inst->type);
        m->cursor = inst;
        const uint32_t texel = emit(m, SpvOpImageFetch, inst_arg(pair, 1), (struct words){inst->args, inst->count});
        edit_replace(m, inst, SpvOpCompositeConstruct, WORDS(edit_null(m, inst_arg(pair, 0)), texel));
    }
}

static bool is_dropped(struct module *m, const struct inst *variable, uint32_t dropped) {
    if (variable->op != SpvOpVariable || storage_of(variable) != SpvStorageClassOutput) return false;
    uint64_t first = module_decoration_value(m, variable->id, NO_MEMBER, SpvDecorationLocation, SPIRV_MAX_LOCATIONS);
    const struct inst *type = module_pointee(m, variable->id);
    uint64_t count = 1;
    for (; type->op == SpvOpTypeArray || type->op == SpvOpTypeMatrix; type = module_part(m, type, 0))
        count *= module_length(m, type);
    return type->op != SpvOpTypeStruct && first + count <= SPIRV_MAX_LOCATIONS &&
           has_all(dropped, (bit((uint32_t)count) - 1) << first);
}

/* The code may read an output back, so it stays, as a private variable. */
static void drop_outputs(struct module *m, const struct entry *entry, uint32_t dropped) {
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (!is_dropped(m, variable, dropped)) continue;
        edit_storage(m, variable, SpvStorageClassPrivate);
        edit_remove_notes(m, variable->id);
    }
    edit_follow_bases(m, entry);
}

/* Written first, so that the shader's own writes win. */
static void write_point_size(struct module *m, const struct entry *entry) {
    const uint32_t type = edit_float_type(m);
    emit_prologue(m, entry);
    const uint32_t pointer = emit_builtin_pointer(m, SpvStorageClassOutput, SpvBuiltInPointSize, type);
    emit_store(m, pointer, edit_constant(m, type, FLOAT_ONE));
    emit_function_end(m, 0);
}

/* A low precision would let the driver round what a variable holds in one module and not in another. */
static void make_invariant(struct module *m) {
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (variable->op != SpvOpVariable) continue;
        edit_undecorate(m, variable->id, SpvDecorationRelaxedPrecision);
        if (storage_of(variable) != SpvStorageClassOutput) continue;
        const struct inst *type = module_pointee(m, variable->id);
        if (module_decoration(m, variable->id, NO_MEMBER, SpvDecorationInvariant)) continue;
        if (!module_decoration(m, type->id, NO_MEMBER, SpvDecorationBlock)) {
            edit_decorate(m, variable->id, SpvDecorationInvariant);
            continue;
        }
        for (uint32_t member = 0; member < type->count; member++)
            if (!module_decoration(m, type->id, member, SpvDecorationInvariant))
                edit_decorate_member(m, type->id, member, SpvDecorationInvariant);
    }
}

static void harden(struct module *m, struct entry *entry, const void *hardening) {
    const struct spirv_hardening *how = hardening;
    isolate_entry(m, entry);
    rename_entry(m, entry);
    remove_tool_notes(m);
    remove_prints(m);
    fold_constants(m, entry);
    split_copies(m, entry);
    lower_sparse_fetches(m, entry);
    lower_texel_buffers(m, entry);
    uint32_t buffers[SPIRV_MAX_BINDINGS] = {0};
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (variable->op != SpvOpNop && is_resource(storage_of(variable))) move_binding(m, variable, how, buffers);
    }
    if (entry->stage == SPIRV_COMPUTE && !how->for_naga && !module_restricts(m)) let_storage_alias(m);
    turn_push_to_uniform(m);
    lower_rotations(m, entry);
    widen_io(m, entry);
    open_trailing_arrays(m, entry);
    if (how->dropped_outputs) drop_outputs(m, entry, how->dropped_outputs);
    if (how->becomes_wgsl) clamp_block_indices(m, entry);
    else clamp_indices(m, entry);
    guard_matrices(m, entry);
    zero_variables(m, entry, !how->for_naga);
    if (!how->becomes_wgsl) zero_workgroup(m, entry);
    if (how->point_size && entry->stage == SPIRV_VERTEX) write_point_size(m, entry);
    if (how->invariant) make_invariant(m);
}

bool spirv_harden(const pawl_allocator *heap, struct spirv_code code, const struct spirv_hardening *how,
                  struct spirv_code *out, struct spirv_error *error) {
    return edit_module(heap, code, how->entry, harden, how, out, error);
}
