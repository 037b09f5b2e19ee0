/* Steps that rewrites share. Each takes a module with one entry point. */
#ifndef PAWL_SPIRV_PASSES_H
#define PAWL_SPIRV_PASSES_H

#include "spirv/edit.h"

/* Turns specialisation constants, and what is worked out from them, into plain constants, and states the size of a
 * workgroup with LocalSize alone. */
void freeze_constants(struct module *m, const struct entry *entry);

/* Makes undefined values, and variables that lack a first value, zero. */
void zero_variables(struct module *m, const struct entry *entry);
/* The same for workgroup memory. */
void zero_workgroup(struct module *m, const struct entry *entry);

/* Keeps every index within its array, matrix or vector, and every fetch within its texture's levels. Only an array
 * whose length is given at run time is left for the device to bound. */
void clamp_indices(struct module *m, const struct entry *entry);

/* For a rewritten module: whether a Vulkan 1.0 device with no extensions takes it. */
bool spirv_fits_vulkan_1_0(struct spirv_code code, struct spirv_error *error);

#endif
