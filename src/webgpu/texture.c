#include "webgpu/texture.h"

#include "webgpu/events.h"
#include "webgpu/formats.h"

/* Shaders fetch from a storage texture that they only read. */
static WGPUTextureUsage usage_of(pawl_texture_usage usage) {
    WGPUTextureUsage theirs = WGPUTextureUsage_None;
    if (usage & PAWL_TEXTURE_SAMPLED) theirs |= WGPUTextureUsage_TextureBinding;
    if (usage & PAWL_TEXTURE_TARGET) theirs |= WGPUTextureUsage_RenderAttachment;
    if (usage & PAWL_TEXTURE_STORAGE) theirs |= WGPUTextureUsage_StorageBinding | WGPUTextureUsage_TextureBinding;
    return theirs;
}

pawl_status web_texture_create(struct backend_device *d, const pawl_texture_desc *desc,
                               struct backend_texture **texture, struct failure *failure) {
    struct backend_texture *t = mem_alloc(d->heap, 1, sizeof *t);
    if (!t) return backend_out_of_memory(failure);
    t->format = desc->format;
    t->kind = desc->kind;
    t->width = desc->width;
    t->height = desc->height;
    /* It may be a surface's stand-in, which is drawn into the window. */
    const pawl_texture_usage usage =
        desc->usage | (is_color(desc->format) && desc->samples == 1 ? PAWL_TEXTURE_SAMPLED : 0U);
    const WGPUTextureFormat twin = web_format(formats[desc->format].twin);
    web_watch(d);
    t->handle = wgpu.DeviceCreateTexture(
        d->handle, &(WGPUTextureDescriptor){
                       .label = web_text(desc->label),
                       .usage = usage_of(usage) | WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst,
                       .dimension = desc->kind == PAWL_TEXTURE_3D ? WGPUTextureDimension_3D : WGPUTextureDimension_2D,
                       .size = {desc->width, desc->height, desc->depth},
                       .format = web_format(desc->format),
                       .mipLevelCount = desc->levels,
                       .sampleCount = desc->samples,
                       .viewFormatCount = twin != WGPUTextureFormat_Undefined,
                       .viewFormats = &twin});
    const pawl_status status = web_check(d, failure);
    if (status == PAWL_OK) *texture = t;
    else web_texture_destroy(d, t);
    return status;
}

pawl_status web_texture_wrap(struct backend_device *d, const pawl_texture_desc *desc, const void *foreign,
                             struct backend_texture **texture, struct failure *failure) {
    const struct backend_texture t = {(WGPUTexture)foreign,  desc->format,    desc->kind,
                                      .borrowed = true,      .exposed = true, .width = desc->width,
                                      .height = desc->height};
    if (!(*texture = mem_copy(d->heap, &t, sizeof t))) return backend_out_of_memory(failure);
    wgpu.TextureAddRef(t.handle);
    return PAWL_OK;
}

void web_view_destroy(struct backend_device *d, struct backend_view *view) {
    if (view->borrowed) groups_forget(d, view->id);
    wgpu.TextureViewRelease(view->handle);
    mem_free(d->heap, view);
}

void web_texture_destroy(struct backend_device *d, struct backend_texture *t) {
    if (!t->borrowed) wgpu.TextureDestroy(t->handle);
    wgpu.TextureRelease(t->handle);
    mem_free(d->heap, t);
}

pawl_status web_view_create(struct backend_device *d, struct backend_texture *t, const struct view_info *info,
                            struct backend_view **view, struct failure *failure) {
    struct backend_view *made = mem_alloc(d->heap, 1, sizeof *made);
    if (!made) return backend_out_of_memory(failure);
    made->id = ++d->last_id;
    made->layer_count = info->kind == PAWL_TEXTURE_CUBE_ARRAY ? info->layers / 6 : info->layers;
    made->is_slice = t->kind == PAWL_TEXTURE_3D && info->kind == PAWL_TEXTURE_2D;
    made->slice = info->layer;
    made->borrowed = t->borrowed && info->usage != PAWL_TEXTURE_TARGET;
    made->unfilterable = !d->formats[info->format].filters && formats[info->format].scalar == SPIRV_FLOAT &&
                         info->aspects != ASPECT_STENCIL;
    web_watch(d);
    made->handle = wgpu.TextureCreateView(
        t->handle, &(WGPUTextureViewDescriptor){
                       .label = web_text(info->label),
                       .format = is_color(info->format) ? web_format(info->format) : WGPUTextureFormat_Undefined,
                       .dimension = web_dimension(made->is_slice ? PAWL_TEXTURE_3D : info->kind),
                       .baseMipLevel = info->level,
                       .mipLevelCount = info->levels,
                       .baseArrayLayer = made->is_slice ? 0 : info->layer,
                       .arrayLayerCount = info->layers,
                       .aspect = web_aspect(info->format, info->aspects),
                       /* A twin format may rule out some of the texture's usage. wgpu-native drops storage from one
                          that is named. */
                       .usage = info->format == t->format ? WGPUTextureUsage_None : usage_of(info->usage)});
    const pawl_status status = web_check(d, failure);
    if (status == PAWL_OK) *view = made;
    else web_view_destroy(d, made);
    return status;
}

pawl_status web_sampler_create(struct backend_device *d, const pawl_sampler_desc *desc,
                               struct backend_sampler **sampler, struct failure *failure) {
    static const WGPUAddressMode wraps[] = {[PAWL_WRAP_CLAMP] = WGPUAddressMode_ClampToEdge,
                                            [PAWL_WRAP_REPEAT] = WGPUAddressMode_Repeat,
                                            [PAWL_WRAP_MIRROR] = WGPUAddressMode_MirrorRepeat};
    static const WGPUFilterMode filters[] = {[PAWL_FILTER_LINEAR] = WGPUFilterMode_Linear,
                                             [PAWL_FILTER_NEAREST] = WGPUFilterMode_Nearest};
    struct backend_sampler *s = mem_alloc(d->heap, 1, sizeof *s);
    if (!s) return backend_out_of_memory(failure);
    s->id = ++d->last_id;
    web_watch(d);
    s->handle = wgpu.DeviceCreateSampler(
        d->handle,
        &(WGPUSamplerDescriptor){.label = web_text(desc->label),
                                 .addressModeU = wraps[desc->wrap_u],
                                 .addressModeV = wraps[desc->wrap_v],
                                 .addressModeW = wraps[desc->wrap_w],
                                 .magFilter = filters[desc->mag],
                                 .minFilter = filters[desc->min],
                                 .mipmapFilter = desc->mip == PAWL_FILTER_LINEAR ? WGPUMipmapFilterMode_Linear
                                                                                 : WGPUMipmapFilterMode_Nearest,
                                 .lodMinClamp = desc->min_level,
                                 .lodMaxClamp = desc->max_level,
                                 .compare = desc->compare ? web_compare(desc->compare) : WGPUCompareFunction_Undefined,
                                 .maxAnisotropy = (uint16_t)desc->anisotropy});
    const pawl_status status = web_check(d, failure);
    if (status == PAWL_OK) *sampler = s;
    else web_sampler_destroy(d, s);
    return status;
}

void web_sampler_destroy(struct backend_device *d, struct backend_sampler *sampler) {
    groups_forget(d, sampler->id); /* or they would keep it, and drivers have only a few thousand */
    wgpu.SamplerRelease(sampler->handle);
    mem_free(d->heap, sampler);
}
