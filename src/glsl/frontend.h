/* GLSL and HLSL to unoptimised SPIR-V, with shaderc. */
#ifndef PAWL_GLSL_FRONTEND_H
#define PAWL_GLSL_FRONTEND_H

#include "glsl/compile.h"

/* Fills in `out->declared`; or, given `expanded`, only preprocesses into that. The language in `options` is settled,
 * and so is the stage unless the source gives it. */
bool frontend_translate(const struct compile_options *options, const char *bytes, size_t size, struct text *expanded,
                        struct compilation *out);

#endif
