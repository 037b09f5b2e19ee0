#version 450
layout(set = 2, binding = 0) uniform sampler2D image;
layout(location = 2) out vec4 color;

void main() { color = texture(image, vec2(0.5)); }
