#version 450
// The optimiser keeps the first of several equal pointers or values, even if it was made inside a loop.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Block { uint count, sum, total, last, values[]; } block;

void main() {
    uint sum = 0u;
    for (uint i = 0u; i < block.count; i++) sum += block.values[i];
    for (uint i = 0u; i < block.count; i++) block.values[i] += sum;
    block.sum = sum;

    // An element's pointer, with an index from the loop; and a value from the loop for an atomic operation.
    uint at = 0u, twice;
    for (;; at++) {
        twice = 2u * block.values[at];
        if (at == block.count) break;
    }
    block.values[at] += 2u * twice;
    atomicAdd(block.total, twice);
    do twice = atomicAdd(block.total, 4u) - 2u;
    while (block.total < 16u);
    atomicMax(block.last, twice);
}
