/* Keeps a compiler's messages short enough to read. */
#ifndef PAWL_GLSL_MESSAGES_H
#define PAWL_GLSL_MESSAGES_H

#include "util/text.h"

/* Keeps the first errors and the first other lines, cuts long ones, and says how many were left out. */
void messages_shorten(struct text *messages);

#endif
