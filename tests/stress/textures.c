/* Making and destroying textures, views and samplers, and finding texels in the model. */
#include "stress/model.h"

#include <string.h>

enum { MAX_TEXTURES = 10 };

/* ---- Areas ---- */

static uint32_t halve(uint32_t size, uint32_t times) { return MAX(size >> times, 1); }
static bool is_3d(const struct texture *t) { return t->desc.kind == PAWL_TEXTURE_3D; }
static uint32_t layers_of(const struct texture *t) { return is_3d(t) ? 1 : t->desc.depth; }

struct area whole_area(struct texture *t, uint32_t level) {
    return (struct area){t,
                         {.texture = HANDLE(texture, t),
                          .level = level,
                          .width = halve(t->desc.width, level),
                          .height = halve(t->desc.height, level),
                          .depth = halve(t->desc.depth, is_3d(t) ? level : 0)}};
}

struct extent extent_of(struct area area) {
    const pawl_format_info format = pawl_format_describe(area.texture->desc.format);
    const uint64_t block = area.is.stencil ? 1 : format.block_size;
    return (struct extent){block, block * divide_up(area.is.width, format.block_width),
                           divide_up(area.is.height, format.block_height), area.is.depth};
}

uint8_t *block_at(struct area area, uint64_t x, uint64_t y, uint64_t z) {
    const struct texture *t = area.texture;
    const pawl_format_info format = pawl_format_describe(t->desc.format);
    struct area level = whole_area(t->root, t->level + area.is.level);
    level.is.stencil = area.is.stencil;
    const struct extent e = extent_of(level);
    const uint64_t row = (t->layer + area.is.z + z) * e.rows + area.is.y / format.block_height + y;
    return t->root->planes[area.is.stencil][level.is.level] + row * e.row +
           (area.is.x / format.block_width + x) * e.block;
}

void move_texels(struct area area, uint8_t *memory, uint64_t row_pitch, uint64_t slice_pitch, bool to_texture) {
    const struct extent e = extent_of(area);
    row_pitch = row_pitch ? row_pitch : e.row;
    slice_pitch = slice_pitch ? slice_pitch : row_pitch * e.rows;
    for (uint64_t z = 0; z < e.slices; z++) {
        for (uint64_t y = 0; y < e.rows; y++) {
            uint8_t *texels = block_at(area, 0, y, z), *bytes = memory + z * slice_pitch + y * row_pitch;
            memcpy(to_texture ? texels : bytes, to_texture ? bytes : texels, e.row);
        }
    }
}

struct range random_texels(struct area area, uint64_t size) {
    const struct range range = random_range(size, false);
    const pawl_format format = area.texture->desc.format;
    const bool floats = !area.is.stencil && (format == PAWL_FORMAT_D32_FLOAT || format == PAWL_FORMAT_D32_FLOAT_S8);
    for (uint64_t i = 0; floats && i < size / 4; i++)
        memcpy(bytes_at(range) + 4 * i, &(float){(float)(load_word(range, i) % 17) / 16}, 4);
    return range;
}

static void shrink_side(uint32_t *start, uint32_t *size, uint32_t block) {
    const uint32_t blocks = divide_up(*size, block), first = below(blocks), count = between(1, blocks - first);
    *start = first * block;
    *size = MIN(count * block, *size - *start);
}

bool can_copy_to_memory(const struct texture *t) {
    return !pawl_format_describe(t->desc.format).stencil || has_feature(PAWL_FEATURE_STENCIL_ACCESS);
}

struct area some_area(struct texture *t, bool for_memory) {
    SIDE_CHOICES;
    const pawl_format_info format = pawl_format_describe(t->desc.format);
    struct area area = whole_area(t, below(t->desc.levels));
    area.is.stencil = one_in(2) && format.stencil && for_memory;
    if (one_in(2)) shrink_side(&area.is.z, &area.is.depth, 1);
    if (one_in(3) || (format.depth && !has_feature(PAWL_FEATURE_DEPTH_REGIONS))) return area;
    shrink_side(&area.is.x, &area.is.width, format.block_width);
    shrink_side(&area.is.y, &area.is.height, format.block_height);
    return area;
}

