/* Buffers that share memory show nothing of each other, and the memory goes back. */
#include "modes.h"

#include "next.comp.h"
#include "peek.comp.h"

enum { COUNT = 64 };

TEST_IN_EACH_MODE(nothing_shows_past_the_end_of_a_buffer) {
    need_software(gpu);
    const pawl_buffer_usage usage = PAWL_BUFFER_UNIFORM | PAWL_BUFFER_STORAGE;
    pawl_buffer buffers[COUNT];
    for (size_t i = 0; i < COUNT; i++) buffers[i] = make_buffer(gpu, usage, memset(scratch(256), 0xee, 256), 256);
    finish(pawl_frame_begin(gpu));
    for (size_t i = 0; i < COUNT; i += 2) pawl_buffer_destroy(buffers[i]);
    finish(pawl_frame_begin(gpu));

    enum { SIZES = COUNT / 2 };
    uint32_t expected[1 + SIZES] = {SIZES};
    for (size_t i = 1; i <= SIZES; i++) expected[i] = 0x01010101;
    pawl_buffer seen = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, sizeof expected);
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = pawl_compute_begin(frame, NULL);
    pawl_bind_pipeline(pass, make_compute(gpu, &peek_comp));
    pawl_bind_buffer(pass, 2, seen, 0, PAWL_WHOLE);
    for (size_t size = 16; size < 16 + SIZES; size++) {
        pawl_buffer tenant = make_buffer(gpu, usage, memset(scratch(size), 1, size), size);
        pawl_bind_buffer(pass, 0, tenant, 0, PAWL_WHOLE);
        pawl_bind_buffer(pass, 1, tenant, 0, PAWL_WHOLE);
        pawl_dispatch(pass, 1, 1, 1);
    }
    pawl_pass_end(pass);
    finish(frame);
    assert_buffer(seen, expected, sizeof expected);
}

/* Some of every size that is shared, made and destroyed in no order. */
TEST_IN_EACH_MODE(buffers_keep_their_own_bytes) {
    pawl_buffer buffers[COUNT] = {0};
    uint64_t seed = 1, seeds[COUNT];
    size_t sizes[COUNT];
    for (size_t round = 0; round < (size_t)6 * COUNT; round++) {
        const size_t i = round < COUNT ? round : random_below(&seed, COUNT);
        pawl_buffer_destroy(buffers[i]);
        seeds[i] = round;
        sizes[i] = ((size_t)128 << random_below(&seed, 11)) - 1;
        sizes[i] += random_below(&seed, 3);
        buffers[i] = make_buffer(gpu, 0, random_bytes(seeds[i], sizes[i]), sizes[i]);
        if (round % 16 == 0) finish(pawl_frame_begin(gpu));
        if (round % 80 == 0) pawl_device_trim(gpu);
    }
    for (size_t i = 0; i < COUNT; i++) assert_buffer(buffers[i], random_bytes(seeds[i], sizes[i]), sizes[i]);
}

FRESH_TEST(an_idle_device_holds_no_memory_and_empty_blocks_go_back) {
    enum { MANY = 2000, BYTES = 60000 };
    assert_int_equal(pawl_device_stats(gpu).reserved_bytes, 0);
    pawl_buffer *buffers = scratch(MANY * sizeof *buffers);
    for (size_t i = 0; i < MANY; i++) buffers[i] = make_buffer(gpu, PAWL_BUFFER_VERTEX, NULL, BYTES);
    const uint64_t full = pawl_device_stats(gpu).reserved_bytes;
    assert_int_in_range(full, (uint64_t)MANY * BYTES, (uint64_t)2 * MANY * BYTES);
    for (size_t i = 0; i < MANY; i++) pawl_buffer_destroy(buffers[i]);
    assert_int_equal(pawl_device_stats(gpu).reserved_bytes, full);
    pawl_device_trim(gpu);
    assert_true(pawl_device_stats(gpu).reserved_bytes < full / 4);
}

PLAIN_TEST(descriptor_sets_are_reused_when_every_frame_binds_new_buffers) {
    gpu = pawl_device_create(&(pawl_device_desc){.allocator = counted_heap()});
    pawl_pipeline next = make_compute(gpu, &next_comp);
    const uint64_t step = pawl_device_limit(gpu, PAWL_LIMIT_MIN_STORAGE_ALIGNMENT);
    enum { FRAMES = 60, DISPATCHES = 20 };
    pawl_buffer words[2];
    for (size_t i = 0; i < 2; i++)
        words[i] = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, step * (FRAMES * DISPATCHES + 1));
    size_t requests = 0;
    for (uint64_t n = 0, i = 0; n < FRAMES; n++) {
        if (n == 20) requests = heap_requests();
        pawl_frame frame = pawl_frame_begin(gpu);
        pawl_pass pass = pawl_compute_begin(frame, NULL);
        pawl_bind_pipeline(pass, next);
        for (; i < (n + 1) * DISPATCHES; i++) {
            pawl_bind_buffer(pass, 0, words[i % 2], i * step, 4);
            pawl_bind_buffer(pass, 1, words[1 - i % 2], (i + 1) * step, 4);
            pawl_dispatch(pass, 1, 1, 1);
        }
        pawl_pass_end(pass);
        finish(frame);
    }
    requests = heap_requests() - requests;
    const uint32_t last = read_word(words[0], (uint32_t)(step / 4 * FRAMES * DISPATCHES));
    pawl_device_destroy(gpu);
    assert_int_equal(last, FRAMES * DISPATCHES);
    assert_int_equal(requests, 0);
}
