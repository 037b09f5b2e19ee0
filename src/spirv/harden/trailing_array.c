/* A one-element array that ends a storage block is an old way to say "to the end of the buffer". It becomes a run-time
 * array, which every back end keeps within the bound range.
 *
 * Only a block's own last member may be such an array, so the members of the structs on the way to it move up into the
 * block. Pointers to those structs and to the array itself then have no type, and their uses are rewritten. */
#include "spirv/harden/passes.h"
#include "spirv/ir/split.h"

/* Where a pointer of the old module leads, if that is the array or a struct on the way to it. */
struct pointer {
    const struct inst *type; /* that it pointed to; NULL for any other pointer */
    uint32_t variable;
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

static void name_member(struct module *m, uint32_t block, uint32_t index, const char *name) {
    const struct words args = *name ? edit_string(m, 2, name) : NO_WORDS;
    if (!args.count) return;
    args.items[0] = block;
    args.items[1] = index;
    edit_append(m, SECTION_NAMES, SpvOpMemberName, 0, args);
}

/* Offsets add up, and a struct's qualifiers, such as `coherent`, apply to all that is in it. */
static void decorate_member(struct module *m, uint32_t block, uint32_t index, const struct member *from) {
    uint32_t offset = 0;
    name_member(m, block, index, module_name(m, from->holder->id, from->index));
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

static bool ends_in_array(struct module *m, const struct inst *variable) {
    enum { MAX_MEMBERS = 16383 }; /* of a struct, in SPIR-V */
    if (variable->op != SpvOpVariable || !is_storage_buffer(m, variable)) return false;
    const uint32_t count = count_members(m, module_element(m, module_pointee(m, variable->id)));
    return count && count <= MAX_MEMBERS;
}

static struct pointer retype_variable(struct module *m, struct inst *variable) {
    struct inst *whole = module_pointee(m, variable->id);
    const struct inst *block = module_element(m, whole);
    uint32_t type = add_block(m, block, count_members(m, block));
    if (whole->op == SpvOpTypeRuntimeArray) type = edit_append(m, SECTION_TYPES, whole->op, 0, WORDS(type));
    else if (whole != block) type = edit_append(m, SECTION_TYPES, SpvOpTypeArray, 0, WORDS(type, inst_arg(whole, 1)));
    variable->type = edit_pointer_type(m, storage_of(variable), type);
    return (struct pointer){.type = whole, .variable = variable->id, .is_binding_array = whole != block};
}

/* ---- Its uses ---- */

/* Starts the chain anew from the variable. Its indices from operand `rest` on stay. */
static void rebase_chain(struct module *m, struct inst *chain, const struct pointer *at, uint32_t rest) {
    uint32_t *args = module_alloc(m, chain->count + 3, sizeof *args), count = 0;
    if (!args) return;
    args[count++] = at->variable;
    if (at->binding_index) args[count++] = at->binding_index;
    args[count++] = edit_uint(m, at->first_member);
    while (rest < chain->count) args[count++] = chain->args[rest++];
    edit_replace(m, chain, SpvOpAccessChain, (struct words){args, count});
    if (module_decoration(m, at->binding_index, NO_MEMBER, SpvDecorationNonUniform)) edit_non_uniform(m, chain->id);
}

/* Removes a chain that ends on the way to the array, and returns where. Any other is led into the new block. */
static struct pointer rewrite_chain(struct module *m, struct inst *chain, struct pointer at) {
    for (uint32_t i = 1; i < chain->count; at.type = module_step(m, at.type, chain->args[i++])) {
        if (at.is_binding_array && !at.binding_index) {
            at.binding_index = chain->args[i];
            continue;
        }
        const bool is_struct = at.type->op == SpvOpTypeStruct;
        uint64_t member = 0;
        if (is_struct) module_constant(m, chain->args[i], &member);
        at.first_member += (uint32_t)member;
        if (is_struct && member + 1 == at.type->count) continue;
        rebase_chain(m, chain, &at, i + is_struct);
        return (struct pointer){0};
    }
    edit_remove(m, chain);
    return at;
}

/* Marks the variable and the types on the way to its array, which as a value still has one element. */
static void mark_path(struct module *m, const struct inst *variable, bool *marked) {
    const struct inst *whole = module_pointee(m, variable->id), *type = module_element(m, module_def(m, whole->id));
    for (; type->op == SpvOpTypeStruct; type = module_part(m, type, type->count - 1)) marked[type->id] = true;
    marked[variable->id] = marked[whole->id] = marked[type->id] = true;
}

void open_trailing_arrays(struct module *m, const struct entry *entry) {
    bool *marked = NULL;
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (!ends_in_array(m, variable)) continue;
        if (!marked && !(marked = module_alloc(m, m->ids.count, sizeof *marked))) return;
        mark_path(m, variable, marked);
    }
    if (!marked) return;
    split_accesses(m, entry, marked);
    struct pointer *pointers = module_alloc(m, m->ids.count, sizeof *pointers);
    if (m->failed) return;
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (marked[variable->id]) pointers[variable->id] = retype_variable(m, variable);
    }
    EACH_CODE(inst, entry) {
        if (derives_pointer(inst->op) && pointers[inst_arg(inst, 0)].type)
            pointers[inst->id] = rewrite_chain(m, inst, pointers[inst_arg(inst, 0)]);
    }
}
