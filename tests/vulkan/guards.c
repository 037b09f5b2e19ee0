/* Indirect arguments that are out of range do no harm. */
#include "modes.h"

#include "count.comp.h"
#include "next.comp.h"
#include "word.vert.h"

TEST_IN_EACH_MODE(a_dispatch_past_the_limit_runs_nothing) {
    need_software(gpu);
    const uint32_t over = (uint32_t)pawl_device_limit(gpu, PAWL_LIMIT_MAX_WORKGROUPS) + 1;
    const uint32_t counts[][3] = {{over, 1, 1}, {1, 1, 1}, {1, over, 1}, {2, 1, 2}, {1, 1, over}};
    pawl_buffer arguments = make_buffer(gpu, PAWL_BUFFER_INDIRECT, counts, sizeof counts), results[LENGTH(counts)];
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = pawl_compute_begin(frame, NULL);
    pawl_bind_pipeline(pass, make_compute(gpu, &next_comp));
    pawl_bind_buffer(pass, 0, make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 4), 0, PAWL_WHOLE);
    for (size_t i = 0; i < LENGTH(counts); i++) {
        results[i] = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 4);
        pawl_bind_buffer(pass, 1, results[i], 0, PAWL_WHOLE);
        pawl_dispatch_indirect(pass, arguments, i * sizeof *counts);
    }
    pawl_pass_end(pass);
    finish(frame);
    for (size_t i = 0; i < LENGTH(counts); i++) assert_int_equal(read_word(results[i], 0), i % 2);
}

/* The index buffers around the bound one name the vertex that must not show. */
TEST_IN_EACH_MODE(indirect_draws_read_no_other_indices) {
    need_software(gpu);
    const uint32_t vertices[] = {0, 7, 8, 0xeeee}, own[] = {1, 2};
    uint32_t others[64];
    for (size_t i = 0; i < LENGTH(others); i++) others[i] = 3;
    make_buffer(gpu, PAWL_BUFFER_INDEX, others, sizeof others);
    pawl_buffer indices = make_buffer(gpu, PAWL_BUFFER_INDEX, own, sizeof own);
    make_buffer(gpu, PAWL_BUFFER_INDEX, others, sizeof others);
    const pawl_draw_indexed_args draws[] = {
        {1, 1, 0, 0, 0}, {1, 1, 0, 1, 1}, {1, 1, 2, 0, 2}, {1, 1, 64, 0, 3}, {100, 1, 2, 0, 4}};
    pawl_buffer arguments = make_buffer(gpu, PAWL_BUFFER_INDIRECT, draws, sizeof draws);
    pawl_texture target = words_target(gpu);
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = begin_drawing(frame, target);
    pawl_bind_pipeline(pass, words_pipeline(gpu, &word_vert));
    pawl_set_vertices(pass, 0, vertices, sizeof vertices);
    pawl_bind_indices(pass, indices, 0, PAWL_INDEX_32);
    pawl_set_uniforms(pass, 0, &(uint32_t){0}, 4);
    pawl_draw_indexed_indirect(pass, arguments, 0, LENGTH(draws));
    pawl_set_uniforms(pass, 0, &(uint32_t){8}, 4);
    pawl_draw_indexed_indirect(pass, arguments, sizeof *draws, 2);
    pawl_pass_end(pass);
    finish(frame);
    const uint32_t expected[16] = {[0] = 7, [1] = 8, [9] = 8};
    assert_region(pawl_whole(target, 0), expected, sizeof expected);
}

static pawl_buffer dispatch_counted(pawl_device gpu, pawl_pass pass, pawl_buffer arguments, uint64_t offset) {
    pawl_buffer total = make_buffer(gpu, PAWL_BUFFER_STORAGE, &(uint32_t){0}, 4);
    pawl_bind_buffer(pass, 0, total, 0, PAWL_WHOLE);
    pawl_dispatch_indirect(pass, arguments, offset);
    return total;
}

/* Offsets that repeat, overlap, are packed, spread, far apart and falling, in two buffers. */
TEST_IN_EACH_MODE(the_dispatches_of_a_pass_are_guarded_together) {
    const uint32_t starts[] = {0, 0, 0, 1, 2, 5, 8, 11, 75, 139, 900, 600, 3, 3, 7, 4, 4, 70, 71, 72, 73, 74, 9, 1021};
    uint32_t words[2][1024];
    uint64_t seed = 1;
    pawl_buffer arguments[2], totals[2 * LENGTH(starts)];
    for (size_t i = 0; i < 2; i++) {
        for (size_t j = 0; j < 1024; j++) words[i][j] = 1 + random_below(&seed, 5);
        arguments[i] = make_buffer(gpu, PAWL_BUFFER_INDIRECT, words[i], sizeof words[i]);
    }
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = pawl_compute_begin(frame, NULL);
    pawl_bind_pipeline(pass, make_compute(gpu, &count_comp));
    for (size_t i = 0; i < LENGTH(totals); i++)
        totals[i] = dispatch_counted(gpu, pass, arguments[i / 23 % 2], 4 * (uint64_t)starts[i % LENGTH(starts)]);
    pawl_pass_end(pass);
    finish(pawl_frame_begin(gpu)); /* the first contents */
    assert_int_in_range(finish_counted(gpu, frame).barriers, 1, 3);
    for (size_t i = 0; i < LENGTH(totals); i++) {
        const uint32_t *counts = &words[i / 23 % 2][starts[i % LENGTH(starts)]];
        assert_int_equal(read_word(totals[i], 0), counts[0] * counts[1] * counts[2]);
    }
}

TEST_IN_EACH_MODE(arguments_that_the_pass_writes_are_guarded_when_they_are_used) {
    pawl_buffer fixed = make_buffer(gpu, PAWL_BUFFER_INDIRECT, (uint32_t[]){2, 1, 1, 5, 1, 1}, 24);
    pawl_buffer growing = make_buffer(gpu, PAWL_BUFFER_INDIRECT | PAWL_BUFFER_STORAGE, (uint32_t[]){1, 1, 1}, 12);
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = pawl_compute_begin(frame, NULL);
    pawl_bind_pipeline(pass, make_compute(gpu, &count_comp));
    pawl_buffer before = dispatch_counted(gpu, pass, growing, 0);
    pawl_bind_buffer(pass, 0, growing, 0, PAWL_WHOLE);
    pawl_dispatch_indirect(pass, fixed, 0);
    pawl_buffer after = dispatch_counted(gpu, pass, growing, 0), last = dispatch_counted(gpu, pass, fixed, 12);
    pawl_pass_end(pass);
    finish(frame);
    assert_int_equal(read_word(before, 0), 1);
    assert_int_equal(read_word(after, 0), 3);
    assert_int_equal(read_word(last, 0), 5);
}
