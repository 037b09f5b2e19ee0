#include "spirv/ir/edit.h"

#include <string.h>

enum { MAX_BOUND = 0x3fffff }; /* that every driver takes */
enum { MAX_PARTS = 1 << 18 };  /* bounds the code for values that are copied part by part */

uint32_t edit_new_id(struct module *m) {
    if (m->ids.count >= MAX_BOUND) return module_fail(m, SPIRV_PAST_LIMIT, "it needs more than %d ids", MAX_BOUND);
    if (!vec_append(m->heap, &m->ids, (struct module_id){0})) return module_out_of_memory(m);
    return (uint32_t)m->ids.count - 1;
}

static struct inst *insert(struct module *m, struct inst *before, SpvOp op, uint32_t type, struct words args) {
    bool has_id = false, has_type = false;
    opcode_results(op, &has_id, &has_type);
    uint32_t id = has_id ? edit_new_id(m) : 0;
    return module_insert(m, before,
                         (struct inst){.op = op, .type = type, .id = id, .args = args.items, .count = args.count});
}

uint32_t edit_append(struct module *m, enum section section, SpvOp op, uint32_t type, struct words args) {
    return insert(m, &m->sections[section], op, type, args)->id;
}

struct words edit_string(struct module *m, uint32_t head, const char *text) {
    size_t length = strlen(text);
    uint32_t count = head + 1 + (uint32_t)(length / sizeof(uint32_t));
    uint32_t *items = module_alloc(m, count, sizeof *items);
    if (!items) return NO_WORDS;
    memcpy(items + head, text, length + 1);
    return (struct words){items, count};
}

struct words edit_parts(struct module *m, const struct inst *type) {
    const uint64_t count = module_length(m, type);
    if (count > SPIRV_MAX_LISTED || (m->part_count += (size_t)count) > MAX_PARTS)
        module_fail(m, SPIRV_UNSUPPORTED, "it copies too large an array or struct as a whole; copy it in a loop");
    uint32_t *items = m->failed ? NULL : module_alloc(m, (size_t)count, sizeof *items);
    return (struct words){items, items ? (uint32_t)count : 0};
}

void edit_capability(struct module *m, SpvCapability capability) {
    if (!module_has_capability(m, capability))
        edit_append(m, SECTION_CAPABILITIES, SpvOpCapability, 0, WORDS(capability));
}

bool edit_replace_capability(struct module *m, SpvCapability old, SpvCapability capability) {
    if (!module_has_capability(m, old)) return false;
    EACH_INST(inst, m, SECTION_CAPABILITIES) {
        if (inst_arg(inst, 0) == (uint32_t)old) edit_remove(m, inst);
    }
    edit_capability(m, capability);
    return true;
}

void edit_remove_extension(struct module *m, const char *name) {
    EACH_INST(inst, m, SECTION_EXTENSIONS) {
        if (strcmp(inst_string(inst, 0), name) == 0) edit_remove(m, inst);
    }
}

static uint32_t find_or_append_named(struct module *m, enum section section, SpvOp op, const char *name) {
    EACH_INST(inst, m, section) {
        if (inst->op == op && strcmp(inst_string(inst, 0), name) == 0) return inst->id;
    }
    return edit_append(m, section, op, 0, edit_string(m, 0, name));
}

void edit_extension(struct module *m, const char *name, uint32_t core_version) {
    if (m->version < core_version) find_or_append_named(m, SECTION_EXTENSIONS, SpvOpExtension, name);
}

/* ---- Types and constants ---- */

static uint64_t hash_inst(const struct inst *inst) {
    return hash_bytes((uint64_t)inst->op << 32 | inst->type, inst->args, inst->count * sizeof *inst->args);
}

static struct inst *find_shared(const struct module *m, const struct inst *like) {
    const uint64_t hash = hash_inst(like);
    MAP_MATCHES(entry, &m->shared, hash) {
        struct inst *inst = entry->pointer;
        if (inst->op == like->op && inst->type == like->type && inst->count == like->count &&
            (!like->count || memcmp(inst->args, like->args, like->count * sizeof *like->args) == 0))
            return inst;
    }
    return NULL;
}

