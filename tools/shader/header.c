#include "header.h"

#include "structs.h"

#include <string.h>

enum { WORDS_A_LINE = 8 };

static const char *identifier_for(struct strings *strings, const char *file_name) {
    const char *name = words_of(strings, file_name, AS_WRITTEN);
    return is_free_identifier(name) ? name : print(strings, "shader%s%s", *name ? "_" : "", name);
}

/* Starts a line that defines PREFIX_KIND_NAME. Where the module has no name, `number` stands in. */
static void define(struct writer *w, const char *kind, const char *name, uint32_t number) {
    const char *words = words_of(w->strings, name, UPPER_CASE);
    if (!*words) words = print(w->strings, "%" PRIu32, number);
    text_add(w->out, "#define %s ", take_macro(w, print(w->strings, "%s_%s", kind, words)));
}

static void write_slots(struct writer *w, const struct spirv_interface *interface) {
    for (uint32_t i = 0; i < interface->binding_count; i++) {
        const struct spirv_binding *binding = &interface->bindings[i];
        const bool push = binding->slot == SPIRV_SLOT_PUSH;
        define(w, "SLOT", push && !*binding->name ? "push" : binding->name, binding->slot);
        if (push) text_add(w->out, "PAWL_SLOT_PUSH\n");
        else text_add(w->out, "PAWL_SLOT(%" PRIu32 ", %" PRIu32 ")\n", binding->slot >> 8, binding->slot & 0xff);
    }
}

static void write_inputs(struct writer *w, const struct spirv_location *inputs) {
    for (uint32_t i = 0; i < SPIRV_MAX_LOCATIONS; i++) {
        const bool continues =
            i && inputs[i - 1].components && *inputs[i].name && !strcmp(inputs[i].name, inputs[i - 1].name);
        if (!inputs[i].components || continues) continue;
        define(w, "INPUT", inputs[i].name, i);
        text_add(w->out, "%" PRIu32 "\n", i);
    }
}

static void write_constants(struct writer *w, const struct spirv_interface *interface) {
    write_slots(w, interface);
    if (interface->stage == SPIRV_VERTEX) write_inputs(w, interface->inputs);
    for (uint32_t i = 0; i < interface->constant_count; i++) {
        define(w, "CONSTANT", interface->constants[i].name, interface->constants[i].id);
        text_add(w->out, "%" PRIu32 "\n", interface->constants[i].id);
    }
    for (uint32_t i = 0; interface->stage == SPIRV_COMPUTE && i < 3; i++) {
        define(w, "WORKGROUP", (const char[]){"XYZ"[i], '\0'}, i);
        text_add(w->out, "%" PRIu32 "\n", interface->workgroup[i]);
    }
}

static void write_words(struct text *out, const char *name, struct spirv_code code) {
    text_add(out, "\nstatic const uint32_t %s[] = {", name);
    for (size_t i = 0; i < code.count; i++)
        text_add(out, "%s0x%08" PRIx32 ",", i % WORDS_A_LINE ? " " : "\n    ", code.words[i]);
    text_add(out, "\n};\n");
}

/* Returns the array's name. A bare literal would share its section with other files' once objects are joined, and the
 * linker could not drop it. */
static const char *write_wgsl(struct writer *w, const char *text) {
    const char *name = scope_take(w->strings, &w->file, print(w->strings, "%s_wgsl", w->prefix));
    text_add(w->out, "\nstatic const char %s[] =", name);
    for (const char *line = text; *line;) {
        const size_t length = strcspn(line, "\n"), whole = length + (line[length] != '\0');
        text_add(w->out, "\n    %s", quote(w->strings, print(w->strings, "%.*s", (int)whole, line)));
        line += whole;
    }
    text_add(w->out, ";\n");
    return name;
}

/* The fields are given in order, since C++17 has no designators. */
static void write_description(struct writer *w, const struct shader *shader, const char *words) {
    const char *wgsl = shader->wgsl ? write_wgsl(w, shader->wgsl) : "NULL";
    text_add(w->out, "\n#ifdef __GNUC__\n__attribute__((unused))\n#endif\n");
    text_add(w->out, "static const pawl_shader_desc %s = {\n", w->prefix);
    text_add(w->out, "    %s,\n", quote(w->strings, shader->label));
    text_add(w->out, "    %s,\n    sizeof %s,\n", words, words);
    text_add(w->out, "    %s,\n", shader->entry ? quote(w->strings, shader->entry) : "NULL");
    text_add(w->out, "    %s,\n};\n", wgsl);
}

void write_header(const struct shader *shader, struct text *out) {
    struct strings strings = {.heap = out->heap};
    struct writer w = {.out = out, .strings = &strings};
    w.prefix = scope_take(&strings, &w.file, shader->name ? shader->name : identifier_for(&strings, shader->label));
    const char *words = scope_take(&strings, &w.file, print(&strings, "%s_spirv", w.prefix));

    /* A guard made from the name would hide the second of two headers that share one. */
    text_add(out, "/* Written by pawl-shader. Change the shader, not this file. */\n");
    text_add(out, "#pragma once\n\n#include <pawl/shader.h>\n\n");
    if (shader->interface) {
        write_constants(&w, shader->interface);
        write_structs(&w, shader->interface, shader->layout);
    }
    write_words(out, words, shader->code);
    write_description(&w, shader, words);

    out->failed |= strings.failed;
    vec_free(out->heap, &w.file.names);
    arena_free(out->heap, &strings.memory);
}
