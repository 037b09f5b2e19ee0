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
    return count_bits(info->vertex_buffers & ((1u << buffer) - 1));
}

static inline struct spirv_code code_of(const pawl_shader_desc *shader) {
    return (struct spirv_code){(uint32_t *)shader->spirv, shader->spirv_size / sizeof(uint32_t)};
}

pawl_status sdl_pipeline_create(struct backend_device *d, const struct pipeline_info *info,
                                struct backend_pipeline **pipeline, struct failure *failure);
void sdl_pipeline_destroy(struct backend_device *d, struct backend_pipeline *p);

/* NULL from these leaves the cause in SDL's error. */
SDL_GPUComputePipeline *sdl_compute_create(const struct backend_device *d, struct spirv_code code,
                                           const struct slot_counts *counts, const uint32_t workgroup[3],
                                           const char *label);
SDL_GPUGraphicsPipeline *sdl_graphics_create(const struct backend_device *d, const struct pipeline_info *info,
                                             const struct spirv_code code[2], const struct stage_layout stages[2]);

#endif
