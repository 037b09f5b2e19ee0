/* The results of the primitives, against the CPU's. */
#include "support/support.h"

#include <math.h>
#include <stdlib.h>

#define UNTOUCHED UINT32_C(0xdeadbeef)

/* Around a subgroup, a workgroup and the tiles of each kind, and then many tiles. */
static const uint32_t counts[] = {0, 1, 3, 4, 31, 33, 127, 129, 1023, 1024, 1920, 1921, 2047, 2048, 8192, 8195, 70001};
enum { MOST = 70001, HUGE_COUNT = (1 << 24) + 4099 };

static const pawl_item_type types[] = {PAWL_ITEM_UINT, PAWL_ITEM_INT, PAWL_ITEM_FLOAT};

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static double value_of(pawl_item_type type, uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return type == PAWL_ITEM_UINT ? (double)bits : type == PAWL_ITEM_INT ? (double)(int32_t)bits : (double)value;
}

/* There is one word more than `count`, which no run may change. */
static uint32_t *untouched_words(uint32_t count) {
    uint32_t *words = scratch((count + (size_t)1) * sizeof *words);
    for (uint32_t i = 0; i <= count; i++) words[i] = UNTOUCHED;
    return words;
}

/* Floats are small whole numbers, whose sums are exact in any order. */
static uint32_t *random_items(pawl_item_type type, uint32_t count) {
    uint64_t seed = count + 1;
    uint32_t *items = untouched_words(count);
    for (uint32_t i = 0; i < count; i++)
        items[i] = type == PAWL_ITEM_FLOAT ? bits_of((float)random_below(&seed, 201) - 100) : random_next(&seed);
    return items;
}

static pawl_operand upload(pawl_device gpu, const uint32_t *words, uint32_t count) {
    return (pawl_operand){.buffer = make_buffer(gpu, PAWL_BUFFER_STORAGE, words, (count + (size_t)1) * sizeof *words)};
}

static void assert_words(pawl_operand actual, const uint32_t *expected, uint32_t count) {
    assert_buffer(actual.buffer, expected, (count + (size_t)1) * sizeof *expected);
}

static pawl_primitive make(pawl_device gpu, pawl_primitive_desc desc) {
    const bool has_five = desc.kind == PAWL_PRIMITIVE_COMPACT || desc.kind == PAWL_PRIMITIVE_SORT_PAIRS;
    need_limit(gpu, PAWL_LIMIT_MAX_STORAGE_BUFFERS, has_five ? 5 : 4);
    if (!desc.capacity) desc.capacity = MOST;
    const pawl_primitive primitive = pawl_primitive_create(gpu, &desc);
    assert_made(primitive);
    return primitive;
}

/* The items that a run takes. If `bound` is more, their count comes from a buffer and `bound` is the run's. */
struct extent {
    uint32_t count, bound;
};

static void run(pawl_primitive primitive, struct extent e, pawl_run_desc desc) {
    const pawl_device gpu = pawl_handle_device(primitive.id);
    desc.count = e.bound;
    if (e.bound > e.count) {
        desc.count_from = upload(gpu, (const uint32_t[]){UNTOUCHED, e.count}, 1);
        desc.count_from.offset = 4;
    }
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COMPUTE(pass, frame, NULL) {
        pawl_primitive_run(pass, primitive, &desc);
    }
    finish(frame);
}

/* ---- Each kind on the CPU ---- */

typedef void checker(pawl_device gpu, pawl_primitive primitive, pawl_primitive_desc desc, struct extent e);

static uint32_t combine(pawl_primitive_desc desc, uint32_t a, uint32_t b) {
    if (desc.op == PAWL_OP_SUM && desc.type != PAWL_ITEM_FLOAT) return a + b;
    const double x = value_of(desc.type, a), y = value_of(desc.type, b);
    return desc.op == PAWL_OP_SUM ? bits_of((float)(x + y)) : (x < y) == (desc.op == PAWL_OP_MIN) ? a : b;
}

