#version 450
// One slice of a blit. SAMPLER, TEXEL and AXES give the source's type; FILTERS says that it is read as floats.
layout(binding = 0) uniform SAMPLER source;
layout(binding = 1) uniform Blit {
    uvec2 to_origin;
    // With a linear filter, from a place in the target's box to the source's coordinates.
    vec2 scale;
    vec3 shift;
    uint linear;
    // Without one.
    uvec2 to_size, flips;
    uvec2 from_origin, from_size;
    uint from_slice;
} blit;
layout(location = 0) out TEXEL color;

void main() {
#ifdef FILTERS
    if (blit.linear != 0u) {
        vec3 centre = vec3((gl_FragCoord.xy - vec2(blit.to_origin)) * blit.scale, 0.0) + blit.shift;
        color = textureLod(source, centre.AXES, 0.0);
        return;
    }
#endif
    uvec2 at = uvec2(gl_FragCoord.xy) - blit.to_origin;
    at += blit.flips * (blit.to_size - 1u - 2u * at);
    // The texel's centre, as a fraction in whole numbers, so that a tie falls the same way everywhere.
    uvec2 texel = blit.from_origin + (2u * at + 1u) * blit.from_size / (2u * blit.to_size);
    color = texelFetch(source, ivec3(texel, blit.from_slice).AXES, 0);
}
