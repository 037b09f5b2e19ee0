#version 450
layout(binding = 0) readonly buffer From { uint head; uvec2 from[]; };
layout(binding = 1) buffer To { uint to[]; };
layout(binding = 2) buffer Seen { uint seen[]; };

void main() {
    to[0] = 7u;
    atomicAdd(to[1], 7u);
    seen[0] = uint(from.length());
    seen[1] = uint(to.length());
    seen[2] = head + from[0].x;
    seen[3] = to[2];
}
