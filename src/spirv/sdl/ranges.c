#include "spirv/sdl/ranges.h"

#include "spirv/ir/sizes.h"
#include "spirv/ir/split.h"
#include "spirv/ir/words.h"
#include "spirv/load/load.h"

struct block {
    uint32_t variable;
    uint32_t load, store; /* functions, made on first need */
};

struct ranger {
    struct module *m;
    const struct spirv_ranging *how;
    struct block *blocks; /* in the order of the table's rows */
    uint32_t word, table;
    bool is_narrow; /* it has numbers of 8 or 16 bits, so it reaches a word that the range ends in */
};

static struct block *find_block(const struct ranger *r, uint32_t variable) {
    for (uint32_t row = 0; variable && row < r->how->block_count; row++)
        if (r->blocks[row].variable == variable) return &r->blocks[row];
    return NULL;
}

/* ---- Declarations ---- */

static uint32_t add_table(struct module *m, const struct spirv_ranging *how) {
    uint32_t row = edit_vector_type(m, edit_uint_type(m), 4);
    uint32_t rows = edit_array_type(m, row, how->block_count, sizeof(struct spirv_range));
    return edit_uniform_block(m, rows, how->table_set, 0);
}

static bool is_decorated(struct module *m, uint32_t variable, SpvDecoration kind) {
    const struct inst *block = module_element(m, module_pointee(m, variable));
    for (uint32_t i = 0; i < block->count; i++)
        if (module_decoration(m, block->id, i, kind)) return true;
    return module_decoration(m, variable, NO_MEMBER, kind);
}

/* Returns the type of a pointer to a new block of words. */
static uint32_t add_words_type(struct module *m, const struct spirv_ranged_block *is) {
    const bool modern = m->version >= SPIRV_1_3;
    uint32_t array = edit_array_type(m, edit_uint_type(m), 0, WORD_BYTES);
    uint32_t block = edit_block_type(m, modern ? SpvDecorationBlock : SpvDecorationBufferBlock, array);
    if (!is->writes) edit_decorate_member(m, block, 0, SpvDecorationNonWritable);
    return edit_pointer_type(m, modern ? SpvStorageClassStorageBuffer : SpvStorageClassUniform, block);
}

static void move_qualifiers(struct module *m, uint32_t variable, uint32_t words_type,
                            const struct spirv_ranged_block *is) {
    static const SpvDecoration kinds[] = {SpvDecorationCoherent, SpvDecorationVolatile};
    const uint32_t block = inst_arg(module_def(m, words_type), 1);
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (is_decorated(m, variable, kinds[i]) && !module_decoration(m, block, 0, kinds[i]))
            edit_decorate_member(m, block, 0, kinds[i]);
    const bool is_aliased = module_decoration(m, variable, NO_MEMBER, SpvDecorationAliased);
    edit_remove_notes(m, variable);
    if (is_aliased) edit_decorate(m, variable, SpvDecorationAliased);
    edit_bind(m, variable, is->set, is->binding);
}

/* ---- Functions that reach one word. Each takes an index within the range, and returns a word. ---- */

enum { FIRST_WORD, WORD_COUNT, BYTE_COUNT };

static uint32_t emit_range(const struct ranger *r, const struct block *block, uint32_t field) {
    const uint32_t row = emit_part_pointer(r->m, emit_part_pointer(r->m, r->table, 0), (uint32_t)(block - r->blocks));
    return emit_load(r->m, emit_part_pointer(r->m, row, field));
}

struct accessor {
    uint32_t id, first_label;
    uint32_t inside, position; /* whether the index is in the range, and where it then lies in the buffer */
};

static uint32_t emit_word_count(const struct ranger *r, const struct block *block) {
    if (!r->is_narrow) return emit_range(r, block, WORD_COUNT);
    const uint32_t padded =
        emit_binary(r->m, SpvOpIAdd, emit_range(r, block, BYTE_COUNT), edit_uint(r->m, WORD_BYTES - 1));
    return emit_binary(r->m, SpvOpUDiv, padded, edit_uint(r->m, WORD_BYTES));
}

