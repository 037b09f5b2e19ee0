#version 450
// Each group reduces its tiles to a partial result. With SUBGROUPS, the one that finishes last combines those; without,
// a second dispatch of one group does.
#include "job.glsl"
#include "combine.glsl"
#include "items.glsl"

SLOT(4) restrict coherent buffer State {
    uint finished; // 0 between dispatches
    uint partials[];
};
SLOT(5) restrict writeonly buffer Totals { uint totals[]; };

void reduce_tiles() {
    uint count = item_count(), tiles = tiles_per_group(count), sum = IDENTITY;
    for (uint turn = 0; turn < tiles; turn++) {
#ifdef SUBGROUPS
        uint tile = turn * job.groups + gl_WorkGroupID.x;
        uvec4 loaded[QUADS];
        sum = combine(sum, load_quads(tile, tile * (TILE / 4) + ME, THREADS, count, loaded));
#else
        uint first = (gl_WorkGroupID.x * tiles + turn) * TILE + ME; // in a row, as scan.comp needs them
        EACH(i, ITEMS) sum = combine(sum, load_item(first + i * THREADS, count));
#endif
    }
    sum = reduce_workgroup(sum);
    if (ME == 0) partials[gl_WorkGroupID.x] = sum;
}

void reduce_partials() {
    uint sum = IDENTITY;
    for (uint group = ME; group < job.groups; group += THREADS) sum = combine(sum, partials[group]);
    sum = reduce_workgroup(sum);
    if (ME == 0) totals[job.word] = sum;
}

#ifdef SUBGROUPS
shared bool is_last;

void main() {
    reduce_tiles();
    if (ME == 0) {
        memoryBarrierBuffer();
        is_last = atomicAdd(finished, 1) == job.groups - 1;
    }
    barrier();
    if (!is_last) return;
    memoryBarrierBuffer();
    reduce_partials();
    if (ME == 0) finished = 0;
}
#else
void main() {
    if (job.step == 0) reduce_tiles();
    else reduce_partials();
}
#endif
