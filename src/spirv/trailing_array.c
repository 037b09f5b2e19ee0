/* A one-element array that ends a storage block is an old way to say "to the end of the buffer". It becomes a run-time
 * array, which every back end keeps within the bound range.
 *
 * Only a block's own last member may be such an array, so the members of the structs on the way to it move up into the
 * block. Pointers to those structs and to the array itself then have no type, and their uses are rewritten. */
#include "spirv/passes.h"

/* What a pointer of the old module stands for. */
struct pointer {
    const struct inst *type; /* that it pointed to; NULL if the pointer needs no rewriting */
    uint32_t id;             /* the variable; or, if `is_plain`, the pointer in the new module */
    bool is_plain;
    bool is_binding_array;
    uint32_t binding_index; /* an id, for a block in an array of bindings; else 0 */
    uint32_t first_member;  /* of the new block, that stands for the start of `type` */
};

static uint32_t offset_of(const struct module *m, const struct inst *type, uint32_t member) {
    return module_decoration_value(m, type->id, member, SpvDecorationOffset, 0);
}

/* How many members the new block has. 0 unless the last, by number and by offset, is an array of one element. */
static uint32_t count_members(struct module *m, const struct inst *type) {
    uint32_t count = 1;
    for (; type->op == SpvOpTypeStruct && type->count; type = module_part(m, type, type->count - 1)) {
        for (uint32_t i = 0; i < type->count; i++)
            if (offset_of(m, type, i) > offset_of(m, type, type->count - 1)) return 0;
        count += type->count - 1;
    }
    return type->op == SpvOpTypeArray && module_length(m, type) == 1 ? count : 0;
}

/* ---- The new block ---- */

/* A member of a struct on the way to the array. */
struct member {
    const struct member *outer;
    const struct inst *holder;
    uint32_t index;
};

/* Offsets add up, and a struct's qualifiers, such as `coherent`, apply to all that is in it. */
static void decorate_member(struct module *m, uint32_t block, uint32_t index, const struct member *from) {
    uint32_t offset = 0;
    for (; from; from = from->outer) {
        offset += offset_of(m, from->holder, from->index);
        for (struct inst *note = module_id(m, from->holder->id)->member_notes[from->index]; note;
             note = note->next_note) {
            const SpvDecoration kind = decoration_kind(note);
            if (note->op != SpvOpMemberDecorate || kind == SpvDecorationOffset ||
                module_decoration(m, block, index, kind))
                continue;
            if (note->count > 3) edit_decorate_member(m, block, index, kind, note->args[3]);
            else edit_decorate_member(m, block, index, kind);
        }
    }
    edit_decorate_member(m, block, index, SpvDecorationOffset, offset);
}

static void decorate_members(struct module *m, uint32_t block, uint32_t first, const struct inst *holder,
                             const struct member *outer) {
    for (uint32_t i = 0; i < holder->count; i++) {
        const struct member member = {outer, holder, i};
        const struct inst *type = module_part(m, holder, i);
        if (i + 1 == holder->count && type->op == SpvOpTypeStruct) decorate_members(m, block, first + i, type, &member);
        else decorate_member(m, block, first + i, &member);
    }
}

static uint32_t add_block(struct module *m, const struct inst *old, uint32_t count) {
    uint32_t *members = module_alloc(m, count, sizeof *members), *next = members;
    if (!members) return 0;
    const struct inst *type = old;
    for (; type->op == SpvOpTypeStruct; type = module_part(m, type, type->count - 1))
        for (uint32_t i = 0; i + 1 < type->count; i++) *next++ = type->args[i];
    *next = edit_array_type(m, inst_arg(type, 0), 0,
                            module_decoration_value(m, type->id, NO_MEMBER, SpvDecorationArrayStride, 0));
    const uint32_t block = edit_append(m, SECTION_TYPES, SpvOpTypeStruct, 0, (struct words){members, count});
    const bool old_style = module_decoration(m, old->id, NO_MEMBER, SpvDecorationBufferBlock);
    edit_decorate(m, block, old_style ? SpvDecorationBufferBlock : SpvDecorationBlock);
    decorate_members(m, block, 0, old, NULL);
    return block;
}

static struct pointer retype_variable(struct module *m, struct inst *variable) {
    enum { MAX_MEMBERS = 16383 }; /* of a struct, in SPIR-V */
    struct inst *whole = module_pointee(m, variable->id);
    const struct inst *block = module_element(m, whole);
    const uint32_t count =
        variable->op == SpvOpVariable && is_storage_buffer(m, variable) ? count_members(m, block) : 0;
    if (!count || count > MAX_MEMBERS) return (struct pointer){0};
    uint32_t type = add_block(m, block, count);
    if (whole != block) type = edit_append(m, SECTION_TYPES, SpvOpTypeArray, 0, WORDS(type, inst_arg(whole, 1)));
    variable->type = edit_pointer_type(m, storage_of(variable), type);
    return (struct pointer){.type = whole, .id = variable->id, .is_binding_array = whole != block};
}

