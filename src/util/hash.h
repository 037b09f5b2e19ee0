/* Quick hashes. They are no defence against someone who wants two inputs to collide. */
#ifndef PAWL_UTIL_HASH_H
#define PAWL_UTIL_HASH_H

#include "util/base.h"

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size);

/* For short keys on hot paths. Only the high bits of the result are well mixed. */
static inline uint64_t hash_words(const uint64_t *words, size_t count) {
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) hash = (hash + words[i]) * UINT64_C(0x9e3779b97f4a7c15);
    return hash;
}

#endif
