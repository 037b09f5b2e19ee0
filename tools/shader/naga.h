/* Runs naga, which is another program. */
#ifndef PAWL_SHADER_NAGA_H
#define PAWL_SHADER_NAGA_H

#include "spirv/spirv.h"

/* `program` is a path, or a name to look for on PATH. Returns the WGSL, for mem_free; or NULL, and then naga may have
 * said more on stderr. */
char *naga_translate(const pawl_allocator *heap, const char *program, struct spirv_code code,
                     struct spirv_error *error);

#endif
