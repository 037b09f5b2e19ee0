/* What the back end does for SDL, which the common suite does not reach. */
#include "own.h"

#include "blocks.comp.h"
#include "channels.frag.h"
#include "cover.vert.h"
#include "everything.vert.h"
#include "full.comp.h"
#include "layouts.comp.h"
#include "layouts_old.h"
#include "layouts_wide.h"
#include "mesh.frag.h"
#include "narrow.frag.h"
#include "pair.comp.h"
#include "stray.comp.h"
#include "unmarked.vert.h"

enum { STEP = 256, SIZE = 4 * STEP }; /* no device aligns ranges more coarsely */

/* Random, but read as floats they are finite and normal. */
static uint32_t *random_words(uint64_t seed) {
    uint32_t *words = random_bytes(seed, SIZE);
    for (size_t i = 0; i < SIZE / 4; i++) words[i] = (words[i] & 0xbfffffff) | 0x20000000;
    return words;
}

static void *run_layouts(pawl_device gpu, const pawl_shader_desc *shader, uint64_t offset, uint64_t size) {
    const pawl_buffer result = make_buffer(gpu, PAWL_BUFFER_STORAGE, random_words(1), SIZE);
    const pawl_buffer given = make_buffer(gpu, PAWL_BUFFER_STORAGE, random_words(2), SIZE);
    uint32_t *choice = random_words(3);
    choice[offset / 4] |= 1;
    const pawl_buffer uniforms = make_buffer(gpu, PAWL_BUFFER_UNIFORM, choice, SIZE);
    IN_COMPUTE(pawl_bind_pipeline(pass, make_compute(gpu, shader)), pawl_bind_buffer(pass, 0, result, offset, size),
               pawl_bind_buffer(pass, 1, given, offset, size), pawl_bind_buffer(pass, 2, uniforms, offset, size),
               pawl_dispatch(pass, 1, 1, 1));
    void *bytes = scratch(SIZE);
    read_buffer(result, 0, bytes, SIZE);
    return bytes;
}

static void assert_layouts_match(pawl_device gpu, const pawl_shader_desc *shader) {
    const pawl_device vulkan = new_device(.backend = PAWL_BACKEND_VULKAN);
    const uint64_t ranges[][2] = {{0, PAWL_WHOLE}, {STEP, 2 * STEP + 20}};
    for (size_t i = 0; i < LENGTH(ranges); i++) {
        const void *expected = run_layouts(vulkan, shader, ranges[i][0], ranges[i][1]);
        assert_memory_not_equal(expected, random_words(1), SIZE);
        assert_memory_equal(run_layouts(gpu, shader, ranges[i][0], ranges[i][1]), expected, SIZE);
    }
    pawl_device_destroy(vulkan);
}

TEST(ranges_give_the_bytes_that_vulkan_does) {
    assert_layouts_match(gpu, &layouts_comp);
    assert_layouts_match(gpu, &layouts_old);
}

TEST(ranges_hold_numbers_of_64_bits) {
    need_features(gpu, PAWL_FEATURE_FLOAT64 | PAWL_FEATURE_INT64);
    assert_layouts_match(gpu, &layouts_wide);
}

TEST(device_with_only_vulkan_1_0_gives_them_too) {
    const struct own own = own_create(false);
    assert_layouts_match(own.gpu, &layouts_comp);
    own_destroy(own);
}

TEST(shader_stays_within_its_range_and_its_uniforms) {
    uint32_t *model = random_bytes(1, SIZE);
    const pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_STORAGE, model, SIZE);
    const pawl_pipeline stray = make_compute(gpu, &stray_comp);
    const uint32_t indices[] = {4, STEP / 4, UINT32_MAX - 3};
    model[STEP / 4] = 9;
    for (size_t i = 0; i < LENGTH(indices); i++) {
        IN_COMPUTE(pawl_bind_pipeline(pass, stray), pawl_bind_buffer(pass, 0, buffer, STEP, 16),
                   pawl_set_uniforms(pass, 1, (uint32_t[8]){indices[i], [5] = 9}, 32), pawl_dispatch(pass, 1, 1, 1));
        assert_buffer(buffer, model, SIZE);
    }
}