/* ---- Its uses ---- */

/* Follows one index, which is an id. */
static struct pointer enter(struct module *m, struct pointer at, uint32_t index) {
    const struct inst *whole = at.type;
    uint64_t member = 0;
    if (whole->op == SpvOpTypeStruct) module_constant(m, index, &member);
    at.type = module_part(m, whole, member);
    if (at.is_binding_array) return (struct pointer){.type = at.type, .id = at.id, .binding_index = index};
    at.first_member += (uint32_t)member;
    if (whole->op == SpvOpTypeStruct && member + 1 == whole->count) return at;

    uint32_t chain[4] = {at.id}, length = 1;
    if (at.binding_index) chain[length++] = at.binding_index;
    chain[length++] = edit_uint(m, at.first_member);
    if (whole->op == SpvOpTypeArray) chain[length++] = index;
    const uint32_t id = emit_access(m, at.type->id, (struct words){chain, length});
    if (module_decoration(m, at.binding_index, NO_MEMBER, SpvDecorationNonUniform))
        edit_decorate(m, id, SpvDecorationNonUniform);
    return (struct pointer){.type = at.type, .id = id, .is_plain = true};
}

/* As a value, the array still has one element. */
static uint32_t load(struct module *m, struct pointer at) {
    if (at.is_plain) return emit_load(m, at.id);
    const uint32_t count = (uint32_t)module_length(m, at.type);
    uint32_t *parts = module_alloc(m, count, sizeof *parts);
    if (!parts) return 0;
    for (uint32_t i = 0; i < count; i++) parts[i] = load(m, enter(m, at, edit_uint(m, i)));
    return emit(m, SpvOpCompositeConstruct, at.type->id, (struct words){parts, count});
}

static void store(struct module *m, struct pointer at, uint32_t value) {
    if (at.is_plain) {
        emit(m, SpvOpStore, 0, WORDS(at.id, value));
        return;
    }
    for (uint32_t i = 0; i < module_length(m, at.type) && !m->failed; i++) {
        const struct pointer part = enter(m, at, edit_uint(m, i));
        store(m, part, emit(m, SpvOpCompositeExtract, part.type->id, WORDS(value, i)));
    }
}

/* Returns what the chain stands for, and removes it; or joins it to the new block. */
static struct pointer rewrite_chain(struct module *m, struct inst *chain, struct pointer at) {
    uint32_t taken = 0;
    while (!at.is_plain && taken + 1 < chain->count) at = enter(m, at, chain->args[++taken]);
    if (!at.is_plain) {
        edit_remove(m, chain);
        return at;
    }
    struct inst *start = module_def(m, at.id);
    const uint32_t rest = chain->count - 1 - taken;
    uint32_t *args = module_alloc(m, start->count + rest, sizeof *args);
    if (m->failed) return (struct pointer){0};
    for (uint32_t i = 0; i < start->count + rest; i++)
        args[i] = i < start->count ? start->args[i] : chain->args[1 + taken + i - start->count];
    edit_replace(m, chain, SpvOpAccessChain, (struct words){args, start->count + rest});
    edit_remove(m, start);
    return (struct pointer){0};
}

static struct pointer find(const struct pointer *pointers, size_t count, uint32_t id) {
    return id < count && pointers[id].type ? pointers[id] : (struct pointer){.id = id, .is_plain = true};
}

static void rewrite(struct module *m, struct inst *inst, struct pointer *pointers, size_t count) {
    const struct pointer first = find(pointers, count, inst_arg(inst, 0));
    m->cursor = inst;
    if (inst->op == SpvOpCopyMemory) {
        const struct pointer source = find(pointers, count, inst_arg(inst, 1));
        if (first.is_plain && source.is_plain) return;
        store(m, first, load(m, source));
        edit_remove(m, inst);
    } else if (first.is_plain) {
        return;
    } else if (inst->op == SpvOpLoad) {
        edit_replace(m, inst, SpvOpCopyObject, WORDS(load(m, first)));
    } else if (inst->op == SpvOpStore) {
        store(m, first, inst_arg(inst, 1));
        edit_remove(m, inst);
    } else if (is_access_chain(inst->op) || inst->op == SpvOpCopyObject) {
        pointers[inst->id] = rewrite_chain(m, inst, first);
    }
}

void open_trailing_arrays(struct module *m, const struct entry *entry) {
    const size_t count = m->ids.count;
    struct pointer *pointers = NULL;
    EACH_INST(variable, m, SECTION_VARIABLES) {
        const struct pointer pointer = retype_variable(m, variable);
        if (pointer.type && !pointers) pointers = module_alloc(m, count, sizeof *pointers);
        if (pointers) pointers[variable->id] = pointer;
    }
    if (!pointers) return;
    EACH_CODE(inst, entry) rewrite(m, inst, pointers, count);
}
