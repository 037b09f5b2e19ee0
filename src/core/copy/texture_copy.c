#include "core/copy/texture_copy.h"

#include "core/copy/buffer_copy.h"
#include "core/record/commands.h"
#include "core/record/copy_batch.h"
#include "core/record/dynamic_state.h"
#include "core/record/pass.h"

enum { TEXEL_ALIGNMENT = 16 }; /* which every texel's size divides */

pawl_status record_upload(const char *call, struct frame *f, const struct region *to, struct backend_buffer *from,
                          struct placement at) {
    if (is_empty(to)) return PAWL_OK;
    at.box = to->box;
    TRY(use_region(call, f, to, to->aspect, ACCESS_COPY_WRITE));
    return add_placement(
        call, f, &(struct transfer){.buffer = from, .texture = to->texture->root->native, .aspect = to->aspect}, &at);
}

pawl_status record_download(const char *call, struct frame *f, struct buffer *to, struct placement at,
                            const struct region *from) {
    if (is_empty(from)) return PAWL_OK;
    at.box = from->box;
    TRY(close_batch(call, f));
    TRY(use_region(call, f, from, from->aspect, ACCESS_COPY_READ));
    TRY(use_in_copy(call, f, to, ACCESS_COPY_WRITE, packed_size(from) == to->size));
    const struct transfer transfer = {to->native, from->texture->root->native, keep_in_frame(f, &at, sizeof at), 1,
                                      from->aspect};
    const struct transfer *kept = keep_in_frame(f, &transfer, sizeof transfer);
    CHECK_MEMORY(call, f, transfer.placements && kept);
    return emit(call, f, (struct cmd){.kind = CMD_COPY_TO_BUFFER, .transfer = kept});
}

/* ---- From the caller's memory ---- */

static pawl_status stage_texels(const char *call, struct frame *f, const struct texture *t, uint64_t size,
                                struct staged *staged) {
    CHECK_LIMIT(call, f, device_of(f), PAWL_LIMIT_MAX_BUFFER_SIZE, size,
                "the bytes of one write to texture \"%s\" number", label_of(t));
    return stage(call, f, &f->upload, MEMORY_UPLOAD, size, 64, staged);
}

/* Rows lie as far apart as the device likes, unless they are so many and so short that it would waste too much. */
static uint64_t staged_pitch(const struct device *d, const struct region *region) {
    const uint64_t pitch = align_up(region->row_size, MAX(d->caps.row_alignment, 1));
    const uint64_t rows = (uint64_t)region->rows * region->box.depth;
    const uint64_t most = MIN(4 * packed_size(region) + MIB, limit_of(d, PAWL_LIMIT_MAX_BUFFER_SIZE));
    return rows > 1 && pitch * rows <= most ? pitch : region->row_size;
}

static uint64_t staged_size(const struct device *d, const struct region *region) {
    return staged_pitch(d, region) * region->rows * region->box.depth;
}

static struct placement staged_at(const struct device *d, uint64_t offset, const struct region *region) {
    const uint64_t pitch = staged_pitch(d, region);
    return (struct placement){.offset = offset, .row_pitch = pitch, .slice_pitch = pitch * region->rows};
}

/* Of one slice, with no source yet. */
static struct row_copy staged_rows(const struct device *d, char *to, const struct region *region) {
    return (struct row_copy){.to = to,
                             .row_size = (size_t)region->row_size,
                             .rows = region->rows,
                             .to_pitch = (size_t)staged_pitch(d, region)};
}

/* The rows of slice `z`, from where they lie in the caller's memory. */
static struct row_copy slice_rows(struct row_copy first, uint32_t z, const char *from, uint64_t from_pitch) {
    return (struct row_copy){(char *)first.to + z * first.rows * first.to_pitch,
                             from,
                             first.row_size,
                             first.rows,
                             first.to_pitch,
                             (size_t)from_pitch};
}

