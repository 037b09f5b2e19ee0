#include "random.h"

#include <stdlib.h>

/* POSIX fixes jrand48's sequence, so it is the same on every machine. */
static unsigned short state[3];

void random_seed(uint64_t seed) {
    /* Without this, neighbouring seeds would start alike. */
    for (int i = 0; i < 2; i++) seed = (seed ^ seed >> 29) * UINT64_C(0x9e3779b97f4a7c15);
    for (int i = 0; i < 3; i++) state[i] = (unsigned short)(seed >> (16 + 16 * i));
}

uint32_t random_word(void) { return (uint32_t)jrand48(state); }
uint32_t below(uint32_t bound) { return (uint32_t)((uint64_t)random_word() * bound >> 32); }
uint32_t between(uint32_t least, uint32_t most) { return least + below(most - least + 1); }
bool one_in(uint32_t n) { return below(n) == 0; }
float fraction(void) { return (float)below(1 << 24) / (1 << 24); }
