#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Result { float values[]; } result;
layout(binding = 1) uniform texture2D color;
layout(binding = 2) uniform texture2D depth;
layout(binding = 3) uniform sampler plain;
layout(binding = 4) uniform samplerShadow less;
layout(binding = 5) uniform sampler2DShadow combined;

float fetch(texture2D image, sampler with) { return texelFetch(sampler2D(image, with), ivec2(0), 0).x; }
float lit(texture2D image, samplerShadow with, float at) {
    return textureLod(sampler2DShadow(image, with), vec3(0.5, 0.5, at), 0.0);
}
float lit(sampler2DShadow image, float at) { return textureLod(image, vec3(0.5, 0.5, at), 0.0); }
float count_lit(float step, sampler2DShadow image, int count) {
    float sum = 0.0;
    for (int i = 0; i < count; i++) sum += lit(image, step * float(i));
    return sum;
}
float lit_twice(texture2D image) { return lit(image, less, 0.125) + 2.0 * lit(image, less, 0.5); }

void main() {
    result.values[0] = fetch(color, plain);
    result.values[1] = fetch(depth, plain);
    result.values[2] = lit_twice(depth);
    result.values[3] = count_lit(0.1, combined, 8);
    result.values[4] = textureLod(sampler2D(depth, plain), vec2(0.5), 0.25).x;
    result.values[5] = textureLod(sampler2D(depth, plain), vec2(0.5), 0.75).x;
}