/* Makes room in the frame's upload staging for a region that is not empty, and records the copy from there. */
static pawl_status stage_upload(const char *call, struct frame *f, const struct region *to,
                                struct row_copy *first_slice) {
    const struct device *d = device_of(f);
    struct staged staged;
    TRY(stage_texels(call, f, to->texture, staged_size(d, to), &staged));
    *first_slice = staged_rows(d, staged.bytes, to);
    return record_upload(call, f, to, staged.range.buffer, staged_at(d, staged.range.offset, to));
}

/* Adds to the frame's list of rows to copy. */
static pawl_status add_rows(const char *call, struct frame *f, struct row_copy rows) {
    CHECK_MEMORY(call, f, vec_append(heap_of(f), &f->memory.rows, rows));
    return PAWL_OK;
}

pawl_status record_texture_write(const char *call, struct frame *f, const struct region *to, const char *data,
                                 uint64_t row_pitch, uint64_t slice_pitch) {
    if (is_empty(to)) return PAWL_OK;
    struct row_copy first;
    TRY(stage_upload(call, f, to, &first));
    if (first.to_pitch == to->row_size && row_pitch == to->row_size && slice_pitch == row_pitch * to->rows) {
        copy_to_staging(f, &(struct row_copy){first.to, data, (size_t)packed_size(to), 1, 0, 0}, 1);
        return PAWL_OK;
    }
    f->memory.rows.count = 0;
    for (uint32_t z = 0; z < to->box.depth; z++)
        TRY(add_rows(call, f, slice_rows(first, z, data + z * slice_pitch, row_pitch)));
    copy_to_staging(f, f->memory.rows.items, f->memory.rows.count);
    return PAWL_OK;
}

static pawl_status check_pixels(const char *call, struct frame *f, const struct region *region,
                                const pawl_pixels *pixels, struct placement *layout) {
    *layout = (struct placement){.row_pitch = pixels->row_pitch, .slice_pitch = pixels->slice_pitch};
    uint64_t extent = 0;
    TRY(check_pitches(call, f, region, &layout->row_pitch, &layout->slice_pitch, &extent));
    CHECK(call, f, pixels->data || !extent, ARGUMENT_NULL, "`data` of the texels for texture \"%s\" is NULL.",
          label_of(region->texture));
    CHECK(call, f, extent <= pixels->size, COPY_SHORT_DATA,
          "the texels for texture \"%s\" take %" PRIu64 " bytes, but `size` is %zu.", label_of(region->texture), extent,
          pixels->size);
    return PAWL_OK;
}

pawl_status pawl_write_texture(pawl_pass pass, pawl_region to, pawl_pixels from) {
    RECORDING(f, pass, IN_COPY);
    struct region region;
    struct placement layout;
    TRY(find_memory_region(__func__, f, &to, &region));
    TRY(check_pixels(__func__, f, &region, &from, &layout));
    return record_texture_write(__func__, f, &region, from.data, layout.row_pitch, layout.slice_pitch);
}

/* ---- Damage ---- */

static pawl_status find_damage(const char *call, struct frame *f, const struct region *image, pawl_rect rect,
                               struct region *region) {
    TRY(clamp_rect(call, f, &rect, image->box.width, image->box.height));
    const pawl_region given = {.texture = {image->texture->object.id},
                               .x = (uint32_t)rect.x,
                               .y = (uint32_t)rect.y,
                               .width = (uint32_t)rect.width,
                               .height = (uint32_t)rect.height};
    return find_region(call, f, &given, region);
}

static uint64_t offset_in_image(const struct region *region, uint64_t row_pitch) {
    const pawl_format format = region->texture->desc.format;
    return region->box.y / formats[format].block_height * row_pitch +
           (uint64_t)(region->box.x / formats[format].block_width) * block_size(format, region->aspect);
}

