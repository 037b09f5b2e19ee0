/* A prologue reads the draw's record into private variables: the address of each block, and the value of each input.
 * The shader's own code then takes those in place of its uniform and input variables. */
#include "spirv/ir/edit.h"
#include "spirv/merge/merge.h"

enum { BLOCK_ALIGNMENT = 16, ADDRESS_BYTES = 8, COMPONENTS = 4 };

struct merged_id {
    uint32_t stand_in;  /* of a merged variable: the private one */
    uint32_t alignment; /* of a pointer into a merged block */
};

struct merger {
    struct module *m;
    const struct spirv_merging *how;
    struct merged_id *ids; /* for those that the module came with */
    size_t id_count;
    uint32_t word, address_type, words_pointer_type;
    uint32_t records[2], record_words; /* the halves of `records`, and a pointer there */
    uint32_t first_word;               /* of this draw's record */
};

static struct merged_id *merged(const struct merger *g, uint32_t id) { return &g->ids[id < g->id_count ? id : 0]; }

/* ---- The record ---- */

static void declare_addressing(struct merger *g) {
    struct module *m = g->m;
    edit_capability(m, SpvCapabilityDrawParameters);
    edit_extension(m, "SPV_KHR_shader_draw_parameters", SPIRV_1_3);
    edit_capability(m, SpvCapabilityPhysicalStorageBufferAddresses);
    edit_extension(m, "SPV_KHR_physical_storage_buffer", SPIRV_1_5);
    EACH_INST(model, m, SECTION_MEMORY_MODEL) {
        edit_replace(m, model, SpvOpMemoryModel, WORDS(SpvAddressingModelPhysicalStorageBuffer64, inst_arg(model, 1)));
    }
    g->word = edit_uint_type(m);
    g->address_type = edit_vector_type(m, g->word, 2);
    uint32_t block = edit_block_type(m, SpvDecorationBlock, edit_array_type(m, g->word, 0, WORD_BYTES));
    edit_decorate_member(m, block, 0, SpvDecorationNonWritable);
    g->words_pointer_type = edit_pointer_type(m, SpvStorageClassPhysicalStorageBuffer, block);
}

static uint32_t calculate(const struct merger *g, SpvOp op, uint32_t value, uint32_t literal) {
    return emit(g->m, op, g->word, WORDS(value, edit_uint(g->m, literal)));
}

static void find_record(struct merger *g) {
    struct module *m = g->m;
    uint32_t push =
        edit_variable(m, SpvStorageClassPushConstant, edit_block_type(m, SpvDecorationBlock, g->address_type));
    uint32_t address = emit_load(m, emit_part_pointer(m, push, 0));
    for (uint32_t i = 0; i < 2; i++) g->records[i] = emit(m, SpvOpCompositeExtract, g->word, WORDS(address, i));
    g->record_words = emit(m, SpvOpBitcast, g->words_pointer_type, WORDS(address));
    g->first_word = calculate(g, SpvOpIMul, emit_builtin(m, SpvBuiltInDrawIndex), g->how->record_size / WORD_BYTES);
}

static uint32_t load_word(const struct merger *g, uint32_t words, uint32_t index) {
    uint32_t pointer = emit_access(g->m, g->word, WORDS(words, edit_uint(g->m, 0), index));
    return emit(g->m, SpvOpLoad, g->word, WORDS(pointer, SpvMemoryAccessAlignedMask, WORD_BYTES));
}

static uint32_t record_word(const struct merger *g, uint32_t at) {
    return load_word(g, g->record_words, calculate(g, SpvOpIAdd, g->first_word, (SPIRV_ZERO_BYTES + at) / WORD_BYTES));
}

static uint32_t keep(const struct merger *g, SpvStorageClass storage, uint32_t value) {
    uint32_t variable = edit_variable(g->m, storage, module_def(g->m, value)->type);
    emit_store(g->m, variable, value);
    return variable;
}

/* ---- Inputs ---- */

static uint32_t attribute_is_inside(const struct merger *g, const struct spirv_merged_input *input, uint32_t index) {
    struct module *m = g->m;
    const uint32_t bytes = input->components * WORD_BYTES;
    uint32_t boolean = edit_bool_type(m), size = record_word(g, input->at + ADDRESS_BYTES);
    uint32_t first_fits = emit(m, SpvOpUGreaterThanEqual, boolean, WORDS(size, edit_uint(m, input->offset + bytes)));
    if (!input->stride) return first_fits;
    uint32_t last = calculate(g, SpvOpUDiv, calculate(g, SpvOpISub, size, input->offset + bytes), input->stride);
    return emit(m, SpvOpLogicalAnd, boolean,
                WORDS(first_fits, emit(m, SpvOpULessThanEqual, boolean, WORDS(index, last))));
}

