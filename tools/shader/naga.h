/* Runs naga, which is another program. */
#ifndef PAWL_SHADER_NAGA_H
#define PAWL_SHADER_NAGA_H

#include "spirv/spirv.h"
#include "util/text.h"

struct naga {
    const char *program;   /* a path, or a name to look for on PATH */
    struct text *messages; /* gets what it prints */
};

/* Returns the WGSL, for mem_free; or NULL. */
char *naga_translate(const pawl_allocator *heap, const struct naga *naga, struct spirv_code code,
                     struct spirv_error *error);

#endif
