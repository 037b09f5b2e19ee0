#include "glsl/compile.h"

#include "glsl/frontend.h"
#include "glsl/sources.h"
#include "spirv/load/load.h"

#include <spirv-tools/libspirv.h>
#include <stdio.h>
#include <string.h>

static const char *const stage_names[] = {
    [PAWL_GLSL_VERTEX] = "vert", [PAWL_GLSL_FRAGMENT] = "frag", [PAWL_GLSL_COMPUTE] = "comp"};

bool compile_fail(struct compilation *compilation, enum compile_outcome outcome, const char *path, const char *format,
                  ...) {
    compilation->outcome = outcome;
    text_add(&compilation->messages, "%s: error: ", path);
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&compilation->messages, format, arguments);
    va_end(arguments);
    text_add(&compilation->messages, "\n");
    return false;
}

bool compile_no_memory(struct compilation *compilation, const char *path) {
    return compile_fail(compilation, COMPILE_NO_MEMORY, path, "there is not enough memory");
}

bool compile_refuse(struct compilation *compilation, const char *path, const struct spirv_error *error) {
    if (error->kind == SPIRV_NO_MEMORY) return compile_no_memory(compilation, path);
    const bool unsupported = error->kind == SPIRV_UNSUPPORTED || error->kind == SPIRV_PAST_LIMIT;
    return compile_fail(compilation, unsupported ? COMPILE_UNSUPPORTED : COMPILE_REJECTED, path, "%s", error->text);
}

/* Errors are counted apart, so that no flood of warnings hides the first one. */
enum { MAX_ERRORS = 20, MAX_OTHER_LINES = 40, MAX_LINE_BYTES = 2000 };

void messages_shorten(struct text *messages) {
    if (!messages->chars.count) return;
    struct text kept = {.heap = messages->heap, .failed = messages->failed};
    size_t errors = 0, others = 0, left_out = 0;
    char *const end = messages->chars.items + messages->chars.count;
    for (char *line = messages->chars.items, *next; line != end; line = next) {
        const size_t length = strcspn(line, "\n");
        next = line + length + (line + length != end);
        line[length] = '\0';
        if (strstr(line, ": error") ? ++errors > MAX_ERRORS : ++others > MAX_OTHER_LINES) left_out++;
        else
            text_add(&kept, "%.*s%s\n", (int)text_cut(line, MAX_LINE_BYTES), line,
                     length > MAX_LINE_BYTES ? "..." : "");
    }
    if (left_out) text_add(&kept, "note: %zu more %s left out\n", left_out, left_out > 1 ? "lines are" : "line is");
    text_free(messages);
    *messages = kept;
}

pawl_glsl_stage stage_named(const char *name) {
    for (pawl_glsl_stage stage = PAWL_GLSL_VERTEX; stage <= PAWL_GLSL_COMPUTE; stage++)
        if (strcmp(name, stage_names[stage]) == 0) return stage;
    return PAWL_GLSL_AUTO;
}

static pawl_glsl_stage stage_of_path(const char *path) {
    static const char *const languages[] = {"", ".glsl", ".hlsl", ".slang"};
    for (pawl_glsl_stage stage = PAWL_GLSL_VERTEX; stage <= PAWL_GLSL_COMPUTE; stage++) {
        for (size_t i = 0; i < COUNT(languages); i++) {
            char ending[16];
            (void)snprintf(ending, sizeof ending, ".%s%s", stage_names[stage], languages[i]);
            if (ends_with(path, ending)) return stage;
        }
    }
    return PAWL_GLSL_AUTO;
}

static enum language language_of_path(const char *path) {
    if (ends_with(path, ".spv")) return LANGUAGE_SPIRV;
    if (ends_with(path, ".slang")) return LANGUAGE_SLANG;
    return ends_with(path, ".hlsl") ? LANGUAGE_HLSL : LANGUAGE_GLSL;
}

bool compile_take(const struct compile_options *options, const void *bytes, size_t size, struct compilation *out) {
    struct spirv_error error;
    return (options->unchecked ? spirv_copy : spirv_load)(out->heap, bytes, size, &out->declared, &error) ||
           compile_refuse(out, options->desc.path, &error);
}

const struct source *compile_source(const char *path, struct compilation *out) {
    const struct source *file = sources_read(&out->sources, path);
    if (!file) compile_no_memory(out, path);
    else if (!file->bytes)
        compile_fail(out, COMPILE_UNREADABLE, path, "cannot read the file: %s", source_problem(file));
    return file && file->bytes ? file : NULL;
}

bool compile_read(const struct compile_options *options, struct compilation *out) {
    const char *path = options->desc.path, *bytes = options->desc.source;
    size_t size = bytes ? strlen(bytes) : 0;
    if (size > SOURCE_MAX_BYTES) return compile_fail(out, COMPILE_UNREADABLE, path, "the source is larger than 16 MiB");
    if (!bytes) {
        const struct source *file = compile_source(path, out);
        if (!file) return false;
        bytes = file->bytes;
        size = file->size;
    }
    if (options->language == LANGUAGE_SPIRV) return compile_take(options, bytes, size, out);
    return frontend_translate(options, bytes, size, out);
}

