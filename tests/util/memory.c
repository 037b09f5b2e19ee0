#include "counted_heap.h"

static void blocks_are_zeroed_on_either_heap(void **state) {
    struct counted_heap *counted = *state;
    const pawl_allocator heaps[] = {counted->heap, {0}};
    const char zeros[300] = {0};
    for (size_t i = 0; i < COUNT(heaps); i++) {
        void *block = mem_alloc(&heaps[i], 100, 3), *empty = mem_alloc(&heaps[i], 0, 3);
        void *copy = mem_copy(&heaps[i], "pawl", 5), *empty_copy = mem_copy(&heaps[i], NULL, 0);
        assert_memory_equal(block, zeros, sizeof zeros);
        assert_string_equal(copy, "pawl");
        assert_non_null(empty);
        assert_non_null(empty_copy);
        void *all[] = {block, empty, copy, empty_copy, NULL};
        for (size_t j = 0; j < COUNT(all); j++) mem_free(&heaps[i], all[j]);
    }
}

static void sizes_that_overflow_never_reach_the_heap(void **state) {
    struct counted_heap *counted = *state;
    VEC(uint64_t) numbers = {0};
    struct arena arena = {0};
    assert_null(mem_alloc(&counted->heap, SIZE_MAX / 2 + 2, 2));
    assert_false(vec_reserve(&counted->heap, &numbers, SIZE_MAX / 8 + 2));
    assert_null(arena_alloc(&counted->heap, &arena, SIZE_MAX));
    assert_null(arena_alloc(&counted->heap, &arena, PTRDIFF_MAX));
    assert_int_equal(counted->requests, 0);
}

static void array_doubles_and_survives_running_out(void **state) {
    struct counted_heap *counted = *state;
    counted->allowed = 8;
    VEC(size_t) numbers = {0};
    for (size_t *next; (next = vec_push(&counted->heap, &numbers));) *next = numbers.count;
    assert_true(numbers.count >= 1024);
    assert_int_equal(numbers.count, numbers.capacity);
    size_t seen = 0;
    VEC_EACH(number, numbers) assert_int_equal(*number, ++seen);
    assert_int_equal(seen, numbers.count);
    vec_free(&counted->heap, &numbers);
}

static void fill_and_check(const pawl_allocator *heap, struct arena *arena) {
    unsigned char *blocks[250];
    for (size_t i = 0; i < COUNT(blocks); i++) {
        blocks[i] = arena_alloc(heap, arena, i * i);
        assert_non_null(blocks[i]);
        assert_int_equal((uintptr_t)blocks[i] % 8, 0);
        memset(blocks[i], (int)i, i * i);
    }
    for (size_t i = 1; i < COUNT(blocks); i++) assert_true(blocks[i][0] == i && blocks[i][i * i - 1] == i);
}

static void steady_arena_stops_allocating(void **state) {
    struct counted_heap *counted = *state;
    struct arena arena = {0};
    for (int round = 0; round < 5; round++) {
        if (round == 2) counted->allowed = 0;
        arena_reset(&counted->heap, &arena);
        fill_and_check(&counted->heap, &arena);
    }
    assert_null(arena_alloc(&counted->heap, &arena, 64 * MIB));
    assert_non_null(arena_alloc(&counted->heap, &arena, 8));
    arena_free(&counted->heap, &arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        COUNTED_TEST(blocks_are_zeroed_on_either_heap),
        COUNTED_TEST(sizes_that_overflow_never_reach_the_heap),
        COUNTED_TEST(array_doubles_and_survives_running_out),
        COUNTED_TEST(steady_arena_stops_allocating),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
