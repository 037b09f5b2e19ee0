/* Blits and mipmaps. */
#include "common.h"

#include <stdlib.h>

#define blit(pass, ...) pawl_blit(pass, &(pawl_blit_desc){__VA_ARGS__})

static const uint32_t corners[] = {RED, GREEN, BLUE, WHITE};

TEST(blit_scales_into_its_region_and_leaves_the_rest) {
    const pawl_texture from = make_texture(gpu, RGBA8, 2, 2, corners), to = make_texture(gpu, RGBA8, 7, 6, NULL);
    IN_COPY(blit(pass, box(to, 2, 1, 4, 4), pawl_whole(from, 0), .filter = PAWL_FILTER_NEAREST));
    uint32_t expected[6][7] = {0};
    for (size_t i = 0; i < 16; i++) expected[1 + i / 4][2 + i % 4] = corners[i / 8 * 2 + i % 4 / 2];
    assert_region(pawl_whole(to, 0), expected, sizeof expected);
}

TEST(blit_flips_each_way) {
    const pawl_region from = pawl_whole(make_texture(gpu, RGBA8, 2, 2, corners), 0);
    const pawl_region to = pawl_whole(make_texture(gpu, RGBA8, 2, 2, NULL), 0);
    for (size_t flips = 0; flips < 4; flips++) {
        IN_COPY(blit(pass, to, from, .flip_x = flips & 1, .flip_y = flips & 2));
        uint32_t expected[4];
        for (size_t i = 0; i < 4; i++) expected[i] = corners[i ^ flips];
        assert_region(to, expected, sizeof expected);
    }
}

TEST(blit_filters_and_converts) {
    const pawl_region from = pawl_whole(make_texture(gpu, RGBA8, 2, 2, corners), 0);
    const pawl_texture mean = make_texture(gpu, PAWL_FORMAT_RGBA8_SRGB, 1, 1, NULL);
    const pawl_texture swapped = make_texture(gpu, PAWL_FORMAT_BGRA8_UNORM, 1, 1, NULL);
    IN_COPY(blit(pass, pawl_whole(mean, 0), from, .filter = PAWL_FILTER_LINEAR),
            blit(pass, pawl_whole(swapped, 0), box(from.texture, 0, 1, 1, 1), .filter = PAWL_FILTER_LINEAR));
    assert_pixel_near(read_pixel(mean, 0, 0), RGBA(188, 188, 188, 255), 2);
    assert_texture_is(swapped, RED);
}

TEST(linear_blit_keeps_to_its_regions_as_it_flips) {
    uint32_t texels[6][6];
    for (uint32_t y = 0; y < 6; y++)
        for (uint32_t x = 0; x < 6; x++) texels[y][x] = RGBA(40 * x, 40 * y, 0, 255);
    const pawl_texture from = make_texture(gpu, RGBA8, 6, 6, texels), to = make_target(gpu, RGBA8, 5, 4);
    for (uint32_t flips = 0; flips < 4; flips++) {
        IN_COPY(blit(pass, box(to, 3, 1, 2, 2), box(from, 1, 2, 4, 4), .filter = PAWL_FILTER_LINEAR,
                     .flip_x = flips & 1, .flip_y = flips & 2));
        for (uint32_t i = 0; i < 4; i++)
            assert_pixel_near(read_pixel(to, 3 + i % 2, 1 + i / 2),
                              RGBA(60 + 80 * ((i ^ flips) % 2), 100 + 80 * ((i ^ flips) / 2), 0, 255), 1);
    }
}

/* ---- Against a model ---- */

/* The texels of a volume, or of an array, as RGBA8. */
struct image {
    pawl_region all;
    const uint8_t *bytes;
};

static struct image random_image(pawl_device gpu, uint64_t seed, pawl_texture_desc desc) {
    desc.data_size = (size_t)4 * desc.width * desc.height * desc.depth;
    desc.data = random_bytes(seed, desc.data_size);
    return (struct image){{pawl_texture_create(gpu, &desc), 0, 0, 0, 0, desc.width, desc.height, desc.depth},
                          desc.data};
}

/* The two texels along one axis that texel `at` of `to` comes from, and the weight of the second. */
struct taps {
    uint32_t at[2];
    double weight;
};

