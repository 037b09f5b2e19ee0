/* The scan in one dispatch, on a GPU that sets workgroups aside for good. No driver here does that, so these run the
 * kit's kernel themselves, and take the first tiles' tickets as such workgroups would. */
#include "support/support.h"

#include "scan_chained.h"

enum { THREADS = 32, ITEMS = 4, TILE = THREADS * ITEMS, TILES = 45, COUNT = TILES * TILE, STALLED = 37 };

struct scan {
    pawl_device gpu;
    pawl_pipeline kernel;
    pawl_buffer input, output, state, total, spare;
};

static struct scan make_scan(pawl_device gpu) {
    need_features(gpu, PAWL_FEATURE_SUBGROUPS | PAWL_FEATURE_SUBGROUP_SIZE);
    need_limit(gpu, PAWL_LIMIT_MAX_STORAGE_BUFFERS, 6);
    const uint64_t most = pawl_device_limit(gpu, PAWL_LIMIT_MAX_SUBGROUP_SIZE);
    const uint32_t lanes = most < THREADS ? (uint32_t)most : THREADS;
    if (lanes < 8 || lanes < pawl_device_limit(gpu, PAWL_LIMIT_MIN_SUBGROUP_SIZE)) skip();
    const pawl_constant constants[] = {
        {0, THREADS}, {SCAN_CHAINED_CONSTANT_ITEMS, ITEMS}, {SCAN_CHAINED_CONSTANT_LANES, lanes}};
    const pawl_pipeline_desc kernel = {.compute = make_shader(gpu, &scan_chained),
                                       .constants = constants,
                                       .constant_count = LENGTH(constants),
                                       .subgroup_size = lanes};
    return (struct scan){gpu,
                         pawl_pipeline_create(gpu, &kernel),
                         make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, sizeof(uint32_t[COUNT])),
                         make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, sizeof(uint32_t[COUNT])),
                         make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, sizeof(uint32_t[1 + TILES][2])),
                         make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 4),
                         make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 4)};
}

static void run(const struct scan *s, const uint32_t *items, uint32_t tiles, uint32_t stalled, uint32_t times) {
    const uint32_t tickets = read_word(s->state, 0) + stalled;
    const scan_chained_job job = {.count = tiles * TILE, .groups = tiles};
    const pawl_frame frame = pawl_frame_begin(s->gpu);
    PAWL_COPY(pass, frame, NULL) {
        pawl_write_buffer(pass, s->state, 0, &tickets, sizeof tickets);
        pawl_write_buffer(pass, s->input, 0, items, sizeof(uint32_t[COUNT]));
        pawl_fill_buffer(pass, s->output, 0, PAWL_WHOLE, 0);
    }
    PAWL_COMPUTE(pass, frame, NULL) {
        pawl_bind_pipeline(pass, s->kernel);
        pawl_set_uniforms(pass, SCAN_CHAINED_SLOT_JOB, &job, sizeof job);
        pawl_set_uniforms(pass, SCAN_CHAINED_SLOT_LIMIT, &(scan_chained_limit){0}, sizeof(scan_chained_limit));
        pawl_bind_buffer(pass, SCAN_CHAINED_SLOT_ITEMS, s->input, 0, PAWL_WHOLE);
        pawl_bind_buffer(pass, SCAN_CHAINED_SLOT_QUADS, s->input, 0, PAWL_WHOLE);
        pawl_bind_buffer(pass, SCAN_CHAINED_SLOT_RESULT_QUADS, s->output, 0, PAWL_WHOLE);
        pawl_bind_buffer(pass, SCAN_CHAINED_SLOT_RESULTS, s->spare, 0, PAWL_WHOLE);
        pawl_bind_buffer(pass, SCAN_CHAINED_SLOT_STATE, s->state, 0, PAWL_WHOLE);
        pawl_bind_buffer(pass, SCAN_CHAINED_SLOT_TOTALS, s->total, 0, PAWL_WHOLE);
        while (times--) pawl_dispatch(pass, tiles - stalled, 1, 1);
    }
    finish(frame);
}

static void check_stalled_run(const struct scan *s) {
    const uint32_t *items = random_bytes(1, sizeof(uint32_t[COUNT]));
    run(s, items, TILES, STALLED, 1);
    uint32_t *expected = scratch(sizeof(uint32_t[COUNT])), sum = 0;
    for (uint32_t i = 0; i < COUNT; sum += items[i++])
        if (i >= STALLED * TILE) expected[i] = sum;
    assert_buffer(s->output, expected, sizeof(uint32_t[COUNT]));
    assert_int_equal(read_word(s->total, 0), sum);
}

TEST(scan_finishes_though_earlier_workgroups_never_do) {
    const struct scan s = make_scan(gpu);
    check_stalled_run(&s);
}

/* Runs are numbered in 12 bits. */
TEST(scan_takes_nothing_from_an_earlier_run) {
    const struct scan s = make_scan(gpu);
    const uint32_t *other = random_bytes(2, sizeof(uint32_t[COUNT]));
    run(&s, other, TILES, 0, 1);
    check_stalled_run(&s);
    run(&s, other, TILES, 0, 1);
    run(&s, other, 1, 0, 4095);
    check_stalled_run(&s);
}
