/* Steps that rewrites share. All but the first take a module with one entry point. */
#ifndef PAWL_SPIRV_PASSES_H
#define PAWL_SPIRV_PASSES_H

#include "spirv/edit.h"

/* Removes the other entry points, and the functions and variables that this one does not reach. */
void isolate_entry(struct module *m, const struct entry *entry);

/* Turns specialisation constants, and what is worked out from them, into plain constants, and states the size of a
 * workgroup with LocalSize alone. */
void freeze_constants(struct module *m, const struct entry *entry);

/* Turns each OpCopyMemory into a load and a store. */
void split_copies(struct module *m, const struct entry *entry);
/* Turns loads and stores of composites into those of their parts. `marked` is a table by id, of the variables to do
 * that in and of the types to take apart. Pointers into those variables get marked too. */
void split_accesses(struct module *m, const struct entry *entry, bool *marked);

/* Turns a one-element array that ends a storage block into a run-time array. Takes frozen constants. */
void open_trailing_arrays(struct module *m, const struct entry *entry);

/* Makes undefined values, and variables that lack a first value, zero. `with_loops` lets loops clear the large ones,
 * and needs their final lengths. */
void zero_variables(struct module *m, const struct entry *entry, bool with_loops);
/* The same for workgroup memory. */
void zero_workgroup(struct module *m, const struct entry *entry);

/* Keeps every index within its array, matrix or vector, every fetch within its texture's levels, and every gather
 * within the four channels. Only an array whose length is given at run time is left for the device to bound. */
void clamp_indices(struct module *m, const struct entry *entry);

/* Where a specialisation constant gives an array's length, SPIRV-Tools passes over layouts, locations and literal
 * indices. It does check them in the module that a driver gets. */
bool validate_flattened(const pawl_allocator *heap, struct spirv_code code, const struct spirv_interface *is,
                        struct spirv_error *error);
/* For a rewritten module: whether a Vulkan 1.0 device with no extensions takes it. */
bool spirv_fits_vulkan_1_0(struct spirv_code code, struct spirv_error *error);

#endif
