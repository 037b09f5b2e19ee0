/* Keeps specialisation constants open through a translation that knows none. Each value that follows from one gives way
 * to a number that stands nowhere else, which can then be found in the translated text. */
#ifndef PAWL_SHADER_HOLES_H
#define PAWL_SHADER_HOLES_H

#include "spirv/reflect/reflect.h"

enum hole_kind {
    HOLE_VALUE,  /* `token` is the first value of a private variable, which the code only reads */
    HOLE_LENGTH, /* `token` is the length of arrays */
    HOLE_PIN,    /* the constant could not be kept open */
};

struct hole {
    enum hole_kind kind;
    uint32_t id, component, value; /* of the constant, at the defaults */
    uint32_t token;
    uint32_t stand_in; /* the id of the variable, or of the length */
};

struct holes {
    VEC(struct hole) list;
};

/* The caller frees `holes->list`, whatever the result. */
bool holes_open(const pawl_allocator *heap, struct spirv_code code, const struct spirv_interface *interface,
                struct holes *holes, struct spirv_code *out, struct spirv_error *error);

#endif
