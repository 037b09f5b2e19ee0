#include "slang_inputs.h"

#include "spirv/harden/passes.h"
#include "spirv/load/load.h"

#include <stdlib.h>
#include <string.h>

/* ---- JSON. A value is the text at which it starts, and one that is missing is "". ---- */

static const char *skip_separators(const char *at) { return at + strspn(at, " \t\r\n,:"); }

/* The value or key that follows, or the bracket that ends the list. */
static const char *json_next(const char *at) {
    size_t depth = 0;
    do {
        if (*at == '"') {
            for (at++; *at && *at != '"'; at++) at += *at == '\\' && at[1];
            at += *at != '\0';
        } else if (*at == '{' || *at == '[') {
            depth++, at++;
        } else if (*at == '}' || *at == ']') {
            depth -= depth > 0, at++;
        } else {
            at += strcspn(at, "\"{}[], \t\r\n:");
        }
        at = skip_separators(at);
    } while (depth && *at);
    return at;
}

static const char *json_first(const char *list) {
    return *list == '{' || *list == '[' ? skip_separators(list + 1) : "";
}
#define JSON_EACH(object, list) for (const char *object = json_first(list); *object == '{'; object = json_next(object))

static bool json_is(const char *value, const char *text) {
    return *value == '"' && strncmp(value + 1, text, strlen(text)) == 0 && value[1 + strlen(text)] == '"';
}

static const char *json_get(const char *object, const char *key) {
    for (const char *at = json_first(object); *at == '"'; at = json_next(json_next(at)))
        if (json_is(at, key)) return json_next(at);
    return "";
}

static uint32_t json_count(const char *object, const char *key) {
    const unsigned long value = strtoul(json_get(object, key), NULL, 10);
    return (uint32_t)MIN(value, SPIRV_MAX_LOCATIONS);
}

/* ---- The inputs that the source declares ---- */

struct input {
    const char *name;    /* a JSON value */
    const char *scalar;  /* likewise */
    uint32_t components; /* 0: there is none at this location */
};

struct inputs {
    struct input at[SPIRV_MAX_LOCATIONS];
};

static const char *input_binding(const char *variable) {
    JSON_EACH(binding, json_get(variable, "bindings")) {
        if (json_is(json_get(binding, "kind"), "varyingInput")) return binding;
    }
    const char *binding = json_get(variable, "binding");
    return json_is(json_get(binding, "kind"), "varyingInput") ? binding : NULL;
}

static void list_variables(struct inputs *inputs, const char *variables, uint32_t first, uint32_t depth);

/* `count` is how many locations the type takes. */
static void list_type(struct inputs *inputs, const char *name, const char *type, uint32_t first, uint32_t count,
                      uint32_t depth) {
    const char *kind = json_get(type, "kind"), *element = json_get(type, "elementType");
    const uint32_t length = json_count(type, "elementCount");
    if (depth > SPIRV_MAX_NESTING) return;
    if (json_is(kind, "struct")) {
        list_variables(inputs, json_get(type, "fields"), first, depth + 1);
    } else if (json_is(kind, "array")) {
        for (uint32_t i = 0; i < length && length <= count; i++)
            list_type(inputs, name, element, first + i * (count / length), count / length, depth + 1);
    } else {
        uint32_t components = json_is(kind, "vector") ? length : 1;
        if (json_is(kind, "matrix"))
            components = json_count(type, "rowCount") * json_count(type, "columnCount") / count;
        for (uint32_t i = first; i < MIN(first + count, SPIRV_MAX_LOCATIONS); i++)
            inputs->at[i] = (struct input){name, json_get(*element ? element : type, "scalarType"), MIN(components, 4)};
    }
}

/* A field's index counts from its struct's. System values have no binding. */
static void list_variables(struct inputs *inputs, const char *variables, uint32_t first, uint32_t depth) {
    JSON_EACH(variable, variables) {
        const char *binding = input_binding(variable);
        if (binding)
            list_type(inputs, json_get(variable, "name"), json_get(variable, "type"),
                      first + json_count(binding, "index"), MAX(json_count(binding, "count"), 1), depth);
    }
}

/* ---- Declaring them ---- */

static void declare_input(struct module *m, const struct input *input, uint32_t location) {
    const bool is_signed = strncmp(input->scalar, "\"int", strlen("\"int")) == 0;
    const bool is_float = strncmp(input->scalar, "\"float", strlen("\"float")) == 0;
    uint32_t type = is_float ? edit_float_type(m) : edit_shared(m, SpvOpTypeInt, 0, WORDS(32, is_signed));
    if (input->components > 1) type = edit_vector_type(m, type, input->components);
    const uint32_t variable = edit_variable(m, SpvStorageClassInput, type);
    edit_decorate(m, variable, SpvDecorationLocation, location);
    const size_t length = *input->name == '"' ? MIN(strcspn(input->name + 1, "\""), PAWL_MAX_LABEL) : 0;
    char text[PAWL_MAX_LABEL + 1] = "";
    if (length) memcpy(text, input->name + 1, length);
    const struct words name = edit_string(m, 1, text);
    if (m->failed) return;
    name.items[0] = variable;
    edit_append(m, SECTION_NAMES, SpvOpName, 0, name);
}

static void declare_inputs(struct module *m, struct entry *entry, const void *missing) {
    const struct inputs *inputs = missing;
    (void)entry;
    for (uint32_t i = 0; i < SPIRV_MAX_LOCATIONS; i++)
        if (inputs->at[i].components) declare_input(m, &inputs->at[i], i);
}

/* False if there are none. */
static bool find_missing(const char *json, const struct spirv_interface *interface, struct inputs *out) {
    JSON_EACH(entry, json_get(skip_separators(json), "entryPoints")) {
        if (json_is(json_get(entry, "name"), interface->entry))
            list_variables(out, json_get(entry, "parameters"), 0, 0);
    }
    bool any = false;
    for (uint32_t i = 0; i < SPIRV_MAX_LOCATIONS; i++) {
        if (interface->inputs[i].components) out->at[i].components = 0;
        any |= out->at[i].components > 0;
    }
    return any;
}

bool slang_restore_inputs(const struct compile_options *options, const char *json, struct compilation *out) {
    struct spirv_interface interface = {0};
    struct spirv_error error;
    struct spirv_code whole = {0};
    struct inputs missing = {0};
    bool ok = spirv_validate(out->declared, &error) &&
              spirv_reflect(out->heap, out->declared, options->entry, &interface, &error);
    if (ok && json && interface.stage == SPIRV_VERTEX && find_missing(json, &interface, &missing))
        ok = edit_module(out->heap, out->declared, options->entry, declare_inputs, &missing, &whole, &error);
    spirv_interface_free(out->heap, &interface);
    if (whole.words) {
        mem_free(out->heap, out->declared.words);
        out->declared = whole;
    }
    return ok || compile_refuse(out, options->desc.path, &error);
}
