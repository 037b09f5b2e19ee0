#version 460
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 3) in;
struct Point { float weight; vec3 at; vec3 normal; };
layout(binding = 0, scalar) buffer Cloud { float first; Point points[3]; vec3 sums[3]; };
layout(binding = 1, scalar) uniform Motion { vec2 unused; vec3 shift; mat3 turn; };

void main() {
    const Point point = points[gl_LocalInvocationIndex];
    sums[gl_LocalInvocationIndex] = turn * point.at * point.weight + point.normal + shift + first;
}
