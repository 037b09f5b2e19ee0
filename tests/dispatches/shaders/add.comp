#version 450
// Adds `amount` to each word, and swaps neighbours.
layout(local_size_x = 16) in;
layout(binding = 0) QUALIFIER buffer From { uint from[]; };
layout(binding = 1) buffer To { uint to[]; };
layout(binding = 2) uniform Amount { uint amount; };

void main() {
    uint i = 2u * gl_GlobalInvocationID.x;
    if (i >= uint(to.length())) return;
    uint first = from[i], second = from[i + 1u];
    to[i] = second + amount;
    to[i + 1u] = first + amount;
}
