#include "core/resource/spare_textures.h"

#include "util/clock.h"

enum { MOST_SHAPES = 32, LARGEST_BYTES = 64 * KIB, LEAST_COUNTED_BYTES = KIB, MOST_BYTES = 32 * MIB };

struct spare {
    struct backend_texture *native;
    struct backend_view *view;
};

/* Those of one shape. One that is empty may be given another. */
struct shelf {
    pawl_texture_desc shape;
    VEC(struct spare) spares;
    size_t unneeded; /* the fewest that it has had since the last trim */
};

struct spare_textures {
    uint64_t bytes, next_trim;
    struct shelf shelves[MOST_SHAPES];
};

static uint64_t counted_bytes(const struct shelf *shelf) {
    return MAX(texture_bytes(&shelf->shape), LEAST_COUNTED_BYTES);
}

/* An upload needs a new image, and a debugger would show the old label. */
static bool can_be_reused(const struct texture *t) {
    const struct device_caps *caps = &t->object.device->caps;
    return t->bytes <= LARGEST_BYTES && (!caps->least_texture_upload || t->bytes < caps->least_texture_upload) &&
           (!t->object.label || caps->ignores_markers);
}

static struct shelf *find_shelf(struct spare_textures *all, const pawl_texture_desc *a) {
    for (struct shelf *shelf = all->shelves; shelf != all->shelves + MOST_SHAPES && shelf->shape.width; shelf++) {
        const pawl_texture_desc *b = &shelf->shape;
        if (a->width == b->width && a->height == b->height && a->depth == b->depth && a->format == b->format &&
            a->kind == b->kind && a->levels == b->levels && a->samples == b->samples && a->usage == b->usage)
            return shelf;
    }
    return NULL;
}

static struct shelf *claim_shelf(struct spare_textures *all, const pawl_texture_desc *shape) {
    struct shelf *shelf = find_shelf(all, shape);
    for (size_t i = 0; !shelf && i < MOST_SHAPES; i++) {
        if (all->shelves[i].spares.count) continue;
        shelf = &all->shelves[i];
        shelf->shape = *shape;
    }
    return shelf;
}

void spare_texture_keep(struct texture *t) {
    struct device *d = t->object.device;
    const bool is_whole = t->native && (t->view || !(t->desc.usage & (PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_STORAGE)));
    if (!is_whole || !t->bytes || t->shared || t->of_surface || d->lost || !can_be_reused(t)) return;
    if (!d->spare_textures) d->spare_textures = mem_alloc(&d->heap, 1, sizeof *d->spare_textures);
    struct spare_textures *all = d->spare_textures;
    struct shelf *shelf = all && all->bytes < MOST_BYTES ? claim_shelf(all, &t->desc) : NULL;
    if (!shelf || !vec_reserve(&d->heap, &shelf->spares, 1)) return;
    shelf->spares.items[shelf->spares.count++] = (struct spare){t->native, t->view};
    all->bytes += counted_bytes(shelf);
    t->native = NULL;
    t->view = NULL;
}

static struct spare take_last(struct spare_textures *all, struct shelf *shelf) {
    const struct spare spare = shelf->spares.items[--shelf->spares.count];
    shelf->unneeded = MIN(shelf->unneeded, shelf->spares.count);
    all->bytes -= counted_bytes(shelf);
    return spare;
}

bool spare_texture_take(struct texture *t) {
    struct spare_textures *all = t->object.device->spare_textures;
    struct shelf *shelf = all && can_be_reused(t) ? find_shelf(all, &t->desc) : NULL;
    if (!shelf || !shelf->spares.count) return false;
    const struct spare spare = take_last(all, shelf);
    t->native = spare.native;
    t->view = spare.view;
    return true;
}

static void destroy_some(struct device *d, struct shelf *shelf, size_t count) {
    while (count--) {
        const struct spare spare = take_last(d->spare_textures, shelf);
        if (spare.view) d->backend->view_destroy(d->native, spare.view);
        d->backend->texture_destroy(d->native, spare.native);
    }
    shelf->unneeded = shelf->spares.count;
    if (!shelf->spares.count) vec_free(&d->heap, &shelf->spares);
}

void spare_textures_trim_idle(struct device *d) {
    struct spare_textures *all = d->spare_textures;
    if (!all || !all->bytes || clock_ns() < all->next_trim) return;
    for (struct shelf *shelf = all->shelves; shelf != all->shelves + MOST_SHAPES; shelf++)
        if (shelf->spares.count) destroy_some(d, shelf, shelf->unneeded);
    all->next_trim = clock_ns() + 2 * (uint64_t)NS_PER_SECOND;
}

void spare_textures_free(struct device *d) {
    struct spare_textures *all = d->spare_textures;
    for (size_t i = 0; all && i < MOST_SHAPES; i++) destroy_some(d, &all->shelves[i], all->shelves[i].spares.count);
    mem_free(&d->heap, all);
    d->spare_textures = NULL;
}
