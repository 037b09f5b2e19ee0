#version 450
// The scan that needs no subgroups. After reduce.comp, each group combines the partial results before its own, and goes
// on from there through its tiles.
#include "job.glsl"
#include "combine.glsl"
#include "items.glsl"
#include "scan_items.glsl"

SLOT(4) readonly buffer State {
    uint unused;
    uint partials[];
};

// An invocation loads and stores every THREADS-th item, and scans ITEMS in a row. ITEMS is odd, so banks do not clash.
shared uint tile_items[TILE];

// Returns the tile's total.
uint scan_tile(uint tile, uint count, uint before_tile) {
    uint first = tile * TILE + ME, sum = IDENTITY, total;
    EACH(i, ITEMS) tile_items[i * THREADS + ME] = load_item(first + i * THREADS, count);
    barrier();
    EACH(i, ITEMS) sum = combine(sum, tile_items[ME * ITEMS + i]);
    uint before = scan_workgroup(sum, total);
    EACH(i, ITEMS) tile_items[ME * ITEMS + i] = scan_item(before, tile_items[ME * ITEMS + i]);
    barrier();
    EACH(i, ITEMS) {
        uint index = first + i * THREADS, scanned = tile_items[i * THREADS + ME];
#ifdef COMPACTS
        compact_item(index, before_tile, scanned);
#else
        if (index < count) results[index] = combine(before_tile, scanned);
#endif
    }
    return total;
}

void main() {
    uint group = gl_WorkGroupID.x, count = item_count(), tiles = tiles_per_group(count), before = IDENTITY;
    for (uint earlier = ME; earlier < group; earlier += THREADS) before = combine(before, partials[earlier]);
    before = reduce_workgroup(before);
    for (uint tile = 0; tile < tiles; tile++) before = combine(before, scan_tile(group * tiles + tile, count, before));
    if (ME == 0 && group == job.groups - 1) totals[job.word] = before;
}
