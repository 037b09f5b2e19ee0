#include "webgpu/device.h"

enum { MAX_GROUPS = 16384, MAX_AGE = 128 /* submissions */ };

struct group {
    WGPUBindGroup handle;
    uint64_t last_use;
    uint32_t count;
    uint64_t words[];
};

WGPUBindGroup groups_find(struct backend_device *d, const struct group_key *key) {
    const uint64_t hash = hash_words(key->words, key->count);
    MAP_MATCHES(entry, &d->groups.by_key, hash) {
        struct group *group = entry->pointer;
        if (group->count != key->count || memcmp(group->words, key->words, key->count * sizeof *key->words) != 0)
            continue;
        group->last_use = d->submitted;
        return group->handle;
    }
    return NULL;
}

static bool mentions(const struct group *group, uint64_t id) {
    for (uint32_t i = 0; id && i < group->count; i++)
        if (group->words[i] == id) return true; /* or an offset happens to equal it, which does no harm */
    return false;
}

/* Drops those last used before a submission, or that refer to `id`. An encoder keeps the groups that it was given. */
static void drop(struct backend_device *d, uint64_t used_before, uint64_t id) {
    struct map *map = &d->groups.by_key;
    for (size_t i = 0; map->count && i < map->capacity; i++) {
        /* A removal may move another entry here. */
        for (struct group *group;
             (group = map->entries[i].pointer) && (group->last_use < used_before || mentions(group, id));) {
            map_remove(map, map->entries[i].key, group);
            wgpu.BindGroupRelease(group->handle);
            mem_free(d->heap, group);
        }
    }
}

bool groups_add(struct backend_device *d, const struct group_key *key, WGPUBindGroup handle) {
    if (d->groups.by_key.count == MAX_GROUPS) {
        drop(d, UINT64_MAX, 0);
        d->groups.has_overflowed = true;
    }
    const size_t size = key->count * sizeof *key->words;
    struct group *group =
        map_reserve(d->heap, &d->groups.by_key, 1) ? mem_alloc(d->heap, 1, sizeof *group + size) : NULL;
    if (!group) {
        wgpu.BindGroupRelease(handle);
        return false;
    }
    *group = (struct group){handle, d->submitted, key->count};
    memcpy(group->words, key->words, size);
    map_add(&d->groups.by_key, (struct map_entry){hash_words(key->words, key->count), .pointer = group});
    return true;
}

void groups_forget(struct backend_device *d, uint64_t id) { drop(d, 0, id); }

void groups_age(struct backend_device *d) {
    if (d->submitted % MAX_AGE == 0) drop(d, d->submitted - MAX_AGE, 0);
}

void groups_clear(struct backend_device *d) {
    drop(d, UINT64_MAX, 0);
    map_free(d->heap, &d->groups.by_key);
}
