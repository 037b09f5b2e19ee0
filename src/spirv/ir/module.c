#include "spirv/ir/module.h"

#include "util/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static PRINTF(3, 0) void describe(struct spirv_error *error, int kind, const char *format, va_list values) {
    error->kind = (__typeof__(error->kind))kind;
    (void)vsnprintf(error->text, sizeof error->text, format, values);
}

bool spirv_fail(struct spirv_error *error, int kind, const char *format, ...) {
    va_list values;
    va_start(values, format);
    describe(error, kind, format, values);
    va_end(values);
    return false;
}

static PRINTF(3, 0) void describe_refusal(struct spirv_error *error, enum spirv_refusal refusal, const char *format,
                                          va_list values) {
    static const char *const texts[] = {
#define REFUSAL(id, text) text,
#include "spirv/refusals.def"
#undef REFUSAL
    };
    describe(error, SPIRV_UNSUPPORTED, format, values);
    text_append(error->text, sizeof error->text, "; pawl refuses %s", texts[refusal]);
}

bool spirv_refuse(struct spirv_error *error, enum spirv_refusal refusal, const char *format, ...) {
    va_list values;
    va_start(values, format);
    describe_refusal(error, refusal, format, values);
    va_end(values);
    return false;
}

bool module_refuse(struct module *m, enum spirv_refusal refusal, const char *format, ...) {
    if (m->failed) return false;
    m->failed = true;
    va_list values;
    va_start(values, format);
    describe_refusal(m->error, refusal, format, values);
    va_end(values);
    return false;
}

bool module_fail(struct module *m, int kind, const char *format, ...) {
    if (m->failed) return false;
    m->failed = true;
    va_list values;
    va_start(values, format);
    describe(m->error, kind, format, values);
    va_end(values);
    return false;
}

bool module_out_of_memory(struct module *m) {
    return module_fail(m, SPIRV_NO_MEMORY, "there is no memory to work on it");
}

void *module_alloc_in(struct module *m, struct arena *arena, size_t count, size_t size) {
    uint64_t bytes = MAX(multiply_saturating(count, size), 1);
    void *memory = bytes <= INT32_MAX ? arena_alloc(m->heap, arena, (size_t)bytes) : NULL;
    if (memory) return memset(memory, 0, (size_t)bytes);
    module_out_of_memory(m);
    return NULL;
}

void *module_alloc(struct module *m, size_t count, size_t size) { return module_alloc_in(m, &m->memory, count, size); }

const char *module_keep_name(struct module *m, struct arena *arena, const char *name) {
    const size_t size = strlen(name) + 1;
    char *copy = size > 1 ? module_alloc_in(m, arena, size, 1) : NULL;
    return copy ? memcpy(copy, name, size) : "";
}

/* ---- Names and decorations ---- */

static bool describes_member(SpvOp op) {
    return op == SpvOpMemberName || op == SpvOpMemberDecorate || op == SpvOpMemberDecorateString;
}

static bool is_name(SpvOp op) { return op == SpvOpName || op == SpvOpMemberName; }

static bool is_note(SpvOp op) {
    return describes_member(op) || op == SpvOpName || op == SpvOpDecorate || op == SpvOpDecorateId ||
           op == SpvOpDecorateString;
}

static struct inst **notes_of(const struct module *m, uint32_t id, uint32_t member) {
    struct module_id *target = module_id(m, id);
    if (!target->definition) return NULL;
    if (member == NO_MEMBER) return &target->notes;
    return target->member_notes && member < target->definition->count ? &target->member_notes[member] : NULL;
}

static void attach_note(struct module *m, struct inst *note) {
    struct inst **notes = notes_of(m, inst_arg(note, 0), describes_member(note->op) ? inst_arg(note, 1) : NO_MEMBER);
    if (!notes) return;
    note->next_note = *notes;
    *notes = note;
}

const char *module_name(const struct module *m, uint32_t id, uint32_t member) {
    struct inst **notes = notes_of(m, id, member);
    for (const struct inst *note = notes ? *notes : NULL; note; note = note->next_note)
        if (is_name(note->op)) return inst_string(note, member == NO_MEMBER ? 1 : 2);
    return "";
}

SpvDecoration decoration_kind(const struct inst *note) {
    if (!is_note(note->op) || is_name(note->op)) return SpvDecorationMax;
    return (SpvDecoration)inst_arg(note, describes_member(note->op) ? 2 : 1);
}

struct inst *module_decoration(const struct module *m, uint32_t id, uint32_t member, SpvDecoration kind) {
    struct inst **notes = notes_of(m, id, member);
    for (struct inst *note = notes ? *notes : NULL; note; note = note->next_note)
        if (decoration_kind(note) == kind) return note;
    return NULL;
}

uint32_t module_decoration_value(const struct module *m, uint32_t id, uint32_t member, SpvDecoration kind,
                                 uint32_t absent) {
    const struct inst *note = module_decoration(m, id, member, kind);
    return note ? inst_arg(note, member == NO_MEMBER ? 2 : 3) : absent;
}

