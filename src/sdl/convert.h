/* pawl's values as SDL's. A format that SDL lacks is INVALID. */
#ifndef PAWL_SDL_CONVERT_H
#define PAWL_SDL_CONVERT_H

#include "backend.h"
#include "vulkan/device/convert.h"

#include <SDL3/SDL_gpu.h>

extern const SDL_GPUTextureFormat sdl_formats[PAWL_FORMAT_COUNT];
extern const SDL_GPUVertexElementFormat sdl_vertex_formats[PAWL_VERTEX_FORMAT_COUNT];
extern const SDL_GPUTextureType sdl_texture_types[PAWL_TEXTURE_3D + 1];

/* SDL's filters, wraps, culls, comparisons and stencil operations are in Vulkan's order, some after an INVALID. */
static inline SDL_GPUCompareOp sdl_compare(pawl_compare compare) {
    return (SDL_GPUCompareOp)(SDL_GPU_COMPAREOP_NEVER + (int)vk_compares[compare]);
}
static inline SDL_GPUSampleCount sdl_samples(uint32_t samples) { return (SDL_GPUSampleCount)lowest_bit(samples); }

SDL_GPUTextureUsageFlags sdl_texture_usage(pawl_format format, pawl_texture_usage usage);

#endif