/* Applies the checks of pawl_shader_create that need no device, so that they fail the build and not the program. */
static bool check(const struct compile_options *options, struct compilation *out) {
    static const pawl_glsl_stage stages[] = {
        [SPIRV_VERTEX] = PAWL_GLSL_VERTEX, [SPIRV_FRAGMENT] = PAWL_GLSL_FRAGMENT, [SPIRV_COMPUTE] = PAWL_GLSL_COMPUTE};
    struct spirv_error error;
    const bool valid = spirv_validate(out->declared, &error);
    if (options->unchecked && (valid || error.kind == SPIRV_UNSUPPORTED)) return true;
    if (!valid || !spirv_reflect(out->heap, out->declared, options->entry, &out->interface, &error))
        return compile_refuse(out, options->desc.path, &error);
    const pawl_glsl_stage stage = stages[out->interface.stage];
    if (options->desc.stage == PAWL_GLSL_AUTO || options->desc.stage == stage) return true;
    return compile_fail(out, COMPILE_REJECTED, options->desc.path, "the module's stage is %s, not %s",
                        stage_names[stage], stage_names[options->desc.stage]);
}

static bool keep_code(const uint32_t *words, size_t count, const char *path, struct compilation *out) {
    out->code = (struct spirv_code){.words = mem_copy(out->heap, words, count * sizeof *words), .count = count};
    return out->code.words || compile_no_memory(out, path);
}

/* shaderc's own optimising drops names, which errors quote, and unused inputs, which moves the packed vertex
 * attributes after them. So the passes are run here, told to keep the interface. */
static bool run_passes(const char **passes, size_t count, const char *path, struct compilation *out) {
    spv_optimizer_t *optimizer = spvOptimizerCreate(SPV_ENV_VULKAN_1_3);
    spv_optimizer_options settings = spvOptimizerOptionsCreate();
    spvOptimizerOptionsSetRunValidator(settings, false);
    spvOptimizerOptionsSetPreserveBindings(settings, true);
    spvOptimizerOptionsSetPreserveSpecConstants(settings, true);
    spv_binary binary = NULL;
    const bool ran =
        spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface(optimizer, passes, count) &&
        spvOptimizerRun(optimizer, out->declared.words, out->declared.count, &binary, settings) == SPV_SUCCESS;
    const bool ok = ran ? keep_code(binary->code, binary->wordCount, path, out)
                        : compile_fail(out, COMPILE_UNSUPPORTED, path,
                                       "the optimiser failed on this shader; compile it unoptimised");
    spvBinaryDestroy(binary);
    spvOptimizerOptionsDestroy(settings);
    spvOptimizerDestroy(optimizer);
    return ok;
}

/* Inlining can take a module past a limit. */
static bool check_optimized(const struct compile_options *options, struct compilation *out) {
    struct spirv_code code;
    struct spirv_interface interface = {0};
    struct spirv_error error;
    const bool ok = spirv_load(out->heap, out->code.words, out->code.count * sizeof *code.words, &code, &error) &&
                    spirv_validate(code, &error) && spirv_reflect(out->heap, code, options->entry, &interface, &error);
    spirv_interface_free(out->heap, &interface);
    mem_free(out->heap, code.words);
    if (ok) return true;
    if (error.kind == SPIRV_NO_MEMORY) return compile_no_memory(out, options->desc.path);
    return compile_fail(out, COMPILE_UNSUPPORTED, options->desc.path, "once optimised, %s; compile it unoptimised",
                        error.text);
}

static bool make_code(const struct compile_options *options, struct compilation *out) {
    const char *passes[2];
    size_t count = 0;
    const bool optimizes = options->language == LANGUAGE_GLSL && !options->desc.unoptimized;
    if (optimizes) passes[count++] = "-O";
    if (options->strip) passes[count++] = "--strip-debug";
    if (!count) return keep_code(out->declared.words, out->declared.count, options->desc.path, out);
    return run_passes(passes, count, options->desc.path, out) &&
           (!optimizes || options->unchecked || check_optimized(options, out));
}

void compile_start(const pawl_allocator *heap, struct compile_options *options, struct compilation *out) {
    *out = (struct compilation){.heap = heap, .messages.heap = heap, .sources.heap = heap};
    if (options->language == LANGUAGE_FROM_NAME) options->language = language_of_path(options->desc.path);
    if (options->desc.stage == PAWL_GLSL_AUTO) options->desc.stage = stage_of_path(options->desc.path);
}

bool compile_finish(const struct compile_options *options, struct compilation *out) {
    return check(options, out) && make_code(options, out);
}

void compilation_free(struct compilation *compilation) {
    mem_free(compilation->heap, compilation->code.words);
    mem_free(compilation->heap, compilation->declared.words);
    spirv_interface_free(compilation->heap, &compilation->interface);
    text_free(&compilation->messages);
    sources_free(&compilation->sources);
}
