#include "glsl/compile.h"
#include "glsl/sources.h"
#include "util/reserved.h"

#include <pawl/extend.h>
#include <stdio.h>

struct pawl_glsl_state {
    pawl_allocator heap;
    struct compilation compilation;
    struct text label;
};

static COLD PRINTF(3, 4) pawl_status report(const char *call, const char *rule, const char *format, ...) {
    char detail[2048]; /* more than pawl_report keeps, which cuts it between characters */
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    return pawl_report(call, (pawl_frame){0}, rule, detail);
}

static pawl_status report_no_memory(const char *call) {
    return report(call, "memory.exhausted", "there is no memory to compile a shader.");
}

static pawl_status check_list(const char *call, const char *name, const char *const *list, uint32_t count) {
    if (count && !list) return report(call, "argument.null", "`%s` is NULL, with a count of %" PRIu32 ".", name, count);
    for (uint32_t i = 0; i < count; i++)
        if (!list[i]) return report(call, "argument.null", "`%s[%" PRIu32 "]` is NULL.", name, i);
    return PAWL_OK;
}

static pawl_status check_desc(const char *call, const pawl_glsl_desc *desc) {
    if (!desc) return report(call, "argument.null", "`desc` is NULL.");
    if (HAS_UNKNOWN_FIELDS(desc)) return report(call, "argument.unknown-field", UNKNOWN_FIELD_MESSAGE(desc));
    if (!desc->path && !desc->source) return report(call, "argument.null", "both `path` and `source` are NULL.");
    if ((uint32_t)desc->stage > PAWL_GLSL_COMPUTE)
        return report(call, "argument.enum", "`stage` is %" PRIu32 ", which is no pawl_glsl_stage.",
                      (uint32_t)desc->stage);
    const pawl_status status = check_list(call, "defines", desc->defines, desc->define_count);
    return status != PAWL_OK ? status : check_list(call, "includes", desc->includes, desc->include_count);
}

/* Each message starts a line, where editors look for "file:line:". */
static pawl_status report_outcome(const char *call, const struct pawl_glsl_state *state) {
    static const char *const rules[] = {[COMPILE_UNREADABLE] = "glsl.unreadable",
                                        [COMPILE_REJECTED] = "glsl.source",
                                        [COMPILE_UNSUPPORTED] = "glsl.unsupported"};
    const struct compilation *c = &state->compilation;
    if (c->outcome == COMPILE_NO_MEMORY || c->messages.failed || state->label.failed) return report_no_memory(call);
    if (c->outcome == COMPILED) return PAWL_OK;
    return report(call, rules[c->outcome], "shader \"%s\" did not compile:\n%s", text_string(&state->label),
                  text_string(&c->messages));
}

static pawl_status compile_as(const char *call, const pawl_glsl_desc *desc, pawl_glsl_result *result) {
    *result = (pawl_glsl_result){.messages = ""};
    pawl_status status = check_desc(call, desc);
    if (status != PAWL_OK) return status;
    struct pawl_glsl_state *state = result->state = mem_alloc(&desc->allocator, 1, sizeof *state);
    if (!state) return report_no_memory(call);
    state->heap = desc->allocator;
    state->label.heap = &state->heap;

    struct compile_options options = {.desc = *desc, .language = LANGUAGE_GLSL, .minor = COMPILE_DEFAULT_MINOR};
    if (!desc->path || !*desc->path) options.desc.path = desc->source ? "source" : "";
    text_add(&state->label, "%s", desc->label ? desc->label : path_file_name(options.desc.path));
    compile_start(&state->heap, &options, &state->compilation);
    if (compile_read(&options, &state->compilation)) compile_finish(&options, &state->compilation);
    messages_shorten(&state->compilation.messages);
    result->messages = text_string(&state->compilation.messages);
    status = report_outcome(call, state);
    if (status != PAWL_OK) return status;

    const struct spirv_code code = state->compilation.code;
    result->shader = (pawl_shader_desc){
        .label = text_string(&state->label), .spirv = code.words, .spirv_size = code.count * sizeof *code.words};
    return PAWL_OK;
}

pawl_status pawl_glsl_compile(const pawl_glsl_desc *desc, pawl_glsl_result *result) {
    return result ? compile_as(__func__, desc, result) : report(__func__, "argument.null", "`result` is NULL.");
}

pawl_shader pawl_glsl_shader_create(pawl_device device, const pawl_glsl_desc *desc) {
    pawl_glsl_result result;
    const bool compiled = compile_as(__func__, desc, &result) == PAWL_OK;
    /* Strings with no name all get the same label, which must not make one the replacement of another. */
    const bool is_named = result.state && (desc->label || (desc->path && *desc->path));
    const char *name = is_named ? text_string(&result.state->label) : NULL;
    const pawl_shader shader = compiled ? pawl_shader_create(device, &result.shader) : pawl_shader_failed(device, name);
    pawl_glsl_free(&result);
    return shader;
}

bool pawl_glsl_changed(const pawl_glsl_result *result) {
    return result && result->state && sources_changed(&result->state->compilation.sources);
}

void pawl_glsl_free(pawl_glsl_result *result) {
    if (!result) return;
    struct pawl_glsl_state *state = result->state;
    *result = (pawl_glsl_result){0};
    if (!state) return;
    const pawl_allocator heap = state->heap;
    compilation_free(&state->compilation);
    text_free(&state->label);
    mem_free(&heap, state);
}
