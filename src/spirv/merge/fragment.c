/* Whatever stood for a merged texture (its variable, a load of that, a parameter) becomes the word that the vertex
 * shader passed on. The image and the sampler are taken from their tables right where an instruction needs them, since
 * that is where a driver has to see that they are not uniform. */
#include "spirv/merge/buffers.h"

enum { IMAGE_TABLE, SAMPLER_TABLE };

struct merged_id {
    uint32_t input;      /* of a merged variable: the one that holds its word */
    uint32_t stands_for; /* of a word: the type of the image, sampler or both that it replaces */
    uint32_t table;      /* of an image or sampler type: the variable that has its table */
    bool plain;          /* a parameter that some call gives what is not merged */
    bool non_uniform;    /* made from what a table gave */
};

struct merger {
    struct module *m;
    const struct spirv_merging *how;
    struct merged_id *ids;
    size_t id_count;
    uint32_t word;
    const struct inst *sampler_type;
};

static struct merged_id *merged(const struct merger *g, uint32_t id) { return &g->ids[id < g->id_count ? id : 0]; }

/* Each type of image sees the one table through a variable of its own. */
static uint32_t table_of(const struct merger *g, const struct inst *type) {
    struct module *m = g->m;
    uint32_t *table = &merged(g, type->id)->table;
    if (*table) return *table;
    edit_capability(m, SpvCapabilityShaderNonUniform);
    edit_capability(m, SpvCapabilityRuntimeDescriptorArray);
    edit_capability(m, SpvCapabilitySampledImageArrayNonUniformIndexing);
    edit_extension(m, "SPV_EXT_descriptor_indexing", SPIRV_1_5);
    uint32_t array = edit_append(m, SECTION_TYPES, SpvOpTypeRuntimeArray, 0, WORDS(type->id));
    *table = edit_variable(m, SpvStorageClassUniformConstant, array);
    edit_bind(m, *table, g->how->table_set, type->op == SpvOpTypeSampler ? SAMPLER_TABLE : IMAGE_TABLE);
    return *table;
}

static uint32_t look_up(const struct merger *g, const struct inst *type, uint32_t word) {
    struct module *m = g->m;
    uint32_t index =
        type->op == SpvOpTypeSampler
            ? emit(m, SpvOpShiftRightLogical, g->word, WORDS(word, edit_uint(m, SPIRV_SAMPLER_SHIFT)))
            : emit(m, SpvOpBitwiseAnd, g->word, WORDS(word, edit_uint(m, (1U << SPIRV_SAMPLER_SHIFT) - 1)));
    uint32_t pointer = emit_access(m, type->id, WORDS(table_of(g, type), edit_non_uniform(m, index)));
    return edit_non_uniform(m, emit_load(m, edit_non_uniform(m, pointer)));
}

static uint32_t materialise(const struct merger *g, uint32_t type_id, uint32_t word) {
    struct module *m = g->m;
    const struct inst *type = module_def(m, type_id);
    if (type->op != SpvOpTypeSampledImage) return look_up(g, type, word);
    uint32_t image = look_up(g, module_part(m, type, 0), word);
    uint32_t sampler = look_up(g, g->sampler_type, word);
    return edit_non_uniform(m, emit(m, SpvOpSampledImage, type_id, WORDS(image, sampler)));
}

/* Retypes a merged texture as its word. Its decorations go, since a low precision would cut the word short. */
static void become_word(const struct merger *g, struct inst *inst) {
    const struct inst *type = module_def(g->m, inst->type);
    merged(g, inst->id)->stands_for = type->op == SpvOpTypePointer ? inst_arg(type, 1) : type->id;
    inst->type = g->word;
    edit_remove_notes(g->m, inst->id);
}

/* The word for an operand that stands for a merged texture. */
static uint32_t word_of(const struct merger *g, uint32_t id) {
    return merged(g, id)->input ? emit_load(g->m, merged(g, id)->input) : id;
}

static void pass_arguments(const struct merger *g, struct inst *call) {
    struct inst *parameter = module_def(g->m, inst_arg(call, 0));
    for (uint32_t i = 1; i < call->count && (parameter = next_parameter(parameter)); i++) {
        const struct merged_id *from = merged(g, call->args[i]);
        struct merged_id *to = merged(g, parameter->id);
        if (from->stands_for && !to->stands_for) become_word(g, parameter);
        to->plain |= !from->stands_for;
        if ((to->plain && to->stands_for) || from->non_uniform)
            module_fail(g->m, SPIRV_UNSUPPORTED, "one parameter takes a merged texture and something else");
        call->args[i] = word_of(g, call->args[i]);
    }
}

