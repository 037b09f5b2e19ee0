#include "core/resource/texture.h"

#include "core/base/lookup.h"
#include "core/resource/reclaim.h"
#include "core/resource/spare_textures.h"
#include "core/resource/stale.h"
#include "core/resource/view.h"

const char *const texture_kind_names[] = {"2D", "2D_ARRAY", "CUBE", "CUBE_ARRAY", "3D"};
static const char *const usage_names[] = {"SAMPLED", "TARGET", "STORAGE"};

static void finish_texture(struct object *object) {
    struct texture *t = (struct texture *)object;
    struct device *d = object->device;
    spare_texture_keep(t);
    destroy_views(t);
    if (t->root != t) object_release(t->root);
    if (t->native) d->backend->texture_destroy(d->native, t->native);
    call_shut_out(t->ownership.finished, t->ownership.user);
    if (t->stale != &t->few_stale) mem_free(&d->heap, t->stale);
    d->texture_bytes -= t->bytes;
}

const struct object_class texture_class = {.size = sizeof(struct texture), .finish = finish_texture};

pawl_status check_usage(const char *call, struct frame *f, const struct texture *t, pawl_texture_usage usage) {
    CHECK(call, f, t->desc.usage & usage, TEXTURE_USAGE, "texture \"%s\" does not have the usage %s.", label_of(t),
          usage_names[lowest_bit(usage)]);
    return PAWL_OK;
}

pawl_status check_format(const char *call, struct frame *f, const struct device *d, pawl_format format,
                         pawl_texture_usage usage, uint32_t samples, const char *user, const char *label) {
    const pawl_format_caps caps = d->caps.formats[format];
    const char *name = formats[format].name;
    label = label_or_none(label);
    CHECK(call, f, caps.usage, TEXTURE_FORMAT, "%s \"%s\" needs the format %s, which the device lacks.", user, label,
          name);
    CHECK(call, f, has_all(caps.usage, usage), TEXTURE_FORMAT,
          "%s \"%s\" needs %s to work as %s, and here it does not.", user, label, name,
          usage_names[lowest_bit(usage & ~caps.usage)]);
    CHECK(call, f, (samples & (samples - 1)) == 0, TEXTURE_SAMPLES,
          "%s \"%s\" has %" PRIu32 " samples, which is no power of two.", user, label, samples);
    CHECK(call, f, samples == 1 || caps.samples & samples, TEXTURE_FORMAT,
          "%s \"%s\" needs %s with %" PRIu32 " samples, which the device lacks.", user, label, name, samples);
    return PAWL_OK;
}

static pawl_status check_size(const char *call, const struct device *d, const pawl_texture_desc *desc) {
    const char *label = label_or_none(desc->label), *kind = texture_kind_names[desc->kind];
    const struct format *format = &formats[desc->format];
    const uint32_t w = desc->width, h = desc->height, depth = desc->depth;
    CHECK(call, NULL, w && h, TEXTURE_SIZE, "texture \"%s\" is %" PRIu32 " by %" PRIu32 ", but neither side may be 0.",
          label, w, h);
    CHECK(call, NULL,
          (w % format->block_width == 0 && h % format->block_height == 0) ||
              d->adapter.is.features & PAWL_FEATURE_PARTIAL_BLOCKS,
          TEXTURE_SIZE,
          "texture \"%s\" is %" PRIu32 " by %" PRIu32
          ", but %s comes in blocks of %d by %d, and the device lacks partial_blocks.",
          label, w, h, format->name, format->block_width, format->block_height);
    CHECK(call, NULL, w == h || !is_cube(desc->kind), TEXTURE_SIZE,
          "cube \"%s\" is %" PRIu32 " by %" PRIu32 ", and not square.", label, w, h);
    const bool layers_fit = desc->kind == PAWL_TEXTURE_2D     ? depth == 1
                            : desc->kind == PAWL_TEXTURE_CUBE ? depth == 6
                                                              : !is_cube(desc->kind) || depth % 6 == 0;
    CHECK(call, NULL, layers_fit, TEXTURE_SIZE,
          "texture \"%s\" has a depth of %" PRIu32 ", which the kind %s cannot have.", label, depth, kind);
    if (desc->kind == PAWL_TEXTURE_3D) {
        CHECK_LIMIT(call, NULL, d, PAWL_LIMIT_MAX_TEXTURE_3D, MAX(MAX(w, h), depth), "texture \"%s\" has a side of",
                    label);
    } else {
        CHECK_LIMIT(call, NULL, d, PAWL_LIMIT_MAX_TEXTURE_2D, MAX(w, h), "texture \"%s\" has a side of", label);
        CHECK_LIMIT(call, NULL, d, PAWL_LIMIT_MAX_TEXTURE_LAYERS, depth, "texture \"%s\" has a depth of", label);
    }
    CHECK(call, NULL, desc->levels <= most_levels(desc), TEXTURE_LEVELS,
          "texture \"%s\" asks for %" PRIu32 " levels, but its size has %" PRIu32 ".", label, desc->levels,
          most_levels(desc));
    return PAWL_OK;
}