static struct taps find_taps(uint32_t at, uint32_t to, uint32_t origin, uint32_t from, uint32_t level, bool linear) {
    const uint32_t nearest = origin + (2 * at + 1) * from / (2 * to);
    if (!linear) return (struct taps){{nearest, nearest}};
    const double centre = fmin(fmax(origin + (at + 0.5) * from / to - 0.5, 0), level - 1);
    return (struct taps){{(uint32_t)floor(centre), (uint32_t)ceil(centre)}, centre - floor(centre)};
}

static uint32_t model_texel(const struct image *from, const pawl_blit_desc *b, uint32_t x, uint32_t y, uint32_t z) {
    const bool linear = b->filter == PAWL_FILTER_LINEAR;
    const pawl_region *all = &from->all;
    const struct taps t[] = {
        find_taps(b->flip_x ? b->to.width - 1 - x : x, b->to.width, b->from.x, b->from.width, all->width, linear),
        find_taps(b->flip_y ? b->to.height - 1 - y : y, b->to.height, b->from.y, b->from.height, all->height, linear),
        find_taps(z, b->to.depth, b->from.z, b->from.depth, all->depth, linear)};
    double sum[4] = {0};
    for (uint32_t corner = 0; corner < 8; corner++) {
        double weight = 1;
        for (uint32_t axis = 0; axis < 3; axis++) weight *= corner >> axis & 1 ? t[axis].weight : 1 - t[axis].weight;
        const size_t row = (size_t)t[2].at[corner >> 2] * all->height + t[1].at[corner >> 1 & 1];
        for (size_t c = 0; c < 4; c++) sum[c] += weight * from->bytes[4 * (row * all->width + t[0].at[corner & 1]) + c];
    }
    return RGBA(sum[0] + 0.5, sum[1] + 0.5, sum[2] + 0.5, sum[3] + 0.5);
}

/* A GPU may round after each axis that it halves. */
static void assert_blitted(const struct image *from, const pawl_blit_desc *b) {
    uint32_t *texels = scratch(region_size(b->to));
    read_region(b->to, texels, region_size(b->to));
    for (uint32_t z = 0; z < b->to.depth; z++)
        for (uint32_t y = 0; y < b->to.height; y++)
            for (uint32_t x = 0; x < b->to.width; x++)
                assert_pixel_near(*texels++, model_texel(from, b, x, y, z), b->filter == PAWL_FILTER_LINEAR ? 2 : 0);
}

TEST(nearest_blit_takes_the_later_texel_at_a_tie) {
    const struct image from = random_image(gpu, 1, (pawl_texture_desc){.width = 1920, .height = 6, .depth = 1});
    const pawl_texture to = make_target(gpu, RGBA8, 2880, 3);
    const uint32_t widths[] = {960, 480, 1280, 1919, 2880};
    for (uint32_t i = 0; i < LENGTH(widths); i++) {
        const pawl_blit_desc desc = {{to, 0, 0, 0, 0, widths[i], 3, 1}, from.all, PAWL_FILTER_NEAREST, i & 1, i & 2};
        IN_COPY(pawl_blit(pass, &desc));
        assert_blitted(&from, &desc);
    }
}

static pawl_region random_box(uint64_t *seed, const pawl_region *all, uint32_t depth) {
    pawl_region r = {.texture = all->texture, .depth = depth};
    r.width = 1 + random_below(seed, all->width);
    r.height = 1 + random_below(seed, all->height);
    r.x = random_below(seed, all->width - r.width + 1);
    r.y = random_below(seed, all->height - r.height + 1);
    r.z = random_below(seed, all->depth - depth + 1);
    return r;
}