/* Adds to the map the types and constants that have come since it was last brought up to date. */
static void update_shared(struct module *m) {
    while (!m->failed && m->last_shared->next != &m->sections[SECTION_TYPES]) {
        struct inst *inst = m->last_shared = m->last_shared->next;
        const bool is_decorated = inst->type && module_id(m, inst->id)->notes; /* such as a constant of low precision */
        if (is_decorated || find_shared(m, inst)) continue;
        if (map_reserve(m->heap, &m->shared, 1))
            map_add(&m->shared, (struct map_entry){hash_inst(inst), .pointer = inst});
        else module_out_of_memory(m);
    }
}

uint32_t edit_shared(struct module *m, SpvOp op, uint32_t type, struct words args) {
    update_shared(m);
    const struct inst *known =
        find_shared(m, &(struct inst){.op = op, .type = type, .args = args.items, .count = args.count});
    return known ? known->id : edit_append(m, SECTION_TYPES, op, type, args);
}

uint32_t edit_bool_type(struct module *m) { return edit_shared(m, SpvOpTypeBool, 0, NO_WORDS); }
uint32_t edit_uint_type(struct module *m) { return edit_shared(m, SpvOpTypeInt, 0, WORDS(32, 0)); }
uint32_t edit_float_type(struct module *m) { return edit_shared(m, SpvOpTypeFloat, 0, WORDS(32)); }
uint32_t edit_uint(struct module *m, uint32_t value) { return edit_constant(m, edit_uint_type(m), value); }
uint32_t edit_null(struct module *m, uint32_t type) { return edit_shared(m, SpvOpConstantNull, type, NO_WORDS); }

uint32_t edit_vector_type(struct module *m, uint32_t scalar, uint32_t count) {
    return edit_shared(m, SpvOpTypeVector, 0, WORDS(scalar, count));
}

uint32_t edit_pointer_type(struct module *m, SpvStorageClass storage, uint32_t pointee) {
    return edit_shared(m, SpvOpTypePointer, 0, WORDS(storage, pointee));
}

struct inst constant_inst(struct module *m, uint32_t type, uint64_t bits, uint32_t storage[2]) {
    const struct inst *scalar = module_def(m, type);
    if (scalar->op == SpvOpTypeBool)
        return (struct inst){.op = bits ? SpvOpConstantTrue : SpvOpConstantFalse, .type = type};
    uint64_t sign = scalar_kind(scalar) == SPIRV_SINT ? bit(scalar_bits(scalar) - 1) : 0;
    storage[0] = (uint32_t)((bits ^ sign) - sign);
    storage[1] = (uint32_t)(bits >> 32);
    return (struct inst){
        .op = SpvOpConstant, .type = type, .args = storage, .count = divide_up(scalar_bits(scalar), 32)};
}

uint32_t edit_constant(struct module *m, uint32_t type, uint64_t bits) {
    uint32_t storage[2];
    struct inst constant = constant_inst(m, type, bits, storage);
    return edit_shared(m, constant.op, type, (struct words){constant.args, constant.count});
}

uint32_t edit_array_type(struct module *m, uint32_t element, uint32_t length, uint32_t stride) {
    uint32_t array = length ? edit_append(m, SECTION_TYPES, SpvOpTypeArray, 0, WORDS(element, edit_uint(m, length)))
                            : edit_append(m, SECTION_TYPES, SpvOpTypeRuntimeArray, 0, WORDS(element));
    edit_decorate(m, array, SpvDecorationArrayStride, stride);
    return array;
}

uint32_t edit_block_type(struct module *m, SpvDecoration kind, uint32_t member) {
    uint32_t block = edit_append(m, SECTION_TYPES, SpvOpTypeStruct, 0, WORDS(member));
    edit_decorate(m, block, kind);
    edit_decorate_member(m, block, 0, SpvDecorationOffset, 0);
    return block;
}

uint32_t edit_variable(struct module *m, SpvStorageClass storage, uint32_t pointee) {
    return edit_append(m, SECTION_VARIABLES, SpvOpVariable, edit_pointer_type(m, storage, pointee), WORDS(storage));
}

