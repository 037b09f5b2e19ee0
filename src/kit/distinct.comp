#version 450
// Lists the distinct picks among `total` candidates. A pick is 64 bits and portable atomics have 32, so a cell of the
// hash table holds the number of a candidate, plus 1, and picks are compared through it.
#include <pawl/pick.glsl>

layout(local_size_x = 64) in;

layout(binding = 0) uniform Job {
    uint total;
    uint width;
    uint capacity;
    uint mask;
} job;
layout(binding = 1) readonly buffer Candidates { ivec2 candidates[]; };
layout(binding = 2) buffer Cells { uint cells[]; };
layout(binding = 3) buffer Tally {
    uint count;
    uint overflowed;
} tally;
layout(binding = 4) buffer Picks { ivec2 picks[]; };

uint hash(ivec2 pick) {
    uint h = uint(pick.x) * 0x9e3779b1u + uint(pick.y) * 0x85ebca6bu;
    h = (h ^ (h >> 15)) * 0xc2b2ae35u;
    return h ^ (h >> 16);
}

void list(ivec2 pick) {
    uint at = atomicAdd(tally.count, 1u);
    if (at < job.capacity) {
        picks[at] = pick;
    } else {
        atomicMin(tally.count, job.capacity);
        atomicOr(tally.overflowed, 1u);
    }
}

void main() {
    uint me = gl_GlobalInvocationID.x;
    if (me >= job.total) return;
    ivec2 pick = candidates[me];
    if (!pawl_pick_hit(pick)) return;
    // The inside of a shape leaves the work to its top left corners.
    if (me >= 1u && candidates[me - 1u] == pick) return;
    if (me >= job.width && candidates[me - job.width] == pick) return;

    // No invocation may wait for another, which on a GPU can be held back until this loop ends. So the search stops
    // after one round of the table. It has more cells than the list has room, so by then the list is sure to overflow.
    uint start = hash(pick);
    for (uint probes = 0u; probes <= job.mask;) {
        uint cell = (start + probes) & job.mask;
        // WebGPU's exchange may fail for no reason, so the cell is read again to see who has it.
        atomicCompSwap(cells[cell], 0u, me + 1u);
        uint owner = atomicOr(cells[cell], 0u);
        if (owner == me + 1u) {
            list(pick);
            break;
        }
        if (owner != 0u) {
            if (candidates[owner - 1u] == pick) break;
            if (atomicOr(tally.overflowed, 0u) != 0u && atomicOr(tally.count, 0u) >= job.capacity) break;
            probes++;
        }
    }
}
