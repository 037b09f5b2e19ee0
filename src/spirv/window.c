#include "spirv/window.h"

#include "spirv/passes.h"
#include "spirv/place.h"

#include <string.h>

enum { MAX_MOVED_WORDS = 1 << 14, MAX_WORDS_IN_ALL = 1 << 18 }; /* by one load or store, and by all of them */

struct window {
    uint32_t row, words;  /* its place in the table, and its new variable */
    uint32_t load, store; /* functions, made on first need */
};

/* What an id points into. */
struct pointer {
    struct window *window; /* NULL outside them */
    struct place place;
};

struct windower {
    struct module *m;
    const struct spirv_windowing *how;
    struct pointer *pointers;
    size_t id_count;
    uint32_t word, table;
    uint64_t moved_words;
};

static struct pointer *pointer_of(const struct windower *w, uint32_t id) {
    return &w->pointers[id < w->id_count ? id : 0];
}

/* ---- Declarations ---- */

static uint32_t make_table(struct module *m, const struct spirv_windowing *how) {
    uint32_t row = edit_vector_type(m, edit_uint_type(m), 4);
    uint32_t rows = edit_array_type(m, row, how->window_count, sizeof(struct spirv_window_row));
    uint32_t table = edit_variable(m, SpvStorageClassUniform, edit_block_type(m, SpvDecorationBlock, rows));
    edit_bind(m, table, how->table_set, 0);
    return table;
}

static bool is_decorated(struct module *m, uint32_t variable, SpvDecoration kind) {
    const struct inst *block = module_element(m, module_pointee(m, variable));
    for (uint32_t i = 0; i < block->count; i++)
        if (module_decoration(m, block->id, i, kind)) return true;
    return module_decoration(m, variable, NO_MEMBER, kind);
}

static uint32_t make_words(struct module *m, uint32_t old, const struct spirv_window *window) {
    const bool modern = m->version >= SPIRV_1_3;
    uint32_t array = edit_array_type(m, edit_uint_type(m), 0, WORD_BYTES);
    uint32_t block = edit_block_type(m, modern ? SpvDecorationBlock : SpvDecorationBufferBlock, array);
    if (!window->writes) edit_decorate_member(m, block, 0, SpvDecorationNonWritable);
    if (is_decorated(m, old, SpvDecorationCoherent)) edit_decorate_member(m, block, 0, SpvDecorationCoherent);
    if (is_decorated(m, old, SpvDecorationVolatile)) edit_decorate_member(m, block, 0, SpvDecorationVolatile);
    uint32_t words = edit_variable(m, modern ? SpvStorageClassStorageBuffer : SpvStorageClassUniform, block);
    edit_bind(m, words, window->set, window->binding);
    return words;
}

static void start_block(const struct windower *w, struct inst *variable) {
    struct module *m = w->m;
    struct pointer *pointer = pointer_of(w, variable->id);
    *pointer = (struct pointer){.place.type = module_pointee(m, variable->id)};
    for (uint32_t row = 0; row < w->how->window_count; row++) {
        const struct spirv_window *window = &w->how->windows[row];
        if (!is_bound_at(m, variable, window->set, window->binding)) continue;
        if (!(pointer->window = module_alloc(m, 1, sizeof *pointer->window))) return;
        *pointer->window = (struct window){.row = row, .words = make_words(m, variable->id, window)};
        edit_remove(m, variable);
        return;
    }
}

/* ---- Functions that reach one word ---- */

enum { ROW_FIRST_WORD, ROW_WORDS };

static uint32_t emit_row(const struct windower *w, const struct window *window, uint32_t field) {
    struct module *m = w->m;
    return emit_load(
        m, emit_access(m, w->word, WORDS(w->table, edit_uint(m, 0), edit_uint(m, window->row), edit_uint(m, field))));
}

/* One that takes an index and `values` more words, and returns a word. */
struct accessor {
    struct inst *resume;
    uint32_t id, entry, values[2];
    uint32_t inside, position; /* whether the index is in the window, and where it then lies in the buffer */
};

