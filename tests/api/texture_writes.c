/* Writes and copies of texels. */
#include "common.h"

TEST(packed_rows_of_any_width_come_back_packed) {
    const pawl_format formats[] = {PAWL_FORMAT_R8_UNORM, PAWL_FORMAT_RG8_UNORM, RGBA8, PAWL_FORMAT_RGBA32_UINT};
    const uint32_t widths[] = {1, 3, 4, 5, 257};
    for (size_t i = 0; i < LENGTH(formats) * LENGTH(widths); i++) {
        const pawl_format format = formats[i / LENGTH(widths)];
        const uint32_t width = widths[i % LENGTH(widths)];
        const size_t size = (size_t)width * 4 * pawl_format_describe(format).block_size;
        const void *first = random_bytes(i, size), *second = random_bytes(i + 100, size);
        const pawl_region all = pawl_whole(make_texture(gpu, format, width, 4, first), 0);
        assert_region(all, first, size);
        IN_COPY(pawl_write_texture(pass, all, packed(second, size)));
        assert_region(all, second, size);
    }
}

static void copy_rows(uint8_t *to, size_t to_pitch, const uint8_t *from, size_t from_pitch, size_t bytes, size_t rows) {
    for (size_t row = 0; row < rows; row++) memcpy(to + row * to_pitch, from + row * from_pitch, bytes);
}

TEST(upload_from_the_middle_of_an_image_needs_no_byte_past_its_last_texel) {
    enum { SIDE = 1024, ROW = SIDE * 4, PITCH = 2 * ROW, SIZE = (SIDE - 1) * PITCH + ROW };
    const uint8_t *image = random_bytes(1, SIZE);
    uint8_t *expected = scratch(SIDE * ROW);
    copy_rows(expected, ROW, image, PITCH, ROW, SIDE);
    const pawl_region all = pawl_whole(make_texture(gpu, RGBA8, SIDE, SIDE, NULL), 0);
    IN_COPY(pawl_write_texture(pass, all, (pawl_pixels){.data = image, .size = SIZE, .row_pitch = PITCH}));
    assert_region(all, expected, SIDE * ROW);
    REFUSED_IN_COPY("copy.short-data",
                    pawl_write_texture(pass, all, (pawl_pixels){.data = image, .size = SIZE - 1, .row_pitch = PITCH}));
    assert_mentions("8384511", "8384512");
    pawl_texture_destroy(all.texture);
}

TEST(pitches_need_no_alignment_and_leave_the_bytes_between_rows_alone) {
    enum { ROW = 7, SLICE = 23, OFFSET = 5, SPAN = SLICE + 2 * ROW + 3, SIZE = OFFSET + SPAN + 2 };
    for (int volume = 0; volume < 2; volume++) {
        const pawl_texture texture = new_texture(.kind = volume ? PAWL_TEXTURE_3D : PAWL_TEXTURE_2D_ARRAY,
                                                 .format = PAWL_FORMAT_R8_UNORM, .width = 8, .height = 8, .depth = 4);
        const pawl_region first = {texture, .x = 1, .y = 2, .z = 1, .width = 3, .height = 3, .depth = 2};
        const pawl_region second = {texture, .x = 5, .y = 5, .z = 2, .width = 3, .height = 3, .depth = 2};
        const uint8_t *texels = random_bytes(1, SPAN);
        uint8_t *expected = random_bytes(2, SIZE), tight[18];
        const pawl_buffer_pixels spread = {make_buffer(gpu, 0, expected, SIZE), OFFSET, ROW, SLICE};
        IN_COPY(pawl_write_texture(pass, first, (pawl_pixels){texels, SPAN, ROW, SLICE}),
                pawl_copy_to_buffer(pass, spread, first), pawl_copy_to_texture(pass, second, spread));
        for (size_t z = 0; z < 2; z++) {
            copy_rows(expected + OFFSET + z * SLICE, ROW, texels + z * SLICE, ROW, 3, 3);
            copy_rows(tight + z * 9, 3, texels + z * SLICE, ROW, 3, 3);
        }
        assert_buffer(spread.buffer, expected, SIZE);
        assert_region(second, tight, sizeof tight);
    }
}

