/* Text that grows. Running out of memory is sticky, so that a writer checks once, at its end. */
#ifndef PAWL_UTIL_TEXT_H
#define PAWL_UTIL_TEXT_H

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
void text_clear(struct text *text);               /* keeps the memory, and forgets a failure */
void text_free(struct text *text);

/* Adds to the string in `buffer`, as far as it fits. */
PRINTF(3, 4) void text_append(char *buffer, size_t size, const char *format, ...);

/* How many bytes of `text` to keep: at most `limit`, and no part of a UTF-8 character. */
size_t text_cut(const char *text, size_t limit);
/* The bytes of the UTF-8 character at `text`. 0 at the end, or if it is cut short, overlong, a surrogate or too large.
 */
size_t text_character_size(const char *text);

#endif
