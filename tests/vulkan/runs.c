/* Merged draws read the very values that plain ones do, and the statistics say what ended each run. */
#include "modes.h"

#include "attribute.frag.h"
#include "attribute.vert.h"
#include "attribute_int_vert.h"
#include "attribute_uint_vert.h"
#include "cover.vert.h"
#include "draw_id.vert.h"
#include "stored.vert.h"
#include "tinted.frag.h"
#include "word.vert.h"

enum { COLUMNS = 16 };

/* ---- Attributes ---- */

static const pawl_shader_desc *shader_for(pawl_vertex_format f) {
    static const struct {
        pawl_vertex_format first, last;
        const pawl_shader_desc *shader;
    } integers[] = {{PAWL_VERTEX_UINT, PAWL_VERTEX_UINT4, &attribute_uint_vert},
                    {PAWL_VERTEX_UINT8, PAWL_VERTEX_UINT8X4, &attribute_uint_vert},
                    {PAWL_VERTEX_UINT16, PAWL_VERTEX_UINT16X4, &attribute_uint_vert},
                    {PAWL_VERTEX_SINT, PAWL_VERTEX_SINT4, &attribute_int_vert},
                    {PAWL_VERTEX_SINT8, PAWL_VERTEX_SINT8X4, &attribute_int_vert},
                    {PAWL_VERTEX_SINT16, PAWL_VERTEX_SINT16X4, &attribute_int_vert}};
    for (size_t i = 0; i < LENGTH(integers); i++)
        if (f >= integers[i].first && f <= integers[i].last) return integers[i].shader;
    return &attribute_vert;
}

/* One that is smaller than a word lies at the end of one. */
static uint32_t offset_for(pawl_vertex_format f) {
    switch (f) {
    case PAWL_VERTEX_UNORM8:
    case PAWL_VERTEX_SINT8: return 3;
    case PAWL_VERTEX_HALF:
    case PAWL_VERTEX_SNORM8X2:
    case PAWL_VERTEX_UINT16: return 2;
    default: return 4;
    }
}

/* Each column has a mesh of its own. With `mixes`, the widths of their indices differ too. */
static pawl_stats show_attributes(pawl_device gpu, pawl_vertex_format format, bool mixes, void *shown) {
    enum { STRIDE = 20, VERTICES = 3 };
    const pawl_pipeline pipeline = make_pipeline(gpu, shader_for(format), &attribute_frag,
                                                 &(pawl_pipeline_desc){.attributes[0] = {format, 0, offset_for(format)},
                                                                       .buffers[0].stride = STRIDE,
                                                                       .colors[0].format = PAWL_FORMAT_RGBA32_UINT,
                                                                       .topology = PAWL_POINTS});
    const pawl_buffer indices[] = {[PAWL_INDEX_16] = make_buffer(gpu, PAWL_BUFFER_INDEX, (uint16_t[]){1, 3, 2, 1}, 8),
                                   [PAWL_INDEX_32] = make_buffer(gpu, PAWL_BUFFER_INDEX, (uint32_t[]){3, 2, 1, 2}, 16)};
    const pawl_texture target = make_target(gpu, PAWL_FORMAT_RGBA32_UINT, COLUMNS, 1);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_drawing(frame, target);
    pawl_bind_pipeline(pass, pipeline);
    for (uint32_t column = 0; column < COLUMNS; column++) {
        uint8_t bytes[STRIDE * VERTICES];
        memcpy(bytes, random_bytes(column + 1, sizeof bytes), sizeof bytes);
        /* No float is then infinite or not a number, whose bits a GPU need not keep. */
        for (size_t i = 1; format <= PAWL_VERTEX_HALF4 && i < sizeof bytes; i += 2) bytes[i] &= 0xbf;
        const pawl_index_type type = mixes && column % 3 ? PAWL_INDEX_32 : PAWL_INDEX_16;
        pawl_bind_vertices(pass, 0, make_buffer(gpu, PAWL_BUFFER_VERTEX, bytes, sizeof bytes), 0);
        pawl_bind_indices(pass, indices[type], 0, type);
        pawl_set_uniforms(pass, 0, &column, sizeof column);
        pawl_draw_indexed(pass, 1, 1, column % 4, -1, 0);
    }
    pawl_pass_end(pass);
    const pawl_stats stats = finish_counted(gpu, frame);
    read_texture(target, shown, sizeof(uint32_t[COLUMNS][4]));
    return stats;
}