TEST(five_uniform_blocks_arrive_whichever_of_them_are_buffers) {
    const pawl_pipeline pipeline = make_compute(gpu, &blocks_comp);
    const pawl_buffer sums = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 16 * STEP);
    const pawl_buffer seven = make_buffer(gpu, PAWL_BUFFER_UNIFORM, &(uint32_t){7}, 4);
    const pawl_frame frame = pawl_frame_begin(gpu);
    uint32_t expected[16] = {0};
    PAWL_COMPUTE(pass, frame, NULL) {
        pawl_set_uniforms(pass, PAWL_SLOT_PUSH, &(uint32_t){5}, 4);
        for (uint32_t buffers = 0; buffers < 16; buffers += 3) {
            for (uint32_t slot = 1; slot <= 4; slot++) {
                const bool is_buffer = buffers >> (slot - 1) & 1;
                if (is_buffer) pawl_bind_buffer(pass, slot, seven, 0, 4);
                else pawl_set_uniforms(pass, slot, &slot, 4);
                expected[buffers] = expected[buffers] * 10 + (is_buffer ? 7 : slot);
            }
            pawl_bind_pipeline(pass, pipeline);
            pawl_bind_buffer(pass, 0, sums, (uint64_t)buffers * STEP, 4);
            pawl_dispatch(pass, 1, 1, 1);
        }
    }
    assert_submits(frame);
    for (uint32_t i = 0; i < 16; i += 3) assert_int_equal(read_word(sums, i * STEP / 4), expected[i] * 10 + 5);
}

TEST(one_buffer_serves_a_draw_in_every_role_after_each_kind_of_write) {
    struct {
        uint32_t red, padding[STEP / 4 - 1], green;
        float positions[6];
        uint32_t indices[3];
        pawl_draw_indexed_args args;
    } all = {.red = 1, .green = 2, .positions = {-1, -1, 3, -1, -1, 3}, .indices = {0, 1, 2}, .args = {3, 1}};
    const pawl_buffer_usage usage =
        PAWL_BUFFER_VERTEX | PAWL_BUFFER_INDEX | PAWL_BUFFER_INDIRECT | PAWL_BUFFER_UNIFORM | PAWL_BUFFER_STORAGE;
    const pawl_buffer buffer = make_buffer(gpu, usage, &all, sizeof all);
    const pawl_texture target = make_target(gpu, RGBA8, 2, 2);
    const pawl_pipeline pipeline = make_pipeline(gpu, &everything_vert, &mesh_frag, NULL);
    const uint32_t expected[] = {RGBA(1, 2, 0, 255), RGBA(4, 2, 0, 255), RGBA(4, 9, 0, 255), 0};
    for (size_t i = 0; i < LENGTH(expected); i++) {
        if (i == 1) IN_COMPUTE(run_on(pass, make_stepper(gpu), buffer, 1));
        if (i == 2) IN_COPY(pawl_write_buffer(pass, buffer, STEP, &(uint32_t){9}, 4));
        if (i == 3) IN_COPY(pawl_fill_buffer(pass, buffer, STEP + 28, 12, 0));
        IN_RENDER(target, pawl_bind_pipeline(pass, pipeline), pawl_bind_buffer(pass, 1, buffer, 0, 16),
                  pawl_bind_buffer(pass, 2, buffer, STEP, 4), pawl_bind_vertices(pass, 0, buffer, STEP + 4),
                  pawl_bind_indices(pass, buffer, STEP + 28, PAWL_INDEX_32),
                  pawl_draw_indexed_indirect(pass, buffer, STEP + 40, 1));
        assert_texture_is(target, expected[i]);
    }
}

TEST(draw_may_read_storage_that_is_not_marked_readonly_and_drop_a_component) {
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    IN_RENDER(target, pawl_bind_pipeline(pass, make_pipeline(gpu, &unmarked_vert, &narrow_frag, NULL)),
              pawl_bind_buffer(pass, 0, make_word(gpu, RGBA(1, 2, 3, 4)), 0, PAWL_WHOLE), pawl_draw(pass, 3, 1, 0, 0));
    assert_texture_is(target, RGBA(1, 2, 3, 255));
}

