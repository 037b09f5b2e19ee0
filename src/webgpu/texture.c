/* Textures, views and samplers. */
#include "webgpu/device.h"

enum { MAX_IDLE_VIEWS = 64 }; /* of one texture: enough for a chain of mipmaps in each frame in flight */

/* Shaders fetch from a storage texture that they only read. */
static WGPUTextureUsage usage_of(pawl_texture_usage usage) {
    WGPUTextureUsage theirs = WGPUTextureUsage_None;
    if (usage & PAWL_TEXTURE_SAMPLED) theirs |= WGPUTextureUsage_TextureBinding;
    if (usage & PAWL_TEXTURE_TARGET) theirs |= WGPUTextureUsage_RenderAttachment;
    if (usage & PAWL_TEXTURE_STORAGE) theirs |= WGPUTextureUsage_StorageBinding | WGPUTextureUsage_TextureBinding;
    return theirs;
}

/* WebGPU is slow to make a texture, so a small one is kept for the next like it, with its views and bind groups. */
static uint64_t spare_bytes(const struct backend_device *d, const pawl_texture_desc *desc) {
    if (!is_color(desc->format) || desc->samples > 1 || d->fast_paths == PAWL_FAST_PATHS_OFF) return 0;
    const uint64_t first = (uint64_t)divide_up(desc->width, formats[desc->format].block_width) *
                           divide_up(desc->height, formats[desc->format].block_height) * desc->depth *
                           formats[desc->format].block_size;
    return first <= SPARE_SIZE ? first * MIN(desc->levels, 2) : 0;
}

static struct spare_key spare_key_of(const pawl_texture_desc *desc) {
    _Static_assert(PAWL_FORMAT_COUNT <= 256, "a format is one byte of the key");
    const uint64_t shape = desc->levels << 24 | desc->format << 16 | desc->usage << 8 | desc->kind;
    return (struct spare_key){{(uint64_t)desc->width << 32 | desc->height, (uint64_t)desc->depth << 32 | shape}};
}

