/* Taking memory accesses apart, so that a rewrite has fewer kinds of them to handle. */
#ifndef PAWL_SPIRV_IR_SPLIT_H
#define PAWL_SPIRV_IR_SPLIT_H

#include "spirv/ir/edit.h"

/* Turns each OpCopyMemory into a load and a store. */
void split_copies(struct module *m, const struct entry *entry);
/* Turns loads and stores of composites into those of their parts. `marked` is a table by id, of the variables to do
 * that in and of the types to take apart. Pointers into those variables get marked too. */
void split_accesses(struct module *m, const struct entry *entry, bool *marked);

#endif
