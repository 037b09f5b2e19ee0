#version 450
#extension GL_GOOGLE_include_directive : require
#include "slots.glsl"
layout(local_size_x = 16) in;
layout(binding = 4, rgba8) writeonly uniform image2D image;

void main() {
    if (gl_WorkGroupID.y + gl_WorkGroupID.z > 0u) return;
    uint i = gl_GlobalInvocationID.x;
    uvec2 size = uvec2(imageSize(image));
    uint word = read_source(i) ^ fetch_texel(i * 0x9e3779b1u);
    if (i < size.x * size.y) imageStore(image, ivec2(i % size.x, i / size.x), unpackUnorm4x8(word));
}
