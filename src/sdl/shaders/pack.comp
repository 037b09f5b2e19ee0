#version 450
// Copies all of a texture into a buffer. IMAGE is its type, which FETCHES says is a sampler.
#extension GL_EXT_shader_image_load_formatted : enable
#include "texel.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 1, binding = 0) uniform IMAGE image;
layout(set = 1, binding = 1, std430) buffer Memory { uint memory[]; };

void main() {
    const uvec2 at = gl_GlobalInvocationID.xy;
    if (at.x >= width || at.y >= height) return;
#ifdef FETCHES
    TEXEL texel = texelFetch(image, ivec2(at), 0);
#else
    TEXEL texel = imageLoad(image, ivec2(at));
#endif
    if (is_bgra != 0) texel = texel.bgra;
    uvec4 words = uvec4(0);
    for (uint i = 0, bit = 0; i < 4 && channel_bits[i] != 0; bit += channel_bits[i++])
        words[bit / 32] |= encode(texel[i], i) << bit % 32;

    const uint offset = at.y * row_pitch + at.x * texel_size, shift = offset % 4 * 8;
    for (uint i = 0; i < texel_size / 4; i++) memory[offset / 4 + i] = words[i];
    if (texel_size >= 4) return;
    // Small texels share their word with others.
    atomicAnd(memory[offset / 4], ~(((1u << texel_size * 8) - 1) << shift));
    atomicOr(memory[offset / 4], words.x << shift);
}