/* ---- Instructions ---- */

const char *inst_string(const struct inst *inst, uint32_t index) {
    if (index >= inst->count) return "";
    const char *text = (const char *)&inst->args[index];
    return memchr(text, 0, (inst->count - index) * sizeof *inst->args) ? text : "";
}

bool module_has_capability(const struct module *m, SpvCapability capability) {
    EACH_INST(inst, m, SECTION_CAPABILITIES) {
        if (inst->op != SpvOpNop && inst_arg(inst, 0) == (uint32_t)capability) return true;
    }
    return false;
}

static bool is_handle_type(const struct module *m, const struct inst *type) {
    switch (type->op) {
    case SpvOpTypePointer: return !is_address_type(type);
    case SpvOpTypeImage:
    case SpvOpTypeSampler:
    case SpvOpTypeSampledImage: return true;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray: return module_id(m, inst_arg(type, 0))->handle;
    case SpvOpTypeStruct:
        for (uint32_t i = 0; i < type->count; i++)
            if (module_id(m, type->args[i])->handle) return true;
        return false;
    default: return false;
    }
}

static bool holds_address(const struct module *m, const struct inst *type) {
    for (uint32_t i = 0; (type->op == SpvOpTypeStruct || type->op == SpvOpTypeArray) && i < type->count; i++)
        if (module_id(m, type->args[i])->address) return true;
    return is_address_type(type);
}

static void define(struct module *m, struct inst *inst) {
    struct module_id *id = module_id(m, inst->id);
    id->definition = inst;
    id->handle = is_handle_type(m, inst);
    id->address = holds_address(m, inst);
    id->value = constant_evaluate(m, inst);
    if (inst->op == SpvOpTypeStruct)
        id->member_notes = (struct inst **)module_alloc(m, inst->count, sizeof(struct inst *));
}

struct inst *module_insert(struct module *m, struct inst *before, struct inst inst) {
    struct inst *copy = m->failed ? NULL : module_alloc(m, 1, sizeof inst + inst.count * sizeof *inst.args);
    if (!copy) return &m->none;
    *copy = inst;
    copy->args = (uint32_t *)(copy + 1);
    if (inst.count) memcpy(copy->args, inst.args, inst.count * sizeof *inst.args);
    copy->next_note = NULL;
    copy->next = before;
    copy->previous = before->previous;
    before->previous->next = copy;
    before->previous = copy;
    if (copy->id) define(m, copy);
    if (copy->op == SpvOpTypeForwardPointer) module_id(m, inst_arg(copy, 0))->address = true;
    if (is_note(copy->op)) attach_note(m, copy);
    return copy;
}

/* ---- Reading ---- */

/* SECTION_COUNT for what nothing needs. */
static enum section global_section(SpvOp op) {
    switch (op) {
    case SpvOpCapability: return SECTION_CAPABILITIES;
    case SpvOpExtension: return SECTION_EXTENSIONS;
    case SpvOpExtInstImport: return SECTION_IMPORTS;
    case SpvOpMemoryModel: return SECTION_MEMORY_MODEL;
    case SpvOpEntryPoint: return SECTION_ENTRIES;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId: return SECTION_MODES;
    case SpvOpString:
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension: return SECTION_SOURCES;
    case SpvOpVariable: return SECTION_VARIABLES;
    case SpvOpExtInst: return SECTION_DEBUG_INFO;
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpModuleProcessed: return SECTION_COUNT;
    default:
        if (is_name(op)) return SECTION_NAMES;
        return is_note(op) ? SECTION_DECORATIONS : SECTION_TYPES;
    }
}

static bool decode(struct module *m, uint32_t *words, size_t available, struct inst *inst) {
    uint32_t length = words[0] >> SpvWordCountShift;
    *inst = (struct inst){.op = (SpvOp)(words[0] & SpvOpCodeMask)};
    bool has_id = false, has_type = false;
    opcode_results(inst->op, &has_id, &has_type);
    uint32_t head = 1U + has_id + has_type;
    if (length < head || length > available) return module_fail(m, SPIRV_INVALID, "an instruction is cut short");
    inst->type = has_type ? words[1] : 0;
    inst->id = has_id ? words[head - 1] : 0;
    inst->args = words + head;
    inst->count = length - head;
    if (has_id && (!inst->id || inst->id >= m->ids.count || module_id(m, inst->id)->definition))
        return module_fail(m, SPIRV_INVALID, "id %" PRIu32 " is out of range or defined twice", inst->id);
    return true;
}

/* Notes come before what they describe, so they are attached once everything is defined. */
static void attach_notes(struct module *m) {
    VEC_EACH(id, m->ids) id->notes = NULL;
    for (int section = SECTION_NAMES; section <= SECTION_DECORATIONS; section++) {
        EACH_INST(inst, m, section) {
            if (is_note(inst->op)) attach_note(m, inst);
        }
    }
}

