#version 450
layout(binding = 1) uniform Tint { vec4 tint; };
layout(location = 0) out vec4 color;

void main() { color = tint; }
