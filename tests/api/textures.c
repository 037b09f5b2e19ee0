/* Textures of every kind and format, and their views. */
#include "common.h"

#include "probe_2d.h"
#include "probe_3d.h"
#include "probe_array.h"
#include "probe_cube.h"
#include "probe_cubes.h"

PLAIN_TEST(every_format_is_described) {
    for (pawl_format format = 1; format < PAWL_FORMAT_COUNT; format++) {
        const pawl_format_info info = pawl_format_describe(format);
        assert_true(info.block_width && info.block_height);
        assert_int_equal(info.block_width > 1, format >= PAWL_FORMAT_BC1_UNORM);
        assert_int_equal(info.depth, info.name[0] == 'D');
        assert_int_equal(info.stencil, strstr(info.name, "S8") != NULL);
        assert_int_equal(!info.block_size, strstr(info.name, "PLUS") != NULL);
        for (pawl_format other = 1; other < format; other++)
            assert_string_not_equal(pawl_format_describe(other).name, info.name);
    }
    assert_null(pawl_format_describe(PAWL_FORMAT_COUNT).name);
}

TEST(compressed_formats_come_with_their_features) {
    for (pawl_format format = PAWL_FORMAT_BC1_UNORM; format < PAWL_FORMAT_COUNT; format++) {
        const pawl_features feature = format >= PAWL_FORMAT_ASTC_4X4_UNORM    ? PAWL_FEATURE_ASTC
                                      : format >= PAWL_FORMAT_ETC2_RGB8_UNORM ? PAWL_FEATURE_ETC2
                                                                              : PAWL_FEATURE_BC;
        const bool is_signed = format == PAWL_FORMAT_BC4_SNORM || format == PAWL_FORMAT_BC5_SNORM;
        /* The feature does not promise the signed two. */
        const bool has = has_features(gpu, feature) && (!is_signed || pawl_device_format(gpu, format).usage);
        assert_int_equal(pawl_device_format(gpu, format).usage, has ? PAWL_TEXTURE_SAMPLED : 0);
    }
    const pawl_format_caps plain = pawl_device_format(gpu, RGBA8),
                           whole = pawl_device_format(gpu, PAWL_FORMAT_R32_UINT);
    assert_true(plain.usage == ANY_TEXTURE_USE && plain.filters && plain.blends && pawl_has(plain.samples, 1 | 4));
    assert_false(whole.filters || whole.blends);
}

static void round_trip(pawl_device gpu, pawl_texture texture, pawl_texture copy, bool stencil) {
    const pawl_format format = pawl_texture_describe(texture).format;
    pawl_region from = pawl_whole(texture, 0), to = pawl_whole(copy, 0);
    from.stencil = to.stencil = stencil;
    const size_t size = region_size(from);
    if (!size) return; /* the depth of D24_PLUS does not copy to memory */
    void *texels = random_bytes(format, size);
    if (pawl_format_describe(format).depth && format != PAWL_FORMAT_D16_UNORM && !stencil)
        for (size_t i = 0; i < size / 4; i++) ((float *)texels)[i] = (float)i / 16;
    IN_COPY(pawl_write_texture(pass, from, packed(texels, size)),
            pawl_copy_texture(pass, pawl_whole(copy, 0), pawl_whole(texture, 0)));
    uint8_t *back = scratch(size);
    read_region(to, back, size);
    if (!is_blind() && memcmp(back, texels, size) != 0)
        fail_msg("%s came back changed.", pawl_format_describe(format).name);
}

TEST(every_format_makes_a_round_trip_or_is_refused) {
    for (pawl_format format = 1; format < PAWL_FORMAT_COUNT; format++) {
        const pawl_format_info info = pawl_format_describe(format);
        const pawl_texture_desc desc = {.format = format,
                                        .width = 5 * info.block_width,
                                        .height = 3 * info.block_height,
                                        .usage = pawl_device_format(gpu, format).usage};
        const pawl_texture texture = pawl_texture_create(gpu, &desc);
        if (!desc.usage) {
            assert_none(texture, "texture.format");
            assert_mentions(info.name);
            continue;
        }
        const pawl_texture copy = pawl_texture_create(gpu, &desc);
        const bool copies = !info.stencil || has_features(gpu, PAWL_FEATURE_STENCIL_ACCESS);
        if (copies && format != PAWL_FORMAT_S8) round_trip(gpu, texture, copy, false);
        if (copies && info.stencil) round_trip(gpu, texture, copy, true);
        pawl_texture_destroy(texture);
        pawl_texture_destroy(copy);
    }
}

