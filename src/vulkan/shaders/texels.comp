#version 450
// Copies many rectangles from memory into a texture, which it sees as unsigned integers of the same size.
#include "address.glsl"
layout(local_size_x = 128) in;

const uint GROUP_TEXELS = 256;

struct Job {
    uvec2 from;
    uint first_group; // rising from one job to the next
    uint row_pitch;
    uint x, y, layer, width, texels;
};
layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer Jobs { Job all[]; };

layout(push_constant) uniform Push {
    uvec2 jobs;
    uint count, groups, texel_bytes;
};
layout(set = 1, binding = 0) writeonly uniform uimage2DArray target;

uint find_job(uint group) {
    uint low = 0, high = count;
    while (high - low > 1) {
        uint middle = (low + high) / 2;
        if (Jobs(jobs).all[middle].first_group <= group) low = middle;
        else high = middle;
    }
    return low;
}

uvec4 load_texel(uvec2 address) {
    Words from = Words(uvec2(address.x & ~3u, address.y));
    uvec4 texel = uvec4(from.words[0], 0, 0, 0);
    if (texel_bytes < 4) texel.x = bitfieldExtract(texel.x, int(address.x % 4 * 8), int(texel_bytes * 8));
    if (texel_bytes > 4) texel.y = from.words[1];
    if (texel_bytes > 8) texel.zw = uvec2(from.words[2], from.words[3]);
    return texel;
}

void main() {
    for (uint group = gl_WorkGroupID.x; group < groups; group += gl_NumWorkGroups.x) {
        Job job = Jobs(jobs).all[find_job(group)];
        uint first = (group - job.first_group) * GROUP_TEXELS, end = min(first + GROUP_TEXELS, job.texels);
        for (uint i = first + gl_LocalInvocationID.x; i < end; i += gl_WorkGroupSize.x) {
            uint x = i % job.width, y = i / job.width;
            uvec4 texel = load_texel(advance(job.from, y * job.row_pitch + x * texel_bytes));
            imageStore(target, ivec3(job.x + x, job.y + y, job.layer), texel);
        }
    }
}
