/* The browser's form of a shader, as spirv/webgpu/wgsl.h describes it. */
#ifndef PAWL_SHADER_TRANSLATE_H
#define PAWL_SHADER_TRANSLATE_H

#include "naga.h"
#include "spirv/webgpu/wgsl.h"

/* A shader that needs a feature which no browser's device has gets only the stamp: creating it is refused there. */
bool translate(const struct naga *naga, struct spirv_code code, const char *entry, struct text *out,
               struct spirv_error *error);

#endif