TEST(shaders_read_channels_as_formats_name_them) {
    const struct {
        pawl_format format;
        uint32_t texel[4];
        struct vec4 value;
    } cases[] = {
        {PAWL_FORMAT_R8_UNORM, {0x33}, {{0.2f, 0, 0, 1}}},
        {PAWL_FORMAT_RG8_SNORM, {0x7f81}, {{-1, 1, 0, 1}}},
        {PAWL_FORMAT_RGBA8_UNORM, {0xff996633}, {{0.2f, 0.4f, 0.6f, 1}}},
        {PAWL_FORMAT_BGRA8_UNORM, {0xff996633}, {{0.6f, 0.4f, 0.2f, 1}}},
        {PAWL_FORMAT_RGBA8_SRGB, {0x33ff00bc}, {{0.503f, 0, 1, 0.2f}}},
        {PAWL_FORMAT_BGRA8_SRGB, {0x33ff00bc}, {{1, 0, 0.503f, 0.2f}}},
        {PAWL_FORMAT_RG16_UNORM, {0xffff3333}, {{0.2f, 1, 0, 1}}},
        {PAWL_FORMAT_RGBA16_FLOAT, {0xc0003c00, 0x38004400}, {{1, -2, 4, 0.5f}}},
        {PAWL_FORMAT_RG32_FLOAT, {0x40400000, 0xbf800000}, {{3, -1, 0, 1}}},
        {PAWL_FORMAT_RGB10A2_UNORM, {0x400003ff}, {{1, 0, 0, 0.333f}}},
        {PAWL_FORMAT_RG11B10_UFLOAT, {0x002003c0}, {{1, 2, 0, 1}}},
        {PAWL_FORMAT_RGB9E5_UFLOAT, {0x80010100}, {{1, 0.5f, 0, 1}}},
        {PAWL_FORMAT_BC1_UNORM, {0x0000f800}, {{1, 0, 0, 1}}},
        {PAWL_FORMAT_BC4_UNORM, {0x00000033}, {{0.2f, 0, 0, 1}}},
    };
    /* In a draw, since that is the only place where SwiftShader decodes compressed texels. */
    const pawl_pipeline shower = make_shower(gpu, &(pawl_pipeline_desc){.colors[0].format = PAWL_FORMAT_RGBA32_FLOAT});
    const pawl_texture target = make_target(gpu, PAWL_FORMAT_RGBA32_FLOAT, 1, 1);
    for (size_t i = 0; i < LENGTH(cases); i++) {
        if (!pawl_has(pawl_device_format(gpu, cases[i].format).usage, PAWL_TEXTURE_SAMPLED)) continue;
        const uint32_t side = pawl_format_describe(cases[i].format).block_width;
        const pawl_texture texture = make_texture(gpu, cases[i].format, side, side, cases[i].texel);
        IN_RENDER(target, show(pass, shower, texture));
        struct vec4 value;
        read_texture(target, &value, sizeof value);
        for (int c = 0; c < 4; c++) assert_float_equal(value.v[c], cases[i].value.v[c], 0.005f);
    }
}

/* Each texel of level n and layer or slice m is RGBA(n, m, 0, 255). */
static pawl_texture make_numbered(pawl_device gpu, pawl_texture_kind kind, uint32_t depth) {
    uint32_t *texels = scratch(21 * 4 * depth), *next = texels;
    for (uint32_t level = 0; level < 3; level++)
        for (uint32_t z = 0; z < (kind == PAWL_TEXTURE_3D ? depth >> level : depth); z++)
            for (uint32_t i = 0; i < 16U >> 2 * level; i++) *next++ = RGBA(level, z, 0, 255);
    return new_texture(.label = "numbered", .kind = kind, .width = 4, .height = 4, .depth = depth, .levels = 3,
                       .usage = kind == PAWL_TEXTURE_3D ? 0 : PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_TARGET,
                       .data = texels, .data_size = (size_t)(next - texels) * 4);
}

#define assert_probed(prober, texture, level, layer, ...) \
    assert_int_equal(to_color(probe(prober, texture, NO_SAMPLER, AT(__VA_ARGS__))), RGBA(level, layer, 0, 255))

TEST(arrays_hold_their_data_by_level_and_then_layer) {
    const pawl_texture array = make_numbered(gpu, PAWL_TEXTURE_2D_ARRAY, 3);
    assert_region_is(layer_of(array, 2, 1), RGBA(2, 1, 0, 255));
    assert_int_equal(pawl_whole(array, 1).depth, 3);
    assert_probed(make_compute(gpu, &probe_array), array, 1, 2, 0.5f, 0.5f, 2, 1);
}