bool module_read(struct module *m, const pawl_allocator *heap, struct spirv_code code, struct spirv_error *error) {
    *m = (struct module){.heap = heap, .error = error, .version = code.words[1], .generator = code.words[2]};
    m->none.previous = m->none.next = m->cursor = &m->none;
    m->last_shared = &m->sections[SECTION_TYPES];
    for (int i = 0; i < SECTION_COUNT; i++) m->sections[i].previous = m->sections[i].next = &m->sections[i];
    size_t bound = MAX(code.words[3], 1);
    if (!vec_reserve(heap, &m->ids, bound)) return module_out_of_memory(m);
    memset(m->ids.items, 0, bound * sizeof *m->ids.items);
    m->ids.count = bound;

    bool in_function = false, has_types = false, has_functions = false;
    for (size_t at = SPIRV_HEADER_WORDS; at < code.count; at += code.words[at] >> SpvWordCountShift) {
        struct inst inst;
        if (!decode(m, code.words + at, code.count - at, &inst)) return false;
        if (inst.op == SpvOpFunction) in_function = has_functions = true;
        enum section section = in_function ? SECTION_FUNCTIONS : global_section(inst.op);
        if (section == SECTION_DEBUG_INFO && has_functions) section = SECTION_FUNCTIONS;
        if (section >= SECTION_TYPES && section != SECTION_COUNT) has_types = true;
        if (is_note(inst.op) && has_types) return module_fail(m, SPIRV_INVALID, "a decoration is out of place");
        if (section != SECTION_COUNT) module_insert(m, &m->sections[section], inst);
        if (inst.op == SpvOpFunctionEnd) in_function = false;
    }
    if (in_function) return module_fail(m, SPIRV_INVALID, "its last function has no end");
    attach_notes(m);
    return !m->failed;
}

void module_free(struct module *m) {
    vec_free(m->heap, &m->ids);
    map_free(m->heap, &m->shared);
    arena_free(m->heap, &m->memory);
}

/* ---- Types and constants ---- */

bool module_constant(const struct module *m, uint32_t id, uint64_t *value) {
    const uint64_t *known = module_id(m, id)->value;
    *value = known ? *known : 0;
    return known;
}

uint64_t module_length(struct module *m, const struct inst *type) {
    if (type->op == SpvOpTypeVector || type->op == SpvOpTypeMatrix) return inst_arg(type, 1);
    if (type->op == SpvOpTypeStruct) return type->count;
    uint64_t length;
    if (type->op != SpvOpTypeArray || !module_constant(m, inst_arg(type, 1), &length)) return 0;
    const struct inst *scalar = module_type_of(m, inst_arg(type, 1));
    return scalar_kind(scalar) == SPIRV_SINT && length >> (scalar_bits(scalar) - 1) ? 0 : length;
}

struct inst *module_part(struct module *m, const struct inst *type, uint64_t index) {
    return module_def(m, inst_arg(type, type->op == SpvOpTypeStruct ? (uint32_t)index : 0));
}

struct inst *module_step(struct module *m, const struct inst *type, uint32_t index) {
    const uint64_t *member = module_id(m, index)->value;
    return module_part(m, type, member ? *member : 0);
}

struct inst *module_element(struct module *m, struct inst *type) {
    while (type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray) type = module_part(m, type, 0);
    return type;
}

struct inst *module_scalar(struct module *m, struct inst *type) {
    type = module_element(m, type);
    if (type->op == SpvOpTypeMatrix) type = module_part(m, type, 0);
    return type->op == SpvOpTypeVector ? module_part(m, type, 0) : type;
}

enum spirv_scalar scalar_kind(const struct inst *scalar) {
    if (is_address_type(scalar)) return SPIRV_UINT;
    if (scalar->op == SpvOpTypeInt) return inst_arg(scalar, 1) ? SPIRV_SINT : SPIRV_UINT;
    return scalar->op == SpvOpTypeBool ? SPIRV_BOOL : SPIRV_FLOAT;
}

uint32_t scalar_bits(const struct inst *scalar) {
    if (is_address_type(scalar)) return 64;
    return is_number_type(scalar) ? MIN(MAX(inst_arg(scalar, 0), 8), 64) : 32;
}

bool module_is_non_semantic(struct module *m, const struct inst *inst) {
    static const char prefix[] = "NonSemantic.";
    const struct inst *set = inst->op == SpvOpExtInst ? module_def(m, inst_arg(inst, 0)) : inst;
    return set->op == SpvOpExtInstImport && strncmp(inst_string(set, 0), prefix, sizeof prefix - 1) == 0;
}

bool module_is_of_set(struct module *m, const struct inst *inst, const char *name) {
    return inst->op == SpvOpExtInst && strcmp(inst_string(module_def(m, inst_arg(inst, 0)), 0), name) == 0;
}

bool is_tool_extension(const char *name) {
    return strcmp(name, "SPV_GOOGLE_decorate_string") == 0 || strcmp(name, "SPV_GOOGLE_hlsl_functionality1") == 0 ||
           strcmp(name, "SPV_GOOGLE_user_type") == 0;
}
