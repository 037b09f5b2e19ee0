#include "vulkan/pipeline/table.h"

#include "vulkan/pipeline/layout.h"
#include "vulkan/pipeline/pipeline.h"
#include "vulkan/resource/texture.h"

static void set_entry(struct backend_table *t, const struct table_change *change) {
    const struct buffer_range *range = &change->range;
    const struct backend_view *view = change->view;
    if (t->buffers && range->buffer)
        t->buffers[change->index] =
            (VkDescriptorBufferInfo){range->buffer->handle, range->buffer->offset + range->offset, range->size};
    else if (t->buffers) t->buffers[change->index] = (VkDescriptorBufferInfo){.range = VK_WHOLE_SIZE};
    else
        t->images[change->index] = (VkDescriptorImageInfo){
            change->sampler ? change->sampler->handle : t->empty_sampler, view ? view->handle : VK_NULL_HANDLE,
            view ? view->texture->layout_in[ROLE_SHADER] : VK_IMAGE_LAYOUT_GENERAL};
}

static void write_entries(struct backend_device *d, const struct backend_table *t, VkDescriptorSet set, uint32_t first,
                          uint32_t count) {
    const VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET),
                                        .dstSet = set,
                                        .dstBinding = SPIRV_TABLE_ENTRIES,
                                        .dstArrayElement = first,
                                        .descriptorCount = count,
                                        .descriptorType = t->type,
                                        .pImageInfo = t->images ? t->images + first : NULL,
                                        .pBufferInfo = t->buffers ? t->buffers + first : NULL};
    d->vk.UpdateDescriptorSets(d->handle, 1, &write, 0, NULL);
}

/* It has the latest entries, and becomes the current one. */
static VkResult add_version(struct backend_device *d, struct backend_table *t) {
    if (t->version_count == COUNT(t->versions)) return VK_ERROR_TOO_MANY_OBJECTS;
    struct table_version *v = &t->versions[t->version_count];
    const uint32_t descriptors = t->count + 1;
    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1}, {t->type, descriptors}};
    const VkDescriptorPoolCreateInfo pool = {TYPE(DESCRIPTOR_POOL_CREATE_INFO),
                                             .flags = VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT, .maxSets = 1,
                                             .poolSizeCount = COUNT(sizes), .pPoolSizes = sizes};
    TRY(CREATE(DescriptorPool, d, &pool, &v->pool));
    t->current = t->version_count++;
    const VkDescriptorSetVariableDescriptorCountAllocateInfo length = {
        TYPE(DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO), .descriptorSetCount = 1,
        .pDescriptorCounts = &descriptors};
    const VkDescriptorSetAllocateInfo set = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO), .pNext = &length,
                                             .descriptorPool = v->pool, .descriptorSetCount = 1,
                                             .pSetLayouts = &t->layout};
    TRY(d->vk.AllocateDescriptorSets(d->handle, &set, &v->set));
    const VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET),
                                        .dstSet = v->set,
                                        .dstBinding = SPIRV_TABLE_LENGTH,
                                        .descriptorCount = 1,
                                        .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                        .pBufferInfo = &(VkDescriptorBufferInfo){t->length->handle, 0, VK_WHOLE_SIZE}};
    d->vk.UpdateDescriptorSets(d->handle, 1, &write, 0, NULL);
    write_entries(d, t, v->set, 0, descriptors);
    return VK_SUCCESS;
}

static VkResult build(struct backend_device *d, const struct table_info *info, struct backend_table *t) {
    enum { LENGTH_BYTES = 16 };
    t->type = vk_descriptor_types[info->resource];
    t->count = info->count;
    if (info->empty_sampler) t->empty_sampler = info->empty_sampler->handle;
    if (info->resource == SPIRV_STORAGE_BUFFER) t->buffers = mem_alloc(d->heap, t->count + 1, sizeof *t->buffers);
    else t->images = mem_alloc(d->heap, t->count + 1, sizeof *t->images);
    t->missed_by = mem_alloc(d->heap, t->count, sizeof *t->missed_by);
    if (!t->missed_by || (!t->buffers && !t->images)) return VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i <= t->count; i++) set_entry(t, &(struct table_change){.index = i});

    const struct buffer_info length = {.size = LENGTH_BYTES, .usage = PAWL_BUFFER_UNIFORM, .memory = MEMORY_STREAM};
    TRY(vk_buffer_create_whole(d, &length, &t->length));
    memcpy(t->length->bytes, &t->count, sizeof t->count);
    TRY(vk_table_layout_find(d, t->type, &t->layout));
    return add_version(d, t);
}

pawl_status vk_table_create(struct backend_device *d, const struct table_info *info, struct backend_table **table,
                            struct failure *failure) {
    struct backend_table *t = mem_alloc(d->heap, 1, sizeof *t);
    const VkResult result = t ? build(d, info, t) : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result < 0) {
        if (t) vk_table_destroy(d, t);
        return vk_fail(failure, result, "make a table");
    }
    *table = t;
    return PAWL_OK;
}

void vk_table_destroy(struct backend_device *d, struct backend_table *t) {
    for (uint32_t i = 0; i < t->version_count; i++) {
        d->vk.DestroyDescriptorPool(d->handle, t->versions[i].pool, NULL);
        vec_free(d->heap, &t->versions[i].missed);
    }
    if (t->length) vk_buffer_destroy(d, t->length);
    mem_free(d->heap, t->images);
    mem_free(d->heap, t->buffers);
    mem_free(d->heap, t->missed_by);
    mem_free(d->heap, t);
}

static bool note_missed(const struct backend_device *d, struct backend_table *t, uint32_t index) {
    for (uint32_t i = 0; i < t->version_count; i++) {
        if (t->missed_by[index] & bit(i)) continue;
        if (!vec_append(d->heap, &t->versions[i].missed, index)) return false;
        t->missed_by[index] |= bit(i);
    }
    return true;
}

VkResult vk_table_update(struct backend_device *d, const struct cmd *cmd) {
    struct backend_table *t = cmd->update.table;
    for (uint32_t i = 0; i < cmd->index; i++) {
        set_entry(t, &cmd->update.changes[i]);
        if (!note_missed(d, t, cmd->update.changes[i].index)) return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    t->versions[t->current].serial = d->serial - 1;
    uint32_t idle = 0;
    while (idle < t->version_count && t->versions[idle].serial > d->completed) idle++;
    if (idle == t->version_count) return add_version(d, t);
    struct table_version *v = &t->versions[t->current = idle];
    VEC_EACH(index, v->missed) {
        write_entries(d, t, v->set, *index, 1);
        t->missed_by[*index] &= ~bit(idle);
    }
    v->missed.count = 0;
    return VK_SUCCESS;
}