/* Returns from an accessor, with zeros for the bytes past the range: they may be what another buffer left. */
static void end_accessor(const struct ranger *r, const struct block *block, uint32_t index, uint32_t value) {
    struct module *m = r->m;
    if (r->is_narrow) {
        const uint32_t rest = emit_binary(m, SpvOpUMod, emit_range(r, block, BYTE_COUNT), edit_uint(m, WORD_BYTES));
        const uint32_t part = emit(m, SpvOpBitFieldUExtract, r->word,
                                   WORDS(value, edit_uint(m, 0), emit_binary(m, SpvOpIMul, rest, edit_uint(m, 8))));
        const uint32_t is_whole =
            emit(m, SpvOpULessThan, edit_bool_type(m), WORDS(index, emit_range(r, block, WORD_COUNT)));
        value = emit(m, SpvOpSelect, r->word, WORDS(is_whole, value, part));
    }
    emit_function_end(m, value);
}

static struct accessor begin_accessor(const struct ranger *r, const struct block *block, uint32_t values) {
    struct module *m = r->m;
    uint32_t signature[] = {r->word, r->word, r->word, r->word};
    struct accessor a = {.id = emit_function(m, SpvFunctionControlInlineMask, (struct words){signature, 2 + values})};
    a.first_label = m->cursor->previous->id;
    a.inside = emit(m, SpvOpULessThan, edit_bool_type(m), WORDS(a.id + 1, emit_word_count(r, block)));
    a.position = emit_binary(m, SpvOpIAdd, a.id + 1, emit_range(r, block, FIRST_WORD));
    return a;
}

static uint32_t add_load(const struct ranger *r, const struct block *block) {
    struct module *m = r->m;
    const uint32_t zero = edit_uint(m, 0);
    const struct accessor a = begin_accessor(r, block, 0);
    uint32_t position = emit(m, SpvOpSelect, r->word, WORDS(a.inside, a.position, zero));
    uint32_t value = emit_load(m, emit_access(m, r->word, WORDS(block->variable, zero, position)));
    end_accessor(r, block, a.id + 1, emit(m, SpvOpSelect, r->word, WORDS(a.inside, value, zero)));
    return a.id;
}

/* Does what `like` does if the word is in the range. Its `values` operands from `first` on become parameters. */
static uint32_t add_access(const struct ranger *r, const struct block *block, const struct inst *like, uint32_t first,
                           uint32_t values) {
    struct module *m = r->m;
    const uint32_t zero = edit_uint(m, 0), then = edit_new_id(m), after = edit_new_id(m);
    const struct accessor a = begin_accessor(r, block, values);
    emit(m, SpvOpSelectionMerge, 0, WORDS(after, SpvSelectionControlMaskNone));
    emit(m, SpvOpBranchConditional, 0, WORDS(a.inside, then, after));
    emit_as(m, then, SpvOpLabel, 0, NO_WORDS);
    uint32_t operands[6] = {emit_access(m, r->word, WORDS(block->variable, zero, a.position))}, count = 1;
    for (; count < like->count; count++) operands[count] = like->args[count];
    for (uint32_t i = 0; i < values; i++) operands[first + i] = a.id + 2 + i;
    uint32_t result = emit(m, like->op, like->type, (struct words){operands, count});
    emit(m, SpvOpBranch, 0, WORDS(after));
    emit_as(m, after, SpvOpLabel, 0, NO_WORDS);
    end_accessor(r, block, a.id + 1,
                 result ? emit(m, SpvOpPhi, r->word, WORDS(result, then, zero, a.first_label)) : zero);
    return a.id;
}

/* ---- The shader's own code ---- */

static void call_accessor(const struct ranger *r, struct inst *inst, struct inst *chain, struct block *block) {
    struct module *m = r->m;
    const uint32_t first = is_atomic(inst->op) ? first_atomic_value(inst->op) : 1;
    const uint32_t values = is_atomic(inst->op) ? inst->count - first : inst->op == SpvOpStore;
    const bool is_plain = inst->count == 1 + values; /* with no scope and no memory operands */
    uint32_t own = 0, *function = !is_plain ? &own : inst->op == SpvOpLoad ? &block->load : &block->store;
    if (!*function)
        *function = function == &block->load ? add_load(r, block) : add_access(r, block, inst, first, values);
    uint32_t call[] = {*function, inst_arg(chain, 2), inst_arg(inst, first), inst_arg(inst, first + 1)};
    m->cursor = inst;
    const uint32_t result = emit(m, SpvOpFunctionCall, r->word, (struct words){call, 2 + values});
    if (inst->type) edit_result(m, inst, result);
    else edit_remove(m, inst);
    edit_remove(m, chain);
}

