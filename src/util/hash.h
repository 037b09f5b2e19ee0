/* A quick hash. It is no defence against someone who wants two inputs to collide. */
#ifndef PAWL_UTIL_HASH_H
#define PAWL_UTIL_HASH_H

#include "util/base.h"

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size);

#endif
