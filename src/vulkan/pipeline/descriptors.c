#include "vulkan/pipeline/descriptors.h"

#include "vulkan/resource/buffer.h"
#include "vulkan/resource/texture.h"

enum { KEPT_SUBMISSIONS = 8, MIN_POOL_SETS = 32, MAX_POOL_SETS = 1024, MAX_KEY_WORDS = 3 * MAX_ELEMENTS };

struct cached_set {
    uint64_t serial; /* of the last submission that used it */
    VkDescriptorSet set;
    struct cached_set *older, *newer;
    uint64_t key[];
};

void vk_set_cache_sweep(struct backend_device *d, struct set_cache *cache, uint64_t serial) {
    if (cache->newest && cache->newest->serial > serial) return;
    VEC_EACH(pool, cache->pools) d->vk.DestroyDescriptorPool(d->handle, *pool, NULL);
    vec_free(d->heap, &cache->pools);
    arena_free(d->heap, &cache->entries);
    d->descriptor_sets -= cache->by_key.count;
    map_free(d->heap, &cache->by_key);
    *cache = (struct set_cache){0};
}

static void unlist(struct set_cache *cache, const struct cached_set *entry) {
    *(entry->older ? &entry->older->newer : &cache->oldest) = entry->newer;
    *(entry->newer ? &entry->newer->older : &cache->newest) = entry->older;
}

static void list_as_newest(struct set_cache *cache, struct cached_set *entry, uint64_t serial) {
    entry->serial = serial;
    entry->older = cache->newest;
    entry->newer = NULL;
    *(cache->newest ? &cache->newest->newer : &cache->oldest) = entry;
    cache->newest = entry;
}

static VkResult add_pool(struct backend_device *d, const struct set_layout *layout, struct set_cache *cache) {
    if (!vec_reserve(d->heap, &cache->pools, 1)) return VK_ERROR_OUT_OF_HOST_MEMORY;
    const uint32_t sets = (uint32_t)MIN(MAX(cache->by_key.count, MIN_POOL_SETS), MAX_POOL_SETS);
    VkDescriptorPoolSize sizes[MAX_ELEMENTS];
    for (uint32_t i = 0; i < layout->binding_count; i++)
        sizes[i] =
            (VkDescriptorPoolSize){layout->bindings[i].descriptorType, layout->bindings[i].descriptorCount * sets};
    const VkDescriptorPoolCreateInfo info = {TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = sets,
                                             .poolSizeCount = layout->binding_count, .pPoolSizes = sizes};
    TRY(CREATE(DescriptorPool, d, &info, &cache->pools.items[cache->pools.count]));
    cache->pools.count++;
    cache->pool_room = sets;
    return VK_SUCCESS;
}

/* Recycles the oldest set if it is idle, or allocates one. It is in neither the map nor the list. */
static VkResult spare_entry(struct backend_device *d, const struct set_layout *layout, struct set_cache *cache,
                            struct cached_set **out) {
    struct cached_set *entry = cache->oldest;
    const bool are_scarce = d->paths.maps_sets && d->descriptor_sets > MAX_MAPPED_SETS / 2;
    if (entry && entry->serial <= d->completed && (are_scarce || entry->serial + KEPT_SUBMISSIONS < d->serial)) {
        map_remove(&cache->by_key, hash_words(entry->key, layout->key_words), entry);
        unlist(cache, entry);
        *out = entry;
        return VK_SUCCESS;
    }
    if (!map_reserve(d->heap, &cache->by_key, 1)) return VK_ERROR_OUT_OF_HOST_MEMORY;
    if (!cache->pool_room) TRY(add_pool(d, layout, cache));
    *out = entry = arena_alloc(d->heap, &cache->entries, sizeof *entry + layout->key_words * sizeof *entry->key);
    if (!entry) return VK_ERROR_OUT_OF_HOST_MEMORY;
    const VkDescriptorSetAllocateInfo info = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO),
                                              .descriptorPool = cache->pools.items[cache->pools.count - 1],
                                              .descriptorSetCount = 1, .pSetLayouts = &layout->handle};
    TRY(d->vk.AllocateDescriptorSets(d->handle, &info, &entry->set));
    cache->pool_room--;
    d->descriptor_sets++;
    return VK_SUCCESS;
}

