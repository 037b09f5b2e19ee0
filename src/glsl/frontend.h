/* GLSL to unoptimised SPIR-V, with shaderc. */
#ifndef PAWL_GLSL_FRONTEND_H
#define PAWL_GLSL_FRONTEND_H

#include "glsl/compile.h"

/* Fills in `out->declared`. The stage in `options` is settled, unless the source gives it. */
bool frontend_translate(const struct compile_options *options, const char *bytes, size_t size, struct compilation *out);

#endif
