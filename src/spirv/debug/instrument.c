/* Finds the sites: prints, and indices that may be out of range. */
#include "spirv/debug/writer.h"
#include "spirv/harden/passes.h"
#include "spirv/ir/split.h"
#include "util/text.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

enum { MAX_NAME = 64, PATH_SIZE = 200 };

struct instrumenter {
    struct log_writer writer;
    struct module *m;
    const char **kept;   /* by the id of an OpString: its copy among the sites */
    uint32_t file, line; /* of the code at hand: an OpString, and a number or 0 */
};

/* ---- Sites ---- */

static void follow_lines(struct instrumenter *in, const struct inst *inst) {
    enum { SET, INSTRUCTION, SOURCE, LINE, FILE_OF_SOURCE = 2 };
    struct module *m = in->m;
    const bool is_note = module_is_of_set(m, inst, "NonSemantic.Shader.DebugInfo.100");
    const uint32_t note = is_note ? inst_arg(inst, INSTRUCTION) : 0;
    if (inst->op == SpvOpLine) {
        in->file = inst_arg(inst, 0);
        in->line = inst_arg(inst, 1);
    } else if (note == NonSemanticShaderDebugInfo100DebugLine) {
        uint64_t line = 0;
        module_constant(m, inst_arg(inst, LINE), &line);
        in->file = inst_arg(module_def(m, inst_arg(inst, SOURCE)), FILE_OF_SOURCE);
        in->line = (uint32_t)line;
    } else if (inst->op == SpvOpLabel || inst->op == SpvOpNoLine || note == NonSemanticShaderDebugInfo100DebugNoLine) {
        in->line = 0;
    }
}

static const char *keep_string(const struct instrumenter *in, uint32_t id) {
    const struct inst *string = module_def(in->m, id);
    if (string->op != SpvOpString) return "";
    if (!in->kept[id]) in->kept[id] = module_keep_name(in->m, &in->writer.how->sites->memory, inst_string(string, 0));
    return in->kept[id];
}

/* Returns its number. */
static uint32_t add_site(const struct instrumenter *in, const char *text, struct words values) {
    struct module *m = in->m;
    struct spirv_sites *sites = in->writer.how->sites;
    struct spirv_logged *forms = module_alloc_in(m, &sites->memory, values.count, sizeof *forms);
    for (uint32_t i = 0; forms && i < values.count; i++) forms[i] = logged_form(m, values.items[i]);
    const struct spirv_site site = {
        in->writer.entry->stage, text, keep_string(in, in->file), in->line, forms, values.count};
    if (!vec_append(m->heap, &sites->list, site)) module_out_of_memory(m);
    return (uint32_t)sites->list.count - 1;
}

/* ---- Indices ---- */

/* The instruction that made a pointer, past those that only copy it. */
static struct inst *origin_of(struct module *m, uint32_t pointer) {
    struct inst *inst = module_def(m, pointer);
    while (derives_pointer(inst->op) && inst->count == 1) inst = module_def(m, inst->args[0]);
    return inst;
}

static void append_name(char *path, const char *name) {
    text_append(path, PATH_SIZE, "%s%.*s", *path && *name ? "." : "", (int)text_cut(name, MAX_NAME), name);
}

/* Where the operands of `pointer` lead, up to `end`, as in `lights[].cone`. */
static void append_path(struct module *m, char *path, const struct inst *pointer, uint32_t end) {
    if (!is_access_chain(pointer->op)) {
        append_name(path, module_name(m, pointer->id, NO_MEMBER));
        return;
    }
    const struct inst *base = origin_of(m, inst_arg(pointer, 0)), *type = module_pointee(m, base->id);
    append_path(m, path, base, base->count);
    for (uint32_t i = 1; i < end; type = module_step(m, type, pointer->args[i++])) {
        uint64_t member = 0;
        if (type->op != SpvOpTypeStruct) text_append(path, PATH_SIZE, "[]");
        else if (module_constant(m, pointer->args[i], &member))
            append_name(path, module_name(m, type->id, (uint32_t)member));
    }
}

/* The same for messages, which can at least tell a buffer of a stripped shader by its slot. */
static const char *name_of(const struct instrumenter *in, const struct inst *pointer, uint32_t end) {
    struct module *m = in->m;
    char path[PATH_SIZE] = "", text[PATH_SIZE + 2] = "";
    append_path(m, path, pointer, end);
    const bool is_pointer = module_id(m, pointer->type)->handle;
    const struct inst *variable = module_def(m, is_pointer ? variable_of(m, pointer->id) : 0);
    const uint32_t slot = variable_slot(m, variable);
    if (*path && *path != '[') text_append(text, sizeof text, "\"%s\"", path);
    else if (slot >= SPIRV_SLOT_PUSH) text_append(text, sizeof text, "a variable with no name");
    else
        text_append(text, sizeof text, "the variable at PAWL_SLOT(%" PRIu32 ", %" PRIu32 ")", slot >> 8,
                    slot & UINT8_MAX);
    return module_keep_name(m, &in->writer.how->sites->memory, text);
}

