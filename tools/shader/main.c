/* pawl-shader: compiles one shader, and writes what the command line asks for. */
#include "external.h"
#include "glsl/compile.h"
#include "glsl/sources.h"
#include "header.h"
#include "json.h"
#include "options.h"
#include "portability.h"
#include "report.h"
#include "source_names.h"
#include "translate.h"
#include "util/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const pawl_allocator heap;

static bool cannot_write(struct compilation *c, const char *path, const char *reason) {
    return compile_fail(c, COMPILE_REJECTED, path, "cannot write the file: %s", reason);
}

/* Saving replaces whatever has the name, so a slip such as `-o step.comp` must not get that far. */
static bool may_replace(struct compilation *c, const char *path) {
    struct file_identity old, source;
    if (!path || !file_identify(path, &old)) return true;
    if (!old.is_plain) return cannot_write(c, path, "something that is not a plain file has that name");
    VEC_EACH(file, c->sources.files) {
        if (file_identify(file->path, &source) && source.volume == old.volume && source.number == old.number)
            return cannot_write(c, path, "it is one of the shader's sources");
    }
    return true;
}

static bool save(struct compilation *c, const char *path, const void *bytes, size_t size) {
    const bool ok = strcmp(path, "-") == 0 ? fwrite(bytes, 1, size, stdout) == size && fflush(stdout) == 0
                                           : file_replace(&heap, path, bytes, size);
    return ok || cannot_write(c, path, strerror(errno));
}

/* Frees the text. */
static bool save_text(struct compilation *c, const char *path, struct text *text) {
    const bool ok = text->failed ? compile_no_memory(c, path) : save(c, path, text_string(text), text->chars.count);
    text_free(text);
    return ok;
}

static bool save_as(struct compilation *c, const char *path, void (*write)(const struct shader *, struct text *),
                    const struct shader *shader) {
    struct text text = {.heap = &heap};
    write(shader, &text);
    return save_text(c, path, &text);
}

static void add_make_path(struct text *rule, const char *path) {
    for (; *path; path++) {
        if (strchr(" \t#", *path)) text_add(rule, "\\");
        text_add(rule, "%s%c", *path == '$' ? "$" : "", *path);
    }
}

static bool save_depfile(struct compilation *c, const char *path, const char *output) {
    struct text rule = {.heap = &heap};
    add_make_path(&rule, output);
    text_add(&rule, ":");
    VEC_EACH(file, c->sources.files) {
        if (!file->bytes) continue;
        text_add(&rule, " \\\n  ");
        add_make_path(&rule, file->path);
    }
    text_add(&rule, "\n");
    return save_text(c, path, &rule);
}

/* The output goes last: once it is newer than the sources, a build takes the whole run to have succeeded. */
static bool save_files(struct compilation *c, const char *output, const char *depfile, const struct shader *shader) {
    if (!may_replace(c, output) || !may_replace(c, depfile)) return false;
    if (depfile && !save_depfile(c, depfile, output)) return false;
    if (ends_with(output, ".spv")) return save(c, output, c->code.words, c->code.count * sizeof(uint32_t));
    if (ends_with(output, ".wgsl") && shader->wgsl) return save(c, output, shader->wgsl, strlen(shader->wgsl));
    return save_as(c, output, write_header, shader);
}

static bool save_all(struct compilation *c, const struct options *options, const struct shader *shader) {
    if (options->reflect && !save_as(c, "-", options->json ? write_json : write_report, shader)) return false;
    if (options->output) return save_files(c, options->output, options->depfile, shader);
    if (options->reflect) return true;
    struct text output = {.heap = &heap};
    text_add(&output, "%s.h", shader->label);
    const bool ok = output.failed ? compile_no_memory(c, shader->label)
                                  : save_files(c, text_string(&output), options->depfile, shader);
    text_free(&output);
    return ok;
}

static bool is_external(const struct options *options) {
    return options->compile.language == LANGUAGE_HLSL || options->compile.language == LANGUAGE_SLANG;
}

static bool describe_and_save(struct compilation *c, const struct options *options, const char *wgsl) {
    const char *path = options->compile.desc.path;
    struct shader shader = {.label = path_file_name(path),
                            .name = options->name,
                            .entry = options->compile.entry,
                            .code = c->code,
                            .wgsl = wgsl};
    if (options->compile.unchecked) return save_all(c, options, &shader);
    struct spirv_layout layout;
    struct spirv_error error;
    shader.entry = c->interface.entry;
    shader.interface = &c->interface;
    shader.layout = &layout;
    bool ok = spirv_layout(&heap, c->declared, &c->interface, &layout, &error) || compile_refuse(c, path, &error);
    if (ok && is_external(options)) restore_source_names(&c->interface, &layout);
    ok = ok && save_all(c, options, &shader);
    spirv_layout_free(&heap, &layout);
    return ok;
}

static bool translate_and_save(struct compilation *c, const struct options *options) {
    if (!options->wgsl) return describe_and_save(c, options, NULL);
    struct text wgsl = {.heap = &heap};
    struct spirv_error error;
    const bool ok =
        translate(&(struct naga){options->naga, &c->messages}, c->code, c->interface.entry, &wgsl, &error)
            ? describe_and_save(c, options, text_string(&wgsl))
            : compile_fail(c, COMPILE_UNSUPPORTED, options->compile.desc.path, "for a browser, %s", error.text);
    text_free(&wgsl);
    return ok;
}

static bool run(struct options *options) {
    struct compilation c;
    compile_start(&heap, &options->compile, &c);
    const bool ok = (is_external(options) ? external_compile(options, &c) : compile_read(&options->compile, &c)) &&
                    compile_finish(&options->compile, &c) &&
                    (!options->portable || check_portability(&c, options->compile.desc.path)) &&
                    translate_and_save(&c, options);
    messages_shorten(&c.messages);
    (void)fputs(c.messages.failed ? "pawl-shader: there is not enough memory\n" : text_string(&c.messages), stderr);
    compilation_free(&c);
    return ok;
}

int main(int count, char **arguments) {
    struct options options;
    int status;
    if (options_parse(&heap, count, arguments, &options, &status)) status = run(&options) ? EXIT_SUCCESS : EXIT_FAILURE;
    options_free(&heap, &options);
    return status;
}