TEST(long_run_of_draws_gives_each_its_own_block_with_or_without_instances) {
    enum { DRAWS = 250 };
    const pawl_texture target = make_target(gpu, RGBA8, DRAWS, 1);
    const pawl_pipeline pipeline = make_pipeline(gpu, &everything_vert, &mesh_frag, NULL);
    const pawl_buffer green = make_word(gpu, 9),
                      seven = make_buffer(gpu, PAWL_BUFFER_UNIFORM, (uint32_t[STEP / 4 + 1]){[STEP / 4] = 7}, STEP + 4);
    for (uint32_t instances = 1; instances <= 2; instances++) {
        uint32_t expected[DRAWS];
        const pawl_frame frame = pawl_frame_begin(gpu);
        const pawl_pass pass = begin_drawing(frame, target);
        pawl_bind_pipeline(pass, pipeline);
        pawl_bind_buffer(pass, 2, green, 0, 4);
        pawl_set_vertices(pass, 0, (float[]){-1, -1, 3, -1, -1, 3}, 24);
        for (uint32_t i = 0; i < DRAWS; i++) {
            if (i % 50) pawl_set_uniforms(pass, 1, &i, sizeof i);
            else pawl_bind_buffer(pass, 1, seven, STEP, 4);
            pawl_set_scissor(pass, (pawl_rect){(int32_t)i, 0, 1, 1});
            pawl_draw(pass, 3, instances, 0, 5);
            expected[i] = RGBA(i % 50 ? i : 7, 9, 0, 255);
        }
        pawl_pass_end(pass);
        assert_submits(frame);
        assert_region(pawl_whole(target, 0), expected, sizeof expected);
    }
}

TEST(texture_that_changes_between_draws_goes_to_its_own_slot) {
    const uint32_t slots[] = {3, 1, 0}, expected[] = {RGBA(0, 0, 0, 255), BLUE, RGBA(0, 255, 255, 255), WHITE};
    const pawl_texture target = make_target(gpu, RGBA8, LENGTH(expected), 1);
    const pawl_texture black = make_solid(gpu, 1, 1, 0), white = make_solid(gpu, 1, 1, WHITE);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_drawing(frame, target);
    pawl_bind_pipeline(pass, make_pipeline(gpu, &cover_vert, &channels_frag, NULL));
    pawl_bind_sampler(pass, 2, pawl_sampler_create(gpu, NULL));
    for (size_t i = 0; i < LENGTH(slots); i++) pawl_bind_texture(pass, slots[i], black, NO_SAMPLER);
    for (size_t i = 0; i < LENGTH(expected); i++) {
        if (i) pawl_bind_texture(pass, slots[i - 1], white, NO_SAMPLER);
        pawl_set_scissor(pass, (pawl_rect){(int32_t)i, 0, 1, 1});
        pawl_draw(pass, 3, 1, 0, 0);
    }
    pawl_pass_end(pass);
    assert_submits(frame);
    assert_region(pawl_whole(target, 0), expected, sizeof expected);
}

TEST(writes_to_one_mappable_buffer_land_in_their_order) {
    const pawl_buffer mapped = make_buffer(gpu, PAWL_BUFFER_MAP_READ, NULL, 24);
    const pawl_buffer ones = make_buffer(gpu, 0, (uint32_t[]){1, 1, 1, 1, 1, 1}, 24), two = make_word(gpu, 2);
    const pawl_buffer three = make_buffer(gpu, PAWL_BUFFER_MAP_WRITE, &(uint32_t){3}, 4);
    IN_COPY(pawl_copy_buffer(pass, mapped, 0, ones, 0, 24), pawl_fill_buffer(pass, mapped, 4, 8, 5));
    IN_COPY(pawl_copy_buffer(pass, mapped, 8, two, 0, 4), pawl_copy_buffer(pass, mapped, 12, three, 0, 4),
            pawl_copy_to_buffer(pass, (pawl_buffer_pixels){mapped, 0, 20}, pawl_whole(make_solid(gpu, 1, 2, 4), 0)));
    void *view;
    assert_ok(pawl_buffer_map(mapped, 0, PAWL_WHOLE, PAWL_FOREVER, &view));
    assert_memory_equal(view, ((uint32_t[]){4, 5, 2, 3, 1, 4}), 24);
}

