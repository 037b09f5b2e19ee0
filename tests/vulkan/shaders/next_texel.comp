#version 450
layout(binding = 0) uniform usampler2D from;
layout(binding = 1, r32ui) writeonly uniform uimage2D to;

void main() { imageStore(to, ivec2(0), texelFetch(from, ivec2(0), 0) + 1); }
