/* Taking memory accesses apart, so that a rewrite has fewer kinds of them to handle. */
#ifndef PAWL_SPIRV_IR_SPLIT_H
#define PAWL_SPIRV_IR_SPLIT_H

#include "spirv/ir/edit.h"

/* The memory operands of a load or store that change what a program may see. */
struct memory_access {
    uint32_t mask;
    uint32_t available, visible; /* the ids of scopes, where the mask has their bits */
};
/* Reads those that start at operand `at`, if any do. */
struct memory_access memory_access_at(const struct inst *inst, uint32_t at);
uint32_t emit_load_with(struct module *m, uint32_t pointer, struct memory_access access);
void emit_store_with(struct module *m, uint32_t pointer, uint32_t value, struct memory_access access);

/* Turns each OpCopyMemory into a load and a store. */
void split_copies(struct module *m, const struct entry *entry);
/* Modf and Frexp store through their last operand. Where that has this class, they get a variable in between. */
void split_results(struct module *m, const struct entry *entry, SpvStorageClass storage);
/* Turns loads and stores of composites into those of their parts. `marked` is a table by id, of the variables to do
 * that in and of the types to take apart. Pointers into those variables get marked too. */
void split_accesses(struct module *m, const struct entry *entry, bool *marked);

#endif