bool share_layers(struct area a, struct area b) {
    const uint32_t a_first = a.texture->layer + a.is.z, b_first = b.texture->layer + b.is.z;
    return a.texture->root == b.texture->root && a.texture->level + a.is.level == b.texture->level + b.is.level &&
           a_first < b_first + b.is.depth && b_first < a_first + a.is.depth;
}

bool views_overlap(const struct texture *t, struct area area) {
    for (uint32_t level = 0; area.texture && level < t->desc.levels; level++)
        if (share_layers(whole_area((struct texture *)t, level), area)) return true;
    return false;
}

/* ---- Textures ---- */

static pawl_format random_format(struct texture_wish wish) {
    const pawl_format depth = ONE_OF(PAWL_FORMAT_D16_UNORM, PAWL_FORMAT_D32_FLOAT, PAWL_FORMAT_D32_FLOAT_S8);
    const pawl_format other = ONE_OF(PAWL_FORMAT_R8_UNORM, PAWL_FORMAT_RG8_UINT, PAWL_FORMAT_RGBA8_SRGB,
                                     PAWL_FORMAT_BGRA8_UNORM, PAWL_FORMAT_R32_UINT, PAWL_FORMAT_RGBA16_UINT,
                                     PAWL_FORMAT_RGBA32_UINT, PAWL_FORMAT_BC1_UNORM, PAWL_FORMAT_BC3_UNORM);
    const pawl_format exotic =
        one_in(2) ? between(1, PAWL_FORMAT_S8 - 1) : between(PAWL_FORMAT_BC1_UNORM, PAWL_FORMAT_ETC2_RGB8_SRGB);
    const pawl_format any =
        ONE_OF(PAWL_FORMAT_RGBA8_UNORM, PAWL_FORMAT_RGBA8_UNORM, other, exotic, wish.usage ? other : depth);
    const pawl_format format = wish.format ? wish.format : wish.depth ? depth : any;
    const pawl_texture_usage usage = world.format_usages[format];
    return usage && has_all(usage, wish.usage) ? format : wish.depth ? PAWL_FORMAT_D16_UNORM : PAWL_FORMAT_RGBA8_UNORM;
}

/* The validation layer takes a level that ends within a block to reach into other resources, and reports hazards. */
void fit_levels_to_validation(pawl_texture_desc *desc) {
    if (settings.validates && pawl_format_describe(desc->format).block_width > 1)
        desc->levels = MIN(desc->levels, MAX(lowest_bit(desc->width | desc->height | 256), 2) - 1);
}

