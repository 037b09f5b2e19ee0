#version 450
#extension GL_GOOGLE_include_directive : require
#include "slots.glsl"
layout(local_size_x = 16) in;
#ifndef IN_PLACE
restrict
#endif
layout(binding = 2) buffer Sink { uint words[]; } sink;

void main() {
    if (gl_WorkGroupID.y + gl_WorkGroupID.z > 0u) return;
    uint i = gl_GlobalInvocationID.x;
    if (i >= uint(sink.words.length())) return;
#if defined(IN_PLACE)
    sink.words[i] = 5u * read_source(i) + 1u;
#elif defined(GATHER)
    sink.words[i] += fetch_texel((i + uniforms.words.w) * 0x9e3779b1u);
#else
    sink.words[i] = 3u * sink.words[i] + read_source(i + uniforms.words.x) + uniforms.words.y + read_list(i);
#endif
}
