/* The names of features, limits and back ends. */
#include "util/base.h"

#include <pawl/device.h>

const char *pawl_feature_name(pawl_features feature) {
    switch (feature) {
    case PAWL_FEATURE_TIMINGS: return "timings";
    case PAWL_FEATURE_BC: return "bc";
    case PAWL_FEATURE_ETC2: return "etc2";
    case PAWL_FEATURE_ASTC: return "astc";
    case PAWL_FEATURE_OCCLUSION: return "occlusion";
    case PAWL_FEATURE_CUBE_ARRAYS: return "cube_arrays";
    case PAWL_FEATURE_DEPTH_CLAMP: return "depth_clamp";
    case PAWL_FEATURE_HOST_IMPORT: return "host_import";
    case PAWL_FEATURE_INDIRECT_FIRST_INSTANCE: return "indirect_first_instance";
    case PAWL_FEATURE_VERTEX_WRITES: return "vertex_writes";
    case PAWL_FEATURE_FRAGMENT_WRITES: return "fragment_writes";
    case PAWL_FEATURE_FLOAT16: return "float16";
    case PAWL_FEATURE_FLOAT64: return "float64";
    case PAWL_FEATURE_INT16: return "int16";
    case PAWL_FEATURE_INT64: return "int64";
    case PAWL_FEATURE_SUBGROUPS: return "subgroups";
    case PAWL_FEATURE_CLIP_DISTANCES: return "clip_distances";
    case PAWL_FEATURE_SAMPLE_SHADING: return "sample_shading";
    case PAWL_FEATURE_DRAW_PARAMETERS: return "draw_parameters";
    case PAWL_FEATURE_BINDING_ARRAYS: return "binding_arrays";
    case PAWL_FEATURE_UNFORMATTED_STORAGE: return "unformatted_storage";
    case PAWL_FEATURE_INDEXED_STRIPS: return "indexed_strips";
    case PAWL_FEATURE_TWIN_FORMATS: return "twin_formats";
    case PAWL_FEATURE_STENCIL_ACCESS: return "stencil_access";
    case PAWL_FEATURE_MULTISAMPLED_READS: return "multisampled_reads";
    case PAWL_FEATURE_LAYERED_STORAGE: return "layered_storage";
    case PAWL_FEATURE_RENDER_STORAGE_IMAGES: return "render_storage_images";
    case PAWL_FEATURE_ALL_VERTEX_FORMATS: return "all_vertex_formats";
    case PAWL_FEATURE_VOLUME_MIPMAPS: return "volume_mipmaps";
    case PAWL_FEATURE_INTEGER_SAMPLING: return "integer_sampling";
    case PAWL_FEATURE_POINT_SIZE: return "point_size";
    case PAWL_FEATURE_WIREFRAME: return "wireframe";
    case PAWL_FEATURE_DUAL_SOURCE_BLEND: return "dual_source_blend";
    case PAWL_FEATURE_SAMPLER_BIAS: return "sampler_bias";
    case PAWL_FEATURE_BORDER_COLOR: return "border_color";
    case PAWL_FEATURE_CONSERVATIVE_RASTER: return "conservative_raster";
    case PAWL_FEATURE_DEPTH_RESOLVE: return "depth_resolve";
    case PAWL_FEATURE_DEPTH_REGIONS: return "depth_regions";
    case PAWL_FEATURE_LAYERED_TARGETS: return "layered_targets";
    case PAWL_FEATURE_MULTIVIEW: return "multiview";
    case PAWL_FEATURE_PARTIAL_BLOCKS: return "partial_blocks";
    case PAWL_FEATURE_SEPARATE_ASPECTS: return "separate_aspects";
    case PAWL_FEATURE_VOLUME_TARGETS: return "volume_targets";
    case PAWL_FEATURE_PRIMITIVE_ID: return "primitive_id";
    case PAWL_FEATURE_GATHER_OFFSETS: return "gather_offsets";
    case PAWL_FEATURE_MIN_LOD: return "min_lod";
    case PAWL_FEATURE_EMPTY_RANGES: return "empty_ranges";
    case PAWL_FEATURE_BARYCENTRICS: return "barycentrics";
    case PAWL_FEATURE_TABLES: return "tables";
    case PAWL_FEATURE_INDIRECT_COUNT: return "indirect_count";
    case PAWL_FEATURE_BUFFER_ADDRESSES: return "buffer_addresses";
    case PAWL_FEATURE_INT8: return "int8";
    case PAWL_FEATURE_SCALAR_LAYOUT: return "scalar_layout";
    case PAWL_FEATURE_INTEGER_DOT: return "integer_dot";
    case PAWL_FEATURE_FLOAT_ATOMICS: return "float_atomics";
    case PAWL_FEATURE_INT64_ATOMICS: return "int64_atomics";
    case PAWL_FEATURE_MEMORY_MODEL: return "memory_model";
    case PAWL_FEATURE_SUBGROUP_CLUSTERS: return "subgroup_clusters";
    case PAWL_FEATURE_COOPERATIVE_MATRIX: return "cooperative_matrix";
    case PAWL_FEATURE_SUBGROUP_SIZE: return "subgroup_size";
    case PAWL_FEATURE_EXTERNAL_TIMELINE: return "external_timeline";
    case PAWL_FEATURE_EXTERNAL_FD: return "external_fd";
    default: return NULL;
    }
}

