// The operation on items, which travel as their bits, and its scan across a workgroup.
const uint HIGHEST = TYPE == UINT ? 0xffffffffu : TYPE == INT ? 0x7fffffffu : 0x7f800000u;
const uint LOWEST = TYPE == UINT ? 0u : TYPE == INT ? 0x80000000u : 0xff800000u;
const uint IDENTITY = OP == SUM ? 0u : OP == MIN ? HIGHEST : LOWEST;

// It is inlined in many places, where `mix` takes far less SPIR-V than `?:` does.
uint combine(uint a, uint b) {
    float x = uintBitsToFloat(a), y = uintBitsToFloat(b);
    bool less = mix(mix(a < b, int(a) < int(b), TYPE == INT), x < y, TYPE == FLOAT);
    uint sum = mix(a + b, floatBitsToUint(x + y), TYPE == FLOAT);
    return mix(mix(b, a, less == (OP == MIN)), sum, OP == SUM);
}

// scan_workgroup gives the values of the invocations before this one, combined, and in `total` those of all. It works by
// rows of invocations. Put a barrier between two calls.
#ifdef SUBGROUPS
const bool ADDS_INTEGERS = OP == SUM && TYPE != FLOAT; // the common case, for which GPUs have instructions

uint scan_subgroup(uint value) {
    if (ADDS_INTEGERS) return subgroupInclusiveAdd(value);
    [[unroll]] for (uint reach = 1; reach < LANES; reach *= 2) {
        uint earlier = subgroupShuffleUp(value, reach);
        if (gl_SubgroupInvocationID >= reach) value = combine(earlier, value);
    }
    return value;
}

// The exclusive scan, given the inclusive one.
uint exclude(uint inclusive, uint value) {
    if (ADDS_INTEGERS) return inclusive - value;
    uint previous = subgroupShuffleUp(inclusive, 1);
    return gl_SubgroupInvocationID > 0 ? previous : IDENTITY;
}

uint from_last_lane(uint value) { return subgroupShuffle(value, LANES - 1); }
uint reduce_subgroup(uint value) { return ADDS_INTEGERS ? subgroupAdd(value) : from_last_lane(scan_subgroup(value)); }

const uint ROWS = THREADS / LANES; // at most LANES
shared uint row_totals[ROWS];

// Gives what comes before this subgroup. Its last lane has its total in `row_total`.
uint scan_rows(uint row_total, out uint total) {
    uint lane = gl_SubgroupInvocationID;
    if (lane == LANES - 1) row_totals[gl_SubgroupID] = row_total;
    barrier();
    uint row = row_totals[lane % ROWS];
    total = reduce_subgroup(lane < ROWS ? row : IDENTITY);
    return reduce_subgroup(lane < gl_SubgroupID ? row : IDENTITY);
}

uint scan_workgroup(uint value, out uint total) {
    uint inclusive = scan_subgroup(value);
    return combine(scan_rows(inclusive, total), exclude(inclusive, value));
}
#else
const uint ROW = LANES / 2;
shared uint row_values[THREADS], row_totals[THREADS / ROW];

uint scan_workgroup(uint value, out uint total) {
    uint row = ME / ROW, column = ME % ROW, in_row = IDENTITY, before_row = IDENTITY;
    row_values[ME] = value;
    barrier();
    EACH(i, ROW - 1) in_row = combine(in_row, i < column ? row_values[row * ROW + i] : IDENTITY);
    if (column == ROW - 1) row_totals[row] = combine(in_row, value);
    barrier();
    total = IDENTITY;
    EACH(i, THREADS / ROW) {
        if (i == row) before_row = total;
        total = combine(total, row_totals[i]);
    }
    return combine(before_row, in_row);
}
#endif

uint reduce_workgroup(uint value) {
    uint total;
    scan_workgroup(value, total);
    return total;
}