TEST(volumes_hold_their_data_by_level_and_then_slice) {
    need_features(gpu, PAWL_FEATURE_VOLUME_MIPMAPS);
    const pawl_texture volume = make_numbered(gpu, PAWL_TEXTURE_3D, 4);
    assert_region_is(layer_of(volume, 1, 1), RGBA(1, 1, 0, 255));
    assert_int_equal(pawl_whole(volume, 1).depth, 2);
    assert_probed(make_compute(gpu, &probe_3d), volume, 0, 3, 0.5f, 0.5f, 0.875f, 0);
}

TEST(cube_has_its_faces_in_order) {
    const pawl_texture cube = make_numbered(gpu, PAWL_TEXTURE_CUBE, 6);
    const pawl_pipeline prober = make_compute(gpu, &probe_cube);
    for (uint32_t face = 0; face < 6; face++) {
        struct vec4 towards = {{0}};
        towards.v[face / 2] = face % 2 ? -1 : 1;
        assert_int_equal(to_color(probe(prober, cube, NO_SAMPLER, towards)), RGBA(0, face, 0, 255));
    }
}

TEST(cube_array_holds_cubes_that_can_be_viewed_alone) {
    need_features(gpu, PAWL_FEATURE_CUBE_ARRAYS);
    const pawl_texture cubes = make_numbered(gpu, PAWL_TEXTURE_CUBE_ARRAY, 12);
    assert_probed(make_compute(gpu, &probe_cubes), cubes, 0, 8, 0, 1, 0, 1);
    assert_probed(make_compute(gpu, &probe_cube), new_view(cubes, .kind = PAWL_TEXTURE_CUBE, .layer = 6), 0, 7, -1);
    assert_none(new_texture(.kind = PAWL_TEXTURE_CUBE_ARRAY, .width = 4, .height = 4, .depth = 8), "texture.size");
}

TEST(texture_is_described_with_its_defaults_filled_in) {
    const pawl_texture_desc cube = pawl_texture_describe(
        new_texture(.label = "sky", .kind = PAWL_TEXTURE_CUBE, .width = 96, .height = 96, .levels = PAWL_ALL_LEVELS));
    assert_string_equal(cube.label, "sky");
    assert_true(cube.format == RGBA8 && cube.depth == 6 && cube.levels == 7 && cube.samples == 1);
    assert_int_equal(cube.usage, PAWL_TEXTURE_SAMPLED);
    if (!has_features(gpu, PAWL_FEATURE_VOLUME_MIPMAPS)) return;
    const pawl_texture tall =
        new_texture(.kind = PAWL_TEXTURE_3D, .width = 2, .height = 1, .depth = 9, .levels = PAWL_ALL_LEVELS);
    assert_int_equal(pawl_texture_describe(tall).levels, 4);
    assert_int_equal(pawl_whole(tall, 2).width, 1);
}

#define SQUARE .width = 4, .height = 4

TEST(texture_description_is_checked) {
    const uint32_t side = (uint32_t)pawl_device_limit(gpu, PAWL_LIMIT_MAX_TEXTURE_2D), texels[32] = {0};
    const uint32_t before = pawl_device_stats(gpu).textures;
    const pawl_texture_usage target = PAWL_TEXTURE_TARGET;
    assert_none(new_texture(.label = "flat", .width = 4), "texture.size");
    assert_mentions("\"flat\"");
    assert_none(new_texture(SQUARE, .depth = 2), "texture.size");
    assert_none(new_texture(.kind = PAWL_TEXTURE_CUBE, .width = 4, .height = 8), "texture.size");
    assert_none(new_texture(SQUARE, .kind = PAWL_TEXTURE_CUBE, .depth = 5), "texture.size");
    assert_none(new_texture(.width = side + 1, .height = 1), "device.limit");
    assert_none(new_texture(.kind = PAWL_TEXTURE_3D, .width = UINT32_MAX, .height = UINT32_MAX, .depth = UINT32_MAX),
                "device.limit");
    assert_none(new_texture(SQUARE, .kind = PAWL_TEXTURE_2D_ARRAY, .depth = UINT32_MAX), "device.limit");
    assert_none(new_texture(SQUARE, .levels = 4), "texture.levels");
    assert_mentions("4", "3");
    assert_none(new_texture(SQUARE, .kind = (pawl_texture_kind)9), "argument.enum");
    assert_none(new_texture(SQUARE, .format = PAWL_FORMAT_COUNT), "argument.enum");
    assert_none(new_texture(SQUARE, .usage = 1 << 20), "argument.mask");
    assert_none(new_texture(SQUARE, .format = PAWL_FORMAT_D32_FLOAT, .usage = PAWL_TEXTURE_STORAGE), "texture.format");
    assert_none(new_texture(SQUARE, .samples = 4), "texture.samples");
    assert_none(new_texture(SQUARE, .samples = 4, .usage = target, .levels = 2), "texture.samples");
    assert_none(new_texture(SQUARE, .samples = 4, .usage = ANY_TEXTURE_USE), "texture.samples");
    assert_none(new_texture(SQUARE, .samples = 4, .usage = target, .data = texels, .data_size = 64), "texture.samples");
    assert_none(new_texture(SQUARE, .samples = 3, .usage = target), "texture.samples");
    assert_none(new_texture(SQUARE, .data = texels, .data_size = 63), "texture.data");
    assert_mentions("63", "64");
    assert_none(new_texture(SQUARE, .levels = 3, .data = texels, .data_size = 80), "texture.data");
    assert_int_equal(pawl_device_stats(gpu).textures, before);
}

