#include "util/map.h"

#include "counted_heap.h"

enum { ITEMS = 300, KEYS = 100 };

static uint32_t count_entries(const struct map *map, uint64_t key, const void *pointer) {
    uint32_t count = 0;
    MAP_MATCHES(entry, map, key) count += entry->pointer == pointer;
    return count;
}

static void it_holds_what_was_added_and_not_removed(void **state) {
    struct map map = {0};
    bool is_held[ITEMS] = {0};
    uint64_t keys[KEYS] = {0};
    for (uint64_t i = 1; i < KEYS; i++) keys[i] = hash_bytes(0, &i, sizeof i);
    for (uint32_t step = 0; step < 3000; step++) {
        const size_t item = (size_t)(hash_bytes(1, &step, sizeof step) % ITEMS);
        assert_true(map_reserve(*state, &map, 1));
        if (is_held[item]) map_remove(&map, keys[item % KEYS], &is_held[item]);
        else map_add(&map, (struct map_entry){keys[item % KEYS], .pointer = &is_held[item]});
        is_held[item] = !is_held[item];
        size_t held = 0;
        for (size_t i = 0; i < ITEMS; held += is_held[i++])
            assert_int_equal(count_entries(&map, keys[i % KEYS], &is_held[i]), is_held[i]);
        assert_int_equal(map.count, held);
    }
    map_free(*state, &map);
}

static void room_that_is_refused_changes_nothing(void **state) {
    struct counted_heap *counted = *state;
    struct map map = {0};
    assert_null(map_find(&map, 7, NULL));
    assert_true(map_reserve(*state, &map, 1));
    map_add(&map, (struct map_entry){7, .pointer = &map});
    assert_false(map_reserve(*state, &map, SIZE_MAX));
    counted->allowed = counted->requests;
    assert_false(map_reserve(*state, &map, 1000));
    assert_int_equal(count_entries(&map, 7, &map), 1);
    map_free(*state, &map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        COUNTED_TEST(it_holds_what_was_added_and_not_removed),
        COUNTED_TEST(room_that_is_refused_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
