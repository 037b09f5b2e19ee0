/** @file
 * Texel formats. */
#ifndef PAWL_FORMAT_H
#define PAWL_FORMAT_H

#include <pawl/base.h>

/** WebGPU's formats. A name gives the channels from the lowest address or bit, their width and their encoding. */
typedef enum pawl_format {
    PAWL_FORMAT_NONE,              /**< An empty slot, or the default. */
    PAWL_FORMAT_R8_UNORM,          /**< 1 byte a texel. */
    PAWL_FORMAT_R8_SNORM,          /**< 1 byte a texel. */
    PAWL_FORMAT_R8_UINT,           /**< 1 byte a texel. */
    PAWL_FORMAT_R8_SINT,           /**< 1 byte a texel. */
    PAWL_FORMAT_RG8_UNORM,         /**< 2 bytes a texel. */
    PAWL_FORMAT_RG8_SNORM,         /**< 2 bytes a texel. */
    PAWL_FORMAT_RG8_UINT,          /**< 2 bytes a texel. */
    PAWL_FORMAT_RG8_SINT,          /**< 2 bytes a texel. */
    PAWL_FORMAT_RGBA8_UNORM,       /**< 4 bytes a texel. */
    PAWL_FORMAT_RGBA8_SNORM,       /**< 4 bytes a texel. */
    PAWL_FORMAT_RGBA8_UINT,        /**< 4 bytes a texel. */
    PAWL_FORMAT_RGBA8_SINT,        /**< 4 bytes a texel. */
    PAWL_FORMAT_RGBA8_SRGB,        /**< 4 bytes a texel. */
    PAWL_FORMAT_BGRA8_UNORM,       /**< 4 bytes a texel. */
    PAWL_FORMAT_BGRA8_SRGB,        /**< 4 bytes a texel. */
    PAWL_FORMAT_R16_UNORM,         /**< 2 bytes a texel. */
    PAWL_FORMAT_R16_SNORM,         /**< 2 bytes a texel. */
    PAWL_FORMAT_R16_UINT,          /**< 2 bytes a texel. */
    PAWL_FORMAT_R16_SINT,          /**< 2 bytes a texel. */
    PAWL_FORMAT_R16_FLOAT,         /**< 2 bytes a texel. */
    PAWL_FORMAT_RG16_UNORM,        /**< 4 bytes a texel. */
    PAWL_FORMAT_RG16_SNORM,        /**< 4 bytes a texel. */
    PAWL_FORMAT_RG16_UINT,         /**< 4 bytes a texel. */
    PAWL_FORMAT_RG16_SINT,         /**< 4 bytes a texel. */
    PAWL_FORMAT_RG16_FLOAT,        /**< 4 bytes a texel. */
    PAWL_FORMAT_RGBA16_UNORM,      /**< 8 bytes a texel. */
    PAWL_FORMAT_RGBA16_SNORM,      /**< 8 bytes a texel. */
    PAWL_FORMAT_RGBA16_UINT,       /**< 8 bytes a texel. */
    PAWL_FORMAT_RGBA16_SINT,       /**< 8 bytes a texel. */
    PAWL_FORMAT_RGBA16_FLOAT,      /**< 8 bytes a texel. */
    PAWL_FORMAT_R32_UINT,          /**< 4 bytes a texel. */
    PAWL_FORMAT_R32_SINT,          /**< 4 bytes a texel. */
    PAWL_FORMAT_R32_FLOAT,         /**< 4 bytes a texel. */
    PAWL_FORMAT_RG32_UINT,         /**< 8 bytes a texel. */
    PAWL_FORMAT_RG32_SINT,         /**< 8 bytes a texel. */
    PAWL_FORMAT_RG32_FLOAT,        /**< 8 bytes a texel. */
    PAWL_FORMAT_RGBA32_UINT,       /**< 16 bytes a texel. */
    PAWL_FORMAT_RGBA32_SINT,       /**< 16 bytes a texel. */
    PAWL_FORMAT_RGBA32_FLOAT,      /**< 16 bytes a texel. */
    PAWL_FORMAT_RGB10A2_UNORM,     /**< 4 bytes a texel. */
    PAWL_FORMAT_RGB10A2_UINT,      /**< 4 bytes a texel. */
    PAWL_FORMAT_RG11B10_UFLOAT,    /**< 4 bytes a texel. */
    PAWL_FORMAT_RGB9E5_UFLOAT,     /**< 4 bytes a texel. */
    PAWL_FORMAT_S8,                /**< 1 byte of stencil. */
    PAWL_FORMAT_D16_UNORM,         /**< 2 bytes of depth. */
    PAWL_FORMAT_D24_PLUS,          /**< Depth of at least 24 bits, which copies only between textures. */
    PAWL_FORMAT_D24_PLUS_S8,       /**< The same, with 1 byte of stencil. */
    PAWL_FORMAT_D32_FLOAT,         /**< 4 bytes of depth. */
    PAWL_FORMAT_D32_FLOAT_S8,      /**< 4 bytes of depth and 1 of stencil, copied one aspect at a time. */
    PAWL_FORMAT_BC1_UNORM,         /**< 8 bytes a block. */
    PAWL_FORMAT_BC1_SRGB,          /**< 8 bytes a block. */
    PAWL_FORMAT_BC2_UNORM,         /**< 16 bytes a block. */
    PAWL_FORMAT_BC2_SRGB,          /**< 16 bytes a block. */
    PAWL_FORMAT_BC3_UNORM,         /**< 16 bytes a block. */
    PAWL_FORMAT_BC3_SRGB,          /**< 16 bytes a block. */
    PAWL_FORMAT_BC4_UNORM,         /**< 8 bytes a block. */
    PAWL_FORMAT_BC4_SNORM,         /**< 8 bytes a block. */
    PAWL_FORMAT_BC5_UNORM,         /**< 16 bytes a block. */
    PAWL_FORMAT_BC5_SNORM,         /**< 16 bytes a block. */
    PAWL_FORMAT_BC6H_UFLOAT,       /**< 16 bytes a block. */
    PAWL_FORMAT_BC6H_FLOAT,        /**< 16 bytes a block. */
    PAWL_FORMAT_BC7_UNORM,         /**< 16 bytes a block. */
    PAWL_FORMAT_BC7_SRGB,          /**< 16 bytes a block. */
    PAWL_FORMAT_ETC2_RGB8_UNORM,   /**< 8 bytes a block. */
    PAWL_FORMAT_ETC2_RGB8_SRGB,    /**< 8 bytes a block. */
    PAWL_FORMAT_ETC2_RGB8A1_UNORM, /**< 8 bytes a block. */
    PAWL_FORMAT_ETC2_RGB8A1_SRGB,  /**< 8 bytes a block. */
    PAWL_FORMAT_ETC2_RGBA8_UNORM,  /**< 16 bytes a block. */
    PAWL_FORMAT_ETC2_RGBA8_SRGB,   /**< 16 bytes a block. */
    PAWL_FORMAT_EAC_R11_UNORM,     /**< 8 bytes a block. */
    PAWL_FORMAT_EAC_R11_SNORM,     /**< 8 bytes a block. */
    PAWL_FORMAT_EAC_RG11_UNORM,    /**< 16 bytes a block. */
    PAWL_FORMAT_EAC_RG11_SNORM,    /**< 16 bytes a block. */
    PAWL_FORMAT_ASTC_4X4_UNORM,    /**< 16 bytes a block. */
    PAWL_FORMAT_ASTC_4X4_SRGB,     /**< 16 bytes a block. */
    PAWL_FORMAT_ASTC_5X4_UNORM,    /**< 16 bytes a block. */
    PAWL_FORMAT_ASTC_5X4_SRGB,     /**< 16 bytes a block. */
    PAWL_FORMAT_ASTC_5X5_UNORM,    /**< 16 bytes a block. */
    PAWL_FORMAT_ASTC_5X5_SRGB,     /**< 16 bytes a block. */
    PAWL_FORMAT_ASTC_6X5_UNORM,    /**< 16 bytes a block. */
    PAWL_FORMAT_ASTC_6X5_SRGB,     /**< 16 bytes a block. */
    PAWL_FORMAT_ASTC_6X6_UNORM,    /**< 16 bytes a block. */
    PAWL_FORMAT_ASTC_6X6_SRGB,     /**< 16 bytes a block. */
    PAWL_FORMAT_ASTC_8X5_UNORM,    /**< 16 bytes a block. */
    PAWL_FORMAT_ASTC_8X5_SRGB,     /**< 16 bytes a block. */
    PAWL_FORMAT_ASTC_8X6_UNORM,    /**< 16 bytes a block. */
    PAWL_FORMAT_ASTC_8X6_SRGB,     /**< 16 bytes a block. */
    PAWL_FORMAT_ASTC_8X8_UNORM,    /**< 16 bytes a block. */
    PAWL_FORMAT_ASTC_8X8_SRGB,     /**< 16 bytes a block. */
    PAWL_FORMAT_ASTC_10X5_UNORM,   /**< 16 bytes a block. */
    PAWL_FORMAT_ASTC_10X5_SRGB,    /**< 16 bytes a block. */
    PAWL_FORMAT_ASTC_10X6_UNORM,   /**< 16 bytes a block. */
    PAWL_FORMAT_ASTC_10X6_SRGB,    /**< 16 bytes a block. */
    PAWL_FORMAT_ASTC_10X8_UNORM,   /**< 16 bytes a block. */
    PAWL_FORMAT_ASTC_10X8_SRGB,    /**< 16 bytes a block. */
    PAWL_FORMAT_ASTC_10X10_UNORM,  /**< 16 bytes a block. */
    PAWL_FORMAT_ASTC_10X10_SRGB,   /**< 16 bytes a block. */
    PAWL_FORMAT_ASTC_12X10_UNORM,  /**< 16 bytes a block. */
    PAWL_FORMAT_ASTC_12X10_SRGB,   /**< 16 bytes a block. */
    PAWL_FORMAT_ASTC_12X12_UNORM,  /**< 16 bytes a block. */
    PAWL_FORMAT_ASTC_12X12_SRGB,   /**< 16 bytes a block. */
    PAWL_FORMAT_COUNT,             /**< One past the last format. */
    PAWL_32_BITS(PAWL_FORMAT)
} pawl_format;

/** What a format is, on any device. */
typedef struct pawl_format_info {
    PAWL_NULLABLE const char *name; /**< Such as "RGBA8_UNORM". NULL for a value that is no format. */
    uint32_t block_size;   /**< Bytes of a texel or compressed block, stencil beside depth left out. 0 for D24_PLUS. */
    uint32_t block_width;  /**< In texels: 1 unless compressed. */
    uint32_t block_height; /**< Likewise. */
    bool depth;            /**< It has a depth aspect. */
    bool stencil;          /**< It has a stencil aspect. */
    uint64_t reserved[2];  /**< Zeros: room to grow. */
} pawl_format_info;

/** Describes a format. */
PAWL_API pawl_format_info pawl_format_describe(pawl_format format);

#endif
