/* SDL's vertex and fragment shaders. Pipelines often share one, so the latest few are kept. A thread takes one off its
 * place while it uses it, which needs no lock. */
#ifndef PAWL_SDL_SHADER_H
#define PAWL_SDL_SHADER_H

#include "sdl/layout.h"

struct compiled_shader {
    SDL_GPUShader *handle;
    enum spirv_stage stage;
    struct rewrite rewrite;
    const char *entry; /* it lies after the words */
    size_t word_count;
    uint32_t words[]; /* before they were rewritten */
};

/* For a fragment stage that the pipeline lacks, it gives a shader that does nothing. */
pawl_status sdl_shader_take(struct backend_device *d, const struct pipeline_info *info, enum spirv_stage stage,
                            const struct stage_layout *layout, struct compiled_shader **shader,
                            struct failure *failure);
void sdl_shader_put_back(struct backend_device *d, struct compiled_shader *shader); /* may be NULL */
void sdl_drop_shaders(struct backend_device *d);

#endif
