/* There is a barrier for each hazard and no more. That none is missing, the validation layer sees to. */
#include "modes.h"

#include "next.comp.h"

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
