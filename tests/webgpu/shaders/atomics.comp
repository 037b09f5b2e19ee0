#version 450
layout(local_size_x = 4) in;
struct Tally { uint hits; float weight; uvec2 range; int bins[2]; };
layout(binding = 0) buffer Natural { Tally tally, copy, from_shared; ivec4 vector; } natural;
layout(binding = 1, std140) buffer Padded { int least[2], most; uint count; float other; } padded;
shared Tally own;
shared ivec4 vector;

void main() {
    uint i = gl_LocalInvocationIndex;
    if (i == 0u) own = Tally(10u, 0.5, uvec2(20u, 30u), int[](40, 50));
    if (i == 0u) vector = ivec4(1, 2, 3, 4);
    barrier();
    atomicAdd(own.hits, 1u);
    atomicAdd(own.range[i % 2u], i);
    atomicAdd(own.bins[1], -1);
    atomicMin(vector[i], 1 - int(i));
    atomicAdd(natural.tally.hits, 1u);
    atomicCompSwap(natural.tally.bins[0], 0, 9);
    atomicMin(padded.least[1], 1 - int(i));
    atomicMax(padded.most, int(i) - 2);
    atomicAdd(padded.count, 1u);
    memoryBarrierBuffer();
    barrier();

    if (i != 0u) return;
    natural.copy = natural.tally;
    natural.from_shared = own;
    natural.vector = vector;
    padded.other = 1.0;
}