static pawl_texture_desc random_desc(struct texture_wish wish) {
    pawl_texture_desc desc = {.format = random_format(wish), .samples = MAX(wish.samples, 1), .depth = 1, .levels = 1};
    const pawl_format_info format = pawl_format_describe(desc.format);
    const pawl_texture_usage possible = world.format_usages[desc.format];
    const uint32_t most = one_in(30) ? 150 : 20, square = ONE_OF(0, 0, VIEWPORT, 2 * VIEWPORT);
    const bool any_size = has_feature(PAWL_FEATURE_PARTIAL_BLOCKS) && !settings.validates;
    desc.width = wish.width ? wish.width
                 : square   ? square
                            : (uint32_t)align_up(between(1, most), any_size ? 1 : format.block_width);
    desc.height = wish.width ? wish.height
                  : square   ? square
                             : (uint32_t)align_up(between(1, most), any_size ? 1 : format.block_height);
    desc.usage = (choose() | (one_in(2) ? PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_TARGET : 0) | wish.usage) & possible;
    if (desc.samples > 1) desc.usage = PAWL_TEXTURE_TARGET;
    if (!desc.usage) desc.usage = bit(lowest_bit(possible));
    if (desc.samples > 1) return desc;

    desc.kind = wish.flat ? PAWL_TEXTURE_2D
                          : ONE_OF(PAWL_TEXTURE_2D, PAWL_TEXTURE_2D_ARRAY, PAWL_TEXTURE_CUBE, PAWL_TEXTURE_3D);
    if (desc.kind == PAWL_TEXTURE_CUBE && desc.width != desc.height) desc.kind = PAWL_TEXTURE_2D;
    if (desc.kind == PAWL_TEXTURE_3D && (format.depth || format.block_width > 1 || wish.usage))
        desc.kind = PAWL_TEXTURE_2D;
    if (desc.kind == PAWL_TEXTURE_3D)
        desc.usage = possible & PAWL_TEXTURE_SAMPLED ? PAWL_TEXTURE_SAMPLED : possible & PAWL_TEXTURE_STORAGE;
    if (!desc.usage) return random_desc(wish);
    if (desc.kind != PAWL_TEXTURE_2D) desc.depth = desc.kind == PAWL_TEXTURE_CUBE ? 6 : between(1, one_in(20) ? 40 : 4);
    if (!wish.one_level && one_in(2)) desc.levels = between(1, highest_bit(desc.width | desc.height) + 1);
    if (desc.kind == PAWL_TEXTURE_3D && !has_feature(PAWL_FEATURE_VOLUME_MIPMAPS)) desc.levels = 1;
    fit_levels_to_validation(&desc);
    return desc;
}

static void describe(const struct texture *t) {
    const pawl_texture_desc *desc = &t->desc;
    note("%s: %s, kind %d, %u x %u x %u, %u levels, %u samples, usage 0x%" PRIx64 ", from level %u and layer %u of %s",
         t->is.name, pawl_format_describe(desc->format).name, desc->kind, desc->width, desc->height, desc->depth,
         desc->levels, desc->samples, desc->usage, t->level, t->layer, t->root->is.name);
    const pawl_texture_desc told = pawl_texture_describe(HANDLE(texture, t));
    REQUIRE(told.kind == desc->kind && told.format == desc->format && told.levels == desc->levels &&
            told.usage == desc->usage);
    REQUIRE(told.width == desc->width && told.height == desc->height && told.depth == desc->depth);
}

static struct texture *create_texture(struct texture_wish wish) {
    struct texture made = {.desc = random_desc(wish)};
    const pawl_format_info format = pawl_format_describe(made.desc.format);
    uint64_t starts[MAX_LEVELS + 1] = {0};
    for (uint32_t i = 0; i < made.desc.levels; i++)
        starts[i + 1] = starts[i] + packed_bytes(extent_of(whole_area(&made, i)));
    const uint64_t size = starts[made.desc.levels];
    const bool filled = one_in(3) && made.desc.samples == 1 && !format.stencil;
    uint8_t *texels = bytes_at(filled ? random_texels(whole_area(&made, 0), size) : zeroed_range(size)),
            *stencil = keep(size);

    pawl_texture_desc desc = made.desc;
    desc.kind = twist_enum(desc.kind);
    desc.format = twist_enum(desc.format);
    desc.levels = twist_count(desc.levels, "texture.levels");
    desc.width = (uint32_t)twist_number(desc.width, 0, "texture.size");
    if (filled) desc.data = lend(texels, size), desc.data_size = twist_size(size, "texture.data");
    expect_loss();
    if (!CALL(NULL, pawl_texture_create, world.device, twist_pointer(&desc))) return NULL;
    struct texture *t = born(KIND_texture, sizeof *t, outcome.value);
    t->desc = made.desc;
    t->root = t;
    for (uint32_t i = 0; i < desc.levels; i++)
        t->planes[0][i] = texels + starts[i], t->planes[1][i] = stencil + starts[i];
    describe(t);
    if (filled) note("with data");
    return t;
}

