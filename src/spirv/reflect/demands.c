#include "spirv/reflect/demands.h"

#include <spirv/unified1/spirv.h>

pawl_features shader_features(const struct spirv_interface *interface) {
    pawl_features features = interface->needs;
    for (uint32_t i = 0; i < interface->binding_count; i++) {
        const struct spirv_binding *is = &interface->bindings[i];
        if (is->used && is->writes && interface->stage != SPIRV_COMPUTE)
            features |= interface->stage == SPIRV_VERTEX ? PAWL_FEATURE_VERTEX_WRITES : PAWL_FEATURE_FRAGMENT_WRITES;
        if (is->sampled && is->scalar != SPIRV_FLOAT) features |= PAWL_FEATURE_INTEGER_SAMPLING;
    }
    return features;
}

pawl_features binding_features(const struct spirv_binding *is, enum spirv_stage stage) {
    if (is->resource != SPIRV_STORAGE_TEXTURE) return 0;
    return (stage == SPIRV_COMPUTE ? 0 : PAWL_FEATURE_RENDER_STORAGE_IMAGES) |
           (is->shape == SPIRV_2D || is->shape == SPIRV_3D ? 0 : PAWL_FEATURE_LAYERED_STORAGE);
}

void count_binding(const struct spirv_binding *is, uint64_t counts[PAWL_LIMIT_COUNT]) {
    if (is->resource == SPIRV_UNIFORM_BUFFER) counts[PAWL_LIMIT_MAX_UNIFORM_BUFFERS] += is->count;
    if (is->resource == SPIRV_STORAGE_BUFFER) counts[PAWL_LIMIT_MAX_STORAGE_BUFFERS] += is->count;
    if (is->resource == SPIRV_STORAGE_TEXTURE) counts[PAWL_LIMIT_MAX_STORAGE_TEXTURES] += is->count;
    if (is->resource == SPIRV_TEXTURE_SAMPLER || is->resource == SPIRV_TEXTURE)
        counts[PAWL_LIMIT_MAX_TEXTURES] += is->count;
    if (is->resource == SPIRV_TEXTURE_SAMPLER || is->resource == SPIRV_SAMPLER)
        counts[PAWL_LIMIT_MAX_SAMPLERS] += is->count;
}

pawl_format storage_format(uint32_t image_format) {
#define CHANNELS(spv, pawl)                                                                       \
    [SpvImageFormatR##spv] = PAWL_FORMAT_R##pawl, [SpvImageFormatRg##spv] = PAWL_FORMAT_RG##pawl, \
    [SpvImageFormatRgba##spv] = PAWL_FORMAT_RGBA##pawl
    static const pawl_format table[] = {
        CHANNELS(8, 8_UNORM),
        CHANNELS(8Snorm, 8_SNORM),
        CHANNELS(8ui, 8_UINT),
        CHANNELS(8i, 8_SINT),
        CHANNELS(16, 16_UNORM),
        CHANNELS(16Snorm, 16_SNORM),
        CHANNELS(16ui, 16_UINT),
        CHANNELS(16i, 16_SINT),
        CHANNELS(16f, 16_FLOAT),
        CHANNELS(32ui, 32_UINT),
        CHANNELS(32i, 32_SINT),
        CHANNELS(32f, 32_FLOAT),
        [SpvImageFormatRgb10A2] = PAWL_FORMAT_RGB10A2_UNORM,
        [SpvImageFormatRgb10a2ui] = PAWL_FORMAT_RGB10A2_UINT,
        [SpvImageFormatR11fG11fB10f] = PAWL_FORMAT_RG11B10_UFLOAT,
    };
#undef CHANNELS
    return image_format < COUNT(table) ? table[image_format] : PAWL_FORMAT_NONE;
}
