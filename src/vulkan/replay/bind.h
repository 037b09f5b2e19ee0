/* Deferred binds. A bind command only marks its state stale, and the next draw or dispatch tells the driver. */
#ifndef PAWL_VULKAN_REPLAY_BIND_H
#define PAWL_VULKAN_REPLAY_BIND_H

#include "vulkan/pipeline/table.h"
#include "vulkan/replay/replay.h"

/* The bits of `stale`: one for each set, then these. */
enum {
    STALE_SETS = (1 << SET_COUNT) - 1,
    STALE_PIPELINE = 1 << SET_COUNT,
    STALE_INDICES = STALE_PIPELINE << 1,
    STALE_TABLES = 1 << ANY_TABLE_SET,
    STALE_VERTICES_SHIFT = 8,
};

static inline void vk_bind_pipeline(struct replay *r, struct backend_pipeline *pipeline) {
    r->pipeline = pipeline;
    r->uniforms = VK_NULL_HANDLE;
    r->stale = (r->stale & STALE_INDICES) | STALE_PIPELINE | pipeline->used_sets;
}

/* A block that only moves within its buffer keeps its set. */
static ALWAYS_INLINE void vk_bind_element(struct replay *r, const struct cmd *cmd) {
    const struct element element = r->pipeline->elements[cmd->index];
    if (element.set == SET_UNIFORMS && r->uniforms) {
        const struct buffer_range *was = &r->bound[cmd->index]->range, *is = &cmd->range;
        r->offsets[element.position] = (uint32_t)vk_offset(is);
        if (was->buffer != is->buffer || was->size != is->size || (was->offset | is->offset) > MAX_DYNAMIC_OFFSET)
            r->uniforms = VK_NULL_HANDLE;
    }
    r->bound[cmd->index] = cmd;
    r->stale |= 1u << element.set;
}

/* Binds the sets in the mask, which is not 0, with one call. */
static ALWAYS_INLINE bool vk_bind_sets(struct replay *r, const struct backend_pipeline *p, VkPipelineLayout layout,
                                       const struct cmd *const *bound, uint32_t mask) {
    const bool uniforms = mask & bit(SET_UNIFORMS), others = mask & bit(SET_OTHERS);
    if (uniforms && !r->uniforms &&
        !vk_succeeds(r, vk_set_find(r->device, r->piece, &p->sets[SET_UNIFORMS], bound, &r->uniforms, r->offsets)))
        return false;
    VkDescriptorSet sets[SET_COUNT] = {[SET_UNIFORMS] = r->uniforms};
    if (others &&
        !vk_succeeds(r, vk_set_find(r->device, r->piece, &p->sets[SET_OTHERS], bound, &sets[SET_OTHERS], NULL)))
        return false;
    r->binds++;
    const uint32_t first = uniforms ? SET_UNIFORMS : SET_OTHERS;
    r->vk->CmdBindDescriptorSets(r->commands, p->point, layout, first, (uint32_t)uniforms + others, &sets[first],
                                 uniforms ? p->sets[SET_UNIFORMS].count : 0, r->offsets);
    return true;
}

static inline void vk_bind_tables(struct replay *r) {
    const struct backend_pipeline *p = r->pipeline;
    VkDescriptorSet sets[PAWL_MAX_TABLES];
    for (uint32_t i = 0; i < p->table_count; i++) {
        const struct backend_table *table = r->bound[p->tables[i]]->table;
        sets[i] = table->versions[table->current].set;
    }
    r->vk->CmdBindDescriptorSets(r->commands, p->point, p->layout, SET_COUNT, p->table_count, sets, 0, NULL);
}

/* An empty range may lie at the buffer's end, where Vulkan lets none start. */
static inline uint64_t vk_bound_offset(const struct buffer_range *range) {
    return range->size ? vk_offset(range) : range->buffer->offset;
}

static ALWAYS_INLINE void vk_bind_vertices(struct replay *r, uint32_t mask) {
    for (; mask; mask &= mask - 1) {
        const struct cmd *cmd = r->vertices[lowest_bit(mask)];
        r->vk->CmdBindVertexBuffers2(r->commands, cmd->index, 1, &cmd->range.buffer->handle,
                                     &(VkDeviceSize){vk_bound_offset(&cmd->range)}, &cmd->range.size, NULL);
    }
}

#endif
