#version 450
// The scan in one dispatch, on subgroups. A workgroup scans one tile in its registers, and looks back for the rest.
#include "job.glsl"
#include "combine.glsl"
#include "items.glsl"
#include "look_back.glsl"
#include "scan_items.glsl"

// The index of one of this invocation's quads. Each subgroup has a stretch of the tile.
uint quad_index(uint tile, uint i) { return tile * (TILE / 4) + (ME / LANES * QUADS + i) * LANES + ME % LANES; }

#ifdef COMPACTS
void store_quads(uint tile, uint count, uint before, uvec4 scanned[QUADS]) {
    EACH(i, QUADS) EACH(part, 4) compact_item(4 * quad_index(tile, i) + part, before, scanned[i][part]);
}
#else
// Two slots may not write one range. This has the tiles that `job.count` fills, and `results` what follows them.
SLOT(9) restrict writeonly buffer ResultQuads { uvec4 result_quads[]; };

void store_quads(uint tile, uint count, uint before, uvec4 scanned[QUADS]) {
    EACH(i, QUADS) EACH(part, 4) scanned[i][part] = combine(before, scanned[i][part]);
    if ((tile + 1) * TILE <= count) {
        EACH(i, QUADS) result_quads[quad_index(tile, i)] = scanned[i];
        return;
    }
    EACH(i, QUADS) EACH(part, 4) {
        uint quad = quad_index(tile, i), index = 4 * quad + part;
        if (index >= count) continue;
        if (tile < job.count / TILE) result_quads[quad][part] = scanned[i][part];
        else results[index % TILE] = scanned[i][part];
    }
}
#endif

shared uint before_tile;

void main() {
    uint count = item_count(), last_tile = within(count, count) / TILE, tile = take_tile(last_tile), total;
    if (tile > last_tile) return;
    uvec4 held[QUADS];
    uint before_row = scan_rows(reduce_subgroup(load_quads(tile, quad_index(tile, 0), LANES, count, held)), total);
    publish(tile, OWN, total);

    // The earlier tiles get this long to publish theirs.
    EACH(i, QUADS) {
        uint own = combine_quad(held[i]), inclusive = scan_subgroup(own);
        uint before = combine(before_row, exclude(inclusive, own));
        EACH(part, 4) held[i][part] = scan_item(before, held[i][part]);
        before_row = combine(before_row, from_last_lane(inclusive));
    }
    if (gl_SubgroupID == 0) {
        uint before = look_back(tile, count);
        publish(tile, INCLUSIVE, combine(before, total));
        if (ME == 0) before_tile = before;
        if (ME == 0 && tile == last_tile) totals[job.word] = combine(before, total);
    }
    barrier();
    store_quads(tile, count, before_tile, held);
}
