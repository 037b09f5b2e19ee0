/* A user's text, written to stand between double quotes. Bytes that are not UTF-8 become U+FFFD. */
#ifndef PAWL_UTIL_ESCAPE_H
#define PAWL_UTIL_ESCAPE_H

#include "util/text.h"

void text_add_json(struct text *text, const char *string);
void text_add_dot(struct text *text, const char *string);

#endif
