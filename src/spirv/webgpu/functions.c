/* naga gives a texture or sampler parameter one type for all calls, and takes no pointer to shared memory. A browser
 * takes each texture that a function is ever given to meet each of its samplers. So such a function is copied for each
 * set of variables that it is called with, and the copy uses those itself. */
#include "spirv/harden/passes.h"
#include "spirv/webgpu/repairs.h"

#include <string.h>

/* The global variable that an argument comes from, and the sampler that OpSampledImage joined to it. Both may be 0. */
struct origin {
    uint32_t variable, sampler;
};

struct copy {
    uint32_t original, function;
    struct origin *origins; /* by parameter */
};

struct copying {
    struct module *m;
    uint32_t *new_ids; /* by the ids that were there before */
    struct copy *copies;
    uint32_t copy_count;
    size_t words; /* of all copies */
};

static bool stands_for_variable(struct module *m, const struct inst *parameter) {
    const struct inst *type = module_def(m, parameter->type);
    if (type->op != SpvOpTypePointer) return module_id(m, type->id)->handle;
    return storage_of(type) != SpvStorageClassFunction && storage_of(type) != SpvStorageClassPrivate;
}

static bool takes_variables(struct module *m, struct inst *function) {
    for (struct inst *parameter = function; (parameter = next_parameter(parameter));)
        if (stands_for_variable(m, parameter)) return true;
    return false;
}

static struct origin origin_of(struct module *m, uint32_t id) {
    const struct inst *inst = module_def(m, id);
    while (inst->op == SpvOpCopyObject) inst = module_def(m, inst_arg(inst, 0));
    return (struct origin){variable_of(m, id), inst->op == SpvOpSampledImage ? variable_of(m, inst_arg(inst, 1)) : 0};
}

/* A variable stands in for what is loaded from it too, since repair_images loads each anew where it is used. */
static void bind_parameters(const struct copying *c, struct inst *original, const struct origin *origins) {
    for (struct inst *parameter = original; (parameter = next_parameter(parameter)); origins++) {
        if (origins->sampler)
            c->new_ids[parameter->id] =
                emit(c->m, SpvOpSampledImage, parameter->type, WORDS(origins->variable, origins->sampler));
        else if (origins->variable) c->new_ids[parameter->id] = origins->variable;
    }
}

static struct inst *copy_inst(struct copying *c, const struct inst *inst) {
    struct module *m = c->m;
    struct inst own = *inst;
    own.id = c->new_ids[inst->id];
    if ((c->words += 1 + inst->count) > SPIRV_MAX_BYTES / WORD_BYTES)
        module_fail(m, SPIRV_UNSUPPORTED, "its functions are called with too many sets of textures; optimise it");
    struct inst *copy = module_insert(m, m->cursor, own);
    for (uint32_t i = 0; i < copy->count; i++)
        if (repair_is_id(copy, i) && c->new_ids[copy->args[i]] && module_def(m, copy->args[i])->op != SpvOpFunction)
            copy->args[i] = c->new_ids[copy->args[i]];
    return copy;
}

static uint32_t copy_function(struct copying *c, struct inst *original, const struct origin *origins) {
    struct module *m = c->m;
    struct words types = {module_alloc(m, module_def(m, inst_arg(original, 1))->count, sizeof(uint32_t)), 0};
    if (!types.items) return 0;
    struct inst *inst = original;
    for (; inst->op != SpvOpFunctionEnd; inst = inst->next)
        if (inst->id) c->new_ids[inst->id] = edit_new_id(m);
    m->cursor = &m->sections[SECTION_FUNCTIONS];
    struct inst *function = copy_inst(c, original);
    types.items[types.count++] = original->type;
    for (inst = original->next; inst->op != SpvOpLabel; inst = inst->next)
        if (inst->op == SpvOpFunctionParameter && !stands_for_variable(m, inst))
            types.items[types.count++] = copy_inst(c, inst)->type;
    edit_replace(m, function, SpvOpFunction,
                 WORDS(SpvFunctionControlMaskNone, edit_shared(m, SpvOpTypeFunction, 0, types)));
    copy_inst(c, inst);
    bind_parameters(c, original, origins);
    while (inst->op != SpvOpFunctionEnd) copy_inst(c, inst = inst->next);
    return function->id;
}

static uint32_t copy_for(struct copying *c, struct inst *original, struct origin *origins, size_t count) {
    for (const struct copy *copy = c->copies; copy != c->copies + c->copy_count; copy++)
        if (copy->original == original->id && memcmp(copy->origins, origins, count * sizeof *origins) == 0)
            return copy->function;
    if (c->copy_count == SPIRV_MAX_FUNCTIONS)
        return module_fail(c->m, SPIRV_UNSUPPORTED,
                           "its functions are called with too many sets of textures; optimise it");
    const uint32_t function = copy_function(c, original, origins);
    c->copies[c->copy_count++] = (struct copy){original->id, function, origins};
    return function;
}

static void redirect_call(struct copying *c, struct inst *call) {
    struct module *m = c->m;
    struct inst *callee = module_def(m, inst_arg(call, 0)), *parameter = callee;
    if (!takes_variables(m, callee)) return;
    struct origin *origins = module_alloc(m, call->count, sizeof *origins);
    uint32_t kept = 1;
    for (uint32_t i = 1; origins && i < call->count && (parameter = next_parameter(parameter)); i++) {
        if (stands_for_variable(m, parameter)) origins[i - 1] = origin_of(m, call->args[i]);
        else call->args[kept++] = call->args[i];
    }
    if (origins) call->args[0] = copy_for(c, callee, origins, call->count);
    call->count = kept;
}

void repair_functions(struct module *m, struct entry *entry) {
    bool needed = false, is_original = false;
    for (uint32_t i = 0; i < entry->function_count; i++) needed |= takes_variables(m, entry->functions[i]);
    if (!needed) return;
    struct copying c = {.m = m,
                        .new_ids = module_alloc(m, m->ids.count, sizeof *c.new_ids),
                        .copies = module_alloc(m, SPIRV_MAX_FUNCTIONS, sizeof *c.copies)};
    /* Copies are added at the end, so their own calls have their turn. */
    EACH_INST(inst, m, SECTION_FUNCTIONS) {
        if (m->failed) return;
        if (inst->op == SpvOpFunction) {
            is_original = takes_variables(m, inst);
            module_id(m, inst->id)->used = false;
        }
        if (inst->op == SpvOpFunctionCall && !is_original) redirect_call(&c, inst);
    }
    struct entry found;
    if (m->failed || !entry_find(m, NULL, &found)) return;
    *entry = found;
    isolate_entry(m, entry);
}
