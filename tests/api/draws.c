/* The kinds of draw, in passes and in bundles. Each writes its tag, triangle and instance into cells of a row. */
#include "common.h"

#include "bits.frag.h"
#include "cell.vert.h"

#define CELLS PAWL_FORMAT_RGBA32_UINT

struct cell {
    uint32_t tag, triangle, instance, drawn;
};

static pawl_pipeline make_cells(pawl_device gpu) {
    return make_pipeline(gpu, &cell_vert, &bits_frag, &(pawl_pipeline_desc){.colors[0].format = CELLS});
}

static pawl_status place(pawl_pass pass, uint32_t cell, uint32_t tag) {
    return pawl_set_uniforms(pass, 1, (uint32_t[]){cell, tag}, 8);
}

static pawl_status start(pawl_pass pass, pawl_pipeline cells) {
    pawl_bind_pipeline(pass, cells);
    return place(pass, 0, 9);
}

#define assert_cells(row, ...) \
    assert_region(pawl_whole(row, 0), ((struct cell[64]){__VA_ARGS__}), 64 * sizeof(struct cell))

TEST(draws_count_vertices_and_instances_from_their_first) {
    const pawl_texture row = make_target(gpu, CELLS, 64, 1);
    IN_RENDER(row, start(pass, make_cells(gpu)), pawl_draw(pass, 3, 2, 6, 4), pawl_draw(pass, 0, 1, 0, 0),
              pawl_draw(pass, 3, 0, 0, 1), pawl_draw(pass, 9, 1, 0, 2));
    assert_cells(row, [2] = {9, 2, 2, 1}, [4] = {9, 2, 4, 1}, [5] = {9, 2, 5, 1});
}

TEST(indexed_draws_add_their_base_to_indices_of_either_width) {
    const pawl_texture row = make_target(gpu, CELLS, 64, 1);
    const pawl_pipeline cells = make_cells(gpu);
    const pawl_buffer narrow = make_buffer(gpu, PAWL_BUFFER_INDEX, (uint16_t[]){0, 0, 30, 31, 32}, 10);
    const pawl_buffer wide = make_buffer(gpu, PAWL_BUFFER_INDEX, (uint32_t[]){0, 90000, 90001, 90002}, 16);
    IN_RENDER(row, pawl_bind_indices(pass, narrow, 2, PAWL_INDEX_16), start(pass, cells),
              pawl_draw_indexed(pass, 3, 1, 1, -9, 0), pawl_bind_indices(pass, wide, 4, PAWL_INDEX_32),
              pawl_draw_indexed(pass, 3, 2, 0, 3, 1), pawl_set_indices(pass, (uint16_t[]){3, 4, 5}, 6, PAWL_INDEX_16),
              pawl_draw_indexed(pass, 3, 1, 0, 0, 7));
    assert_cells(row, {9, 7, 0, 1}, {9, 30001, 1, 1}, {9, 30001, 2, 1}, [7] = {9, 1, 7, 1});
}

TEST(indices_are_checked) {
    const pawl_texture row = make_target(gpu, CELLS, 64, 1);
    const pawl_pipeline cells = make_cells(gpu);
    const pawl_buffer indices = make_buffer(gpu, PAWL_BUFFER_INDEX, NULL, 16);
    REFUSED_IN_RENDER(row, "draw.missing-indices", start(pass, cells), pawl_draw_indexed(pass, 3, 1, 0, 0, 0));
    REFUSED_IN_RENDER(row, "draw.out-of-range", start(pass, cells), pawl_bind_indices(pass, indices, 8, PAWL_INDEX_32),
                      pawl_draw_indexed(pass, 3, 1, 0, 0, 0));
    REFUSED_IN_RENDER(row, "draw.out-of-range", start(pass, cells), pawl_bind_indices(pass, indices, 0, PAWL_INDEX_16),
                      pawl_draw_indexed(pass, 3, 1, UINT32_MAX, 0, 0));
    REFUSED_IN_RENDER(row, "buffer.alignment", pawl_bind_indices(pass, indices, 2, PAWL_INDEX_32));
    REFUSED_IN_RENDER(row, "buffer.usage", pawl_bind_indices(pass, make_word(gpu, 0), 0, PAWL_INDEX_16));
    REFUSED_IN_RENDER(row, "argument.enum", pawl_bind_indices(pass, indices, 0, (pawl_index_type)2));
}

static void draw_six_indices(pawl_pass pass, pawl_pipeline cells, pawl_buffer indices) {
    start(pass, cells);
    pawl_bind_indices(pass, indices, 0, PAWL_INDEX_16);
    assert_ok(pawl_draw_indexed(pass, 6, 1, 0, 0, 0));
}

