#version 450
// Sums the first texel and the first word of each entry, of which one is empty and one is past the end.
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 1) in;
layout(binding = 0) uniform sampler2D pictures[];
layout(binding = 1) readonly buffer Source { uint first; } sources[];
layout(binding = 2) buffer Sink { uint sum; };

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < 3u; i++)
        sum += packUnorm4x8(texelFetch(pictures[i], ivec2(0), 0)) + sources[i].first;
}
