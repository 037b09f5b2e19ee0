/* The steps of spirv_harden. All but the first take a module with one entry point. */
#ifndef PAWL_SPIRV_HARDEN_PASSES_H
#define PAWL_SPIRV_HARDEN_PASSES_H

#include "spirv/ir/edit.h"

/* Removes the other entry points, and the functions and variables that this one does not reach. */
void isolate_entry(struct module *m, const struct entry *entry);

/* Turns specialisation constants, and what is worked out from them, into plain constants, and states the size of a
 * workgroup with LocalSize alone. */
void fold_constants(struct module *m, const struct entry *entry);

/* Turns a one-element array that ends a storage block into a run-time array. Takes folded constants. */
void open_trailing_arrays(struct module *m, const struct entry *entry);

/* Each of these three does away with a capability. */
void lower_texel_buffers(struct module *m, const struct entry *entry);
void lower_rotations(struct module *m, const struct entry *entry);
void widen_io(struct module *m, const struct entry *entry);

/* Makes undefined values, and variables that lack a first value, zero. `with_loops` lets loops clear the large ones,
 * and needs their final lengths. */
void zero_variables(struct module *m, const struct entry *entry, bool with_loops);
/* The same for workgroup memory. */
void zero_workgroup(struct module *m, const struct entry *entry);

/* Keeps every index within its array, matrix or vector, every fetch within its texture's levels, and every gather
 * within the four channels. Only an array whose length is given at run time is left for the device to bound. */
void clamp_indices(struct module *m, const struct entry *entry);
/* Only those into blocks. A browser may let them reach all that is bound, which can be more than the block. */
void clamp_block_indices(struct module *m, const struct entry *entry);

/* A cooperative matrix that is misaligned, or does not lie wholly in its array, is loaded as zeros and is not stored.
 * Takes clamped indices. */
void guard_matrices(struct module *m, const struct entry *entry);

#endif
