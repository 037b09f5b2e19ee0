// The items of a reduction or a scan. Those of a compaction are its flags, each as 0 or 1.
SLOT(2) readonly buffer Items { uint items[]; };

uint load_item(uint index, uint count) {
    uint item = items[within(index, count)];
    return index >= count ? IDENTITY : KIND == COMPACT ? min(item, 1) : item;
}

#ifdef SUBGROUPS
SLOT(8) readonly buffer Quads { uvec4 quads[]; }; // the same, four at a time
const uint QUADS = ITEMS / 4;

uint combine_quad(uvec4 quad) { return combine(combine(quad.x, quad.y), combine(quad.z, quad.w)); }

// Loads this invocation's quads of a tile, `stride` apart from the index `first`, and returns their items, combined.
uint load_quads(uint tile, uint first, uint stride, uint count, out uvec4 loaded[QUADS]) {
    uint sum = IDENTITY;
    if ((tile + 1) * TILE <= count) {
        EACH(i, QUADS) loaded[i] = KIND == COMPACT ? min(quads[first + i * stride], 1) : quads[first + i * stride];
    } else {
        EACH(i, QUADS) EACH(part, 4) loaded[i][part] = load_item(4 * (first + i * stride) + part, count);
    }
    EACH(i, QUADS) sum = combine(sum, combine_quad(loaded[i]));
    return sum;
}
#endif