static void check_reduce_or_scan(pawl_device gpu, pawl_primitive primitive, pawl_primitive_desc desc, struct extent e) {
    const uint32_t identities[][3] = {
        {0, UINT32_MAX, 0}, {0, INT32_MAX, (uint32_t)INT32_MIN}, {0, bits_of(INFINITY), bits_of(-INFINITY)}};
    const bool scans = desc.kind != PAWL_PRIMITIVE_REDUCE;
    uint32_t *items = random_items(desc.type, e.bound), *expected = untouched_words(scans ? e.bound : 0);
    pawl_run_desc operands = {.input = upload(gpu, items, e.bound), .total = upload(gpu, untouched_words(2), 2)};
    operands.total.offset = 4;
    if (scans) operands.output = upload(gpu, expected, e.bound);
    run(primitive, e, operands);

    uint32_t total = identities[desc.type][desc.op];
    for (uint32_t i = 0; i < e.count; i++) {
        const uint32_t before = total;
        total = combine(desc, total, items[i]);
        if (scans) expected[i] = desc.kind == PAWL_PRIMITIVE_INCLUSIVE_SCAN ? total : before;
    }
    assert_words(operands.total, (const uint32_t[]){UNTOUCHED, total, UNTOUCHED}, 2);
    if (scans) assert_words(operands.output, expected, e.bound);
}

/* An odd count takes items, and an even one indices. */
static void check_compact(pawl_device gpu, pawl_primitive primitive, pawl_primitive_desc desc, struct extent e) {
    uint32_t *items = random_items(desc.type, e.bound), *flags = untouched_words(e.bound);
    uint32_t *expected = untouched_words(e.bound), kept = 0;
    for (uint32_t i = 0; i < e.bound; i++) flags[i] = i / 5000 % 3 == 1 || items[i] % 3 ? items[i] : 0;
    const pawl_run_desc operands = {.input = e.count % 2 ? upload(gpu, items, e.bound) : (pawl_operand){.offset = 0},
                                    .flags = upload(gpu, flags, e.bound),
                                    .output = upload(gpu, expected, e.bound),
                                    .total = upload(gpu, untouched_words(1), 1)};
    run(primitive, e, operands);
    for (uint32_t i = 0; i < e.count; i++)
        if (flags[i]) expected[kept++] = e.count % 2 ? items[i] : i;
    assert_words(operands.output, expected, e.bound);
    assert_int_equal(read_word(operands.total.buffer, 0), kept);
}

/* Some items lie on each side of the bins, and an odd count has more bins than shared memory holds. */
static void check_histogram(pawl_device gpu, pawl_primitive primitive, pawl_primitive_desc desc, struct extent e) {
    const uint32_t bins = e.count % 2 ? 5000 : 7;
    const double lower = desc.type == PAWL_ITEM_UINT ? 1e9 : desc.type == PAWL_ITEM_INT ? -1e9 : -60.5;
    const double width = desc.type != PAWL_ITEM_FLOAT ? (uint32_t)(2e9 / bins) : e.count % 2 ? 1.0 / 32 : 16;
    uint32_t *items = random_items(desc.type, e.bound), *expected = untouched_words(bins);
    if (e.count > 2) items[0] = bits_of(NAN), items[1] = bits_of(INFINITY), items[2] = bits_of(-INFINITY);
    const pawl_run_desc operands = {.input = upload(gpu, items, e.bound),
                                    .output = upload(gpu, expected, bins),
                                    .bins = bins,
                                    .lower = lower,
                                    .width = width};
    run(primitive, e, operands);
    memset(expected, 0, bins * sizeof *expected);
    for (uint32_t i = 0; i < e.count; i++) {
        const double place = (value_of(desc.type, items[i]) - lower) / width;
        if (place >= 0 && place < bins) expected[(uint32_t)place]++;
    }
    assert_words(operands.output, expected, bins);
}

/* A key's place among all of its type. */
static int64_t rank_of(pawl_primitive_desc desc, uint32_t key) {
    const int64_t magnitude = key & INT32_MAX;
    const int64_t rank = desc.type == PAWL_ITEM_UINT  ? (int64_t)key
                         : desc.type == PAWL_ITEM_INT ? (int32_t)key
                         : key >> 31                  ? -1 - magnitude
                                                      : magnitude;
    return desc.descending ? -rank : rank;
}

