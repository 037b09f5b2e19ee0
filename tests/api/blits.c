/* Blits and mipmaps. */
#include "common.h"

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

TEST(blit_widens_integers) {
    need_format(gpu, PAWL_FORMAT_R8_UINT, PAWL_TEXTURE_SAMPLED);
    const pawl_texture narrow = make_texture(gpu, PAWL_FORMAT_R8_UINT, 1, 1, &(uint8_t){200});
    const pawl_texture wide = make_texture(gpu, PAWL_FORMAT_R32_UINT, 2, 2, NULL);
    IN_COPY(blit(pass, pawl_whole(wide, 0), pawl_whole(narrow, 0), .filter = PAWL_FILTER_NEAREST));
    assert_texture_is(wide, 200);
}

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