static pawl_status check_kind(const char *call, const struct device *d, const pawl_texture_desc *desc) {
    const char *label = label_or_none(desc->label);
    if (desc->kind == PAWL_TEXTURE_CUBE_ARRAY)
        TRY(check_features(call, NULL, d, PAWL_FEATURE_CUBE_ARRAYS, "texture", label));
    if (desc->kind == PAWL_TEXTURE_3D) {
        CHECK(call, NULL, is_color(desc->format) && !is_compressed(desc->format), TEXTURE_FORMAT,
              "texture \"%s\" is 3D, which %s cannot be.", label, formats[desc->format].name);
        CHECK(call, NULL, !(desc->usage & PAWL_TEXTURE_MEMORYLESS), TEXTURE_MEMORYLESS,
              "texture \"%s\" is 3D, so it cannot be MEMORYLESS.", label);
        if (desc->usage & PAWL_TEXTURE_TARGET)
            TRY(check_features(call, NULL, d, PAWL_FEATURE_VOLUME_TARGETS, "texture", label));
    }
    const pawl_texture_usage usage = desc->usage & ALL_TEXTURE_USAGES;
    CHECK(call, NULL, usage == desc->usage || (usage == PAWL_TEXTURE_TARGET && !desc->data), TEXTURE_MEMORYLESS,
          "texture \"%s\" is MEMORYLESS, which its usage or data rule out.", label);
    CHECK(call, NULL,
          desc->samples == 1 || (desc->kind == PAWL_TEXTURE_2D && desc->levels == 1 && !desc->data &&
                                 (usage & ~(uint64_t)PAWL_TEXTURE_SAMPLED) == PAWL_TEXTURE_TARGET),
          TEXTURE_SAMPLES, "texture \"%s\" has %" PRIu32 " samples, which its kind, levels, usage or data rule out.",
          label, desc->samples);
    if (desc->kind == PAWL_TEXTURE_3D && desc->levels > 1)
        TRY(check_features(call, NULL, d, PAWL_FEATURE_VOLUME_MIPMAPS, "texture", label));
    if (desc->samples > 1 && desc->usage & PAWL_TEXTURE_SAMPLED)
        TRY(check_features(call, NULL, d, PAWL_FEATURE_MULTISAMPLED_READS, "texture", label));
    return check_format(call, NULL, d, desc->format, usage, desc->samples, "texture", label);
}

bool back_end_blits(const struct texture *t) {
    const struct device_caps *caps = &t->object.device->caps;
    return !caps->draws_blits && !caps->draws_blits_of[t->desc.format] && t->desc.format == t->root->desc.format;
}

/* For a texture that is not 3D: whether any of its levels would be drawn. */
static bool draws_mipmaps(const struct texture *t) {
    const uint32_t last = t->desc.levels - 1;
    const bool halves = t->desc.width % bit(MIN(last, highest_bit(t->desc.width))) == 0 &&
                        t->desc.height % bit(MIN(last, highest_bit(t->desc.height))) == 0;
    return last && !(halves && back_end_blits(t) && t->object.device->caps.formats[t->desc.format].filters);
}

static pawl_status create_native(const char *call, struct texture *t, enum locking locking) {
    struct device *d = t->object.device;
    pawl_texture_desc desc = t->desc;
    if (!is_color(desc.format)) desc.usage |= PAWL_TEXTURE_TARGET; /* such textures are zeroed by clearing */
    /* So that mipmaps can be drawn in place. */
    if (desc.kind != PAWL_TEXTURE_3D && draws_mipmaps(t))
        desc.usage |= d->caps.formats[desc.format].usage & PAWL_TEXTURE_TARGET;
    t->drawable = desc.usage & PAWL_TEXTURE_TARGET && desc.kind != PAWL_TEXTURE_3D;
    t->bytes = texture_bytes(&desc);
    d->texture_bytes += t->bytes;
    if (spare_texture_take(t)) return PAWL_OK;
    struct backend_texture *native = NULL;
    TRY_ALLOCATE(call, NULL, d, t->object.label, locking, texture_create, &desc, &native);
    t->native = native;
    return PAWL_OK;
}

pawl_status texture_begin(const char *call, struct device *d, const pawl_texture_desc *desc, struct texture **out) {
    CHECK_DESC(call, NULL, desc);
    CHECK_ENUM(call, NULL, desc->kind, PAWL_TEXTURE_3D);
    CHECK_ENUM(call, NULL, desc->format, PAWL_FORMAT_COUNT - 1);
    CHECK_MASK(call, NULL, desc->usage, ALL_TEXTURE_USAGES | PAWL_TEXTURE_MEMORYLESS);
    const pawl_texture_desc full = with_texture_defaults(*desc);
    TRY(check_size(call, d, &full));
    TRY(check_kind(call, d, &full));

    TRY(object_create(call, NULL, d, TYPE_TEXTURE, desc->label, out));
    struct texture *t = *out;
    t->root = t;
    t->desc = full;
    t->desc.label = t->object.label;
    t->desc.data = NULL;
    t->desc.data_size = 0;
    t->drawable = full.usage & PAWL_TEXTURE_TARGET && full.kind != PAWL_TEXTURE_3D;
    t->aspect = (uint32_t)bit(lowest_bit(formats[full.format].aspects));
    CHECK_MEMORY(call, NULL, mark_all_stale(t));
    return PAWL_OK;
}

pawl_status texture_complete(const char *call, struct texture *t, struct backend_texture *native,
                             enum locking locking) {
    t->native = native;
    if (!native) TRY(create_native(call, t, locking));
    return make_shader_view(call, t, locking);
}

pawl_status pawl_texture_destroy(pawl_texture texture) { return object_destroy(__func__, TYPE_TEXTURE, texture.id); }

pawl_texture_desc pawl_texture_describe(pawl_texture texture) {
    LOCKED(pawl_texture_desc, texture.id, pawl_texture_describe(texture));
    const struct texture *t = asked_object(__func__, TYPE_TEXTURE, texture.id);
    return t ? t->desc : (pawl_texture_desc){0};
}
