/* What all of src/spirv/ shares. It reads and rewrites SPIR-V: words in, words out, no GPU, and safe on any thread.
 *
 * A shader is loaded and validated (load/), then reflected (reflect/). Each pipeline gets a hardened copy (harden/),
 * which its back end may rewrite further (merge/, webgpu/, sdl/). All of these work on the module of ir/. */
#ifndef PAWL_SPIRV_H
#define PAWL_SPIRV_H

#include "util/memory.h"

enum {
    SPIRV_MAX_BYTES = 16 << 20,
    SPIRV_MAX_NESTING = 64, /* of types, and of control flow */
    SPIRV_MAX_SETS = 255,   /* a slot is set << 8 | binding */
    SPIRV_MAX_BINDING = 255,
    SPIRV_MAX_BINDINGS = 64, /* that one entry point uses */
    SPIRV_MAX_ALIASES = 256, /* further blocks at those bindings */
    SPIRV_MAX_LOCATIONS = 32,
    SPIRV_MAX_IO_VECTORS = 1024,          /* and scalars, in one input or output of any entry point */
    SPIRV_MAX_DISTANCES = 8,              /* clip and cull distances together */
    SPIRV_MAX_VARIABLE_BYTES = 512 << 10, /* that one invocation has to itself */
    SPIRV_MAX_CONSTANTS = 1024,           /* specialisation constants */
    SPIRV_MAX_LISTED = 65532,             /* elements of an array that one instruction has room to list */
    SPIRV_MAX_FUNCTIONS = 2048,
    SPIRV_MAX_BLOCKS = 8192,        /* of one function */
    SPIRV_MAX_TYPE_PARTS = 1 << 20, /* of all types and variables, counting a nested type wherever it stands */
    SPIRV_SLOT_PUSH = 0xffff,
};

/* The functions that return one own `words`, which the caller frees with mem_free. */
struct spirv_code {
    uint32_t *words;
    size_t count;
};

struct spirv_error {
    enum { SPIRV_INVALID, SPIRV_NO_ENTRY, SPIRV_PAST_LIMIT, SPIRV_UNSUPPORTED, SPIRV_NO_MEMORY } kind;
    char text[400]; /* a clause that follows `shader "name": `, with no full stop */
};

/* Fills `error` and returns false. */
COLD PRINTF(3, 4) bool spirv_fail(struct spirv_error *error, int kind, const char *format, ...);

enum spirv_refusal {
#define REFUSAL(id, text) REFUSED_##id,
#include "spirv/refusals.def"
#undef REFUSAL
};
/* The same, as SPIRV_UNSUPPORTED. `format` says what the shader does, and the refusal's own text follows. */
COLD PRINTF(3, 4) bool spirv_refuse(struct spirv_error *error, enum spirv_refusal refusal, const char *format, ...);

/* A table moves to a set of its own, where it has these bindings. */
enum { SPIRV_TABLE_LENGTH, SPIRV_TABLE_ENTRIES };

enum spirv_stage { SPIRV_VERTEX, SPIRV_FRAGMENT, SPIRV_COMPUTE };
enum spirv_scalar { SPIRV_FLOAT, SPIRV_SINT, SPIRV_UINT, SPIRV_BOOL };

#endif
