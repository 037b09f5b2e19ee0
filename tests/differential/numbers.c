#include "numbers.h"

#include "random.h"

#include <math.h>
#include <string.h>

enum encoding encoding_of(pawl_format format) {
    if (format == PAWL_FORMAT_D32_FLOAT || format == PAWL_FORMAT_D32_FLOAT_S8) return DEPTH32;
    static const struct {
        const char *part;
        enum encoding encoding;
    } names[] = {{"8_UNORM", UNORM8},   {"8_SNORM", SNORM8}, {"SRGB", SRGB8},     {"A2_UNORM", UNORM10},
                 {"16_UNORM", UNORM16}, {"16_FLOAT", HALF},  {"32_FLOAT", FLOAT}, {"SINT", SINT}};
    for (uint32_t i = 0; i < COUNT(names); i++)
        if (strstr(pawl_format_describe(format).name, names[i].part)) return names[i].encoding;
    return UINT;
}

static uint32_t random_half(void) {
    const uint32_t sign_and_mantissa = random_word() >> 16 & 0x83ff;
    return sign_and_mantissa | between(12, 14) << 10;
}

static uint32_t random_bits(enum encoding encoding) {
    if (encoding == HALF) {
        const uint32_t low = random_half();
        return low | random_half() << 16;
    }
    if (encoding != FLOAT && encoding != DEPTH32) return random_word();
    const float value = encoding == FLOAT ? 2 * fraction() - 1 : fraction();
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

void fill_randomly(void *bytes, size_t size, enum encoding encoding) {
    for (size_t at = 0; at < size; at += 4) {
        const uint32_t bits = random_bits(encoding);
        memcpy((uint8_t *)bytes + at, &bits, size - at < 4 ? size - at : 4);
    }
}

static double from_half(uint32_t bits) {
    const int exponent = bits >> 10 & 31, mantissa = bits & 1023;
    const double size = exponent == 31 ? NAN : exponent ? ldexp(1024 + mantissa, exponent - 25) : ldexp(mantissa, -24);
    return bits >> 15 ? -size : size;
}

static double from_srgb(double value) { return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4); }

static double decode_channel(enum encoding encoding, const uint8_t *texel, size_t size, uint32_t channel) {
    union {
        uint8_t bytes[16];
        uint16_t shorts[8];
        uint32_t words[4];
        float floats[4];
    } as = {0};
    memcpy(&as, texel, size);
    switch (encoding) {
    case UNORM8: return as.bytes[channel] / 255.0;
    case SRGB8: return channel < 3 ? from_srgb(as.bytes[channel] / 255.0) : as.bytes[channel] / 255.0;
    case UNORM10: return (as.words[0] >> 10 * channel & 1023) / (channel < 3 ? 1023.0 : 3.0);
    case UNORM16: return as.shorts[channel] / 65535.0;
    case HALF: return from_half(as.shorts[channel]);
    case FLOAT:
    case DEPTH32: return as.floats[channel];
    default: return as.words[channel];
    }
}

uint32_t decode_texel(pawl_format format, const uint8_t *texel, size_t size, double channels[4]) {
    const enum encoding encoding = encoding_of(format);
    const size_t each = encoding <= UNORM10 ? 1 : encoding <= HALF ? 2 : 4;
    const uint32_t count = (uint32_t)((size + each - 1) / each);
    for (uint32_t i = 0; i < count; i++) channels[i] = decode_channel(encoding, texel, size, i);
    return count;
}
