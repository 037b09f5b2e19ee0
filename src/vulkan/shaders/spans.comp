#version 450
// Copies or fills many short runs of words, 16 threads to each.
#include "address.glsl"
layout(local_size_x = 128) in;

const uint THREADS = 16;

struct Job {
    uvec2 to;
    uvec2 from; // for a fill, the word and 0
    uint bytes;
    uint fills;
};
layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer Jobs { Job all[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Quads { uvec4 quads[]; };

layout(push_constant) uniform Push {
    uvec2 jobs;
    uint count;
};

void main() {
    uint thread = gl_GlobalInvocationID.x % THREADS, stride = gl_NumWorkGroups.x * (gl_WorkGroupSize.x / THREADS);
    for (uint index = gl_GlobalInvocationID.x / THREADS; index < count; index += stride) {
        uvec2 to = Jobs(jobs).all[index].to, from = Jobs(jobs).all[index].from;
        uint bytes = Jobs(jobs).all[index].bytes;
        if (Jobs(jobs).all[index].fills != 0) {
            for (uint i = thread; i < bytes / 4; i += THREADS) Words(to).words[i] = from.x;
        } else if ((to.x | from.x | bytes) % 16 == 0) {
            for (uint i = thread; i < bytes / 16; i += THREADS) Quads(to).quads[i] = Quads(from).quads[i];
        } else {
            for (uint i = thread; i < bytes / 4; i += THREADS) Words(to).words[i] = Words(from).words[i];
        }
    }
}
