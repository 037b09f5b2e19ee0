/* What formats and fixed state mean, whatever the device. */
#ifndef PAWL_SRC_FORMAT_H
#define PAWL_SRC_FORMAT_H

#include "spirv/spirv.h"

#include <pawl/pipeline.h>

enum { ASPECT_COLOR = 1 << 0, ASPECT_DEPTH = 1 << 1, ASPECT_STENCIL = 1 << 2 };

struct format {
    const char *name;
    uint8_t block_size; /* of depth alone where there is stencil too; 0 where the layout is the driver's secret */
    uint8_t block_width, block_height, components, aspects;
    enum spirv_scalar scalar; /* as shaders read it */
    pawl_format twin;         /* the same bytes, sRGB for linear or linear for sRGB */
};

struct vertex_format {
    const char *name;
    uint8_t size, components;
    enum spirv_scalar scalar;
};

extern const struct format formats[PAWL_FORMAT_COUNT];
extern const struct vertex_format vertex_formats[PAWL_VERTEX_FORMAT_COUNT];

static inline bool is_compressed(pawl_format format) { return formats[format].block_width > 1; }
static inline bool is_color(pawl_format format) { return formats[format].aspects == ASPECT_COLOR; }

/* Bytes of one texel or block of one aspect, in memory. */
static inline uint32_t block_size(pawl_format format, uint32_t aspect) {
    return aspect == ASPECT_STENCIL ? 1 : formats[format].block_size;
}

static inline uint32_t level_size(uint32_t size, uint32_t level) { return MAX(size >> level, 1); }

static inline bool is_strip(pawl_topology topology) {
    return topology == PAWL_TRIANGLE_STRIP || topology == PAWL_LINE_STRIP;
}
static inline bool changes_stencil(const pawl_stencil_face *face) {
    return face->pass || face->fail || face->depth_fail;
}

#endif
