/* What goes in a copy pass. */
#include "stress/model.h"

#include <string.h>

#define OUT_OF_RANGE "buffer.out-of-range"

/* ---- Buffers ---- */

void apply_copy(const struct effect *e) { memcpy(bytes_at(e->to), bytes_at(e->from), e->from.size); }

static void apply_fill(const struct effect *e) {
    for (uint64_t i = 0; i < e->to.size; i++) bytes_at(e->to)[i] = (uint8_t)(e->numbers[0] >> i % 4 * 8);
}

static uint64_t twist_offset(struct range range) {
    const uint64_t offset = twist_size(range.offset, OUT_OF_RANGE);
    return offset == range.offset ? twist_number(offset, offset + 2, "buffer.") : offset;
}

static uint64_t size_or_whole(struct range range) {
    const bool whole = one_in(2) && range.offset + range.size == range.buffer->size;
    return twist_size(whole ? PAWL_WHOLE : range.size, OUT_OF_RANGE);
}

/* They come in runs, so that they overlap within a batch. */
static uint32_t run_length(void) { return repeats(between(1, ONE_OF(1, 1, 4, 24))); }

void op_write_buffer(void) {
    struct buffer *b = some_buffer((struct buffer_wish){.without = PAWL_BUFFER_MAP_WRITE});
    struct frame *f = some_pass(COPY_PASS);
    for (uint32_t left = run_length(); b && f && left; left--) {
        const struct range to = some_range(b, 1, 4), from = random_range(to.size, b->tame);
        if (CALL(f, pawl_write_buffer, PASS(f), HANDLE(buffer, b), twist_offset(to),
                 twist_pointer(lend(bytes_at(from), from.size)), twist_size(from.size, OUT_OF_RANGE)))
            record(f, (struct effect){.apply = apply_copy, .to = to, .from = from});
    }
}

void op_fill_buffer(void) {
    struct buffer *b = some_buffer((struct buffer_wish){.without = PAWL_BUFFER_MAP_WRITE});
    struct frame *f = some_pass(COPY_PASS);
    for (uint32_t left = run_length(); b && f && left; left--) {
        const struct range to = some_range(b, 1, 4);
        const uint32_t word = b->tame || one_in(2) ? below(TAME) : (uint32_t)choose();
        if (CALL(f, pawl_fill_buffer, PASS(f), HANDLE(buffer, b), twist_offset(to), size_or_whole(to), word))
            record(f, (struct effect){.apply = apply_fill, .to = to, .numbers = {word}});
    }
}

static void copy_buffer(struct frame *f, struct buffer *destination, struct buffer *source) {
    struct range to = some_range(destination, 1, 4), from = some_range(source, 1, 4);
    to.size = from.size = MIN(to.size, from.size);
    const bool apart =
        destination != source || to.offset + to.size <= from.offset || from.offset + to.size <= to.offset;
    if (allowed(apart, "copy.overlap") &&
        CALL(f, pawl_copy_buffer, PASS(f), HANDLE(buffer, destination), twist_offset(to), HANDLE(buffer, source),
             twist_offset(from), size_or_whole(from)))
        record(f, (struct effect){.apply = apply_copy, .to = to, .from = from});
}

void op_copy_buffer(void) {
    struct buffer *to = some_buffer((struct buffer_wish){.without = PAWL_BUFFER_MAP_WRITE});
    struct buffer *from = some_buffer(
        (struct buffer_wish){.without = PAWL_BUFFER_MAP_READ, .words = to && to->tame ? TAME_WORDS : ANY_WORDS});
    struct frame *f = some_pass(COPY_PASS);
    for (uint32_t left = run_length(); to && from && f && left; left--) copy_buffer(f, to, from);
}

/* ---- Between textures and memory ---- */

static void apply_upload(const struct effect *e) {
    move_texels(e->to_area, bytes_at(e->from), e->numbers[0], e->numbers[1], true);
}
void apply_download(const struct effect *e) {
    move_texels(e->from_area, bytes_at(e->to), e->numbers[0], e->numbers[1], false);
}

struct pitches {
    uint64_t row, slice; /* 0: packed */
    uint64_t size;       /* to the end of the last texel */
};

static struct pitches some_pitches(struct area area) {
    const struct extent e = extent_of(area);
    const uint64_t row = e.row + e.block * ONE_OF(0, 0, 1, 5, 64), gap = ONE_OF(0, 0, 1, 9) * MAX(e.block, 4);
    const uint64_t slice = gap ? align_up(row * e.rows + gap, 4) : row * e.rows;
    return (struct pitches){row == e.row && one_in(2) ? 0 : row, gap ? slice : 0,
                            (e.slices - 1) * slice + (e.rows - 1) * row + e.row};
}

