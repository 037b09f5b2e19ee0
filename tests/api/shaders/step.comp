#version 450
// Steps do not commute with other writes, so the result tells their order.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Numbers { uint words[]; } numbers;

void main() { numbers.words[gl_GlobalInvocationID.x] = numbers.words[gl_GlobalInvocationID.x] * 3u + 1u; }