/* The length of the run-time array that operand `at` of the chain indexes. 0 if the array is a function's parameter,
 * or lies at an address. */
static uint32_t emit_array_length(struct module *m, const struct inst *chain, uint32_t at) {
    if (at == 1) {
        chain = origin_of(m, chain->args[0]);
        at = chain->count;
    }
    uint64_t member = 0;
    if (!is_access_chain(chain->op) || !module_constant(m, chain->args[at - 1], &member)) return 0;
    uint32_t block = chain->args[0];
    if (is_address_type(module_type_of(m, block))) return 0;
    if (at > 2) { /* in an array of bindings */
        block = emit_access(m, module_part(m, module_pointee(m, block), 0)->id, WORDS(block, chain->args[1]));
        if (module_has_capability(m, SpvCapabilityShaderNonUniform)) edit_non_uniform(m, block);
    }
    return emit(m, SpvOpArrayLength, edit_uint_type(m), WORDS(block, (uint32_t)member));
}

/* The id of the length of `type`, which operand `at` indexes. 0 if the index needs no check. */
static uint32_t emit_bound(struct module *m, struct inst *inst, uint32_t at, const struct inst *type) {
    m->cursor = inst;
    if (type->op == SpvOpTypeRuntimeArray) return emit_array_length(m, inst, at);
    if (type->op == SpvOpTypeCooperativeMatrixKHR)
        return emit(m, SpvOpCooperativeMatrixLengthKHR, edit_uint_type(m), WORDS(type->id));
    const uint64_t length = module_length(m, type);
    uint64_t index = 0;
    if (module_constant(m, inst->args[at], &index) && index < length) return 0;
    return edit_uint(m, (uint32_t)MIN(length, UINT32_MAX));
}

static void check_chain(struct instrumenter *in, struct inst *chain) {
    struct module *m = in->m;
    const struct inst *type = module_pointee(m, inst_arg(chain, 0));
    for (uint32_t i = 1; i < chain->count; type = module_step(m, type, chain->args[i++])) {
        const uint32_t bound = emit_bound(m, chain, i, type), index = chain->args[i];
        if (bound) log_if_outside(&in->writer, chain, add_site(in, name_of(in, chain, i), WORDS(index)), index, bound);
    }
}

static void check_component(struct instrumenter *in, struct inst *inst) {
    struct module *m = in->m;
    const uint32_t index = inst->args[inst->count - 1];
    const uint32_t bound = emit_bound(m, inst, inst->count - 1, module_type_of(m, inst->args[0]));
    if (!bound) return;
    const struct inst *vector = module_def(m, inst->args[0]);
    if (vector->op == SpvOpLoad) vector = origin_of(m, inst_arg(vector, 0));
    log_if_outside(&in->writer, inst, add_site(in, name_of(in, vector, vector->count), WORDS(index)), index, bound);
}

/* ---- Prints ---- */

/* The call itself goes when the module is hardened. */
static void log_print(struct instrumenter *in, struct inst *print) {
    enum { SET, INSTRUCTION, FORMAT, ARGUMENTS };
    if (print->count < ARGUMENTS) return;
    const struct words values = {print->args + ARGUMENTS, MIN(print->count - ARGUMENTS, SPIRV_MAX_PRINTED)};
    log_values(&in->writer, print, add_site(in, keep_string(in, print->args[FORMAT]), values), values);
}

static void instrument(struct module *m, struct entry *entry, const void *how) {
    isolate_entry(m, entry);
    fold_constants(m, entry);
    split_copies(m, entry);
    open_trailing_arrays(m, entry); /* since only a run-time array can be measured */
    struct instrumenter in = {.writer = {.m = m, .entry = entry, .how = how},
                              .m = m,
                              .kept = (const char **)module_alloc(m, m->ids.count, sizeof(char *))};
    EACH_CODE(inst, entry) {
        if (m->failed) return;
        follow_lines(&in, inst);
        if (is_access_chain(inst->op)) check_chain(&in, inst);
        if (inst->op == SpvOpVectorExtractDynamic || inst->op == SpvOpVectorInsertDynamic) check_component(&in, inst);
        if (module_is_of_set(m, inst, SPIRV_PRINT_SET)) log_print(&in, inst);
    }
}

bool spirv_instrument(const pawl_allocator *heap, struct spirv_code code, const struct spirv_instrumenting *how,
                      struct spirv_code *out, struct spirv_error *error) {
    return edit_module(heap, code, how->entry, instrument, how, out, error);
}
