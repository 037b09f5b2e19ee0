/** @file
 * Writes and copies, in a copy pass.
 *
 * A write takes its bytes before it returns. Buffer offsets are multiples of 4, and so are sizes unless they reach the
 * buffer's end. Pitches are in bytes, need no alignment beyond the texel's, and 0 means packed. */
#ifndef PAWL_COPY_H
#define PAWL_COPY_H

#include <pawl/draw.h>
#include <pawl/sampler.h>

/** A box of texels. A width or height of 0 is empty. In a compressed texture its edges lie on blocks, or on the
 * level's edge. Part of a depth or stencil layer can always go to a buffer or ticket; other
 * copies of one need PAWL_FEATURE_DEPTH_REGIONS. */
typedef struct pawl_region {
    pawl_texture texture; /**< Not multisampled. */
    uint32_t level;       /**< The level that the box is in. */
    uint32_t x;           /**< From the left. */
    uint32_t y;           /**< From the top. */
    uint32_t z;           /**< The first slice or layer. */
    uint32_t width;       /**< In texels. */
    uint32_t height;      /**< In texels. */
    uint32_t depth;       /**< Slices or layers. 0: one, the one at z. */
    /** Copy the stencil of a depth-stencil texture to or from memory, and not its depth. Between textures, both go. */
    bool stencil;
} pawl_region;

/** All of one level, with every slice or layer. A wrong texture or level is reported by the call that gets it. */
PAWL_API pawl_region pawl_whole(pawl_texture texture, uint32_t level);

/** Texels in the caller's memory, top row first. No byte past the last texel is read. */
typedef struct pawl_pixels {
    PAWL_COUNTED(size) const void *data; /**< The first texel. */
    size_t size;                         /**< How many bytes there are from `data` on. */
    size_t row_pitch;                    /**< From one row, of texels or blocks, to the next. */
    size_t slice_pitch;                  /**< From one slice or layer to the next. */
} pawl_pixels;

/** Texels in a buffer, top row first. Bytes between the rows are left alone. */
typedef struct pawl_buffer_pixels {
    pawl_buffer buffer;   /**< Where they lie. */
    uint64_t offset;      /**< Of the first texel: a multiple of its size, and of 4 for depth or stencil. */
    uint64_t row_pitch;   /**< From one row, of texels or blocks, to the next. */
    uint64_t slice_pitch; /**< From one slice or layer to the next. */
} pawl_buffer_pixels;

/** Writes bytes into a buffer. */
PAWL_API pawl_status pawl_write_buffer(pawl_pass pass, pawl_buffer buffer, uint64_t offset,
                                       PAWL_COUNTED(size) const void *data, size_t size);
/** Writes texels into a texture. */
PAWL_API pawl_status pawl_write_texture(pawl_pass pass, pawl_region to, pawl_pixels from);
/** Uploads only `rects` of `image`, which is as large as the texture's first level and layer. All other pixels stay.
 * The rectangles may overlap, and are clamped to the texture. */
PAWL_API pawl_status pawl_write_damage(pawl_pass pass, pawl_texture texture, pawl_pixels image,
                                       PAWL_COUNTED(count) const pawl_rect *rects, uint32_t count);
/** Repeats a word over a range. */
PAWL_API pawl_status pawl_fill_buffer(pawl_pass pass, pawl_buffer buffer, uint64_t offset, uint64_t size,
                                      uint32_t word);
/** Copies between buffers, or between ranges of one that do not overlap. PAWL_WHOLE is the rest of `from`. */
PAWL_API pawl_status pawl_copy_buffer(pawl_pass pass, pawl_buffer to, uint64_t to_offset, pawl_buffer from,
                                      uint64_t from_offset, uint64_t size);
/** Copies between regions of one size and of one format, or of sRGB and linear twins. They may not overlap. */
PAWL_API pawl_status pawl_copy_texture(pawl_pass pass, pawl_region to, pawl_region from);
/** Copies texels from a buffer. */
PAWL_API pawl_status pawl_copy_to_texture(pawl_pass pass, pawl_region to, pawl_buffer_pixels from);
/** Copies texels into a buffer. */
PAWL_API pawl_status pawl_copy_to_buffer(pawl_pass pass, pawl_buffer_pixels to, pawl_region from);

/** A blit, between colour formats that shaders read as the same type. */
typedef struct pawl_blit_desc {
    pawl_region to;       /**< In a format that can be a target. The texture needs no such usage. */
    pawl_region from;     /**< In another level or layer. As many layers as `to`, unless both are 3D. */
    pawl_filter filter;   /**< Integers need nearest, unless the sizes are the same. */
    bool flip_x;          /**< Mirror left and right. */
    bool flip_y;          /**< Mirror top and bottom. */
    uint64_t reserved[2]; /**< Zeros: room to grow. */
} pawl_blit_desc;

/** Scales, and converts between formats. Nearest takes the later of two texels that are equally near. */
PAWL_API pawl_status pawl_blit(pawl_pass pass, const pawl_blit_desc *desc);
/** Makes each level from the one before, in every layer. The format must be able to be a target, and not of integers.
 */
PAWL_API pawl_status pawl_generate_mipmaps(pawl_pass pass, pawl_texture texture);

#endif
