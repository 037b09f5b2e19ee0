#include "webgpu/formats.h"

#include "portable/webgpu.h"
#include "util/text.h"

#define FORMAT(ours, theirs, can) [PAWL_FORMAT_##ours] = WGPUTextureFormat_##theirs

static const WGPUTextureFormat table[PAWL_FORMAT_BC1_UNORM] = {
#include "portable/webgpu_formats.def"
};

/* The compressed formats come last, and in WebGPU's order. */
#define COMPRESSED(format) (WGPUTextureFormat_BC1RGBAUnorm + ((int)(format) - PAWL_FORMAT_BC1_UNORM))
_Static_assert(COMPRESSED(PAWL_FORMAT_COUNT - 1) == WGPUTextureFormat_ASTC12x12UnormSrgb, "compressed formats");

WGPUTextureFormat web_format(pawl_format format) {
    if (format >= COUNT(table)) return (WGPUTextureFormat)COMPRESSED(format);
    return table[format] ? table[format] : runtime_norm16_format(format);
}

pawl_format_caps web_format_caps(const struct backend_device *d, pawl_format format) {
    if (format < COUNT(table) && !table[format])
        return d->quirks.norm16 && runtime_norm16_format(format)
                   ? (pawl_format_caps){.usage = PAWL_TEXTURE_SAMPLED, .samples = 1, .filters = true}
                   : (pawl_format_caps){0};
#define HAS(feature) wgpu.DeviceHasFeature(d->handle, WGPUFeatureName_##feature)
    const struct webgpu_options options = {.compressions = (HAS(TextureCompressionBC) ? PAWL_FEATURE_BC : 0U) |
                                                           (HAS(TextureCompressionETC2) ? PAWL_FEATURE_ETC2 : 0U) |
                                                           (HAS(TextureCompressionASTC) ? PAWL_FEATURE_ASTC : 0U),
                                           .depth32_stencil8 = HAS(Depth32FloatStencil8),
                                           .rg11b10_targets = HAS(RG11B10UfloatRenderable),
                                           .float32_filters = HAS(Float32Filterable),
                                           .float32_blends = HAS(Float32Blendable)};
#undef HAS
    return webgpu_format_caps(format, &options);
}

#define VERTEX(ours, theirs) [PAWL_VERTEX_##ours] = WGPUVertexFormat_##theirs
#define WORDS(ours, theirs) \
    VERTEX(ours, theirs), VERTEX(ours##2, theirs##x2), VERTEX(ours##3, theirs##x3), VERTEX(ours##4, theirs##x4)
#define NARROW(ours, theirs) VERTEX(ours, theirs), VERTEX(ours##X2, theirs##x2), VERTEX(ours##X4, theirs##x4)

WGPUVertexFormat web_vertex_format(pawl_vertex_format format) {
    static const WGPUVertexFormat vertices[PAWL_VERTEX_FORMAT_COUNT] = {WORDS(FLOAT, Float32),
                                                                        WORDS(UINT, Uint32),
                                                                        WORDS(SINT, Sint32),
                                                                        VERTEX(HALF, Float16),
                                                                        VERTEX(HALF2, Float16x2),
                                                                        VERTEX(HALF4, Float16x4),
                                                                        NARROW(UNORM8, Unorm8),
                                                                        NARROW(SNORM8, Snorm8),
                                                                        NARROW(UINT8, Uint8),
                                                                        NARROW(SINT8, Sint8),
                                                                        NARROW(UNORM16, Unorm16),
                                                                        NARROW(SNORM16, Snorm16),
                                                                        NARROW(UINT16, Uint16),
                                                                        NARROW(SINT16, Sint16),
                                                                        VERTEX(UNORM8X4_BGRA, Unorm8x4BGRA),
                                                                        VERTEX(UNORM10_10_10_2, Unorm10_10_10_2)};
    return vertices[format];
}

WGPUTextureAspect web_aspect(pawl_format format, uint32_t aspects) {
    if (aspects == formats[format].aspects) return WGPUTextureAspect_All;
    return aspects == ASPECT_DEPTH ? WGPUTextureAspect_DepthOnly : WGPUTextureAspect_StencilOnly;
}

WGPUTextureViewDimension web_dimension(pawl_texture_kind kind) {
    static const WGPUTextureViewDimension dimensions[] = {
        WGPUTextureViewDimension_2D, WGPUTextureViewDimension_2DArray, WGPUTextureViewDimension_Cube,
        WGPUTextureViewDimension_CubeArray, WGPUTextureViewDimension_3D};
    return dimensions[kind];
}

WGPUCompareFunction web_compare(pawl_compare compare) {
    static const WGPUCompareFunction functions[] = {
        [PAWL_COMPARE_NONE] = WGPUCompareFunction_Always,
        [PAWL_COMPARE_NEVER] = WGPUCompareFunction_Never,
        [PAWL_COMPARE_LESS] = WGPUCompareFunction_Less,
        [PAWL_COMPARE_LESS_EQUAL] = WGPUCompareFunction_LessEqual,
        [PAWL_COMPARE_EQUAL] = WGPUCompareFunction_Equal,
        [PAWL_COMPARE_GREATER_EQUAL] = WGPUCompareFunction_GreaterEqual,
        [PAWL_COMPARE_GREATER] = WGPUCompareFunction_Greater,
        [PAWL_COMPARE_NOT_EQUAL] = WGPUCompareFunction_NotEqual,
        [PAWL_COMPARE_ALWAYS] = WGPUCompareFunction_Always,
    };
    return functions[compare];
}

WGPUStringView web_text(const char *text) {
    size_t length = 0;
    for (size_t more = text != NULL; more; length += more) more = text_character_size(text + length);
    return (WGPUStringView){text, length};
}
