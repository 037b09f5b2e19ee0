#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Numbers { uint numbers[]; };

void main() { numbers[gl_GlobalInvocationID.x]++; }
