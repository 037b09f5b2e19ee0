/* C structs with the exact layout of a shader's blocks. */
#ifndef PAWL_SHADER_STRUCTS_H
#define PAWL_SHADER_STRUCTS_H

#include "names.h"
#include "spirv/reflect/layout.h"

/* A header that is being written. */
struct writer {
    struct text *out;
    struct strings *strings;
    struct scope file;
    const char *prefix; /* the shader's identifier */
};

/* Takes the name PREFIX_`ending` for a macro. */
const char *take_macro(struct writer *w, const char *ending);
void write_structs(struct writer *w, const struct spirv_interface *interface, const struct spirv_layout *layout);

#endif
