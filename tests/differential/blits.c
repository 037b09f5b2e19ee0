/* Cases of one blit, and of one texture's mipmaps. */
#include "trial.h"

static const pawl_format filtered_formats[] = {
    PAWL_FORMAT_RGBA8_UNORM, PAWL_FORMAT_RGBA8_SRGB,   PAWL_FORMAT_BGRA8_UNORM, PAWL_FORMAT_R8_UNORM,
    PAWL_FORMAT_RG8_UNORM,   PAWL_FORMAT_RGBA16_FLOAT, PAWL_FORMAT_RG32_FLOAT};
static const pawl_format exact_formats[] = {PAWL_FORMAT_R32_UINT, PAWL_FORMAT_RGBA32_SINT, PAWL_FORMAT_RG16_UINT,
                                            PAWL_FORMAT_R32_FLOAT, PAWL_FORMAT_RGB10A2_UNORM};

static pawl_texture_usage random_usage(void) { return between(1, 3); } /* SAMPLED, TARGET or both */

static uint32_t scaled(uint32_t size) {
    switch (below(5)) {
    case 0: return size;
    case 1: return (size + 1) / 2;
    case 2: return size * between(2, 3);
    default: return between(1, 2 * size);
    }
}

/* Makes a texture that has a box of this size somewhere in it. */
static pawl_region new_region(pawl_texture_kind kind, pawl_format format, const uint32_t size[3]) {
    need_format(format, PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_TARGET);
    uint32_t start[3] = {0}, whole[3];
    const bool is_part = one_in(2), is_volume = kind == PAWL_TEXTURE_3D;
    for (int i = 0; i < 3; i++) {
        const uint32_t spare = is_part && (i < 2 || kind != PAWL_TEXTURE_2D) ? below(4) : 0;
        start[i] = below(spare + 1);
        whole[i] = size[i] + spare;
    }
    const uint32_t level = !is_volume && one_in(4);
    const pawl_texture texture =
        new_random_texture((pawl_texture_desc){.kind = kind,
                                               .format = format,
                                               .width = whole[0] << level,
                                               .height = whole[1] << level,
                                               .depth = whole[2],
                                               .levels = level + 1,
                                               .usage = is_volume ? PAWL_TEXTURE_SAMPLED : random_usage()});
    note(text("%u by %u by %u at %u, %u, %u, in level %u of a texture of kind %d and %s, there %u by %u by %u.",
              size[0], size[1], size[2], start[0], start[1], start[2], level, kind, pawl_format_describe(format).name,
              whole[0], whole[1], whole[2]));
    return (pawl_region){texture, level, start[0], start[1], start[2], size[0], size[1], size[2], false};
}

void blit_case(void) {
    static const pawl_texture_kind kinds[] = {PAWL_TEXTURE_2D, PAWL_TEXTURE_2D, PAWL_TEXTURE_2D_ARRAY, PAWL_TEXTURE_3D};
    const pawl_texture_kind kind = PICK(kinds);
    pawl_blit_desc blit = {.filter = below(2)};
    const bool filters = blit.filter == PAWL_FILTER_LINEAR || one_in(2);
    const pawl_format from = filters ? PICK(filtered_formats) : PICK(exact_formats);
    const pawl_format to = filters && one_in(3) ? PICK(filtered_formats) : from;

    const bool is_wide = kind == PAWL_TEXTURE_2D && one_in(4);
    uint32_t size[3] = {is_wide ? 2 * between(100, 1000) : between(1, 40)};
    size[1] = between(1, is_wide ? 3 : 24);
    size[2] = kind == PAWL_TEXTURE_2D ? 1 : between(1, 4);
    blit.from = new_region(kind, from, size);
    for (int i = 0; i < (kind == PAWL_TEXTURE_3D ? 3 : 2); i++) size[i] = scaled(size[i]);
    if (size[0] > 2000) size[0] /= 3; /* within the least limit, at any level */
    blit.to = new_region(kind, to, size);
    blit.flip_x = one_in(4);
    blit.flip_y = one_in(4);
    note(text("From the first to the second, %s%s%s.", blit.filter == PAWL_FILTER_LINEAR ? "linear" : "nearest",
              blit.flip_x ? ", flipped in x" : "", blit.flip_y ? ", flipped in y" : ""));

    const pawl_frame frame = pawl_frame_begin(trial->gpu);
    PAWL_COPY(pass, frame, NULL) {
        pawl_blit(pass, &blit);
    }
    pawl_frame_submit(frame, NULL);
    const bool rounds = blit.filter == PAWL_FILTER_LINEAR || from != to;
    keep_texels(pawl_whole(blit.to.texture, blit.to.level),
                (struct result){.name = "the target", .agreement = rounds ? ROUNDED : EXACT});
}

void mipmap_case(void) {
    pawl_texture_desc d = {.kind = below(PAWL_TEXTURE_3D + 1)};
    d.format = PICK(filtered_formats);
    const bool is_cube = d.kind == PAWL_TEXTURE_CUBE || d.kind == PAWL_TEXTURE_CUBE_ARRAY;
    d.width = one_in(2) ? 8u << below(3) : between(8, 40);
    d.height = is_cube ? d.width : between(1, 40);
    d.depth = (is_cube ? 6 : 1) * (d.kind == PAWL_TEXTURE_2D || d.kind == PAWL_TEXTURE_CUBE ? 1 : between(1, 5));
    d.levels = between(2, 4);
    d.usage = d.kind == PAWL_TEXTURE_3D ? PAWL_TEXTURE_SAMPLED : random_usage();
    note(text("A texture of kind %d and %s, %u by %u by %u.", d.kind, pawl_format_describe(d.format).name, d.width,
              d.height, d.depth));
    const pawl_texture texture = new_random_texture(d);

    const pawl_frame frame = pawl_frame_begin(trial->gpu);
    PAWL_COPY(pass, frame, NULL) {
        pawl_generate_mipmaps(pass, texture);
    }
    pawl_frame_submit(frame, NULL);
    for (uint32_t level = 0; level < d.levels; level++)
        keep_texels(pawl_whole(texture, level),
                    (struct result){.name = text("level %u", level), .agreement = level ? ROUNDED : EXACT});
}
