/* Hands HLSL to dxc and Slang to slangc, the compilers of those languages' makers. */
#ifndef PAWL_SHADER_EXTERNAL_H
#define PAWL_SHADER_EXTERNAL_H

#include "options.h"

/* Takes the place of compile_read for those two languages. */
bool external_compile(const struct options *options, struct compilation *out);

#endif
