// What the two scans share. With COMPACTS, the scan of the flags says where each item goes.
SLOT(3) restrict writeonly buffer Results { uint results[]; };
SLOT(5) restrict writeonly buffer Totals { uint totals[]; };

const uint DROPPED = 0xffffffffu;

// An item's result within its tile. `before` moves past it.
uint scan_item(inout uint before, uint item) {
    uint exclusive = before;
    before = combine(before, item);
    return KIND == COMPACT && item == 0 ? DROPPED : KIND == INCLUSIVE_SCAN ? before : exclusive;
}

#ifdef COMPACTS
SLOT(6) readonly buffer Candidates { uint candidates[]; };

void compact_item(uint index, uint before_tile, uint scanned) {
    if (scanned != DROPPED) results[before_tile + scanned] = job.has_input ? candidates[index] : index;
}
#endif
