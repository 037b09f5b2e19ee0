#version 450
// The buffer is never written, but is not declared read-only.
layout(binding = 4) buffer Corners { vec4 corners[]; };

void main() { gl_Position = corners[gl_VertexIndex]; }
