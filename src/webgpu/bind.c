/* From single binds to bind groups and variants. */
#include "webgpu/replay.h"

enum { ALL_GROUPS = (1 << PORTABLE_GROUPS) - 1 };
enum { LEAST_STORAGE_LIMIT = 128 << 20 }; /* on the bytes of a binding */
enum { MANY_CHANGES = 256 };              /* of a block in one submission, which make a second compilation pay */

void web_unsettle(struct replay *r) {
    r->variant = NULL;
    r->stale = STALE_VARIANT;
}

void web_bind_pipeline(struct replay *r, struct backend_pipeline *p) {
    r->pipeline = p;
    r->unfilterable = 0;
    r->pushed = NULL;
    r->blocks = NULL;
    memset(r->parameters.bound, 0, sizeof r->parameters.bound);
    web_unsettle(r);
}

/* The first bind after the pipeline's is no change, so a block that stays the same for all draws is never chosen. */
static bool changes_often(const struct replay *r, struct shortcut *shortcut) {
    if (r->d->fast_paths == PAWL_FAST_PATHS_FORCED) return true;
    if (shortcut->counted_in != r->submission->serial) shortcut->changes = 0;
    shortcut->counted_in = r->submission->serial;
    return r->variant && ++shortcut->changes == MANY_CHANGES;
}

void web_bind_shortened(struct replay *r, uint32_t element, struct buffer_range range) {
    struct shortcut *shortcut = &r->pipeline->shortcut;
    const struct backend_buffer *b = range.buffer;
    const bool staged = b->memory == MEMORY_STREAM;
    if (shortcut->candidates && staged && changes_often(r, shortcut)) web_pipeline_shorten(r->d, r->pipeline, element);
    if (shortcut->element != bit(element)) return;
    /* A bundle's stream may have given up its bytes. */
    r->pushed = !shortcut->by_instance && b->bytes ? b->bytes + range.offset : NULL;
    r->blocks = shortcut->by_instance && staged && b->size <= LEAST_STORAGE_LIMIT ? b : NULL;
    r->first_word = (uint32_t)(range.offset / 4);
    r->stale |= STALE_VARIANT | STALE_PUSH;
}

void web_leave_shortcut(struct replay *r) {
    r->offsets[r->pipeline->offset_index[lowest_bit(r->pipeline->shortcut.element)]] = r->first_word * 4;
    r->blocks = NULL;
    r->stale |= STALE_VARIANT;
}

static struct backend_buffer *buffer_at(const struct replay *r, uint32_t element) {
    struct backend_buffer *b = r->bound[element].range.buffer;
    return r->pipeline->written & bit(element) ? b : to_read(r, b);
}

static WGPUSampler sampler_at(struct replay *r, const struct binding *b) {
    if (r->bound[b->first].sampler) return r->bound[b->first].sampler->handle;
    if (!r->d->idle_sampler) r->d->idle_sampler = wgpuDeviceCreateSampler(r->d->handle, NULL);
    return r->d->idle_sampler;
}