static void write_set(struct backend_device *d, const struct set_plan *plan, const struct cmd *const *bound,
                      const struct cached_set *entry) {
    const struct set_layout *layout = plan->layout;
    VkDescriptorBufferInfo buffers[MAX_ELEMENTS];
    VkDescriptorImageInfo images[MAX_ELEMENTS];
    VkWriteDescriptorSet writes[MAX_ELEMENTS];
    const uint64_t *key = entry->key;
    for (uint32_t i = 0; i < plan->count; i++) {
        const struct cmd *cmd = bound[plan->elements[i]];
        if (vk_is_buffer_descriptor(layout->types[i])) {
            buffers[i] = key[2] ? (VkDescriptorBufferInfo){cmd->range.buffer->handle, key[1], key[2]}
                                : (VkDescriptorBufferInfo){.range = VK_WHOLE_SIZE};
            key += 3;
        } else {
            images[i] = (VkDescriptorImageInfo){.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
            const struct backend_view *view = cmd->texture.view;
            if (view) images[i].imageView = view->handle;
            if (view && layout->types[i] != VK_DESCRIPTOR_TYPE_STORAGE_IMAGE)
                images[i].imageLayout = view->texture->layout_in[ROLE_SHADER];
            if (cmd->texture.sampler) images[i].sampler = cmd->texture.sampler->handle;
            key += 2;
        }
    }
    for (uint32_t i = 0, first = 0; i < layout->binding_count; first += layout->bindings[i++].descriptorCount)
        writes[i] = (VkWriteDescriptorSet){TYPE(WRITE_DESCRIPTOR_SET),
                                           .dstSet = entry->set,
                                           .dstBinding = i,
                                           .descriptorCount = layout->bindings[i].descriptorCount,
                                           .descriptorType = layout->bindings[i].descriptorType,
                                           .pImageInfo = &images[first],
                                           .pBufferInfo = &buffers[first]};
    d->vk.UpdateDescriptorSets(d->handle, layout->binding_count, writes, 0, NULL);
}

static NOINLINE VkResult add_set(struct backend_device *d, struct set_cache *cache, const struct set_plan *plan,
                                 const struct cmd *const *bound, const uint64_t *key, uint32_t words,
                                 VkDescriptorSet *set) {
    struct cached_set *entry;
    TRY(spare_entry(d, plan->layout, cache, &entry));
    memcpy(entry->key, key, words * sizeof *key);
    write_set(d, plan, bound, entry);
    map_add(&cache->by_key, (struct map_entry){hash_words(key, words), .pointer = entry});
    list_as_newest(cache, entry, d->serial);
    *set = entry->set;
    return VK_SUCCESS;
}

/* Returns the key's length. A dynamic offset has 32 bits, so what lies above them stays in the descriptor. */
static uint32_t make_key(const struct set_plan *plan, const struct cmd *const *bound, uint64_t *key,
                         uint32_t *offsets) {
    const uint8_t *types = plan->layout->types;
    const size_t count = plan->count; /* never 0, since an empty set is not bound */
    uint64_t *word = key;
    size_t i = 0;
    do {
        const struct cmd *cmd = bound[plan->elements[i]];
        if (vk_is_buffer_descriptor(types[i])) {
            uint64_t offset = cmd->range.buffer->offset + cmd->range.offset;
            if (types[i] == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC)
                offset -= offsets[i] = offset & MAX_DYNAMIC_OFFSET;
            *word++ = cmd->range.buffer->id;
            *word++ = offset;
            *word++ = cmd->range.size;
        } else {
            *word++ = cmd->texture.view ? cmd->texture.view->id : 0;
            *word++ = cmd->texture.sampler ? cmd->texture.sampler->id : 0;
        }
    } while (++i < count);
    return (uint32_t)(word - key);
}

/* A key has at least two words, and most have no more. */
static bool has_key(const struct cached_set *entry, const uint64_t *key, uint32_t words) {
    if (entry->key[0] != key[0] || entry->key[1] != key[1]) return false;
    for (size_t i = 2; i < words; i++)
        if (entry->key[i] != key[i]) return false;
    return true;
}

static struct cached_set *look_up(const struct set_cache *cache, const uint64_t *key, uint32_t words) {
    const uint64_t hash = hash_words(key, words);
    MAP_MATCHES(match, &cache->by_key, hash)
        if (has_key(match->pointer, key, words)) return match->pointer;
    return NULL;
}

VkResult vk_set_find(struct backend_device *d, uint32_t piece, const struct set_plan *plan,
                     const struct cmd *const *bound, VkDescriptorSet *set, uint32_t *offsets) {
    struct set_cache *cache = &plan->layout->caches[piece];
    uint64_t key[MAX_KEY_WORDS];
    const uint32_t words = make_key(plan, bound, key, offsets);
    /* Where a frame binds in the same order as the last, the oldest is the one, and is already in the CPU's cache. */
    struct cached_set *entry = cache->oldest;
    if (entry && !has_key(entry, key, words)) entry = look_up(cache, key, words);
    if (UNLIKELY(!entry)) return add_set(d, cache, plan, bound, key, words, set);
    if (entry->serial != d->serial) {
        unlist(cache, entry);
        list_as_newest(cache, entry, d->serial);
    }
    *set = entry->set;
    return VK_SUCCESS;
}