uint32_t edit_uniform_block(struct module *m, uint32_t member, uint32_t set, uint32_t binding) {
    const uint32_t variable = edit_variable(m, SpvStorageClassUniform, edit_block_type(m, SpvDecorationBlock, member));
    edit_bind(m, variable, set, binding);
    return variable;
}

void edit_bind(struct module *m, uint32_t variable, uint32_t set, uint32_t binding) {
    edit_undecorate(m, variable, SpvDecorationDescriptorSet);
    edit_undecorate(m, variable, SpvDecorationBinding);
    edit_decorate(m, variable, SpvDecorationDescriptorSet, set);
    edit_decorate(m, variable, SpvDecorationBinding, binding);
}

uint32_t edit_non_uniform(struct module *m, uint32_t id) {
    if (!module_decoration(m, id, NO_MEMBER, SpvDecorationNonUniform)) edit_decorate(m, id, SpvDecorationNonUniform);
    return id;
}

static void copy_list(struct module *m, struct inst *notes, uint32_t to) {
    for (struct inst *note = notes; note; note = note->next_note) {
        if (decoration_kind(note) == SpvDecorationMax) continue;
        const uint32_t from = note->args[0];
        note->args[0] = to;
        module_insert(m, &m->sections[SECTION_DECORATIONS], *note);
        note->args[0] = from;
    }
}

void edit_copy_decorations(struct module *m, uint32_t from, uint32_t to) {
    const struct module_id *source = module_id(m, from);
    copy_list(m, source->notes, to);
    for (uint32_t i = 0; source->member_notes && i < source->definition->count; i++)
        copy_list(m, source->member_notes[i], to);
}

/* ---- Changing and removing ---- */

void edit_replace(struct module *m, struct inst *inst, SpvOp op, struct words args) {
    uint32_t *items = args.count > inst->count ? module_alloc(m, args.count, sizeof *items) : inst->args;
    if (m->failed) return;
    if (args.count) memmove(items, args.items, args.count * sizeof *items);
    inst->op = op;
    inst->args = items;
    inst->count = args.count;
}

static void remove_list(struct inst **notes) {
    for (struct inst *note = *notes; note; note = note->next_note) note->op = SpvOpNop;
    *notes = NULL;
}

void edit_remove_notes(struct module *m, uint32_t id) {
    struct module_id *target = module_id(m, id);
    remove_list(&target->notes);
    for (uint32_t i = 0; target->member_notes && i < target->definition->count; i++)
        remove_list(&target->member_notes[i]);
}

void edit_remove(struct module *m, struct inst *inst) {
    edit_remove_notes(m, inst->id);
    inst->op = SpvOpNop;
}

void edit_undecorate(struct module *m, uint32_t id, SpvDecoration kind) {
    for (struct inst *note = module_id(m, id)->notes; note; note = note->next_note)
        if (decoration_kind(note) == kind) note->op = SpvOpNop;
}

void edit_follow_base(struct module *m, struct inst *pointer) {
    const struct inst *base = module_type_of(m, inst_arg(pointer, 0));
    const struct inst *type = module_def(m, inst_arg(base, 1));
    for (uint32_t i = 1; i < pointer->count; i++) type = module_step(m, type, pointer->args[i]);
    if (pointer->op == SpvOpCopyObject) pointer->type = base->id;
    else if (storage_of(module_def(m, pointer->type)) != storage_of(base) || module_pointee(m, pointer->id) != type)
        pointer->type = edit_pointer_type(m, storage_of(base), type->id);
}

void edit_storage(struct module *m, struct inst *variable, SpvStorageClass storage) {
    variable->type = edit_pointer_type(m, storage, module_pointee(m, variable->id)->id);
    variable->args[0] = storage;
}

void edit_follow_bases(struct module *m, const struct entry *entry) {
    EACH_CODE(inst, entry) {
        if (derives_pointer(inst->op) && module_def(m, inst->type)->op == SpvOpTypePointer) edit_follow_base(m, inst);
    }
}

/* ---- Code ---- */

uint32_t emit(struct module *m, SpvOp op, uint32_t type, struct words args) {
    return insert(m, m->cursor, op, type, args)->id;
}

