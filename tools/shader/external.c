/* The flags are those of docs/SPIR-V.rst and `dxc -help` for DXC, and of docs/command-line-slangc-reference.md for
 * Slang. */
#include "external.h"

#include "slang_inputs.h"
#include "subprocess.h"

#include <errno.h>
#include <string.h>

struct job {
    const struct options *options;
    struct process process;
    const char *module, *rule, *reflection; /* the paths of what the compiler writes */
};

/* Vulkan has one range of bindings where Direct3D has one for each letter. */
static void add_shifts(struct process *p, const char *of_constant_buffers) {
    process_add(p, "-fvk-b-shift", of_constant_buffers, "all", "-fvk-t-shift", "64", "all");
    process_add(p, "-fvk-s-shift", "128", "all", "-fvk-u-shift", "192", "all");
}

static void add_dxc_flags(struct job *job) {
    static const char *const profiles[] = {
        [PAWL_GLSL_VERTEX] = "vs_6_6", [PAWL_GLSL_FRAGMENT] = "ps_6_6", [PAWL_GLSL_COMPUTE] = "cs_6_6"};
    /* None gives SPIR-V 1.1 or 1.2, so those get 1.0. */
    static const char *const environments[COMPILE_MAX_MINOR + 1] = {
        "vulkan1.0", "vulkan1.0", "vulkan1.0", "vulkan1.1", "vulkan1.1spirv1.4", "vulkan1.2", "vulkan1.3"};
    const struct compile_options *options = &job->options->compile;
    struct process *p = &job->process;
    process_add(p, job->options->dxc, "-spirv", "-T", profiles[options->desc.stage]);
    process_add(p, "-E", options->entry ? options->entry : "main", "-Fo", job->module);
    process_add(p, print(&p->strings, "-fspv-target-env=%s", environments[options->minor]));
    process_add(p, "-fspv-preserve-bindings", "-fspv-preserve-interface", "-fvk-auto-shift-bindings");
    add_shifts(p, "0");
}

static void add_slang_flags(struct job *job) {
    static const char *const stages[] = {
        [PAWL_GLSL_VERTEX] = "vertex", [PAWL_GLSL_FRAGMENT] = "fragment", [PAWL_GLSL_COMPUTE] = "compute"};
    const struct compile_options *options = &job->options->compile;
    struct process *p = &job->process;
    process_add(p, "-target", "spirv", "-profile", print(&p->strings, "spirv_1_%" PRIu32, options->minor));
    /* With neither, the [shader(...)] attributes say. */
    if (options->entry || options->desc.stage) process_add(p, "-entry", options->entry ? options->entry : "main");
    if (options->desc.stage) process_add(p, "-stage", stages[options->desc.stage]);
    process_add(p, "-o", job->module, "-depfile", job->rule, "-reflection-json", job->reflection);
    process_add(p, "-fvk-use-entrypoint-name", "-preserve-params", "-matrix-layout-column-major");
    /* A Sampler2D has no letter. Slang counts those from 0, whatever the shifted letters take. */
    add_shifts(p, "32");
}

static void add_arguments(struct job *job) {
    const struct options *options = job->options;
    const pawl_glsl_desc *desc = &options->compile.desc;
    struct process *p = &job->process;
    const char *source = print(&p->strings, "%s%s", *desc->path == '-' ? "./" : "", desc->path);
    if (options->compile.language == LANGUAGE_HLSL) {
        add_dxc_flags(job);
        process_add(p, source);
    } else {
        process_add(p, options->slangc, "-lang", "slang", source); /* an entry point is of the file to its left */
        add_slang_flags(job);
    }
    if (desc->unoptimized) process_add(p, "-O0");
    if (desc->debug_info) process_add(p, options->compile.language == LANGUAGE_HLSL ? "-Zi" : "-g1");
    for (uint32_t i = 0; i < desc->define_count; i++)
        process_add(p, "-D", print(&p->strings, "%s%s", desc->defines[i], strchr(desc->defines[i], '=') ? "" : "=1"));
    for (uint32_t i = 0; i < desc->include_count; i++) process_add(p, "-I", desc->includes[i]);
    process_add_list(p, options->passed, options->passed_count);
}