TEST(blits_of_any_ratio_take_the_same_texels_everywhere) {
    for (uint64_t round = 0; round < 48; round++) {
        uint64_t seed = round + 1;
        const bool volume = round % 2;
        pawl_texture_desc desc = {.kind = volume ? PAWL_TEXTURE_3D : PAWL_TEXTURE_2D_ARRAY,
                                  .width = 12,
                                  .height = 10,
                                  .depth = 6,
                                  .usage = round % 5 ? PAWL_TEXTURE_SAMPLED : PAWL_TEXTURE_STORAGE};
        const struct image from = random_image(gpu, seed, desc);
        desc.usage = round % 7 < 4 || volume ? PAWL_TEXTURE_SAMPLED : PAWL_TEXTURE_TARGET;
        const struct image to = random_image(gpu, 0, desc);
        pawl_blit_desc b = {.filter = (pawl_filter)(round / 2 % 2), .flip_x = round & 4, .flip_y = round & 8};
        b.from = random_box(&seed, &from.all, 1 + random_below(&seed, 4));
        b.to = random_box(&seed, &to.all, volume ? 1 + random_below(&seed, 4) : b.from.depth);
        if (round % 3 == 0) {
            b.from = (pawl_region){from.all.texture, 0, 1, 3, 1, 10, 6, 4};
            b.to = (pawl_region){to.all.texture, 0, 2, 1, 2, 5, round % 9 ? 3 : 6, volume ? 2 : 4};
        }
        IN_COPY(pawl_blit(pass, &b));
        assert_blitted(&from, &b);
    }
}

TEST(each_mipmap_of_an_odd_size_is_a_linear_blit_of_the_last) {
    struct image from = random_image(gpu, 1, (pawl_texture_desc){.width = 45, .height = 28, .depth = 1, .levels = 6});
    for (uint32_t level = 1; level < 6; level++) {
        pawl_region to = from.all;
        to.level = level;
        to.width = to.width / 2;
        to.height = to.height > 1 ? to.height / 2 : 1;
        assert_blitted(&from, &(pawl_blit_desc){to, from.all, PAWL_FILTER_LINEAR});
        uint8_t *bytes = scratch(region_size(to));
        read_region(to, bytes, region_size(to));
        from = (struct image){to, bytes};
    }
}

/* ---- Formats ---- */

TEST(floats_are_mixed_whether_or_not_the_device_filters_them) {
    const float row[] = {1, 3, 5, INFINITY, 0.1F, 0.1F};
    const pawl_texture from = make_texture(gpu, PAWL_FORMAT_R32_FLOAT, 6, 1, row);
    const pawl_texture to = make_texture(gpu, PAWL_FORMAT_R32_FLOAT, 4, 1, NULL);
    IN_COPY(blit(pass, pawl_whole(to, 0), pawl_whole(from, 0), .filter = PAWL_FILTER_LINEAR));
    assert_region(pawl_whole(to, 0), ((float[]){1.5F, 4.5F, INFINITY, 0.1F}), 16);
}

TEST(packed_floats_are_drawn_to_and_blitted) {
    const pawl_format format = PAWL_FORMAT_RG11B10_UFLOAT;
    /* lavapipe can draw to it, unless a layer hides that. */
    const char *layers = getenv("VK_INSTANCE_LAYERS");
    if (!strstr(pawl_device_adapter(gpu).name, "llvmpipe") || (layers && strstr(layers, "least")))
        need_format(gpu, format, PAWL_TEXTURE_TARGET);
    const uint32_t one = 15U << 6;
    const pawl_texture drawn = make_target(gpu, format, 2, 2);
    const pawl_texture chain = new_texture(.format = format, .width = 2, .height = 2, .levels = 2);
    IN_RENDER(drawn, paint(pass, make_painter(gpu, &(pawl_pipeline_desc){.colors[0].format = format}), RED));
    assert_texture_is(drawn, one);
    IN_COPY(blit(pass, pawl_whole(chain, 0), pawl_whole(make_solid(gpu, 2, 2, GREEN), 0)),
            pawl_generate_mipmaps(pass, chain));
    assert_region_is(pawl_whole(chain, 1), one << 11);
}

TEST(blit_widens_integers) {
    need_format(gpu, PAWL_FORMAT_R8_UINT, PAWL_TEXTURE_SAMPLED);
    const pawl_texture narrow = make_texture(gpu, PAWL_FORMAT_R8_UINT, 1, 1, &(uint8_t){200});
    const pawl_texture wide = make_texture(gpu, PAWL_FORMAT_R32_UINT, 2, 2, NULL);
    IN_COPY(blit(pass, pawl_whole(wide, 0), pawl_whole(narrow, 0), .filter = PAWL_FILTER_NEAREST));
    assert_texture_is(wide, 200);
}

/* ---- Levels, layers and slices ---- */