/* Any bits, and many that are equal, among them each type's first and last. */
static uint32_t *random_keys(uint32_t count) {
    const uint32_t common[] = {0, 1, INT32_MAX, (uint32_t)INT32_MIN, UINT32_MAX, bits_of(INFINITY), bits_of(-1), 256};
    uint32_t *keys = random_items(PAWL_ITEM_UINT, count);
    for (uint32_t i = 0; i < count; i++)
        if (keys[i] % 3 == 0) keys[i] = common[keys[i] >> 29];
    return keys;
}

/* The values are the keys' indices, so only the stable order has them rise among equal keys. An odd count sorts in
 * place. */
static void check_sort_pairs(pawl_device gpu, pawl_primitive primitive, pawl_primitive_desc desc, struct extent e) {
    uint32_t *keys = random_keys(e.bound), *indices = untouched_words(e.bound), *sorted = untouched_words(e.bound);
    for (uint32_t i = 0; i < e.count; i++) indices[i] = i;
    pawl_run_desc operands = {.input = upload(gpu, keys, e.bound), .values = upload(gpu, indices, e.bound)};
    const bool in_place = e.count % 2;
    if (!in_place)
        operands.output = upload(gpu, sorted, e.bound), operands.output_values = upload(gpu, sorted, e.bound);
    run(primitive, e, operands);
    if (!in_place) assert_words(operands.input, keys, e.bound), assert_words(operands.values, indices, e.bound);

    const size_t size = (e.bound + (size_t)1) * sizeof *keys;
    read_buffer((in_place ? operands.input : operands.output).buffer, 0, sorted, size);
    read_buffer((in_place ? operands.values : operands.output_values).buffer, 0, indices, size);
    for (uint32_t i = 0; i <= e.bound; i++) {
        bool is_right = indices[i] == UNTOUCHED && sorted[i] == (in_place ? keys[i] : UNTOUCHED);
        if (i < e.count) {
            const int64_t rise = i ? rank_of(desc, sorted[i]) - rank_of(desc, sorted[i - 1]) : 1;
            is_right = indices[i] < e.count && keys[indices[i]] == sorted[i] &&
                       (rise > 0 || (rise == 0 && indices[i] > indices[i - 1]));
        }
        if (!is_right) fail_msg("pair %u of %u is %#x, %u", i, e.count, sorted[i], indices[i]);
    }
}

