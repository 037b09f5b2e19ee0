#include "spirv/passes.h"

/* The invocations of a workgroup share the work: for each member that is no array or struct, one loop runs over the
 * elements of all the arrays on the way to it. */
struct clearing {
    struct module *m;
    uint32_t block;              /* the label of the code so far */
    uint32_t invocation, stride; /* ids */
    uint32_t variable, depth;
    struct {
        uint32_t length; /* of an array; 0 for a struct */
        uint32_t member;
    } path[SPIRV_MAX_NESTING];
};

static void store_element(const struct clearing *c, uint32_t type, uint32_t element) {
    struct module *m = c->m;
    uint32_t word = edit_uint_type(m), chain[1 + SPIRV_MAX_NESTING] = {c->variable};
    for (uint32_t i = c->depth; i-- > 0;) {
        if (c->path[i].length) {
            uint32_t length = edit_uint(m, c->path[i].length);
            chain[1 + i] = emit(m, SpvOpUMod, word, WORDS(element, length));
            element = emit(m, SpvOpUDiv, word, WORDS(element, length));
        } else {
            chain[1 + i] = edit_uint(m, c->path[i].member);
        }
    }
    uint32_t pointer = c->depth ? emit_access(m, type, (struct words){chain, 1 + c->depth}) : c->variable;
    emit(m, SpvOpStore, 0, WORDS(pointer, edit_null(m, type)));
}

static void clear_elements(struct clearing *c, uint32_t type, uint32_t count) {
    struct module *m = c->m;
    uint32_t word = edit_uint_type(m), next = edit_new_id(m);
    uint32_t head = edit_new_id(m), body = edit_new_id(m), step = edit_new_id(m), end = edit_new_id(m);
    emit(m, SpvOpBranch, 0, WORDS(head));
    emit_as(m, head, SpvOpLabel, 0, NO_WORDS);
    uint32_t element = emit(m, SpvOpPhi, word, WORDS(c->invocation, c->block, next, step));
    uint32_t more = emit(m, SpvOpULessThan, edit_bool_type(m), WORDS(element, edit_uint(m, count)));
    emit(m, SpvOpLoopMerge, 0, WORDS(end, step, SpvLoopControlMaskNone));
    emit(m, SpvOpBranchConditional, 0, WORDS(more, body, end));
    emit_as(m, body, SpvOpLabel, 0, NO_WORDS);
    store_element(c, type, element);
    emit(m, SpvOpBranch, 0, WORDS(step));
    emit_as(m, step, SpvOpLabel, 0, NO_WORDS);
    emit_as(m, next, SpvOpIAdd, word, WORDS(element, c->stride));
    emit(m, SpvOpBranch, 0, WORDS(head));
    emit_as(m, end, SpvOpLabel, 0, NO_WORDS);
    c->block = end;
}

static void clear_type(struct clearing *c, const struct inst *type, uint64_t count) {
    struct module *m = c->m;
    bool array = type->op == SpvOpTypeArray;
    if (count > INT32_MAX) module_fail(m, SPIRV_PAST_LIMIT, "its workgroup memory has too many elements");
    if (m->failed) return;
    if ((!array && type->op != SpvOpTypeStruct) || c->depth == SPIRV_MAX_NESTING) {
        clear_elements(c, type->id, (uint32_t)count);
        return;
    }
    uint64_t length = array ? module_length(m, type) : 0;
    uint32_t level = c->depth++;
    for (uint32_t i = 0; i < (array ? 1 : type->count); i++) {
        c->path[level].length = (uint32_t)length;
        c->path[level].member = i;
        clear_type(c, module_part(m, type, i), array ? multiply_saturating(count, length) : count);
    }
    c->depth--;
}

static bool is_workgroup_memory(const struct inst *variable) {
    return variable->op == SpvOpVariable && storage_of(variable) == SpvStorageClassWorkgroup;
}

static void clear_workgroup(struct module *m, const struct entry *entry) {
    uint32_t size[3];
    if (!entry_workgroup(m, entry, size)) return;
    struct clearing c = {.m = m, .block = emit_prologue(m, entry)};
    c.invocation = emit_builtin(m, SpvBuiltInLocalInvocationIndex);
    c.stride = edit_uint(m, size[0] * size[1] * size[2]);
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (!is_workgroup_memory(variable)) continue;
        variable->count = 1; /* an initialiser, which can only be null, would need a feature of the device */
        c.variable = variable->id;
        clear_type(&c, module_pointee(m, variable->id), 1);
    }
    uint32_t scope = edit_uint(m, SpvScopeWorkgroup);
    uint32_t order = edit_uint(m, SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsWorkgroupMemoryMask);
    emit(m, SpvOpControlBarrier, 0, WORDS(scope, scope, order));
    emit_procedure_end(m);
}

/* Writing a built-in has effects of its own, such as turning off early depth tests. */
static bool wants_initialiser(struct module *m, const struct inst *variable) {
    SpvStorageClass storage = storage_of(variable);
    if (variable->op != SpvOpVariable || variable->count > 1) return false;
    if (storage != SpvStorageClassOutput)
        return storage == SpvStorageClassPrivate || storage == SpvStorageClassFunction;
    return !module_decoration(m, variable->id, NO_MEMBER, SpvDecorationBuiltIn) &&
           !module_decoration(m, module_pointee(m, variable->id)->id, 0, SpvDecorationBuiltIn);
}

static void initialise(struct module *m, struct inst *variable) {
    if (!wants_initialiser(m, variable)) return;
    uint32_t zero = edit_null(m, module_pointee(m, variable->id)->id);
    edit_replace(m, variable, SpvOpVariable, WORDS(storage_of(variable), zero));
}

/* An optimiser leaves these where a variable was read before it was written. */
static void define_undefined(struct module *m, struct inst *inst) {
    if (inst->op == SpvOpUndef) {
        inst->op = SpvOpNop;
        module_insert(m, &m->sections[SECTION_TYPES],
                      (struct inst){.op = SpvOpConstantNull, .type = inst->type, .id = inst->id});
    }
    for (uint32_t i = 2; inst->op == SpvOpVectorShuffle && i < inst->count; i++)
        if (inst->args[i] == UINT32_MAX) inst->args[i] = 0;
}

void zero_variables(struct module *m, const struct entry *entry) {
    EACH_INST(inst, m, SECTION_TYPES) {
        if (inst->op == SpvOpUndef && !module_id(m, inst->type)->handle) inst->op = SpvOpConstantNull;
    }
    EACH_INST(variable, m, SECTION_VARIABLES) initialise(m, variable);
    EACH_CODE(inst, entry) {
        initialise(m, inst);
        define_undefined(m, inst);
    }
}

void zero_workgroup(struct module *m, const struct entry *entry) {
    bool shares_memory = false;
    EACH_INST(variable, m, SECTION_VARIABLES) shares_memory |= is_workgroup_memory(variable);
    if (shares_memory) clear_workgroup(m, entry);
}
