#version 450
// Covers the viewport with one of the block's colours. The block is too large to push.
layout(binding = 0) uniform Shades { uint chosen; layout(row_major) mat2 flip; vec4 colors[40]; } shades;
layout(location = 0) out vec4 color;

vec4 choose() { return shades.colors[shades.chosen]; }

void main() {
    color = choose();
    gl_Position = vec4(shades.flip * vec2((gl_VertexIndex & 2) * 2 - 1, (gl_VertexIndex & 1) * 4 - 1), 0.5, 1.0);
}