TEST(small_levels_of_a_compressed_texture_take_whole_blocks) {
    need_features(gpu, PAWL_FEATURE_BC);
    const pawl_texture texture = new_texture(.format = PAWL_FORMAT_BC7_UNORM, .width = 20, .height = 12, .levels = 5);
    const pawl_format twin =
        has_features(gpu, PAWL_FEATURE_TWIN_FORMATS) ? PAWL_FORMAT_BC7_SRGB : PAWL_FORMAT_BC7_UNORM;
    const pawl_texture copy = new_texture(.format = twin, .width = 20, .height = 12, .levels = 5);
    const size_t blocks[] = {5 * 3, 3 * 2, 2 * 1, 1, 1};
    for (uint32_t level = 0; level < LENGTH(blocks); level++) {
        const void *bytes = random_bytes(level, blocks[level] * 16);
        IN_COPY(pawl_write_texture(pass, pawl_whole(texture, level), packed(bytes, blocks[level] * 16)),
                pawl_copy_texture(pass, pawl_whole(copy, level), pawl_whole(texture, level)));
        assert_region(pawl_whole(copy, level), bytes, blocks[level] * 16);
    }
    const void *block = random_bytes(9, 64);
    const pawl_region corner = {texture, .level = 1, .x = 8, .y = 4, .width = 2, .height = 2};
    IN_COPY(pawl_write_texture(pass, corner, packed(block, 16)));
    /* The validation layer counts a partial block as outside its level, and so outside a barrier on that. */
    settle(gpu);
    assert_region(corner, block, 16);
    REFUSED_IN_COPY("copy.blocks", pawl_write_texture(pass, box(texture, 2, 0, 4, 4), packed(block, 64)));
    REFUSED_IN_COPY("copy.blocks", pawl_write_texture(pass, box(texture, 0, 0, 4, 3), packed(block, 64)));
}

TEST(atlas_keeps_earlier_glyphs_with_frames_in_flight) {
    const pawl_texture atlas = make_texture(gpu, RGBA8, 24, 24, NULL), target = make_target(gpu, RGBA8, 24, 24);
    const pawl_pipeline shower = make_shower(gpu, NULL);
    for (uint32_t i = 0; i < 64; i++) {
        IN_COPY(write_solid(pass, box(atlas, i % 8 * 3, i / 8 * 3, 3, 3), RGBA(i, 1, 2, 3)));
        IN_RENDER(target, show(pass, shower, atlas));
    }
    uint32_t expected[24 * 24];
    for (uint32_t i = 0; i < LENGTH(expected); i++) expected[i] = RGBA(i / 72 * 8 + i % 24 / 3, 1, 2, 3);
    assert_region(pawl_whole(target, 0), expected, sizeof expected);
}

enum { WIDTH = 37, HEIGHT = 29 };

static pawl_rect random_rect(uint64_t *seed) {
    pawl_rect rect;
    rect.x = (int32_t)random_below(seed, WIDTH + 10) - 8;
    rect.y = (int32_t)random_below(seed, HEIGHT + 10) - 8;
    rect.width = (int32_t)random_below(seed, 16);
    rect.height = (int32_t)random_below(seed, 16);
    return rect;
}

static void model_damage(uint8_t *model, const uint8_t *image, size_t pitch, size_t texel, pawl_rect rect) {
    for (int32_t y = rect.y < 0 ? 0 : rect.y; y < rect.y + rect.height && y < HEIGHT; y++)
        for (int32_t x = rect.x < 0 ? 0 : rect.x; x < rect.x + rect.width && x < WIDTH; x++)
            memcpy(model + (size_t)(y * WIDTH + x) * texel, image + (size_t)y * pitch + (size_t)x * texel, texel);
}

TEST(damage_uploads_only_its_rectangles_which_may_overlap_and_stick_out) {
    const pawl_format formats[] = {RGBA8, PAWL_FORMAT_BGRA8_SRGB, PAWL_FORMAT_R8_UNORM, PAWL_FORMAT_RGBA16_FLOAT};
    uint64_t seed = 1;
    for (size_t i = 0; i < 2 * LENGTH(formats); i++) {
        const size_t texel = pawl_format_describe(formats[i / 2]).block_size, size = texel * WIDTH * HEIGHT;
        const size_t pitch = (WIDTH + i % 3) * texel, span = pitch * (HEIGHT - 1) + WIDTH * texel;
        uint8_t *model = i % 2 ? random_bytes(i, size) : scratch(size);
        const pawl_texture texture = make_texture(gpu, formats[i / 2], WIDTH, HEIGHT, i % 2 ? model : NULL);
        const pawl_frame frame = pawl_frame_begin(gpu);
        const pawl_pass pass = pawl_copy_begin(frame, NULL);
        for (uint32_t count = 24; count > 0; count /= 3) {
            const uint8_t *image = random_bytes(random_next(&seed), span);
            pawl_rect rects[24];
            for (uint32_t r = 0; r < count; r++)
                model_damage(model, image, pitch, texel, rects[r] = random_rect(&seed));
            pawl_write_damage(pass, texture, (pawl_pixels){image, span, pitch, 0}, rects, count);
        }
        pawl_pass_end(pass);
        assert_submits(frame);
        assert_region(pawl_whole(texture, 0), model, size);
    }
}

