#include "glsl/frontend.h"

#include "glsl/sources.h"

#include <errno.h>
#include <shaderc/shaderc.h>
#include <stdatomic.h>
#include <string.h>

enum { MAX_INCLUDE_DEPTH = 64, MAX_INCLUDES = 16384 };

struct includer {
    const pawl_glsl_desc *desc;
    struct compilation *out;
    size_t served;
    /* The first failure answers every later request. Otherwise glslang would try a failed "name" again as <name>, and
     * lose the reason or take another file. */
    struct text problem;
    shaderc_include_result failure;
    struct text notes; /* shown if the compilation fails */
};

struct inclusion {
    shaderc_include_result result;
    struct text content;
};

/* glslang calls a character outside ASCII an "unexpected token", and an editor may not show it at all. */
static void note_stray(struct includer *includer, const char *path, const struct text *text) {
    const size_t line = includer->notes.chars.count ? 0 : source_stray_line(text_string(text));
    if (line)
        text_add(&includer->notes,
                 "%s:%zu: note: this line has a character that is not plain ASCII, such as a no-break space; "
                 "only comments may\n",
                 path, line);
}

static void close_include(void *user, shaderc_include_result *result) {
    const struct includer *includer = user;
    struct inclusion *inclusion = result->user_data;
    if (inclusion) text_free(&inclusion->content);
    mem_free(includer->out->heap, inclusion);
}

/* glslang puts the paths on both sides of an include into #line directives, and escapes nothing. */
static bool is_quotable(const char *path) { return !strpbrk(path, "\"\r\n"); }

/* NULL after noting a problem, or when memory ran out. glslang appends " for header name: ..." to the problem. */
static shaderc_include_result *include_file(struct includer *includer, const struct source *file) {
    const pawl_allocator *heap = includer->out->heap;
    struct text content = {.heap = heap};
    const char *problem = file->bytes ? source_text(file->bytes, file->size, &content) : source_problem(file);
    if (!problem && !(is_quotable(file->path) && is_quotable(includer->desc->path)))
        problem = "its path, or the shader's, has a quotation mark or a line break";
    if (problem && !content.failed) text_add(&includer->problem, "cannot read %s: %s,", file->path, problem);
    struct inclusion *inclusion = problem ? NULL : mem_alloc(heap, 1, sizeof *inclusion);
    if (!inclusion) {
        text_free(&content);
        return NULL;
    }
    note_stray(includer, file->path, &content);
    inclusion->content = content;
    inclusion->result = (shaderc_include_result){.source_name = file->path,
                                                 .source_name_length = strlen(file->path),
                                                 .content = text_string(&content),
                                                 .content_length = content.chars.count,
                                                 .user_data = inclusion};
    return &inclusion->result;
}

static shaderc_include_result *find_include(struct includer *includer, const char *name, const char *neighbour,
                                            size_t depth) {
    struct text *problem = &includer->problem;
    if (depth > MAX_INCLUDE_DEPTH) {
        text_add(problem, "includes nest more than %d deep (a file that includes itself needs an #ifndef guard),",
                 MAX_INCLUDE_DEPTH);
    } else if (++includer->served > MAX_INCLUDES) {
        text_add(problem, "there are more than %d includes,", MAX_INCLUDES);
    } else {
        const struct source *file = sources_find(&includer->out->sources, name, neighbour, includer->desc->includes,
                                                 includer->desc->include_count);
        if (file && file->error != ENOENT) return include_file(includer, file);
        if (file)
            text_add(problem, "there is no such file %sin an include folder,", neighbour ? "beside this one or " : "");
    }
    return NULL;
}

static shaderc_include_result *open_include(void *user, const char *name, int type, const char *from, size_t depth) {
    struct includer *includer = user;
    if (includer->failure.source_name) return &includer->failure;
    shaderc_include_result *result =
        find_include(includer, name, type == shaderc_include_type_relative ? from : NULL, depth);
    if (result) return result;
    if (!includer->problem.chars.count) includer->out->outcome = COMPILE_NO_MEMORY;
    /* An empty name means failure, with the content as its message. */
    includer->failure = (shaderc_include_result){
        .source_name = "", .content = text_string(&includer->problem), .content_length = includer->problem.chars.count};
    return &includer->failure;
}

static void add_define(shaderc_compile_options_t settings, const char *define) {
    const size_t length = strcspn(define, "=");
    const char *value = define[length] ? define + length + 1 : "1";
    shaderc_compile_options_add_macro_definition(settings, define, length, value, strlen(value));
}

static void configure(shaderc_compile_options_t settings, const struct compile_options *options) {
    static const shaderc_env_version oldest_vulkan[COMPILE_MAX_MINOR + 1] = {
        shaderc_env_version_vulkan_1_0, shaderc_env_version_vulkan_1_1, shaderc_env_version_vulkan_1_1,
        shaderc_env_version_vulkan_1_1, shaderc_env_version_vulkan_1_2, shaderc_env_version_vulkan_1_2,
        shaderc_env_version_vulkan_1_3};
    shaderc_compile_options_set_target_env(settings, shaderc_target_env_vulkan, oldest_vulkan[options->minor]);
    shaderc_compile_options_set_target_spirv(settings, (shaderc_spirv_version)(1U << 16 | options->minor << 8));
    shaderc_compile_options_set_preserve_bindings(settings, true);
    if (options->desc.debug_info) shaderc_compile_options_set_generate_debug_info(settings);
    for (uint32_t i = 0; i < options->desc.define_count; i++) add_define(settings, options->desc.defines[i]);
}

