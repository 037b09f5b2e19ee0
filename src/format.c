#include "format.h"

#define ROW(id, ...) [PAWL_FORMAT_##id] = {#id, __VA_ARGS__}
#define COLOR(id, size, components, scalar, twin) \
    ROW(id, size, 1, 1, components, ASPECT_COLOR, SPIRV_##scalar, PAWL_FORMAT_##twin)
#define DEPTH(id, size, aspects, scalar) ROW(id, size, 1, 1, 1, aspects, SPIRV_##scalar, PAWL_FORMAT_NONE)
#define BLOCKS(id, size, width, height, components, twin) \
    ROW(id, size, width, height, components, ASPECT_COLOR, SPIRV_FLOAT, PAWL_FORMAT_##twin)
#define TWINS(id, ...) BLOCKS(id##_UNORM, __VA_ARGS__, id##_SRGB), BLOCKS(id##_SRGB, __VA_ARGS__, id##_UNORM)

// clang-format off
const struct format formats[PAWL_FORMAT_COUNT] = {
    ROW(NONE, 0, 1, 1, 0, 0, SPIRV_FLOAT, PAWL_FORMAT_NONE),
    COLOR(R8_UNORM, 1, 1, FLOAT, NONE),
    COLOR(R8_SNORM, 1, 1, FLOAT, NONE),
    COLOR(R8_UINT, 1, 1, UINT, NONE),
    COLOR(R8_SINT, 1, 1, SINT, NONE),
    COLOR(RG8_UNORM, 2, 2, FLOAT, NONE),
    COLOR(RG8_SNORM, 2, 2, FLOAT, NONE),
    COLOR(RG8_UINT, 2, 2, UINT, NONE),
    COLOR(RG8_SINT, 2, 2, SINT, NONE),
    COLOR(RGBA8_UNORM, 4, 4, FLOAT, RGBA8_SRGB),
    COLOR(RGBA8_SNORM, 4, 4, FLOAT, NONE),
    COLOR(RGBA8_UINT, 4, 4, UINT, NONE),
    COLOR(RGBA8_SINT, 4, 4, SINT, NONE),
    COLOR(RGBA8_SRGB, 4, 4, FLOAT, RGBA8_UNORM),
    COLOR(BGRA8_UNORM, 4, 4, FLOAT, BGRA8_SRGB),
    COLOR(BGRA8_SRGB, 4, 4, FLOAT, BGRA8_UNORM),
    COLOR(R16_UNORM, 2, 1, FLOAT, NONE),
    COLOR(R16_SNORM, 2, 1, FLOAT, NONE),
    COLOR(R16_UINT, 2, 1, UINT, NONE),
    COLOR(R16_SINT, 2, 1, SINT, NONE),
    COLOR(R16_FLOAT, 2, 1, FLOAT, NONE),
    COLOR(RG16_UNORM, 4, 2, FLOAT, NONE),
    COLOR(RG16_SNORM, 4, 2, FLOAT, NONE),
    COLOR(RG16_UINT, 4, 2, UINT, NONE),
    COLOR(RG16_SINT, 4, 2, SINT, NONE),
    COLOR(RG16_FLOAT, 4, 2, FLOAT, NONE),
    COLOR(RGBA16_UNORM, 8, 4, FLOAT, NONE),
    COLOR(RGBA16_SNORM, 8, 4, FLOAT, NONE),
    COLOR(RGBA16_UINT, 8, 4, UINT, NONE),
    COLOR(RGBA16_SINT, 8, 4, SINT, NONE),
    COLOR(RGBA16_FLOAT, 8, 4, FLOAT, NONE),
    COLOR(R32_UINT, 4, 1, UINT, NONE),
    COLOR(R32_SINT, 4, 1, SINT, NONE),
    COLOR(R32_FLOAT, 4, 1, FLOAT, NONE),
    COLOR(RG32_UINT, 8, 2, UINT, NONE),
    COLOR(RG32_SINT, 8, 2, SINT, NONE),
    COLOR(RG32_FLOAT, 8, 2, FLOAT, NONE),
    COLOR(RGBA32_UINT, 16, 4, UINT, NONE),
    COLOR(RGBA32_SINT, 16, 4, SINT, NONE),
    COLOR(RGBA32_FLOAT, 16, 4, FLOAT, NONE),
    COLOR(RGB10A2_UNORM, 4, 4, FLOAT, NONE),
    COLOR(RGB10A2_UINT, 4, 4, UINT, NONE),
    COLOR(RG11B10_UFLOAT, 4, 3, FLOAT, NONE),
    COLOR(RGB9E5_UFLOAT, 4, 3, FLOAT, NONE),
    DEPTH(S8, 1, ASPECT_STENCIL, UINT),
    DEPTH(D16_UNORM, 2, ASPECT_DEPTH, FLOAT),
    DEPTH(D24_PLUS, 0, ASPECT_DEPTH, FLOAT),
    DEPTH(D24_PLUS_S8, 0, ASPECT_DEPTH | ASPECT_STENCIL, FLOAT),
    DEPTH(D32_FLOAT, 4, ASPECT_DEPTH, FLOAT),
    DEPTH(D32_FLOAT_S8, 4, ASPECT_DEPTH | ASPECT_STENCIL, FLOAT),
    TWINS(BC1, 8, 4, 4, 4),
    TWINS(BC2, 16, 4, 4, 4),
    TWINS(BC3, 16, 4, 4, 4),
    BLOCKS(BC4_UNORM, 8, 4, 4, 1, NONE),
    BLOCKS(BC4_SNORM, 8, 4, 4, 1, NONE),
    BLOCKS(BC5_UNORM, 16, 4, 4, 2, NONE),
    BLOCKS(BC5_SNORM, 16, 4, 4, 2, NONE),
    BLOCKS(BC6H_UFLOAT, 16, 4, 4, 3, NONE),
    BLOCKS(BC6H_FLOAT, 16, 4, 4, 3, NONE),
    TWINS(BC7, 16, 4, 4, 4),
    TWINS(ETC2_RGB8, 8, 4, 4, 3),
    TWINS(ETC2_RGB8A1, 8, 4, 4, 4),
    TWINS(ETC2_RGBA8, 16, 4, 4, 4),
    BLOCKS(EAC_R11_UNORM, 8, 4, 4, 1, NONE),
    BLOCKS(EAC_R11_SNORM, 8, 4, 4, 1, NONE),
    BLOCKS(EAC_RG11_UNORM, 16, 4, 4, 2, NONE),
    BLOCKS(EAC_RG11_SNORM, 16, 4, 4, 2, NONE),
    TWINS(ASTC_4X4, 16, 4, 4, 4),
    TWINS(ASTC_5X4, 16, 5, 4, 4),
    TWINS(ASTC_5X5, 16, 5, 5, 4),
    TWINS(ASTC_6X5, 16, 6, 5, 4),
    TWINS(ASTC_6X6, 16, 6, 6, 4),
    TWINS(ASTC_8X5, 16, 8, 5, 4),
    TWINS(ASTC_8X6, 16, 8, 6, 4),
    TWINS(ASTC_8X8, 16, 8, 8, 4),
    TWINS(ASTC_10X5, 16, 10, 5, 4),
    TWINS(ASTC_10X6, 16, 10, 6, 4),
    TWINS(ASTC_10X8, 16, 10, 8, 4),
    TWINS(ASTC_10X10, 16, 10, 10, 4),
    TWINS(ASTC_12X10, 16, 12, 10, 4),
    TWINS(ASTC_12X12, 16, 12, 12, 4),
};

#define VERTEX(id, size, components, scalar, texel) \
    [PAWL_VERTEX_##id] = {#id, size, components, SPIRV_##scalar, PAWL_FORMAT_##texel}
const struct vertex_format vertex_formats[PAWL_VERTEX_FORMAT_COUNT] = {
    VERTEX(NONE, 0, 0, FLOAT, NONE),
    VERTEX(FLOAT, 4, 1, FLOAT, R32_FLOAT),
    VERTEX(FLOAT2, 8, 2, FLOAT, RG32_FLOAT),
    VERTEX(FLOAT3, 12, 3, FLOAT, NONE),
    VERTEX(FLOAT4, 16, 4, FLOAT, RGBA32_FLOAT),
    VERTEX(UINT, 4, 1, UINT, R32_UINT),
    VERTEX(UINT2, 8, 2, UINT, RG32_UINT),
    VERTEX(UINT3, 12, 3, UINT, NONE),
    VERTEX(UINT4, 16, 4, UINT, RGBA32_UINT),
    VERTEX(SINT, 4, 1, SINT, R32_SINT),
    VERTEX(SINT2, 8, 2, SINT, RG32_SINT),
    VERTEX(SINT3, 12, 3, SINT, NONE),
    VERTEX(SINT4, 16, 4, SINT, RGBA32_SINT),
    VERTEX(HALF, 2, 1, FLOAT, R16_FLOAT),
    VERTEX(HALF2, 4, 2, FLOAT, RG16_FLOAT),
    VERTEX(HALF4, 8, 4, FLOAT, RGBA16_FLOAT),
    VERTEX(UNORM8, 1, 1, FLOAT, R8_UNORM),
    VERTEX(UNORM8X2, 2, 2, FLOAT, RG8_UNORM),
    VERTEX(UNORM8X4, 4, 4, FLOAT, RGBA8_UNORM),
    VERTEX(SNORM8, 1, 1, FLOAT, R8_SNORM),
    VERTEX(SNORM8X2, 2, 2, FLOAT, RG8_SNORM),
    VERTEX(SNORM8X4, 4, 4, FLOAT, RGBA8_SNORM),
    VERTEX(UINT8, 1, 1, UINT, R8_UINT),
    VERTEX(UINT8X2, 2, 2, UINT, RG8_UINT),
    VERTEX(UINT8X4, 4, 4, UINT, RGBA8_UINT),
    VERTEX(SINT8, 1, 1, SINT, R8_SINT),
    VERTEX(SINT8X2, 2, 2, SINT, RG8_SINT),
    VERTEX(SINT8X4, 4, 4, SINT, RGBA8_SINT),
    VERTEX(UNORM16, 2, 1, FLOAT, R16_UNORM),
    VERTEX(UNORM16X2, 4, 2, FLOAT, RG16_UNORM),
    VERTEX(UNORM16X4, 8, 4, FLOAT, RGBA16_UNORM),
    VERTEX(SNORM16, 2, 1, FLOAT, R16_SNORM),
    VERTEX(SNORM16X2, 4, 2, FLOAT, RG16_SNORM),
    VERTEX(SNORM16X4, 8, 4, FLOAT, RGBA16_SNORM),
    VERTEX(UINT16, 2, 1, UINT, R16_UINT),
    VERTEX(UINT16X2, 4, 2, UINT, RG16_UINT),
    VERTEX(UINT16X4, 8, 4, UINT, RGBA16_UINT),
    VERTEX(SINT16, 2, 1, SINT, R16_SINT),
    VERTEX(SINT16X2, 4, 2, SINT, RG16_SINT),
    VERTEX(SINT16X4, 8, 4, SINT, RGBA16_SINT),
    VERTEX(UNORM8X4_BGRA, 4, 4, FLOAT, BGRA8_UNORM),
    VERTEX(UNORM10_10_10_2, 4, 4, FLOAT, RGB10A2_UNORM),
};
// clang-format on

pawl_format_info pawl_format_describe(pawl_format format) {
    if ((uint32_t)format >= PAWL_FORMAT_COUNT) return (pawl_format_info){0};
    const struct format *f = &formats[format];
    return (pawl_format_info){.name = f->name,
                              .block_size = f->block_size,
                              .block_width = f->block_width,
                              .block_height = f->block_height,
                              .depth = (f->aspects & ASPECT_DEPTH) != 0,
                              .stencil = (f->aspects & ASPECT_STENCIL) != 0};
}

uint32_t most_levels(const pawl_texture_desc *desc) {
    return highest_bit(desc->width | desc->height | (desc->kind == PAWL_TEXTURE_3D ? desc->depth : 1)) + 1;
}

pawl_texture_desc with_texture_defaults(pawl_texture_desc desc) {
    if (desc.format == PAWL_FORMAT_NONE) desc.format = PAWL_FORMAT_RGBA8_UNORM;
    if (desc.depth == 0) desc.depth = is_cube(desc.kind) ? 6 : 1;
    if (desc.levels == 0) desc.levels = 1;
    if (desc.levels == PAWL_ALL_LEVELS && desc.width && desc.height) desc.levels = most_levels(&desc);
    if (desc.samples == 0) desc.samples = 1;
    if (desc.usage == 0) desc.usage = PAWL_TEXTURE_SAMPLED;
    return desc;
}

uint64_t level_bytes(const pawl_texture_desc *desc, uint32_t level) {
    const struct format *f = &formats[desc->format];
    /* 24 bits of depth take a word, which has room for stencil. Beside 32 bits, stencil takes another. */
    const bool is_packed = f->block_size && f->aspects != (ASPECT_DEPTH | ASPECT_STENCIL);
    const uint64_t block = f->block_size + (is_packed ? 0u : 4u);
    const uint32_t depth = desc->kind == PAWL_TEXTURE_3D ? level_size(desc->depth, level) : desc->depth;
    return block * divide_up(level_size(desc->width, level), f->block_width) *
           divide_up(level_size(desc->height, level), f->block_height) * depth;
}

uint64_t texture_bytes(const pawl_texture_desc *desc) {
    uint64_t bytes = 0;
    for (uint32_t level = 0; level < desc->levels; level++) bytes += level_bytes(desc, level);
    return bytes * desc->samples;
}
