/* Indirect draws with a count from a buffer. */
#include "common.h"

#include <pawl/table.h>

enum { DRAWS = 4, SHADE = 10 };

/* Each draw adds SHADE to red. */
static uint32_t count_draws(pawl_device gpu, bool indexed, bool bundled, uint32_t count, uint32_t max_draws) {
    const pawl_draw_args plain[DRAWS + 1] = {{0}, {3, 1, 0, 0}, {3, 1, 0, 0}, {3, 1, 0, 0}, {3, 1, 0, 0}};
    const pawl_draw_indexed_args by_index[DRAWS + 1] = {
        {0}, {3, 1, 0, 0, 0}, {3, 1, 0, 0, 0}, {3, 1, 0, 0, 0}, {3, 1, 0, 0, 0}};
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    const pawl_buffer counts = make_buffer(gpu, PAWL_BUFFER_INDIRECT, (const uint32_t[]){1, count}, 8);
    const pawl_pipeline adder =
        make_painter(gpu, &(pawl_pipeline_desc){.colors[0] = {.format = RGBA8, .blend = PAWL_BLEND_ADD}});
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_drawing(frame, target), to = bundled ? begin_bundle(.layout.colors[0] = RGBA8) : pass;
    bind_paint(to, adder, RGBA(SHADE, 0, 0, 255));
    pawl_bind_indices(to, make_buffer(gpu, PAWL_BUFFER_INDEX, (const uint32_t[]){0, 1, 2}, 12), 0, PAWL_INDEX_32);
    if (indexed)
        pawl_draw_indexed_indirect_count(to, make_buffer(gpu, PAWL_BUFFER_INDIRECT, by_index, sizeof by_index),
                                         sizeof *by_index, max_draws, counts, 4);
    else
        pawl_draw_indirect_count(to, make_buffer(gpu, PAWL_BUFFER_INDIRECT, plain, sizeof plain), sizeof *plain,
                                 max_draws, counts, 4);
    if (bundled) pawl_draw_bundle(pass, pawl_bundle_end(to));
    pawl_pass_end(pass);
    assert_submits(frame);
    return (read_pixel(target, 0, 0) & 255) / SHADE;
}

TEST(a_count_in_a_buffer_chooses_the_draws_up_to_their_bound) {
    need_features(gpu, PAWL_FEATURE_INDIRECT_COUNT);
    for (int i = 0; i < 4; i++) {
        assert_int_equal(count_draws(gpu, i & 1, i & 2, 0, DRAWS), 0);
        assert_int_equal(count_draws(gpu, i & 1, i & 2, 2, DRAWS), 2);
        assert_int_equal(count_draws(gpu, i & 1, i & 2, 1000, 3), 3);
        assert_int_equal(count_draws(gpu, i & 1, i & 2, 2, 0), 0);
    }
}

TEST(a_count_does_not_limit_later_draws) {
    need_features(gpu, PAWL_FEATURE_INDIRECT_COUNT);
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    const pawl_buffer args = make_buffer(gpu, PAWL_BUFFER_INDIRECT, &(pawl_draw_args){3, 1, 0, 0}, 16);
    IN_RENDER(target, bind_paint(pass, make_painter(gpu, NULL), RED),
              pawl_draw_indirect_count(pass, args, 0, 1, args, 12), pawl_draw_indirect(pass, args, 0, 1));
    assert_texture_is(target, RED);
}

TEST(a_count_is_checked_like_other_arguments) {
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    const pawl_pipeline painter = make_painter(gpu, NULL);
    const pawl_buffer args = make_buffer(gpu, PAWL_BUFFER_INDIRECT, NULL, 32), word = make_word(gpu, 1);
#define REFUSED(rule, ...) \
    REFUSED_IN_RENDER(target, rule, bind_paint(pass, painter, RED), pawl_draw_indirect_count(pass, __VA_ARGS__))
    if (!has_features(gpu, PAWL_FEATURE_INDIRECT_COUNT)) {
        REFUSED("device.feature", args, 0, 1, args, 0);
        return;
    }
    REFUSED("buffer.usage", args, 0, 1, word, 0);
    REFUSED("buffer.alignment", args, 0, 1, args, 2);
    REFUSED("buffer.out-of-range", args, 0, 1, args, 32);
    REFUSED("buffer.out-of-range", args, 0, 3, args, 0);
}
