#version 450
layout(binding = 1) uniform sampler2D blue;
layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 color;
layout(location = 0) out vec4 result;

void main() { result = vec4(color.xy, texture(blue, uv).b, color.z); }
