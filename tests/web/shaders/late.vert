#version 450
// Its one binding comes after the fragment shader's, and it says nothing of interpolation.
layout(binding = 5) uniform Green { float level; } green;
layout(location = 2) out vec2 shade;

void main() {
    gl_Position = vec4((gl_VertexIndex & 1) * 4 - 1, (gl_VertexIndex & 2) * 2 - 1, 0, 1);
    shade = vec2(gl_VertexIndex == 0, green.level);
}
