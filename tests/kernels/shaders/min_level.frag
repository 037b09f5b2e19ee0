#version 460
#extension GL_ARB_sparse_texture_clamp : require
layout(binding = 2) uniform sampler2D image;
layout(location = 0) out vec4 color;

void main() { color = textureClampARB(image, vec2(0.5), 1); }