TEST(indexed_draw_that_fitted_once_is_checked_again) {
    const pawl_texture row = make_target(gpu, CELLS, 64, 1);
    const pawl_pipeline cells = make_cells(gpu);
    const pawl_buffer six = make_buffer(gpu, PAWL_BUFFER_INDEX, NULL, 12);
    const pawl_bundle empty = pawl_bundle_end(begin_bundle(.layout.colors[0] = CELLS));
    const char *rule = "draw.out-of-range";
    REFUSED_IN_RENDER(row, rule, draw_six_indices(pass, cells, six), pawl_draw_indexed(pass, 6, 1, 1, 0, 0));
    REFUSED_IN_RENDER(row, rule, draw_six_indices(pass, cells, six), pawl_draw_indexed(pass, 3, 1, UINT32_MAX, 0, 0));
    REFUSED_IN_RENDER(row, rule, draw_six_indices(pass, cells, six), pawl_draw_indexed(pass, 3, 1, 0, 0, UINT32_MAX));
    REFUSED_IN_RENDER(row, rule, draw_six_indices(pass, cells, six), pawl_bind_indices(pass, six, 0, PAWL_INDEX_32),
                      pawl_draw_indexed(pass, 6, 1, 0, 0, 0));
    REFUSED_IN_RENDER(row, "draw.block-size", draw_six_indices(pass, cells, six), pawl_set_uniforms(pass, 1, "abc", 4),
                      pawl_draw_indexed(pass, 6, 1, 0, 0, 0));
    REFUSED_IN_RENDER(row, "bind.no-pipeline", draw_six_indices(pass, cells, six), pawl_draw_bundle(pass, empty),
                      pawl_draw_indexed(pass, 6, 1, 0, 0, 0));
}

