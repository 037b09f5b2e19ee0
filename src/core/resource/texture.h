/* Textures. create/ gives them handles and first contents. */
#ifndef PAWL_CORE_TEXTURE_H
#define PAWL_CORE_TEXTURE_H

#include "core/base/lock.h"

#include <pawl/interop.h>

/* What a binding can ask of a texture. */
enum {
    TRAIT_KIND = 1 << 0,   /* shifted by its pawl_texture_kind */
    TRAIT_SCALAR = 1 << 5, /* shifted by its spirv_scalar */
    TRAIT_ONE_SAMPLE = 1 << 8,
    TRAIT_MULTISAMPLED = 1 << 9,
    TRAIT_SAMPLED = 1 << 10,
    TRAIT_STORAGE = 1 << 11,
    TRAIT_DEPTH = 1 << 12,
    TRAIT_ONE_LEVEL = 1 << 13,
    TRAIT_ATOMIC = 1 << 14,
    TRAIT_FILTERS = 1 << 15,
    TRAIT_FORMAT_SHIFT = 16,
};

/* A texture or a view. A texture is its own root. */
struct texture {
    struct object object;
    struct backend_view *view; /* for shaders */
    uint32_t traits;
    uint32_t aspect; /* that shaders read */
    struct texture *root;
    bool of_surface;
    uint32_t level, layer; /* its first ones, within the root */
    pawl_texture_desc desc;
    struct backend_view **target_views; /* by level and layer or slice, each made on first need */
    struct layered_view *layered_views; /* likewise, in a list */

    /* Only in a root: */
    struct backend_texture *native;
    uint64_t bytes;
    uint64_t upload; /* the serial of the one that gave it its first contents, or 0 */
    bool drawable;   /* the native texture is a TARGET, whatever `desc` says, and not 3D */
    /* A bit for each aspect, level and layer that must be zeroed before anything reads it. */
    uint64_t *stale, few_stale;
    size_t stale_count;
    bool shared;              /* the program has its raw handle, so it is never left stale */
    pawl_ownership ownership; /* of a wrapped one */
    struct memberships memberships;
    /* Only in a surface's: */
    struct frame *borrower;
    bool written; /* by that frame */
};

enum { ALL_TEXTURE_USAGES = PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_TARGET | PAWL_TEXTURE_STORAGE };

extern const char *const texture_kind_names[];
extern const char *const trait_names[TRAIT_FORMAT_SHIFT]; /* by bit; each follows "needs" */

static inline struct texture *find_texture(const struct device *d, pawl_texture texture) {
    return pool_find(&d->pools[TYPE_TEXTURE], texture.id);
}

static inline uint32_t layer_count(const struct texture *t) {
    return t->desc.kind == PAWL_TEXTURE_3D ? 1 : t->desc.depth;
}

/* All of one level, counted within `t`. */
static inline struct box level_box(const struct texture *t, uint32_t level) {
    const uint32_t depth = t->desc.kind == PAWL_TEXTURE_3D ? level_size(t->desc.depth, level) : t->desc.depth;
    return (struct box){.level = level,
                        .width = level_size(t->desc.width, level),
                        .height = level_size(t->desc.height, level),
                        .depth = depth};
}

/* Checks `desc`, but for its data, and makes a texture with no handle and no pixels. */
pawl_status texture_begin(const char *call, struct device *d, const pawl_texture_desc *desc, struct texture **out);
/* Gives it pixels: `native`, which it takes over, or new ones if that is NULL. */
pawl_status texture_complete(const char *call, struct texture *t, struct backend_texture *native, enum locking locking);

/* Whether a back end's own blit can take it. That knows nothing of views in another format. */
bool back_end_blits(const struct texture *t);
pawl_status check_usage(const char *call, struct frame *f, const struct texture *t, pawl_texture_usage usage);
/* Checks that the device can use the format so, with that many samples. `user` and `label` say who wants to. */
pawl_status check_format(const char *call, struct frame *f, const struct device *d, pawl_format format,
                         pawl_texture_usage usage, uint32_t samples, const char *user, const char *label);

#endif
