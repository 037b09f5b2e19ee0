/* The work that the back end spares SDL must not show. */
#include "own.h"

#include "channels.frag.h"
#include "cover.vert.h"

static pawl_device eager_device(void) { return new_device(.fast_paths = PAWL_FAST_PATHS_FORCED); }

PLAIN_TEST(buffer_that_is_made_again_starts_as_zeros) {
    gpu = eager_device();
    const pawl_buffer first = make_word(gpu, 7);
    const pawl_buffer_desc desc = {.size = 4, .usage = pawl_buffer_describe(first).usage};
    assert_int_equal(read_word(first, 0), 7);
    pawl_buffer_destroy(first);
    settle(gpu);
    assert_int_equal(read_word(pawl_buffer_create(gpu, &desc), 0), 0);
    pawl_device_destroy(gpu);
}

PLAIN_TEST(texture_that_is_made_again_starts_as_zeros_and_in_its_own_shape) {
    gpu = eager_device();
    for (uint32_t levels = 1; levels <= 2; levels++) {
        for (uint32_t color = 0; color < 2; color++) {
            const pawl_texture texture = new_texture(.width = 2, .height = 2, .levels = levels);
            const pawl_region last = pawl_whole(texture, levels - 1);
            assert_region_is(last, 0);
            IN_COPY(write_solid(pass, last, RED + color));
            assert_region_is(last, RED + color);
            pawl_texture_destroy(texture);
            settle(gpu);
        }
    }
    pawl_device_destroy(gpu);
}

PLAIN_TEST(pass_in_parts_keeps_its_state_and_its_targets) {
    enum { DRAWS = 8 };
    gpu = eager_device();
    const pawl_texture target = make_target(gpu, RGBA8, DRAWS + 2, 2);
    const pawl_texture depth = make_target(gpu, PAWL_FORMAT_D32_FLOAT, DRAWS + 2, 2);
    const pawl_pipeline shower = make_shower(
        gpu, &(pawl_pipeline_desc){.colors[0].format = RGBA8,
                                   .depth = {PAWL_FORMAT_D32_FLOAT, .compare = PAWL_COMPARE_LESS, .write = true}});
    uint32_t expected[2][DRAWS + 2] = {0};
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass =
        begin_render(frame, .colors[0] = {target}, .depth = {depth, .clear = 1, .store = PAWL_STORE_DISCARD});
    pawl_set_viewport(pass, (pawl_viewport){0, 1, DRAWS + 2, 1, 0, 1});
    /* Each draw also covers the pixels of those before it, which only the depth protects. */
    for (uint32_t i = 0; i < DRAWS; i++) {
        pawl_set_scissor(pass, (pawl_rect){0, 0, (int32_t)i + 1, 2});
        show(pass, shower, make_solid(gpu, 1, 1, expected[1][i] = RGBA(i, 1, 2, 255)));
    }
    pawl_pass_end(pass);
    assert_submits(frame);
    assert_region(pawl_whole(target, 0), expected, sizeof expected);
    pawl_device_destroy(gpu);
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

TEST(shader_that_pipelines_share_is_rewritten_for_each_that_needs_it) {
    const pawl_texture first = make_target(gpu, RGBA8, 1, 1);
    const pawl_texture depth = make_target(gpu, PAWL_FORMAT_D32_FLOAT, 1, 1);
    const pawl_pipeline blind = make_painter(gpu, &(pawl_pipeline_desc){.depth.format = PAWL_FORMAT_D32_FLOAT});
    IN_PASS(begin_render(frame, .depth = {depth}), paint(pass, blind, RED));
    for (uint32_t color = 1; color <= 2; color++) {
        IN_RENDER(first, paint(pass, make_painter(gpu, NULL), RGBA(color, 0, 0, 255)));
        assert_texture_is(first, RGBA(color, 0, 0, 255));
    }
}
