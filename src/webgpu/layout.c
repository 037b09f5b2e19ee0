#include "webgpu/pipeline.h"

WGPUShaderStage web_visibility(const struct binding *b) {
    return (b->stages >> SPIRV_VERTEX & 1 ? WGPUShaderStage_Vertex : 0) |
           (b->stages >> SPIRV_FRAGMENT & 1 ? WGPUShaderStage_Fragment : 0) |
           (b->stages >> SPIRV_COMPUTE & 1 ? WGPUShaderStage_Compute : 0);
}

static WGPUTextureBindingLayout texture_layout(const struct backend_pipeline *p, const struct variant *v,
                                               const struct binding *b) {
    WGPUTextureSampleType type = WGPUTextureSampleType_UnfilterableFloat;
    if (b->is.compares) type = WGPUTextureSampleType_Depth;
    else if (b->is.scalar == SPIRV_SINT) type = WGPUTextureSampleType_Sint;
    else if (b->is.scalar == SPIRV_UINT) type = WGPUTextureSampleType_Uint;
    else if (p->filtering & ~v->unfilterable & bit(b->first)) type = WGPUTextureSampleType_Float;
    return (WGPUTextureBindingLayout){.sampleType = type,
                                      .viewDimension = web_dimension((pawl_texture_kind)b->is.shape),
                                      .multisampled = b->is.multisampled};
}

/* The core has seen to it that a sampler which meets an unfilterable texture does not filter. */
static WGPUSamplerBindingType sampler_type(const struct backend_pipeline *p, const struct variant *v,
                                           const struct binding *b) {
    if (b->is.compares) return WGPUSamplerBindingType_Comparison;
    bool filters = b->is.resource == SPIRV_SAMPLER || (p->filtering & ~v->unfilterable & bit(b->first));
    for (uint32_t i = 0; i < p->info->binding_count; i++) {
        const struct spirv_binding *texture = &p->info->bindings[i].is;
        if (texture->samplers & bit(b->first) && (texture->compares || v->unfilterable & bit(i))) filters = false;
    }
    return filters ? WGPUSamplerBindingType_Filtering : WGPUSamplerBindingType_NonFiltering;
}

static WGPUBindGroupLayoutEntry first_entry(const struct backend_device *d, const struct backend_pipeline *p,
                                            const struct variant *v, const struct binding *b) {
    WGPUBindGroupLayoutEntry entry = {.binding = portable_binding(b->first), .visibility = web_visibility(b)};
    switch (b->is.resource) {
    case SPIRV_UNIFORM_BUFFER:
        entry.buffer = (WGPUBufferBindingLayout){.type = WGPUBufferBindingType_Uniform,
                                                 .hasDynamicOffset = (p->dynamic & bit(b->first)) != 0,
                                                 .minBindingSize = align_up(b->is.size, 16)};
        break;
    case SPIRV_STORAGE_BUFFER:
        entry.buffer = (WGPUBufferBindingLayout){.type = b->is.writes ? WGPUBufferBindingType_Storage
                                                                      : WGPUBufferBindingType_ReadOnlyStorage,
                                                 .minBindingSize = portable_least_size(&b->is)};
        break;
    case SPIRV_SAMPLER: entry.sampler.type = sampler_type(p, v, b); break;
    case SPIRV_STORAGE_TEXTURE:
    case SPIRV_TEXTURE_SAMPLER:
    case SPIRV_TEXTURE:
        if (!b->is.writes) entry.texture = texture_layout(p, v, b);
        else
            entry.storageTexture = (WGPUStorageTextureBindingLayout){
                .access = portable_reads_stores(&b->is, d->extras.reads_stores) ? WGPUStorageTextureAccess_ReadWrite
                                                                                : WGPUStorageTextureAccess_WriteOnly,
                .format = web_format(b->format),
                .viewDimension = web_dimension((pawl_texture_kind)b->is.shape)};
        break;
    }
    return entry;
}

