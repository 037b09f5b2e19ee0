/* The compiler itself tells what the inputs are: it is given a second entry point, the probe, whose parameters are the
 * first one's made `inout`, so that it reads them all. */
#include "glsl/hlsl.h"

#include "spirv/edit.h"

#include <ctype.h>
#include <string.h>

#define PROBE "pawl_probe"

struct token {
    const char *text;
    size_t length; /* 0 at the end */
};

static bool is_word_character(char c) { return isalnum((unsigned char)c) || c == '_'; }

/* A word, a string, a directive's line or one character. Comments are gone already. */
static struct token next_token(struct token before) {
    const char *text = before.text + before.length;
    text += strspn(text, " \t\n");
    size_t length = *text ? 1 : 0;
    if (*text == '#') length = strcspn(text, "\n");
    if (*text == '"') length = 1 + strcspn(text + 1, "\"\n");
    if (*text == '"' && text[length] == '"') length++;
    while (is_word_character(*text) && is_word_character(text[length])) length++;
    return (struct token){text, length};
}

static bool is(struct token token, const char *text) {
    return token.length == strlen(text) && memcmp(token.text, text, token.length) == 0;
}

static bool is_semantic(struct token token, const char *upper_case) {
    size_t i = 0;
    while (i < token.length && toupper((unsigned char)token.text[i]) == upper_case[i]) i++;
    return i == token.length && !upper_case[i];
}

static int nesting(struct token token) {
    return (is(token, "(") || is(token, "[") || is(token, "{")) - (is(token, ")") || is(token, "]") || is(token, "}"));
}

/* The "(" after the entry point's name, in its last declaration. */
static struct token find_parameters(const char *source, const char *entry) {
    struct token found = {0};
    int depth = 0;
    for (struct token token = next_token((struct token){source, 0}); token.length; token = next_token(token)) {
        if (depth == 0 && is(token, entry) && is(next_token(token), "(")) found = next_token(token);
        depth += nesting(token);
    }
    return found;
}

/* The "," or ")" after the parameter that follows `separator`. */
static struct token parameter_end(struct token separator) {
    struct token token = next_token(separator);
    for (int depth = 0; token.length; token = next_token(token)) {
        if (depth == 0 && (is(token, ",") || is(token, ")"))) break;
        depth += nesting(token) + is(token, "<") - is(token, ">");
    }
    return token;
}

static bool takes_attributes(struct token first, struct token end) {
    for (struct token token = first; token.text != end.text; token = next_token(token))
        if (is(token, "out") || is(token, "uniform") || is(token, "void") || is_semantic(token, "SV_VERTEXID") ||
            is_semantic(token, "SV_INSTANCEID"))
            return false;
    return first.text != end.text;
}

static void add_parameter(struct text *probe, struct token token, struct token end) {
    const char *from = token.text;
    for (int depth = 0; token.text != end.text && (depth > 0 || is(token, "[")); token = next_token(token))
        depth += nesting(token);
    text_add(probe, "%s%.*s inout", probe->chars.count ? ", " : "", (int)(token.text - from), from);
    for (; token.text != end.text; token = next_token(token))
        if (!is(token, "in") && !is(token, "inout") && !is(token, "const") && *token.text != '#')
            text_add(probe, " %.*s", (int)token.length, token.text);
}

static void add_probe(struct text *source, const char *entry) {
    struct text probe = {.heap = source->heap};
    struct token separator = find_parameters(text_string(source), entry);
    while (separator.length && !is(separator, ")")) {
        const struct token first = next_token(separator);
        separator = parameter_end(separator);
        if (takes_attributes(first, separator)) add_parameter(&probe, first, separator);
    }
    text_add(source, "\nvoid " PROBE "(%s) {}\n", text_string(&probe));
    source->failed |= probe.failed;
    text_free(&probe);
}

static void declare_inputs(struct module *m, struct entry *entry, const void *how) {
    (void)entry;
    const struct spirv_location *missing = how;
    for (uint32_t location = 0; location < SPIRV_MAX_LOCATIONS; location++) {
        const struct spirv_location *input = &missing[location];
        if (!input->components) continue;
        uint32_t type = input->scalar == SPIRV_FLOAT
                            ? edit_float_type(m)
                            : edit_shared(m, SpvOpTypeInt, 0, WORDS(32, input->scalar == SPIRV_SINT));
        if (input->components > 1) type = edit_vector_type(m, type, input->components);
        const uint32_t variable = edit_variable(m, SpvStorageClassInput, type);
        edit_decorate(m, variable, SpvDecorationLocation, location);
        const struct words name = edit_string(m, 1, input->name);
        if (m->failed) return;
        name.items[0] = variable;
        edit_append(m, SECTION_NAMES, SpvOpName, 0, name);
    }
}

static bool add_missing(const struct spirv_location *declared, const char *path, struct compilation *out) {
    struct spirv_location missing[SPIRV_MAX_LOCATIONS];
    for (size_t i = 0; i < COUNT(missing); i++)
        missing[i] = out->interface.inputs[i].components ? (struct spirv_location){0} : declared[i];
    struct spirv_code whole;
    struct spirv_error error;
    if (!edit_module(out->heap, out->declared, NULL, declare_inputs, missing, &whole, &error))
        return compile_refuse(out, path, &error);
    mem_free(out->heap, out->declared.words);
    out->declared = whole;
    return true;
}

bool hlsl_restore_inputs(const struct compile_options *options, struct text *source, struct compilation *out) {
    const char *path = options->desc.path;
    add_probe(source, out->interface.entry);
    if (source->failed) return compile_no_memory(out, path);
    const struct compile_options probing = {
        .desc = {.path = path, .source = text_string(source), .stage = PAWL_GLSL_VERTEX, .unoptimized = true},
        .language = LANGUAGE_HLSL,
        .entry = PROBE,
        .minor = options->minor,
        .is_probe = true};
    struct compilation probe;
    bool ok = compile(out->heap, &probing, &probe);
    if (ok) ok = add_missing(probe.interface.inputs, path, out);
    else if (probe.outcome == COMPILE_NO_MEMORY) compile_no_memory(out, path);
    else
        compile_fail(out, COMPILE_UNSUPPORTED, path,
                     "the compiler drops vertex inputs that are never read, and pawl cannot list this shader's to put "
                     "them back; take SV_VertexID and SV_InstanceID as parameters of their own, and give "
                     "[[vk::location]] to all other inputs or to none");
    compilation_free(&probe);
    return ok;
}
