#version 450

layout(location = 0) out vec4 color;
layout(binding = SLOT) uniform Tint { vec4 tint; };

void main() { color = tint; }