static pawl_pixels lend_pixels(struct range from, struct pitches pitches) {
    return (pawl_pixels){twist_pointer(lend(bytes_at(from), from.size)),
                         twist_number(from.size, from.size - 1, "copy.short-data"),
                         twist_size(pitches.row, "copy.pitch"), pitches.slice};
}

static struct texture *some_copied_texture(void) {
    struct texture *t = some_texture((struct texture_wish){0});
    return t && can_copy_to_memory(t) ? t : NULL;
}

void op_write_texture(void) {
    struct texture *t = some_copied_texture();
    struct frame *f = some_pass(COPY_PASS);
    for (uint32_t left = run_length(); t && f && left; left--) {
        const struct area to = some_area(t, true);
        const struct pitches pitches = some_pitches(to);
        const struct range from = random_texels(to, pitches.size);
        if (CALL(f, pawl_write_texture, PASS(f), to.is, lend_pixels(from, pitches)))
            record(f, (struct effect){
                          .apply = apply_upload, .to_area = to, .from = from, .numbers = {pitches.row, pitches.slice}});
    }
}

static void clamp_side(int32_t start, int32_t size, uint32_t *first, uint32_t *length) {
    const int32_t low = MAX(start, 0), high = MIN(start + size, (int32_t)*length);
    *first = (uint32_t)low;
    *length = (uint32_t)MAX(high - low, 0);
}

void op_write_damage(void) {
    struct texture *t = some_texture((struct texture_wish){0});
    struct frame *f = some_pass(COPY_PASS);
    if (!t || !f) return;
    const pawl_format_info format = pawl_format_describe(t->desc.format);
    if (format.depth || format.block_width > 1) return;
    struct area whole = whole_area(t, 0);
    whole.is.depth = 1;
    const struct pitches pitches = some_pitches(whole);
    const struct range image = random_range(pitches.size, false);
    pawl_rect rects[12];
    const uint32_t count = below(COUNT(rects) + 1), most = ONE_OF(3, 8, 40);
    for (uint32_t i = 0; i < count; i++) {
        rects[i] = (pawl_rect){(int32_t)below(whole.is.width + 4) - 3, (int32_t)below(whole.is.height + 4) - 3,
                               (int32_t)below(most), (int32_t)below(most)};
        note("damage at %d %d, size %d %d", rects[i].x, rects[i].y, rects[i].width, rects[i].height);
    }
    if (count) rects[count - 1].width = (int32_t)twist_count((uint32_t)rects[count - 1].width, "argument.range");
    if (!CALL(f, pawl_write_damage, PASS(f), HANDLE(texture, t), lend_pixels(image, pitches), rects, count)) return;
    const uint64_t row = pitches.row ? pitches.row : extent_of(whole).row;
    for (uint32_t i = 0; i < count; i++) {
        struct area to = whole;
        clamp_side(rects[i].x, rects[i].width, &to.is.x, &to.is.width);
        clamp_side(rects[i].y, rects[i].height, &to.is.y, &to.is.height);
        const struct range from = {image.buffer, to.is.y * row + to.is.x * format.block_size, 0};
        if (to.is.width && to.is.height)
            record(f, (struct effect){.apply = apply_upload, .to_area = to, .from = from, .numbers = {row}});
    }
}

static void copy_with_buffer(bool to_texture) {
    struct texture *t = some_copied_texture();
    if (!t) return;
    const struct area area = some_area(t, true);
    const struct pitches pitches = some_pitches(area);
    const uint64_t block = extent_of(area).block;
    const bool depth = pawl_format_describe(t->desc.format).depth;
    if (to_texture && depth && block == sizeof(float)) return; /* random words are no depths */
    struct buffer *b =
        some_buffer((struct buffer_wish){.size = pitches.size,
                                         .without = to_texture ? PAWL_BUFFER_MAP_READ : PAWL_BUFFER_MAP_WRITE,
                                         .words = to_texture ? ANY_WORDS : WILD_WORDS});
    struct frame *f = some_pass(COPY_PASS);
    if (!b || !f) return;
    const struct range range = some_range(b, pitches.size, depth ? 4 : block);
    const pawl_buffer_pixels pixels = {HANDLE(buffer, b), range.offset, pitches.row, pitches.slice};
    if (to_texture && CALL(f, pawl_copy_to_texture, PASS(f), area.is, pixels))
        record(f, (struct effect){
                      .apply = apply_upload, .to_area = area, .from = range, .numbers = {pitches.row, pitches.slice}});
    if (!to_texture && CALL(f, pawl_copy_to_buffer, PASS(f), pixels, area.is))
        record(f,
               (struct effect){
                   .apply = apply_download, .to = range, .from_area = area, .numbers = {pitches.row, pitches.slice}});
}

void op_copy_to_texture(void) { copy_with_buffer(true); }
void op_copy_to_buffer(void) { copy_with_buffer(false); }

