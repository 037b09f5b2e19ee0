#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Result { vec4 values[]; } result;
layout(binding = 1) uniform sampler2D first;
layout(binding = 2) uniform sampler2D second;
layout(binding = 3) uniform sampler2DArray layers;
layout(binding = 4, rgba8) uniform readonly image2D stored;

vec4 corner(sampler2D image, vec2 at) { return textureLod(image, at, 0.0); }
vec4 far_corner(sampler2D image) { return corner(image, vec2(0.75)); }

void main() {
    int n = 0;
    result.values[n++] = far_corner(first);
    result.values[n++] = corner(second, vec2(0.25));
    result.values[n++] = texelFetchOffset(first, ivec2(0), 0, ivec2(1, 0));
    result.values[n++] = textureLodOffset(first, vec2(0.25), 0.0, ivec2(0, 1));
    result.values[n++] = textureLod(layers, vec3(0.5, 0.5, 0.75), 0.0);
    result.values[n++] = texelFetch(layers, ivec3(0, 0, 1), 0);
    result.values[n++] = imageLoad(stored, imageSize(stored) - ivec2(2, 1));
    result.values[n++] = textureGather(first, vec2(0.5), 1);
    result.values[n++] = textureGatherOffset(first, vec2(0.5), ivec2(1, 0), 0);
    result.values[n++] = textureGather(layers, vec3(0.5, 0.5, 1), 1);
}
