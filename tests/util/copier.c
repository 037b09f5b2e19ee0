#include "util/copier.h"

#include "counted_heap.h"

enum { SIZE = 4 << 20, UNTOUCHED = 0xee, MAX_COPIES = 64 };

static unsigned char source[SIZE], actual[SIZE], expected[SIZE];

static size_t random_below(size_t limit) {
    static uint64_t seed = 1;
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(seed >> 33) % limit;
}

static int fill_source(void **state) {
    (void)state;
    for (size_t i = 0; i < SIZE; i++) source[i] = (unsigned char)random_below(UNTOUCHED);
    return 0;
}

/* Also checks that no byte between or around the rows is written. */
static void check_copies(struct crew *copier, const struct row_copy *copies, size_t count) {
    memset(actual, UNTOUCHED, SIZE);
    memset(expected, UNTOUCHED, SIZE);
    for (const struct row_copy *copy = copies; copy != copies + count; copy++)
        for (size_t row = 0; row < copy->rows; row++)
            memcpy(expected + ((unsigned char *)copy->to - actual) + row * copy->to_pitch,
                   (const char *)copy->from + row * copy->from_pitch, copy->row_size);
    copier_rows(copier, copies, count);
    assert_true(memcmp(actual, expected, SIZE) == 0);
}

/* Any alignment, rows from empty to long, packed or not, within `room` bytes from `start`. */
static struct row_copy random_copy(size_t start, size_t room) {
    size_t row_size = random_below((size_t)1 << random_below(16)), shift = random_below(64);
    size_t to_pitch = row_size + random_below(2) * random_below(200);
    size_t from_pitch = row_size + random_below(2) * random_below(200);
    size_t most_rows = (room - shift) / (MAX(to_pitch, from_pitch) + 1);
    size_t rows = random_below(8) ? MIN(most_rows, 2000) : 0;
    return (struct row_copy){.to = actual + start + shift,
                             .from = source + random_below(SIZE - rows * from_pitch),
                             .row_size = row_size,
                             .rows = rows,
                             .to_pitch = to_pitch,
                             .from_pitch = from_pitch};
}

static void rows_of_any_shape_arrive(void **state) {
    struct counted_heap *counted = *state;
    const uint32_t threads[] = {0, 1, 3, 8, UINT32_MAX};
    for (size_t i = 0; i < COUNT(threads); i++) {
        struct crew *copier = crew_create(&counted->heap, threads[i], "copy");
        for (int round = 0; round < 24; round++) {
            struct row_copy copies[MAX_COPIES];
            size_t count = random_below((size_t)MAX_COPIES >> random_below(5));
            for (size_t j = 0; j < count; j++) copies[j] = random_copy(j * (SIZE / count), SIZE / count);
            check_copies(copier, copies, count);
        }
        crew_destroy(copier);
    }
}

static void parts_arrive_however_large_their_whole(void **state) {
    struct counted_heap *counted = *state;
    struct crew *copier = crew_create(&counted->heap, 1, "copy");
    memset(actual, UNTOUCHED, SIZE);
    size_t done = 0;
    for (size_t size; (size = random_below((size_t)1 << random_below(20))) < SIZE - done; done += size) {
        copier_append(copier, actual + done, source + done, size, done + size);
        assert_int_equal(actual[done + size], UNTOUCHED);
    }
    assert_true(memcmp(actual, source, done) == 0);
    crew_destroy(copier);
}

/* With no pause between copies, workers are still leaving one as the next begins. */
static void copies_in_quick_succession_keep_their_order(void **state) {
    struct counted_heap *counted = *state;
    struct crew *copier = crew_create(&counted->heap, 4, "copy");
    for (int round = 0; round < 50; round++) {
        size_t size = random_below(SIZE / 2), offset = random_below(SIZE / 2), shift = random_below(64);
        copier_bytes(copier, expected + shift, source + offset, size);
        copier_bytes(copier, actual, expected + shift, size);
        assert_true(memcmp(actual, source + offset, size) == 0);
    }
    copier_bytes(copier, NULL, NULL, 0);
    crew_destroy(copier);
}

static size_t blocks_taken_by_copy(struct counted_heap *counted, uint32_t threads, size_t size) {
    struct crew *copier = crew_create(&counted->heap, threads, "copy");
    size_t before = counted->requests;
    copier_bytes(copier, actual, source, size);
    crew_destroy(copier);
    return counted->requests - before;
}

static void threads_start_only_when_wanted_and_needed(void **state) {
    assert_int_equal(blocks_taken_by_copy(*state, 1, SIZE), 0);
    assert_int_equal(blocks_taken_by_copy(*state, 8, 300 * KIB), 0);
    assert_int_not_equal(blocks_taken_by_copy(*state, 2, SIZE), 0);
}

static void copy_completes_when_threads_cannot_be_had(void **state) {
    struct counted_heap *counted = *state;
    for (counted->allowed = 0; counted->allowed < 7; counted->allowed++) {
        counted->requests = 0;
        struct crew *copier = crew_create(&counted->heap, 4, "copy");
        assert_int_equal(copier != NULL, counted->allowed >= 2);
        if (copier) check_copies(copier, &(struct row_copy){actual, source, SIZE, 1, 0, 0}, 1);
        crew_destroy(copier);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        COUNTED_TEST(rows_of_any_shape_arrive),
        COUNTED_TEST(parts_arrive_however_large_their_whole),
        COUNTED_TEST(copies_in_quick_succession_keep_their_order),
        COUNTED_TEST(threads_start_only_when_wanted_and_needed),
        COUNTED_TEST(copy_completes_when_threads_cannot_be_had),
    };
    return cmocka_run_group_tests(tests, fill_source, NULL);
}
