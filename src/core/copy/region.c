#include "core/copy/region.h"

#include "core/base/lookup.h"
#include "core/record/uses.h"

pawl_region pawl_whole(pawl_texture texture, uint32_t level) {
    LOCKED(pawl_region, texture.id, pawl_whole(texture, level));
    /* What is wrong is reported by the call that gets the region, where it can spoil the frame. */
    const struct texture *t = find_object(TYPE_TEXTURE, texture.id);
    const struct box box = t && level < t->desc.levels ? level_box(t, level) : (struct box){0};
    const bool is_stencil_view = t && t->aspect == ASPECT_STENCIL && formats[t->desc.format].aspects & ASPECT_DEPTH;
    return (pawl_region){.texture = texture,
                         .level = level,
                         .width = box.width,
                         .height = box.height,
                         .depth = box.depth,
                         .stencil = is_stencil_view};
}

struct region make_region(struct texture *t, struct box box, uint32_t aspect) {
    const struct format *format = &formats[t->desc.format];
    box.level += t->level;
    box.z += t->layer;
    return (struct region){t, box, aspect, divide_up(box.height, format->block_height),
                           (uint64_t)divide_up(box.width, format->block_width) * block_size(t->desc.format, aspect)};
}

/* A level's last blocks may be named by their own size or by the level's. This gives the second. */
static bool fit_side(uint32_t start, uint32_t *size, uint32_t level_size, uint32_t block) {
    if (!range_fits(start, *size, (uint64_t)divide_up(level_size, block) * block) || start > level_size) return false;
    *size = MIN(*size, level_size - start);
    return true;
}

static bool on_blocks(uint32_t start, uint32_t size, uint32_t level_size, uint32_t block) {
    return start % block == 0 && (size % block == 0 || start + size == level_size);
}

pawl_status check_has_contents(const char *call, struct frame *f, const struct texture *t) {
    CHECK(call, f, !(t->root->desc.usage & PAWL_TEXTURE_MEMORYLESS), TEXTURE_MEMORYLESS,
          "texture \"%s\" holds nothing outside a render pass.", label_of(t));
    return PAWL_OK;
}

pawl_status find_region(const char *call, struct frame *f, const pawl_region *given, struct region *region) {
    struct texture *t = find_texture(device_of(f), given->texture);
    if (!t) return BAD_HANDLE(call, f, device_of(f), TEXTURE, given->texture);
    const struct format *format = &formats[t->desc.format];
    CHECK(call, f, t->desc.samples == 1, TEXTURE_SAMPLES, "texture \"%s\" has %" PRIu32 " samples.", label_of(t),
          t->desc.samples);
    TRY(check_has_contents(call, f, t));
    CHECK(call, f, !given->stencil || format->aspects & ASPECT_STENCIL, TEXTURE_ASPECT,
          "texture \"%s\" is %s, which has no stencil.", label_of(t), format->name);
    CHECK(call, f, given->level < t->desc.levels, TEXTURE_RANGE,
          "texture \"%s\" has %" PRIu32 " levels, so no level %" PRIu32 ".", label_of(t), t->desc.levels, given->level);
    const struct box whole = level_box(t, given->level);
    struct box box = {given->level, given->x, given->y, given->z, given->width, given->height, MAX(given->depth, 1)};
#define BOX "%" PRIu32 " by %" PRIu32 " by %" PRIu32 " at %" PRIu32 ", %" PRIu32 ", %" PRIu32
#define BOX_VALUES given->width, given->height, box.depth, box.x, box.y, box.z
    CHECK(call, f,
          fit_side(box.x, &box.width, whole.width, format->block_width) &&
              fit_side(box.y, &box.height, whole.height, format->block_height) &&
              range_fits(box.z, box.depth, whole.depth),
          TEXTURE_RANGE,
          "the region " BOX " reaches past level %" PRIu32 " of texture \"%s\", which is %" PRIu32 " by %" PRIu32
          " by %" PRIu32 ".",
          BOX_VALUES, box.level, label_of(t), whole.width, whole.height, whole.depth);
    *region = make_region(t, box, given->stencil ? ASPECT_STENCIL : t->aspect);
    if (is_empty(region)) return PAWL_OK;
    CHECK(call, f,
          on_blocks(box.x, box.width, whole.width, format->block_width) &&
              on_blocks(box.y, box.height, whole.height, format->block_height),
          COPY_BLOCKS, "the region " BOX " cuts the %d by %d blocks of texture \"%s\".", BOX_VALUES,
          format->block_width, format->block_height, label_of(t));
#undef BOX
#undef BOX_VALUES
    return PAWL_OK;
}

