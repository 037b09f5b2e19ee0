#version 450
// Shares slot 0 with paint.frag, and covers the viewport only when the colour is opaque.
layout(binding = 0) uniform Paint { vec4 color; } paint;

void main() { gl_Position = vec4(vec2((gl_VertexIndex & 2) * 2 - 1, (gl_VertexIndex & 1) * 4 - 1) * paint.color.a, 0.5, 1.0); }
