#include "util/sort.h"

#include <string.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, FEW = 48 };

static void insertion_sort(struct keyed *entries, size_t count) {
    for (size_t i = 1; i < count; i++) {
        const struct keyed entry = entries[i];
        size_t at = i;
        for (; at && entries[at - 1].key > entry.key; at--) entries[at] = entries[at - 1];
        entries[at] = entry;
    }
}

static void sort_by_digit(struct keyed *to, const struct keyed *from, size_t count, uint32_t shift) {
    size_t starts[DIGITS] = {0};
    for (size_t i = 0; i < count; i++) starts[from[i].key >> shift & (DIGITS - 1)]++;
    for (size_t digit = 0, start = 0; digit < DIGITS; digit++) {
        const size_t length = starts[digit];
        starts[digit] = start;
        start += length;
    }
    for (size_t i = 0; i < count; i++) to[starts[from[i].key >> shift & (DIGITS - 1)]++] = from[i];
}

void sort_keyed(struct keyed *entries, size_t count) {
    if (count <= FEW) {
        insertion_sort(entries, count);
        return;
    }
    uint64_t differing = 0;
    bool sorted = true;
    for (size_t i = 1; i < count; i++) {
        differing |= entries[i].key ^ entries[0].key;
        sorted &= entries[i - 1].key <= entries[i].key;
    }
    if (sorted) return;
    /* Bits that all keys share need no pass. */
    struct keyed *from = entries, *to = entries + count;
    while (differing) {
        const uint32_t shift = lowest_bit(differing);
        sort_by_digit(to, from, count, shift);
        differing &= ~((uint64_t)(DIGITS - 1) << shift);
        struct keyed *done = to;
        to = from;
        from = done;
    }
    if (from != entries) memcpy(entries, from, count * sizeof *entries);
}