TEST(view_counts_from_its_own_first_level_and_layer_and_outlives_its_texture) {
    const pawl_texture array = make_numbered(gpu, PAWL_TEXTURE_2D_ARRAY, 4);
    const pawl_texture tail = new_view(array, .kind = PAWL_TEXTURE_2D_ARRAY, .level = 1, .layer = 1);
    const pawl_texture one = new_view(tail, .layer = 1, .label = "one");
    pawl_texture_destroy(array);
    const pawl_texture_desc desc = pawl_texture_describe(tail);
    assert_true(desc.width == 2 && desc.depth == 3 && desc.levels == 2);
    assert_string_equal(desc.label, "numbered");
    assert_string_equal(pawl_texture_describe(one).label, "one");
    assert_probed(make_compute(gpu, &probe_array), tail, 2, 3, 0.5f, 0.5f, 2, 1);
    assert_probed(make_compute(gpu, &probe_2d), one, 1, 2, 0.5f, 0.5f);
    assert_region_is(pawl_whole(one, 1), RGBA(2, 2, 0, 255));

    IN_RENDER(one, paint(pass, make_painter(gpu, NULL), RED));
    IN_COPY(write_solid(pass, pawl_whole(one, 1), GREEN));
    assert_region_is(layer_of(tail, 0, 1), RED);
    assert_region_is(layer_of(tail, 1, 1), GREEN);
    assert_region_is(layer_of(tail, 0, 0), RGBA(1, 1, 0, 255));
    REFUSED_IN_COPY("texture.out-of-range", write_solid(pass, layer_of(one, 0, 1), GREEN));
}

TEST(view_reads_and_draws_in_the_twin_format) {
    need_features(gpu, PAWL_FEATURE_TWIN_FORMATS);
    const uint32_t linear = RGBA(128, 0, 255, 128), encoded = RGBA(188, 0, 255, 128);
    const pawl_texture texture = make_target(gpu, RGBA8, 1, 1);
    const pawl_texture twin = new_view(texture, .format = PAWL_FORMAT_RGBA8_SRGB);
    IN_RENDER(twin, paint(pass, make_painter(gpu, &(pawl_pipeline_desc){.colors[0].format = PAWL_FORMAT_RGBA8_SRGB}),
                          linear));
    const pawl_pipeline prober = make_compute(gpu, &probe_2d);
    assert_pixel_near(to_color(probe(prober, texture, NO_SAMPLER, AT(0))), encoded, 1);
    assert_pixel_near(to_color(probe(prober, twin, NO_SAMPLER, AT(0))), linear, 1);
}

TEST(view_description_is_checked) {
    const pawl_texture array = make_numbered(gpu, PAWL_TEXTURE_2D_ARRAY, 6);
    const pawl_texture volume = new_texture(.kind = PAWL_TEXTURE_3D, .width = 4, .height = 4, .depth = 4);
    assert_none(new_view(array, .level = 3), "texture.out-of-range");
    assert_mentions("\"numbered\"");
    assert_none(new_view(array, .level = 1, .levels = UINT32_MAX - 1), "texture.out-of-range");
    assert_none(new_view(array, .layer = 6), "texture.out-of-range");
    assert_none(new_view(array, .kind = PAWL_TEXTURE_2D_ARRAY, .layer = 2, .layers = UINT32_MAX),
                "texture.out-of-range");
    assert_none(new_view(array, .layers = 2), "view.kind");
    assert_none(new_view(array, .kind = PAWL_TEXTURE_CUBE), "view.kind");
    assert_none(new_view(array, .kind = PAWL_TEXTURE_3D), "view.kind");
    assert_none(new_view(volume, .kind = PAWL_TEXTURE_2D), "view.kind");
    assert_none(new_view(array, .format = PAWL_FORMAT_BGRA8_UNORM), "view.format");
    assert_mentions("RGBA8_UNORM", "BGRA8_UNORM");
    assert_none(new_view(array, .stencil = true), "texture.aspect");
    assert_none(new_view(array, .kind = (pawl_texture_kind)9), "argument.enum");
}