TEST(damage_is_clamped_without_overflow) {
    const uint32_t image[4] = {RED, RED, RED, RED};
    const pawl_texture texture = make_solid(gpu, 2, 2, GREEN);
    const pawl_rect far[] = {{INT32_MAX, INT32_MAX, INT32_MAX, INT32_MAX}, {INT32_MIN, 0, INT32_MAX, 2}};
    IN_COPY(pawl_write_damage(pass, texture, packed(image, 16), far, 2),
            pawl_write_damage(pass, texture, packed(image, 16), NULL, 0),
            pawl_write_damage(pass, texture, packed(image, 16), &(pawl_rect){1, 1, INT32_MAX, INT32_MAX}, 1));
    assert_region(pawl_whole(texture, 0), ((uint32_t[]){GREEN, GREEN, GREEN, RED}), 16);
    REFUSED_IN_COPY("argument.range",
                    pawl_write_damage(pass, texture, packed(image, 16), &(pawl_rect){1, 1, -1, 1}, 1));
    REFUSED_IN_COPY("copy.short-data",
                    pawl_write_damage(pass, texture, packed(image, 12), &(pawl_rect){0, 0, 1, 1}, 1));
}

TEST(overlapping_texture_writes_and_copies_match_a_model) {
    enum { SIDE = 16, PITCH = SIDE * 4 };
    uint64_t seed = 3;
    uint8_t model[2][SIDE * PITCH] = {0};
    const pawl_texture texture = new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .width = SIDE, .height = SIDE, .depth = 2);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = pawl_copy_begin(frame, NULL);
    for (uint32_t i = 0; i < 150; i++) {
        pawl_region to = box(texture, 0, 0, 1 + i % 7, 1 + i % 5);
        to.x = random_below(&seed, SIDE - to.width + 1);
        to.y = random_below(&seed, SIDE - to.height + 1);
        to.z = random_below(&seed, 2);
        uint8_t *corner = model[to.z] + to.y * PITCH + to.x * 4;
        if (random_below(&seed, 4)) {
            const uint8_t *texels = random_bytes(i, region_size(to));
            copy_rows(corner, PITCH, texels, to.width * 4, to.width * 4, to.height);
            pawl_write_texture(pass, to, packed(texels, region_size(to)));
        } else {
            const pawl_region from = {texture, .x = 4, .y = 6, .z = !to.z, .width = to.width, .height = to.height};
            copy_rows(corner, PITCH, model[from.z] + from.y * PITCH + from.x * 4, PITCH, to.width * 4, to.height);
            pawl_copy_texture(pass, to, from);
        }
    }
    pawl_pass_end(pass);
    assert_submits(frame);
    assert_region(pawl_whole(texture, 0), model, sizeof model);
}

TEST(texels_copy_within_a_layer_and_between_kinds) {
    const uint32_t texels[] = {RED, GREEN, BLUE, WHITE};
    const pawl_texture row = make_texture(gpu, RGBA8, 4, 1, texels);
    const pawl_texture volume = new_texture(.kind = PAWL_TEXTURE_3D, .width = 2, .height = 1, .depth = 2);
    const pawl_texture array = new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .width = 2, .height = 1, .depth = 2);
    IN_COPY(pawl_copy_texture(pass, layer_of(volume, 0, 1), box(row, 2, 0, 2, 1)),
            pawl_copy_texture(pass, pawl_whole(array, 0), pawl_whole(volume, 0)),
            pawl_copy_texture(pass, box(row, 2, 0, 2, 1), box(row, 0, 0, 2, 1)),
            pawl_write_texture(pass, box(row, 4, 0, 0, 1), packed(texels, 0)));
    assert_region(pawl_whole(row, 0), ((uint32_t[]){RED, GREEN, RED, GREEN}), 16);
    assert_region(pawl_whole(array, 0), ((uint32_t[]){0, 0, BLUE, WHITE}), 16);
}

TEST(layers_that_were_last_used_in_different_ways_copy_together) {
    const pawl_texture from = new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .width = 1, .height = 1, .depth = 5);
    const pawl_texture to = new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .width = 1, .height = 1, .depth = 5);
    IN_COPY(write_solid(pass, pawl_whole(from, 0), RED), write_solid(pass, pawl_whole(to, 0), GREEN),
            pawl_copy_texture(pass, layer_of(to, 0, 1), layer_of(from, 0, 1)),
            pawl_copy_texture(pass, layer_of(from, 0, 3), layer_of(to, 0, 3)),
            pawl_copy_texture(pass, pawl_whole(to, 0), pawl_whole(from, 0)));
    assert_region(pawl_whole(to, 0), ((uint32_t[]){RED, RED, RED, GREEN, RED}), 20);
}

