/* There is a barrier for each hazard and no more. That none is missing, the validation layer sees to. */
#include "modes.h"

#include "next.comp.h"
#include "next_texel.comp.h"

enum { STEPS = 20 };

/* Buffers of one word that have been written, and waited for. */
static void make_words(pawl_device gpu, pawl_buffer *words, size_t count) {
    for (size_t i = 0; i < count; i++) words[i] = make_buffer(gpu, PAWL_BUFFER_STORAGE, &(uint32_t){100}, 4);
    finish(pawl_frame_begin(gpu));
}

/* Dispatch i reads word i, or word 0, and writes word i + `distance`. Returns the barriers that they took. */
static uint64_t dispatch_all(pawl_device gpu, size_t distance, bool chained) {
    pawl_buffer words[2 * STEPS];
    make_words(gpu, words, LENGTH(words));
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = pawl_compute_begin(frame, NULL);
    pawl_bind_pipeline(pass, make_compute(gpu, &next_comp));
    for (size_t i = 0; i < STEPS; i++) {
        pawl_bind_buffer(pass, 0, words[chained ? i : 0], 0, PAWL_WHOLE);
        pawl_bind_buffer(pass, 1, words[i + distance], 0, PAWL_WHOLE);
        pawl_dispatch(pass, 1, 1, 1);
    }
    pawl_pass_end(pass);
    const uint64_t barriers = finish_counted(gpu, frame).barriers;
    assert_int_equal(read_word(words[STEPS - 1 + distance], 0), 100 + (chained ? STEPS / distance : 1));
    return barriers;
}

TEST_IN_EACH_MODE(independent_dispatches_get_no_barrier) { assert_int_equal(dispatch_all(gpu, 1, false), 0); }
TEST_IN_EACH_MODE(a_chain_gets_one_between_links) { assert_int_equal(dispatch_all(gpu, 1, true), STEPS - 1); }
TEST_IN_EACH_MODE(interleaved_chains_share_theirs) { assert_int_equal(dispatch_all(gpu, 4, true), STEPS / 4 - 1); }

/* ---- Parts of one resource ---- */

enum { CELL = 256, CELLS = 200 };

/* Ranges of cells. A dispatch reads the first word of one, and writes that of the other. */
struct move {
    uint32_t from, from_count, to, to_count;
};

/* Checks every word against the moves done one by one, and returns the barriers that they took. */
static uint64_t move_all(pawl_device gpu, const struct move *moves, size_t count, bool in_one_pass) {
    uint32_t (*cells)[CELL / 4] = random_bytes(count, (size_t)CELLS * CELL);
    const pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_STORAGE, cells, (size_t)CELLS * CELL);
    const pawl_pipeline next = make_compute(gpu, &next_comp);
    finish(pawl_frame_begin(gpu));
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = pawl_compute_begin(frame, NULL);
    for (const struct move *m = moves; m != moves + count; m++) {
        if (!in_one_pass) {
            pawl_pass_end(pass);
            pass = pawl_compute_begin(frame, NULL);
        }
        pawl_bind_pipeline(pass, next);
        pawl_bind_buffer(pass, 0, buffer, (uint64_t)m->from * CELL, (uint64_t)m->from_count * CELL);
        pawl_bind_buffer(pass, 1, buffer, (uint64_t)m->to * CELL, (uint64_t)m->to_count * CELL);
        pawl_dispatch(pass, 1, 1, 1);
        cells[m->to][0] = cells[m->from][0] + 1;
    }
    pawl_pass_end(pass);
    const uint64_t barriers = finish_counted(gpu, frame).barriers;
    assert_buffer(buffer, cells, (size_t)CELLS * CELL);
    return barriers;
}

TEST_IN_EACH_MODE(dispatches_on_separate_ranges_get_no_barrier) {
    struct move moves[CELLS - 1];
    for (uint32_t i = 0; i < LENGTH(moves); i++) moves[i] = (struct move){0, 1, 1 + i * 37 % (CELLS - 1), 1};
    assert_int_equal(move_all(gpu, moves, LENGTH(moves), true), 0);
    assert_int_equal(move_all(gpu, moves, LENGTH(moves), false), 0);
}

