#version 450
// Each pixel takes another colour of the block, which push constants could not give it.
layout(binding = 0) uniform Palette { vec4 colors[2]; } palette;
layout(location = 0) out vec4 result;

void main() { result = palette.colors[int(gl_FragCoord.x) & 1]; }
