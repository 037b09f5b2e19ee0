#version 450
// Writes words that are safe as indices and indirect arguments, at the slot that the other shaders only read.
layout(local_size_x = 16) in;
layout(push_constant) uniform Push { uvec4 words; } push;
layout(binding = 1) buffer Source { uint words[]; } source;

void main() {
    if (gl_WorkGroupID.y + gl_WorkGroupID.z > 0u) return;
    uint i = gl_GlobalInvocationID.x;
    if (i < uint(source.words.length())) source.words[i] = (source.words[i] + i + push.words.z) & 3u;
}
