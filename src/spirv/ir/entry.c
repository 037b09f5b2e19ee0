#include "spirv/ir/entry.h"

#include "util/text.h"

#include <string.h>

struct operands handle_operands(struct module *m, const struct inst *inst) {
    uint32_t first = 0, end = 0;
    switch (inst->op) {
    case SpvOpLoad:
    case SpvOpStore:
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpArrayLength:
    case SpvOpImageTexelPointer:
    case SpvOpImageSparseFetch:
    case SpvOpCooperativeMatrixLoadKHR:
    case SpvOpCooperativeMatrixStoreKHR:
    case SpvOpCopyObject:
    case SpvOpCompositeExtract: end = 1; break;
    case SpvOpCopyMemory:
    case SpvOpSampledImage: end = 2; break;
    case SpvOpFunctionCall:
        first = 1;
        end = inst->count;
        break;
    case SpvOpExtInst:
        first = 2;
        end = module_is_non_semantic(m, inst) ? 0 : inst->count;
        break;
    default:
        end = is_atomic(inst->op) || (inst->op >= SpvOpImageSampleImplicitLod && inst->op <= SpvOpImageQuerySamples);
    }
    return (struct operands){first, MIN(end, inst->count)};
}

struct inst *next_parameter(struct inst *previous) {
    struct inst *inst = previous->next;
    while (inst->op == SpvOpLine || inst->op == SpvOpNoLine || inst->op == SpvOpNop) inst = inst->next;
    return inst->op == SpvOpFunctionParameter ? inst : NULL;
}

bool is_storage_buffer(struct module *m, const struct inst *variable) {
    const struct inst *block = module_element(m, module_pointee(m, variable->id));
    return storage_of(variable) == SpvStorageClassStorageBuffer ||
           (storage_of(variable) == SpvStorageClassUniform &&
            module_decoration(m, block->id, NO_MEMBER, SpvDecorationBufferBlock));
}

uint32_t variable_of(struct module *m, uint32_t id) {
    while (id && module_def(m, id)->op != SpvOpVariable) id = inst_arg(module_def(m, id), 0);
    return id;
}

uint32_t variable_slot(const struct module *m, const struct inst *variable) {
    if (storage_of(variable) == SpvStorageClassPushConstant) return SPIRV_SLOT_PUSH;
    uint32_t set = module_decoration_value(m, variable->id, NO_MEMBER, SpvDecorationDescriptorSet, UINT32_MAX);
    uint32_t binding = module_decoration_value(m, variable->id, NO_MEMBER, SpvDecorationBinding, UINT32_MAX);
    return set < SPIRV_MAX_SETS && binding <= SPIRV_MAX_BINDING ? set << 8 | binding : UINT32_MAX;
}

bool is_bound_at(const struct module *m, const struct inst *variable, uint32_t set, uint32_t binding) {
    return module_decoration_value(m, variable->id, NO_MEMBER, SpvDecorationDescriptorSet, ~set) == set &&
           module_decoration_value(m, variable->id, NO_MEMBER, SpvDecorationBinding, ~binding) == binding;
}

bool is_builtin(const struct module *m, uint32_t id, uint32_t member, SpvBuiltIn builtin) {
    return module_decoration_value(m, id, member, SpvDecorationBuiltIn, UINT32_MAX) == (uint32_t)builtin;
}

uint32_t builtin_variable(struct module *m, SpvStorageClass storage, SpvBuiltIn builtin, uint32_t *member) {
    *member = NO_MEMBER;
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (variable->op == SpvOpNop || storage_of(variable) != storage) continue;
        if (is_builtin(m, variable->id, NO_MEMBER, builtin)) return variable->id;
        const struct inst *type = module_pointee(m, variable->id);
        for (uint32_t i = 0; type->op == SpvOpTypeStruct && i < type->count; i++) {
            if (!is_builtin(m, type->id, i, builtin)) continue;
            *member = i;
            return variable->id;
        }
    }
    return 0;
}

static COLD void explain_choice(struct module *m, const char *name, uint32_t matches) {
    char names[200] = "";
    EACH_INST(inst, m, SECTION_ENTRIES)
        text_append(names, sizeof names, "%s\"%s\"", *names ? ", " : "", inst_string(inst, 2));
    if (!*names) module_fail(m, SPIRV_NO_ENTRY, "it has no entry point");
    else if (!name) module_fail(m, SPIRV_NO_ENTRY, "no entry point was named, and it has several: %s", names);
    else if (matches) module_fail(m, SPIRV_NO_ENTRY, "it has several entry points named \"%s\"", name);
    else module_fail(m, SPIRV_NO_ENTRY, "it has no entry point \"%s\", only %s", name, names);
}

static bool choose(struct module *m, const char *name, struct entry *out) {
    uint32_t matches = 0;
    EACH_INST(inst, m, SECTION_ENTRIES) {
        if (inst->op == SpvOpNop || (name && strcmp(name, inst_string(inst, 2)) != 0)) continue;
        out->declaration = inst;
        matches++;
    }
    if (matches != 1) {
        explain_choice(m, name, matches);
        return false;
    }
    name = inst_string(out->declaration, 2);
    out->first_variable = 3 + (uint32_t)(strlen(name) / sizeof(uint32_t));
    switch (inst_arg(out->declaration, 0)) {
    case SpvExecutionModelVertex: out->stage = SPIRV_VERTEX; return true;
    case SpvExecutionModelFragment: out->stage = SPIRV_FRAGMENT; return true;
    case SpvExecutionModelGLCompute: out->stage = SPIRV_COMPUTE; return true;
    default: return module_refuse(m, REFUSED_STAGE, "\"%s\" is of another stage", name);
    }
}

