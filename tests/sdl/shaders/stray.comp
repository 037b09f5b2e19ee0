#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Words { uint words[]; };
layout(binding = 1) uniform Where { uvec4 at[2]; };

void main() {
    uint index = at[0].x;
    words[0] = words[index] + at[index].y;
    words[index] = 1u;
    atomicAdd(words[index + 1u], 1u);
}