TEST(blit_goes_between_levels_and_layers_of_one_texture) {
    const pawl_texture array =
        new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .width = 4, .height = 4, .depth = 2, .levels = 2);
    IN_COPY(write_solid(pass, layer_of(array, 0, 0), RED), write_solid(pass, layer_of(array, 0, 1), GREEN),
            blit(pass, .to = pawl_whole(array, 1), .from = pawl_whole(array, 0)),
            blit(pass, .to = layer_of(array, 0, 0), .from = layer_of(array, 0, 1)));
    assert_region_is(layer_of(array, 1, 0), RED);
    assert_region_is(layer_of(array, 1, 1), GREEN);
    assert_region_is(pawl_whole(array, 0), GREEN);
}

TEST(blit_goes_between_a_volume_and_any_layer) {
    const pawl_texture volume = new_texture(.kind = PAWL_TEXTURE_3D, .width = 2, .height = 2, .depth = 3);
    const pawl_texture array = new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .width = 2, .height = 2, .depth = 3,
                                           .usage = PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_TARGET);
    IN_COPY(write_solid(pass, layer_of(volume, 0, 1), RED),
            blit(pass, .to = layer_of(array, 0, 2), .from = layer_of(volume, 0, 1)),
            blit(pass, .to = layer_of(volume, 0, 2), .from = layer_of(array, 0, 2)));
    assert_region_is(layer_of(array, 0, 0), 0);
    assert_region_is(layer_of(volume, 0, 2), RED);
}

TEST(blit_is_checked) {
    const pawl_texture texture = make_solid(gpu, 4, 4, RED);
    const pawl_region all = pawl_whole(texture, 0),
                      depth = pawl_whole(make_target(gpu, PAWL_FORMAT_D32_FLOAT, 4, 4), 0);
    const pawl_region whole = pawl_whole(make_texture(gpu, PAWL_FORMAT_R32_UINT, 4, 4, NULL), 0);
    const pawl_region small = pawl_whole(make_texture(gpu, PAWL_FORMAT_R32_UINT, 2, 2, NULL), 0);
    const pawl_region layers =
        pawl_whole(new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .width = 4, .height = 4, .depth = 2), 0);
    REFUSED_IN_COPY("copy.mismatch", blit(pass, all, whole, .filter = PAWL_FILTER_NEAREST));
    REFUSED_IN_COPY("copy.mismatch", blit(pass, all, depth, .filter = PAWL_FILTER_NEAREST));
    REFUSED_IN_COPY("copy.mismatch", blit(pass, .to = all, .from = layers));
    REFUSED_IN_COPY("copy.overlap", blit(pass, .to = box(texture, 0, 0, 2, 2), .from = box(texture, 2, 2, 2, 2)));
    REFUSED_IN_COPY("texture.format", blit(pass, small, whole, .filter = PAWL_FILTER_LINEAR));
    REFUSED_IN_COPY("texture.out-of-range",
                    blit(pass, .to = box(texture, 1, 0, 4, 4), .from = box(layers.texture, 0, 0, 1, 1)));
    REFUSED_IN_COPY("argument.enum", blit(pass, small, whole, .filter = (pawl_filter)2));
    REFUSED_IN_COPY("texture.format", pawl_generate_mipmaps(pass, new_texture(.format = PAWL_FORMAT_R32_UINT,
                                                                              .width = 2, .height = 2, .levels = 2)));
    assert_texture_is(texture, RED);
}

static uint32_t face_color(uint32_t face) { return RGBA(face * 40, 255 - face * 40, 77, 255); }

TEST(mipmaps_fill_every_level_of_every_face) {
    const pawl_texture cube =
        new_texture(.kind = PAWL_TEXTURE_CUBE, .width = 96, .height = 96, .levels = PAWL_ALL_LEVELS);
    for (uint32_t face = 0; face < 6; face++) IN_COPY(write_solid(pass, layer_of(cube, 0, face), face_color(face)));
    IN_COPY(pawl_generate_mipmaps(pass, cube));
    for (uint32_t i = 0; i < 7 * 6; i++) assert_region_is(layer_of(cube, i / 6, i % 6), face_color(i % 6));
}