PLAIN_TEST(meshes_merge_in_every_format_with_the_same_bits) {
    for (pawl_vertex_format format = PAWL_VERTEX_FLOAT; format < PAWL_VERTEX_FORMAT_COUNT; format++) {
        uint32_t plain[COLUMNS][4], merged[COLUMNS][4];
        const bool mixes = format % 2;
        show_attributes(device_in(PAWL_FAST_PATHS_OFF), format, mixes, plain);
        const pawl_stats stats = show_attributes(device_in(PAWL_FAST_PATHS_FORCED), format, mixes, merged);
        assert_int_equal(stats.merged_draws, COLUMNS);
        assert_int_equal(stats.draw_calls, 1);
        assert_memory_not_equal(plain[0], plain[1], sizeof plain[0]);
        assert_memory_equal(plain, merged, sizeof plain);
    }
}

/* ---- Storage buffers ---- */

enum { HEAD = 100, ITEM_BYTES = 12 };

/* Column i has 1 + i % 4 items and `extra` bytes in its range, of a buffer that goes on with other words. */
static pawl_stats show_items(pawl_device gpu, const uint32_t *indices, uint32_t extra, uint32_t *shown) {
    const uint32_t words[] = {HEAD, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0, 4, 0, 0, 5, 0};
    const pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_STORAGE, words, sizeof words);
    const pawl_texture target = words_target(gpu);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_drawing(frame, target);
    pawl_bind_pipeline(pass, words_pipeline(gpu, &stored_vert));
    for (uint32_t column = 0; column < COLUMNS; column++) {
        pawl_bind_buffer(pass, 1, buffer, 0, sizeof *words + (1 + column % 4) * ITEM_BYTES + extra);
        pawl_set_uniforms(pass, 0, (uint32_t[]){column, indices[column]}, 8);
        pawl_draw(pass, 1, 1, 0, 0);
    }
    pawl_pass_end(pass);
    const pawl_stats stats = finish_counted(gpu, frame);
    read_texture(target, shown, COLUMNS * sizeof *shown);
    return stats;
}

PLAIN_TEST(a_merged_draw_reads_zeros_past_its_range_of_a_storage_buffer) {
    const uint32_t indices[COLUMNS] = {0, 1, 2, 3, 1, 2, 3, 4, 0, 0, 1, 2, 21, 1 << 20, 1u << 31, UINT32_MAX};
    uint32_t shown[COLUMNS];
    assert_int_equal(show_items(device_in(PAWL_FAST_PATHS_FORCED), indices, 0, shown).merged_draws, COLUMNS);
    for (uint32_t column = 0; column < COLUMNS; column++) {
        const uint32_t length = 1 + column % 4;
        assert_int_equal(shown[column], (indices[column] < length ? indices[column] + 1 : 0) + HEAD + 1000 * length);
    }
}

PLAIN_TEST(a_range_that_cuts_through_an_element_stays_apart) {
    const uint32_t indices[COLUMNS] = {0};
    uint32_t shown[COLUMNS];
    const pawl_stats stats = show_items(device_in(PAWL_FAST_PATHS_FORCED), indices, 8, shown);
    assert_int_equal(stats.run_breaks[PAWL_BREAK_BUFFER], COLUMNS - 1); /* the last is a run by itself */
    assert_int_equal(shown[0], 1 + HEAD + 1000);
}

/* ---- Statistics ---- */

enum { RUNS = 4, RUN_DRAWS = 10, DRAWS = RUNS * RUN_DRAWS };

/* Draws runs with something between them that should count as the cause. */
static pawl_stats draw_runs(pawl_device gpu, pawl_pipeline pipeline, pawl_run_break cause) {
    enum { LARGE = 17000 };
    const pawl_buffer words = make_buffer(gpu, PAWL_BUFFER_VERTEX | PAWL_BUFFER_INDEX, NULL, LARGE * sizeof(uint32_t));
    const pawl_pipeline other = cause == PAWL_BREAK_PIPELINE ? words_pipeline(gpu, &word_vert) : pipeline;
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_drawing(frame, words_target(gpu));
    pawl_bind_indices(pass, words, 0, PAWL_INDEX_32);
    for (uint32_t i = 0; i < DRAWS; i++) {
        const uint32_t run = i / RUN_DRAWS;
        if (i % RUN_DRAWS == 0) {
            pawl_bind_pipeline(pass, run % 2 ? other : pipeline);
            pawl_bind_vertices(pass, 0, words, 0);
            if (cause == PAWL_BREAK_STATE) pawl_set_stencil_reference(pass, (uint8_t)(run + 1));
        }
        pawl_set_uniforms(pass, 0, &i, sizeof i);
        if (cause == PAWL_BREAK_DRAW_KIND && run % 2) pawl_draw_indexed(pass, 1, 1, 0, 0, 0);
        else pawl_draw(pass, cause == PAWL_BREAK_LARGE_DRAW ? LARGE : 1, 1, 0, 0);
    }
    pawl_pass_end(pass);
    const pawl_stats stats = finish_counted(gpu, frame);
    uint64_t breaks = 0;
    for (size_t i = 0; i < LENGTH(stats.run_breaks); i++) breaks += stats.run_breaks[i];
    assert_int_equal(breaks, stats.draw_calls);
    return stats;
}

