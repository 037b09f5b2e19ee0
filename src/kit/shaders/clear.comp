#version 450
// Zeroes the bins of a histogram.
#include "job.glsl"

SLOT(3) restrict writeonly buffer Words { uint words[]; };

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < job.count; i += job.groups * THREADS) words[i] = 0;
}
