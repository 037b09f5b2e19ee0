/* Text that grows. Running out of memory is sticky, so that a writer checks once, at its end. */
#ifndef PAWL_GLSL_TEXT_H
#define PAWL_GLSL_TEXT_H

#include "util/memory.h"

#include <stdarg.h>

/* Empty when only `heap` is set. */
struct text {
    const pawl_allocator *heap;
    VEC(char) chars;
    bool failed;
};

PRINTF(2, 3) void text_add(struct text *text, const char *format, ...);
PRINTF(2, 0) void text_add_list(struct text *text, const char *format, va_list arguments);
const char *text_string(const struct text *text); /* never NULL; lasts until the text changes */
void text_free(struct text *text);

bool ends_with(const char *string, const char *ending); /* in any case of ASCII */
const char *path_file_name(const char *path);           /* what follows the last separator */

#endif