pawl_status web_texture_create(struct backend_device *d, const pawl_texture_desc *desc,
                               struct backend_texture **texture, struct failure *failure) {
    const uint64_t bytes = spare_bytes(d, desc);
    if (bytes && (*texture = spares_take(&d->spares, spare_key_of(desc)))) return PAWL_OK;
    struct backend_texture *t = mem_alloc(d->heap, 1, sizeof *t);
    if (!t) return web_out_of_memory(failure);
    t->format = desc->format;
    t->kind = desc->kind;
    t->spare_key = spare_key_of(desc);
    t->spare_bytes = bytes;
    /* It may be a surface's stand-in, which is drawn into the window. */
    const pawl_texture_usage usage =
        desc->usage | (is_color(desc->format) && desc->samples == 1 ? PAWL_TEXTURE_SAMPLED : 0U);
    const WGPUTextureFormat twin = web_format(formats[desc->format].twin);
    host_watch(d->handle);
    t->handle = wgpuDeviceCreateTexture(
        d->handle, &(WGPUTextureDescriptor){
                       .label = web_text(bytes ? "pawl small texture" : desc->label),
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
    else web_texture_free(d, t);
    return status;
}

pawl_status web_texture_wrap(struct backend_device *d, const pawl_texture_desc *desc, const void *foreign,
                             struct backend_texture **texture, struct failure *failure) {
    const struct backend_texture t = {(WGPUTexture)foreign, desc->format, desc->kind, .borrowed = true,
                                      .exposed = true};
    if (!(*texture = mem_copy(d->heap, &t, sizeof t))) return web_out_of_memory(failure);
    wgpuTextureAddRef(t.handle);
    return PAWL_OK;
}

static void free_view(struct backend_device *d, struct backend_view *view) {
    if (view->borrowed) groups_forget(d, view->id);
    wgpuTextureViewRelease(view->handle);
    mem_free(d->heap, view);
}

static void free_idle_views(struct backend_device *d, struct backend_view **link) {
    while (*link) {
        struct backend_view *view = *link;
        *link = view->next_idle;
        free_view(d, view);
    }
}

void web_texture_free(struct backend_device *d, struct backend_texture *t) {
    free_idle_views(d, &t->idle_views);
    if (!t->borrowed) wgpuTextureDestroy(t->handle);
    wgpuTextureRelease(t->handle);
    mem_free(d->heap, t);
}

void web_texture_destroy(struct backend_device *d, struct backend_texture *t) {
    if (!t->spare_bytes || t->exposed ||
        !spares_keep(d->heap, &d->spares, t->spare_key, t, t->spare_bytes, d->submitted))
        web_texture_free(d, t);
}

static bool same_view(const struct view_info *a, const struct view_info *b) {
    return a->level == b->level && a->layer == b->layer && a->levels == b->levels && a->layers == b->layers &&
           a->kind == b->kind && a->format == b->format && a->usage == b->usage && a->aspects == b->aspects;
}

/* A view that is made again and again, as each blit's source is, keeps its id and so its bind groups. */
static struct backend_view *take_idle_view(struct backend_texture *t, const struct view_info *info) {
    struct backend_view **link = &t->idle_views;
    while (*link && !same_view(&(*link)->is, info)) link = &(*link)->next_idle;
    struct backend_view *view = *link;
    if (view) *link = view->next_idle;
    return view;
}

pawl_status web_view_create(struct backend_device *d, struct backend_texture *t, const struct view_info *info,
                            struct backend_view **view, struct failure *failure) {
    if (!t->exposed && (*view = take_idle_view(t, info))) return PAWL_OK;
    struct backend_view *made = mem_alloc(d->heap, 1, sizeof *made);
    if (!made) return web_out_of_memory(failure);
    made->id = ++d->last_id;
    made->texture = t;
    made->is = *info;
    made->is.label = NULL;
    made->borrowed = t->borrowed && info->usage != PAWL_TEXTURE_TARGET;
    made->unfilterable = !d->formats[info->format].filters && formats[info->format].scalar == SPIRV_FLOAT &&
                         info->aspects != ASPECT_STENCIL;
    host_watch(d->handle);
    made->handle = wgpuTextureCreateView(
        t->handle, &(WGPUTextureViewDescriptor){
                       .label = web_text(t->spare_bytes ? NULL : info->label),
                       .format = is_color(info->format) ? web_format(info->format) : WGPUTextureFormat_Undefined,
                       .dimension = web_dimension(info->kind),
                       .baseMipLevel = info->level,
                       .mipLevelCount = info->levels,
                       .baseArrayLayer = info->layer,
                       .arrayLayerCount = info->layers,
                       .aspect = web_aspect(info->format, info->aspects),
                       /* A twin format may rule out some of the texture's usage. wgpu-native drops storage from one
                          that is named. */
                       .usage = info->format == t->format ? WGPUTextureUsage_None : usage_of(info->usage)});
    const pawl_status status = web_check(d, failure);
    if (status == PAWL_OK) *view = made;
    else free_view(d, made);
    return status;
}

void web_view_destroy(struct backend_device *d, struct backend_view *view) {
    struct backend_texture *t = view->texture;
    if (t->exposed || d->fast_paths == PAWL_FAST_PATHS_OFF) {
        free_view(d, view);
        return;
    }
    view->next_idle = t->idle_views;
    t->idle_views = view;
    struct backend_view **link = &t->idle_views;
    for (int i = 0; i < MAX_IDLE_VIEWS && *link; i++) link = &(*link)->next_idle;
    free_idle_views(d, link);
}

pawl_status web_sampler_create(struct backend_device *d, const pawl_sampler_desc *desc,
                               struct backend_sampler **sampler, struct failure *failure) {
    static const WGPUAddressMode wraps[] = {[PAWL_WRAP_CLAMP] = WGPUAddressMode_ClampToEdge,
                                            [PAWL_WRAP_REPEAT] = WGPUAddressMode_Repeat,
                                            [PAWL_WRAP_MIRROR] = WGPUAddressMode_MirrorRepeat};
    static const WGPUFilterMode filters[] = {[PAWL_FILTER_LINEAR] = WGPUFilterMode_Linear,
                                             [PAWL_FILTER_NEAREST] = WGPUFilterMode_Nearest};
    struct backend_sampler *s = mem_alloc(d->heap, 1, sizeof *s);
    if (!s) return web_out_of_memory(failure);
    s->id = ++d->last_id;
    host_watch(d->handle);
    s->handle = wgpuDeviceCreateSampler(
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
    wgpuSamplerRelease(sampler->handle);
    mem_free(d->heap, sampler);
}