pawl_status check_memory_access(const char *call, struct frame *f, const struct texture *t) {
    if (!(formats[t->desc.format].aspects & ASPECT_STENCIL)) return PAWL_OK;
    return check_features(call, f, t->object.device, PAWL_FEATURE_STENCIL_ACCESS, "a copy of texture", t->object.label);
}

pawl_status find_memory_region(const char *call, struct frame *f, const pawl_region *given, struct region *region) {
    TRY(find_region(call, f, given, region));
    const pawl_format format = region->texture->desc.format;
    CHECK(call, f, block_size(format, region->aspect), TEXTURE_ASPECT,
          "the depth of texture \"%s\" is %s, which has no layout in memory; D32_FLOAT has one.",
          label_of(region->texture), formats[format].name);
    return check_memory_access(call, f, region->texture);
}

pawl_status check_pitches(const char *call, struct frame *f, const struct region *region, uint64_t *row_pitch,
                          uint64_t *slice_pitch, uint64_t *extent) {
    const struct texture *t = region->texture;
    const uint32_t texel = block_size(t->desc.format, region->aspect), slices = region->box.depth;
    if (*row_pitch == 0) *row_pitch = region->row_size;
    CHECK(call, f, *row_pitch >= region->row_size && *row_pitch % texel == 0 && *row_pitch <= INT32_MAX, COPY_PITCH,
          "the row pitch is %" PRIu64 ", but a row of texture \"%s\" here takes %" PRIu64 " bytes, in units of %" PRIu32
          ", and no pitch may reach 2 GiB.",
          *row_pitch, label_of(t), region->row_size, texel);
    const uint64_t slice = *row_pitch * region->rows;
    if (*slice_pitch == 0 || slices == 1) *slice_pitch = slice;
    /* A back end may have to start each slice as a copy of its own. */
    const uint32_t unit = region->aspect == ASPECT_COLOR || *slice_pitch == slice ? texel : 4;
    CHECK(call, f, *slice_pitch >= slice && *slice_pitch % unit == 0, COPY_PITCH,
          "the slice pitch is %" PRIu64 ", but a slice of texture \"%s\" here takes %" PRIu64
          " bytes, in units of %" PRIu32 ".",
          *slice_pitch, label_of(t), slice, unit);
    *extent = is_empty(region) ? 0
                               : add_saturating(multiply_saturating(*slice_pitch, slices - 1),
                                                slice - *row_pitch + region->row_size);
    return PAWL_OK;
}

pawl_status check_depth_region(const char *call, struct frame *f, const struct region *region) {
    const struct texture *t = region->texture;
    const struct box whole = level_box(t->root, region->box.level);
    if (is_color(t->desc.format) || (region->box.width == whole.width && region->box.height == whole.height))
        return PAWL_OK;
    return check_features(call, f, t->object.device, PAWL_FEATURE_DEPTH_REGIONS, "a copy of part of texture",
                          t->object.label);
}

pawl_status use_region(const char *call, struct frame *f, const struct region *region, uint32_t aspects,
                       uint32_t access) {
    struct texture *t = region->texture;
    const struct box *box = &region->box, whole = level_box(t->root, box->level);
    if (aspects != ASPECT_COLOR && access & ACCESS_WRITES) TRY(check_depth_region(call, f, region));
    const bool is_3d = t->desc.kind == PAWL_TEXTURE_3D;
    struct use use = texture_use(t, access);
    use.aspects = (uint8_t)aspects;
    use.level = (uint8_t)box->level;
    use.levels = 1;
    use.layer = is_3d ? 0 : box->z;
    use.layers = is_3d ? 1 : box->depth;
    use.overwrites = access & ACCESS_WRITES && box->width == whole.width && box->height == whole.height &&
                     (!is_3d || box->depth == whole.depth);

    /* Many small writes to one texture are common, and need only one use. */
    const struct use *last = is_listed(f, &t->object, access) ? &f->memory.uses.items[f->memory.uses.count - 1] : NULL;
    if (last && last->object == use.object && last->access == use.access && last->aspects == use.aspects &&
        last->level == use.level && last->layer == use.layer && last->layers == use.layers)
        return PAWL_OK;
    return list_use(call, f, use);
}
