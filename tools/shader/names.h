/* C identifiers for the names in shaders and files, which may hold anything. */
#ifndef PAWL_SHADER_NAMES_H
#define PAWL_SHADER_NAMES_H

#include "util/text.h"

/* Owns every string that the functions below return. When memory runs out they return "", and set `failed`. */
struct strings {
    const pawl_allocator *heap;
    struct arena memory;
    bool failed;
};

PRINTF(2, 3) const char *print(struct strings *strings, const char *format, ...);
/* `text` as a C string literal in plain ASCII, which is safe to show in a terminal too. */
const char *quote(struct strings *strings, const char *text);

enum letter_case { AS_WRITTEN, LOWER_CASE, UPPER_CASE };

/* The letters and digits of `text`, with an underscore for each run of other characters between them. A change of
 * case also splits "heightMap" and "RGBImage" into words. It may be empty, or start with a digit. */
const char *words_of(struct strings *strings, const char *text, enum letter_case letter_case);

/* True for a name that can be declared in both C and C++: no keyword, and no macro or type of the usual headers. */
bool is_free_identifier(const char *name);

/* The names that are taken in one struct, or in the file. */
struct scope {
    const struct scope *outer;
    VEC(const char *) names;
};

bool scope_has(const struct scope *scope, const char *name);
/* Takes `wanted`, with an underscore added if it is not free, and a number if that is taken already. */
const char *scope_take(struct strings *strings, struct scope *scope, const char *wanted);

#endif
