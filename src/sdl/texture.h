/* Textures and views. SDL samples only whole textures, so a view of less has a copy of its texels, which is brought up
 * to date before the pass that samples it. */
#ifndef PAWL_SDL_TEXTURE_H
#define PAWL_SDL_TEXTURE_H

#include "sdl/device.h"

struct replay;

struct backend_texture {
    SDL_GPUTexture *handle;
    SDL_GPUTextureCreateInfo info; /* without properties */
    pawl_format format;
    bool owned, shared; /* shared: the program has its handle, and may write it unseen */
    uint64_t version;   /* moves on with each write */
    uint64_t epoch;     /* the device's, when a shared one was last looked at */
};

struct backend_view {
    SDL_GPUTexture *sampled; /* in the pass that it was last made ready for */
    SDL_GPUTexture *whole;   /* the texture's handle if it has all of it, so that a bind need not look there */
    struct backend_texture *texture;
    uint64_t counted_part;
    SDL_GPUTextureType type;
    uint32_t level, levels, layer, layers;
    SDL_GPUTexture *copy;
    uint64_t copied_version;
};

/* One level and layer of one of SDL's textures. */
struct image {
    SDL_GPUTexture *handle;
    uint32_t level, layer;
};

static inline bool is_volume(const struct backend_texture *t) { return t->info.type == SDL_GPU_TEXTURETYPE_3D; }
static inline struct image image_of(const struct backend_view *v) {
    return (struct image){v->texture->handle, v->level, v->layer};
}

/* The corner of a box, `z` slices or layers in. */
static inline SDL_GPUTextureLocation locate(const struct backend_texture *t, const struct box *box, uint32_t z) {
    return (SDL_GPUTextureLocation){t->handle, box->level, is_volume(t) ? 0 : box->z + z,
                                    box->x,    box->y,     is_volume(t) ? box->z + z : 0};
}

static inline SDL_GPUTextureCreateInfo sdl_describe_flat(SDL_GPUTextureFormat format, SDL_GPUTextureUsageFlags usage,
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

/* Describes a texture that is like one level and layer of `t`. */
SDL_GPUTextureCreateInfo sdl_describe_image(const struct backend_texture *t, uint32_t level);
/* All of an image of that description. */
void sdl_copy_image(struct replay *r, struct image to, struct image from, const SDL_GPUTextureCreateInfo *info);

/* Sets `v->sampled` to an up-to-date copy. No render or compute pass is open. */
void sdl_refresh_view(struct replay *r, struct backend_view *v);

/* Sets `v->sampled`. A texture that is `busy` is in another state during the pass, so it too is sampled as a copy. */
static inline void sdl_ready_view(struct replay *r, struct backend_view *v, bool busy) {
    if (LIKELY(v->whole && !busy)) v->sampled = v->whole;
    else sdl_refresh_view(r, v);
}

/* A texture with undefined contents, lent until the device's next step. NULL once the replay has stopped. */
SDL_GPUTexture *sdl_temporary(struct replay *r, const SDL_GPUTextureCreateInfo *info);
/* One that starts as a copy of that image of `t`, with these usages. */
SDL_GPUTexture *sdl_stand_in(struct replay *r, const struct backend_texture *t, struct image image,
                             SDL_GPUTextureUsageFlags usage);
/* Frees those that no submission from `serial` on has borrowed. */
void sdl_drop_temporaries(struct backend_device *d, uint64_t serial);

#endif
