/* The C header for one compiled shader. */
#ifndef PAWL_SHADER_HEADER_H
#define PAWL_SHADER_HEADER_H

#include "glsl/compile.h"
#include "spirv/reflect/layout.h"

/* All that the tool knows about a shader. Each form of output is written from one of these. */
struct shader {
    const char *label;
    const char *name;  /* the C identifier, or NULL to make one from the label */
    const char *entry; /* NULL: the module's only one */
    struct spirv_code code;
    const struct spirv_interface *interface; /* NULL for an unchecked shader */
    struct spirv_layout *layout;
    const char *wgsl; /* or NULL */
};

void write_header(const struct shader *shader, struct text *out);

#endif