/* All its callers have been seen, so its parameters have their new types. */
static void retype_function(struct module *m, struct inst *function) {
    const struct inst *old = module_def(m, inst_arg(function, 1));
    uint32_t *types = module_alloc(m, old->count + 1, sizeof *types), count = 0;
    if (!types) return;
    for (struct inst *inst = function; inst && count < old->count; inst = next_parameter(inst))
        types[count++] = inst->type;
    uint32_t type = edit_shared(m, SpvOpTypeFunction, 0, (struct words){types, count});
    edit_replace(m, function, SpvOpFunction, WORDS(inst_arg(function, 0), type));
}

static void rewrite_operand(const struct merger *g, struct inst *inst, uint32_t operand) {
    struct module *m = g->m;
    const struct merged_id *from = merged(g, inst->args[operand]);
    bool hands_on = inst->op == SpvOpLoad || inst->op == SpvOpCopyObject || inst->op == SpvOpImage;
    if (from->stands_for && hands_on) {
        edit_replace(m, inst, SpvOpCopyObject, WORDS(word_of(g, inst->args[operand])));
        become_word(g, inst);
        return;
    }
    bool reads_image = inst->op >= SpvOpSampledImage && inst->op <= SpvOpImageQuerySamples;
    if (from->stands_for && !reads_image)
        module_fail(m, SPIRV_UNSUPPORTED, "it gives a merged texture to an %s", opcode_name(inst->op));
    if (from->stands_for) inst->args[operand] = materialise(g, from->stands_for, inst->args[operand]);
    if ((from->stands_for || from->non_uniform) && module_id(m, inst->type)->handle)
        merged(g, edit_non_uniform(m, inst->id))->non_uniform = true;
}

static void rewrite(const struct merger *g, struct inst *inst) {
    g->m->cursor = inst;
    if (inst->op == SpvOpFunction) {
        retype_function(g->m, inst);
    } else if (inst->op == SpvOpFunctionCall) {
        pass_arguments(g, inst);
    } else {
        struct operands operands = handle_operands(g->m, inst);
        for (uint32_t i = operands.first; i < operands.end; i++) rewrite_operand(g, inst, i);
    }
}

static bool fits_tables(struct module *m, const struct inst *type) {
    if (type->op == SpvOpTypeSampledImage) type = module_part(m, type, 0);
    return type->op == SpvOpTypeSampler ||
           (type->op == SpvOpTypeImage && inst_arg(type, IMAGE_USE) == USED_WITH_SAMPLER);
}

/* In HLSL a combined sampler is two variables. */
static void merge_texture(const struct merger *g, const struct spirv_merged_texture *texture, uint32_t input) {
    struct module *m = g->m;
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (!is_bound_at(m, variable, texture->set, texture->binding)) continue;
        const struct inst *type = module_pointee(m, variable->id);
        if (!fits_tables(m, type))
            module_fail(m, SPIRV_UNSUPPORTED, "its binding %" PRIu32 " is not one sampled texture", texture->binding);
        *merged(g, variable->id) = (struct merged_id){.input = input, .stands_for = type->id};
        edit_remove(m, variable);
    }
}

static void merge_fragment(struct module *m, struct entry *entry, const void *how) {
    struct merger g = {.m = m, .how = how, .word = edit_uint_type(m)};
    g.sampler_type = module_def(m, edit_shared(m, SpvOpTypeSampler, 0, NO_WORDS));
    g.id_count = m->ids.count;
    g.ids = module_alloc(m, g.id_count, sizeof *g.ids);
    if (entry->stage != SPIRV_FRAGMENT) module_fail(m, SPIRV_UNSUPPORTED, "it is not a fragment shader");
    struct record_reader r;
    if (!g.ids || m->failed || !record_open(&r, m, entry, how)) return;
    for (size_t i = 0; i < g.how->texture_count; i++) {
        const struct spirv_merged_texture *texture = &g.how->textures[i];
        merge_texture(&g, texture, emit_kept(m, SpvStorageClassPrivate, record_word(&r, texture->at)));
    }
    merge_buffers(&r, entry);
    EACH_CODE(inst, entry) {
        if (!m->failed) rewrite(&g, inst);
    }
}

bool spirv_merge_fragment(const pawl_allocator *heap, struct spirv_code code, const struct spirv_merging *how,
                          struct spirv_code *out, struct spirv_error *error) {
    return edit_module(heap, code, NULL, merge_fragment, how, out, error);
}
