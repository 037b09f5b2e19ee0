/* The cache of bind groups, which are slow to make. They are found by their contents. */
#ifndef PAWL_WEBGPU_BIND_GROUPS_H
#define PAWL_WEBGPU_BIND_GROUPS_H

#include "util/map.h"
#include "webgpu/runtime.h"

/* The id of the variant, the group's number, and then up to three words for each element. */
enum { MAX_KEY_WORDS = 2 + 3 * SPIRV_MAX_BINDINGS };

struct group_key {
    uint32_t count;
    uint64_t words[MAX_KEY_WORDS];
};

struct groups {
    struct map by_key;
    bool has_overflowed; /* and dropped groups that may still be in use; split.c clears it */
};

/* NULL when there is none. */
WGPUBindGroup groups_find(struct backend_device *d, const struct group_key *key);
/* Takes over `handle`. False when the heap has no room. */
bool groups_add(struct backend_device *d, const struct group_key *key, WGPUBindGroup handle);
/* Drops those that refer to an object. */
void groups_forget(struct backend_device *d, uint64_t id);
/* Now and then drops those that no recent submission used. */
void groups_age(struct backend_device *d);
void groups_clear(struct backend_device *d);

#endif
