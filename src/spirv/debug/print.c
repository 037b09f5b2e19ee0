/* A shader's format is read here and never reaches printf, which would trust it. */
#include "spirv/debug/print.h"

#include "util/text.h"

#include <ctype.h>
#include <string.h>

enum { MAX_DIGITS = 64, NUMBER_SIZE = 400 }; /* the largest double has 309 digits before its point */

struct conversion {
    bool left, zeros, plus;
    int width, precision; /* the precision is -1 if there is none */
    char letter;          /* 0: this is no conversion */
};

/* ---- Reading a conversion ---- */

static int read_number(const char **at) {
    int number = 0;
    for (; **at >= '0' && **at <= '9'; ++*at) number = MIN(number * 10 + (**at - '0'), MAX_DIGITS);
    return number;
}

/* `*at` starts after the percent sign. */
static struct conversion read_conversion(const char **at) {
    const size_t flags = strspn(*at, "-+0 #");
    struct conversion c = {.left = memchr(*at, '-', flags) != NULL,
                           .zeros = memchr(*at, '0', flags) != NULL,
                           .plus = memchr(*at, '+', flags) != NULL,
                           .precision = -1};
    *at += flags;
    c.width = read_number(at);
    if (**at == '.') {
        ++*at;
        c.precision = read_number(at);
    }
    if (**at == 'v') *at += 1 + strspn(*at + 1, "234");
    *at += strspn(*at, "l");
    if (**at && strchr("diuoxXfFeEgGaA", **at)) c.letter = *(*at)++;
    return c;
}

/* ---- Writing a number ---- */

static double real_of(struct spirv_logged form, uint64_t bits) {
    const union {
        uint64_t bits;
        double value;
    } wide = {bits};
    const union {
        uint32_t bits;
        float value;
    } single = {(uint32_t)bits};
    if (form.scalar == SPIRV_FLOAT) return form.is_wide ? wide.value : (double)single.value;
    return form.scalar == SPIRV_SINT ? (double)spirv_signed(form, bits) : (double)bits;
}

static void write_number(char *number, const struct conversion *c, struct spirv_logged form, uint64_t bits) {
    const int letter = tolower(c->letter), digits = c->precision;
    const double real = real_of(form, bits);
    const bool is_decimal = letter == 'd' || letter == 'i' || letter == 'u';
    if (letter == 'x') text_append(number, NUMBER_SIZE, "%.*" PRIx64, digits, bits);
    else if (letter == 'o') text_append(number, NUMBER_SIZE, "%.*" PRIo64, digits, bits);
    else if (letter == 'f') text_append(number, NUMBER_SIZE, "%.*f", digits, real);
    else if (letter == 'e') text_append(number, NUMBER_SIZE, "%.*e", digits, real);
    else if (letter == 'a') text_append(number, NUMBER_SIZE, "%.*a", digits, real);
    else if (!is_decimal || form.scalar == SPIRV_FLOAT) text_append(number, NUMBER_SIZE, "%.*g", digits, real);
    else if (letter == 'u') text_append(number, NUMBER_SIZE, "%.*" PRIu64, digits, bits);
    else text_append(number, NUMBER_SIZE, "%.*" PRId64, digits, spirv_signed(form, bits));
    for (char *at = number; letter != c->letter && *at; at++) *at = (char)toupper(*at);
}

static void append_padded(char *text, size_t size, const struct conversion *c, const char *number) {
    const char *sign = *number == '-' ? "-" : c->plus ? "+" : "", *digits = number + (*number == '-');
    const int gap = MAX(c->width - (int)(strlen(sign) + strlen(digits)), 0), zeros = c->zeros && !c->left ? gap : 0;
    text_append(text, size, "%*s%s%.*d%s%*s", c->left ? 0 : gap - zeros, "", sign, zeros, 0, digits, c->left ? gap : 0,
                "");
}

static uint32_t words_of(struct spirv_logged form) { return form.components * (form.is_wide ? 2U : 1U); }

static void append_value(char *text, size_t size, const struct conversion *c, struct spirv_logged form,
                         const uint32_t *words) {
    for (uint32_t i = 0; i < form.components; i++, words += 1 + form.is_wide) {
        char number[NUMBER_SIZE] = "";
        write_number(number, c, form, spirv_bits(form, words));
        if (i) text_append(text, size, ", ");
        append_padded(text, size, c, number);
    }
}

uint32_t spirv_print_words(const struct spirv_site *site) {
    uint32_t words = 0;
    for (uint32_t i = 0; i < site->value_count; i++) words += words_of(site->values[i]);
    return words;
}

void spirv_print(char *text, size_t size, const struct spirv_site *site, const uint32_t *words) {
    const struct spirv_logged *value = site->values, *const end = value + site->value_count;
    *text = '\0';
    for (const char *at = site->text; *at && strlen(text) + 1 < size;) {
        const char *start = at++;
        struct conversion c = {0};
        if (*start != '%') at += strcspn(at, "%");
        else if (*at == '%') start = at++;
        else c = read_conversion(&at);
        if (!c.letter || value == end) {
            text_append(text, size, "%.*s", (int)(at - start), start);
            continue;
        }
        if (c.letter == 'u' && *at == 'l' && value->is_wide) at++; /* the extension spells it %ul */
        append_value(text, size, &c, *value, words);
        words += words_of(*value++);
    }
}
