#include "sdl/shader.h"

#include "nothing.frag.h"

#include <string.h>

static const char *entry_of(const struct stage *given) { return given->code.words ? given->interface->entry : ""; }

static struct compiled_shader *swap(struct backend_device *d, enum spirv_stage stage, size_t word_count,
                                    struct compiled_shader *shader) {
    return atomic_exchange(&d->shaders[stage][word_count % COUNT(d->shaders[0])], shader);
}

static void destroy(const struct backend_device *d, struct compiled_shader *shader) {
    if (shader) SDL_ReleaseGPUShader(d->handle, shader->handle);
    mem_free(d->heap, shader);
}

static bool is_made_from(const struct compiled_shader *shader, const struct stage *given,
                         const struct rewrite *rewrite) {
    const size_t count = given->code.count;
    return shader->word_count == count && strcmp(shader->entry, entry_of(given)) == 0 &&
           (!count || memcmp(shader->words, given->code.words, count * sizeof *shader->words) == 0) &&
           memcmp(&shader->rewrite, rewrite, sizeof *rewrite) == 0;
}

static struct compiled_shader *describe(const struct backend_device *d, const struct stage *given,
                                        enum spirv_stage stage, const struct rewrite *rewrite) {
    const size_t size = given->code.count * sizeof *given->code.words, entry_size = strlen(entry_of(given)) + 1;
    struct compiled_shader *shader = mem_alloc(d->heap, 1, sizeof *shader + size + entry_size);
    if (!shader) return NULL;
    shader->stage = stage;
    shader->rewrite = *rewrite;
    shader->entry = memcpy((char *)shader->words + size, entry_of(given), entry_size);
    shader->word_count = given->code.count;
    if (size) memcpy(shader->words, given->code.words, size);
    return shader;
}

static pawl_status compile(const struct backend_device *d, const struct stage *given, struct compiled_shader *shader,
                           struct failure *failure) {
    const struct rewrite *rewrite = &shader->rewrite;
    struct spirv_code code = {0};
    const pawl_status status = given->code.words ? sdl_rewrite(d, given, rewrite, &code, failure) : PAWL_OK;
    if (status != PAWL_OK) return status;
    const SDL_GPUShaderCreateInfo create = {
        .code_size = code.words ? code.count * sizeof *code.words : nothing_frag.spirv_size,
        .code = code.words ? (const void *)code.words : nothing_frag.spirv,
        .entrypoint = "main",
        .format = SDL_GPU_SHADERFORMAT_SPIRV,
        .stage = shader->stage == SPIRV_VERTEX ? SDL_GPU_SHADERSTAGE_VERTEX : SDL_GPU_SHADERSTAGE_FRAGMENT,
        .num_samplers = rewrite->samplers,
        .num_storage_buffers = rewrite->reads,
        .num_uniform_buffers = rewrite->pushes,
    };
    shader->handle = SDL_CreateGPUShader(d->handle, &create);
    mem_free(d->heap, code.words);
    return shader->handle ? PAWL_OK : sdl_fail(failure, "compile a shader");
}

pawl_status sdl_shader_take(struct backend_device *d, const struct pipeline_info *info, enum spirv_stage stage,
                            const struct stage_layout *layout, struct compiled_shader **shader,
                            struct failure *failure) {
    const struct stage *given = &info->stages[stage];
    struct rewrite rewrite;
    sdl_plan_rewrite(info, stage, layout, &rewrite);
    *shader = swap(d, stage, given->code.count, NULL);
    if (*shader && is_made_from(*shader, given, &rewrite)) return PAWL_OK;
    destroy(d, *shader);
    *shader = describe(d, given, stage, &rewrite);
    const pawl_status status = *shader ? compile(d, given, *shader, failure) : sdl_out_of_memory(failure);
    if (status == PAWL_OK) return PAWL_OK;
    destroy(d, *shader);
    *shader = NULL;
    return status;
}

void sdl_shader_put_back(struct backend_device *d, struct compiled_shader *shader) {
    if (shader) destroy(d, swap(d, shader->stage, shader->word_count, shader));
}

void sdl_drop_shaders(struct backend_device *d) {
    for (enum spirv_stage stage = SPIRV_VERTEX; stage <= SPIRV_FRAGMENT; stage++)
        for (size_t i = 0; i < COUNT(d->shaders[0]); i++) destroy(d, swap(d, stage, i, NULL));
}
