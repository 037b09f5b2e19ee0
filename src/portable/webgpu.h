/* What WebGPU can do. It needs none of WebGPU's headers, so every build has it. */
#ifndef PAWL_PORTABLE_WEBGPU_H
#define PAWL_PORTABLE_WEBGPU_H

#include "backend.h"

/* On every adapter, in browsers too, beside the USUAL_FEATURES. */
#define WEBGPU_FEATURES                                                                                               \
    (PAWL_FEATURE_OCCLUSION | PAWL_FEATURE_CUBE_ARRAYS | PAWL_FEATURE_FRAGMENT_WRITES | PAWL_FEATURE_SAMPLE_SHADING | \
     PAWL_FEATURE_DRAW_PARAMETERS | PAWL_FEATURE_VOLUME_TARGETS | PAWL_FEATURE_SCALAR_LAYOUT)

/* X(WebGPU's feature, pawl's), for those that an adapter may have. */
// clang-format off
#define WEBGPU_OPTIONAL_FEATURES(X) \
    X(TimestampQuery, PAWL_FEATURE_TIMINGS) \
    X(TextureCompressionBC, PAWL_FEATURE_BC) \
    X(TextureCompressionETC2, PAWL_FEATURE_ETC2) \
    X(TextureCompressionASTC, PAWL_FEATURE_ASTC) \
    X(DepthClipControl, PAWL_FEATURE_DEPTH_CLAMP) \
    X(IndirectFirstInstance, PAWL_FEATURE_INDIRECT_FIRST_INSTANCE)
// clang-format on

/* Every adapter has at least these. Up to PAWL_LIMIT_MAX_WORKGROUPS, one may have better. */
extern const uint64_t webgpu_limits[PAWL_LIMIT_COUNT];

/* The features of a device that concern formats. */
struct webgpu_options {
    pawl_features compressions;
    bool depth32_stencil8, rg11b10_targets, float32_filters, float32_blends;
};

pawl_format_caps webgpu_format_caps(pawl_format format, const struct webgpu_options *options);

/* NULL, or why the vertex shader cannot have its draw parameters, if its own vertex buffers end at `slots`. */
const char *webgpu_refuses_parameters(const struct spirv_interface *vertex, uint32_t slots, uint64_t max_vertex_buffers,
                                      uint64_t max_attributes);

#endif
