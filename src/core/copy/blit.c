#include "core/copy/blit.h"

#include "core/base/lookup.h"
#include "core/copy/blit_draw.h"
#include "core/copy/texture_copy.h"
#include "core/record/pass.h"

/* What a back end that blits by drawing needs, asked of all of them so that a program works on each. */
static pawl_status check_blit_formats(const char *call, struct frame *f, const struct texture *to,
                                      const struct texture *from, bool linear) {
    const struct device *d = to->object.device;
    const struct format *a = &formats[from->desc.format], *b = &formats[to->desc.format];
    CHECK(call, f, a->aspects == ASPECT_COLOR && b->aspects == ASPECT_COLOR && a->scalar == b->scalar, COPY_MISMATCH,
          "texture \"%s\" is %s, which cannot be blitted to \"%s\", which is %s.", label_of(from), a->name,
          label_of(to), b->name);
    TRY(check_format(call, f, d, from->desc.format, PAWL_TEXTURE_SAMPLED, 1, "a blit from texture",
                     from->object.label));
    TRY(check_format(call, f, d, to->desc.format, PAWL_TEXTURE_TARGET, 1, "a blit or mipmap in texture",
                     to->object.label));
    CHECK(call, f, !linear || a->scalar == SPIRV_FLOAT, TEXTURE_FORMAT,
          "texture \"%s\" is %s, and integers cannot be filtered.", label_of(from), a->name);
    return PAWL_OK;
}

static bool scales(const struct box *to, const struct box *from) {
    return to->width != from->width || to->height != from->height || to->depth != from->depth;
}

/* A driver is left only the blits in which its rounding can pick no other texel or weight. */
static bool is_drawn(const struct region *to, const struct region *from, pawl_filter filter) {
    const struct device_caps *caps = &to->texture->object.device->caps;
    if (!back_end_blits(to->texture) || !back_end_blits(from->texture)) return true;
    if (filter == PAWL_FILTER_NEAREST) return scales(&to->box, &from->box);
    return !at_most_halves(&to->box, &from->box) || !caps->formats[from->texture->desc.format].filters;
}

static pawl_status record_blit(const char *call, struct frame *f, const struct region *to, const struct region *from,
                               struct texture_pair how) {
    return is_drawn(to, from, how.filter) ? record_drawn_blit(call, f, to, from, how)
                                          : record_pair(call, f, CMD_BLIT, to, from, how);
}

pawl_status pawl_blit(pawl_pass pass, const pawl_blit_desc *desc) {
    RECORDING(f, pass, IN_COPY);
    CHECK_DESC(__func__, f, desc);
    CHECK_ENUM(__func__, f, desc->filter, PAWL_FILTER_NEAREST);
    struct region to, from;
    TRY(find_region(__func__, f, &desc->to, &to));
    TRY(find_region(__func__, f, &desc->from, &from));
    const pawl_filter filter = scales(&to.box, &from.box) ? desc->filter : PAWL_FILTER_NEAREST;
    TRY(check_blit_formats(__func__, f, to.texture, from.texture, filter == PAWL_FILTER_LINEAR));

    const bool to_3d = to.texture->desc.kind == PAWL_TEXTURE_3D, from_3d = from.texture->desc.kind == PAWL_TEXTURE_3D;
    CHECK(__func__, f,
          to_3d == from_3d ? to_3d || to.box.depth == from.box.depth : to.box.depth == 1 && from.box.depth == 1,
          COPY_MISMATCH,
          "the region of \"%s\" has a depth of %" PRIu32 " and that of \"%s\" %" PRIu32
          "; layers go one to one, and only one at a time to or from a 3D texture.",
          label_of(from.texture), from.box.depth, label_of(to.texture), to.box.depth);
    const bool share_layers = to_3d || (to.box.z < from.box.z + from.box.depth && from.box.z < to.box.z + to.box.depth);
    CHECK(__func__, f, to.texture->root != from.texture->root || to.box.level != from.box.level || !share_layers,
          COPY_OVERLAP, "both regions are in one level and layer of texture \"%s\".", label_of(to.texture->root));
    return record_blit(__func__, f, &to, &from,
                       (struct texture_pair){.filter = filter, .flip_x = desc->flip_x, .flip_y = desc->flip_y});
}

pawl_status check_mipmaps(const char *call, struct frame *f, const struct texture *t) {
    return t->desc.levels > 1 ? check_blit_formats(call, f, t, t, true) : PAWL_OK;
}

pawl_status prepare_mipmaps(const char *call, struct texture *t) {
    for (uint32_t level = 1; level < t->desc.levels; level++) {
        const struct region to = {.texture = t, .box = level_box(t, level)},
                            from = {.texture = t, .box = level_box(t, level - 1)};
        if (is_drawn(&to, &from, PAWL_FILTER_LINEAR)) return prepare_drawn_blit(call, t, t);
    }
    return PAWL_OK;
}

pawl_status record_mipmaps(const char *call, struct frame *f, struct texture *t) {
    for (uint32_t level = 1; level < t->desc.levels; level++) {
        const struct region to = make_region(t, level_box(t, level), ASPECT_COLOR),
                            from = make_region(t, level_box(t, level - 1), ASPECT_COLOR);
        TRY(record_blit(call, f, &to, &from, (struct texture_pair){.filter = PAWL_FILTER_LINEAR}));
    }
    return PAWL_OK;
}

pawl_status pawl_generate_mipmaps(pawl_pass pass, pawl_texture texture) {
    RECORDING(f, pass, IN_COPY);
    struct texture *t = find_texture(device_of(f), texture);
    if (!t) return BAD_HANDLE(__func__, f, device_of(f), TEXTURE, texture);
    TRY(check_has_contents(__func__, f, t));
    TRY(check_mipmaps(__func__, f, t));
    return record_mipmaps(__func__, f, t);
}
