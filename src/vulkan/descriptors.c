#include "util/lock.h"
#include "util/map.h"
#include "vulkan/device.h"
#include "vulkan/texture.h"

#include <string.h>

enum { KEPT_SUBMISSIONS = 8, MIN_POOL_SETS = 32, MAX_POOL_SETS = 1024, MAX_KEY_WORDS = 3 * MAX_ELEMENTS };

struct entry {
    uint64_t serial; /* of the last submission that used it */
    VkDescriptorSet set;
    struct entry *older, *newer;
    uint64_t key[];
};

struct cache {
    struct map by_key;
    struct entry *oldest, *newest;
    struct arena entries;
    VEC(VkDescriptorPool) pools;
    uint32_t pool_room;
};

struct set_layout {
    struct cache cache;
    uint32_t key_words;
    uint8_t types[MAX_ELEMENTS]; /* a VkDescriptorType for each descriptor */
    struct set_layout *next;
    VkDescriptorSetLayout handle;
    uint32_t binding_count;
    VkDescriptorSetLayoutBinding bindings[];
};

static bool is_buffer(VkDescriptorType type) { return type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER; }

static bool has_bindings(const struct set_layout *layout, const VkDescriptorSetLayoutBinding *bindings,
                         uint32_t count) {
    if (layout->binding_count != count) return false;
    for (const VkDescriptorSetLayoutBinding *a = layout->bindings, *b = bindings; count--; a++, b++)
        if (a->descriptorType != b->descriptorType || a->descriptorCount != b->descriptorCount ||
            a->stageFlags != b->stageFlags)
            return false;
    return true;
}

static VkResult add_layout(struct backend_device *d, const VkDescriptorSetLayoutBinding *bindings, uint32_t count,
                           struct set_layout **out) {
    struct set_layout *layout = mem_alloc(d->heap, 1, sizeof *layout + count * sizeof *bindings);
    if (!layout) return VK_ERROR_OUT_OF_HOST_MEMORY;
    const VkDescriptorSetLayoutCreateInfo info = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = count,
                                                  .pBindings = bindings};
    VkResult result = CREATE(DescriptorSetLayout, d, &info, &layout->handle);
    if (result < 0) {
        mem_free(d->heap, layout);
        return result;
    }
    for (uint32_t i = 0, descriptors = 0; i < count; descriptors += bindings[i++].descriptorCount) {
        layout->bindings[i] = bindings[i];
        memset(layout->types + descriptors, (int)bindings[i].descriptorType, bindings[i].descriptorCount);
        layout->key_words += bindings[i].descriptorCount * (is_buffer(bindings[i].descriptorType) ? 3 : 2);
    }
    layout->binding_count = count;
    layout->next = d->layouts.first;
    *out = d->layouts.first = layout;
    return VK_SUCCESS;
}

VkResult vk_layout_find(struct backend_device *d, const VkDescriptorSetLayoutBinding *bindings, uint32_t count,
                        struct set_plan *plan) {
    monitor_enter(d->layouts.monitor);
    struct set_layout *layout = d->layouts.first;
    while (layout && !has_bindings(layout, bindings, count)) layout = layout->next;
    VkResult result = layout ? VK_SUCCESS : add_layout(d, bindings, count, &layout);
    monitor_leave(d->layouts.monitor);
    plan->layout = layout;
    if (layout) plan->handle = layout->handle;
    return result;
}

static bool is_alike(const struct pipeline_layout *a, const struct pipeline_layout *b) {
    return memcmp((const void *)a->sets, (const void *)b->sets, sizeof a->sets) == 0 &&
           memcmp(&a->push, &b->push, sizeof a->push) == 0;
}