void emit_as(struct module *m, uint32_t id, SpvOp op, uint32_t type, struct words args) {
    module_insert(m, m->cursor,
                  (struct inst){.op = op, .type = type, .id = id, .args = args.items, .count = args.count});
}

uint32_t emit_load(struct module *m, uint32_t pointer) {
    return emit(m, SpvOpLoad, module_pointee(m, pointer)->id, WORDS(pointer));
}

void emit_store(struct module *m, uint32_t pointer, uint32_t value) { emit(m, SpvOpStore, 0, WORDS(pointer, value)); }

uint32_t emit_binary(struct module *m, SpvOp op, uint32_t a, uint32_t b) {
    return emit(m, op, module_def(m, a)->type, WORDS(a, b));
}

uint32_t emit_extract(struct module *m, uint32_t value, uint32_t index) {
    return emit(m, SpvOpCompositeExtract, module_part(m, module_type_of(m, value), index)->id, WORDS(value, index));
}

uint32_t emit_part_pointer(struct module *m, uint32_t pointer, uint32_t index) {
    return emit_access(m, module_part(m, module_pointee(m, pointer), index)->id, WORDS(pointer, edit_uint(m, index)));
}

uint32_t emit_cast(struct module *m, uint32_t type, uint32_t value) {
    return module_def(m, value)->type == type ? value : emit(m, SpvOpBitcast, type, WORDS(value));
}

uint32_t emit_uint(struct module *m, uint32_t integer) {
    uint64_t known;
    if (module_constant(m, integer, &known)) return edit_uint(m, (uint32_t)known);
    if (scalar_bits(module_type_of(m, integer)) == 32) return emit_cast(m, edit_uint_type(m), integer);
    return emit(m, SpvOpUConvert, edit_uint_type(m), WORDS(integer));
}

uint32_t emit_access(struct module *m, uint32_t pointee, struct words args) {
    SpvStorageClass storage = storage_of(module_type_of(m, args.items[0]));
    return emit(m, SpvOpAccessChain, edit_pointer_type(m, storage, pointee), args);
}

uint32_t emit_glsl(struct module *m, uint32_t instruction, uint32_t type, struct words args) {
    uint32_t words[5] = {find_or_append_named(m, SECTION_IMPORTS, SpvOpExtInstImport, "GLSL.std.450"), instruction};
    memcpy(words + 2, args.items, args.count * sizeof *words);
    return emit(m, SpvOpExtInst, type, (struct words){words, 2 + args.count});
}

/* The validator checks a built-in only where the code uses it, so a variable that is not used is replaced. */
uint32_t emit_builtin_pointer(struct module *m, SpvStorageClass storage, SpvBuiltIn builtin, uint32_t type) {
    uint32_t member = NO_MEMBER, variable = builtin_variable(m, storage, builtin, &member);
    if (variable && module_id(m, variable)->used)
        return member == NO_MEMBER ? variable : emit_part_pointer(m, variable, member);
    if (variable) edit_remove(m, module_def(m, variable));
    variable = edit_variable(m, storage, type);
    edit_decorate(m, variable, SpvDecorationBuiltIn, builtin);
    if (variable) module_id(m, variable)->used = true;
    return variable;
}

uint32_t emit_builtin(struct module *m, SpvBuiltIn builtin) {
    const uint32_t type = edit_uint_type(m);
    return emit_cast(m, type, emit_load(m, emit_builtin_pointer(m, SpvStorageClassInput, builtin, type)));
}

uint32_t emit_function(struct module *m, SpvFunctionControlMask control, struct words signature) {
    const uint32_t type = edit_shared(m, SpvOpTypeFunction, 0, signature);
    m->cursor = &m->sections[SECTION_FUNCTIONS];
    const uint32_t function = emit(m, SpvOpFunction, signature.items[0], WORDS(control, type));
    for (uint32_t i = 1; i < signature.count; i++) emit(m, SpvOpFunctionParameter, signature.items[i], NO_WORDS);
    emit(m, SpvOpLabel, 0, NO_WORDS);
    return function;
}

