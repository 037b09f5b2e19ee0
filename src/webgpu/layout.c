#include "webgpu/layout.h"

#include "webgpu/formats.h"
#include "webgpu/scratch.h"

static WGPUShaderStage visibility(const struct binding *b) {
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
    WGPUBindGroupLayoutEntry entry = {.binding = webgpu_binding(b->first), .visibility = visibility(b)};
    switch (b->is.resource) {
    case SPIRV_UNIFORM_BUFFER:
        entry.buffer = (WGPUBufferBindingLayout){.type = WGPUBufferBindingType_Uniform,
                                                 .hasDynamicOffset = (p->dynamic & bit(b->first)) != 0,
                                                 .minBindingSize = align_up(b->is.size, 16)};
        break;
    case SPIRV_STORAGE_BUFFER:
        entry.buffer = (WGPUBufferBindingLayout){.type = b->is.writes ? WGPUBufferBindingType_Storage
                                                                      : WGPUBufferBindingType_ReadOnlyStorage,
                                                 .minBindingSize = webgpu_least_size(&b->is)};
        break;
    case SPIRV_SAMPLER: entry.sampler.type = sampler_type(p, v, b); break;
    case SPIRV_STORAGE_TEXTURE:
    case SPIRV_TEXTURE_SAMPLER:
    case SPIRV_TEXTURE:
        if (!b->is.writes) entry.texture = texture_layout(p, v, b);
        else
            entry.storageTexture = (WGPUStorageTextureBindingLayout){
                .access = webgpu_reads_stores(&b->is, d->quirks.reads_stores) ? WGPUStorageTextureAccess_ReadWrite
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
        if (b->is.counts_layers)
            entries[count++] = (WGPUBindGroupLayoutEntry){
                .binding = webgpu_binding(b->first) + WEBGPU_LAYER_COUNTS,
                .visibility = visibility(b),
                .buffer = {.type = WGPUBufferBindingType_Uniform, .minBindingSize = LAYER_COUNT_SIZE}};
        if (b->is.resource != SPIRV_TEXTURE_SAMPLER) continue;
        entries[count++] = (WGPUBindGroupLayoutEntry){.binding = webgpu_binding(b->first) + 1,
                                                      .visibility = visibility(b),
                                                      .sampler.type = sampler_type(p, v, b)};
    }
    return count;
}

WGPUPipelineLayout web_layout(struct backend_device *d, const struct backend_pipeline *p, struct variant *v) {
    WGPUBindGroupLayoutEntry entries[3 * SPIRV_MAX_BINDINGS];
    /* A group with no members gets a layout with no entries, since webgpu.h allows no null here. */
    for (uint32_t group = 0; group < p->group_count; group++) {
        const WGPUBindGroupLayoutDescriptor desc = {.entryCount = list_entries(d, p, v, group, entries),
                                                    .entries = entries};
        v->group_layouts[group] = wgpu.DeviceCreateBindGroupLayout(d->handle, &desc);
    }
    const WGPUPipelineLayoutDescriptor desc = {.bindGroupLayoutCount = p->group_count,
                                               .bindGroupLayouts = v->group_layouts};
    return wgpu.DeviceCreatePipelineLayout(d->handle, &desc);
}
