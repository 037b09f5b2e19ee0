#include "spirv/merge/record.h"

uint32_t emit_kept(struct module *m, SpvStorageClass storage, uint32_t value) {
    const uint32_t variable = edit_variable(m, storage, module_def(m, value)->type);
    emit_store(m, variable, value);
    return variable;
}

/* ---- Addresses ---- */

uint32_t emit_zeros_address(struct record_reader *r) {
    struct module *m = r->m;
    if (!r->push)
        r->push =
            edit_variable(m, SpvStorageClassPushConstant, edit_block_type(m, SpvDecorationBlock, r->address_type));
    return emit_load(m, emit_part_pointer(m, r->push, 0));
}

uint32_t emit_address_choice(const struct record_reader *r, uint32_t condition, uint32_t yes, uint32_t no) {
    struct module *m = r->m;
    const uint32_t both =
        emit(m, SpvOpCompositeConstruct, edit_vector_type(m, edit_bool_type(m), 2), WORDS(condition, condition));
    return emit(m, SpvOpSelect, r->address_type, WORDS(both, yes, no));
}

uint32_t emit_pointer_at(const struct record_reader *r, uint32_t address, uint32_t pointee) {
    struct module *m = r->m;
    edit_capability(m, SpvCapabilityPhysicalStorageBufferAddresses);
    edit_extension(m, "SPV_KHR_physical_storage_buffer", SPIRV_1_5);
    EACH_INST(model, m, SECTION_MEMORY_MODEL) {
        edit_replace(m, model, SpvOpMemoryModel, WORDS(SpvAddressingModelPhysicalStorageBuffer64, inst_arg(model, 1)));
    }
    return emit(m, SpvOpBitcast, edit_pointer_type(m, SpvStorageClassPhysicalStorageBuffer, pointee), WORDS(address));
}

uint32_t emit_word_at(struct record_reader *r, uint32_t address, uint32_t index) {
    struct module *m = r->m;
    if (!r->words_type) {
        r->words_type = edit_block_type(m, SpvDecorationBlock, edit_array_type(m, r->word, 0, WORD_BYTES));
        edit_decorate_member(m, r->words_type, 0, SpvDecorationNonWritable);
    }
    const uint32_t words = emit_pointer_at(r, address, r->words_type);
    const uint32_t pointer = emit_access(m, r->word, WORDS(words, edit_uint(m, 0), index));
    return emit(m, SpvOpLoad, r->word, WORDS(pointer, SpvMemoryAccessAlignedMask, WORD_BYTES));
}

/* ---- From one stage to the next ---- */

static uint32_t first_passed(const struct spirv_merging *how) { return how->record_words - how->passed_words; }

/* The variable for the passed words from `first`, of which it takes up to a location's worth. */
static uint32_t add_varying(const struct record_reader *r, SpvStorageClass storage, uint32_t first) {
    struct module *m = r->m;
    uint64_t locations = r->how->locations;
    for (uint32_t i = 0; i < first; i += SPIRV_LOCATION_WORDS) locations &= locations - 1;
    const uint32_t count = MIN(r->how->passed_words - first, SPIRV_LOCATION_WORDS);
    const uint32_t variable = edit_variable(m, storage, count == 1 ? r->word : edit_vector_type(m, r->word, count));
    edit_decorate(m, variable, SpvDecorationLocation, lowest_bit(locations));
    edit_decorate(m, variable, SpvDecorationFlat);
    return variable;
}

void record_pass_on(struct record_reader *r) {
    struct module *m = r->m;
    for (uint32_t first = 0; first < r->how->passed_words; first += SPIRV_LOCATION_WORDS) {
        const uint32_t output = add_varying(r, SpvStorageClassOutput, first);
        const uint32_t count = MIN(r->how->passed_words - first, SPIRV_LOCATION_WORDS);
        uint32_t words[SPIRV_LOCATION_WORDS];
        for (uint32_t i = 0; i < count; i++) words[i] = record_word(r, first_passed(r->how) + first + i);
        emit_store(m, output,
                   count == 1
                       ? words[0]
                       : emit(m, SpvOpCompositeConstruct, module_pointee(m, output)->id, (struct words){words, count}));
    }
}

/* ---- Reading ---- */

uint32_t record_word(struct record_reader *r, uint32_t at) {
    struct module *m = r->m;
    if (r->zeros) return emit_word_at(r, r->zeros, emit_with_literal(m, SpvOpIAdd, r->first_word, at));
    const uint32_t index = at - first_passed(r->how);
    if (index >= r->how->passed_words) return module_fail(m, SPIRV_INVALID, "it needs a word that is not passed on");
    const uint32_t input = r->passed[index / SPIRV_LOCATION_WORDS];
    return module_def(m, input)->type == r->word ? input : emit_extract(m, input, index % SPIRV_LOCATION_WORDS);
}

uint32_t record_address(struct record_reader *r, uint32_t at) {
    const uint32_t low = record_word(r, at), high = record_word(r, at + 1);
    return emit(r->m, SpvOpCompositeConstruct, r->address_type, WORDS(low, high));
}

static bool can_merge(struct module *m) {
    uint32_t member = NO_MEMBER, draw_index = builtin_variable(m, SpvStorageClassInput, SpvBuiltInDrawIndex, &member);
    if (module_id(m, draw_index)->used) return module_fail(m, SPIRV_UNSUPPORTED, "it reads DrawIndex");
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (storage_of(variable) == SpvStorageClassPushConstant)
            return module_fail(m, SPIRV_UNSUPPORTED, "it has push constants");
    }
    return true;
}

bool record_open(struct record_reader *r, struct module *m, const struct entry *entry,
                 const struct spirv_merging *how) {
    if (!can_merge(m)) return false;
    *r = (struct record_reader){.m = m, .how = how, .word = edit_uint_type(m)};
    r->address_type = edit_vector_type(m, r->word, 2);
    emit_prologue(m, entry);
    if (entry->stage == SPIRV_FRAGMENT) {
        for (uint32_t first = 0; first < how->passed_words; first += SPIRV_LOCATION_WORDS)
            r->passed[first / SPIRV_LOCATION_WORDS] = emit_load(m, add_varying(r, SpvStorageClassInput, first));
        return !m->failed;
    }
    edit_capability(m, SpvCapabilityDrawParameters);
    edit_extension(m, "SPV_KHR_shader_draw_parameters", SPIRV_1_3);
    r->zeros = emit_zeros_address(r);
    const uint32_t before = emit_with_literal(m, SpvOpIMul, emit_builtin(m, SpvBuiltInDrawIndex), how->record_words);
    r->first_word = emit_with_literal(m, SpvOpIAdd, before, how->zero_words);
    return !m->failed;
}