const char *pawl_limit_name(pawl_limit limit) {
    static const char *const names[PAWL_LIMIT_COUNT] = {
        [PAWL_LIMIT_MAX_TEXTURE_2D] = "max_texture_2d",
        [PAWL_LIMIT_MAX_BUFFER_SIZE] = "max_buffer_size",
        [PAWL_LIMIT_MAX_UNIFORM_SIZE] = "max_uniform_size",
        [PAWL_LIMIT_MIN_STORAGE_ALIGNMENT] = "min_storage_alignment",
        [PAWL_LIMIT_MIN_UNIFORM_ALIGNMENT] = "min_uniform_alignment",
        [PAWL_LIMIT_MAX_STORAGE_SIZE] = "max_storage_size",
        [PAWL_LIMIT_MAX_TEXTURE_3D] = "max_texture_3d",
        [PAWL_LIMIT_MAX_TEXTURE_LAYERS] = "max_texture_layers",
        [PAWL_LIMIT_MAX_BINDINGS] = "max_bindings",
        [PAWL_LIMIT_MAX_TEXTURES] = "max_textures",
        [PAWL_LIMIT_MAX_SAMPLERS] = "max_samplers",
        [PAWL_LIMIT_MAX_STORAGE_BUFFERS] = "max_storage_buffers",
        [PAWL_LIMIT_MAX_STORAGE_TEXTURES] = "max_storage_textures",
        [PAWL_LIMIT_MAX_UNIFORM_BUFFERS] = "max_uniform_buffers",
        [PAWL_LIMIT_MAX_VERTEX_BUFFERS] = "max_vertex_buffers",
        [PAWL_LIMIT_MAX_ATTRIBUTES] = "max_attributes",
        [PAWL_LIMIT_MAX_VERTEX_STRIDE] = "max_vertex_stride",
        [PAWL_LIMIT_MAX_VARYINGS] = "max_varyings",
        [PAWL_LIMIT_MAX_COLOR_TARGETS] = "max_color_targets",
        [PAWL_LIMIT_MAX_COLOR_BYTES] = "max_color_bytes",
        [PAWL_LIMIT_MAX_WORKGROUP_BYTES] = "max_workgroup_bytes",
        [PAWL_LIMIT_MAX_WORKGROUP_INVOCATIONS] = "max_workgroup_invocations",
        [PAWL_LIMIT_MAX_WORKGROUP_X] = "max_workgroup_x",
        [PAWL_LIMIT_MAX_WORKGROUP_Y] = "max_workgroup_y",
        [PAWL_LIMIT_MAX_WORKGROUP_Z] = "max_workgroup_z",
        [PAWL_LIMIT_MAX_WORKGROUPS] = "max_workgroups",
        [PAWL_LIMIT_MAX_INDIRECT_DRAWS] = "max_indirect_draws",
        [PAWL_LIMIT_MAX_DISTINCT_SAMPLERS] = "max_distinct_samplers",
        [PAWL_LIMIT_MIN_SUBGROUP_SIZE] = "min_subgroup_size",
        [PAWL_LIMIT_MAX_SUBGROUP_SIZE] = "max_subgroup_size",
        [PAWL_LIMIT_MAX_WORKGROUP_SUBGROUPS] = "max_workgroup_subgroups",
    };
    return (uint32_t)limit < COUNT(names) ? names[limit] : NULL;
}

const char *pawl_backend_name(pawl_backend backend) {
    static const char *const names[] = {
        [PAWL_BACKEND_VULKAN] = "vulkan", [PAWL_BACKEND_WEBGPU] = "webgpu", [PAWL_BACKEND_SDL] = "sdl"};
    return (uint32_t)backend < COUNT(names) ? names[backend] : NULL;
}

uint32_t pawl_version(void) { return PAWL_VERSION; }

bool pawl_has(uint64_t mask, uint64_t bits) { return has_all(mask, bits); }
