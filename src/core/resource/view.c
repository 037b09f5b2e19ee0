#include "core/resource/view.h"

#include "core/base/lookup.h"
#include "core/timeline/loss.h"

#include <pawl/extend.h>

const char *const trait_names[TRAIT_FORMAT_SHIFT] = {"the kind 2D",
                                                     "the kind 2D_ARRAY",
                                                     "the kind CUBE",
                                                     "the kind CUBE_ARRAY",
                                                     "the kind 3D",
                                                     "float or normalised texels",
                                                     "signed texels",
                                                     "unsigned texels",
                                                     "a single sample",
                                                     "several samples",
                                                     "the usage SAMPLED",
                                                     "the usage STORAGE",
                                                     "depth to compare with",
                                                     "a single level, as a view can have",
                                                     "R32_UINT or R32_SINT for its atomics",
                                                     "a format that can be filtered"};

static uint32_t traits_of(const struct texture *t) {
    const pawl_texture_desc *desc = &t->desc;
    const bool stencil = t->aspect == ASPECT_STENCIL;
    uint32_t traits = (uint32_t)desc->format << TRAIT_FORMAT_SHIFT | (uint32_t)TRAIT_KIND << desc->kind;
    traits |= (uint32_t)TRAIT_SCALAR << (stencil ? SPIRV_UINT : formats[desc->format].scalar);
    traits |= desc->samples > 1 ? TRAIT_MULTISAMPLED : TRAIT_ONE_SAMPLE;
    if (desc->usage & PAWL_TEXTURE_SAMPLED) traits |= TRAIT_SAMPLED;
    if (desc->usage & PAWL_TEXTURE_STORAGE) traits |= TRAIT_STORAGE;
    if (t->aspect == ASPECT_DEPTH) traits |= TRAIT_DEPTH;
    if (desc->levels == 1) traits |= TRAIT_ONE_LEVEL;
    if (desc->format == PAWL_FORMAT_R32_UINT || desc->format == PAWL_FORMAT_R32_SINT) traits |= TRAIT_ATOMIC;
    if (!stencil && t->object.device->caps.formats[desc->format].filters) traits |= TRAIT_FILTERS;
    return traits;
}

static pawl_status create_view(const char *call, struct frame *f, const struct texture *t, const struct view_info *info,
                               enum locking locking, struct backend_view **out) {
    struct backend_view *view = NULL;
    TRY_CREATE(call, f, t->object.device, t->object.label, locking, view_create, t->root->native, info, &view);
    *out = view;
    return PAWL_OK;
}

pawl_status make_shader_view(const char *call, struct texture *t, enum locking locking) {
    t->traits = traits_of(t);
    const struct view_info info = {.label = t->object.label,
                                   .kind = t->desc.kind,
                                   .format = t->desc.format,
                                   .usage = t->desc.usage & (PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_STORAGE),
                                   .aspects = t->aspect,
                                   .level = t->level,
                                   .levels = t->desc.levels,
                                   .layer = t->layer,
                                   .layers = layer_count(t)};
    return info.usage && !t->view ? create_view(call, NULL, t, &info, locking, &t->view) : PAWL_OK;
}

static size_t target_count(const struct texture *t) { return (size_t)t->desc.levels * t->desc.depth; }

static pawl_status create_target_view(const char *call, struct frame *f, const struct texture *t, uint32_t level,
                                      uint32_t layer, uint32_t layers, struct backend_view **view) {
    const struct view_info info = {.label = t->object.label,
                                   .kind = layers > 1 ? PAWL_TEXTURE_2D_ARRAY : PAWL_TEXTURE_2D,
                                   .format = t->desc.format,
                                   .usage = PAWL_TEXTURE_TARGET,
                                   .aspects = formats[t->desc.format].aspects,
                                   .level = t->level + level,
                                   .levels = 1,
                                   .layer = t->layer + layer,
                                   .layers = layers};
    return create_view(call, f, t, &info, KEEP_LOCK, view);
}

pawl_status target_view(const char *call, struct frame *f, struct texture *t, uint32_t level, uint32_t layer,
                        struct backend_view **view) {
    if (!t->target_views)
        t->target_views = mem_alloc(&t->object.device->heap, target_count(t), sizeof(struct backend_view *));
    CHECK_MEMORY(call, f, t->target_views);
    struct backend_view **cached = &t->target_views[(size_t)level * t->desc.depth + layer];
    if (!*cached) TRY(create_target_view(call, f, t, level, layer, 1, cached));
    *view = *cached;
    return PAWL_OK;
}

struct layered_view {
    struct layered_view *next;
    uint32_t level, layer, layers;
    struct backend_view *native; /* NULL if it could not be made */
};

pawl_status layered_view(const char *call, struct frame *f, struct texture *t, uint32_t level, uint32_t layer,
                         uint32_t layers, struct backend_view **view) {
    struct layered_view *v = t->layered_views;
    while (v && (v->level != level || v->layer != layer || v->layers != layers)) v = v->next;
    if (!v) {
        CHECK_MEMORY(call, f, v = mem_alloc(&t->object.device->heap, 1, sizeof *v));
        *v = (struct layered_view){t->layered_views, level, layer, layers, NULL};
        t->layered_views = v;
    }
    if (!v->native) TRY(create_target_view(call, f, t, level, layer, layers, &v->native));
    *view = v->native;
    return PAWL_OK;
}

