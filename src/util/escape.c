#include "util/escape.h"

#define REPLACEMENT "\xef\xbf\xbd"

/* `escape` writes the characters that are special in its format, and tells whether this was one. */
static void add_escaped(struct text *text, const char *string, bool (*escape)(struct text *, unsigned char)) {
    for (const unsigned char *s = (const unsigned char *)string; *s;) {
        size_t size = text_character_size((const char *)s);
        if (!size) text_add(text, REPLACEMENT);
        else if (*s == '"' || *s == '\\') text_add(text, "\\%c", *s);
        else if (*s == '\n') text_add(text, "\\n");
        else if (!escape(text, *s)) text_add(text, "%.*s", (int)size, (const char *)s);
        s += MAX(size, 1);
    }
}

static bool escape_json(struct text *text, unsigned char c) {
    if (c < ' ') text_add(text, "\\u%04x", c);
    return c < ' ';
}

/* Graphviz reads entities in every label. It has no way to write a control character, so each gets its picture. */
static bool escape_dot(struct text *text, unsigned char c) {
    if (c == '&') text_add(text, "&amp;");
    else if (c < ' ') text_add(text, "\xe2\x90%c", 0x80 + c);
    return c == '&' || c < ' ';
}

void text_add_json(struct text *text, const char *string) { add_escaped(text, string, escape_json); }
void text_add_dot(struct text *text, const char *string) { add_escaped(text, string, escape_dot); }
