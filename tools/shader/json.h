/* A shader's interface, for programs to read. The keys are the fields of <pawl/reflect.h>. */
#ifndef PAWL_SHADER_JSON_H
#define PAWL_SHADER_JSON_H

#include "header.h"

void write_json(const struct shader *shader, struct text *out);

#endif