/* An attribute past the end is loaded from the zeros before the records. */
static void fetch_words(const struct merger *g, const struct spirv_merged_input *input, uint32_t first, uint32_t count,
                        uint32_t *words) {
    struct module *m = g->m;
    uint32_t index = emit_builtin(m, input->per_instance ? SpvBuiltInInstanceIndex : SpvBuiltInVertexIndex);
    uint32_t inside = attribute_is_inside(g, input, index), halves[2];
    for (uint32_t i = 0; i < 2; i++)
        halves[i] =
            emit(m, SpvOpSelect, g->word, WORDS(inside, record_word(g, input->at + i * WORD_BYTES), g->records[i]));
    uint32_t address = emit(m, SpvOpCompositeConstruct, g->address_type, (struct words){halves, 2});
    uint32_t buffer = emit(m, SpvOpBitcast, g->words_pointer_type, WORDS(address));
    uint32_t vertex = calculate(g, SpvOpIMul, index, input->stride / WORD_BYTES);
    uint32_t attribute = calculate(g, SpvOpIAdd, vertex, input->offset / WORD_BYTES);
    uint32_t start = emit(m, SpvOpSelect, g->word, WORDS(inside, attribute, edit_uint(m, 0)));
    for (uint32_t i = 0; i < count; i++) words[i] = load_word(g, buffer, calculate(g, SpvOpIAdd, start, first + i));
}

static const struct spirv_merged_input *find_input(const struct merger *g, uint32_t location) {
    for (const struct spirv_merged_input *input = g->how->inputs; input != g->how->inputs + g->how->input_count;
         input++) {
        if (input->location != location) continue;
        bool in_range = input->components <= COMPONENTS && input->offset <= INT32_MAX;
        return in_range && (input->offset | input->stride) % WORD_BYTES == 0 ? input : NULL;
    }
    return NULL;
}

static uint32_t fetch_vector(const struct merger *g, struct inst *type, uint32_t location, uint32_t first_component) {
    struct module *m = g->m;
    const struct inst *scalar = module_scalar(m, type);
    const struct spirv_merged_input *input = find_input(g, location);
    uint32_t count = (uint32_t)MAX(module_length(m, type), 1), values[COMPONENTS] = {0};
    if (!input || !is_number_type(scalar) || scalar_bits(scalar) != 32 ||
        (uint64_t)first_component + count > input->components)
        return module_fail(m, SPIRV_UNSUPPORTED, "it cannot fetch its input at location %" PRIu32 " itself", location);
    fetch_words(g, input, first_component, count, values);
    for (uint32_t i = 0; i < count; i++) values[i] = emit_cast(m, scalar->id, values[i]);
    return type == scalar ? values[0] : emit(m, SpvOpCompositeConstruct, type->id, (struct words){values, count});
}

static uint32_t fetch_value(const struct merger *g, struct inst *type, uint32_t *location, uint32_t component) {
    struct module *m = g->m;
    if (type->op != SpvOpTypeArray && type->op != SpvOpTypeMatrix)
        return fetch_vector(g, type, (*location)++, component);
    uint32_t parts[SPIRV_MAX_LOCATIONS], count = (uint32_t)MIN(module_length(m, type), SPIRV_MAX_LOCATIONS);
    for (uint32_t i = 0; i < count && !m->failed; i++)
        parts[i] = fetch_value(g, module_part(m, type, 0), location, component);
    return m->failed ? 0 : emit(m, SpvOpCompositeConstruct, type->id, (struct words){parts, count});
}

static void merge_input(const struct merger *g, const struct inst *variable) {
    struct module *m = g->m;
    uint32_t location = module_decoration_value(m, variable->id, NO_MEMBER, SpvDecorationLocation, UINT32_MAX);
    uint32_t component = module_decoration_value(m, variable->id, NO_MEMBER, SpvDecorationComponent, 0);
    struct inst *type = module_pointee(m, variable->id);
    bool builtin = module_decoration(m, variable->id, NO_MEMBER, SpvDecorationBuiltIn) ||
                   module_decoration(m, type->id, 0, SpvDecorationBuiltIn);
    if (builtin) return;
    merged(g, variable->id)->stand_in = keep(g, SpvStorageClassPrivate, fetch_value(g, type, &location, component));
}

/* ---- Blocks ---- */

static void merge_block(const struct merger *g, const struct inst *variable) {
    struct module *m = g->m;
    for (size_t i = 0; i < g->how->block_count; i++) {
        const struct spirv_merged_block *block = &g->how->blocks[i];
        if (!is_bound_at(m, variable, block->set, block->binding)) continue;
        if (storage_of(variable) != SpvStorageClassUniform ||
            !module_decoration(m, module_pointee(m, variable->id)->id, NO_MEMBER, SpvDecorationBlock))
            module_fail(m, SPIRV_UNSUPPORTED, "its binding %" PRIu32 " is not one uniform block", block->binding);
        uint32_t low = record_word(g, block->at), high = record_word(g, block->at + WORD_BYTES);
        uint32_t address = emit(m, SpvOpCompositeConstruct, g->address_type, WORDS(low, high));
        *merged(g, variable->id) = (struct merged_id){keep(g, SpvStorageClassPrivate, address), BLOCK_ALIGNMENT};
    }
}