TEST(level_whose_side_has_shrunk_to_one_is_a_target) {
    const pawl_texture thin = new_texture(.width = 8, .height = 1, .levels = 3, .usage = PAWL_TEXTURE_TARGET);
    IN_COPY(write_solid(pass, pawl_whole(thin, 1), BLUE));
    IN_PASS(begin_render(frame, .colors[0] = {thin, .level = 1, .load = PAWL_LOAD_KEEP}),
            pawl_set_scissor(pass, (pawl_rect){1, 0, 2, 1}), paint(pass, make_painter(gpu, NULL), RED));
    assert_region(pawl_whole(thin, 1), ((uint32_t[]){BLUE, RED, RED, BLUE}), 16);
    assert_region_is(pawl_whole(thin, 2), 0);
}

TEST(depth_target_may_have_more_layers_than_a_byte_counts) {
    need_limit(gpu, PAWL_LIMIT_MAX_TEXTURE_LAYERS, 258);
    const pawl_texture depth = new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .format = PAWL_FORMAT_D32_FLOAT, .width = 1,
                                           .height = 1, .depth = 258, .usage = PAWL_TEXTURE_TARGET);
    IN_PASS(begin_render(frame, .depth = {depth, .layer = 257, .clear = 1}), 0);
    assert_region_is(layer_of(depth, 0, 257), 0x3f800000);
    assert_region_is(layer_of(depth, 0, 1), 0);
}

/* Random bytes go from a buffer into two layers, and out into another buffer between bytes that must stay. */
static void assert_texels_survive(pawl_device gpu, pawl_format format, uint32_t block_side) {
    enum { SIDE = 4, LAYERS = 2, OFFSET = 32, ROW = 80, LAYER = SIDE * ROW + 16 };
    const uint8_t *given = (const uint8_t *)random_bytes(format, SIZE);
    uint8_t *expected = random_bytes(1, SIZE);
    const pawl_buffer from = make_buffer(gpu, PAWL_BUFFER_STORAGE, given, SIZE);
    const pawl_buffer to = make_buffer(gpu, PAWL_BUFFER_STORAGE, expected, SIZE);
    const pawl_region all = pawl_whole(
        new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .format = format, .width = SIDE, .height = SIDE, .depth = LAYERS),
        0);
    IN_COPY(pawl_copy_to_texture(pass, all, (pawl_buffer_pixels){from}),
            pawl_copy_to_buffer(pass, (pawl_buffer_pixels){to, OFFSET, ROW, LAYER}, all));
    assert_region(all, given, region_size(all));
    const size_t rows = SIDE / block_side, row_size = region_size(all) / LAYERS / rows;
    for (size_t row = 0; row < LAYERS * rows; row++)
        memcpy(expected + OFFSET + row / rows * LAYER + row % rows * ROW, given + row * row_size, row_size);
    assert_buffer(to, expected, SIZE);
}

TEST(texels_keep_every_bit_between_a_texture_and_a_buffer_that_is_not_mappable) {
    const pawl_format formats[] = {PAWL_FORMAT_R8_SNORM,     PAWL_FORMAT_BGRA8_SRGB,   PAWL_FORMAT_RG11B10_UFLOAT,
                                   PAWL_FORMAT_RGBA16_FLOAT, PAWL_FORMAT_RGBA32_FLOAT, PAWL_FORMAT_D16_UNORM,
                                   PAWL_FORMAT_RGBA8_UNORM,  PAWL_FORMAT_BGRA8_UNORM,  PAWL_FORMAT_RG16_UNORM,
                                   PAWL_FORMAT_RGBA16_UNORM, PAWL_FORMAT_R32_SINT,     PAWL_FORMAT_RG32_UINT,
                                   PAWL_FORMAT_RGBA32_SINT};
    const struct own own = own_create(false);
    const pawl_device devices[] = {gpu, own.gpu};
    for (size_t d = 0; d < LENGTH(devices); d++) {
        for (size_t i = 0; i < LENGTH(formats); i++) assert_texels_survive(devices[d], formats[i], 1);
        if (has_features(devices[d], PAWL_FEATURE_BC)) assert_texels_survive(devices[d], PAWL_FORMAT_BC7_UNORM, 4);
    }
    own_destroy(own);
}

TEST(layers_of_16_bit_depth_may_lie_at_any_texel) {
    const void *texels = random_bytes(1, 18);
    const pawl_texture depth = new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .format = PAWL_FORMAT_D16_UNORM, .width = 3,
                                           .height = 1, .depth = 3, .data = texels, .data_size = 18);
    assert_region(pawl_whole(depth, 0), texels, 18);
}

