/* Textures and views. SDL samples only whole textures, so a view of less has a copy of its texels, which is brought up
 * to date before the pass that samples it. */
#ifndef PAWL_SDL_TEXTURE_H
#define PAWL_SDL_TEXTURE_H

#include "sdl/device.h"

struct backend_texture {
    SDL_GPUTexture *handle;
    SDL_GPUTextureCreateInfo info; /* without properties */
    pawl_format format;
    bool owned, shared;    /* shared: the program has its handle, and may write it unseen */
    uint64_t version;      /* rises with each write */
    uint64_t epoch;        /* the device's, when a shared one was last looked at */
    uint64_t depth_serial; /* of the last submission that had it as a depth target */
};

struct backend_view {
    SDL_GPUTexture *sampled; /* what to bind, in the pass that it was last prepared for */
    struct backend_texture *texture;
    SDL_GPUTextureType type;
    uint32_t level, levels, layer, layers;
    SDL_GPUTexture *copy;
    uint64_t copied_version;
};

/* One level and layer of one of SDL's textures. */
struct subresource {
    SDL_GPUTexture *handle;
    uint32_t level, layer;
};

static inline bool is_volume(const struct backend_texture *t) { return t->info.type == SDL_GPU_TEXTURETYPE_3D; }
static inline struct subresource subresource_of(const struct backend_view *v) {
    return (struct subresource){v->texture->handle, v->level, v->layer};
}

/* The corner of a box, `z` slices or layers in. */
static inline SDL_GPUTextureLocation locate(const struct backend_texture *t, const struct box *box, uint32_t z) {
    return (SDL_GPUTextureLocation){t->handle, box->level, is_volume(t) ? 0 : box->z + z,
                                    box->x,    box->y,     is_volume(t) ? box->z + z : 0};
}

static inline SDL_GPUTextureCreateInfo sdl_describe_2d(SDL_GPUTextureFormat format, SDL_GPUTextureUsageFlags usage,
                                                       uint32_t width, uint32_t height) {
    return (SDL_GPUTextureCreateInfo){
        .format = format, .usage = usage, .width = width, .height = height, .layer_count_or_depth = 1, .num_levels = 1};
}

pawl_status sdl_texture_create(struct backend_device *d, const pawl_texture_desc *desc,
                               struct backend_texture **texture, struct failure *failure);
/* `foreign` is a pawl_sdl_texture_desc. */
pawl_status sdl_texture_wrap(struct backend_device *d, const pawl_texture_desc *desc, const void *foreign,
                             struct backend_texture **texture, struct failure *failure);
void sdl_texture_destroy(struct backend_device *d, struct backend_texture *t);
pawl_status sdl_view_create(struct backend_device *d, struct backend_texture *t, const struct view_info *info,
                            struct backend_view **view, struct failure *failure);
void sdl_view_destroy(struct backend_device *d, struct backend_view *v);

/* Describes a texture that is like one layer of a level of `t`. */
SDL_GPUTextureCreateInfo sdl_describe_level(const struct backend_texture *t, uint32_t level);
/* `info` describes what is copied. */
void sdl_copy_subresource(struct replay *r, struct subresource to, struct subresource from,
                          const SDL_GPUTextureCreateInfo *info);

/* Sets `v->sampled`. It is a copy too if the pass also uses the texture in another layout, as a target or as storage.
 * No render or compute pass is open. */
void sdl_prepare_view(struct replay *r, struct backend_view *v, bool in_other_layout);

/* A texture with undefined contents, lent until the next sdl_recycle_temporaries. NULL once the replay has stopped. */
SDL_GPUTexture *sdl_temporary(struct replay *r, const SDL_GPUTextureCreateInfo *info);
/* One that starts as a copy of the view's first level and layer, with these usages. */
SDL_GPUTexture *sdl_temporary_copy(struct replay *r, const struct backend_view *v, SDL_GPUTextureUsageFlags usage);
static inline void sdl_recycle_temporaries(struct backend_device *d) { d->temporary_round++; }
/* Frees those that no submission from `serial` on has borrowed. */
void sdl_drop_temporaries(struct backend_device *d, uint64_t serial);

#endif
