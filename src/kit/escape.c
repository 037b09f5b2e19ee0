#include "kit/escape.h"

#define REPLACEMENT "\xef\xbf\xbd"

/* The bytes of the character at `s`, or 0 if it is cut short, overlong, a surrogate or past U+10FFFF. */
static size_t character_size(const unsigned char *s) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (s[0] < 0x80) return 1;
    if (s[0] < 0xc0 || s[0] >= 0xf8) return 0;
    size_t size = s[0] < 0xe0 ? 2 : s[0] < 0xf0 ? 3 : 4;
    uint32_t code = s[0] & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((s[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (s[i] & 0x3fU);
    }
    return code >= smallest[size] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? size : 0;
}

/* `escape` writes the characters that are special in its format, and tells whether this was one. */
static void add_escaped(struct text *text, const char *string, bool (*escape)(struct text *, unsigned char)) {
    for (const unsigned char *s = (const unsigned char *)string; *s;) {
        size_t size = character_size(s);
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