PLAIN_TEST(each_run_counts_for_what_ended_it) {
    gpu = device_in(PAWL_FAST_PATHS_FORCED);
    const pawl_pipeline pipeline = words_pipeline(gpu, &word_vert);
    const pawl_run_break causes[] = {PAWL_BREAK_PIPELINE, PAWL_BREAK_STATE, PAWL_BREAK_DRAW_KIND};
    for (size_t i = 0; i < LENGTH(causes); i++) {
        const pawl_stats stats = draw_runs(gpu, pipeline, causes[i]);
        assert_int_equal(stats.merged_draws, DRAWS);
        assert_int_equal(stats.run_breaks[causes[i]], RUNS - 1);
        assert_int_equal(stats.run_breaks[PAWL_BREAK_END], 1);
    }
}

PLAIN_TEST(each_draw_that_stays_apart_counts_for_what_kept_it_so) {
    const struct {
        pawl_fast_paths mode;
        const pawl_shader_desc *shader;
        pawl_run_break cause;
    } cases[] = {{PAWL_FAST_PATHS_OFF, &word_vert, PAWL_BREAK_OFF},
                 {PAWL_FAST_PATHS_FORCED, &draw_id_vert, PAWL_BREAK_SHADER},
                 {PAWL_FAST_PATHS_AUTO, &word_vert, PAWL_BREAK_LARGE_DRAW}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        gpu = device_in(cases[i].mode);
        const pawl_stats stats = draw_runs(gpu, words_pipeline(gpu, cases[i].shader), cases[i].cause);
        assert_int_equal(stats.merged_draws, 0);
        assert_int_equal(stats.run_breaks[cases[i].cause], DRAWS);
    }
}

PLAIN_TEST(draws_stay_apart_while_their_variant_compiles) {
    gpu = device_in(PAWL_FAST_PATHS_AUTO);
    assert_true(draw_runs(gpu, words_pipeline(gpu, &word_vert), PAWL_BREAK_END).run_breaks[PAWL_BREAK_COMPILING]);
}

static pawl_stats tint_pixel(pawl_device gpu, pawl_pipeline pipeline, pawl_texture target) {
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_drawing(frame, target);
    pawl_bind_pipeline(pass, pipeline);
    pawl_set_scissor(pass, (pawl_rect){0, 0, 1, 1});
    for (uint32_t i = 0; i < DRAWS; i++) {
        pawl_set_uniforms(pass, 1, (float[4]){(float)i / 255, 0, 0, 0}, sizeof(float[4]));
        pawl_draw(pass, 3, 1, 0, 0);
    }
    pawl_pass_end(pass);
    return finish_counted(gpu, frame);
}

PLAIN_TEST(by_default_fragment_blocks_merge_only_among_many_draws_for_the_pixels) {
    gpu = device_in(PAWL_FAST_PATHS_AUTO);
    const pawl_pipeline pipeline = make_pipeline(gpu, &cover_vert, &tinted_frag, NULL);
    const pawl_texture small = make_target(gpu, PAWL_FORMAT_RGBA8_UNORM, 1, 1);
    pawl_stats stats;
    do stats = tint_pixel(gpu, pipeline, small);
    while (stats.run_breaks[PAWL_BREAK_COMPILING]);
    assert_int_equal(stats.merged_draws, DRAWS);
    assert_texture_is(small, DRAWS - 1);
    stats = tint_pixel(gpu, pipeline, make_target(gpu, PAWL_FORMAT_RGBA8_UNORM, 512, 512));
    assert_int_equal(stats.run_breaks[PAWL_BREAK_BUFFER], DRAWS);
}
