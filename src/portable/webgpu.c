#include "portable/webgpu.h"

#include "spirv/webgpu/lower.h"

const uint64_t webgpu_limits[PAWL_LIMIT_COUNT] = {
    [PAWL_LIMIT_MAX_BUFFER_SIZE] = 256 * MIB,
    [PAWL_LIMIT_MAX_UNIFORM_SIZE] = 64 * KIB,
    [PAWL_LIMIT_MAX_STORAGE_SIZE] = 128 * MIB,
    [PAWL_LIMIT_MIN_UNIFORM_ALIGNMENT] = 256,
    [PAWL_LIMIT_MIN_STORAGE_ALIGNMENT] = 256,
    [PAWL_LIMIT_MAX_TEXTURE_2D] = 8192,
    [PAWL_LIMIT_MAX_TEXTURE_3D] = 2048,
    [PAWL_LIMIT_MAX_TEXTURE_LAYERS] = 256,
    [PAWL_LIMIT_MAX_TEXTURES] = 16,
    [PAWL_LIMIT_MAX_SAMPLERS] = 16,
    [PAWL_LIMIT_MAX_STORAGE_BUFFERS] = 8,
    [PAWL_LIMIT_MAX_STORAGE_TEXTURES] = 4,
    [PAWL_LIMIT_MAX_UNIFORM_BUFFERS] = 12,
    [PAWL_LIMIT_MAX_VERTEX_BUFFERS] = 8,
    [PAWL_LIMIT_MAX_ATTRIBUTES] = 16,
    [PAWL_LIMIT_MAX_VERTEX_STRIDE] = 2048,
    [PAWL_LIMIT_MAX_VARYINGS] = 15, /* wgpu counts 60 components */
    [PAWL_LIMIT_MAX_COLOR_TARGETS] = 8,
    [PAWL_LIMIT_MAX_COLOR_BYTES] = 32,
    [PAWL_LIMIT_MAX_WORKGROUP_BYTES] = 16384,
    [PAWL_LIMIT_MAX_WORKGROUP_INVOCATIONS] = 256,
    [PAWL_LIMIT_MAX_WORKGROUP_X] = 256,
    [PAWL_LIMIT_MAX_WORKGROUP_Y] = 256,
    [PAWL_LIMIT_MAX_WORKGROUP_Z] = 64,
    [PAWL_LIMIT_MAX_WORKGROUPS] = 65535,
    [PAWL_LIMIT_MAX_BINDINGS] = SPIRV_MAX_BINDINGS,
    /* Not WebGPU's, but what lies beneath it: wgpu checks a call's draws in one dispatch, and D3D12 has a heap of 2048
     * samplers. */
    [PAWL_LIMIT_MAX_INDIRECT_DRAWS] = 1 << 20,
    [PAWL_LIMIT_MAX_DISTINCT_SAMPLERS] = 2000,
};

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

#define FORMAT(ours, theirs, can) [PAWL_FORMAT_##ours] = (can)

static const uint8_t table[PAWL_FORMAT_BC1_UNORM] = {
#include "portable/webgpu_formats.def"
};

static uint32_t abilities(pawl_format format, const struct webgpu_options *options) {
    if (format >= COUNT(table)) {
        const pawl_features compression = format >= PAWL_FORMAT_ASTC_4X4_UNORM    ? PAWL_FEATURE_ASTC
                                          : format >= PAWL_FORMAT_ETC2_RGB8_UNORM ? PAWL_FEATURE_ETC2
                                                                                  : PAWL_FEATURE_BC;
        return options->compressions & compression ? FILTERS : 0;
    }
    if (format == PAWL_FORMAT_D32_FLOAT_S8 && !options->depth32_stencil8) return 0;
    uint32_t can = table[format];
    if (format == PAWL_FORMAT_RG11B10_UFLOAT && options->rg11b10_targets) can |= COLOR;
    if (format == PAWL_FORMAT_R32_FLOAT || format == PAWL_FORMAT_RG32_FLOAT || format == PAWL_FORMAT_RGBA32_FLOAT) {
        if (options->float32_filters) can |= FILTERS;
        if (options->float32_blends) can |= BLENDS;
    }
    return can;
}

pawl_format_caps webgpu_format_caps(pawl_format format, const struct webgpu_options *options) {
    const uint32_t can = abilities(format, options);
    if (!can) return (pawl_format_caps){0};
    return (pawl_format_caps){.usage = PAWL_TEXTURE_SAMPLED | (can & TARGET ? PAWL_TEXTURE_TARGET : 0U) |
                                       (can & STORES ? PAWL_TEXTURE_STORAGE : 0U),
                              .samples = can & MULTISAMPLES ? 1 | 4 : 1,
                              .filters = can & FILTERS,
                              .blends = can & BLENDS};
}

const char *webgpu_refuses_parameters(const struct spirv_interface *vertex, uint32_t slots, uint64_t max_vertex_buffers,
                                      uint64_t max_attributes) {
    const bool fit = slots + DRAW_PARAMETERS <= max_vertex_buffers &&
                     webgpu_parameter_location(vertex, DRAW_PARAMETERS - 1) < max_attributes;
    return fit ? NULL : "its draw parameters need two attributes and the last two vertex buffers to be free";
}
