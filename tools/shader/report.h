/* A shader's interface, for people to read. */
#ifndef PAWL_SHADER_REPORT_H
#define PAWL_SHADER_REPORT_H

#include "header.h"

void write_report(const struct shader *shader, struct text *out);

#endif