/* ---- Among textures ---- */

/* The numbers say whether x and y are flipped. The destination's sides are multiples of the source's. */
static void apply_pair(const struct effect *e) {
    struct area to = e->to_area, from = e->from_area;
    for (int plane = 0; plane <= pawl_format_describe(to.texture->desc.format).stencil; plane++) {
        to.is.stencil = from.is.stencil = plane;
        const struct extent big = extent_of(to), small = extent_of(from);
        const uint64_t columns = big.row / big.block;
        for (uint64_t i = 0; i < columns * big.rows * big.slices; i++) {
            const uint64_t x = i % columns, y = i / columns % big.rows, z = i / columns / big.rows;
            memcpy(block_at(to, e->numbers[0] ? columns - 1 - x : x, e->numbers[1] ? big.rows - 1 - y : y, z),
                   block_at(from, x * small.row / big.row, y * small.rows / big.rows, z), big.block);
        }
    }
}

static bool areas_overlap(struct area a, struct area b) {
    return share_layers(a, b) && a.is.x < b.is.x + b.is.width && b.is.x < a.is.x + a.is.width &&
           a.is.y < b.is.y + b.is.height && b.is.y < a.is.y + a.is.height;
}

static bool is_whole_blocks(struct area area) {
    const pawl_format_info format = pawl_format_describe(area.texture->desc.format);
    const pawl_region whole = whole_area(area.texture, area.is.level).is, *is = &area.is;
    if (format.depth)
        return has_feature(PAWL_FEATURE_DEPTH_REGIONS) || (is->width == whole.width && is->height == whole.height);
    return (is->width % format.block_width == 0 || is->x + is->width == whole.width) &&
           (is->height % format.block_height == 0 || is->y + is->height == whole.height);
}

/* Of one format and size. */
static struct frame *some_pair(struct area *to, struct area *from) {
    struct texture *source = some_texture((struct texture_wish){0});
    struct texture *destination = source ? some_texture((struct texture_wish){.format = source->desc.format}) : NULL;
    struct frame *f = some_pass(COPY_PASS);
    if (!f || !destination) return NULL;
    *to = some_area(destination, false);
    *from = some_area(source, false);
    to->is.width = from->is.width = MIN(to->is.width, from->is.width);
    to->is.height = from->is.height = MIN(to->is.height, from->is.height);
    to->is.depth = from->is.depth = MIN(to->is.depth, from->is.depth);
    return f;
}

void op_copy_texture(void) {
    struct area to, from;
    struct frame *f = some_pair(&to, &from);
    if (!f) return;
    const char *cut = pawl_format_describe(to.texture->desc.format).depth ? "device.feature" : "copy.blocks";
    const char *broken = !is_whole_blocks(to) || !is_whole_blocks(from) ? cut
                         : areas_overlap(to, from)                      ? "copy.overlap"
                                                                        : NULL;
    if (allowed(!broken, broken) && CALL(f, pawl_copy_texture, PASS(f), to.is, from.is))
        record(f, (struct effect){.apply = apply_pair, .to_area = to, .from_area = from});
}

static bool blits_exactly(const struct texture *t) {
    const pawl_format format = t->desc.format;
    return format == t->root->desc.format && (is_plain_bytes(format) || format == PAWL_FORMAT_R32_UINT) &&
           has_all(world.format_usages[format], PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_TARGET);
}

void op_blit(void) {
    struct area to, from;
    struct frame *f = some_pair(&to, &from);
    if (!f || !blits_exactly(to.texture) || !blits_exactly(from.texture)) return;
    const bool to_3d = to.texture->desc.kind == PAWL_TEXTURE_3D, from_3d = from.texture->desc.kind == PAWL_TEXTURE_3D;
    if (to_3d != from_3d) to.is.depth = from.is.depth = 1;
    if (one_in(2) && from.is.width % 2 == 0) from.is.width /= 2;
    if (one_in(2) && from.is.height % 2 == 0) from.is.height /= 2;
    const bool flip_x = one_in(3), flip_y = one_in(3);
    if (!allowed(!share_layers(to_3d ? whole_area(to.texture, to.is.level) : to, from), "copy.overlap")) return;
    const pawl_blit_desc desc = {to.is, from.is, twist_enum(PAWL_FILTER_NEAREST), .flip_x = flip_x, .flip_y = flip_y};
    note("%u x %u x %u of %s to %u x %u of %s, flips %d %d", from.is.width, from.is.height, from.is.depth,
         from.texture->is.name, to.is.width, to.is.height, to.texture->is.name, flip_x, flip_y);
    if (CALL(f, pawl_blit, PASS(f), twist_pointer(&desc)))
        record(f, (struct effect){.apply = apply_pair, .to_area = to, .from_area = from, .numbers = {flip_x, flip_y}});
}
