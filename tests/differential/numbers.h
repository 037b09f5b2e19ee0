/* How numbers lie in texels, vertices and blocks: making random ones, and reading them. */
#ifndef PAWL_TESTS_DIFFERENTIAL_NUMBERS_H
#define PAWL_TESTS_DIFFERENTIAL_NUMBERS_H

#include <pawl/format.h>

enum encoding { UNORM8, SNORM8, SRGB8, UNORM10, UNORM16, SNORM16, HALF, FLOAT, DEPTH32, UINT, SINT };

enum encoding encoding_of(pawl_format format);
static inline bool is_integer(enum encoding encoding) { return encoding == UINT || encoding == SINT; }

/* Any integers, or numbers from -1 to 1. Floats are never subnormal, since a GPU may flush those. */
void fill_randomly(void *bytes, size_t size, enum encoding encoding);
/* Gives the number of channels. sRGB becomes linear. Integers are read as words, or as one byte. */
uint32_t decode_texel(pawl_format format, const uint8_t *texel, size_t size, double channels[4]);

#endif
