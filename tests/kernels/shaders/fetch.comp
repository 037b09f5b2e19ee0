#version 460
layout(local_size_x = 2) in;
layout(binding = 0) buffer Values { vec4 fetched[2]; int count; };
layout(binding = 1) uniform samplerBuffer rows;
layout(binding = 2, r32i) uniform iimageBuffer counters;

void main() {
    const int i = int(gl_LocalInvocationIndex);
    fetched[i] = texelFetch(rows, 2 - i);
    count = textureSize(rows);
    imageAtomicMin(counters, 1, -5 - i);
    imageAtomicAdd(counters, 2 + 1000000 * i, 3);
}
