#include "sdl/replay.h"

#include <string.h>

static SDL_GPUTextureCreateInfo describe(const struct backend_device *d, const pawl_texture_desc *desc) {
    pawl_texture_usage usage = desc->usage;
    /* The core draws mipmaps. */
    if (desc->levels > 1) usage |= d->format_usages[desc->format] & PAWL_TEXTURE_TARGET;
    return (SDL_GPUTextureCreateInfo){.type = sdl_texture_types[desc->kind],
                                      .format = d->formats[desc->format],
                                      .usage = sdl_texture_usage(desc->format, usage),
                                      .width = desc->width,
                                      .height = desc->height,
                                      .layer_count_or_depth = desc->depth,
                                      .num_levels = desc->levels,
                                      .sample_count = sdl_samples(desc->samples)};
}

pawl_status sdl_texture_create(struct backend_device *d, const pawl_texture_desc *desc,
                               struct backend_texture **texture, struct failure *failure) {
    SDL_GPUTextureCreateInfo info = describe(d, desc);
    if (desc->kind != PAWL_TEXTURE_2D && !sdl3.GPUTextureSupportsFormat(d->handle, info.format, info.type, info.usage))
        return backend_fail(failure, PAWL_ERROR_UNSUPPORTED, "the driver lacks %s in this shape",
                            formats[desc->format].name);
    struct backend_texture *t = mem_alloc(d->heap, 1, sizeof *t);
    if (!t) return backend_out_of_memory(failure);
    *t = (struct backend_texture){.info = info, .format = desc->format, .owned = true, .version = 1};
    info.props = sdl_name(d, SDL_PROP_GPU_TEXTURE_CREATE_NAME_STRING, desc->label);
    t->handle = sdl_allocate_texture(d, &info);
    sdl3.DestroyProperties(info.props);
    if (!t->handle) {
        mem_free(d->heap, t);
        return sdl_fail(failure, "make a texture");
    }
    *texture = t;
    return PAWL_OK;
}

pawl_status sdl_texture_wrap(struct backend_device *d, const pawl_texture_desc *desc, const void *foreign,
                             struct backend_texture **texture, struct failure *failure) {
    const pawl_sdl_texture_desc *given = foreign;
    struct backend_texture made = {given->texture, given->info, desc->format, .shared = true, .version = 1};
    made.info.props = 0;
    *texture = mem_copy(d->heap, &made, sizeof made);
    return *texture ? PAWL_OK : backend_out_of_memory(failure);
}

void sdl_texture_destroy(struct backend_device *d, struct backend_texture *t) {
    if (t->owned) sdl_release_texture(d, t->handle, &t->info);
    mem_free(d->heap, t);
}

/* ---- Views ---- */

pawl_status sdl_view_create(struct backend_device *d, struct backend_texture *t, const struct view_info *info,
                            struct backend_view **view, struct failure *failure) {
    const struct backend_view made = {
        .texture = t, sdl_texture_types[info->kind], info->level, info->levels, info->layer, info->layers};
    *view = mem_copy(d->heap, &made, sizeof made);
    return *view ? PAWL_OK : backend_out_of_memory(failure);
}

void sdl_view_destroy(struct backend_device *d, struct backend_view *v) {
    sdl_release_texture(d, v->copy, &v->texture->info);
    mem_free(d->heap, v);
}

SDL_GPUTextureCreateInfo sdl_describe_level(const struct backend_texture *t, uint32_t level) {
    SDL_GPUTextureCreateInfo info = t->info;
    info.type = is_volume(t) ? SDL_GPU_TEXTURETYPE_3D : SDL_GPU_TEXTURETYPE_2D;
    info.width = level_size(info.width, level);
    info.height = level_size(info.height, level);
    info.layer_count_or_depth = is_volume(t) ? level_size(info.layer_count_or_depth, level) : 1;
    info.num_levels = 1;
    return info;
}

