#version 450
// Counts invocations, and finds the grid's size and the length of its own buffer.
layout(local_size_x = 2, local_size_y = 3, local_size_z = 4) in;
layout(binding = 0) buffer Grid { uint count; uint size[3]; uint room; uint rest[]; } grid;

void main() {
    atomicAdd(grid.count, 1u);
    for (int i = 0; i < 3; i++) atomicMax(grid.size[i], gl_GlobalInvocationID[i] + 1u);
    if (gl_GlobalInvocationID == uvec3(0)) grid.room = grid.rest.length();
}
