#version 450
// Fills in the table for one step of a sort. The counts run on from tile to tile of a group.
#include "job.glsl"
#include "sort.glsl"
#include "combine.glsl"

SLOT(2) readonly buffer Keys { uint keys[]; };
SLOT(4) restrict writeonly buffer Table { uint table[]; };

shared uint counts[RADIX];

void main() {
    uint group = gl_WorkGroupID.x, count = item_count(), tiles = tiles_per_group(count), digit = ME * DIGITS;
    for (uint tile = 0; tile < tiles; tile++) {
        uint first = (group * tiles + tile) * TILE + ME, loaded[ITEMS];
        EACH(i, ITEMS) loaded[i] = keys[within(first + i * THREADS, count)];
        barrier();
        EACH_DIGIT(i) table[tile_entry(group * tiles + tile, digit + i)] = counts[digit + i];
        barrier();
        EACH(i, ITEMS) {
            if (first + i * THREADS < count) atomicAdd(counts[digit_of(loaded[i])], 1);
        }
    }
    barrier();
    uint own = 0, total;
    EACH_DIGIT(i) own += counts[digit + i];
    uint lower = scan_workgroup(own, total);
    EACH_DIGIT(i) {
        table[group_entry(group, digit + i)] = counts[digit + i];
        table[group_entry(group, digit + i) + 1] = lower;
        lower += counts[digit + i];
    }
}
