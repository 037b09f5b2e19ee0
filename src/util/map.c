#include "util/map.h"

static size_t after(const struct map *map, size_t at) { return (at + 1) & (map->capacity - 1); }

bool map_reserve(const pawl_allocator *heap, struct map *map, size_t more) {
    const uint64_t count = add_saturating(map->count, more);
    if (count <= map->capacity / 2) return true;
    if (count >= bit(30)) return false;
    const uint32_t bits = highest_bit(count | 8) + 2;
    struct map grown = {.capacity = (size_t)1 << bits, .shift = 64 - bits};
    grown.entries = mem_alloc(heap, grown.capacity, sizeof *grown.entries);
    if (!grown.entries) return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].number) map_add(&grown, map->entries[i]);
    mem_free(heap, map->entries);
    *map = grown;
    return true;
}

void map_add(struct map *map, struct map_entry entry) {
    size_t at = map_home(map, entry.key);
    while (map->entries[at].number) at = after(map, at);
    map->entries[at] = entry;
    map->count++;
}

/* A search stops at a hole, so each later entry whose search would pass the hole moves into it. */
void map_remove(struct map *map, uint64_t key, const void *pointer) {
    const size_t mask = map->capacity - 1;
    size_t hole = map_home(map, key);
    while (map->entries[hole].pointer != pointer || map->entries[hole].key != key) hole = after(map, hole);
    for (size_t at = after(map, hole); map->entries[at].number; at = after(map, at)) {
        if (((at - map_home(map, map->entries[at].key)) & mask) < ((at - hole) & mask)) continue;
        map->entries[hole] = map->entries[at];
        hole = at;
    }
    map->entries[hole].number = 0;
    map->count--;
}

void map_free(const pawl_allocator *heap, struct map *map) {
    mem_free(heap, map->entries);
    *map = (struct map){0};
}