static struct accessor begin_accessor(const struct windower *w, const struct window *window, uint32_t values) {
    struct module *m = w->m;
    struct accessor a = {.resume = m->cursor};
    uint32_t types[] = {w->word, w->word, w->word, w->word};
    uint32_t type = edit_shared(m, SpvOpTypeFunction, 0, (struct words){types, 2 + values});
    m->cursor = &m->sections[SECTION_FUNCTIONS];
    a.id = emit(m, SpvOpFunction, w->word, WORDS(SpvFunctionControlInlineMask, type));
    uint32_t index = emit(m, SpvOpFunctionParameter, w->word, NO_WORDS);
    for (uint32_t i = 0; i < values; i++) a.values[i] = emit(m, SpvOpFunctionParameter, w->word, NO_WORDS);
    a.entry = emit(m, SpvOpLabel, 0, NO_WORDS);
    a.inside = emit(m, SpvOpULessThan, edit_bool_type(m), WORDS(index, emit_row(w, window, ROW_WORDS)));
    a.position = emit(m, SpvOpIAdd, w->word, WORDS(index, emit_row(w, window, ROW_FIRST_WORD)));
    return a;
}

static uint32_t end_accessor(struct module *m, const struct accessor *a, uint32_t result) {
    emit(m, SpvOpReturnValue, 0, WORDS(result));
    emit(m, SpvOpFunctionEnd, 0, NO_WORDS);
    m->cursor = a->resume;
    return a->id;
}

static uint32_t make_load(const struct windower *w, const struct window *window) {
    struct module *m = w->m;
    const uint32_t zero = edit_uint(m, 0);
    const struct accessor a = begin_accessor(w, window, 0);
    uint32_t position = emit(m, SpvOpSelect, w->word, WORDS(a.inside, a.position, zero));
    uint32_t value = emit_load(m, emit_access(m, w->word, WORDS(window->words, zero, position)));
    return end_accessor(m, &a, emit(m, SpvOpSelect, w->word, WORDS(a.inside, value, zero)));
}

static bool gives_nothing(SpvOp op) { return op == SpvOpStore || op == SpvOpAtomicStore; }

/* Does `op` to the word, if it is in the window. Its operands are the pointer, the constants, then the values. */
static uint32_t make_change(const struct windower *w, const struct window *window, SpvOp op, struct words constants,
                            uint32_t values) {
    struct module *m = w->m;
    const uint32_t zero = edit_uint(m, 0), then = edit_new_id(m), after = edit_new_id(m);
    const struct accessor a = begin_accessor(w, window, values);
    emit(m, SpvOpSelectionMerge, 0, WORDS(after, SpvSelectionControlMaskNone));
    emit(m, SpvOpBranchConditional, 0, WORDS(a.inside, then, after));
    emit_as(m, then, SpvOpLabel, 0, NO_WORDS);
    uint32_t operands[6] = {emit_access(m, w->word, WORDS(window->words, zero, a.position))}, count = 1;
    for (uint32_t i = 0; i < constants.count; i++) operands[count++] = constants.items[i];
    for (uint32_t i = 0; i < values; i++) operands[count++] = a.values[i];
    uint32_t result = emit(m, op, gives_nothing(op) ? 0 : w->word, (struct words){operands, count});
    emit(m, SpvOpBranch, 0, WORDS(after));
    emit_as(m, after, SpvOpLabel, 0, NO_WORDS);
    return end_accessor(m, &a, result ? emit(m, SpvOpPhi, w->word, WORDS(result, then, zero, a.entry)) : zero);
}

/* ---- Loads and stores ---- */

static void follow_pointer(const struct windower *w, struct inst *inst) {
    struct pointer pointer = *pointer_of(w, inst_arg(inst, 0));
    pointer.place = emit_place_chain(w->m, pointer.place, inst);
    edit_remove(w->m, inst);
    *pointer_of(w, inst->id) = pointer;
}

static uint32_t load_word(const struct windower *w, struct window *window, const struct place *place, uint32_t word) {
    if (!window->load) window->load = make_load(w, window);
    return emit(w->m, SpvOpFunctionCall, w->word, WORDS(window->load, emit_place_index(w->m, place, word)));
}

static uint32_t load_value(const struct windower *w, struct window *window, const struct place *place) {
    struct module *m = w->m;
    if (is_number_type(place->type)) {
        uint32_t bits = load_word(w, window, place, 0);
        if (scalar_bits(place->type) == 64) {
            const uint32_t high = load_word(w, window, place, 1);
            bits = emit(m, SpvOpCompositeConstruct, edit_vector_type(m, w->word, 2), WORDS(bits, high));
        }
        return emit_cast(m, place->type->id, bits);
    }
    const uint32_t count = (uint32_t)module_length(m, place->type);
    uint32_t *parts = module_alloc(m, count, sizeof *parts);
    for (uint32_t i = 0; i < count && !m->failed; i++) {
        const struct place part = place_part(m, place, i);
        parts[i] = load_value(w, window, &part);
    }
    return m->failed ? 0 : emit(m, SpvOpCompositeConstruct, place->type->id, (struct words){parts, count});
}

