// Counts the elements of large variables that do not start as zero, and leaves each of them spoiled.
#version 450
layout(local_size_x = 4) in;
layout(constant_id = 0) const uint LENGTH = 1001;

struct Cell { vec3 a; uint b[37]; bool c; };

layout(binding = 0) buffer Result { uint step; uint dirty; uint sum; };
Cell cells[7][3];
shared Cell common_cells[5];

uint visit(uint at) {
    uint local[LENGTH];
    uint found = local[at] + local[LENGTH - 1 - at];
    local[at] = local[LENGTH - 1 - at] = 7;
    atomicAdd(sum, local[at * step]);
    return found;
}

void main() {
    uint found = 0;
    for (uint i = 0; i < 4 * step; i++) found += visit(i);
    for (uint i = 0; i < 21 * step; i++) {
        found += cells[i / 3][i % 3].b[36 * step] + uint(cells[i / 3][i % 3].a.z) + uint(cells[i / 3][i % 3].c);
        cells[i / 3][i % 3].b[36 * step] = 1;
        found += common_cells[i % 5].b[36 * step];
    }
    barrier();
    common_cells[gl_LocalInvocationIndex].b[36 * step] = 1;
    atomicAdd(dirty, found);
}
