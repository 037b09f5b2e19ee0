/* What formats and fixed state mean, whatever the device. */
#ifndef PAWL_SRC_FORMAT_H
#define PAWL_SRC_FORMAT_H

#include "spirv/spirv.h"

#include <pawl/pipeline.h>
#include <pawl/texture.h>

enum { ASPECT_COLOR = 1 << 0, ASPECT_DEPTH = 1 << 1, ASPECT_STENCIL = 1 << 2 };

struct format {
    const char *name;
    uint8_t block_size; /* in bytes; of the depth alone if there is stencil too; 0 if the driver chooses */
    uint8_t block_width, block_height, components, aspects;
    enum spirv_scalar scalar; /* as shaders read it */
    pawl_format twin;         /* the same bytes, sRGB for linear or linear for sRGB */
};

struct vertex_format {
    const char *name;
    uint8_t size, components;
    enum spirv_scalar scalar;
    pawl_format texel; /* that has the same bytes; none has three components */
};

extern const struct format formats[PAWL_FORMAT_COUNT];
extern const struct vertex_format vertex_formats[PAWL_VERTEX_FORMAT_COUNT];

static inline bool is_compressed(pawl_format format) { return formats[format].block_width > 1; }
static inline bool is_color(pawl_format format) { return formats[format].aspects == ASPECT_COLOR; }

/* Bytes of one texel or block of one aspect, in memory. */
static inline uint32_t block_size(pawl_format format, uint32_t aspect) {
    return aspect == ASPECT_STENCIL ? 1 : formats[format].block_size;
}

static inline bool is_cube(pawl_texture_kind kind) {
    return kind == PAWL_TEXTURE_CUBE || kind == PAWL_TEXTURE_CUBE_ARRAY;
}

static inline uint32_t level_size(uint32_t size, uint32_t level) { return MAX(size >> level, 1); }

/* How many levels a texture of this size can have. */
uint32_t most_levels(const pawl_texture_desc *desc);
/* `desc` need not be valid. PAWL_ALL_LEVELS is left as it is if the width or height is 0. */
pawl_texture_desc with_texture_defaults(pawl_texture_desc desc);
/* Bytes of packed texels in one level, and in all levels and samples, of a description that has its defaults. A format
 * with no packed form counts as GPUs commonly store it. */
uint64_t level_bytes(const pawl_texture_desc *desc, uint32_t level);
uint64_t texture_bytes(const pawl_texture_desc *desc);

static inline bool is_strip(pawl_topology topology) {
    return topology == PAWL_TRIANGLE_STRIP || topology == PAWL_LINE_STRIP;
}
static inline bool changes_stencil(const pawl_stencil_face *face) {
    return face->pass || face->fail || face->depth_fail;
}
static inline bool uses_stencil(const pawl_depth_state *depth) {
    return depth->front.compare || depth->back.compare || changes_stencil(&depth->front) ||
           changes_stencil(&depth->back);
}

#endif
