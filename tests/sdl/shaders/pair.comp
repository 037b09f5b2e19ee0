#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Sum { uint sum; };
layout(binding = 1, r32ui) readonly uniform uimage2D first;
layout(binding = 2, r32ui) readonly uniform uimage2D second;

void main() { sum = imageLoad(first, ivec2(0)).x + imageLoad(second, ivec2(0)).x; }
