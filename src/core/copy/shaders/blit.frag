#version 450
// One slice of a blit. SAMPLER, TEXEL and AXES give the source's type; FILTERS says that it is read as floats.
// Texels and weights are found in whole numbers, so that no driver's rounding has a say in them.
layout(binding = 0) uniform SAMPLER source;
layout(binding = 1) uniform Blit {
    uvec2 to_origin, flips;
    uvec3 to_size;
    uint slice; // of the target's box
    uvec3 from_origin;
    uint mixes; // the filter is linear
    uvec3 from_size;
    uint samples; // and the sampler can be left to do it
    uvec4 level_size;
} blit;
layout(location = 0) out TEXEL color;

TEXEL fetch(uint x, uint y, uint z) { return texelFetch(source, ivec3(x, y, z).AXES, 0); }

#ifdef FILTERS
// Between equal texels it is exact, whatever the weight.
vec4 between(vec4 a, vec4 b, float weight) { return mix(a * (1.0 - weight) + b * weight, a, equal(a, b)); }

vec4 bilinear(uvec3 low, uvec3 high, vec3 weight, uint z) {
    return between(between(fetch(low.x, low.y, z), fetch(high.x, low.y, z), weight.x),
                   between(fetch(low.x, high.y, z), fetch(high.x, high.y, z), weight.x), weight.y);
}
#endif

void main() {
    uvec3 at = uvec3(uvec2(gl_FragCoord.xy) - blit.to_origin, blit.slice);
    at.xy += blit.flips * (blit.to_size.xy - 1u - 2u * at.xy);
#ifdef FILTERS
    if (blit.samples != 0u) {
        vec3 centre = vec3(blit.from_origin) + (vec3(at) + 0.5) * vec3(blit.from_size / blit.to_size);
        color = textureLod(source, (centre / vec3(blit.level_size.xyz)).AXES, 0.0);
        return;
    }
#endif
    // In the source, this texel's centre is at whole + part / unit.
    uvec3 scaled = at * blit.from_size, unit = 2u * blit.to_size;
    uvec3 whole = blit.from_origin + scaled / blit.to_size, part = 2u * (scaled % blit.to_size) + blit.from_size;
#ifdef FILTERS
    if (blit.mixes != 0u) {
        // Half a texel further on lies the later texel of the two. One whose weight is 0 is not read.
        part += blit.to_size;
        uvec3 later = whole + part / unit, rest = part % unit;
        uvec3 low = max(later, 1u) - 1u, high = min(max(later + min(rest, 1u), 1u), blit.level_size.xyz) - 1u;
        vec3 weight = vec3(rest) / vec3(unit);
        color = bilinear(low, high, weight, low.z);
        if (high.z != low.z) color = between(color, bilinear(low, high, weight, high.z), weight.z);
        return;
    }
#endif
    uvec3 texel = whole + part / unit;
    color = fetch(texel.x, texel.y, texel.z);
}