static void assert_mipmaps_fill(pawl_device gpu, pawl_texture texture) {
    IN_COPY(write_solid(pass, pawl_whole(texture, 0), face_color(1)), pawl_generate_mipmaps(pass, texture));
    for (uint32_t level = 0; level < pawl_texture_describe(texture).levels; level++)
        assert_region_is(pawl_whole(texture, level), face_color(1));
}

TEST(mipmaps_reach_one_texel_from_any_shape) {
    assert_mipmaps_fill(gpu, new_texture(.width = 37, .height = 3, .levels = PAWL_ALL_LEVELS));
    assert_mipmaps_fill(gpu, new_texture(.width = 1, .height = 9, .levels = PAWL_ALL_LEVELS));
    assert_mipmaps_fill(gpu, new_texture(.width = 1, .height = 1, .levels = PAWL_ALL_LEVELS));
}

TEST(mipmaps_of_a_volume_halve_its_depth_too) {
    need_features(gpu, PAWL_FEATURE_VOLUME_MIPMAPS);
    assert_mipmaps_fill(
        gpu, new_texture(.kind = PAWL_TEXTURE_3D, .width = 4, .height = 2, .depth = 11, .levels = PAWL_ALL_LEVELS));
}

TEST(linear_blit_mixes_the_slices_of_a_volume) {
    const uint32_t slices[] = {RGBA(0, 0, 0, 255), RGBA(100, 0, 0, 255), RGBA(0, 40, 0, 255), RGBA(0, 200, 0, 255)};
    const pawl_texture from = new_texture(.kind = PAWL_TEXTURE_3D, .width = 1, .height = 1, .depth = 4, .data = slices,
                                          .data_size = sizeof slices);
    const pawl_texture to = new_texture(.kind = PAWL_TEXTURE_3D, .width = 1, .height = 1, .depth = 2);
    IN_COPY(pawl_blit(pass, &(pawl_blit_desc){pawl_whole(to, 0), pawl_whole(from, 0), PAWL_FILTER_LINEAR}));
    uint32_t mixed[2];
    read_region(pawl_whole(to, 0), mixed, sizeof mixed);
    assert_pixel_near(mixed[0], RGBA(50, 0, 0, 255), 2);
    assert_pixel_near(mixed[1], RGBA(0, 120, 0, 255), 2);
}

TEST(nearest_blit_takes_the_slice_that_holds_each_centre) {
    const uint32_t slices[] = {WHITE, RED, GREEN, BLUE};
    const pawl_texture from = new_texture(.kind = PAWL_TEXTURE_3D, .width = 1, .height = 1, .depth = 4, .data = slices,
                                          .data_size = sizeof slices);
    const pawl_texture to = new_texture(.kind = PAWL_TEXTURE_3D, .width = 1, .height = 1, .depth = 5);
    const pawl_region last_three = {.texture = from, .z = 1, .width = 1, .height = 1, .depth = 3};
    IN_COPY(pawl_blit(pass, &(pawl_blit_desc){pawl_whole(to, 0), last_three, PAWL_FILTER_NEAREST}));
    assert_region(pawl_whole(to, 0), ((uint32_t[]){RED, RED, GREEN, BLUE, BLUE}), 20);
}

TEST(data_for_level_0_makes_the_others_as_means_in_linear_light) {
    for (int srgb = 0; srgb < 2; srgb++) {
        const pawl_texture texture =
            new_texture(.format = srgb ? PAWL_FORMAT_RGBA8_SRGB : RGBA8, .width = 2, .height = 2, .levels = 2,
                        .data = corners, .data_size = sizeof corners);
        uint32_t mean;
        read_region(pawl_whole(texture, 1), &mean, sizeof mean);
        assert_pixel_near(mean, srgb ? RGBA(188, 188, 188, 255) : RGBA(128, 128, 128, 255), 2);
    }
}

TEST(mipmaps_of_a_view_stay_within_it) {
    const pawl_texture array =
        new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .width = 8, .height = 8, .depth = 2, .levels = 4);
    IN_COPY(write_solid(pass, pawl_whole(array, 1), RED),
            pawl_generate_mipmaps(pass, new_view(array, .level = 1, .levels = 2, .layer = 1)));
    assert_region_is(layer_of(array, 2, 1), RED);
    assert_region_is(layer_of(array, 2, 0), 0);
    assert_region_is(pawl_whole(array, 3), 0);
}
