#version 450
// Sorts a tile by one digit in shared memory, and writes each digit's keys as a run. A team of LANES invocations ranks
// its part of the tile, LANES keys at a time. With SUBGROUPS a team is a subgroup.
#include "job.glsl"
#include "sort.glsl"
#include "combine.glsl"

SLOT(2) readonly buffer Keys { uint keys[]; };
SLOT(3) restrict writeonly buffer SortedKeys { uint sorted_keys[]; };
SLOT(4) readonly buffer Table { uint table[]; };
#ifdef PAIRS
SLOT(6) readonly buffer Values { uint values[]; };
SLOT(7) restrict writeonly buffer SortedValues { uint sorted_values[]; };
#endif

const uint TEAMS = THREADS / LANES;
#define TEAM (ME / LANES)
#define LANE (ME % LANES)

// First each team's count of each digit, and without SUBGROUPS a mask of lanes for each. Then the keys; then the values.
#ifdef SUBGROUPS
const uint RANKING_WORDS = TEAMS * RADIX;
#else
const uint RANKING_WORDS = 2 * TEAMS * RADIX;
#endif
shared uint memory[TILE > RANKING_WORDS ? TILE : RANKING_WORDS];
shared uint shifts[RADIX]; // from a place in the tile to that in the result

#ifdef SUBGROUPS
void team_barrier() {
    controlBarrier(gl_ScopeSubgroup, gl_ScopeSubgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
}

// The lanes of the team that have this digit.
uint find_peers(uint digit) {
    uint peers = 0xffffffffu >> (32 - LANES);
    EACH(bit, 8) {
        bool is_set = (digit & 1u << bit) != 0;
        uint votes = subgroupBallot(is_set).x;
        peers &= is_set ? votes : ~votes;
    }
    return peers;
}

void forget_peers(uint digit) {}
#else
void team_barrier() { barrier(); }

uint find_peers(uint digit) {
    atomicOr(memory[(TEAMS + TEAM) * RADIX + digit], 1u << LANE);
    barrier();
    return memory[(TEAMS + TEAM) * RADIX + digit];
}

void forget_peers(uint digit) { memory[(TEAMS + TEAM) * RADIX + digit] = 0; }
#endif

// How many of the team's keys before this one have its digit.
uint rank_in_team(uint digit) {
    uint peers = find_peers(digit), rank = memory[TEAM * RADIX + digit] + bitCount(peers & ((1u << LANE) - 1));
    team_barrier();
    if (peers >> LANE == 1) {
        memory[TEAM * RADIX + digit] = rank + 1;
        forget_peers(digit);
    }
    team_barrier();
    return rank;
}

// Turns the teams' counts into places in the tile, and fills in `shifts`.
void place_digits(uint starts[DIGITS]) {
    uint digit = ME * DIGITS, own = 0, total;
    EACH_DIGIT(i) EACH(team, TEAMS) own += memory[team * RADIX + digit + i];
    uint place = scan_workgroup(own, total);
    EACH_DIGIT(i) {
        shifts[digit + i] = starts[i] - place;
        EACH(team, TEAMS) {
            uint count = memory[team * RADIX + digit + i];
            memory[team * RADIX + digit + i] = place;
            place += count;
        }
    }
}

void scatter_tile(uint tile, uint group, uint count) {
    uint first = tile * TILE + TEAM * LANES * ITEMS + LANE, digit = ME * DIGITS;
    uint held[ITEMS], ranks[ITEMS], places[ITEMS], starts[DIGITS];
    // The branch keeps the loads together, ahead of their first use.
    if ((tile + 1) * TILE <= count) EACH(i, ITEMS) held[i] = keys[first + i * LANES];
    else EACH(i, ITEMS) held[i] = first + i * LANES < count ? keys[first + i * LANES] : last_key();
    EACH_DIGIT(i) starts[i] = table[group_entry(group, digit + i)] + table[tile_entry(tile, digit + i)];
#ifdef PAIRS
    uint carried[ITEMS];
    EACH(i, ITEMS) carried[i] = values[within(first + i * LANES, count)];
#endif

    EACH(i, ITEMS) ranks[i] = rank_in_team(digit_of(held[i]));
    barrier();
    place_digits(starts);
    barrier();
    EACH(i, ITEMS) ranks[i] += memory[TEAM * RADIX + digit_of(held[i])];
    barrier();

    EACH(i, ITEMS) memory[ranks[i]] = held[i];
    barrier();
    EACH(i, ITEMS) {
        uint at = i * THREADS + ME, key = memory[at];
        places[i] = shifts[digit_of(key)] + at;
        if (tile * TILE + at < count) sorted_keys[places[i]] = key;
    }
#ifdef PAIRS
    barrier();
    EACH(i, ITEMS) memory[ranks[i]] = carried[i];
    barrier();
    EACH(i, ITEMS) {
        uint at = i * THREADS + ME;
        if (tile * TILE + at < count) sorted_values[places[i]] = memory[at];
    }
#endif
}

// Neighbouring tiles run at about the same time, so that the ends of their runs meet in the cache. The counts start as
// 0, as all shared memory does in pawl.
void main() {
    uint count = item_count(), tiles = tiles_per_group(count);
#ifdef SUBGROUPS
    uint group = gl_WorkGroupID.y, tile = group * tiles + gl_WorkGroupID.x;
    if (gl_WorkGroupID.x < tiles && tile * TILE < count) scatter_tile(tile, group, count);
#else
    // A browser would not let idle workgroups skip the barriers, so there are few, and each takes several tiles.
    for (uint turn = 0; turn < tiles; turn++) {
        uint tile = turn * job.groups + gl_WorkGroupID.y;
        scatter_tile(tile, tile / tiles, count);
        EACH(i, RANKING_WORDS / THREADS) memory[i * THREADS + ME] = 0; // words that this invocation read last
        barrier();
    }
#endif
}