void sdl_copy_subresource(struct replay *r, struct subresource to, struct subresource from,
                          const SDL_GPUTextureCreateInfo *info) {
    if (r->status != PAWL_OK) return;
    sdl3.CopyGPUTextureToTexture(sdl_copying(r),
                                 &(SDL_GPUTextureLocation){from.handle, from.level, .layer = from.layer},
                                 &(SDL_GPUTextureLocation){to.handle, to.level, .layer = to.layer}, info->width,
                                 info->height, info->layer_count_or_depth, false);
}

static SDL_GPUTexture *create_in_replay(struct replay *r, const SDL_GPUTextureCreateInfo *info) {
    sdl_before_other_submit(r);
    SDL_GPUTexture *handle = sdl_allocate_texture(r->device, info);
    if (!handle) sdl_stop(r, "make a texture");
    return handle;
}

static bool create_copy(struct replay *r, struct backend_view *v) {
    SDL_GPUTextureCreateInfo info = sdl_describe_level(v->texture, v->level);
    info.type = v->type;
    info.usage = SDL_GPU_TEXTUREUSAGE_SAMPLER;
    info.num_levels = v->levels;
    info.layer_count_or_depth *= v->layers;
    v->copy = create_in_replay(r, &info);
    return v->copy != NULL;
}

void sdl_prepare_view(struct replay *r, struct backend_view *v, bool in_other_layout) {
    struct backend_texture *t = v->texture;
    const bool is_whole = v->type == t->info.type && v->levels == t->info.num_levels &&
                          (is_volume(t) || v->layers == t->info.layer_count_or_depth);
    v->sampled = t->handle;
    if (is_whole && !in_other_layout) return;
    if (t->shared && t->epoch != r->device->epoch) t->version++;
    t->epoch = r->device->epoch;
    if (!v->copy && !create_copy(r, v)) return;
    v->sampled = v->copy;
    for (uint32_t level = 0; level < v->levels && v->copied_version != t->version; level++) {
        const SDL_GPUTextureCreateInfo info = sdl_describe_level(t, v->level + level);
        for (uint32_t layer = 0; layer < v->layers; layer++)
            sdl_copy_subresource(r, (struct subresource){v->copy, level, layer},
                                 (struct subresource){t->handle, v->level + level, v->layer + layer}, &info);
    }
    v->copied_version = t->version;
}

/* ---- Temporaries ---- */

SDL_GPUTexture *sdl_temporary(struct replay *r, const SDL_GPUTextureCreateInfo *info) {
    struct backend_device *d = r->device;
    VEC_EACH(each, d->temporaries) {
        if (each->round == d->temporary_round || memcmp(&each->info, info, sizeof *info) != 0) continue;
        each->round = d->temporary_round;
        each->serial = r->serial;
        return each->handle;
    }
    const bool has_room = vec_reserve(d->heap, &d->temporaries, 1) || sdl_no_memory() || sdl_stop(r, "make a texture");
    SDL_GPUTexture *handle = has_room ? create_in_replay(r, info) : NULL;
    if (handle)
        d->temporaries.items[d->temporaries.count++] = (struct temporary){handle, *info, d->temporary_round, r->serial};
    return handle;
}

SDL_GPUTexture *sdl_temporary_copy(struct replay *r, const struct backend_view *v, SDL_GPUTextureUsageFlags usage) {
    SDL_GPUTextureCreateInfo info = sdl_describe_level(v->texture, v->level);
    info.usage = usage;
    SDL_GPUTexture *copy = sdl_temporary(r, &info);
    sdl_copy_subresource(r, (struct subresource){.handle = copy}, subresource_of(v), &info);
    return copy;
}

void sdl_drop_temporaries(struct backend_device *d, uint64_t serial) {
    for (size_t i = d->temporaries.count; i-- > 0;) {
        if (d->temporaries.items[i].serial >= serial) continue;
        sdl3.ReleaseGPUTexture(d->handle, d->temporaries.items[i].handle);
        d->temporaries.items[i] = d->temporaries.items[--d->temporaries.count];
    }
}