static COLD WGPUBindGroup create_group(struct replay *r, uint32_t group, const struct group_key *key) {
    WGPUBindGroupEntry entries[3 * SPIRV_MAX_BINDINGS];
    size_t count = 0;
    for (uint64_t rest = r->pipeline->members[group]; rest; rest &= rest - 1) {
        const struct binding *b = &r->pipeline->info->bindings[lowest_bit(rest)];
        const struct bound *bound = &r->bound[b->first];
        WGPUBindGroupEntry *entry = &entries[count++];
        *entry = (WGPUBindGroupEntry){.binding = portable_binding(b->first)};
        if (group == PORTABLE_BUFFERS) {
            entry->buffer = buffer_at(r, b->first)->handle;
            entry->offset = bound->range.offset;
            entry->size = b->is.resource == SPIRV_UNIFORM_BUFFER ? align_up(b->is.size, 16) : bound->range.size;
        } else if (b->is.resource == SPIRV_SAMPLER) {
            entry->sampler = sampler_at(r, b);
        } else {
            entry->textureView = bound->view->handle;
        }
        if (found_by_instance(r->pipeline, r->variant) & bit(b->first))
            entries[count++] = (WGPUBindGroupEntry){
                .binding = entry->binding + 1, .buffer = entry->buffer, .size = bound->range.buffer->size};
        if (b->is.counts_layers)
            entries[count++] = (WGPUBindGroupEntry){.binding = entry->binding + PORTABLE_LAYER_COUNTS,
                                                    .buffer = web_layer_count(r->d, bound->view),
                                                    .size = LAYER_COUNT_SIZE};
        if (b->is.resource == SPIRV_TEXTURE_SAMPLER)
            entries[count++] = (WGPUBindGroupEntry){.binding = entry->binding + 1, .sampler = sampler_at(r, b)};
    }
    WGPUBindGroup made = wgpuDeviceCreateBindGroup(
        r->d->handle, &(WGPUBindGroupDescriptor){
                          .layout = r->variant->layout->groups[group].handle, .entryCount = count, .entries = entries});
    for (size_t i = 0; i < count; i++)
        if (entries[i].binding >= PORTABLE_LAYER_COUNTS) wgpuBufferRelease(entries[i].buffer);
    return groups_add(r->d, key, made) ? made : NULL;
}

static WGPUBindGroup find_group(struct replay *r, uint32_t group) {
    struct group_key key;
    uint64_t *word = key.words;
    *word++ = r->variant->layout->groups[group].id;
    for (uint64_t rest = r->pipeline->members[group]; rest; rest &= rest - 1) {
        const struct bound *bound = &r->bound[lowest_bit(rest)];
        if (group == PORTABLE_BUFFERS) {
            if (!r->pushed || r->pipeline->shortcut.element != bit(lowest_bit(rest)))
                web_buffer_send(r->d, bound->range.buffer);
            *word++ = buffer_at(r, lowest_bit(rest))->id;
            *word++ = bound->range.offset;
            *word++ = bound->range.size;
        } else {
            *word++ = bound->view ? bound->view->id : 0;
            *word++ = bound->sampler ? bound->sampler->id : 0;
        }
    }
    key.count = (uint32_t)(word - key.words);
    WGPUBindGroup found = groups_find(r->d, &key);
    return LIKELY(found) ? found : create_group(r, group, &key);
}

static bool set_variant(struct replay *r) {
    const struct variant *v = web_variant(r->d, r->pipeline, r->unfilterable,
                                          r->pipeline->strip ? r->index_type : PAWL_INDEX_16, r->pushed || r->blocks);
    if (!v || v == r->variant) return v;
    r->variant = v;
    r->stale |= ALL_GROUPS * (STALE_CONTENTS | STALE_GROUP) | (v->is_short ? STALE_PUSH : 0);
    if (v->render) ENCODE(r, SetPipeline, v->render);
    else wgpuComputePassEncoderSetPipeline(r->compute, v->compute);
    return true;
}

bool web_settle(struct replay *r) {
    if (r->stale & STALE_VARIANT && !set_variant(r)) return false;
    const uint32_t stale = r->stale;
    if (stale & STALE_PUSH && r->pushed) web_push(r);
    for (uint32_t group = 0; group < r->pipeline->group_count; group++) {
        if (!(stale & (uint32_t)STALE_GROUP << group)) continue;
        if (stale & (uint32_t)STALE_CONTENTS << group || r->drops[group] != r->d->groups.drops) {
            if (!(r->groups[group] = find_group(r, group))) return false;
            if (UNLIKELY(r->bundling) && !web_bundling_holds(r, r->groups[group])) return false;
            r->drops[group] = r->d->groups.drops;
        }
        const size_t offsets = group == PORTABLE_BUFFERS ? r->pipeline->offset_count : 0;
        if (r->render) ENCODE(r, SetBindGroup, group, r->groups[group], offsets, r->offsets);
        else wgpuComputePassEncoderSetBindGroup(r->compute, group, r->groups[group], offsets, r->offsets);
    }
    r->stale = 0;
    return true;
}
