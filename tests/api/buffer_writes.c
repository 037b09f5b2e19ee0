/* Writes, fills and copies of buffers. */
#include "common.h"

enum { BUFFERS = 3, WORDS = 256 };

struct model {
    pawl_buffer buffers[BUFFERS];
    uint32_t words[BUFFERS][WORDS];
    uint64_t seed;
};

/* Does one thing to the buffers and the same to the model. Most are small writes, which come in runs that overlap. */
static void random_command(struct model *m, pawl_pass pass) {
    const uint32_t kind = random_below(&m->seed, 12), count = 1 + random_below(&m->seed, kind % 2 ? 6 : 90);
    const uint32_t to = kind > 4 ? 0 : random_below(&m->seed, BUFFERS), at = random_below(&m->seed, WORDS - count + 1);
    uint32_t *words = m->words[to] + at;
    if (kind == 0) {
        const uint32_t word = random_below(&m->seed, 2) ? random_next(&m->seed) : 0;
        for (uint32_t i = 0; i < count; i++) words[i] = word;
        pawl_fill_buffer(pass, m->buffers[to], at * 4, count * 4, word);
    } else if (kind < 3) {
        const uint32_t from = random_below(&m->seed, BUFFERS), start = random_below(&m->seed, WORDS - count + 1);
        if (from == to && start < at + count && at < start + count) return;
        memcpy(words, m->words[from] + start, count * 4);
        pawl_copy_buffer(pass, m->buffers[to], at * 4, m->buffers[from], start * 4, count * 4);
    } else {
        for (uint32_t i = 0; i < count; i++) words[i] = random_next(&m->seed);
        pawl_write_buffer(pass, m->buffers[to], at * 4, words, count * 4);
    }
}

TEST(overlapping_writes_copies_and_dispatches_match_a_model) {
    const pawl_pipeline stepper = make_stepper(gpu);
    for (uint64_t seed = 1; seed <= 8; seed++) {
        struct model m = {.seed = seed};
        for (size_t i = 0; i < BUFFERS; i++) m.buffers[i] = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, WORDS * 4);
        for (int frames = 0; frames < 3; frames++) {
            const pawl_frame frame = pawl_frame_begin(gpu);
            for (uint32_t passes = 0; passes < BUFFERS; passes++) {
                PAWL_COPY(pass, frame, NULL) {
                    for (uint32_t i = random_below(&m.seed, (uint32_t)seed * 20); i > 0; i--) random_command(&m, pass);
                }
                const uint32_t count = random_below(&m.seed, WORDS);
                PAWL_COMPUTE(pass, frame, NULL) {
                    run_on(pass, stepper, m.buffers[passes], count);
                }
                for (uint32_t i = 0; i < count; i++) m.words[passes][i] = m.words[passes][i] * 3 + 1;
            }
            assert_submits(frame);
        }
        for (size_t i = 0; i < BUFFERS; i++) assert_buffer(m.buffers[i], m.words[i], WORDS * 4);
    }
}

TEST(thousands_of_small_writes_keep_their_order) {
    enum { SIZE = 1 << 16 };
    const pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_VERTEX, NULL, SIZE);
    uint8_t *model = scratch(SIZE);
    const uint8_t *noise = random_bytes(1, SIZE);
    uint64_t seed = 2;
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COPY(pass, frame, NULL) {
        for (uint32_t i = 0; i < 3000; i++) {
            const size_t size = 4 + 4 * random_below(&seed, 16), at = 4 * random_below(&seed, (SIZE - 64) / 4);
            memcpy(model + at, noise + i, size);
            pawl_write_buffer(pass, buffer, at, noise + i, size);
        }
    }
    assert_submits(frame);
    assert_buffer(buffer, model, SIZE);
}

TEST(large_write_takes_its_bytes_before_it_returns) {
    enum { SIZE = (9 << 20) + 5 };
    uint8_t *bytes = random_bytes(1, SIZE + 1);
    const pawl_buffer buffer = new_buffer(.size = SIZE);
    IN_COPY(pawl_write_buffer(pass, buffer, 0, bytes + 1, SIZE), memset(bytes, 0, SIZE + 1));
    assert_buffer(buffer, (uint8_t *)random_bytes(1, SIZE + 1) + 1, SIZE);
    pawl_buffer_destroy(buffer);
}

TEST(size_may_be_odd_where_it_reaches_the_end) {
    const pawl_buffer written = new_buffer(.size = 7), filled = new_buffer(.size = 7), copied = new_buffer(.size = 11);
    IN_COPY(pawl_write_buffer(pass, written, 4, "xyz", 3), pawl_fill_buffer(pass, filled, 0, PAWL_WHOLE, 0x64636261),
            pawl_copy_buffer(pass, copied, 4, filled, 0, PAWL_WHOLE));
    assert_buffer(written, "\0\0\0\0xyz", 7);
    assert_buffer(copied, "\0\0\0\0abcdabc", 11);
}

TEST(empty_writes_do_nothing) {
    const pawl_buffer buffer = make_word(gpu, 1), other = make_word(gpu, 2);
    IN_COPY(pawl_write_buffer(pass, buffer, 4, "", 0), pawl_fill_buffer(pass, buffer, 4, PAWL_WHOLE, 9),
            pawl_copy_buffer(pass, buffer, 0, other, 0, 0));
    assert_int_equal(read_word(buffer, 0), 1);
}

TEST(buffer_ranges_are_checked_without_overflow) {
    const pawl_buffer buffer = new_buffer(.label = "small", .size = 24), other = new_buffer(.size = 64);
    const uint8_t bytes[32] = {1};
    REFUSED_IN_COPY("buffer.out-of-range", pawl_write_buffer(pass, buffer, 12, bytes, 16));
    assert_mentions("pawl_write_buffer", "\"small\"", "12", "16", "24");
    REFUSED_IN_COPY("buffer.out-of-range", pawl_write_buffer(pass, buffer, UINT64_MAX - 3, bytes, 8));
    REFUSED_IN_COPY("buffer.out-of-range", pawl_write_buffer(pass, buffer, 8, bytes, SIZE_MAX - 3));
    REFUSED_IN_COPY("buffer.out-of-range", pawl_write_buffer(pass, buffer, 0, bytes, SIZE_MAX));
    REFUSED_IN_COPY("buffer.out-of-range", pawl_fill_buffer(pass, buffer, 28, PAWL_WHOLE, 0));
    REFUSED_IN_COPY("buffer.out-of-range", pawl_copy_buffer(pass, buffer, 0, other, 0, PAWL_WHOLE));
    REFUSED_IN_COPY("buffer.out-of-range", pawl_copy_buffer(pass, other, 0, buffer, 8, 20));
    REFUSED_IN_COPY("buffer.alignment", pawl_write_buffer(pass, buffer, 2, bytes, 4));
    REFUSED_IN_COPY("buffer.alignment", pawl_write_buffer(pass, buffer, 0, bytes, 3));
    REFUSED_IN_COPY("buffer.alignment", pawl_fill_buffer(pass, buffer, 0, 6, 0));
    REFUSED_IN_COPY("buffer.alignment", pawl_copy_buffer(pass, other, 0, buffer, 1, 4));
    REFUSED_IN_COPY("copy.overlap", pawl_copy_buffer(pass, buffer, 4, buffer, 8, 8));
    REFUSED_IN_COPY("copy.overlap", pawl_copy_buffer(pass, buffer, 8, buffer, 4, 8));
}
