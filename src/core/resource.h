/* Buffers, textures and samplers. */
#ifndef PAWL_CORE_RESOURCE_H
#define PAWL_CORE_RESOURCE_H

#include "core/device.h"
#include "util/interval.h"

#include <pawl/interop.h>

enum { MAP_USAGES = PAWL_BUFFER_MAP_READ | PAWL_BUFFER_MAP_WRITE };

struct buffer {
    struct object object;
    struct backend_buffer *native;
    uint64_t size;
    uint32_t usage;
    bool stale; /* must be zeroed before anything reads it */
    bool mapped;
    bool mirrored; /* `host` is not imported: it is copied from `native`, or for MAP_WRITE relayed, with none */
    bool is_behind;
    bool shared;                  /* the program has its raw handle */
    uint64_t read_at, written_at; /* on the device's clock, by a batch of spans */
    char *host;
    union {
        struct {
            uint64_t map_offset, map_size;
            struct interval owed; /* around all that copies may have written in a mirror and not in `host` */
            struct buffer *next_behind;
        };
        struct buffer *next_free; /* of its ring */
    };
    struct ring *ring;        /* that it is a slot of */
    pawl_ownership ownership; /* of a wrapped one */
};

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
    struct surface *surface; /* that lends it to frames */
    uint32_t level, layer;   /* its first ones, within the root */
    pawl_texture_desc desc;
    struct backend_view **target_views; /* by level and layer, each made on first need */

    /* Only in a root: */
    struct backend_texture *native;
    uint64_t bytes;
    bool drawable; /* the native texture is a TARGET, whatever `desc` says */
    /* A bit for each aspect, level and layer that must be zeroed before anything reads it. */
    uint64_t *stale, few_stale;
    size_t stale_count;
    bool shared;              /* the program has its raw handle, so it is never left stale */
    pawl_ownership ownership; /* of a wrapped one */
};

enum { SAMPLER_COMPARES = 1 << 0, SAMPLER_PLAIN = 1 << 1, SAMPLER_NEEDS_NO_FILTERING = 1 << 2 };

/* Drivers allow only a few thousand samplers, so equal ones share the first one's native. */
struct sampler {
    struct object object;
    struct backend_sampler *native;
    uint32_t traits;
    struct sampler *original; /* NULL in the first */
    struct sampler *next_in_bucket;
    pawl_sampler_desc desc;
};

static inline struct buffer *find_buffer(const struct device *d, pawl_buffer buffer) {
    return pool_find(&d->pools[TYPE_BUFFER], buffer.id);
}
static inline struct texture *find_texture(const struct device *d, pawl_texture texture) {
    return pool_find(&d->pools[TYPE_TEXTURE], texture.id);
}
static inline struct sampler *find_sampler(const struct device *d, pawl_sampler sampler) {
    return pool_find(&d->pools[TYPE_SAMPLER], sampler.id);
}

/* ---- buffer.c ---- */

pawl_status check_buffer_desc(const char *call, const pawl_buffer_desc *desc);
/* The first half of buffer_create: a buffer with nothing of the back end's yet. */
pawl_status buffer_begin(const char *call, struct frame *f, struct device *d, const struct buffer_info *info,
                         struct buffer **out);
/* It has no handle. On failure `*out` may be a half-built buffer, for the caller to release. */
pawl_status buffer_create(const char *call, struct frame *f, struct device *d, const struct buffer_info *info,
                          struct buffer **out);
/* Says why `handle` is not a buffer with `usage`. */
COLD pawl_status explain_buffer(const char *call, struct frame *f, const struct device *d, pawl_buffer handle,
                                uint32_t usage);
/* Resolves PAWL_WHOLE. */
static inline pawl_status check_range(const char *call, struct frame *f, const struct buffer *b, uint64_t offset,
                                      uint64_t *size) {
    CHECK(call, f, offset <= b->size, BUFFER_RANGE,
          "offset %" PRIu64 " is past the end of buffer \"%s\", which has %" PRIu64 " bytes.", offset, label_of(b),
          b->size);
    if (*size == PAWL_WHOLE) *size = b->size - offset;
    CHECK(call, f, *size <= b->size - offset, BUFFER_RANGE,
          "%" PRIu64 " bytes at offset %" PRIu64 " reach past the end of buffer \"%s\", which has %" PRIu64 ".", *size,
          offset, label_of(b), b->size);
    return PAWL_OK;
}

#define CHECK_OFFSET(call, f, b, offset, alignment)                                                     \
    CHECK(call, f, ((offset) & ((alignment) - 1)) == 0, BUFFER_ALIGNMENT,                               \
          "offset %" PRIu64 " in buffer \"%s\" is not a multiple of %" PRIu64 ".", offset, label_of(b), \
          (uint64_t)(alignment))

/* A copy into this range is being recorded. */
static inline void note_host_write(struct buffer *b, uint64_t offset, uint64_t size) {
    if (UNLIKELY(b->mirrored)) interval_add(&b->owed, offset, size);
}
/* A submission that writes the buffer has been handed over. */
void host_fall_behind(struct buffer *b);
/* Copies what completed submissions wrote into the callers' memory. */
void catch_up_hosts(struct device *d);

/* ---- texture.c ---- */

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

enum { ALL_TEXTURE_USAGES = PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_TARGET | PAWL_TEXTURE_STORAGE };

/* Checks `desc`, but for its data, and makes a texture with no handle and no pixels. */
pawl_status texture_begin(const char *call, struct device *d, const pawl_texture_desc *desc, struct texture **out);
/* Gives it pixels: `native`, which it takes over, or new ones if that is NULL. */
pawl_status texture_complete(const char *call, struct texture *t, struct backend_texture *native);

extern const char *const texture_kind_names[];
pawl_status check_usage(const char *call, struct frame *f, const struct texture *t, pawl_texture_usage usage);
/* Checks that the device can use the format so, with that many samples. `user` and `label` say who wants to. */
pawl_status check_format(const char *call, struct frame *f, const struct device *d, pawl_format format,
                         pawl_texture_usage usage, uint32_t samples, const char *user, const char *label);

/* ---- view.c ---- */

/* `view` has been checked and has no defaults left. On failure `*out` may be half built. */
pawl_status view_create(const char *call, struct texture *of, const pawl_view_desc *view, struct texture **out);
/* Sets the traits of a texture or view, and makes the view that shaders read. */
pawl_status make_shader_view(const char *call, struct texture *t);
/* `level` and `layer` are counted within `t`. */
pawl_status target_view(const char *call, struct frame *f, struct texture *t, uint32_t level, uint32_t layer,
                        struct backend_view **view);
void destroy_views(struct texture *t);

/* ---- sampler.c ---- */

pawl_status make_default_sampler(const char *call, struct frame *f, enum default_sampler which);

#endif
