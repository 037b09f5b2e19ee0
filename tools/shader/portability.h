/* --portable: what a portable device would say to the shader. */
#ifndef PAWL_SHADER_PORTABILITY_H
#define PAWL_SHADER_PORTABILITY_H

#include "glsl/compile.h"

bool check_portability(struct compilation *c, const char *path);

#endif
