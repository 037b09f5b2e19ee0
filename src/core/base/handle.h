/* An id is a device's index in the registry, a type, a generation and an index into that type's pool. */
#ifndef PAWL_CORE_HANDLE_H
#define PAWL_CORE_HANDLE_H

#include "util/base.h"

#include <pawl/device.h>

enum type {
    TYPE_NONE,
    /* Those with a pool, each before the ones that it may hold. */
    TYPE_CUSTOM,
    TYPE_FRAME,
    TYPE_WATCH,
    TYPE_TICKET,
    TYPE_RING,
    TYPE_SURFACE,
    TYPE_BUNDLE,
    TYPE_TABLE,
    TYPE_PIPELINE,
    TYPE_SHADER,
    TYPE_SAMPLER,
    TYPE_TIMELINE,
    TYPE_TEXTURE,
    TYPE_BUFFER,
    POOL_COUNT,
    TYPE_DEVICE = POOL_COUNT,
    TYPE_BORROWED_DEVICE,
    TYPE_PASS,          /* its frame's index, with a generation of its own */
    TYPE_TICKET_BUFFER, /* its ticket's index and generation */
    TYPE_FENCE,         /* a serial, counted from the device's own id */
    TYPE_COUNT
};

enum { INDEX_BITS = 21, GENERATION_BITS = 28, TYPE_BITS = 5 };
enum { TYPE_SHIFT = INDEX_BITS + GENERATION_BITS, DEVICE_SHIFT = TYPE_SHIFT + TYPE_BITS };
_Static_assert(PAWL_MAX_OBJECTS == 1 << INDEX_BITS && PAWL_MAX_DEVICES == 1 << (64 - DEVICE_SHIFT), "ids are full");

/* As a use in a frame. */
static inline bool can_be_listed(enum type type) { return type >= TYPE_BUNDLE && type != TYPE_SHADER; }

static inline uint32_t id_index(uint64_t id) { return (uint32_t)(id & (bit(INDEX_BITS) - 1)); }
static inline uint32_t id_generation(uint64_t id) { return (uint32_t)(id >> INDEX_BITS & (bit(GENERATION_BITS) - 1)); }
static inline enum type id_type(uint64_t id) { return (enum type)(id >> TYPE_SHIFT & (bit(TYPE_BITS) - 1)); }

static inline uint64_t retype(uint64_t id, enum type type) { return id ^ (uint64_t)(id_type(id) ^ type) << TYPE_SHIFT; }

#endif
