#version 460
// Each triangle covers one pixel of a row of 8.
layout(binding = 0) uniform Place { uint first; };
layout(location = 0) out float corner;

void main() {
    corner = gl_VertexIndex % 3;
    const vec2 at = vec2[](vec2(0, -3), vec2(1, -3), vec2(0.5, 9))[gl_VertexIndex % 3];
    gl_Position = vec4((first + gl_VertexIndex / 3 + at.x) / 4 - 1, at.y, 0, 1);
}
