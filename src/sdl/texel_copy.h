/* Copies between a texture and a buffer on the GPU, which SDL lacks. It copies between textures only within one format,
 * so a shader converts each texel: a dispatch packs a texture into a buffer, and a draw unpacks a buffer into a target.
 */
#ifndef PAWL_SDL_TEXEL_COPY_H
#define PAWL_SDL_TEXEL_COPY_H

#include "sdl/replay.h"

/* One layer, or one slice of a 3D texture, and where it lies in the buffer. */
struct slice {
    SDL_GPUTextureLocation at;
    uint32_t width, height, row_size, rows;
    uint64_t offset, row_pitch, extent;
};

static inline uint64_t packed_size(const struct slice *s) { return (uint64_t)s->rows * s->row_size; }

/* Those of ACCESS_COPY_READ and ACCESS_COPY_WRITE that a shader can do to a texture of this format. */
uint32_t sdl_find_shader_copies(const struct backend_device *d, pawl_format format);
/* A shader keeps every value. But it cannot tell the two SNORM codes for -1 apart, nor the NaNs of small floats. */
bool sdl_shader_keeps_bits(pawl_format format);

void sdl_expect_format(struct backend_device *d, pawl_format format);
void sdl_pack_slice(struct replay *r, const struct transfer *transfer, const struct slice *s);
void sdl_unpack_slice(struct replay *r, const struct transfer *transfer, const struct slice *s);

#endif
