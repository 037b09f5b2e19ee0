#version 450
// Reads a texture once. The last of `at` is the level or sample, or else the index of a cube.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Result { vec4 value; } result;
layout(binding = 1) uniform Where { vec4 at; } where;
#ifdef SEPARATE
layout(binding = 2) uniform texture2D pixels;
layout(binding = 3) uniform sampler filtering;
#else
layout(binding = 2) uniform SAMPLER image;
#endif

void main() {
    vec4 at = where.at;
#if defined(SEPARATE)
    result.value = textureLod(sampler2D(pixels, filtering), at.xy, at.w);
#elif defined(FETCH)
    result.value = vec4(texelFetch(image, ivec2(at.xy), int(at.w)));
#elif defined(COMPARE)
    result.value = vec4(textureLod(image, at.xyz, 0.0));
#elif defined(CUBES)
    result.value = textureLod(image, at, 0.0);
#else
    result.value = vec4(textureLod(image, at.AXES, at.w));
#endif
}