void emit_function_end(struct module *m, uint32_t result) {
    emit(m, result ? SpvOpReturnValue : SpvOpReturn, 0, result ? WORDS(result) : NO_WORDS);
    emit(m, SpvOpFunctionEnd, 0, NO_WORDS);
}

uint32_t emit_procedure(struct module *m, const struct entry *entry) {
    return emit_function(m, SpvFunctionControlMaskNone, WORDS(entry->functions[0]->type));
}

struct inst *function_start(struct inst *function) {
    struct inst *last = function;
    for (struct inst *inst = function; inst->op != SpvOpFunctionEnd; inst = inst->next)
        if (inst->op == SpvOpVariable || (inst->op == SpvOpLabel && last == function)) last = inst;
    return last->next;
}

uint32_t emit_prologue(struct module *m, const struct entry *entry) {
    struct inst *function = entry->functions[0];
    insert(m, function_start(function), SpvOpFunctionCall, function->type, WORDS(emit_procedure(m, entry)));
    return m->cursor->previous->id;
}

/* ---- Writing ---- */

static void drop_orphaned_debug_info(struct module *m, enum section section) {
    EACH_INST(inst, m, section) {
        if (!module_is_non_semantic(m, inst)) continue;
        for (uint32_t i = 2; i < inst->count; i++) /* all are ids */
            if (module_def(m, inst->args[i])->op == SpvOpNop) edit_remove(m, inst);
    }
}

static void list_variables(struct module *m, const struct entry *entry) {
    uint32_t count = entry->first_variable;
    size_t room = count;
    EACH_INST(variable, m, SECTION_VARIABLES) room++;
    uint32_t *args = module_alloc(m, room, sizeof *args);
    if (!args || m->failed) return;
    for (uint32_t i = 0; i < count; i++) args[i] = inst_arg(entry->declaration, i);
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (variable->op != SpvOpNop && (m->version >= SPIRV_1_4 || is_stage_io(storage_of(variable))))
            args[count++] = variable->id;
    }
    if (count >= UINT16_MAX) module_fail(m, SPIRV_PAST_LIMIT, "it has more variables than an entry point can list");
    edit_replace(m, entry->declaration, SpvOpEntryPoint, (struct words){args, count});
}

static uint32_t length_of(const struct inst *inst) {
    return inst->op == SpvOpNop ? 0 : 1U + (inst->type != 0) + (inst->id != 0) + inst->count;
}

static bool write_words(struct module *m, struct spirv_code *out) {
    size_t count = SPIRV_HEADER_WORDS;
    for (int section = 0; section < SECTION_COUNT; section++) {
        EACH_INST(inst, m, section) count += length_of(inst);
    }
    uint32_t *to = mem_alloc(m->heap, count, sizeof *to);
    if (!to) return module_out_of_memory(m);
    *out = (struct spirv_code){to, count};
    const uint32_t header[SPIRV_HEADER_WORDS] = {SpvMagicNumber, m->version, m->generator, (uint32_t)m->ids.count};
    memcpy(to, header, sizeof header);
    to += SPIRV_HEADER_WORDS;
    for (int section = 0; section < SECTION_COUNT; section++) {
        EACH_INST(inst, m, section) {
            if (inst->op == SpvOpNop) continue;
            *to++ = length_of(inst) << SpvWordCountShift | (uint32_t)inst->op;
            if (inst->type) *to++ = inst->type;
            if (inst->id) *to++ = inst->id;
            memcpy(to, inst->args, inst->count * sizeof *to);
            to += inst->count;
        }
    }
    return true;
}

bool edit_module(const pawl_allocator *heap, struct spirv_code code, const char *entry, edit_change *change,
                 const void *how, struct spirv_code *out, struct spirv_error *error) {
    *out = (struct spirv_code){0};
    struct module m;
    struct entry found;
    if (module_read(&m, heap, code, error) && entry_find(&m, entry, &found)) {
        change(&m, &found, how);
        drop_orphaned_debug_info(&m, SECTION_DEBUG_INFO);
        drop_orphaned_debug_info(&m, SECTION_FUNCTIONS);
        list_variables(&m, &found);
    }
    bool ok = !m.failed && write_words(&m, out);
    module_free(&m);
    return ok;
}