/* The largest power of two that divides every address which the chain can give. */
static uint32_t chain_alignment(struct module *m, const struct inst *chain, uint32_t alignment) {
    struct inst *type = module_pointee(m, inst_arg(chain, 0));
    uint32_t steps = alignment, column_stride = 0; /* 0 unless columns are known to be contiguous */
    for (uint32_t i = 1; i < chain->count; i++) {
        uint64_t index = 0;
        if (type->op == SpvOpTypeStruct) {
            module_constant(m, chain->args[i], &index);
            uint32_t member = (uint32_t)index;
            steps |= module_decoration_value(m, type->id, member, SpvDecorationOffset, 0);
            bool row_major = module_decoration(m, type->id, member, SpvDecorationRowMajor);
            column_stride = row_major ? 0 : module_decoration_value(m, type->id, member, SpvDecorationMatrixStride, 0);
        } else if (type->op == SpvOpTypeArray) {
            steps |= module_decoration_value(m, type->id, NO_MEMBER, SpvDecorationArrayStride, 0);
        } else {
            steps |=
                type->op == SpvOpTypeMatrix && column_stride ? column_stride : scalar_bits(module_scalar(m, type)) / 8;
        }
        type = module_part(m, type, index);
    }
    return (uint32_t)bit(lowest_bit(steps));
}

/* ---- The shader's own code ---- */

static uint32_t stand_in_pointer(const struct merger *g, uint32_t variable) {
    struct module *m = g->m;
    const struct merged_id *id = merged(g, variable);
    if (!id->alignment) return id->stand_in;
    uint32_t type = edit_pointer_type(m, SpvStorageClassPhysicalStorageBuffer, module_pointee(m, variable)->id);
    return emit(m, SpvOpBitcast, type, WORDS(emit_load(m, id->stand_in)));
}

static bool has_moved(const struct merger *g, uint32_t pointer) {
    return merged(g, pointer)->stand_in || merged(g, pointer)->alignment;
}

static void redirect(const struct merger *g, struct inst *inst, uint32_t operand) {
    struct module *m = g->m;
    uint32_t old = inst->args[operand], alignment = merged(g, old)->alignment;
    m->cursor = inst;
    uint32_t pointer = module_def(m, old)->op == SpvOpVariable ? stand_in_pointer(g, old) : old;
    inst->args[operand] = pointer;
    if (inst->op == SpvOpLoad) {
        edit_replace(m, inst, SpvOpLoad,
                     alignment ? WORDS(pointer, SpvMemoryAccessAlignedMask, alignment) : WORDS(pointer));
    } else if (derives_pointer(inst->op)) {
        edit_follow_base(m, inst);
        if (!alignment) merged(g, inst->id)->stand_in = inst->id;
        else merged(g, inst->id)->alignment = chain_alignment(m, inst, alignment);
    } else {
        module_fail(m, SPIRV_UNSUPPORTED, "it gives an input or a uniform block to an %s", opcode_name(inst->op));
    }
}

static bool can_merge(struct module *m, const struct entry *entry) {
    uint32_t member = NO_MEMBER, draw_index = builtin_variable(m, SpvStorageClassInput, SpvBuiltInDrawIndex, &member);
    if (entry->stage != SPIRV_VERTEX) return module_fail(m, SPIRV_UNSUPPORTED, "it is not a vertex shader");
    if (module_id(m, draw_index)->used) return module_fail(m, SPIRV_UNSUPPORTED, "it reads DrawIndex");
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (storage_of(variable) == SpvStorageClassPushConstant)
            return module_fail(m, SPIRV_UNSUPPORTED, "it has push constants");
    }
    return true;
}

static void read_record(struct merger *g, const struct entry *entry) {
    struct module *m = g->m;
    emit_prologue(m, entry);
    find_record(g);
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (variable->id >= g->id_count) break;
        if (is_resource(storage_of(variable))) merge_block(g, variable);
        if (storage_of(variable) == SpvStorageClassInput && g->how->input_count) merge_input(g, variable);
    }
    for (size_t i = 0; i < g->how->texture_count; i++) {
        uint32_t output = keep(g, SpvStorageClassOutput, record_word(g, g->how->textures[i].at));
        edit_decorate(m, output, SpvDecorationLocation, g->how->textures[i].location);
        edit_decorate(m, output, SpvDecorationFlat);
    }
    emit_function_end(m, 0);
}

static void merge_vertex(struct module *m, struct entry *entry, const void *how) {
    struct merger g = {
        .m = m, .how = how, .ids = module_alloc(m, m->ids.count, sizeof *g.ids), .id_count = m->ids.count};
    if (!g.ids || !can_merge(m, entry)) return;
    declare_addressing(&g);
    read_record(&g, entry);
    EACH_CODE(inst, entry) {
        struct operands operands = handle_operands(m, inst);
        for (uint32_t i = operands.first; i < operands.end && !m->failed; i++)
            if (has_moved(&g, inst->args[i])) redirect(&g, inst, i);
    }
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (has_moved(&g, variable->id)) edit_remove(m, variable);
    }
}

bool spirv_merge_vertex(const pawl_allocator *heap, struct spirv_code code, const struct spirv_merging *how,
                        struct spirv_code *out, struct spirv_error *error) {
    return edit_module(heap, code, NULL, merge_vertex, how, out, error);
}
