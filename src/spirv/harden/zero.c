#include "spirv/harden/passes.h"
#include "spirv/ir/sizes.h"
#include "spirv/ir/split.h"

/* ---- Loops ---- */

struct loop {
    uint32_t index, next;     /* values */
    uint32_t head, step, end; /* labels */
};

/* Counts from `first`, an id, up to `count`. `block` is the label of the code so far. */
static struct loop begin_loop(struct module *m, uint32_t block, uint32_t first, uint32_t count) {
    struct loop loop = {0};
    loop.next = edit_new_id(m);
    loop.head = edit_new_id(m);
    loop.step = edit_new_id(m);
    loop.end = edit_new_id(m);
    const uint32_t body = edit_new_id(m);
    emit(m, SpvOpBranch, 0, WORDS(loop.head));
    emit_as(m, loop.head, SpvOpLabel, 0, NO_WORDS);
    loop.index = emit(m, SpvOpPhi, edit_uint_type(m), WORDS(first, block, loop.next, loop.step));
    const uint32_t limit = edit_uint(m, count);
    const uint32_t more = emit(m, SpvOpULessThan, edit_bool_type(m), WORDS(loop.index, limit));
    emit(m, SpvOpLoopMerge, 0, WORDS(loop.end, loop.step, SpvLoopControlMaskNone));
    emit(m, SpvOpBranchConditional, 0, WORDS(more, body, loop.end));
    emit_as(m, body, SpvOpLabel, 0, NO_WORDS);
    return loop;
}

/* `stride` is an id. Returns the label of the code that follows. */
static uint32_t end_loop(struct module *m, struct loop loop, uint32_t stride) {
    emit(m, SpvOpBranch, 0, WORDS(loop.step));
    emit_as(m, loop.step, SpvOpLabel, 0, NO_WORDS);
    emit_as(m, loop.next, SpvOpIAdd, edit_uint_type(m), WORDS(loop.index, stride));
    emit(m, SpvOpBranch, 0, WORDS(loop.head));
    emit_as(m, loop.end, SpvOpLabel, 0, NO_WORDS);
    return loop.end;
}

/* ---- Workgroup memory ---- */

/* The invocations of a workgroup share the work: for each member that is no array or struct, one loop runs over the
 * elements of all the arrays on the way to it. */
struct clearing {
    struct module *m;
    uint32_t block;              /* the label of the code so far */
    uint32_t invocation, stride; /* ids */
    struct memory_access access;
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
    emit_store_with(m, pointer, edit_null(m, type), c->access);
}

static void clear_elements(struct clearing *c, uint32_t type, uint32_t count) {
    const struct loop loop = begin_loop(c->m, c->block, c->invocation, count);
    store_element(c, type, loop.index);
    c->block = end_loop(c->m, loop, c->stride);
}

static void clear_type(struct clearing *c, const struct inst *type, uint64_t count) {
    struct module *m = c->m;
    bool array = type->op == SpvOpTypeArray;
    if (count > INT32_MAX) module_fail(m, SPIRV_PAST_LIMIT, "its workgroup memory has too many elements");
    if (m->failed || is_address_type(type)) return;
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

void zero_workgroup(struct module *m, const struct entry *entry) {
    bool shares_memory = false;
    EACH_INST(variable, m, SECTION_VARIABLES) shares_memory |= is_workgroup_memory(variable);
    uint32_t size[3];
    if (!shares_memory || !entry_workgroup(m, entry, size)) return;
    struct clearing c = {.m = m, .block = emit_prologue(m, entry)};
    c.invocation = emit_builtin(m, SpvBuiltInLocalInvocationIndex);
    c.stride = edit_uint(m, size[0] * size[1] * size[2]);
    uint32_t order = SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsWorkgroupMemoryMask;
    if (module_has_capability(m, SpvCapabilityVulkanMemoryModel)) { /* where no write is shared unless it says so */
        c.access.mask = SpvMemoryAccessNonPrivatePointerMask;
        order |= SpvMemorySemanticsMakeAvailableMask | SpvMemorySemanticsMakeVisibleMask;
    }
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (!is_workgroup_memory(variable)) continue;
        variable->count = 1; /* an initialiser, which can only be null, would need a feature of the device */
        c.variable = variable->id;
        clear_type(&c, module_pointee(m, variable->id), 1);
    }
    uint32_t scope = edit_uint(m, SpvScopeWorkgroup);
    emit(m, SpvOpControlBarrier, 0, WORDS(scope, scope, edit_uint(m, order)));
    emit_function_end(m, 0);
}

/* ---- An invocation's own variables ---- */

/* Drivers turn an initialiser into a store for each element, and then take time by the square of their number. So only
 * small variables get one, and a few larger ones, which a loop's indices would keep out of registers. */
enum { SMALL_BYTES = 64, INITIALISER_BUDGET = 1024 };

struct zeroing {
    struct module *m;
    const struct type_size *sizes; /* NULL: every variable gets an initialiser */
    uint64_t budget;               /* bytes */
    uint32_t *clearers;            /* by pointer type: the function that clears such a local variable, or 0 */
};

/* Returns the label of the code that follows, given that of the code so far. Each turn of a loop clears SMALL_BYTES or
 * so, since lavapipe ends a shader's loops after 65,535 turns in all. */
