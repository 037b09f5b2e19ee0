#version 450
// Gathers the bits of all that it can see in and past two buffers.
layout(binding = 0) uniform Uniform { uvec4 rows[1]; };
layout(binding = 1) readonly buffer Storage { uint words[]; };
layout(binding = 2) buffer Seen { uint seen; };

void main() {
    for (uint i = seen; i < 1024; i++) {
        uvec4 row = rows[i];
        seen |= words[i] | row.x | row.y | row.z | row.w;
    }
}