static struct inst *callee_of(struct module *m, const struct inst *inst) {
    struct inst *callee = inst->op == SpvOpFunctionCall ? module_def(m, inst_arg(inst, 0)) : NULL;
    return callee && callee->op == SpvOpFunction ? callee : NULL;
}

/* Lists the functions that are reached, and counts the calls of each. */
static void reach(struct module *m, struct entry *entry, uint32_t *calls) {
    module_id(m, entry->functions[0]->id)->used = true;
    EACH_CODE(inst, entry) {
        struct operands operands = handle_operands(m, inst);
        for (uint32_t i = operands.first; i < operands.end; i++)
            if (module_def(m, inst->args[i])->op == SpvOpVariable) module_id(m, inst->args[i])->used = true;
        struct inst *callee = callee_of(m, inst);
        if (!callee) continue;
        calls[callee->id]++;
        if (!module_id(m, callee->id)->used) entry->functions[entry->function_count++] = callee;
        module_id(m, callee->id)->used = true;
    }
}

/* Lists them again, each once its last caller has been listed. */
static bool sort_functions(struct module *m, struct entry *entry, uint32_t *calls) {
    uint32_t reached = entry->function_count;
    entry->function_count = calls[entry->functions[0]->id] ? 0 : 1;
    EACH_CODE(inst, entry) {
        struct inst *callee = callee_of(m, inst);
        if (callee && --calls[callee->id] == 0) entry->functions[entry->function_count++] = callee;
    }
    return entry->function_count == reached || module_fail(m, SPIRV_INVALID, "a function calls itself");
}

/* SPIRV-Tools refuses a function with too many parameters, but not one with too few. */
static bool has_all_parameters(struct module *m, const struct inst *function) {
    uint32_t count = 0;
    for (const struct inst *inst = function; inst->op != SpvOpLabel && inst->op != SpvOpFunctionEnd; inst = inst->next)
        count += inst->op == SpvOpFunctionParameter;
    return count + 1 == module_def(m, inst_arg(function, 1))->count ||
           module_fail(m, SPIRV_INVALID, "a function has fewer parameters than its type");
}

bool entry_find(struct module *m, const char *name, struct entry *out) {
    *out = (struct entry){.declaration = &m->none};
    if (!choose(m, name, out)) return false;
    struct inst *function = module_def(m, inst_arg(out->declaration, 1));
    if (function->op != SpvOpFunction) return module_fail(m, SPIRV_INVALID, "its entry point is not a function");
    size_t functions = 0;
    EACH_INST(inst, m, SECTION_FUNCTIONS) functions += inst->op == SpvOpFunction;
    out->functions = (struct inst **)module_alloc(m, functions, sizeof(struct inst *));
    uint32_t *calls = module_alloc(m, m->ids.count, sizeof *calls);
    if (!out->functions || !calls) return false;
    out->functions[out->function_count++] = function;
    reach(m, out, calls);
    for (uint32_t i = 0; i < out->function_count; i++)
        if (!has_all_parameters(m, out->functions[i])) return false;
    return sort_functions(m, out, calls);
}

/* The entry point's OpExecutionMode or OpExecutionModeId of this kind, or NULL. */
static struct inst *entry_mode(struct module *m, const struct entry *entry, SpvExecutionMode mode) {
    EACH_INST(inst, m, SECTION_MODES) {
        if (inst->op != SpvOpNop && inst_arg(inst, 0) == inst_arg(entry->declaration, 1) &&
            inst_arg(inst, 1) == (uint32_t)mode)
            return inst;
    }
    return NULL;
}

bool entry_workgroup(struct module *m, const struct entry *entry, uint32_t size[3]) {
    const struct inst *literals = entry_mode(m, entry, SpvExecutionModeLocalSize);
    const struct inst *ids = entry_mode(m, entry, SpvExecutionModeLocalSizeId);
    const struct module_id *builtin = NULL; /* overrides both modes */
    EACH_INST(inst, m, SECTION_TYPES) {
        if (inst->op != SpvOpNop && is_builtin(m, inst->id, NO_MEMBER, SpvBuiltInWorkgroupSize))
            builtin = module_id(m, inst->id);
    }
    for (uint32_t i = 0; i < 3; i++) {
        uint64_t value = 0;
        if (builtin) value = builtin->value ? builtin->value[i] : 0;
        else if (ids) module_constant(m, inst_arg(ids, 2 + i), &value);
        else if (literals) value = inst_arg(literals, 2 + i);
        if (!value || value > INT32_MAX)
            return module_fail(m, SPIRV_INVALID, "its workgroup's size in %c is not a positive number", "xyz"[i]);
        size[i] = (uint32_t)value;
    }
    return multiply_saturating((uint64_t)size[0] * size[1], size[2]) <= INT32_MAX ||
           module_fail(m, SPIRV_PAST_LIMIT, "its workgroup has more than %d invocations", INT32_MAX);
}

bool module_restricts(struct module *m) {
    EACH_INST(note, m, SECTION_DECORATIONS) {
        if (note->op != SpvOpNop && decoration_kind(note) == SpvDecorationRestrict) return true;
    }
    return false;
}
