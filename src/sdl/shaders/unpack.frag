#version 450
// Copies a buffer into all of a target. Its sets are the ones that SDL gives a fragment shader.
#define FRAGMENT
#include "texel.glsl"

layout(set = 2, binding = 0, std430) readonly buffer Memory { uint memory[]; };
#ifndef DEPTH
layout(location = 0) out TEXEL color;
#endif

void main() {
    const uint offset = uint(gl_FragCoord.y) * row_pitch + uint(gl_FragCoord.x) * texel_size;
    TEXEL texel = TEXEL(0);
    for (uint i = 0, bit = offset % 4 * 8; i < 4 && channel_bits[i] != 0; bit += channel_bits[i++])
        texel[i] = decode(memory[offset / 4 + bit / 32] >> bit % 32, i);
#ifdef DEPTH
    gl_FragDepth = texel.x;
#else
    color = is_bgra != 0 ? texel.bgra : texel;
#endif
}