static bool grants(const struct texture *t, struct texture_wish wish) {
    const pawl_texture_desc *desc = &t->desc;
    return (wish.format ? desc->format == wish.format
                        : !wish.usage || pawl_format_describe(desc->format).depth == wish.depth) &&
           has_all(desc->usage, wish.usage) && desc->samples == MAX(wish.samples, 1) &&
           (!wish.width || (desc->width == wish.width && desc->height == wish.height)) &&
           (!wish.flat || desc->kind == PAWL_TEXTURE_2D) && (!wish.one_level || desc->levels == 1);
}

struct texture *some_texture(struct texture_wish wish) {
    SIDE_CHOICES;
    struct texture *t = PICK(texture, texture, it, grants(it, wish));
    return t && !one_in(24) ? t : create_texture(wish);
}

void op_create_texture(void) {
    if (count_live(KIND_texture) >= MAX_TEXTURES) op_destroy_texture();
    create_texture((struct texture_wish){0});
}

static pawl_format twin_of(pawl_format format) {
    if (!has_feature(PAWL_FEATURE_TWIN_FORMATS)) return format;
    return format == PAWL_FORMAT_RGBA8_SRGB    ? PAWL_FORMAT_RGBA8_UNORM
           : format == PAWL_FORMAT_RGBA8_UNORM ? PAWL_FORMAT_RGBA8_SRGB
                                               : format;
}

void op_create_view(void) {
    struct texture *of = some_texture((struct texture_wish){0});
    if (!of) return;
    pawl_view_desc view = {.kind = is_3d(of) ? PAWL_TEXTURE_3D
                                             : ONE_OF(PAWL_TEXTURE_2D, PAWL_TEXTURE_2D, PAWL_TEXTURE_2D_ARRAY),
                           .format = one_in(4) ? twin_of(of->desc.format) : of->desc.format,
                           .levels = of->desc.levels,
                           .layers = layers_of(of)};
    shrink_side(&view.level, &view.levels, 1);
    shrink_side(&view.layer, &view.layers, 1);
    if (view.kind == PAWL_TEXTURE_2D) view.layers = 1;
    view.kind = twist_enum(view.kind);
    view.level = twist_count(view.level, "texture.out-of-range");
    view.layer = twist_count(view.layer, "texture.out-of-range");
    expect_loss();
    if (!CALL(NULL, pawl_texture_view, HANDLE(texture, of), twist_pointer(&view))) return;
    struct texture *t = born(KIND_texture, sizeof *t, outcome.value);
    const pawl_region size = whole_area(of, view.level).is;
    t->root = of->root;
    t->level = of->level + view.level;
    t->layer = of->layer + view.layer;
    t->desc = (pawl_texture_desc){.kind = view.kind,
                                  .format = view.format,
                                  .width = size.width,
                                  .height = size.height,
                                  .depth = is_3d(of) ? size.depth : view.layers,
                                  .levels = view.levels,
                                  .samples = 1,
                                  .usage = t->root->desc.usage & world.format_usages[view.format]};
    describe(t);
}

void destroy_texture(struct texture *t) {
    if (CALL(NULL, pawl_texture_destroy, HANDLE(texture, t))) ended(t);
}

void op_destroy_texture(void) {
    struct texture *t = PICK(texture, texture, it, true);
    if (t) destroy_texture(t);
}

/* There are few kinds, so that equal ones come and go. */
void op_replace_sampler(void) {
    struct thing *old = PICK(thing, sampler, it, true);
    if (old && !one_in(3) && CALL(NULL, pawl_sampler_destroy, HANDLE(sampler, old))) ended(old);
    const pawl_sampler_desc desc = {.wrap_u = twist_enum(below(3)), .min_level = twist_float(0, "argument.range")};
    expect_loss();
    if (CALL(NULL, pawl_sampler_create, world.device, &desc)) born(KIND_sampler, sizeof(struct thing), outcome.value);
}