static VkResult find_pipeline_layout(struct backend_device *d, struct pipeline_layout *layout) {
    VEC_EACH(known, d->layouts.of_pipelines) {
        if (!is_alike(known, layout)) continue;
        layout->handle = known->handle;
        return VK_SUCCESS;
    }
    if (!vec_reserve(d->heap, &d->layouts.of_pipelines, 1)) return VK_ERROR_OUT_OF_HOST_MEMORY;
    const VkPipelineLayoutCreateInfo info = {
        TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = layout->sets[SET_TABLE] ? SET_TABLE + 1 : SET_COUNT,
        .pSetLayouts = layout->sets, .pushConstantRangeCount = layout->push.size > 0,
        .pPushConstantRanges = &layout->push};
    TRY(CREATE(PipelineLayout, d, &info, &layout->handle));
    d->layouts.of_pipelines.items[d->layouts.of_pipelines.count++] = *layout;
    return VK_SUCCESS;
}

VkResult vk_pipeline_layout_find(struct backend_device *d, struct pipeline_layout *layout) {
    monitor_enter(d->layouts.monitor);
    const VkResult result = find_pipeline_layout(d, layout);
    monitor_leave(d->layouts.monitor);
    return result;
}

static void empty_cache(struct backend_device *d, struct cache *cache) {
    VEC_EACH(pool, cache->pools) vkDestroyDescriptorPool(d->handle, *pool, NULL);
    vec_free(d->heap, &cache->pools);
    arena_free(d->heap, &cache->entries);
    d->layouts.set_count -= cache->by_key.count;
    map_free(d->heap, &cache->by_key);
    *cache = (struct cache){0};
}

void vk_sets_sweep(struct backend_device *d, uint64_t serial) {
    monitor_enter(d->layouts.monitor);
    for (struct set_layout *layout = d->layouts.first; layout; layout = layout->next)
        if (!layout->cache.newest || layout->cache.newest->serial <= serial) empty_cache(d, &layout->cache);
    monitor_leave(d->layouts.monitor);
}

void vk_layouts_destroy(struct backend_device *d) {
    VEC_EACH(layout, d->layouts.of_pipelines) vkDestroyPipelineLayout(d->handle, layout->handle, NULL);
    vec_free(d->heap, &d->layouts.of_pipelines);
    for (struct set_layout *layout; (layout = d->layouts.first);) {
        d->layouts.first = layout->next;
        empty_cache(d, &layout->cache);
        vkDestroyDescriptorSetLayout(d->handle, layout->handle, NULL);
        mem_free(d->heap, layout);
    }
}

static void unlist(struct cache *cache, const struct entry *entry) {
    *(entry->older ? &entry->older->newer : &cache->oldest) = entry->newer;
    *(entry->newer ? &entry->newer->older : &cache->newest) = entry->older;
}

static void list_as_newest(struct cache *cache, struct entry *entry, uint64_t serial) {
    entry->serial = serial;
    entry->older = cache->newest;
    entry->newer = NULL;
    *(cache->newest ? &cache->newest->newer : &cache->oldest) = entry;
    cache->newest = entry;
}

static VkResult add_pool(struct backend_device *d, struct set_layout *layout) {
    struct cache *cache = &layout->cache;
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

/* An entry that is in no list. */
static VkResult spare_entry(struct backend_device *d, struct set_layout *layout, struct entry **out) {
    struct cache *cache = &layout->cache;
    struct entry *entry = cache->oldest;
    const bool are_scarce = d->paths.maps_sets && d->layouts.set_count > MAX_MAPPED_SETS / 2;
    if (entry && entry->serial <= d->completed && (are_scarce || entry->serial + KEPT_SUBMISSIONS < d->serial)) {
        map_remove(&cache->by_key, hash_words(entry->key, layout->key_words), entry);
        unlist(cache, entry);
        *out = entry;
        return VK_SUCCESS;
    }
    if (!map_reserve(d->heap, &cache->by_key, 1)) return VK_ERROR_OUT_OF_HOST_MEMORY;
    if (!cache->pool_room) TRY(add_pool(d, layout));
    *out = entry = arena_alloc(d->heap, &cache->entries, sizeof *entry + layout->key_words * sizeof *entry->key);
    if (!entry) return VK_ERROR_OUT_OF_HOST_MEMORY;
    const VkDescriptorSetAllocateInfo info = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO),
                                              .descriptorPool = cache->pools.items[cache->pools.count - 1],
                                              .descriptorSetCount = 1, .pSetLayouts = &layout->handle};
    TRY(vkAllocateDescriptorSets(d->handle, &info, &entry->set));
    cache->pool_room--;
    d->layouts.set_count++;
    return VK_SUCCESS;
}

