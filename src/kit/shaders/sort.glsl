// A sort takes four steps of 8 bits, lowest first. In each, sort_count.comp counts the digits of every tile,
// sort_offsets.comp turns the counts into places, and sort_scatter.comp moves the keys. No workgroup waits for another.
const uint RADIX = 256;
const uint DIGITS = (RADIX + THREADS - 1) / THREADS; // of each invocation, where a workgroup shares them out

#define EACH_DIGIT(i) if (ME * DIGITS < RADIX) EACH(i, DIGITS)

// In the table, each group has two words for each digit. The first is how many of its keys have that digit, and later
// where they go; the second, how many have a lower one.
uint group_entry(uint group, uint digit) { return (group * RADIX + digit) * 2; }
// Then each tile has one: how many keys of its group's earlier tiles have that digit.
uint tile_entry(uint tile, uint digit) { return (job.groups * 2 + tile) * RADIX + digit; }

uint digit_of(uint key) { return (key ^ (int(key) < 0 ? FLIP_NEGATIVE : FLIP)) >> 8 * job.step & 255; }

// The key that sorts last. It stands for those past the count.
uint last_key() { return int(~FLIP) < 0 ? ~FLIP_NEGATIVE : ~FLIP; }
