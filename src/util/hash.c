#include "util/hash.h"

#define XXH_INLINE_ALL
#define XXH_NO_STREAM
#define XXH_NO_XXH3
#include <xxhash.h>

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size) { return XXH64(bytes, size, seed); }
