#version 450
// Each workgroup takes a digit. A group's keys with it go after all with lower digits, and those of earlier groups.
#include "job.glsl"
#include "sort.glsl"
#include "combine.glsl"

SLOT(4) restrict buffer Table { uint table[]; };

void main() {
    uint digit = gl_WorkGroupID.x, share = (job.groups + THREADS - 1) / THREADS;
    uint first = ME * share, end = min(first + share, job.groups), equal = 0, lower = 0, total;
    for (uint group = first; group < end; group++) {
        equal += table[group_entry(group, digit)];
        lower += table[group_entry(group, digit) + 1];
    }
    uint place = reduce_workgroup(lower);
    barrier();
    place += scan_workgroup(equal, total);
    for (uint group = first; group < end; group++) {
        uint count = table[group_entry(group, digit)];
        table[group_entry(group, digit)] = place;
        place += count;
    }
}
