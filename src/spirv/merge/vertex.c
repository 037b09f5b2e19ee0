/* A prologue reads the draw's record, fetches the index and the attributes where the hardware does not, and passes on
 * what the fragment shader needs. */
#include "spirv/merge/buffers.h"
#include "spirv/merge/inputs.h"

enum { SIZE_AT = 2, BYTE_BITS = 8, WORD_SHIFT = 2 };

/* ---- Indices ---- */

/* Takes a built-in that the code reads out of the interface, so that it can get another value. Else NULL. */
static struct inst *take_builtin(struct module *m, SpvBuiltIn builtin) {
    uint32_t member = NO_MEMBER, variable = builtin_variable(m, SpvStorageClassInput, builtin, &member);
    if (!module_id(m, variable)->used) return NULL;
    if (member != NO_MEMBER) module_fail(m, SPIRV_UNSUPPORTED, "it reads a built-in from a block");
    edit_remove_notes(m, variable);
    return module_def(m, variable);
}

static void give_builtin(struct module *m, struct inst *variable, uint32_t value) {
    if (variable) replace_input(m, variable, emit_cast(m, module_pointee(m, variable->id)->id, value));
}

/* Returns the vertex's number. */
static uint32_t fetch_index(struct record_reader *r) {
    struct module *m = r->m;
    struct inst *own_index = take_builtin(m, SpvBuiltInVertexIndex), *own_base = take_builtin(m, SpvBuiltInBaseVertex);
    const uint32_t shift = record_word(r, r->how->indices_at + SPIRV_INDICES_SHIFT);
    const uint32_t byte = emit_binary(m, SpvOpShiftLeftLogical, emit_builtin(m, SpvBuiltInVertexIndex), shift);
    const uint32_t address = record_address(r, r->how->indices_at + SPIRV_INDICES_ADDRESS);
    const uint32_t word = emit_word_at(r, address, emit_with_literal(m, SpvOpShiftRightLogical, byte, WORD_SHIFT));
    const uint32_t first_bit =
        emit_with_literal(m, SpvOpIMul, emit_with_literal(m, SpvOpBitwiseAnd, byte, WORD_BYTES - 1), BYTE_BITS);
    const uint32_t bits = emit_binary(m, SpvOpShiftLeftLogical, edit_uint(m, BYTE_BITS), shift);
    const uint32_t index = emit(m, SpvOpBitFieldUExtract, r->word, WORDS(word, first_bit, bits));
    const uint32_t base = record_word(r, SPIRV_BASE_VERTEX_AT), vertex = emit_binary(m, SpvOpIAdd, index, base);
    give_builtin(m, own_index, vertex);
    give_builtin(m, own_base, base);
    return vertex;
}

/* ---- Attributes ---- */

static uint32_t attribute_is_inside(struct record_reader *r, const struct spirv_merged_input *input, uint32_t index) {
    struct module *m = r->m;
    const uint32_t end = input->offset + input->bytes;
    const uint32_t boolean = edit_bool_type(m), size = record_word(r, input->at + SIZE_AT);
    const uint32_t first_fits = emit(m, SpvOpUGreaterThanEqual, boolean, WORDS(size, edit_uint(m, end)));
    if (!input->stride) return first_fits;
    const uint32_t last = emit_with_literal(m, SpvOpUDiv, emit_with_literal(m, SpvOpISub, size, end), input->stride);
    return emit_binary(m, SpvOpLogicalAnd, first_fits, emit(m, SpvOpULessThanEqual, boolean, WORDS(index, last)));
}

/* An attribute past the end is loaded from the zeros. */
static void fetch_attribute(struct record_reader *r, const struct spirv_merged_input *input, uint32_t index,
                            uint32_t *words) {
    struct module *m = r->m;
    const uint32_t inside = attribute_is_inside(r, input, index);
    const uint32_t address = emit_address_choice(r, inside, record_address(r, input->at), r->zeros);
    const uint32_t vertex = emit_with_literal(m, SpvOpIMul, index, input->stride / WORD_BYTES);
    const uint32_t attribute = emit_with_literal(m, SpvOpIAdd, vertex, input->offset / WORD_BYTES);
    const uint32_t start = emit(m, SpvOpSelect, r->word, WORDS(inside, attribute, edit_uint(m, 0)));
    for (uint32_t i = 0; i * WORD_BYTES < input->bytes; i++)
        words[i] = emit_word_at(r, address, emit_with_literal(m, SpvOpIAdd, start, i));
    if (input->bytes >= WORD_BYTES) return;
    const uint32_t first_bit = edit_uint(m, input->offset % WORD_BYTES * BYTE_BITS);
    words[0] =
        emit(m, SpvOpBitFieldUExtract, r->word, WORDS(words[0], first_bit, edit_uint(m, input->bytes * BYTE_BITS)));
}

static void fetch_inputs(struct record_reader *r, uint32_t first_new_id) {
    struct module *m = r->m;
    const uint32_t vertex = r->how->indices_at ? fetch_index(r) : emit_builtin(m, SpvBuiltInVertexIndex);
    struct input_values values = {0};
    for (size_t i = 0; i < r->how->input_count; i++) {
        const struct spirv_merged_input *input = &r->how->inputs[i];
        fetch_attribute(r, input, input->per_instance ? emit_builtin(m, SpvBuiltInInstanceIndex) : vertex,
                        values.at[input->location]);
    }
    replace_inputs(m, first_new_id, &values);
}

/* ---- The whole ---- */

static void merge_vertex(struct module *m, struct entry *entry, const void *how) {
    const uint32_t first_new_id = (uint32_t)m->ids.count;
    if (entry->stage != SPIRV_VERTEX) module_fail(m, SPIRV_UNSUPPORTED, "it is not a vertex shader");
    struct record_reader r;
    if (m->failed || !record_open(&r, m, entry, how)) return;
    if (r.how->input_count || r.how->indices_at) fetch_inputs(&r, first_new_id);
    record_pass_on(&r);
    merge_buffers(&r, entry);
    edit_follow_bases(m, entry);
}

bool spirv_merge_vertex(const pawl_allocator *heap, struct spirv_code code, const struct spirv_merging *how,
                        struct spirv_code *out, struct spirv_error *error) {
    return edit_module(heap, code, NULL, merge_vertex, how, out, error);
}