static void keep_in_range(const struct ranger *r, struct inst *inst) {
    struct inst *pointer = module_def(r->m, inst_arg(inst, 0));
    struct block *block = find_block(r, is_access_chain(pointer->op) ? inst_arg(pointer, 0) : pointer->id);
    if (!block || r->m->failed) return;
    r->m->cursor = inst;
    if (inst->op == SpvOpArrayLength) edit_result(r->m, inst, emit_range(r, block, BYTE_COUNT));
    else if (inst->op == SpvOpLoad || inst->op == SpvOpStore || is_atomic(inst->op))
        call_accessor(r, inst, pointer, block);
}

static bool points_into_buffer(struct module *m, uint32_t id) {
    return module_type_of(m, id)->op == SpvOpTypePointer && is_buffer(storage_of(module_type_of(m, id)));
}

/* Refuses a load or store that would take a driver too long to compile word by word. */
static void check_access(struct module *m, struct inst *inst, const struct type_size *sizes) {
    const bool moves = (inst->op == SpvOpLoad || inst->op == SpvOpStore) && points_into_buffer(m, inst->args[0]);
    if (moves && sizes[module_pointee(m, inst->args[0])->id].bytes > 64 * KIB)
        module_fail(m, SPIRV_PAST_LIMIT, "it loads or stores more than 64 KiB of a buffer at once");
}

/* SPIR-V 1.0 lacks the class StorageBuffer, and no variable has it any more. */
static void drop_storage_buffer_class(struct module *m) {
    edit_remove_extension(m, "SPV_KHR_storage_buffer_storage_class");
    EACH_INST(type, m, SECTION_TYPES) {
        if (type->op == SpvOpTypePointer && storage_of(type) == SpvStorageClassStorageBuffer) edit_remove(m, type);
    }
}

static void add_ranges(struct module *m, struct entry *entry, const void *ranging) {
    const struct spirv_ranging *how = ranging;
    const struct type_size *sizes = sizes_measure(m);
    EACH_CODE(inst, entry) {
        if (!m->failed) check_access(m, inst, sizes);
    }
    split_results(m, entry, SpvStorageClassUniform);
    split_results(m, entry, SpvStorageClassStorageBuffer);
    struct ranger r = {m, how, module_alloc(m, how->block_count, sizeof *r.blocks), .word = edit_uint_type(m)};
    uint32_t *new_types = module_alloc(m, m->ids.count, sizeof *new_types);
    if (m->failed) return;
    EACH_INST(type, m, SECTION_TYPES) r.is_narrow |= is_number_type(type) && scalar_bits(type) < 32;
    if (how->for_vulkan_1_0) m->version = SPIRV_1_0;
    EACH_INST(variable, m, SECTION_VARIABLES) {
        for (uint32_t row = 0; row < how->block_count && is_buffer(storage_of(variable)); row++) {
            if (!is_bound_at(m, variable, how->blocks[row].set, how->blocks[row].binding)) continue;
            struct block *block = &r.blocks[row];
            if (!block->variable) block->variable = variable->id;
            new_types[variable->id] =
                block->variable == variable->id ? add_words_type(m, &how->blocks[row]) : new_types[block->variable];
            move_qualifiers(m, variable->id, new_types[variable->id], &how->blocks[row]);
        }
    }
    access_by_words(m, entry, new_types, 1);
    if (how->block_count) r.table = add_table(m, how);
    EACH_CODE(inst, entry) keep_in_range(&r, inst);
    if (how->for_vulkan_1_0) drop_storage_buffer_class(m);
}

bool spirv_add_ranges(const pawl_allocator *heap, struct spirv_code code, const struct spirv_ranging *how,
                      struct spirv_code *out, struct spirv_error *error) {
    if (!edit_module(heap, code, NULL, add_ranges, how, out, error)) return false;
    if (!how->for_vulkan_1_0 || spirv_fits_vulkan_1_0(*out, error)) return true;
    mem_free(heap, out->words);
    *out = (struct spirv_code){0};
    return false;
}