static void write_set(struct backend_device *d, const struct set_plan *plan, const struct cmd *const *bound,
                      const struct entry *entry) {
    const struct set_layout *layout = plan->layout;
    VkDescriptorBufferInfo buffers[MAX_ELEMENTS];
    VkDescriptorImageInfo images[MAX_ELEMENTS];
    VkWriteDescriptorSet writes[MAX_ELEMENTS];
    const uint64_t *key = entry->key;
    for (uint32_t i = 0; i < plan->count; i++) {
        const struct cmd *cmd = bound[plan->elements[i]];
        if (is_buffer(layout->types[i])) {
            buffers[i] = (VkDescriptorBufferInfo){cmd->range.buffer->handle, key[1], key[2]};
            key += 3;
        } else {
            images[i] = (VkDescriptorImageInfo){.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
            if (cmd->texture.view) images[i].imageView = cmd->texture.view->handle;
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

static NOINLINE VkResult add_set(struct backend_device *d, const struct set_plan *plan, const struct cmd *const *bound,
                                 const uint64_t *key, VkDescriptorSet *set) {
    struct set_layout *layout = plan->layout;
    struct entry *entry;
    TRY(spare_entry(d, layout, &entry));
    memcpy(entry->key, key, layout->key_words * sizeof *key);
    write_set(d, plan, bound, entry);
    map_add(&layout->cache.by_key, (struct map_entry){hash_words(key, layout->key_words), .pointer = entry});
    list_as_newest(&layout->cache, entry, d->serial);
    *set = entry->set;
    return VK_SUCCESS;
}

/* Returns the key's length. A dynamic offset has 32 bits, so what lies above them stays in the descriptor. */
static uint32_t make_key(const struct set_plan *plan, const struct cmd *const *bound, uint64_t *key,
                         uint32_t *offsets) {
    uint32_t words = 0;
    for (uint32_t i = 0; i < plan->count; i++) {
        const struct cmd *cmd = bound[plan->elements[i]];
        const VkDescriptorType type = plan->layout->types[i];
        if (is_buffer(type)) {
            uint64_t offset = cmd->range.buffer->offset + cmd->range.offset;
            if (type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC) offset -= offsets[i] = offset & MAX_DYNAMIC_OFFSET;
            key[words++] = cmd->range.buffer->id;
            key[words++] = offset;
            key[words++] = cmd->range.size;
        } else {
            key[words++] = cmd->texture.view ? cmd->texture.view->id : 0;
            key[words++] = cmd->texture.sampler ? cmd->texture.sampler->id : 0;
        }
    }
    return words;
}

static bool has_key(const struct entry *entry, const uint64_t *key, uint32_t words) {
    for (uint32_t i = 0; i < words; i++)
        if (entry->key[i] != key[i]) return false;
    return true;
}

static struct entry *look_up(const struct cache *cache, const uint64_t *key, uint32_t words) {
    const uint64_t hash = hash_words(key, words);
    MAP_MATCHES(match, &cache->by_key, hash)
        if (has_key(match->pointer, key, words)) return match->pointer;
    return NULL;
}

VkResult vk_set_find(struct backend_device *d, const struct set_plan *plan, const struct cmd *const *bound,
                     VkDescriptorSet *set, uint32_t *offsets) {
    struct cache *cache = &plan->layout->cache;
    uint64_t key[MAX_KEY_WORDS];
    const uint32_t words = make_key(plan, bound, key, offsets);
    /* Where a frame binds in the same order as the last, the oldest is the one, and is already in the CPU's cache. */
    struct entry *entry = cache->oldest;
    if (entry && !has_key(entry, key, words)) entry = look_up(cache, key, words);
    if (UNLIKELY(!entry)) return add_set(d, plan, bound, key, set);
    if (entry->serial != d->serial) {
        unlist(cache, entry);
        list_as_newest(cache, entry, d->serial);
    }
    *set = entry->set;
    return VK_SUCCESS;
}
