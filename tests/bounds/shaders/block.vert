#version 450
// A point that lights red for a word of the block that is its own, and green for any other but 0.
layout(binding = 0) uniform Block { int index; uvec4 rows[2]; } block;
layout(location = 0) out vec4 color;

void main() {
    uint word = max(block.rows[block.index].x, block.rows[1][block.index]);
    gl_Position = vec4(0, 0, 0, 1);
    color = vec4(word == 1, word > 1, 0, 0);
}
