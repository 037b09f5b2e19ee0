// How texels lie in memory. SCALAR is the type of a channel as shaders see it, and INTEGER is defined unless it is float.
#ifdef FRAGMENT
layout(set = 3, binding = 0) uniform Push {
#else
layout(push_constant) uniform Push {
#endif
    uvec4 channel_bits; // from the lowest bit up; 0 for a channel that the format lacks
    uint width, height;
    uint row_pitch, texel_size; // in bytes
    uint encoding, is_bgra;
};

const uint UNORM = 0, SRGB = 1, SNORM = 2, FLOAT = 3; // as in texel_copy.c

uint channel_mask(uint channel) { return ~0u >> (32 - channel_bits[channel]); }

// A float of 10 or 11 bits is a half without its sign and its last bits.
uint half_shift(uint channel) { return channel_bits[channel] < 16 ? 15 - channel_bits[channel] : 0; }

uint encode(SCALAR value, uint channel) {
    const uint mask = channel_mask(channel);
#ifdef INTEGER
    return uint(value) & mask;
#else
    if (channel_bits[channel] == 32) return floatBitsToUint(value);
    if (encoding == FLOAT) return packHalf2x16(vec2(value, 0)) >> half_shift(channel) & mask;
    if (encoding == SRGB && channel < 3) value = value <= 0.0031308 ? value * 12.92 : 1.055 * pow(value, 1 / 2.4) - 0.055;
    return uint(int(round(value * float(encoding == SNORM ? mask >> 1 : mask)))) & mask;
#endif
}

// The channel is in the lowest bits of `word`.
SCALAR decode(uint word, uint channel) {
    const int bits = int(channel_bits[channel]);
#ifdef INTEGER
    return bitfieldExtract(SCALAR(word), 0, bits);
#else
    const uint mask = channel_mask(channel);
    if (bits == 32) return uintBitsToFloat(word);
    if (encoding == FLOAT) return unpackHalf2x16((word & mask) << half_shift(channel)).x;
    if (encoding == SNORM) return max(float(bitfieldExtract(int(word), 0, bits)) / float(mask >> 1), -1);
    const float value = float(word & mask) / float(mask);
    if (encoding != SRGB || channel == 3) return value;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
#endif
}
