#version 450
layout(binding = 2) uniform sampler2D height_map;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

void main() { result = texture(height_map, uv); }