pawl_status pawl_write_damage(pawl_pass pass, pawl_texture texture, pawl_pixels image, const pawl_rect *rects,
                              uint32_t count) {
    RECORDING(f, pass, IN_COPY);
    struct device *d = device_of(f);
    pawl_region first_layer = pawl_whole(texture, 0);
    first_layer.depth = 1;
    struct region whole, region;
    struct placement layout;
    TRY(find_memory_region(__func__, f, &first_layer, &whole));
    TRY(check_pixels(__func__, f, &whole, &image, &layout));
    if (count) CHECK_POINTER(__func__, f, rects);
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        TRY(find_damage(__func__, f, &whole, rects[i], &region));
        total = add_saturating(total, align_up(staged_size(d, &region), TEXEL_ALIGNMENT));
    }
    if (total == 0) return PAWL_OK;

    /* Rectangles that overlap could take any amount of staging, so past the image's size they share one copy of it. */
    const bool shared = total > staged_size(d, &whole);
    const uint64_t shared_pitch = staged_pitch(d, &whole);
    struct staged staged;
    TRY(stage_texels(__func__, f, whole.texture, shared ? staged_size(d, &whole) : total, &staged));
    f->memory.rows.count = 0;
    if (shared)
        TRY(add_rows(__func__, f, slice_rows(staged_rows(d, staged.bytes, &whole), 0, image.data, layout.row_pitch)));
    for (uint64_t i = 0, used = 0; i < count; i++) {
        TRY(find_damage(__func__, f, &whole, rects[i], &region));
        if (is_empty(&region)) continue;
        struct placement at = staged_at(d, staged.range.offset + used, &region);
        if (shared) {
            at = (struct placement){.offset = staged.range.offset + offset_in_image(&region, shared_pitch),
                                    .row_pitch = shared_pitch,
                                    .slice_pitch = shared_pitch * region.rows};
        } else {
            const char *from = (const char *)image.data + offset_in_image(&region, layout.row_pitch);
            TRY(add_rows(__func__, f,
                         slice_rows(staged_rows(d, staged.bytes + used, &region), 0, from, layout.row_pitch)));
            used += align_up(staged_size(d, &region), TEXEL_ALIGNMENT);
        }
        TRY(record_upload(__func__, f, &region, staged.range.buffer, at));
    }
    copy_to_staging(f, f->memory.rows.items, f->memory.rows.count);
    return PAWL_OK;
}

/* ---- From and to buffers ---- */

static pawl_status check_buffer_pixels(const char *call, struct frame *f, const struct region *region,
                                       enum access access, const struct buffer *b, const pawl_buffer_pixels *pixels,
                                       struct placement *at, uint64_t *extent) {
    *at = (struct placement){
        .offset = pixels->offset, .row_pitch = pixels->row_pitch, .slice_pitch = pixels->slice_pitch};
    TRY(check_pitches(call, f, region, &at->row_pitch, &at->slice_pitch, extent));
    *extent = MIN(*extent, PAWL_WHOLE - 1);
    TRY(check_range(call, f, b, at->offset, extent));
    CHECK_OFFSET(call, f, b, at->offset,
                 region->aspect == ASPECT_COLOR ? block_size(region->texture->desc.format, ASPECT_COLOR) : 4);
    const bool waits = device_of(f)->caps.texel_copy_waits[region->texture->desc.format] & access;
    CHECK(call, f, !f->stays_whole || !waits || b->usage & MAP_USAGES, INTEROP_SPLIT,
          "a copy between texture \"%s\" and buffer \"%s\" would split the program's command buffer.",
          label_of(region->texture), label_of(b));
    return PAWL_OK;
}

static pawl_status stage_host_texels(const char *call, struct frame *f, const struct region *to, struct buffer *from,
                                     struct placement at) {
    if (is_empty(to)) return use_host_memory(call, f, from);
    struct row_copy first;
    TRY(stage_upload(call, f, to, &first));
    for (uint32_t z = 0; z < to->box.depth; z++)
        TRY(stage_host_rows(call, f, from,
                            slice_rows(first, z, from->host + at.offset + z * at.slice_pitch, at.row_pitch)));
    return PAWL_OK;
}

pawl_status pawl_copy_to_texture(pawl_pass pass, pawl_region to, pawl_buffer_pixels from) {
    RECORDING(f, pass, IN_COPY);
    struct region region;
    struct buffer *b = NULL;
    struct placement at;
    uint64_t extent = 0;
    TRY(find_memory_region(__func__, f, &to, &region));
    TRY(find_source(__func__, f, from.buffer, &b));
    TRY(check_buffer_pixels(__func__, f, &region, ACCESS_COPY_WRITE, b, &from, &at, &extent));
    if (is_read_at_submit(b)) return stage_host_texels(__func__, f, &region, b, at);
    TRY(use_in_copy(__func__, f, b, ACCESS_COPY_READ, false));
    return record_upload(__func__, f, &region, b->native, at);
}