static void store_word(const struct windower *w, struct window *window, uint32_t index, uint32_t value) {
    if (!window->store) window->store = make_change(w, window, SpvOpStore, NO_WORDS, 1);
    emit(w->m, SpvOpFunctionCall, w->word, WORDS(window->store, index, value));
}

static void store_value(const struct windower *w, struct window *window, const struct place *place, uint32_t value) {
    struct module *m = w->m;
    if (!is_number_type(place->type)) {
        for (uint32_t i = 0; i < module_length(m, place->type) && !m->failed; i++) {
            const struct place part = place_part(m, place, i);
            store_value(w, window, &part, emit(m, SpvOpCompositeExtract, part.type->id, WORDS(value, i)));
        }
        return;
    }
    const bool wide = scalar_bits(place->type) == 64;
    const uint32_t bits = emit_cast(m, wide ? edit_vector_type(m, w->word, 2) : w->word, value);
    for (uint32_t i = 0; i < 1U + wide; i++) {
        const uint32_t word = wide ? emit(m, SpvOpCompositeExtract, w->word, WORDS(bits, i)) : bits;
        store_word(w, window, emit_place_index(m, place, i), word);
    }
}

/* Stops counting once past the limit. An empty struct takes code too, and counts as a word. */
static uint64_t count_words(struct module *m, const struct inst *type) {
    if (is_number_type(type)) return scalar_bits(type) / 32;
    if (type->op != SpvOpTypeStruct)
        return MIN(module_length(m, type), UINT32_MAX) * MIN(count_words(m, module_part(m, type, 0)), UINT32_MAX);
    uint64_t words = 0;
    for (uint32_t i = 0; i < type->count && words <= MAX_MOVED_WORDS; i++)
        words += count_words(m, module_part(m, type, i));
    return MAX(words, 1);
}

static bool count_move(struct windower *w, uint32_t pointer) {
    const uint64_t words = count_words(w->m, module_pointee(w->m, pointer));
    w->moved_words += words;
    if (words <= MAX_MOVED_WORDS && w->moved_words <= MAX_WORDS_IN_ALL) return true;
    return module_fail(w->m, SPIRV_PAST_LIMIT,
                       "it loads or stores more than 64 KiB of a buffer at once, or 1 MiB in all");
}

/* A load, a store, or a copy, which is both. */
static void rewrite_move(struct windower *w, struct inst *inst) {
    struct module *m = w->m;
    const uint32_t to_id = inst->op == SpvOpLoad ? 0 : inst_arg(inst, 0);
    const uint32_t from_id = inst->op == SpvOpStore ? 0 : inst_arg(inst, inst->op == SpvOpCopyMemory);
    const struct pointer *to = pointer_of(w, to_id), *from = pointer_of(w, from_id);
    if ((!to->window && !from->window) || !count_move(w, inst_arg(inst, 0))) return;
    const uint32_t value = !from_id       ? inst_arg(inst, 1)
                           : from->window ? load_value(w, from->window, &from->place)
                                          : emit_load(m, from_id);
    if (to->window) {
        store_value(w, to->window, &to->place, value);
        edit_remove(m, inst);
    } else if (to_id) {
        edit_replace(m, inst, SpvOpStore, WORDS(to_id, value));
    } else {
        edit_replace(m, inst, SpvOpCopyObject, WORDS(value));
    }
}

static void rewrite_atomic(const struct windower *w, struct inst *inst, const struct pointer *pointer) {
    struct module *m = w->m;
    const uint32_t constants = inst->op == SpvOpAtomicCompareExchange ? 3 : 2;
    const uint32_t values = MIN(inst->count - 1 - constants, 2);
    uint32_t call[4] = {make_change(w, pointer->window, inst->op, (struct words){inst->args + 1, constants}, values),
                        emit_place_index(m, &pointer->place, 0)};
    for (uint32_t i = 0; i < values; i++) call[2 + i] = emit_cast(m, w->word, inst->args[1 + constants + i]);
    const uint32_t result = emit(m, SpvOpFunctionCall, w->word, (struct words){call, 2 + values});
    if (gives_nothing(inst->op)) edit_remove(m, inst);
    else edit_replace(m, inst, SpvOpCopyObject, WORDS(emit_cast(m, inst->type, result)));
}