TEST_IN_EACH_MODE(ranges_that_overlap_get_one) {
    const struct move first = {10, 5, 20, 7};
    const struct {
        struct move second;
        uint64_t barriers;
    } cases[] = {
        {{8, 12, 27, 3}, 0}, {{27, 1, 15, 5}, 0}, {{0, 1, 9, 1}, 0},         /* they touch, or share what is read */
        {{26, 1, 0, 1}, 1},  {{5, 16, 0, 1}, 1},  {{1, CELLS - 1, 0, 1}, 1}, /* a read after the write */
        {{0, 1, 14, 1}, 1},  {{0, 1, 5, 6}, 1},                              /* a write after the read */
        {{0, 1, 23, 1}, 1},  {{0, 1, 26, 9}, 1},                             /* and after the write */
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_int_equal(move_all(gpu, (struct move[]){first, cases[i].second}, 2, true), cases[i].barriers);
}

static bool overlap(uint32_t a, uint32_t a_count, uint32_t b, uint32_t b_count) {
    return a < b + b_count && b < a + a_count;
}

static bool depends(const struct move *a, const struct move *b) {
    return overlap(a->to, a->to_count, b->to, b->to_count) || overlap(a->to, a->to_count, b->from, b->from_count) ||
           overlap(a->from, a->from_count, b->to, b->to_count);
}

PLAIN_TEST(random_ranges_get_a_barrier_just_where_one_depends_on_another_since_the_last) {
    struct move moves[400];
    uint64_t seed = 1, needed = 0;
    for (size_t i = 0, first = 0; i < LENGTH(moves); i++) {
        struct move *m = &moves[i];
        do {
            m->from_count = 1 + random_below(&seed, 6);
            m->from = random_below(&seed, CELLS + 1 - m->from_count);
            m->to_count = 1 + random_below(&seed, 6);
            m->to = random_below(&seed, CELLS + 1 - m->to_count);
        } while (overlap(m->from, m->from_count, m->to, m->to_count));
        for (size_t j = first; j < i; j++) {
            if (!depends(m, &moves[j])) continue;
            needed++;
            first = i;
            break;
        }
    }
    assert_int_equal(move_all(device_in(PAWL_FAST_PATHS_AUTO), moves, LENGTH(moves), true), needed);
}

/* It is long enough that the record of the parts fills up, and starts again. */
PLAIN_TEST(a_long_chain_through_ranges_keeps_every_barrier) {
    enum { LINKS = 6000 };
    struct move *moves = scratch(LINKS * sizeof *moves);
    for (uint32_t i = 0; i < LINKS; i++) moves[i] = (struct move){i % 2 * 101, 27, (i + 1) % 2 * 101, 27};
    assert_int_equal(move_all(device_in(PAWL_FAST_PATHS_AUTO), moves, LINKS, true), LINKS - 1);
}

/* Dispatch i reads image i, or image 0, and writes image i + 1, of a texture with two levels of three layers. */
static uint64_t dispatch_on_images(pawl_device gpu, bool chained) {
    enum { LAYERS = 3, IMAGES = 2 * LAYERS };
    const uint32_t zeros[(4 + 1) * LAYERS] = {0};
    const pawl_texture texture =
        pawl_texture_create(gpu, &(pawl_texture_desc){.kind = PAWL_TEXTURE_2D_ARRAY,
                                                      .format = PAWL_FORMAT_R32_UINT,
                                                      .width = 2,
                                                      .height = 2,
                                                      .depth = LAYERS,
                                                      .levels = 2,
                                                      .usage = PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_STORAGE,
                                                      .data = zeros,
                                                      .data_size = sizeof zeros});
    pawl_texture images[IMAGES];
    for (uint32_t i = 0; i < IMAGES; i++)
        images[i] =
            pawl_texture_view(texture, &(pawl_view_desc){.level = i / LAYERS, .levels = 1, .layer = i % LAYERS});
    assert_int_equal(read_pixel(images[0], 0, 0), 0); /* the first use has a barrier of its own */
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = pawl_compute_begin(frame, NULL);
    pawl_bind_pipeline(pass, make_compute(gpu, &next_texel_comp));
    for (uint32_t i = 0; i + 1 < IMAGES; i++) {
        pawl_bind_texture(pass, 0, images[chained ? i : 0], (pawl_sampler){0});
        pawl_bind_texture(pass, 1, images[i + 1], (pawl_sampler){0});
        pawl_dispatch(pass, 1, 1, 1);
    }
    pawl_pass_end(pass);
    const uint64_t barriers = finish_counted(gpu, frame).barriers;
    assert_int_equal(read_pixel(images[IMAGES - 1], 0, 0), chained ? IMAGES - 1 : 1);
    return barriers;
}

TEST_IN_EACH_MODE(levels_and_layers_are_separate_too) {
    assert_int_equal(dispatch_on_images(gpu, false), 0);
    assert_int_equal(dispatch_on_images(gpu, true), 4);
}

/* ---- Copies and targets ---- */

/* Each copy is a pass of its own, and a pair of indices: to, from. */
static uint64_t copy_all(pawl_device gpu, const uint8_t (*copies)[2], size_t count) {
    pawl_buffer words[4];
    make_words(gpu, words, LENGTH(words));
    pawl_frame frame = pawl_frame_begin(gpu);
    for (size_t i = 0; i < count; i++)
        PAWL_COPY(pass, frame, NULL) pawl_copy_buffer(pass, words[copies[i][0]], 0, words[copies[i][1]], 0, 4);
    return finish_counted(gpu, frame).barriers;
}

TEST_IN_EACH_MODE(copies_get_one_for_each_hazard) {
    assert_int_equal(copy_all(gpu, (const uint8_t[][2]){{1, 0}, {2, 0}, {3, 0}}, 3), 0);
    assert_int_equal(copy_all(gpu, (const uint8_t[][2]){{1, 0}, {2, 1}, {3, 1}}, 3), 1); /* reads after a write */
    assert_int_equal(copy_all(gpu, (const uint8_t[][2]){{1, 0}, {0, 2}}, 2), 1);         /* a write after a read */
    assert_int_equal(copy_all(gpu, (const uint8_t[][2]){{1, 0}, {1, 2}}, 2), 1);         /* and after a write */
}

TEST_IN_EACH_MODE(a_readback_adds_one_for_the_cpu) {
    pawl_buffer word;
    make_words(gpu, &word, 1);
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_ticket ticket = pawl_read_buffer(frame, word, 0, 4);
    assert_int_equal(finish_counted(gpu, frame).barriers, 1);
    pawl_ticket_cancel(ticket);
}

static uint64_t clear_all(pawl_device gpu, const pawl_texture *targets, size_t count) {
    pawl_frame frame = pawl_frame_begin(gpu);
    for (size_t i = 0; i < count; i++) pawl_pass_end(begin_drawing(frame, targets[i]));
    return finish_counted(gpu, frame).barriers;
}

TEST_IN_EACH_MODE(a_target_takes_its_layout_once) {
    pawl_texture targets[3] = {words_target(gpu), words_target(gpu)};
    targets[2] = targets[0];
    assert_int_equal(clear_all(gpu, targets, 2), 2);
    assert_int_equal(clear_all(gpu, targets, 2), 0);
    assert_int_equal(clear_all(gpu, targets, 3), 1);
}
