// How a tile learns what came before it in the same dispatch: each publishes its own total, and then its inclusive one.
// Nothing is cleared between runs. They are numbered, and what an earlier one left counts as pending.
SLOT(4) restrict coherent buffer State {
    uint tickets; // the run's number, above how many of its workgroups have started
    uint unused;
    // Each word holds the run's number, a stage and half of a value, so that relaxed 32-bit atomics are enough.
    uint statuses[][2];
};

const uint TICKET_BITS = 20, RUNS = 1 << (32 - TICKET_BITS);
const uint PENDING = 0, OWN = 1, INCLUSIVE = 2; // the value is none yet; the tile's own; that of all tiles up to it
const uint PATIENCE = 512;                      // looks at a pending tile, before its work is done here

shared uint ticket;
uint run;

// The last workgroup to start readies the next run. It also clears some of the statuses that this run leaves alone, so
// that none lasts until its number comes round again.
void close_run(uint last_tile) {
    atomicStore(tickets, (run + 1) << TICKET_BITS, gl_ScopeDevice, 0, 0);
    for (uint tile = run % (RUNS / 2); tile < statuses.length(); tile += RUNS / 2) {
        if (tile > last_tile) statuses[tile][0] = statuses[tile][1] = 0;
    }
}

// Tiles are numbered as their workgroups start, so none waits for one that has not. `job.groups` counts the workgroups.
uint take_tile(uint last_tile) {
    if (ME == 0) ticket = atomicAdd(tickets, 1);
    barrier();
    uint tile = bitfieldExtract(ticket, 0, int(TICKET_BITS));
    run = ticket >> TICKET_BITS;
    if (ME == 0 && tile == job.groups - 1) close_run(last_tile);
    return tile;
}

void publish(uint tile, uint stage, uint value) {
    uint part = (ME == 0 ? value : value >> 16) & 0xffff;
    if (ME < 2) atomicStore(statuses[tile][ME], run << 18 | stage << 16 | part, gl_ScopeDevice, 0, 0);
}

uint read_status(uint tile, out uint value) {
    uint low = atomicLoad(statuses[tile][0], gl_ScopeDevice, 0, 0);
    uint high = atomicLoad(statuses[tile][1], gl_ScopeDevice, 0, 0);
    value = high << 16 | (low & 0xffff);
    return low >> 16 == high >> 16 && low >> 18 == run ? low >> 16 & 3 : PENDING;
}

uint reduce_tile(uint tile, uint count) {
    uint sum = IDENTITY;
    [[dont_unroll]] for (uint i = ME; i < TILE; i += LANES) sum = combine(sum, load_item(tile * TILE + i, count));
    return reduce_subgroup(sum);
}

// The first subgroup combines the tiles before `end`, with a lane for each, nearest first. A GPU need never resume a
// workgroup that it has set aside, so after a while a tile that is pending is reduced here.
uint look_back(uint end, uint count) {
    uint sum = IDENTITY, looks = 0;
    while (end > 0) {
        uint value = IDENTITY, stage = ME < end ? read_status(end - 1 - ME, value) : INCLUSIVE;
        uint pending = subgroupBallot(stage == PENDING).x, inclusive = subgroupBallot(stage == INCLUSIVE).x;
        uint known = min(uint(findLSB(pending)), LANES), last = uint(findLSB(inclusive));
        sum = combine(sum, ME < known && ME <= last ? value : IDENTITY);
        end = last < known ? 0 : end - known;
        if (known > 0) {
            looks = 0;
        } else if (++looks > PATIENCE) {
            uint missing = reduce_tile(--end, count);
            if (ME == 0) sum = combine(sum, missing);
        }
    }
    return reduce_subgroup(sum);
}
