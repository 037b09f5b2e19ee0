#include "webgpu/bind.h"

#include "webgpu/bundle.h"
#include "webgpu/pipeline.h"
#include "webgpu/scratch.h"

enum { ALL_GROUPS = (1 << WEBGPU_GROUPS) - 1 };

void web_invalidate_bindings(struct replay *r) {
    r->variant = NULL;
    memset(r->parameters.bound, 0, sizeof r->parameters.bound);
    r->stale = STALE_VARIANT;
}

void web_bind_pipeline(struct replay *r, struct backend_pipeline *p) {
    r->pipeline = p;
    r->unfilterable = 0;
    web_invalidate_bindings(r);
}

void web_bind_buffer(struct replay *r, uint32_t element, struct buffer_range range) {
    if (r->pipeline->dynamic & bit(element)) {
        r->offsets[r->pipeline->offset_index[element]] = range.offset & INT32_MAX;
        range.offset &= ~(uint64_t)INT32_MAX;
    }
    r->bound[element].range = range;
    r->stale |= STALE_GROUP << WEBGPU_BUFFERS;
}

void web_bind_texture(struct replay *r, const struct cmd *cmd) {
    const struct backend_view *view = r->bound[cmd->index].view = cmd->texture.view;
    r->bound[cmd->index].sampler = r->pipeline->sampling & bit(cmd->index) ? cmd->texture.sampler : NULL;
    r->stale |= STALE_GROUP << WEBGPU_TEXTURES;
    const uint64_t element = r->pipeline->filtering & bit(cmd->index);
    if (LIKELY(!element || view->unfilterable == ((r->unfilterable & element) != 0))) return;
    r->unfilterable ^= element;
    r->stale |= STALE_VARIANT;
}

static struct backend_buffer *buffer_at(const struct replay *r, uint32_t element) {
    struct backend_buffer *b = r->bound[element].range.buffer;
    return r->pipeline->written & bit(element) ? b : to_read(r, b);
}

static WGPUSampler sampler_at(struct replay *r, const struct binding *b) {
    if (r->bound[b->first].sampler) return r->bound[b->first].sampler->handle;
    if (!r->d->dummy_sampler) r->d->dummy_sampler = wgpu.DeviceCreateSampler(r->d->handle, NULL);
    return r->d->dummy_sampler;
}

static COLD WGPUBindGroup create_group(struct replay *r, uint32_t group, const struct group_key *key) {
    WGPUBindGroupEntry entries[3 * SPIRV_MAX_BINDINGS];
    size_t count = 0;
    for (uint64_t rest = r->pipeline->members[group]; rest; rest &= rest - 1) {
        const struct binding *b = &r->pipeline->info->bindings[lowest_bit(rest)];
        const union bound *bound = &r->bound[b->first];
        WGPUBindGroupEntry *entry = &entries[count++];
        *entry = (WGPUBindGroupEntry){.binding = webgpu_binding(b->first)};
        if (group == WEBGPU_BUFFERS) {
            entry->buffer = buffer_at(r, b->first)->handle;
            entry->offset = bound->range.offset;
            entry->size = b->is.resource == SPIRV_UNIFORM_BUFFER ? align_up(b->is.size, 16) : bound->range.size;
        } else if (b->is.resource == SPIRV_SAMPLER) {
            entry->sampler = sampler_at(r, b);
        } else {
            entry->textureView = bound->view->handle;
        }
        if (b->is.counts_layers)
            entries[count++] = (WGPUBindGroupEntry){.binding = entry->binding + WEBGPU_LAYER_COUNTS,
                                                    .buffer = web_layer_count(r->d, bound->view),
                                                    .size = LAYER_COUNT_SIZE};
        if (b->is.resource == SPIRV_TEXTURE_SAMPLER)
            entries[count++] = (WGPUBindGroupEntry){.binding = entry->binding + 1, .sampler = sampler_at(r, b)};
    }
    WGPUBindGroup made = wgpu.DeviceCreateBindGroup(
        r->d->handle, &(WGPUBindGroupDescriptor){
                          .layout = r->variant->group_layouts[group], .entryCount = count, .entries = entries});
    for (size_t i = 0; i < count; i++)
        if (entries[i].binding >= WEBGPU_LAYER_COUNTS) wgpu.BufferRelease(entries[i].buffer);
    return groups_add(r->d, key, made) ? made : NULL;
}

static WGPUBindGroup find_group(struct replay *r, uint32_t group) {
    struct group_key key;
    uint64_t *word = key.words;
    *word++ = r->variant->id;
    *word++ = group;
    for (uint64_t rest = r->pipeline->members[group]; rest; rest &= rest - 1) {
        const union bound *bound = &r->bound[lowest_bit(rest)];
        if (group == WEBGPU_BUFFERS) {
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
    const struct variant *v = web_variant(r->d, r->pipeline, r->unfilterable);
    if (!v) return false;
    if (v != r->variant) r->stale |= ALL_GROUPS * STALE_GROUP;
    r->variant = v;
    if (r->render) ENCODE(r, SetPipeline, v->render[r->pipeline->strip ? r->index_type : PAWL_INDEX_16]);
    else wgpu.ComputePassEncoderSetPipeline(r->compute, v->compute);
    return true;
}

bool web_flush_bindings(struct replay *r) {
    if (r->stale & STALE_VARIANT && !set_variant(r)) return false;
    for (uint32_t group = 0; group < r->pipeline->group_count; group++) {
        if (!(r->stale & (uint32_t)STALE_GROUP << group)) continue;
        WGPUBindGroup found = find_group(r, group);
        if (!found || (r->bundling && !web_bundle_hold(r, found))) return false;
        const size_t offsets = group == WEBGPU_BUFFERS ? r->pipeline->offset_count : 0;
        r->binds++;
        if (r->render) ENCODE(r, SetBindGroup, group, found, offsets, r->offsets);
        else wgpu.ComputePassEncoderSetBindGroup(r->compute, group, found, offsets, r->offsets);
    }
    r->stale = 0;
    return true;
}
