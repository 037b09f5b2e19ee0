#version 450
layout(local_size_x = 1) in;
layout(binding = 0) uniform Term { uint term; };
layout(binding = 1) buffer Sum { uint sum; };

void main() { sum += term; }