static void rewrite_length(const struct windower *w, struct inst *inst, const struct pointer *block) {
    struct module *m = w->m;
    const struct place array = place_part(m, &block->place, inst_arg(inst, 1));
    const uint32_t words = emit_row(w, block->window, ROW_WORDS), start = edit_uint(m, array.fixed);
    const uint32_t end = emit(m, SpvOpSelect, w->word,
                              WORDS(emit(m, SpvOpULessThan, edit_bool_type(m), WORDS(words, start)), start, words));
    edit_replace(m, inst, SpvOpUDiv,
                 WORDS(emit(m, SpvOpISub, w->word, WORDS(end, start)), edit_uint(m, place_stride(m, &array))));
}

/* Modf and Frexp store through their last operand. */
static void rewrite_result_pointer(const struct windower *w, struct inst *inst, const struct pointer *pointer) {
    const uint32_t stand_in = edit_variable(w->m, SpvStorageClassPrivate, pointer->place.type->id);
    inst->args[3] = stand_in;
    w->m->cursor = inst->next;
    store_value(w, pointer->window, &pointer->place, emit_load(w->m, stand_in));
}

static void rewrite(struct windower *w, struct inst *inst) {
    const struct pointer *first = pointer_of(w, inst_arg(inst, 0));
    w->m->cursor = inst;
    if (is_access_chain(inst->op) || inst->op == SpvOpCopyObject) {
        if (first->window) follow_pointer(w, inst);
    } else if (inst->op == SpvOpLoad || inst->op == SpvOpStore || inst->op == SpvOpCopyMemory) {
        rewrite_move(w, inst);
    } else if (is_atomic(inst->op) && first->window) {
        rewrite_atomic(w, inst, first);
    } else if (inst->op == SpvOpArrayLength && first->window) {
        rewrite_length(w, inst, first);
    } else if (inst->op == SpvOpExtInst && !module_is_non_semantic(w->m, inst)) {
        const struct pointer *last = pointer_of(w, inst_arg(inst, 3));
        if (last->window) rewrite_result_pointer(w, inst, last);
    }
}

/* ---- The module ---- */

/* What is left over from compilers that aim higher, once no block has the newer storage class. */
static void drop_newer_words(struct module *m) {
    for (int section = 0; section < SECTION_COUNT; section++) {
        EACH_INST(inst, m, section) {
            const bool pointer = inst->op == SpvOpTypePointer && storage_of(inst) == SpvStorageClassStorageBuffer;
            const bool extension =
                inst->op == SpvOpExtension && strcmp(inst_string(inst, 0), "SPV_KHR_storage_buffer_storage_class") == 0;
            if (pointer || extension) edit_remove(m, inst);
        }
    }
}

static void window_module(struct module *m, struct entry *entry, const void *how) {
    struct windower w = {.m = m, .how = how, .word = edit_uint_type(m), .id_count = m->ids.count};
    if (!(w.pointers = module_alloc(m, w.id_count, sizeof *w.pointers))) return;
    if (w.how->for_vulkan_1_0) m->version = SPIRV_1_0;
    EACH_INST(variable, m, SECTION_VARIABLES) {
        const SpvStorageClass storage = storage_of(variable);
        if (variable->id < w.id_count && (storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer))
            start_block(&w, variable);
    }
    if (w.how->window_count) w.table = make_table(m, how);
    EACH_CODE(inst, entry) {
        if (!m->failed) rewrite(&w, inst);
    }
    if (w.how->for_vulkan_1_0) drop_newer_words(m);
}

bool spirv_window(const pawl_allocator *heap, struct spirv_code code, const struct spirv_windowing *how,
                  struct spirv_code *out, struct spirv_error *error) {
    if (!edit_module(heap, code, NULL, window_module, how, out, error)) return false;
    if (!how->for_vulkan_1_0 || spirv_fits_vulkan_1_0(*out, error)) return true;
    mem_free(heap, out->words);
    *out = (struct spirv_code){0};
    return false;
}