static size_t list_entries(const struct backend_device *d, const struct backend_pipeline *p, const struct variant *v,
                           uint32_t group, WGPUBindGroupLayoutEntry *entries) {
    size_t count = 0;
    for (uint64_t rest = p->members[group]; rest; rest &= rest - 1) {
        const struct binding *b = &p->info->bindings[lowest_bit(rest)];
        entries[count++] = first_entry(d, p, v, b);
        if (found_by_instance(p, v) & bit(b->first))
            entries[count++] = (WGPUBindGroupLayoutEntry){
                .binding = portable_binding(b->first) + 1,
                .visibility = WGPUShaderStage_Vertex,
                .buffer = {.type = WGPUBufferBindingType_ReadOnlyStorage, .minBindingSize = sizeof(uint32_t)}};
        if (b->is.counts_layers)
            entries[count++] = (WGPUBindGroupLayoutEntry){
                .binding = portable_binding(b->first) + PORTABLE_LAYER_COUNTS,
                .visibility = web_visibility(b),
                .buffer = {.type = WGPUBufferBindingType_Uniform, .minBindingSize = LAYER_COUNT_SIZE}};
        if (b->is.resource != SPIRV_TEXTURE_SAMPLER) continue;
        entries[count++] = (WGPUBindGroupLayoutEntry){.binding = portable_binding(b->first) + 1,
                                                      .visibility = web_visibility(b),
                                                      .sampler.type = sampler_type(p, v, b)};
    }
    return count;
}

/* ---- Sharing ---- */

static bool same_entry(const WGPUBindGroupLayoutEntry *a, const WGPUBindGroupLayoutEntry *b) {
#define SAME(field) (a->field == b->field)
    return SAME(binding) && SAME(visibility) && SAME(buffer.type) && SAME(buffer.hasDynamicOffset) &&
           SAME(buffer.minBindingSize) && SAME(sampler.type) && SAME(texture.sampleType) &&
           SAME(texture.viewDimension) && SAME(texture.multisampled) && SAME(storageTexture.access) &&
           SAME(storageTexture.format) && SAME(storageTexture.viewDimension);
#undef SAME
}

static size_t count_entries(const struct layout *layout) {
    return layout->groups[PORTABLE_BUFFERS].entry_count + layout->groups[PORTABLE_TEXTURES].entry_count;
}

/* The entries say which groups they are in. */
static bool is_alike(const struct layout *a, const struct layout *b, const WGPUBindGroupLayoutEntry *of_b) {
    if (a->push.size != b->push.size || a->push.stages != b->push.stages || count_entries(a) != count_entries(b))
        return false;
    for (size_t i = 0; i < count_entries(a); i++)
        if (!same_entry(&a->entries[i], &of_b[i])) return false;
    return true;
}

static struct layout *add_layout(struct backend_device *d, const struct layout *wanted,
                                 const WGPUBindGroupLayoutEntry *entries) {
    const size_t size = count_entries(wanted) * sizeof *entries;
    struct layout *layout = mem_alloc(d->heap, 1, sizeof *layout + size);
    if (!layout) return NULL;
    *layout = *wanted;
    memcpy(layout->entries, entries, size);
    WGPUBindGroupLayout handles[PORTABLE_GROUPS];
    /* A group with no members keeps its place, as a layout with no entries: the header allows no null here. */
    for (size_t group = 0, first = 0; group < layout->group_count; first += layout->groups[group++].entry_count) {
        const WGPUBindGroupLayoutDescriptor desc = {.entryCount = layout->groups[group].entry_count,
                                                    .entries = layout->entries + first};
        handles[group] = layout->groups[group].handle = wgpuDeviceCreateBindGroupLayout(d->handle, &desc);
        layout->groups[group].id = ++d->last_id;
    }
    const WGPUPipelineLayoutDescriptor desc = {.bindGroupLayoutCount = layout->group_count,
                                               .bindGroupLayouts = handles};
    layout->handle = host_pipeline_layout(d->handle, desc, layout->push);
    layout->next = d->layouts;
    return d->layouts = layout;
}

struct layout *web_layout(struct backend_device *d, const struct backend_pipeline *p, const struct variant *v) {
    WGPUBindGroupLayoutEntry entries[3 * SPIRV_MAX_BINDINGS];
    struct layout wanted = {.push = v->is_short ? p->shortcut.range : (struct push_range){0},
                            .group_count = p->group_count};
    for (uint32_t group = 0; group < p->group_count; group++)
        wanted.groups[group].entry_count = list_entries(d, p, v, group, entries + count_entries(&wanted));
    struct layout *layout = d->layouts;
    while (layout && !is_alike(layout, &wanted, entries)) layout = layout->next;
    if (!layout) layout = add_layout(d, &wanted, entries);
    if (layout) layout->holds++;
    return layout;
}

void web_layout_release(struct backend_device *d, struct layout *layout) {
    if (--layout->holds) return;
    struct layout **link = &d->layouts;
    while (*link != layout) link = &(*link)->next;
    *link = layout->next;
    wgpuPipelineLayoutRelease(layout->handle);
    for (uint32_t group = 0; group < layout->group_count; group++)
        wgpuBindGroupLayoutRelease(layout->groups[group].handle);
    mem_free(d->heap, layout);
}
