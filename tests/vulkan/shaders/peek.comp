#version 450
// Gathers the bits of all that it can see in and past two buffers, in a word for each dispatch.
layout(binding = 0) uniform Uniform { uvec4 rows[1]; };
layout(binding = 1) readonly buffer Storage { uint words[]; };
layout(binding = 2) buffer Seen { uint turn; uint seen[]; };

void main() {
    // It starts at a 0 that the compiler cannot know.
    for (uint i = seen[turn]; i < 1024; i++) {
        uvec4 row = rows[i];
        seen[turn] |= words[i] | row.x | row.y | row.z | row.w;
    }
    turn++;
}
