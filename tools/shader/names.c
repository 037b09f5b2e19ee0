#include "names.h"

#include <ctype.h>
#include <string.h>

/* Each word has a space on both sides. */
static const char taken_words[] =
    /* C, to C23 */
    " alignas alignof asm auto bool break case char const constexpr continue default do double else enum extern false"
    " float for goto if inline int long nullptr register restrict return short signed sizeof static static_assert"
    " struct switch thread_local true typedef typeof typeof_unqual union unsigned void volatile while"
    /* C++, to C++26 */
    " and and_eq bitand bitor catch char8_t char16_t char32_t class co_await co_return co_yield compl concept"
    " const_cast consteval constinit contract_assert decltype delete dynamic_cast explicit export friend mutable"
    " namespace new noexcept not not_eq operator or or_eq private protected public reinterpret_cast requires"
    " static_cast template this throw try typeid typename using virtual wchar_t xor xor_eq"
    /* Macros of compilers, of the C library and of windows.h */
    " EOF I INFINITY NAN NULL complex errno far i386 imaginary interface linux near noreturn small stderr stdin stdout"
    " unix"
    /* What a generated header uses */
    " int8_t int16_t int32_t int64_t size_t uint8_t uint16_t uint32_t uint64_t ";

static const char *keep(struct strings *strings, struct text *text) {
    char *copy = text->failed ? NULL : arena_alloc(strings->heap, &strings->memory, text->chars.count + 1);
    if (copy) memcpy(copy, text_string(text), text->chars.count + 1);
    else strings->failed = true;
    text_free(text);
    return copy ? copy : "";
}

const char *print(struct strings *strings, const char *format, ...) {
    struct text text = {.heap = strings->heap};
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&text, format, arguments);
    va_end(arguments);
    return keep(strings, &text);
}

const char *quote(struct strings *strings, const char *text) {
    struct text out = {.heap = strings->heap};
    text_add(&out, "\"");
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c == '\n') text_add(&out, "\\n");
        else if (!isprint(*c)) text_add(&out, "\\%03o", *c);
        else text_add(&out, "%s%c", strchr("\"\\?", *c) ? "\\" : "", *c); /* ? could start a trigraph */
    }
    text_add(&out, "\"");
    return keep(strings, &out);
}

/* `c` follows a letter or a digit. "tex2D" is one word and a size, not two words. */
static bool starts_word(const unsigned char *c) { return isupper(c[0]) && (islower(c[-1]) || islower(c[1])); }

const char *words_of(struct strings *strings, const char *text, enum letter_case letter_case) {
    struct text out = {.heap = strings->heap};
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (!isalnum(*c)) continue;
        if (out.chars.count && (!isalnum(c[-1]) || (letter_case != AS_WRITTEN && starts_word(c)))) text_add(&out, "_");
        if (letter_case == AS_WRITTEN) text_add(&out, "%c", *c);
        else text_add(&out, "%c", letter_case == UPPER_CASE ? toupper(*c) : tolower(*c));
    }
    return keep(strings, &out);
}

static bool starts_with(const char *name, const char *start) { return strncmp(name, start, strlen(start)) == 0; }

/* Those of pawl's headers and of <stdint.h>, which every generated header brings in. */
static bool may_be_included_macro(const char *name) {
    static const char *const integers[] = {"INT", "UINT", "SIZE_", "PTRDIFF_", "SIG_ATOMIC_", "WCHAR_", "WINT_"};
    const char *last = strrchr(name, '_');
    const bool is_bound = last && (!strcmp(last, "_MIN") || !strcmp(last, "_MAX") || !strcmp(last, "_WIDTH"));
    for (size_t i = 0; is_bound && i < COUNT(integers); i++)
        if (starts_with(name, integers[i])) return true;
    return starts_with(name, "PAWL_");
}

bool is_free_identifier(const char *name) {
    const unsigned char *letters = (const unsigned char *)name;
    if (!*name || isdigit(letters[0]) || (name[0] == '_' && (name[1] == '_' || isupper(letters[1])))) return false;
    const size_t length = strlen(name);
    for (size_t i = 0; i < length; i++)
        if (!isalnum(letters[i]) && name[i] != '_') return false;
    for (const char *found = taken_words; (found = strstr(found, name)); found++)
        if (found[-1] == ' ' && found[length] == ' ') return false;
    return !may_be_included_macro(name);
}

bool scope_has(const struct scope *scope, const char *name) {
    for (; scope; scope = scope->outer)
        for (size_t i = 0; i < scope->names.count; i++)
            if (strcmp(scope->names.items[i], name) == 0) return true;
    return false;
}

const char *scope_take(struct strings *strings, struct scope *scope, const char *wanted) {
    const char *name = is_free_identifier(wanted) ? wanted : print(strings, "%s_", wanted);
    for (unsigned number = 2; scope_has(scope, name) && !strings->failed; number++)
        name = print(strings, "%s_%u", wanted, number);
    const char **place = vec_push(strings->heap, &scope->names);
    if (place) *place = name;
    else strings->failed = true;
    return name;
}
