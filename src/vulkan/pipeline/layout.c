#include "vulkan/pipeline/layout.h"

#include "util/lock.h"

#include <pawl/table.h>

struct pipeline_layout {
    struct {
        VkDescriptorSetLayout sets[SET_COUNT + PAWL_MAX_TABLES];
        uint32_t push_stages, push_size;
    } key;
    VkPipelineLayout handle;
};

static VkResult add_set_layout(struct backend_device *d, uint64_t hash, const VkDescriptorSetLayoutBinding *bindings,
                               uint32_t count, struct set_layout **out) {
    if (!map_reserve(d->heap, &d->layouts->of_sets, 1)) return VK_ERROR_OUT_OF_HOST_MEMORY;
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
        layout->key_words +=
            bindings[i].descriptorCount * (vk_is_buffer_descriptor(bindings[i].descriptorType) ? 3 : 2);
    }
    layout->binding_count = count;
    map_add(&d->layouts->of_sets, (struct map_entry){hash, .pointer = layout});
    *out = layout;
    return VK_SUCCESS;
}

VkResult vk_set_layout_find(struct backend_device *d, const VkDescriptorSetLayoutBinding *bindings, uint32_t count,
                            struct set_layout **layout) {
    const uint64_t hash = hash_bytes(0, bindings, count * sizeof *bindings);
    *layout = NULL;
    monitor_enter(d->layouts->monitor);
    MAP_MATCHES(entry, &d->layouts->of_sets, hash) {
        struct set_layout *known = entry->pointer;
        if (known->binding_count == count && memcmp(known->bindings, bindings, count * sizeof *bindings) == 0)
            *layout = known;
    }
    const VkResult result = *layout ? VK_SUCCESS : add_set_layout(d, hash, bindings, count, layout);
    monitor_leave(d->layouts->monitor);
    return result;
}

/* NVIDIA's driver is slow to make a pipeline layout. */
static VkResult find_pipeline_layout(struct backend_device *d, struct pipeline_layout *wanted,
                                     const VkPipelineLayoutCreateInfo *info) {
    const uint64_t hash = hash_bytes(0, &wanted->key, sizeof wanted->key);
    MAP_MATCHES(entry, &d->layouts->of_pipelines, hash) {
        const struct pipeline_layout *known = entry->pointer;
        wanted->handle = known->handle;
        if (memcmp(&known->key, &wanted->key, sizeof wanted->key) == 0) return VK_SUCCESS;
    }
    if (!map_reserve(d->heap, &d->layouts->of_pipelines, 1)) return VK_ERROR_OUT_OF_HOST_MEMORY;
    TRY(CREATE(PipelineLayout, d, info, &wanted->handle));
    void *kept = mem_copy(d->heap, wanted, sizeof *wanted);
    if (kept) map_add(&d->layouts->of_pipelines, (struct map_entry){hash, .pointer = kept});
    else d->vk.DestroyPipelineLayout(d->handle, wanted->handle, NULL);
    return kept ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

VkResult vk_pipeline_layout_find(struct backend_device *d, const struct set_plan sets[SET_COUNT],
                                 VkDescriptorSetLayout bindless, VkPushConstantRange push, VkPipelineLayout *layout) {
    struct pipeline_layout wanted = {
        .key = {{sets[0].layout->handle, sets[1].layout->handle, bindless}, push.stageFlags, push.size}};
    const VkPipelineLayoutCreateInfo info = {
        TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = bindless ? SET_BINDLESS + 1 : SET_COUNT,
        .pSetLayouts = wanted.key.sets, .pushConstantRangeCount = push.size > 0, .pPushConstantRanges = &push};
    monitor_enter(d->layouts->monitor);
    const VkResult result = find_pipeline_layout(d, &wanted, &info);
    monitor_leave(d->layouts->monitor);
    *layout = wanted.handle;
    return result;
}

VkResult vk_table_layout_find(struct backend_device *d, VkDescriptorType type, VkDescriptorSetLayout *layout) {
    const VkShaderStageFlags stages =
        VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT;
    const VkDescriptorSetLayoutBinding bindings[] = {
        {SPIRV_TABLE_LENGTH, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, stages, NULL},
        {SPIRV_TABLE_ENTRIES, type, PAWL_MAX_TABLE_ENTRIES + 1, stages, NULL}};
    /* No set is written once it is bound, but only such sets may be this large. */
    const VkDescriptorBindingFlags flags[] = {0, VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT |
                                                     VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT |
                                                     VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT};
    const VkDescriptorSetLayoutBindingFlagsCreateInfo binding_flags = {
        TYPE(DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO), .bindingCount = COUNT(flags), .pBindingFlags = flags};
    const VkDescriptorSetLayoutCreateInfo info = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .pNext = &binding_flags,
                                                  .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT,
                                                  .bindingCount = COUNT(bindings), .pBindings = bindings};
    VkDescriptorSetLayout *kept = &d->layouts->of_tables[type];
    monitor_enter(d->layouts->monitor);
    const VkResult result = *kept ? VK_SUCCESS : CREATE(DescriptorSetLayout, d, &info, kept);
    *layout = *kept;
    monitor_leave(d->layouts->monitor);
    return result;
}

VkResult vk_layout_with_tables(struct backend_device *d, const struct set_plan sets[SET_COUNT],
                               const VkDescriptorType *tables, uint32_t count, VkPipelineLayout *layout) {
    struct pipeline_layout wanted = {.key.sets = {sets[0].layout->handle, sets[1].layout->handle}};
    for (uint32_t i = 0; i < count; i++) TRY(vk_table_layout_find(d, tables[i], &wanted.key.sets[SET_COUNT + i]));
    const VkPipelineLayoutCreateInfo info = {TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = SET_COUNT + count,
                                             .pSetLayouts = wanted.key.sets};
    monitor_enter(d->layouts->monitor);
    const VkResult result = find_pipeline_layout(d, &wanted, &info);
    monitor_leave(d->layouts->monitor);
    *layout = wanted.handle;
    return result;
}

void vk_sets_sweep(struct backend_device *d, uint64_t serial) {
    monitor_enter(d->layouts->monitor);
    for (size_t i = 0; i < d->layouts->of_sets.capacity; i++) {
        struct set_layout *layout = d->layouts->of_sets.entries[i].pointer;
        for (size_t piece = 0; layout && piece < MAX_PIECES; piece++)
            vk_set_cache_sweep(d, &layout->caches[piece], serial);
    }
    monitor_leave(d->layouts->monitor);
}

void vk_layouts_destroy(struct backend_device *d) {
    vk_sets_sweep(d, UINT64_MAX);
    for (size_t i = 0; i < d->layouts->of_pipelines.capacity; i++) {
        struct pipeline_layout *layout = d->layouts->of_pipelines.entries[i].pointer;
        if (layout) d->vk.DestroyPipelineLayout(d->handle, layout->handle, NULL);
        mem_free(d->heap, layout);
    }
    for (size_t i = 0; i < d->layouts->of_sets.capacity; i++) {
        struct set_layout *layout = d->layouts->of_sets.entries[i].pointer;
        if (layout) d->vk.DestroyDescriptorSetLayout(d->handle, layout->handle, NULL);
        mem_free(d->heap, layout);
    }
    for (size_t i = 0; i < COUNT(d->layouts->of_tables); i++)
        d->vk.DestroyDescriptorSetLayout(d->handle, d->layouts->of_tables[i], NULL);
    map_free(d->heap, &d->layouts->of_pipelines);
    map_free(d->heap, &d->layouts->of_sets);
}
