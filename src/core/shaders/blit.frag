#version 450
// One slice of a blit. SAMPLER, TEXEL and AXES give the source's type; FILTERS says that it is read as floats.
layout(binding = 0) uniform SAMPLER source;
layout(binding = 1) uniform Blit {
    uvec4 to_origin;   // and the slice's place in its box, in z
    uvec4 to_size;     // and whether the filter is linear, in w
    uvec4 from_origin;
    uvec4 from_size;   // and the slices of its level, in w
    uvec4 flips;
} blit;
layout(location = 0) out TEXEL color;

void main() {
    uvec3 at = uvec3(uvec2(gl_FragCoord.xy) - blit.to_origin.xy, blit.to_origin.z);
    at += blit.flips.xyz * (blit.to_size.xyz - 1u - 2u * at);
    // The texel's centre, as a fraction in whole numbers, so that a tie falls the same way everywhere.
    uvec3 above = (2u * at + 1u) * blit.from_size.xyz, below = 2u * blit.to_size.xyz;
#ifdef FILTERS
    if (blit.to_size.w != 0u) {
        vec3 centre = vec3(blit.from_origin.xyz) + vec3(above) / vec3(below);
        color = textureLod(source, centre.AXES / vec3(textureSize(source, 0).xy, blit.from_size.w).AXES, 0.0);
        return;
    }
#endif
    color = texelFetch(source, ivec3(blit.from_origin.xyz + above / below).AXES, 0);
}