TEST(dispatch_may_read_one_storage_image_twice) {
    const pawl_texture image = new_texture(.format = PAWL_FORMAT_R32_UINT, .width = 1, .height = 1,
                                           .usage = PAWL_TEXTURE_STORAGE, .data = &(uint32_t){21}, .data_size = 4);
    const pawl_buffer sum = make_word(gpu, 0);
    IN_COMPUTE(pawl_bind_pipeline(pass, make_compute(gpu, &pair_comp)), pawl_bind_buffer(pass, 0, sum, 0, 4),
               pawl_bind_texture(pass, 1, image, NO_SAMPLER), pawl_bind_texture(pass, 2, image, NO_SAMPLER),
               pawl_dispatch(pass, 1, 1, 1));
    assert_int_equal(read_word(sum, 0), 42);
}

TEST(dispatch_that_samples_may_read_a_buffer_in_every_slot) {
    enum { BUFFERS = 8 };
    const pawl_texture image = make_solid(gpu, 1, 1, GREEN);
    const pawl_buffer sum = make_word(gpu, 0);
    assert_texture_is(image, GREEN); /* the layer would object to SDL's barrier after a write that may still run */
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COMPUTE(pass, frame, NULL) {
        pawl_bind_pipeline(pass, make_compute(gpu, &full_comp));
        for (uint32_t i = 0; i < BUFFERS; i++)
            pawl_bind_buffer(
                pass, i, make_buffer(gpu, PAWL_BUFFER_STORAGE | PAWL_BUFFER_UNIFORM, &(uint32_t){1u << i}, 4), 0, 4);
        pawl_bind_texture(pass, BUFFERS, image, NO_SAMPLER);
        pawl_bind_buffer(pass, BUFFERS + 1, sum, 0, 4);
        pawl_dispatch(pass, 1, 1, 1);
    }
    PAWL_COPY(pass, frame, NULL) write_solid(pass, pawl_whole(image, 0), BLUE);
    assert_submits(frame);
    assert_int_equal(read_word(sum, 0), GREEN + 255);
}

TEST(view_follows_each_kind_of_write_to_its_texture) {
    const pawl_texture chain = new_texture(.width = 2, .height = 2, .levels = 2, .usage = ANY_TEXTURE_USE);
    const pawl_texture tip = new_view(chain, .level = 1), target = make_target(gpu, RGBA8, 1, 1);
    const pawl_pipeline shower = make_shower(gpu, NULL);
    const uint32_t colors[] = {0, RED, GREEN, BLUE, WHITE};
    for (size_t i = 0; i < LENGTH(colors); i++) {
        const pawl_region solid = pawl_whole(make_solid(gpu, 1, 1, colors[i]), 0);
        if (i == 1) IN_COPY(write_solid(pass, pawl_whole(chain, 1), colors[i]));
        if (i == 2) IN_RENDER(tip, paint(pass, make_painter(gpu, NULL), colors[i]));
        if (i == 3) IN_COPY(pawl_copy_texture(pass, pawl_whole(chain, 1), solid));
        if (i == 4) IN_COPY(pawl_blit(pass, &(pawl_blit_desc){pawl_whole(chain, 1), solid}));
        IN_RENDER(target, show(pass, shower, tip));
        assert_texture_is(target, colors[i]);
    }
}

TEST(blit_needs_no_usage_of_either_texture_and_picks_the_nearest_slices) {
    const uint32_t colors[] = {RED, GREEN, BLUE, WHITE, RED, GREEN};
    const pawl_texture from = new_texture(.kind = PAWL_TEXTURE_3D, .width = 1, .height = 1, .depth = 6,
                                          .usage = PAWL_TEXTURE_STORAGE, .data = colors, .data_size = sizeof colors);
    const pawl_texture to = new_texture(.kind = PAWL_TEXTURE_3D, .width = 2, .height = 1, .depth = 2);
    IN_COPY(pawl_blit(pass, &(pawl_blit_desc){pawl_whole(to, 0), pawl_whole(from, 0), PAWL_FILTER_NEAREST}));
    assert_region(pawl_whole(to, 0), ((uint32_t[]){GREEN, GREEN, RED, RED}), 16);
}
