#include "sdl/convert.h"

_Static_assert((int)SDL_GPU_FILTER_LINEAR == VK_FILTER_LINEAR, "filters");
_Static_assert((int)SDL_GPU_SAMPLERMIPMAPMODE_LINEAR == VK_SAMPLER_MIPMAP_MODE_LINEAR, "mipmap modes");
_Static_assert((int)SDL_GPU_SAMPLERADDRESSMODE_CLAMP_TO_EDGE == VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, "wraps");
_Static_assert((int)SDL_GPU_CULLMODE_BACK == VK_CULL_MODE_BACK_BIT, "culls");
_Static_assert(SDL_GPU_COMPAREOP_NEVER + (int)VK_COMPARE_OP_GREATER == SDL_GPU_COMPAREOP_GREATER, "comparisons");
_Static_assert(SDL_GPU_STENCILOP_KEEP + (int)VK_STENCIL_OP_INVERT == SDL_GPU_STENCILOP_INVERT, "stencil operations");
_Static_assert(SDL_GPU_BLENDFACTOR_ZERO + (int)VK_BLEND_FACTOR_DST_ALPHA == SDL_GPU_BLENDFACTOR_DST_ALPHA, "factors");

#define FORMAT(pawl, sdl) [PAWL_FORMAT_##pawl] = SDL_GPU_TEXTUREFORMAT_##sdl

const SDL_GPUTextureFormat sdl_formats[PAWL_FORMAT_COUNT] = {
#include "portable/sdl_formats.def"
};

#define VERTEX(pawl, sdl) [PAWL_VERTEX_##pawl] = SDL_GPU_VERTEXELEMENTFORMAT_##sdl

const SDL_GPUVertexElementFormat sdl_vertex_formats[PAWL_VERTEX_FORMAT_COUNT] = {
#include "portable/sdl_vertex_formats.def"
};

const SDL_GPUTextureType sdl_texture_types[PAWL_TEXTURE_3D + 1] = {
    [PAWL_TEXTURE_2D] = SDL_GPU_TEXTURETYPE_2D,     [PAWL_TEXTURE_2D_ARRAY] = SDL_GPU_TEXTURETYPE_2D_ARRAY,
    [PAWL_TEXTURE_CUBE] = SDL_GPU_TEXTURETYPE_CUBE, [PAWL_TEXTURE_CUBE_ARRAY] = SDL_GPU_TEXTURETYPE_CUBE_ARRAY,
    [PAWL_TEXTURE_3D] = SDL_GPU_TEXTURETYPE_3D,
};

SDL_GPUTextureUsageFlags sdl_texture_usage(pawl_format format, pawl_texture_usage usage) {
    SDL_GPUTextureUsageFlags flags = 0;
    if (usage & PAWL_TEXTURE_SAMPLED) flags |= SDL_GPU_TEXTUREUSAGE_SAMPLER;
    if (usage & PAWL_TEXTURE_TARGET)
        flags |= is_color(format) ? SDL_GPU_TEXTUREUSAGE_COLOR_TARGET : SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET;
    if (usage & PAWL_TEXTURE_STORAGE)
        flags |=
            SDL_GPU_TEXTUREUSAGE_COMPUTE_STORAGE_WRITE | SDL_GPU_TEXTUREUSAGE_COMPUTE_STORAGE_SIMULTANEOUS_READ_WRITE;
    return flags;
}
