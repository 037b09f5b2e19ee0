#include "webgpu/device.h"

enum { BUCKET_BITS = 12, MAX_GROUPS = 4 << BUCKET_BITS, MAX_AGE = 128 /* submissions */ };

struct group {
    struct group *next;
    WGPUBindGroup handle;
    uint64_t last_use;
    uint32_t count;
    uint64_t words[];
};

static struct group **bucket_of(const struct groups *groups, const struct group_key *key) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < key->count; i++) hash = (hash ^ hash >> 32 ^ key->words[i]) * UINT64_C(0x9e3779b97f4a7c15);
    return &groups->buckets[hash >> (64 - BUCKET_BITS)];
}

WGPUBindGroup groups_find(struct backend_device *d, const struct group_key *key) {
    for (struct group *group = d->groups.buckets ? *bucket_of(&d->groups, key) : NULL; group; group = group->next) {
        /* Keys of one layout have one length, and it comes first. */
        uint32_t same = 0;
        while (same < key->count && group->words[same] == key->words[same]) same++;
        if (same < key->count) continue;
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

/* An encoder keeps the groups that it was given. */
static void drop(struct backend_device *d, uint64_t used_before, uint64_t id) {
    for (size_t i = 0; d->groups.count && i < bit(BUCKET_BITS); i++) {
        for (struct group **link = &d->groups.buckets[i]; *link;) {
            struct group *group = *link;
            if (group->last_use >= used_before && !mentions(group, id)) {
                link = &group->next;
                continue;
            }
            *link = group->next;
            d->groups.count--;
            d->groups.drops++;
            wgpuBindGroupRelease(group->handle);
            mem_free(d->heap, group);
        }
    }
}

bool groups_add(struct backend_device *d, const struct group_key *key, WGPUBindGroup handle) {
    if (d->groups.count == MAX_GROUPS) {
        drop(d, UINT64_MAX, 0);
        d->groups.has_overflowed = true;
    }
    if (!d->groups.buckets)
        d->groups.buckets = (struct group **)mem_alloc(d->heap, 1 << BUCKET_BITS, sizeof(struct group *));
    const size_t size = key->count * sizeof *key->words;
    struct group *group = d->groups.buckets ? mem_alloc(d->heap, 1, sizeof *group + size) : NULL;
    if (!group) {
        wgpuBindGroupRelease(handle);
        return false;
    }
    struct group **bucket = bucket_of(&d->groups, key);
    *group = (struct group){*bucket, handle, d->submitted, key->count};
    memcpy(group->words, key->words, size);
    *bucket = group;
    d->groups.count++;
    return true;
}

void groups_forget(struct backend_device *d, uint64_t id) { drop(d, 0, id); }

void groups_age(struct backend_device *d) {
    if (d->submitted % MAX_AGE == 0) drop(d, d->submitted - MAX_AGE, 0);
}

void groups_clear(struct backend_device *d) {
    drop(d, UINT64_MAX, 0);
    mem_free(d->heap, (void *)d->groups.buckets);
    d->groups.buckets = NULL;
}
