#include "spirv/debug/writer.h"

enum { MOST_ASKED = 1 << 30 }; /* where LOG_ASKED stops, well before it could wrap */

/* ---- The log's words ---- */

static uint32_t add_log(struct module *m, uint32_t slot) {
    const bool modern = m->version >= SPIRV_1_3;
    const uint32_t array = edit_array_type(m, edit_uint_type(m), 0, WORD_BYTES);
    const uint32_t block = edit_block_type(m, modern ? SpvDecorationBlock : SpvDecorationBufferBlock, array);
    const uint32_t log = edit_variable(m, modern ? SpvStorageClassStorageBuffer : SpvStorageClassUniform, block);
    edit_bind(m, log, slot >> 8, slot & UINT8_MAX);
    return log;
}

static uint32_t emit_word_pointer(struct log_writer *w, uint32_t position) {
    if (!w->log) w->log = add_log(w->m, w->how->slot);
    return emit_access(w->m, edit_uint_type(w->m), WORDS(w->log, edit_uint(w->m, 0), position));
}

/* `value` is 0 for a load. */
static uint32_t emit_atomic(struct log_writer *w, SpvOp op, uint32_t position, uint32_t value) {
    struct module *m = w->m;
    const bool has_model = module_has_capability(m, SpvCapabilityVulkanMemoryModel);
    const uint32_t scope = edit_uint(m, has_model ? SpvScopeQueueFamily : SpvScopeDevice), relaxed = edit_uint(m, 0);
    uint32_t operands[] = {emit_word_pointer(w, edit_uint(m, position)), scope, relaxed, value};
    return emit(m, op, edit_uint_type(m), (struct words){operands, value ? 4 : 3});
}

static void emit_field(struct log_writer *w, uint32_t record, uint32_t field, uint32_t value) {
    emit_store(w->m, emit_word_pointer(w, emit_binary(w->m, SpvOpIAdd, record, edit_uint(w->m, field))), value);
}

static uint32_t emit_compare(struct module *m, SpvOp op, uint32_t a, uint32_t b) {
    return emit(m, op, edit_bool_type(m), WORDS(a, b));
}

static uint32_t emit_choice(struct module *m, uint32_t condition, uint32_t word, uint32_t otherwise) {
    return emit(m, SpvOpSelect, edit_uint_type(m), WORDS(condition, word, edit_uint(m, otherwise)));
}

/* ---- Values as words ---- */

struct spirv_logged logged_form(struct module *m, uint32_t value) {
    const struct inst *type = module_type_of(m, value);
    const bool is_vector = type->op == SpvOpTypeVector;
    const struct inst *scalar = is_vector ? module_part(m, type, 0) : type;
    if (!is_number_type(scalar) && scalar->op != SpvOpTypeBool) return (struct spirv_logged){0};
    return (struct spirv_logged){(uint8_t)scalar_kind(scalar), (uint8_t)(is_vector ? module_length(m, type) : 1),
                                 scalar_bits(scalar) == 64};
}

/* Of a scalar. One of 8 or 16 bits is widened. */
static uint32_t emit_low_word(struct module *m, uint32_t value) {
    const struct inst *type = module_type_of(m, value);
    const uint32_t word = edit_uint_type(m), bits = scalar_bits(type);
    const enum spirv_scalar kind = scalar_kind(type);
    if (kind == SPIRV_BOOL) return emit_choice(m, value, edit_uint(m, 1), 0);
    if (bits == 32) return emit_cast(m, word, value);
    if (kind == SPIRV_UINT) return emit_uint(m, value);
    if (kind == SPIRV_SINT)
        return emit_cast(m, word, emit(m, SpvOpSConvert, edit_shared(m, SpvOpTypeInt, 0, WORDS(32, 1)), WORDS(value)));
    if (bits == 16) return emit_cast(m, word, emit(m, SpvOpFConvert, edit_float_type(m), WORDS(value)));
    return emit_extract(m, emit_cast(m, edit_vector_type(m, word, 2), value), 0);
}

/* Of a scalar of 64 bits. */
static uint32_t emit_high_word(struct module *m, uint32_t value) {
    if (module_type_of(m, value)->op == SpvOpTypeInt)
        return emit_low_word(m, emit_binary(m, SpvOpShiftRightLogical, value, edit_uint(m, 32)));
    return emit_extract(m, emit_cast(m, edit_vector_type(m, edit_uint_type(m), 2), value), 1);
}

/* ---- The functions ---- */

static uint32_t emit_input(struct module *m, SpvBuiltIn builtin, uint32_t scalar, uint32_t components) {
    const uint32_t type = edit_vector_type(m, scalar, components);
    return emit_load(m, emit_builtin_pointer(m, SpvStorageClassInput, builtin, type));
}