TEST(long_run_of_draws_matches_a_model_in_a_pass_and_in_a_bundle) {
    const pawl_texture row = make_target(gpu, CELLS, 64, 1);
    const pawl_pipeline cells = make_cells(gpu);
    const uint16_t indices[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    for (int bundled = 0; bundled < 2; bundled++) {
        struct cell model[64] = {0};
        uint64_t seed = 1;
        const pawl_frame frame = pawl_frame_begin(gpu);
        const pawl_pass drawing = begin_drawing(frame, row);
        const pawl_pass pass = bundled ? begin_bundle(.layout.colors[0] = CELLS) : drawing;
        pawl_bind_pipeline(pass, cells);
        pawl_set_indices(pass, indices, sizeof indices, PAWL_INDEX_16);
        for (uint32_t i = 0, cell = 0, tag = 0; i < 600; i++) {
            /* Later draws reach fewer cells, so that some of the early ones stay in sight. */
            if (i % 5 != 4) place(pass, cell = random_below(&seed, 59 - i / 11), tag = i);
            const uint32_t triangle = random_below(&seed, 4), first = random_below(&seed, 3),
                           count = random_below(&seed, 4);
            if (i / 50 % 2) pawl_draw_indexed(pass, 3, count, triangle * 3, 0, first);
            else pawl_draw(pass, 3, count, triangle * 3, first);
            for (uint32_t n = first; n < first + count; n++) model[cell + n] = (struct cell){tag, triangle, n, 1};
        }
        if (bundled) pawl_draw_bundle(drawing, pawl_bundle_end(pass));
        pawl_pass_end(drawing);
        assert_submits(frame);
        assert_region(pawl_whole(row, 0), model, sizeof model);
    }
}

TEST(run_of_draws_shows_each_its_own_texture) {
    enum { COUNT = 48 };
    const pawl_texture target = make_target(gpu, RGBA8, COUNT, 1);
    const pawl_pipeline shower = make_shower(gpu, &(pawl_pipeline_desc){.colors[0] = {RGBA8, PAWL_BLEND_ADD}});
    uint32_t expected[COUNT] = {0};
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_drawing(frame, target);
    pawl_bind_pipeline(pass, shower);
    for (uint32_t i = 0; i < COUNT; i++) {
        const uint32_t color = (1 + i % 3) << i % 4 * 8, left = i / 16 * 16;
        if (i == left) pawl_set_scissor(pass, (pawl_rect){(int32_t)left, 0, COUNT, 1});
        pawl_bind_texture(pass, 2, make_solid(gpu, 1, 1, color), NO_SAMPLER);
        pawl_draw(pass, 3, 1, 0, 0);
        for (uint32_t x = left; x < COUNT; x++) expected[x] += color;
    }
    pawl_pass_end(pass);
    assert_submits(frame);
    assert_region(pawl_whole(target, 0), expected, sizeof expected);
}

TEST(indirect_draw_uses_what_a_dispatch_wrote) {
    const pawl_texture row = make_target(gpu, CELLS, 64, 1);
    const pawl_pipeline cells = make_cells(gpu), stepper = make_stepper(gpu);
    const pawl_buffer args =
        make_buffer(gpu, PAWL_BUFFER_INDIRECT | PAWL_BUFFER_STORAGE, &(pawl_draw_args){1, 0, 6, 0}, 16);
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COMPUTE(pass, frame, NULL) {
        run_on(pass, stepper, args, 2);
    }
    const pawl_pass pass = begin_drawing(frame, row);
    start(pass, cells);
    pawl_draw_indirect(pass, args, 0, 1);
    pawl_pass_end(pass);
    assert_submits(frame);
    assert_cells(row, {9, 2, 0, 1});
}

TEST(indirect_call_makes_several_draws_in_order) {
    need_limit(gpu, PAWL_LIMIT_MAX_INDIRECT_DRAWS, 2);
    const pawl_texture row = make_target(gpu, CELLS, 64, 1);
    const pawl_draw_args plain[] = {{3, 9, 0, 0}, {3, 2, 3, 0}, {3, 1, 6, 0}};
    const pawl_draw_indexed_args indexed[] = {{3, 2, 0, 30, 0}, {3, 1, 1, -3, 0}};
    const pawl_buffer plain_args = make_buffer(gpu, PAWL_BUFFER_INDIRECT, plain, sizeof plain);
    const pawl_buffer indexed_args = make_buffer(gpu, PAWL_BUFFER_INDIRECT, indexed, sizeof indexed);
    IN_RENDER(row, start(pass, make_cells(gpu)), pawl_draw_indirect(pass, plain_args, 0, 0),
              pawl_draw_indirect(pass, plain_args, 16, 2), place(pass, 10, 8),
              pawl_set_indices(pass, (uint32_t[]){12, 13, 14, 12}, 16, PAWL_INDEX_32),
              pawl_draw_indexed_indirect(pass, indexed_args, 0, 2));
    assert_cells(row, {9, 2, 0, 1}, {9, 1, 1, 1}, [10] = {8, 3, 0, 1}, {8, 14, 1, 1});
}

TEST(indirect_draw_has_a_first_instance) {
    need_features(gpu, PAWL_FEATURE_INDIRECT_FIRST_INSTANCE);
    const pawl_texture row = make_target(gpu, CELLS, 64, 1);
    const pawl_buffer args = make_buffer(gpu, PAWL_BUFFER_INDIRECT, &(pawl_draw_args){3, 1, 0, 5}, 16);
    IN_RENDER(row, start(pass, make_cells(gpu)), pawl_draw_indirect(pass, args, 0, 1));
    assert_cells(row, [5] = {9, 0, 5, 1});
}

TEST(indirect_arguments_are_checked) {
    const pawl_texture row = make_target(gpu, CELLS, 64, 1);
    const pawl_pipeline cells = make_cells(gpu), stepper = make_stepper(gpu);
    const pawl_buffer args = make_buffer(gpu, PAWL_BUFFER_INDIRECT | PAWL_BUFFER_STORAGE, NULL, 32);
    REFUSED_IN_RENDER(row, "buffer.out-of-range", start(pass, cells), pawl_draw_indirect(pass, args, 4, 2));
    REFUSED_IN_RENDER(row, "buffer.out-of-range", start(pass, cells),
                      pawl_draw_indirect(pass, args, UINT64_MAX - 3, 1));
    REFUSED_IN_RENDER(row, "buffer.alignment", start(pass, cells), pawl_draw_indirect(pass, args, 2, 1));
    REFUSED_IN_RENDER(row, "buffer.usage", start(pass, cells), pawl_draw_indirect(pass, new_buffer(.size = 16), 0, 1));
    REFUSED_IN_RENDER(row, "draw.missing-indices", start(pass, cells), pawl_draw_indexed_indirect(pass, args, 0, 1));
    REFUSED_IN_COMPUTE("buffer.out-of-range", run_on(pass, stepper, make_word(gpu, 0), 1),
                       pawl_dispatch_indirect(pass, args, 24));
    REFUSED_IN_COMPUTE("pass.conflict", run_on(pass, stepper, args, 1), pawl_dispatch_indirect(pass, args, 0));
}