static int compare_words(const void *a, const void *b) {
    const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

static void check_sort(pawl_device gpu, pawl_primitive primitive, pawl_primitive_desc desc, struct extent e) {
    (void)desc;
    uint32_t *keys = random_keys(e.bound);
    const pawl_run_desc operands = {.input = upload(gpu, keys, e.bound)};
    run(primitive, e, operands);
    qsort(keys, e.count, sizeof *keys, compare_words);
    assert_words(operands.input, keys, e.bound);
}

/* ---- Tests ---- */

static void check_at_all_counts(pawl_device gpu, checker *check, pawl_primitive_desc desc) {
    const pawl_primitive primitive = make(gpu, desc);
    for (size_t i = 0; i < LENGTH(counts); i++) check(gpu, primitive, desc, (struct extent){counts[i], counts[i]});
    const uint32_t from_buffer[] = {0, 1, 2049, 30000, MOST - 2};
    for (size_t i = 0; i < LENGTH(from_buffer); i++) check(gpu, primitive, desc, (struct extent){from_buffer[i], MOST});
}

static void check_at(pawl_device gpu, checker *check, pawl_primitive_desc desc, uint32_t count) {
    desc.capacity = count ? count : 1;
    const pawl_primitive primitive = make(gpu, desc);
    check(gpu, primitive, desc, (struct extent){count, count});
    pawl_primitive_destroy(primitive);
}

#define KIND(name, ...) ((pawl_primitive_desc){.kind = PAWL_PRIMITIVE_##name, __VA_ARGS__})

TEST(reduce_matches_the_cpu) { check_at_all_counts(gpu, check_reduce_or_scan, KIND(REDUCE, )); }
TEST(scan_matches_the_cpu) { check_at_all_counts(gpu, check_reduce_or_scan, KIND(EXCLUSIVE_SCAN, )); }
TEST(compaction_matches_the_cpu) { check_at_all_counts(gpu, check_compact, KIND(COMPACT, )); }
TEST(sort_of_keys_matches_the_cpu) { check_at_all_counts(gpu, check_sort, KIND(SORT, )); }
TEST(sort_of_pairs_is_stable) { check_at_all_counts(gpu, check_sort_pairs, KIND(SORT_PAIRS, )); }

TEST(histogram_matches_the_cpu) {
    for (size_t i = 0; i < LENGTH(types); i++)
        check_at_all_counts(gpu, check_histogram, KIND(HISTOGRAM, .type = types[i]));
}

/* The three kinds take turns, so that each meets every type and every op. */
TEST(reduce_and_scans_take_every_type_and_op) {
    for (unsigned i = 0; i < 9; i++) {
        const pawl_primitive_desc desc = {
            .kind = (pawl_primitive_kind)((i + i / 3) % 3), .type = types[i % 3], .op = (pawl_item_op)(i / 3)};
        const pawl_primitive primitive = make(gpu, desc);
        check_reduce_or_scan(gpu, primitive, desc, (struct extent){0, 0});
        check_reduce_or_scan(gpu, primitive, desc, (struct extent){20011, 20011});
    }
}

TEST(sort_orders_signed_keys_and_descends) {
    check_at(gpu, check_sort_pairs, KIND(SORT_PAIRS, .type = PAWL_ITEM_INT), 5001);
    check_at(gpu, check_sort_pairs, KIND(SORT_PAIRS, .type = PAWL_ITEM_FLOAT), 5001);
    check_at(gpu, check_sort_pairs, KIND(SORT_PAIRS, .type = PAWL_ITEM_FLOAT, .descending = true), 5001);
}

TEST(count_from_a_buffer_is_clamped_to_the_given_one) {
    const pawl_operand counters = upload(gpu, (const uint32_t[]){UINT32_MAX, 0}, 1);
    const pawl_run_desc operands = {
        .count_from = counters, .input = upload(gpu, (const uint32_t[]){1, 2, 4, 8}, 3), .total = counters};
    run(make(gpu, KIND(REDUCE, )), (struct extent){3, 3}, operands);
    assert_int_equal(read_word(counters.buffer, 0), 7);
}

/* These hold hundreds of megabytes, which each frees with its device. */
#ifndef __EMSCRIPTEN__
FRESH_TEST(reduce_passes_2_to_the_24) { check_at(gpu, check_reduce_or_scan, KIND(REDUCE, ), HUGE_COUNT); }
FRESH_TEST(scan_passes_2_to_the_24) { check_at(gpu, check_reduce_or_scan, KIND(INCLUSIVE_SCAN, ), HUGE_COUNT); }
FRESH_TEST(compaction_passes_2_to_the_24) { check_at(gpu, check_compact, KIND(COMPACT, ), HUGE_COUNT + 1); }
FRESH_TEST(histogram_passes_2_to_the_24) { check_at(gpu, check_histogram, KIND(HISTOGRAM, ), HUGE_COUNT); }
FRESH_TEST(sort_passes_2_to_the_24) { check_at(gpu, check_sort_pairs, KIND(SORT_PAIRS, ), HUGE_COUNT); }

/* With tiles of about 2,048 items, the dispatches are sized for three in each group, and the count leaves two. */
FRESH_TEST(count_from_a_buffer_shortens_groups_of_several_tiles) {
    const struct extent e = {(1 << 21) + 4099, (1 << 22) + 5};
    const pawl_primitive_desc scan = KIND(EXCLUSIVE_SCAN, .capacity = e.bound);
    const pawl_primitive_desc sort = KIND(SORT_PAIRS, .type = PAWL_ITEM_INT, .capacity = e.bound, .descending = true);
    check_reduce_or_scan(gpu, make(gpu, scan), scan, e);
    check_sort_pairs(gpu, make(gpu, sort), sort, e);
}
#endif