/* A compiler's first use builds glslang's tables of built-ins, which takes far longer than a shader does. So one serves
 * all threads, as shaderc allows, until the process ends. NULL when memory ran out. */
static shaderc_compiler_t shared_compiler(void) {
    static _Atomic(shaderc_compiler_t) shared;
    shaderc_compiler_t compiler = atomic_load(&shared);
    if (compiler) return compiler;
    shaderc_compiler_t made = shaderc_compiler_initialize();
    if (atomic_compare_exchange_strong(&shared, &compiler, made)) return made;
    shaderc_compiler_release(made);
    return compiler;
}

/* What to say of a file that is named as another language, else NULL. */
static const char *other_language(const char *path) {
    if (ends_with(path, ".wgsl"))
        return "this is WGSL, which pawl does not read; `naga --keep-coordinate-space a.wgsl a.spv` makes SPIR-V of it";
    if (ends_with(path, ".metal")) return "this is Metal's language, which pawl does not read";
    if (ends_with(path, ".hlsl") || ends_with(path, ".slang"))
        return "this is no GLSL; pawl-shader compiles HLSL and Slang when you build";
    return NULL;
}

/* Why glslang could not start on the source, else NULL. It replaces glslang's messages, which are of no help then. */
static const char *first_obstacle(shaderc_compilation_status status, const char *messages) {
    if (status == shaderc_compilation_status_invalid_stage && !strstr(messages, "'#pragma'"))
        return "the stage is unknown: end the name in .vert, .frag or .comp, give the stage as an option, or write "
               "#pragma shader_stage(...)";
    if (status != shaderc_compilation_status_success && strstr(messages, "error: #version: ") &&
        strstr(messages, " require"))
        return "its #version is missing or too old: start it with the line #version 450";
    return NULL;
}

static bool take_result(const struct compile_options *options, shaderc_compilation_result_t result,
                        struct compilation *out) {
    const char *path = options->desc.path;
    if (!result || out->outcome == COMPILE_NO_MEMORY) return compile_no_memory(out, path);
    const shaderc_compilation_status status = shaderc_result_get_compilation_status(result);
    const char *messages = shaderc_result_get_error_message(result), *obstacle = first_obstacle(status, messages);
    if (obstacle)
        return compile_fail(out, COMPILE_REJECTED, path, "%s", other_language(path) ? other_language(path) : obstacle);
    text_add(&out->messages, "%s", messages);
    if (status != shaderc_compilation_status_success) {
        out->outcome = COMPILE_REJECTED;
        return false;
    }
    return compile_take(options, shaderc_result_get_bytes(result), shaderc_result_get_length(result), out);
}

static bool translate_text(const struct compile_options *options, const struct text *text, struct compilation *out) {
    static const shaderc_shader_kind kinds[] = {[PAWL_GLSL_AUTO] = shaderc_glsl_infer_from_source,
                                                [PAWL_GLSL_VERTEX] = shaderc_vertex_shader,
                                                [PAWL_GLSL_FRAGMENT] = shaderc_fragment_shader,
                                                [PAWL_GLSL_COMPUTE] = shaderc_compute_shader};
    struct includer includer = {.desc = &options->desc, .out = out, .problem.heap = out->heap, .notes.heap = out->heap};
    note_stray(&includer, options->desc.path, text);
    shaderc_compiler_t compiler = shared_compiler();
    shaderc_compile_options_t settings = shaderc_compile_options_initialize();
    shaderc_compilation_result_t result = NULL;
    if (compiler && settings) {
        configure(settings, options);
        shaderc_compile_options_set_include_callbacks(settings, open_include, close_include, &includer);
        result = shaderc_compile_into_spv(compiler, text_string(text), text->chars.count, kinds[options->desc.stage],
                                          options->desc.path, "main", settings);
    }
    const bool ok = take_result(options, result, out);
    if (!ok) text_add(&out->messages, "%s", text_string(&includer.notes));
    out->messages.failed |= includer.notes.failed;
    text_free(&includer.notes);
    shaderc_result_release(result);
    shaderc_compile_options_release(settings);
    text_free(&includer.problem);
    return ok;
}

bool frontend_translate(const struct compile_options *options, const char *bytes, size_t size,
                        struct compilation *out) {
    const char *path = options->desc.path;
    struct text text = {.heap = out->heap};
    const char *problem = source_text(bytes, size, &text);
    bool ok;
    if (text.failed) ok = compile_no_memory(out, path);
    else if (problem) ok = compile_fail(out, COMPILE_UNREADABLE, path, "cannot read the file: %s", problem);
    else if (strspn(text_string(&text), " \t\n") == text.chars.count)
        ok = compile_fail(out, COMPILE_REJECTED, path, "the source is empty");
    else ok = translate_text(options, &text, out);
    text_free(&text);
    return ok;
}
