#version 450
// Copies a count to where the other kernels read it as a uniform.
#include "job.glsl"

SLOT(2) readonly buffer Counts { uint counts[]; };
SLOT(3) restrict writeonly buffer Copy { uint copy; };

void main() {
    if (ME == 0) copy = counts[job.word];
}
