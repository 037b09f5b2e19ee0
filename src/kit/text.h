/* Text that grows, for the formats that the kit exports. Running out of memory is noted, and asked about once. */
#ifndef PAWL_KIT_TEXT_H
#define PAWL_KIT_TEXT_H

#include "util/memory.h"

struct text {
    const pawl_allocator *heap;
    VEC(char) bytes; /* a 0 follows them */
    bool failed;
};

/* Empties it and keeps the memory. */
void text_restart(struct text *text, const pawl_allocator *heap);
PRINTF(2, 3) void text_add(struct text *text, const char *format, ...);
/* A user's text, escaped to stand between double quotes. Bytes that are not UTF-8 become U+FFFD. */
void text_add_json(struct text *text, const char *string);
void text_add_dot(struct text *text, const char *string);

#endif
