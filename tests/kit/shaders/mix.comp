#version 450
// Stirs two buffers into a range of a third, so that every word of all three matters.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) buffer Result { uint result[]; };
layout(binding = 3) uniform Job { uint first; uint end; uint salt; } job;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < job.first || i >= job.end || i >= uint(result.length())) return;
    result[i] = result[i] * 31u + a[i % uint(a.length())] * 7u + b[(i + 5u) % uint(b.length())] + job.salt;
}
