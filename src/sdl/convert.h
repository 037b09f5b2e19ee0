/* pawl's values as SDL's. A format that SDL lacks is INVALID. */
#ifndef PAWL_SDL_CONVERT_H
#define PAWL_SDL_CONVERT_H

#include "backend.h"

#include <SDL3/SDL_gpu.h>

extern const SDL_GPUTextureFormat sdl_formats[PAWL_FORMAT_COUNT];
extern const SDL_GPUVertexElementFormat sdl_vertex_formats[PAWL_VERTEX_FORMAT_COUNT];
extern const SDL_GPUTextureType sdl_texture_types[PAWL_TEXTURE_3D + 1];
extern const SDL_GPUCompareOp sdl_compares[PAWL_COMPARE_ALWAYS + 1];
extern const SDL_GPUSamplerAddressMode sdl_wraps[PAWL_WRAP_MIRROR + 1];
extern const SDL_GPUCullMode sdl_culls[PAWL_CULL_FRONT + 1];
extern const SDL_GPUBlendFactor sdl_factors[PAWL_FACTOR_ONE_MINUS_CONSTANT + 1];
extern const SDL_GPUStencilOp sdl_stencil_ops[PAWL_STENCIL_DECREMENT_WRAP + 1];

static inline SDL_GPUFilter sdl_filter(pawl_filter filter) {
    return filter == PAWL_FILTER_LINEAR ? SDL_GPU_FILTER_LINEAR : SDL_GPU_FILTER_NEAREST;
}
static inline SDL_GPUSampleCount sdl_samples(uint32_t samples) { return (SDL_GPUSampleCount)lowest_bit(samples); }

SDL_GPUTextureUsageFlags sdl_texture_usage(pawl_format format, pawl_texture_usage usage);

#endif