void destroy_views(struct texture *t) {
    struct device *d = t->object.device;
    while (t->layered_views) {
        struct layered_view *v = t->layered_views;
        t->layered_views = v->next;
        if (v->native) d->backend->view_destroy(d->native, v->native);
        mem_free(&d->heap, v);
    }
    if (t->view) d->backend->view_destroy(d->native, t->view);
    for (size_t i = 0; t->target_views && i < target_count(t); i++)
        if (t->target_views[i]) d->backend->view_destroy(d->native, t->target_views[i]);
    mem_free(&d->heap, (void *)t->target_views);
}

/* ---- The program's views ---- */

static uint32_t default_layers(pawl_texture_kind kind, uint32_t following) {
    if (kind == PAWL_TEXTURE_2D_ARRAY) return following;
    if (kind == PAWL_TEXTURE_CUBE_ARRAY) return MAX(following / 6, 1) * 6;
    return kind == PAWL_TEXTURE_CUBE ? 6 : 1;
}

static bool kind_fits(const struct texture *of, const pawl_view_desc *view) {
    const pawl_texture_kind root = of->root->desc.kind;
    if (root == PAWL_TEXTURE_3D || view->kind == PAWL_TEXTURE_3D) return root == view->kind;
    if (view->kind == PAWL_TEXTURE_2D) return view->layers == 1;
    if (view->kind == PAWL_TEXTURE_2D_ARRAY) return of->desc.samples == 1;
    return is_cube(root) && (view->kind == PAWL_TEXTURE_CUBE ? view->layers == 6 : view->layers % 6 == 0);
}

pawl_status check_view(const char *call, const struct texture *of, pawl_view_desc *view) {
    const struct device *d = of->object.device;
    const struct format *format = &formats[of->desc.format];
    const uint32_t levels = of->desc.levels, layers = layer_count(of);
    CHECK_ENUM(call, NULL, view->kind, PAWL_TEXTURE_3D);
    CHECK_ENUM(call, NULL, view->format, PAWL_FORMAT_COUNT - 1);
    if (view->format == PAWL_FORMAT_NONE) view->format = of->desc.format;
    CHECK(call, NULL, view->format == of->desc.format || view->format == format->twin, VIEW_FORMAT,
          "texture \"%s\" is %s, and cannot be viewed as %s.", label_of(of), format->name, formats[view->format].name);
    TRY(check_format(call, NULL, d, view->format, 0, of->desc.samples, "a view of texture", of->object.label));
    CHECK(call, NULL, !view->stencil || format->aspects & ASPECT_STENCIL, TEXTURE_ASPECT,
          "texture \"%s\" is %s, which has no stencil.", label_of(of), format->name);

    if (view->levels == 0 || view->levels == PAWL_ALL_LEVELS)
        view->levels = view->level < levels ? levels - view->level : 1;
    if (view->layers == 0) view->layers = default_layers(view->kind, view->layer < layers ? layers - view->layer : 1);
    CHECK(call, NULL, kind_fits(of, view), VIEW_KIND,
          "%" PRIu32 " layers of the %s texture \"%s\" cannot be viewed as %s.", view->layers,
          texture_kind_names[of->root->desc.kind], label_of(of), texture_kind_names[view->kind]);
    CHECK(call, NULL, range_fits(view->level, view->levels, levels), TEXTURE_RANGE,
          "the view has %" PRIu32 " levels from level %" PRIu32 ", but texture \"%s\" has %" PRIu32 ".", view->levels,
          view->level, label_of(of), levels);
    CHECK(call, NULL, range_fits(view->layer, view->layers, layers), TEXTURE_RANGE,
          "the view has %" PRIu32 " layers from layer %" PRIu32 ", but texture \"%s\" has %" PRIu32 ".", view->layers,
          view->layer, label_of(of), layers);
    const pawl_features needed = (view->kind == PAWL_TEXTURE_CUBE_ARRAY ? PAWL_FEATURE_CUBE_ARRAYS : 0) |
                                 (view->format != of->desc.format ? PAWL_FEATURE_TWIN_FORMATS : 0) |
                                 (view->stencil ? PAWL_FEATURE_STENCIL_ACCESS : 0);
    return check_features(call, NULL, d, needed, "a view of texture", of->object.label);
}

pawl_status view_create(const char *call, struct texture *of, const pawl_view_desc *view, struct texture **out) {
    struct device *d = of->object.device;
    TRY(object_create(call, NULL, d, TYPE_TEXTURE, view->label ? view->label : of->object.label, out));
    struct texture *t = *out;
    t->root = of->root;
    object_hold(&t->root->object);
    t->aspect = view->stencil ? ASPECT_STENCIL : of->aspect;
    t->level = of->level + view->level;
    t->layer = of->layer + view->layer;
    const struct box size = level_box(of, view->level);
    t->desc = (pawl_texture_desc){.label = t->object.label,
                                  .kind = view->kind,
                                  .format = view->format,
                                  .width = size.width,
                                  .height = size.height,
                                  .depth = view->kind == PAWL_TEXTURE_3D ? size.depth : view->layers,
                                  .levels = view->levels,
                                  .samples = of->desc.samples,
                                  .usage = t->root->desc.usage & d->caps.formats[view->format].usage};
    return make_shader_view(call, t, KEEP_LOCK);
}

pawl_texture pawl_texture_origin(pawl_texture texture) {
    LOCKED(pawl_texture, texture.id, pawl_texture_origin(texture));
    const struct texture *t = asked_object(__func__, TYPE_TEXTURE, texture.id);
    return (pawl_texture){t ? object_latest_id(&t->root->object) : 0};
}