pawl_status pawl_copy_to_buffer(pawl_pass pass, pawl_buffer_pixels to, pawl_region from) {
    RECORDING(f, pass, IN_COPY);
    struct region region;
    struct buffer *b = NULL;
    struct ticket *ticket = NULL;
    struct placement at;
    uint64_t extent = 0;
    TRY(find_memory_region(__func__, f, &from, &region));
    TRY(find_destination(__func__, f, to.buffer, &b, &ticket));
    TRY(check_buffer_pixels(__func__, f, &region, ACCESS_COPY_READ, b, &to, &at, &extent));
    if (b->mirrored) TRY(note_host_write(__func__, f, b, at.offset, extent));
    for (uint32_t z = 0; ticket && z < region.box.depth; z++)
        for (uint32_t row = 0; row < region.rows; row++)
            TRY(note_slot_write(__func__, f, ticket, at.offset + z * at.slice_pitch + row * at.row_pitch,
                                region.row_size));
    return record_download(__func__, f, b, at, &region);
}

/* ---- Among textures ---- */

pawl_status record_pair(const char *call, struct frame *f, enum cmd_kind kind, const struct region *to,
                        const struct region *from, struct texture_pair pair) {
    if (is_empty(to) || is_empty(from)) return PAWL_OK;
    const uint32_t aspects = formats[to->texture->desc.format].aspects;
    TRY(close_batch(call, f));
    TRY(use_region(call, f, from, aspects, ACCESS_COPY_READ));
    TRY(use_region(call, f, to, aspects, ACCESS_COPY_WRITE));
    pair.to = to->texture->root->native;
    pair.from = from->texture->root->native;
    pair.to_box = to->box;
    pair.from_box = from->box;
    const struct texture_pair *kept = keep_in_frame(f, &pair, sizeof pair);
    CHECK_MEMORY(call, f, kept);
    return emit(call, f, (struct cmd){.kind = kind, .pair = kept});
}

pawl_status pawl_copy_texture(pawl_pass pass, pawl_region to, pawl_region from) {
    RECORDING(f, pass, IN_COPY);
    struct region destination, source;
    TRY(find_region(__func__, f, &to, &destination));
    TRY(find_region(__func__, f, &from, &source));
    const struct box *a = &source.box, *b = &destination.box;
    const pawl_format format = source.texture->desc.format, to_format = destination.texture->desc.format;
    CHECK(__func__, f, format == to_format || formats[format].twin == to_format, COPY_MISMATCH,
          "texture \"%s\" is %s, but \"%s\" is %s.", label_of(source.texture), formats[format].name,
          label_of(destination.texture), formats[to_format].name);
    if (format != to_format)
        TRY(check_features(__func__, f, device_of(f), PAWL_FEATURE_TWIN_FORMATS, "a copy to texture",
                           destination.texture->object.label));
    CHECK(__func__, f, a->width == b->width && a->height == b->height && a->depth == b->depth, COPY_MISMATCH,
          "the region of \"%s\" is %" PRIu32 " by %" PRIu32 " by %" PRIu32 ", but that of \"%s\" is %" PRIu32
          " by %" PRIu32 " by %" PRIu32 ".",
          label_of(source.texture), a->width, a->height, a->depth, label_of(destination.texture), b->width, b->height,
          b->depth);
    CHECK(__func__, f, source.texture->root != destination.texture->root || !boxes_overlap(a, b), COPY_OVERLAP,
          "the two regions of texture \"%s\" overlap.", label_of(source.texture->root));
    if (!is_empty(&source)) TRY(check_depth_region(__func__, f, &source));
    return record_pair(__func__, f, CMD_COPY_TEXTURE, &destination, &source, (struct texture_pair){0});
}
