/* Steps that rewrites share. Each takes a module with one entry point. */
#ifndef PAWL_SPIRV_PASSES_H
#define PAWL_SPIRV_PASSES_H

#include "spirv/edit.h"

/* Turns specialisation constants, and what is worked out from them, into plain constants, and states the size of a
 * workgroup with LocalSize alone. */
void freeze_constants(struct module *m, const struct entry *entry);

/* Makes undefined values, and variables that lack a first value, zero. */
void zero_variables(struct module *m, const struct entry *entry);

/* Keeps every index within its array, matrix or vector, except inside buffers, which the device bounds. */
void clamp_indices(struct module *m, const struct entry *entry);
/* The same for one access chain, which goes by the storage class of its base. */
void clamp_access_chain(struct module *m, struct inst *chain);
/* The same, inside a buffer too, if its arrays have fixed lengths. */
void clamp_every_index(struct module *m, struct inst *chain);

/* For a rewritten module: whether a Vulkan 1.0 device with no extensions takes it. */
bool spirv_fits_vulkan_1_0(struct spirv_code code, struct spirv_error *error);

#endif
