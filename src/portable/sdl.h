/* What SDL_GPU can do. It needs none of SDL's headers, so every build has it. */
#ifndef PAWL_PORTABLE_SDL_H
#define PAWL_PORTABLE_SDL_H

#include "backend.h"

enum { STAGE_SAMPLERS = 16, STAGE_IMAGES = 8, STAGE_BUFFERS = 8 };

/* Where the GPU has them: on any device of SDL's, and on one that pawl has asked for them. */
#define SDL_PLAIN_FEATURES                                                                                           \
    (PAWL_FEATURE_BC | PAWL_FEATURE_EMPTY_RANGES | PAWL_FEATURE_ASTC | PAWL_FEATURE_CUBE_ARRAYS |                    \
     PAWL_FEATURE_DEPTH_CLAMP | PAWL_FEATURE_INDIRECT_FIRST_INSTANCE | PAWL_FEATURE_SAMPLE_SHADING |                 \
     PAWL_FEATURE_WIREFRAME | PAWL_FEATURE_SAMPLER_BIAS | PAWL_FEATURE_DEPTH_REGIONS | PAWL_FEATURE_PARTIAL_BLOCKS | \
     PAWL_FEATURE_SEPARATE_ASPECTS | PAWL_FEATURE_VOLUME_TARGETS | PAWL_FEATURE_SCALAR_LAYOUT)
#define SDL_ASKED_FEATURES                                                                                       \
    (PAWL_FEATURE_FLOAT64 | PAWL_FEATURE_INT64 | PAWL_FEATURE_SUBGROUPS | PAWL_FEATURE_CLIP_DISTANCES |          \
     PAWL_FEATURE_DRAW_PARAMETERS | PAWL_FEATURE_UNFORMATTED_STORAGE | PAWL_FEATURE_POINT_SIZE |                 \
     PAWL_FEATURE_PRIMITIVE_ID | PAWL_FEATURE_GATHER_OFFSETS | PAWL_FEATURE_MIN_LOD | PAWL_FEATURE_INTEGER_DOT | \
     PAWL_FEATURE_SUBGROUP_CLUSTERS | PAWL_FEATURE_MEMORY_MODEL | PAWL_FEATURE_INT8 | PAWL_FEATURE_FLOAT16 |     \
     PAWL_FEATURE_INT16)

/* These take what the GPU has, and leave what SDL gives of it. */
void sdl_narrow_limits(uint64_t limits[PAWL_LIMIT_COUNT]);
pawl_format_caps sdl_narrow_format(pawl_format format, pawl_format_caps caps);
uint64_t sdl_narrow_vertex_formats(uint64_t mask);

/* Whether the stage reads more blocks than SDL has slots for. */
bool sdl_refuses_reads(const struct pipeline_info *info, enum spirv_stage stage, struct failure *failure);

#endif
