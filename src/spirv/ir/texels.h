/* How the texels of a texel buffer lie in memory, by the format that the shader declares. */
#ifndef PAWL_SPIRV_IR_TEXELS_H
#define PAWL_SPIRV_IR_TEXELS_H

#include "spirv/ir/module.h"

enum texel_kind { TEXEL_PLAIN, TEXEL_UNORM, TEXEL_SNORM, TEXEL_SMALL_FLOAT }; /* plain: as the shader's type */

struct texel_format {
    uint8_t kind;
    uint8_t bits[4]; /* of each channel, from the lowest on. 0: it lacks that one */
};

/* Without a format, a texel is four 32-bit numbers. */
struct texel_format texel_format_of(const struct inst *image);
static inline uint32_t texel_bytes(struct texel_format format) {
    return (uint32_t)(format.bits[0] + format.bits[1] + format.bits[2] + format.bits[3]) / 8;
}
/* The image type of the texel buffer that a type is, holds or points to; else NULL. */
const struct inst *texel_buffer_in(struct module *m, struct inst *type);

#endif
