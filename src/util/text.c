#include "util/text.h"

#include <stdio.h>
#include <string.h>

void text_add_list(struct text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0 || !vec_reserve(text->heap, &text->chars, (size_t)length + 1)) {
        text->failed = true;
        return;
    }
    text->chars.count +=
        (size_t)vsnprintf(text->chars.items + text->chars.count, (size_t)length + 1, format, arguments);
}

void text_add(struct text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_add_list(text, format, arguments);
    va_end(arguments);
}

const char *text_string(const struct text *text) { return text->chars.items ? text->chars.items : ""; }

void text_clear(struct text *text) {
    if (text->chars.items) text->chars.items[0] = '\0';
    text->chars.count = 0;
    text->failed = false;
}

void text_free(struct text *text) { vec_free(text->heap, &text->chars); }

size_t text_cut(const char *text, size_t limit) {
    size_t length = strnlen(text, limit);
    while (length && (text[length] & 0xc0) == 0x80) length--;
    return length;
}

size_t text_character_size(const char *text) {
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char *at = (const unsigned char *)text;
    if (*at < 0x80) return *at != 0;
    if (*at < 0xc0 || *at >= 0xf8) return 0;
    const size_t size = *at < 0xe0 ? 2 : 3 + (size_t)(*at >= 0xf0);
    uint32_t code = *at & 0x7fu >> size;
    for (size_t i = 1; i < size; i++) {
        if ((at[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (at[i] & 0x3fu);
    }
    return code >= smallest[size] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? size : 0;
}

void text_append(char *buffer, size_t size, const char *format, ...) {
    const size_t used = strlen(buffer);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(buffer + used, size - used, format, arguments);
    va_end(arguments);
}
