#version 450
layout(binding = 1) uniform Blue { float level; } blue;
layout(binding = 9) uniform sampler2D alpha;
layout(location = 2) flat in vec2 shade;
layout(location = 0) out vec4 color;

void main() { color = vec4(shade, blue.level, texture(alpha, vec2(0.5)).a); }
