/* Changing a module. Failures stick in it, as in module.h, and edit_module reports the first.
 *
 * Instructions keep their addresses, so a loop may add and remove them as it goes. The pointer that module_id returns
 * lasts only until the next id is made. */
#ifndef PAWL_SPIRV_IR_EDIT_H
#define PAWL_SPIRV_IR_EDIT_H

#include "spirv/ir/entry.h"

struct words {
    uint32_t *items;
    uint32_t count;
};
#define WORDS(...) ((struct words){(uint32_t[]){__VA_ARGS__}, COUNT(((uint32_t[]){__VA_ARGS__}))})
#define NO_WORDS ((struct words){0})

/* Reads `code`, finds the entry point, lets `change` edit the module and writes it out. The entry point's list of
 * variables becomes all that are left, so a module with several must first lose the others to isolate_entry. */
typedef void edit_change(struct module *m, struct entry *entry, const void *how);
bool edit_module(const pawl_allocator *heap, struct spirv_code code, const char *entry, edit_change *change,
                 const void *how, struct spirv_code *out, struct spirv_error *error);

/* ---- Declarations. Those that return an id return the one that the module already has, if any. ---- */

void edit_capability(struct module *m, SpvCapability capability);
/* False, with no change, if the module lacks `old`. */
bool edit_replace_capability(struct module *m, SpvCapability old, SpvCapability capability);
/* Adds the extension unless the module's version has it built in. */
void edit_extension(struct module *m, const char *name, uint32_t core_version);
void edit_remove_extension(struct module *m, const char *name);

/* Any type but an array or a struct, whose decorations tell them apart; or, with a `type`, a constant. */
uint32_t edit_shared(struct module *m, SpvOp op, uint32_t type, struct words args);
uint32_t edit_bool_type(struct module *m);
uint32_t edit_uint_type(struct module *m);
uint32_t edit_float_type(struct module *m);
uint32_t edit_vector_type(struct module *m, uint32_t scalar, uint32_t count);
uint32_t edit_pointer_type(struct module *m, SpvStorageClass storage, uint32_t pointee);
uint32_t edit_uint(struct module *m, uint32_t value);
uint32_t edit_null(struct module *m, uint32_t type);
/* A scalar constant of any type, from its bit pattern. */
uint32_t edit_constant(struct module *m, uint32_t type, uint64_t bits);
/* The instruction of such a constant, not added to the module. Its operands are put in `storage`. */
struct inst constant_inst(struct module *m, uint32_t type, uint64_t bits, uint32_t storage[2]);

/* ---- These always add. ---- */

uint32_t edit_new_id(struct module *m);
/* Returns the result's id, where the opcode has one. `type` is 0 where it has no type. */
uint32_t edit_append(struct module *m, enum section section, SpvOp op, uint32_t type, struct words args);
/* With a `length` of 0, its length is given at run time. */
uint32_t edit_array_type(struct module *m, uint32_t element, uint32_t length, uint32_t stride);
/* A struct of one member. `kind` is Block or BufferBlock. */
uint32_t edit_block_type(struct module *m, SpvDecoration kind, uint32_t member);
uint32_t edit_variable(struct module *m, SpvStorageClass storage, uint32_t pointee);
uint32_t edit_uniform_block(struct module *m, uint32_t member, uint32_t set, uint32_t binding); /* its variable */
void edit_bind(struct module *m, uint32_t variable, uint32_t set,
               uint32_t binding);                                         /* replaces its old set and binding */
uint32_t edit_non_uniform(struct module *m, uint32_t id);                 /* decorates it once, and returns it */
void edit_copy_decorations(struct module *m, uint32_t from, uint32_t to); /* those of its members too */
#define edit_decorate(m, ...) edit_append(m, SECTION_DECORATIONS, SpvOpDecorate, 0, WORDS(__VA_ARGS__))
#define edit_decorate_member(m, ...) edit_append(m, SECTION_DECORATIONS, SpvOpMemberDecorate, 0, WORDS(__VA_ARGS__))

/* ---- Changing and removing ---- */

void edit_replace(struct module *m, struct inst *inst, SpvOp op, struct words args); /* keeps its type and id */
/* Its names and decorations go too, and debug information that mentions it. */
void edit_remove(struct module *m, struct inst *inst);
void edit_remove_notes(struct module *m, uint32_t id);
void edit_undecorate(struct module *m, uint32_t id, SpvDecoration kind);
/* Gives an access chain or a copy of a pointer the type that follows from its base's. */
void edit_follow_base(struct module *m, struct inst *pointer);
/* Gives a variable another storage class. Pointers into it follow at edit_follow_bases. */
void edit_storage(struct module *m, struct inst *variable, SpvStorageClass storage);
void edit_follow_bases(struct module *m, const struct entry *entry);

/* `inst` becomes a copy of `value`, which was emitted before it. */
static inline void edit_result(struct module *m, struct inst *inst, uint32_t value) {
    edit_replace(m, inst, SpvOpCopyObject, WORDS(value));
}

/* ---- Code, added before `m->cursor` ---- */

uint32_t emit(struct module *m, SpvOp op, uint32_t type, struct words args);
void emit_as(struct module *m, uint32_t id, SpvOp op, uint32_t type, struct words args); /* for an id used earlier */
uint32_t emit_load(struct module *m, uint32_t pointer);
void emit_store(struct module *m, uint32_t pointer, uint32_t value);
uint32_t emit_binary(struct module *m, SpvOp op, uint32_t a, uint32_t b); /* the result has the type of `a` */
/* An element, component or member of a value, and a pointer to one. */
uint32_t emit_extract(struct module *m, uint32_t value, uint32_t index);
uint32_t emit_part_pointer(struct module *m, uint32_t pointer, uint32_t index);
uint32_t emit_cast(struct module *m, uint32_t type, uint32_t value); /* the same bits, as that type */
uint32_t emit_uint(struct module *m, uint32_t integer);              /* of any width; a constant stays one */
/* `args` are a base and indices, which lead to a `pointee`. */
uint32_t emit_access(struct module *m, uint32_t pointee, struct words args);
uint32_t emit_glsl(struct module *m, uint32_t instruction, uint32_t type, struct words args); /* one to three */
uint32_t emit_builtin(struct module *m, SpvBuiltIn builtin); /* the value of an integer input, as a uint */
/* `type` is for a variable that has to be added. */
uint32_t emit_builtin_pointer(struct module *m, SpvStorageClass storage, SpvBuiltIn builtin, uint32_t type);

/* Starts a function at the end of the module, and returns its id. Its parameters have the ids that follow that.
 * `signature` is the type that it returns, then those that it takes. Code then goes into its first block. */
uint32_t emit_function(struct module *m, SpvFunctionControlMask control, struct words signature);
void emit_function_end(struct module *m, uint32_t result); /* 0: it returns nothing */
/* Starts a new function that takes and returns nothing, and returns its id. Code then goes into its first block. */
uint32_t emit_procedure(struct module *m, const struct entry *entry);
/* Where code can go that a function runs first: past its first label and its variables. */
struct inst *function_start(struct inst *function);
/* Like emit_procedure, for one that the entry point calls first. Returns its first block's label. */
uint32_t emit_prologue(struct module *m, const struct entry *entry);

/* Room for the parts of a value that is taken apart or put together. None, after a failure, if there are too many. */
struct words edit_parts(struct module *m, const struct inst *type);
/* Packs `text` after the first `head` words, which the caller fills. */
struct words edit_string(struct module *m, uint32_t head, const char *text);

#endif