static bool run(struct job *job, struct text *said, struct compilation *out) {
    const struct options *options = job->options;
    const char *path = options->compile.desc.path;
    const bool is_hlsl = options->compile.language == LANGUAGE_HLSL;
    const char *program = is_hlsl ? options->dxc : options->slangc;
    const enum process_result result = process_run(&job->process, said);
    if (result == PROCESS_NOT_STARTED)
        return compile_fail(
            out, COMPILE_UNSUPPORTED, path,
            "cannot run \"%s\", which compiles %s: %s. Install %s, which the Vulkan SDK includes, and "
            "put it on PATH or name it with %s",
            program, is_hlsl ? "HLSL" : "Slang", strerror(errno), is_hlsl ? "the DirectX Shader Compiler" : "Slang",
            is_hlsl ? "--dxc (in CMake, PAWL_DXC_EXECUTABLE)" : "--slangc (in CMake, PAWL_SLANGC_EXECUTABLE)");
    return result == PROCESS_SUCCEEDED || compile_fail(out, COMPILE_REJECTED, path, "%s could not %s", program,
                                                       said ? "compile it" : "list the files that it includes");
}

/* ---- The files that were read ---- */

/* Both of these cut the next path out of a Make rule, in place, and return what follows it. dxc escapes nothing, and
 * gives each path a line. */
static char *cut_dxc_path(char *path) {
    char *end = path + strcspn(path, "\r\n"), *rest = end + strspn(end, "\r\n");
    if (end - path >= 2 && memcmp(end - 2, " \\", 2) == 0) end -= 2;
    *end = '\0';
    return rest;
}

static char *cut_slang_path(char *path) {
    char *rest = path;
    for (; *rest && !strchr(" \r\n", *rest); *path++ = *rest++) rest += (*rest == '\\' || *rest == '$') && rest[1];
    rest += *rest != '\0';
    *path = '\0';
    return rest;
}

static bool note_sources(struct job *job, struct compilation *out) {
    const struct compile_options *options = &job->options->compile;
    const bool is_hlsl = options->language == LANGUAGE_HLSL;
    if (is_hlsl) { /* dxc lists them in place of compiling */
        process_add(&job->process, "-MF", job->rule);
        if (!run(job, NULL, out)) return false;
    }
    char *rule = process_read(&job->process, job->rule, NULL), *rest = rule ? strstr(rule, ": ") : NULL;
    if (!rest)
        return compile_fail(out, COMPILE_REJECTED, options->desc.path, "%s did not list the files that it read",
                            job->process.arguments.items[0]);
    for (rest++; *(rest += strspn(rest, " \r\n"));) {
        char *path = rest;
        rest = is_hlsl ? cut_dxc_path(path) : cut_slang_path(path);
        if (!sources_read(&out->sources, path)) return compile_no_memory(out, options->desc.path);
    }
    return true;
}

static bool take_module(struct job *job, struct compilation *out) {
    const struct compile_options *options = &job->options->compile;
    size_t size = 0;
    const char *bytes = process_read(&job->process, job->module, &size);
    if (!bytes)
        return compile_fail(out, COMPILE_REJECTED, options->desc.path, "%s wrote no SPIR-V",
                            job->process.arguments.items[0]);
    if (!compile_take(options, bytes, size, out)) return false;
    return options->language != LANGUAGE_SLANG || options->unchecked ||
           slang_restore_inputs(options, process_read(&job->process, job->reflection, NULL), out);
}

bool external_compile(const struct options *options, struct compilation *out) {
    const pawl_glsl_desc *desc = &options->compile.desc;
    if (!compile_source(desc->path, out)) return false;
    if (options->compile.language == LANGUAGE_HLSL && desc->stage == PAWL_GLSL_AUTO)
        return compile_fail(
            out, COMPILE_REJECTED, desc->path,
            "the stage is unknown: end the name in .vert.hlsl, .frag.hlsl or .comp.hlsl, or give --stage");
    struct job job = {.options = options};
    struct spirv_error error;
    bool ok = process_open(&job.process, out->heap, &error) || compile_refuse(out, desc->path, &error);
    if (ok) {
        job.module = process_file(&job.process, "shader.spv");
        job.rule = process_file(&job.process, "shader.d");
        job.reflection = process_file(&job.process, "shader.json");
        add_arguments(&job);
        ok = run(&job, &out->messages, out) && take_module(&job, out) && note_sources(&job, out);
    }
    process_close(&job.process);
    return ok;
}
