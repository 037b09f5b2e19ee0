#include "webgpu/formats.h"

#include "util/text.h"

/* What WebGPU promises for a format, beyond sampling it. */
enum {
    FILTERS = 1 << 0,
    TARGET = 1 << 1,
    BLENDS = 1 << 2,
    MULTISAMPLES = 1 << 3,
    STORES = 1 << 4,
    COLOR = FILTERS | TARGET | BLENDS | MULTISAMPLES,
    INTEGER = TARGET | MULTISAMPLES,
    DEPTH = TARGET | MULTISAMPLES,
};

#define FORMAT(ours, theirs, can) [PAWL_FORMAT_##ours] = {WGPUTextureFormat_##theirs, can}
#define INTEGERS(name, can) FORMAT(name##_UINT, name##Uint, can), FORMAT(name##_SINT, name##Sint, can)

static const struct {
    WGPUTextureFormat format;
    uint32_t can;
} table[PAWL_FORMAT_BC1_UNORM] = {
    FORMAT(R8_UNORM, R8Unorm, COLOR),
    FORMAT(R8_SNORM, R8Snorm, FILTERS),
    INTEGERS(R8, INTEGER),
    FORMAT(RG8_UNORM, RG8Unorm, COLOR),
    FORMAT(RG8_SNORM, RG8Snorm, FILTERS),
    INTEGERS(RG8, INTEGER),
    FORMAT(RGBA8_UNORM, RGBA8Unorm, COLOR | STORES),
    FORMAT(RGBA8_SNORM, RGBA8Snorm, FILTERS | STORES),
    INTEGERS(RGBA8, INTEGER | STORES),
    FORMAT(RGBA8_SRGB, RGBA8UnormSrgb, COLOR),
    FORMAT(BGRA8_UNORM, BGRA8Unorm, COLOR),
    FORMAT(BGRA8_SRGB, BGRA8UnormSrgb, COLOR),
    INTEGERS(R16, INTEGER),
    FORMAT(R16_FLOAT, R16Float, COLOR),
    INTEGERS(RG16, INTEGER),
    FORMAT(RG16_FLOAT, RG16Float, COLOR),
    INTEGERS(RGBA16, INTEGER | STORES),
    FORMAT(RGBA16_FLOAT, RGBA16Float, COLOR | STORES),
    INTEGERS(R32, TARGET | STORES),
    FORMAT(R32_FLOAT, R32Float, TARGET | STORES),
    INTEGERS(RG32, TARGET | STORES),
    FORMAT(RG32_FLOAT, RG32Float, TARGET | STORES),
    INTEGERS(RGBA32, TARGET | STORES),
    FORMAT(RGBA32_FLOAT, RGBA32Float, TARGET | STORES),
    FORMAT(RGB10A2_UNORM, RGB10A2Unorm, COLOR),
    FORMAT(RGB10A2_UINT, RGB10A2Uint, INTEGER),
    FORMAT(RG11B10_UFLOAT, RG11B10Ufloat, FILTERS),
    FORMAT(RGB9E5_UFLOAT, RGB9E5Ufloat, FILTERS),
    FORMAT(S8, Stencil8, DEPTH),
    FORMAT(D16_UNORM, Depth16Unorm, DEPTH),
    FORMAT(D24_PLUS, Depth24Plus, DEPTH),
    FORMAT(D24_PLUS_S8, Depth24PlusStencil8, DEPTH),
    FORMAT(D32_FLOAT, Depth32Float, DEPTH),
    FORMAT(D32_FLOAT_S8, Depth32FloatStencil8, DEPTH),
};

/* The compressed formats come last, and in WebGPU's order. */
#define COMPRESSED(format) (WGPUTextureFormat_BC1RGBAUnorm + ((int)(format) - PAWL_FORMAT_BC1_UNORM))
_Static_assert(COMPRESSED(PAWL_FORMAT_COUNT - 1) == WGPUTextureFormat_ASTC12x12UnormSrgb, "compressed formats");

WGPUTextureFormat web_format(pawl_format format) {
    if (format >= COUNT(table)) return (WGPUTextureFormat)COMPRESSED(format);
    return table[format].format ? table[format].format : runtime_norm16_format(format);
}

#define NO_FEATURE ((WGPUFeatureName)0)

static WGPUFeatureName feature_for(pawl_format format) {
    if (format >= PAWL_FORMAT_ASTC_4X4_UNORM) return WGPUFeatureName_TextureCompressionASTC;
    if (format >= PAWL_FORMAT_ETC2_RGB8_UNORM) return WGPUFeatureName_TextureCompressionETC2;
    if (format >= PAWL_FORMAT_BC1_UNORM) return WGPUFeatureName_TextureCompressionBC;
    return format == PAWL_FORMAT_D32_FLOAT_S8 ? WGPUFeatureName_Depth32FloatStencil8 : NO_FEATURE;
}

static uint32_t abilities(const struct backend_device *d, pawl_format format) {
    if (feature_for(format) && !wgpu.DeviceHasFeature(d->handle, feature_for(format))) return 0;
    if (format >= COUNT(table)) return FILTERS;
    if (!table[format].format) return d->quirks.norm16 && runtime_norm16_format(format) ? FILTERS : 0;
    uint32_t can = table[format].can;
    if (format == PAWL_FORMAT_RG11B10_UFLOAT &&
        wgpu.DeviceHasFeature(d->handle, WGPUFeatureName_RG11B10UfloatRenderable))
        can |= COLOR;
    if (format == PAWL_FORMAT_R32_FLOAT || format == PAWL_FORMAT_RG32_FLOAT || format == PAWL_FORMAT_RGBA32_FLOAT) {
        if (wgpu.DeviceHasFeature(d->handle, WGPUFeatureName_Float32Filterable)) can |= FILTERS;
        if (wgpu.DeviceHasFeature(d->handle, WGPUFeatureName_Float32Blendable)) can |= BLENDS;
    }
    return can;
}

pawl_format_caps web_format_caps(const struct backend_device *d, pawl_format format) {
    const uint32_t can = abilities(d, format);
    if (!can) return (pawl_format_caps){0};
    return (pawl_format_caps){.usage = PAWL_TEXTURE_SAMPLED | (can & TARGET ? PAWL_TEXTURE_TARGET : 0U) |
                                       (can & STORES ? PAWL_TEXTURE_STORAGE : 0U),
                              .samples = can & MULTISAMPLES ? 1 | 4 : 1,
                              .filters = can & FILTERS,
                              .blends = can & BLENDS};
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
