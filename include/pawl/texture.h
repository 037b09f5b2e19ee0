/** @file
 * Textures and their views. A texture reads as zeros until written, and needs no usage to be copied to and from. */
#ifndef PAWL_TEXTURE_H
#define PAWL_TEXTURE_H

#include <pawl/error.h>
#include <pawl/format.h>

/** A texture's shape, which a shader must declare alike. */
typedef enum pawl_texture_kind {
    PAWL_TEXTURE_2D,         /**< One layer. */
    PAWL_TEXTURE_2D_ARRAY,   /**< Any number of layers. */
    PAWL_TEXTURE_CUBE,       /**< Six square layers: +x, -x, +y, -y, +z, -z. */
    PAWL_TEXTURE_CUBE_ARRAY, /**< A multiple of six. */
    PAWL_TEXTURE_3D,         /**< Slices, which halve with each level. A TARGET needs PAWL_FEATURE_VOLUME_TARGETS. */
    PAWL_32_BITS(PAWL_TEXTURE_KIND)
} pawl_texture_kind;

/** A mask of PAWL_TEXTURE_SAMPLED, PAWL_TEXTURE_TARGET, PAWL_TEXTURE_STORAGE and PAWL_TEXTURE_MEMORYLESS. */
typedef uint64_t pawl_texture_usage;
/** What a texture is for. */
enum {
    PAWL_TEXTURE_SAMPLED = 1 << 0, /**< Shaders sample or fetch it. */
    PAWL_TEXTURE_TARGET = 1 << 1,  /**< Render passes draw or resolve into it. */
    PAWL_TEXTURE_STORAGE = 1 << 2, /**< Shaders load and store its texels. */
    /** With TARGET alone, in any format that has that: each pass clears and discards it, and nothing else reads or
     * writes it. A tiling GPU then needs no memory for it. */
    PAWL_TEXTURE_MEMORYLESS = 1 << 3,
};

/** What a device can do with a format. */
typedef struct pawl_format_caps {
    pawl_texture_usage usage; /**< 0: the device lacks the format. */
    uint32_t samples;         /**< The sample counts, or-ed together. */
    bool filters;             /**< Samplers may be linear. */
    bool blends;              /**< Pipelines may blend into it. */
    uint64_t reserved[2];     /**< Zeros: room to grow. */
} pawl_format_caps;

/** Asks what the device can do with a format. */
PAWL_API pawl_format_caps pawl_device_format(pawl_device device, pawl_format format);

#define PAWL_ALL_LEVELS UINT32_MAX /**< A level count: down to one texel. */

/** A texture. */
typedef struct pawl_texture_desc {
    const char *label;        /**< For messages and debuggers. */
    pawl_texture_kind kind;   /**< Its shape. */
    pawl_format format;       /**< NONE: RGBA8_UNORM. */
    uint32_t width;           /**< In texels. If compressed, whole blocks without PAWL_FEATURE_PARTIAL_BLOCKS. */
    uint32_t height;          /**< Likewise. */
    uint32_t depth;           /**< Slices or layers. 0: one, or six for a cube. */
    uint32_t levels;          /**< 0: one. */
    uint32_t samples;         /**< 0: one. More need a 2D TARGET of one level, which is resolved and never copied. */
    pawl_texture_usage usage; /**< 0: SAMPLED. */
    /** NULL; or packed: every level, or level 0, from which the others are made. Each level has all its layers. */
    PAWL_NULLABLE PAWL_COUNTED(data_size) const void *data;
    size_t data_size;     /**< In bytes. */
    uint64_t reserved[4]; /**< Zeros: room to grow. */
} pawl_texture_desc;

/** Part of a texture. */
typedef struct pawl_view_desc {
    pawl_texture_kind kind; /**< Any that its layers fit; 3D only of a 3D texture, and cubes only of cubes. */
    pawl_format format;     /**< NONE: the texture's. Otherwise its sRGB or linear twin. */
    uint32_t level;         /**< The first. */
    uint32_t levels;        /**< 0: as many as follow. */
    uint32_t layer;         /**< The first. */
    uint32_t layers;        /**< 0: as many as follow and the kind can hold. */
    bool stencil;           /**< Shaders read the stencil of a depth-stencil texture, and not its depth. */
    const char *label;      /**< NULL: the texture's. */
    uint64_t reserved[4];   /**< Zeros: room to grow. */
} pawl_view_desc;

/** Makes a texture. */
PAWL_API pawl_texture pawl_texture_create(pawl_device device, const pawl_texture_desc *desc);
/** Part of a texture, used and destroyed like any other. It keeps the pixels alive. */
PAWL_API pawl_texture pawl_texture_view(pawl_texture texture, const pawl_view_desc *desc);
/** Ends the handle. Recorded work keeps the pixels; a borrowed texture's stay with their owner. */
PAWL_API pawl_status pawl_texture_destroy(PAWL_ENDED pawl_texture texture);
/** Its description with the defaults filled in, without `data`. The label lasts as long as the handle. */
PAWL_API pawl_texture_desc pawl_texture_describe(pawl_texture texture);

#endif
