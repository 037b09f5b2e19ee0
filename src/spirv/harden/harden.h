/* The rewriting that every shader gets, so that it reads no stale bytes and stays in bounds. */
#ifndef PAWL_SPIRV_HARDEN_HARDEN_H
#define PAWL_SPIRV_HARDEN_HARDEN_H

#include "spirv/spirv.h"

/* Where the binding at `slot` goes. */
struct spirv_move {
    uint32_t slot, set, binding;
};

struct spirv_hardening {
    const char *entry;
    const struct spirv_move *moves; /* one for each used binding */
    size_t move_count;
    uint64_t read_only; /* a bit for each move whose storage, which the code does not write, is to be declared so */
    bool point_size;    /* make a vertex shader that writes no point size write 1 */
    uint32_t dropped_outputs; /* a bit for each location whose output goes nowhere, which drivers warn of */
    bool invariant;           /* each output is the same in every module that has the same expression for it */
    bool for_naga;            /* naga initialises every variable, so none is cleared by a loop */
    bool becomes_wgsl;        /* WGSL keeps an index within its variable, and zeroes workgroup memory */
};

/* The module as a driver gets it: one entry point, named "main"; bindings moved and the unused ones gone; the
 * push-constant block turned into a uniform block with the same offsets; workgroup memory and variables without an
 * initialiser zeroed; a one-element array that ends a storage block made a run-time array; and the levels of fetches,
 * and all indices but those into run-time arrays, clamped. Texel buffers become storage blocks, inputs and outputs get
 * 32 bits, and blocks that share a binding are decorated as Aliased. */
bool spirv_harden(const pawl_allocator *heap, struct spirv_code code, const struct spirv_hardening *how,
                  struct spirv_code *out, struct spirv_error *error);

#endif