static void emit_head(struct log_writer *w, uint32_t record, uint32_t site) {
    struct module *m = w->m;
    const uint32_t word = edit_uint_type(m);
    emit_field(w, record, RECORD_OWNER, edit_uint(m, w->how->owner));
    emit_field(w, record, RECORD_SITE, site);
    if (w->entry->stage == SPIRV_VERTEX) {
        emit_field(w, record, RECORD_INVOCATION, emit_builtin(m, SpvBuiltInVertexIndex));
        emit_field(w, record, RECORD_INVOCATION + 1, emit_builtin(m, SpvBuiltInInstanceIndex));
    } else if (w->entry->stage == SPIRV_FRAGMENT) {
        const uint32_t pixel = emit_input(m, SpvBuiltInFragCoord, edit_float_type(m), 4);
        for (uint32_t i = 0; i < 2; i++)
            emit_field(w, record, RECORD_INVOCATION + i,
                       emit(m, SpvOpConvertFToU, word, WORDS(emit_extract(m, pixel, i))));
    } else {
        const uint32_t id = emit_input(m, SpvBuiltInGlobalInvocationId, word, 3);
        for (uint32_t i = 0; i < 3; i++)
            emit_field(w, record, RECORD_INVOCATION + i, emit_cast(m, word, emit_extract(m, id, i)));
    }
}

/* void check(site, low, high, bound), where `low` and `high` are the words of the index. */
static uint32_t add_check(struct log_writer *w) {
    struct module *m = w->m;
    const uint32_t word = edit_uint_type(m), zero = edit_uint(m, 0), then = edit_new_id(m), after = edit_new_id(m);
    const uint32_t function =
        emit_function(m, SpvFunctionControlMaskNone, WORDS(w->entry->functions[0]->type, word, word, word, word));
    const uint32_t site = function + 1, low = function + 2, high = function + 3, bound = function + 4;
    const uint32_t is_past = emit_compare(m, SpvOpUGreaterThanEqual, low, bound);
    const uint32_t is_outside = emit_binary(m, SpvOpLogicalOr, is_past, emit_compare(m, SpvOpINotEqual, high, zero));
    emit(m, SpvOpSelectionMerge, 0, WORDS(after, SpvSelectionControlMaskNone));
    emit(m, SpvOpBranchConditional, 0, WORDS(is_outside, then, after));
    emit_as(m, then, SpvOpLabel, 0, NO_WORDS);
    const uint32_t had_fault = emit_atomic(w, SpvOpAtomicExchange, LOG_HAS_FAULT, edit_uint(m, 1));
    const uint32_t is_first = emit_compare(m, SpvOpIEqual, had_fault, zero);
    const uint32_t record = emit_choice(m, is_first, edit_uint(m, LOG_FAULT), LOG_SINK);
    emit_head(w, record, site);
    emit_field(w, record, RECORD_VALUES + FAULT_INDEX, low);
    emit_field(w, record, RECORD_VALUES + FAULT_INDEX + 1, high);
    emit_field(w, record, RECORD_VALUES + FAULT_BOUND, bound);
    emit(m, SpvOpBranch, 0, WORDS(after));
    emit_as(m, after, SpvOpLabel, 0, NO_WORDS);
    emit_function_end(m, 0);
    return function;
}

/* uint reserve(site, size) starts a record of that many words, and returns where. */
static uint32_t add_reserve(struct log_writer *w) {
    struct module *m = w->m;
    const uint32_t word = edit_uint_type(m);
    const uint32_t function = emit_function(m, SpvFunctionControlMaskNone, WORDS(word, word, word));
    const uint32_t site = function + 1, size = function + 2;
    const uint32_t so_far = emit_atomic(w, SpvOpAtomicLoad, LOG_ASKED, 0);
    const uint32_t step = emit_choice(m, emit_compare(m, SpvOpULessThan, so_far, edit_uint(m, MOST_ASKED)), size, 0);
    const uint32_t start = emit_atomic(w, SpvOpAtomicIAdd, LOG_ASKED, step);
    const uint32_t fits = emit_compare(m, SpvOpULessThan, start, edit_uint(m, LOG_ROOM));
    const uint32_t record = emit_choice(m, fits, emit_binary(m, SpvOpIAdd, start, edit_uint(m, LOG_PRINTS)), LOG_SINK);
    emit_head(w, record, site);
    emit_function_end(m, record);
    return function;
}

/* ---- Their calls ---- */

void log_if_outside(struct log_writer *w, struct inst *before, uint32_t site, uint32_t index, uint32_t bound) {
    struct module *m = w->m;
    if (!w->check) w->check = add_check(w);
    m->cursor = before;
    const uint32_t low = emit_low_word(m, index);
    const uint32_t high = logged_form(m, index).is_wide ? emit_high_word(m, index) : edit_uint(m, 0);
    emit(m, SpvOpFunctionCall, w->entry->functions[0]->type, WORDS(w->check, edit_uint(m, site), low, high, bound));
}

void log_values(struct log_writer *w, struct inst *before, uint32_t site, struct words values) {
    struct module *m = w->m;
    if (!w->reserve) w->reserve = add_reserve(w);
    m->cursor = before;
    uint32_t words[RECORD_MAX_WORDS], size = RECORD_VALUES;
    for (uint32_t i = 0; i < values.count; i++) {
        const struct spirv_logged form = logged_form(m, values.items[i]);
        for (uint32_t component = 0; component < form.components; component++) {
            const uint32_t value = form.components > 1 ? emit_extract(m, values.items[i], component) : values.items[i];
            words[size++] = emit_low_word(m, value);
            if (form.is_wide) words[size++] = emit_high_word(m, value);
        }
    }
    const uint32_t record =
        emit(m, SpvOpFunctionCall, edit_uint_type(m), WORDS(w->reserve, edit_uint(m, site), edit_uint(m, size)));
    for (uint32_t i = RECORD_VALUES; i < size; i++) emit_field(w, record, i, words[i]);
}