TEST(regions_are_checked_without_overflow) {
    const pawl_texture texture = new_texture(.label = "small", .width = 4, .height = 4, .levels = 2);
    const pawl_pixels plenty = packed(scratch(1024), 1024);
    const pawl_region outside[] = {box(texture, 1, 0, 4, 4),
                                   box(texture, 0, 4, 1, 1),
                                   box(texture, UINT32_MAX, 0, 2, 1),
                                   box(texture, 0, 2, 1, UINT32_MAX),
                                   {texture, .level = 2, .width = 1, .height = 1},
                                   {texture, .level = 1, .width = 3, .height = 1},
                                   {texture, .z = 1, .width = 1, .height = 1},
                                   {texture, .z = UINT32_MAX, .width = 1, .height = 1, .depth = 2}};
    for (size_t i = 0; i < LENGTH(outside); i++) {
        REFUSED_IN_COPY("texture.out-of-range", pawl_write_texture(pass, outside[i], plenty));
        assert_mentions("\"small\"");
        REFUSED_IN_FRAME("texture.out-of-range", pawl_read_texture(frame, outside[i]));
    }
    REFUSED_IN_FRAME("texture.out-of-range", pawl_read_texture(frame, pawl_whole(texture, 2)));
}

TEST(pitches_are_checked_without_overflow) {
    const pawl_region all =
        pawl_whole(new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .width = 4, .height = 4, .depth = 2), 0);
    const void *bytes = scratch(1024);
    const pawl_buffer buffer = new_buffer(.size = 128);
    REFUSED_IN_COPY("copy.pitch", pawl_write_texture(pass, all, (pawl_pixels){bytes, 1024, 12, 0}));
    assert_mentions("12", "16");
    REFUSED_IN_COPY("copy.pitch", pawl_write_texture(pass, all, (pawl_pixels){bytes, 1024, 18, 0}));
    REFUSED_IN_COPY("copy.pitch", pawl_write_texture(pass, all, (pawl_pixels){bytes, 1024, 16, 60}));
    const char *huge = SIZE_MAX > UINT32_MAX ? "copy.pitch" : "copy.short-data"; /* sums have 64 bits */
    REFUSED_IN_COPY(huge, pawl_write_texture(pass, all, (pawl_pixels){bytes, 1024, SIZE_MAX / 4 + 1, 0}));
    REFUSED_IN_COPY("copy.short-data", pawl_write_texture(pass, all, (pawl_pixels){bytes, 1024, 0, SIZE_MAX - 15}));
    REFUSED_IN_COPY("buffer.out-of-range", pawl_copy_to_buffer(pass, (pawl_buffer_pixels){buffer, 4, 0, 0}, all));
    REFUSED_IN_COPY("buffer.out-of-range",
                    pawl_copy_to_texture(pass, all, (pawl_buffer_pixels){buffer, 0, UINT64_C(1) << 30, 0}));
    REFUSED_IN_COPY("buffer.alignment",
                    pawl_copy_to_texture(pass, box(all.texture, 0, 0, 1, 1), (pawl_buffer_pixels){buffer, 2, 0, 0}));
}

TEST(texture_copies_are_checked) {
    const pawl_texture texture = make_solid(gpu, 4, 4, RED),
                       other = make_texture(gpu, PAWL_FORMAT_R32_UINT, 4, 4, NULL);
    const pawl_texture view = new_view(texture, .level = 0), depth = make_target(gpu, PAWL_FORMAT_D32_FLOAT, 4, 4);
    const pawl_region opaque = pawl_whole(make_target(gpu, PAWL_FORMAT_D24_PLUS, 4, 4), 0);
    const pawl_region sampled =
        box(new_texture(.width = 4, .height = 4, .samples = 4, .usage = PAWL_TEXTURE_TARGET), 0, 0, 4, 4);
    REFUSED_IN_COPY("copy.mismatch", pawl_copy_texture(pass, box(texture, 0, 0, 2, 2), box(texture, 2, 2, 2, 1)));
    REFUSED_IN_COPY("copy.mismatch", pawl_copy_texture(pass, pawl_whole(texture, 0), pawl_whole(other, 0)));
    assert_mentions("RGBA8_UNORM", "R32_UINT");
    REFUSED_IN_COPY("copy.overlap", pawl_copy_texture(pass, box(texture, 0, 0, 2, 2), box(view, 1, 1, 2, 2)));
    REFUSED_IN_COPY("texture.samples", pawl_copy_texture(pass, pawl_whole(texture, 0), sampled));
    REFUSED_IN_FRAME("texture.samples", pawl_read_texture(frame, sampled));
    REFUSED_IN_FRAME("texture.aspect",
                     pawl_read_texture(frame, (pawl_region){depth, .width = 4, .height = 4, .stencil = true}));
    REFUSED_IN_FRAME("texture.aspect", pawl_read_texture(frame, opaque));
    assert_texture_is(texture, RED);
}
