/* shaderc drops the inputs of an HLSL vertex shader that are never read, and cannot be told not to. The packed layout
 * of a vertex would close up without them, so they are put back. */
#ifndef PAWL_GLSL_HLSL_H
#define PAWL_GLSL_HLSL_H

#include "glsl/compile.h"

/* Replaces `out->declared`, and leaves `out->interface` as it was. `source` is preprocessed, and is added to. */
bool hlsl_restore_inputs(const struct compile_options *options, struct text *source, struct compilation *out);

#endif