static uint32_t clear(const struct zeroing *z, uint32_t block, uint32_t pointer) {
    struct module *m = z->m;
    const struct inst *type = module_pointee(m, pointer);
    const uint32_t length = (uint32_t)module_length(m, type);
    if (m->failed || is_address_type(type)) return block;
    if ((z->sizes[type->id].bytes <= SMALL_BYTES && !module_id(m, type->id)->address) ||
        (type->op != SpvOpTypeArray && type->op != SpvOpTypeStruct)) {
        emit_store(m, pointer, edit_null(m, type->id));
        return block;
    }
    if (type->op == SpvOpTypeStruct) {
        for (uint32_t i = 0; i < length; i++) block = clear(z, block, emit_part_pointer(m, pointer, i));
        return block;
    }
    const uint32_t element = inst_arg(type, 0), word = edit_uint_type(m);
    const uint32_t batch = (uint32_t)MIN(MAX(SMALL_BYTES / z->sizes[element].bytes, 1), length);
    const uint32_t batched = length - length % batch;
    const struct loop loop = begin_loop(m, block, edit_uint(m, 0), batched);
    block = m->cursor->previous->id;
    for (uint32_t i = 0; i < batch; i++) {
        const uint32_t index = i ? emit(m, SpvOpIAdd, word, WORDS(loop.index, edit_uint(m, i))) : loop.index;
        block = clear(z, block, emit_access(m, element, WORDS(pointer, index)));
    }
    block = end_loop(m, loop, edit_uint(m, batch));
    for (uint32_t i = batched; i < length; i++) block = clear(z, block, emit_part_pointer(m, pointer, i));
    return block;
}

/* The loops are in a function of their own, since a new block in the caller would change what its OpPhis refer to. */
static uint32_t clearer_of(struct zeroing *z, uint32_t void_type, uint32_t pointer_type) {
    struct module *m = z->m;
    if (z->clearers[pointer_type]) return z->clearers[pointer_type];
    z->clearers[pointer_type] = emit_function(m, SpvFunctionControlMaskNone, WORDS(void_type, pointer_type));
    clear(z, m->cursor->previous->id, z->clearers[pointer_type] + 1);
    emit_function_end(m, 0);
    return z->clearers[pointer_type];
}

/* Writing a built-in has effects of its own, such as turning off early depth tests. */
static bool wants_zero(struct module *m, const struct inst *variable) {
    SpvStorageClass storage = storage_of(variable);
    if (variable->op != SpvOpVariable || variable->count > 1) return false;
    if (storage != SpvStorageClassOutput)
        return storage == SpvStorageClassPrivate || storage == SpvStorageClassFunction;
    return !module_decoration(m, variable->id, NO_MEMBER, SpvDecorationBuiltIn) &&
           !module_decoration(m, module_pointee(m, variable->id)->id, 0, SpvDecorationBuiltIn);
}

/* Gives the variable an initialiser if it should have one. True if it is left for `clear`. */
static bool initialise(struct zeroing *z, struct inst *variable) {
    struct module *m = z->m;
    if (!wants_zero(m, variable)) return false;
    const uint32_t type = module_pointee(m, variable->id)->id;
    if (module_id(m, type)->address) return z->sizes && !is_address_type(module_def(m, type));
    const uint64_t bytes = z->sizes && storage_of(variable) != SpvStorageClassOutput ? z->sizes[type].bytes : 0;
    if (bytes > MAX(z->budget, SMALL_BYTES)) return true;
    if (bytes > SMALL_BYTES) z->budget -= bytes;
    edit_replace(m, variable, SpvOpVariable, WORDS(storage_of(variable), edit_null(m, type)));
    return false;
}

static void zero_globals(struct zeroing *z, const struct entry *entry) {
    uint32_t block = 0;
    EACH_INST(variable, z->m, SECTION_VARIABLES) {
        if (initialise(z, variable)) block = clear(z, block ? block : emit_prologue(z->m, entry), variable->id);
    }
    if (block) emit_function_end(z->m, 0);
}

static void zero_locals(struct zeroing *z, uint32_t void_type, struct inst *function) {
    struct inst *start = function_start(function);
    for (struct inst *inst = function; inst != start; inst = inst->next) {
        if (!initialise(z, inst)) continue;
        const uint32_t clearer = clearer_of(z, void_type, inst->type);
        z->m->cursor = start;
        emit(z->m, SpvOpFunctionCall, void_type, WORDS(clearer, inst->id));
    }
}

/* An optimiser leaves these where a variable was read before it was written. */
static void define_undefined(struct module *m, struct inst *inst) {
    if (inst->op == SpvOpUndef && !module_id(m, inst->type)->address) {
        inst->op = SpvOpNop;
        module_insert(m, &m->sections[SECTION_TYPES],
                      (struct inst){.op = SpvOpConstantNull, .type = inst->type, .id = inst->id});
    }
    for (uint32_t i = 2; inst->op == SpvOpVectorShuffle && i < inst->count; i++)
        if (inst->args[i] == UINT32_MAX) inst->args[i] = 0;
}

void zero_variables(struct module *m, const struct entry *entry, bool with_loops) {
    EACH_INST(inst, m, SECTION_TYPES) {
        if (inst->op == SpvOpUndef && !module_id(m, inst->type)->handle && !module_id(m, inst->type)->address)
            inst->op = SpvOpConstantNull;
    }
    EACH_CODE(inst, entry) define_undefined(m, inst);
    struct zeroing z = {m, with_loops ? sizes_measure(m) : NULL, INITIALISER_BUDGET, NULL};
    z.clearers = module_alloc(m, m->ids.count, sizeof *z.clearers);
    if (m->failed) return;
    zero_globals(&z, entry);
    for (uint32_t i = 0; i < entry->function_count; i++)
        zero_locals(&z, entry->functions[0]->type, entry->functions[i]);
}
