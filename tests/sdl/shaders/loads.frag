#version 450
layout(binding = 0, rgba8) readonly uniform image2D image;
layout(location = 0) out vec4 color;

void main() { color = imageLoad(image, ivec2(0)); }
