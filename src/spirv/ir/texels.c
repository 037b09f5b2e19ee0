#include "spirv/ir/texels.h"

struct texel_format texel_format_of(const struct inst *image) {
#define CHANNELS(name, kind, n)                                                                                      \
    [SpvImageFormatR##name] = {kind, {n}}, [SpvImageFormatRg##name] = {kind, {n, n}}, [SpvImageFormatRgba##name] = { \
        kind,                                                                                                        \
        {n, n, n, n}                                                                                                 \
    }
    static const struct texel_format formats[] = {
        [SpvImageFormatUnknown] = {TEXEL_PLAIN, {32, 32, 32, 32}},
        CHANNELS(8, TEXEL_UNORM, 8),
        CHANNELS(8Snorm, TEXEL_SNORM, 8),
        CHANNELS(8ui, TEXEL_PLAIN, 8),
        CHANNELS(8i, TEXEL_PLAIN, 8),
        CHANNELS(16, TEXEL_UNORM, 16),
        CHANNELS(16Snorm, TEXEL_SNORM, 16),
        CHANNELS(16ui, TEXEL_PLAIN, 16),
        CHANNELS(16i, TEXEL_PLAIN, 16),
        CHANNELS(16f, TEXEL_SMALL_FLOAT, 16),
        CHANNELS(32ui, TEXEL_PLAIN, 32),
        CHANNELS(32i, TEXEL_PLAIN, 32),
        CHANNELS(32f, TEXEL_PLAIN, 32),
        [SpvImageFormatRgb10A2] = {TEXEL_UNORM, {10, 10, 10, 2}},
        [SpvImageFormatRgb10a2ui] = {TEXEL_PLAIN, {10, 10, 10, 2}},
        [SpvImageFormatR11fG11fB10f] = {TEXEL_SMALL_FLOAT, {11, 11, 10}},
    };
#undef CHANNELS
    const uint32_t format = inst_arg(image, IMAGE_FORMAT);
    return formats[format < COUNT(formats) ? format : SpvImageFormatUnknown];
}

const struct inst *texel_buffer_in(struct module *m, struct inst *type) {
    if (type->op == SpvOpTypePointer) type = module_def(m, inst_arg(type, 1));
    type = module_element(m, type);
    if (type->op == SpvOpTypeSampledImage) type = module_part(m, type, 0);
    return type->op == SpvOpTypeImage && inst_arg(type, IMAGE_DIM) == SpvDimBuffer ? type : NULL;
}
