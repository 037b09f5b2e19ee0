#version 450
// Copies all of a texture into a buffer (PACK), or the other way.
layout(local_size_x = 8, local_size_y = 8) in;

layout(push_constant) uniform Push {
    uint width, height;
    uint row_pitch;    // in words
    uint words;        // in a texel
    uint channel_bits; // 8 or 16 for UNORM; integers have 32
    uint is_bgra;
};

#if defined(UNORM)
#define TYPED(name) name
uvec4 encode(vec4 texel) {
    if (channel_bits == 8) return uvec4(packUnorm4x8(is_bgra != 0 ? texel.bgra : texel));
    return uvec4(packUnorm2x16(texel.rg), packUnorm2x16(texel.ba), 0, 0);
}
vec4 decode(uvec4 bits) {
    if (channel_bits == 8) return is_bgra != 0 ? unpackUnorm4x8(bits.x).bgra : unpackUnorm4x8(bits.x);
    return vec4(unpackUnorm2x16(bits.x), unpackUnorm2x16(bits.y));
}
#else
#ifdef SINT
#define TYPED(name) i##name
#else
#define TYPED(name) u##name
#endif
#define encode uvec4
#define decode TYPED(vec4)
#endif

#ifdef PACK
layout(set = 1, binding = 0) uniform TYPED(sampler2D) image;
layout(set = 1, binding = 1, std430) writeonly buffer Memory { uint memory[]; };
#else
layout(set = 1, binding = 0, std430) readonly buffer Memory { uint memory[]; };
layout(set = 1, binding = 1) writeonly uniform TYPED(image2D) image;
#endif

void main() {
    uvec2 at = gl_GlobalInvocationID.xy;
    if (at.x >= width || at.y >= height) return;
    uint first = at.y * row_pitch + at.x * words;
#ifdef PACK
    uvec4 bits = encode(texelFetch(image, ivec2(at), 0));
    for (uint i = 0; i < words; i++) memory[first + i] = bits[i];
#else
    uvec4 bits = uvec4(0);
    for (uint i = 0; i < words; i++) bits[i] = memory[first + i];
    imageStore(image, ivec2(at), decode(bits));
#endif
}
