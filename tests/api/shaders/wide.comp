#version 450
layout(local_size_x_id = 0) in;
layout(binding = 0) buffer Tally { uint count; } tally;

void main() { atomicAdd(tally.count, 1u); }
