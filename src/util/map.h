/* The hash map: from 64-bit keys to pointers or numbers, other than NULL and 0. A key may have several entries, so it
 * can be the hash of something longer, which the caller then compares. */
#ifndef PAWL_UTIL_MAP_H
#define PAWL_UTIL_MAP_H

#include "util/hash.h"
#include "util/memory.h"

struct map_entry {
    uint64_t key;
    union {
        void *pointer;
        uintptr_t number;
    };
};

/* Empty when zeroed. It probes linearly, and is at most half full. Any change may move its entries. */
struct map {
    struct map_entry *entries;
    size_t count, capacity;
    uint32_t shift; /* that turns a hash into an index */
};

bool map_reserve(const pawl_allocator *heap, struct map *map, size_t more);
void map_add(struct map *map, struct map_entry entry);               /* into room that was reserved */
void map_remove(struct map *map, uint64_t key, const void *pointer); /* which is there */
void map_free(const pawl_allocator *heap, struct map *map);

static inline size_t map_home(const struct map *map, uint64_t key) {
    return (size_t)(hash_words(&key, 1) >> map->shift);
}

/* The key's next entry after `previous`, or with NULL its first. NULL if there is none. */
static inline const struct map_entry *map_find(const struct map *map, uint64_t key, const struct map_entry *previous) {
    if (!map->entries) return NULL;
    for (size_t at = previous ? (size_t)(previous - map->entries) + 1 : map_home(map, key);; at++) {
        const struct map_entry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->number) return NULL;
        if (entry->key == key) return entry;
    }
}

#define MAP_MATCHES(entry, map, key) \
    for (const struct map_entry *entry = map_find(map, key, NULL); entry; entry = map_find(map, key, entry))

#endif
