/* Render and compute pipelines. */
#ifndef PAWL_SDL_PIPELINE_H
#define PAWL_SDL_PIPELINE_H

#include "sdl/device.h"

#define BLANK_FORMAT SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM /* of the target that fills an empty slot */

struct backend_pipeline {
    const struct pipeline_info *info;
    SDL_GPUGraphicsPipeline *graphics;
    SDL_GPUComputePipeline *compute;
    struct stage_layout stages[3]; /* by spirv_stage */
};

/* SDL allows no gaps between the vertex buffers that a pipeline reads. */
static inline uint32_t vertex_slot(const struct pipeline_info *info, uint32_t buffer) {
    return (uint32_t)__builtin_popcount(info->vertex_buffers & ((1u << buffer) - 1));
}

pawl_status sdl_pipeline_create(struct backend_device *d, const struct pipeline_info *info,
                                struct backend_pipeline **pipeline, struct failure *failure);
void sdl_pipeline_destroy(struct backend_device *d, struct backend_pipeline *p);

/* NULL from these leaves the cause in SDL's error. */
SDL_GPUComputePipeline *sdl_compute_create(const struct backend_device *d, struct spirv_code code,
                                           const struct slot_counts *counts, const uint32_t workgroup[3],
                                           const char *label);
/* With no code, it gives a fragment shader that does nothing. */
SDL_GPUShader *sdl_shader_create(const struct backend_device *d, SDL_GPUShaderStage stage, struct spirv_code code,
                                 const struct slot_counts *counts);
SDL_GPUGraphicsPipeline *sdl_graphics_create(const struct backend_device *d, const struct pipeline_info *info,
                                             SDL_GPUShader *vertex, SDL_GPUShader *fragment);

#endif
