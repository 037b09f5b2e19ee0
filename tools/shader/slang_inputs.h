/* slangc drops the vertex inputs that are never read, which would move the packed attributes after them. */
#ifndef PAWL_SHADER_SLANG_INPUTS_H
#define PAWL_SHADER_SLANG_INPUTS_H

#include "glsl/compile.h"

/* Declares them again in `out->declared`. `json` is what -reflection-json wrote, or NULL if it wrote nothing. */
bool slang_restore_inputs(const struct compile_options *options, const char *json, struct compilation *out);

#endif
