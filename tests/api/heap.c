/* What a device asks of the heap and of staging. */
#include "common.h"

static pawl_device counted_device(void) { return new_device(.allocator = counted_heap(), .frames_in_flight = 2); }

struct scene {
    pawl_buffer numbers;
    pawl_texture layer, target;
    pawl_pipeline stepper, painter, shower;
    pawl_ring ring;
};

static void play(pawl_device gpu, const struct scene *scene) {
    static const uint32_t pixels[16 * 16];
    static const pawl_rect damage[] = {{0, 0, 4, 4}, {8, 8, 3, 5}};
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COPY(pass, frame, "upload") {
        for (uint64_t i = 0; i < 16; i++) pawl_write_buffer(pass, scene->numbers, i * 16, pixels, 8);
        pawl_write_damage(pass, scene->layer, packed(pixels, sizeof pixels), damage, LENGTH(damage));
    }
    PAWL_COMPUTE(pass, frame, "animate") {
        run_on(pass, scene->stepper, scene->numbers, 4);
    }
    PAWL_GROUP(frame, "scene") {
        const pawl_pass pass = begin_drawing(frame, scene->target);
        for (uint32_t i = 0; i < 50; i++) paint(pass, scene->painter, i);
        show(pass, scene->shower, scene->layer);
        pawl_pass_end(pass);
    }
    pawl_ticket ticket;
    assert_ok(pawl_ring_acquire(scene->ring, PAWL_FOREVER, &ticket));
    pawl_ticket_copy_buffer(ticket, frame, scene->numbers, 0, 4);
    assert_submits(frame);
    assert_int_equal(ticket_word(ticket), 1);
}

static void assert_steady(pawl_fast_paths mode) {
    const pawl_device gpu = new_device(.allocator = counted_heap(), .fast_paths = mode);
    const struct scene scene = {make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 256),
                                make_solid(gpu, 16, 16, RED),
                                make_target(gpu, RGBA8, 16, 16),
                                make_stepper(gpu),
                                make_painter(gpu, NULL),
                                make_shower(gpu, NULL),
                                new_ring(.size = 4)};
    assert_ok(pawl_device_save_cache(gpu)); /* so that no compile allocates meanwhile */
    for (int i = 0; i < 10; i++) play(gpu, &scene);
    const size_t before = heap_requests();
    assert_true(before > 0);
    for (int i = 0; i < 50; i++) play(gpu, &scene);
    assert_int_equal(heap_requests(), before);
    pawl_device_destroy(gpu);
    assert_int_equal(heap_live_blocks(), 0);
}

/* Left to choose, a device builds its fast paths in the background, and no count of frames says when that is over. */
PLAIN_TEST(steady_frame_allocates_nothing) {
    assert_steady(PAWL_FAST_PATHS_FORCED);
    assert_steady(PAWL_FAST_PATHS_OFF);
}

/* A driver may keep buffers and images 128 KiB apart, but images need not keep so far from each other. */
FRESH_TEST(small_textures_lie_side_by_side) {
    for (int i = 0; i < 500; i++) assert_true(new_texture(.width = 1, .height = 1).id);
    assert_true(pawl_device_stats(gpu).reserved_bytes < (uint64_t)500 * (128 << 10));
}

PLAIN_TEST(streaming_without_waiting_keeps_memory_flat_and_trim_returns_it) {
    enum { SIZE = 5 << 20, FRAMES = 200 };
    gpu = counted_device();
    const pawl_buffer buffer = new_buffer(.size = SIZE);
    uint32_t *words = scratch(SIZE);
    size_t early_blocks = 0;
    for (uint32_t i = 0; i < FRAMES; i++) {
        words[SIZE / 4 - 1] = i;
        IN_COPY(pawl_write_buffer(pass, buffer, 0, words, SIZE));
        if (i == 20) early_blocks = heap_live_blocks();
        /* Two frames on the GPU and one being recorded, in a pool that grows by doubling. */
        assert_int_in_range(pawl_device_stats(gpu).staging_bytes, SIZE, 8 * SIZE);
    }
    assert_int_in_range(heap_live_blocks(), 1, early_blocks + 40);
    assert_int_equal(read_word(buffer, SIZE / 4 - 1), FRAMES - 1);
    assert_ok(pawl_device_trim(gpu));
    assert_int_in_range(pawl_device_stats(gpu).staging_bytes, 0, 64 << 10);
    pawl_device_destroy(gpu);
}

FRESH_TEST(first_contents_keep_few_destroyed_resources_with_no_submit) {
    enum { SIDE = 160, SIZE = SIDE * SIDE * 4 };
    const void *bytes = scratch(SIZE);
    for (int i = 0; i < 400; i++) {
        if (i < 200) assert_ok(pawl_buffer_destroy(make_buffer(gpu, PAWL_BUFFER_STORAGE, bytes, SIZE)));
        else assert_ok(pawl_texture_destroy(make_texture(gpu, RGBA8, SIDE, SIDE, bytes)));
        const pawl_stats stats = pawl_device_stats(gpu);
        assert_int_in_range(stats.buffer_bytes + stats.texture_bytes, 0, 8 << 20);
    }
    const pawl_buffer kept = make_word(gpu, 7);
    for (int i = 0; i < 100; i++) assert_ok(pawl_buffer_destroy(make_buffer(gpu, PAWL_BUFFER_STORAGE, bytes, SIZE)));
    assert_int_equal(read_word(kept, 0), 7);
}

PLAIN_TEST(destroyed_pipelines_are_freed_with_no_submit) {
    gpu = counted_device();
    size_t blocks[2];
    for (size_t round = 0; round < LENGTH(blocks); round++) {
        for (int i = 0; i < 20; i++) assert_ok(pawl_pipeline_destroy(make_painter(gpu, NULL)));
        blocks[round] = heap_live_blocks();
    }
    assert_int_equal(blocks[1], blocks[0]);
    pawl_device_destroy(gpu);
}

static void stream(pawl_pass pass, uint32_t kibs) {
    const void *bytes = scratch(1 << 10);
    for (uint32_t i = 0; i < kibs; i++) pawl_set_uniforms(pass, 0, bytes, 1 << 10);
}

FRESH_TEST(stream_is_sized_by_the_last_frame_only_once_that_is_likely_to_pay) {
    enum { KIBS = 1000, DOUBLED = (64 + 128 + 256 + 512 + 1024) << 10 };
    IN_COMPUTE(stream(pass, KIBS));
    assert_int_equal(pawl_device_stats(gpu).staging_bytes, DOUBLED);
    settle(gpu);
    assert_ok(pawl_device_trim(gpu));
    IN_COMPUTE(stream(pass, KIBS));
    assert_int_equal(pawl_device_stats(gpu).staging_bytes, (64 + 1024) << 10);
    settle(gpu);
    assert_ok(pawl_device_trim(gpu));
    IN_COMPUTE(stream(pass, 1));
    assert_int_equal(pawl_device_stats(gpu).staging_bytes, 64 << 10);
}

FRESH_TEST(staging_starts_small_and_at_least_doubles) {
    const pawl_buffer buffer = new_buffer(.size = 1 << 20);
    const void *bytes = random_bytes(1, 70000);
    assert_int_equal(pawl_device_stats(gpu).staging_bytes, 0);
    IN_COPY(pawl_write_buffer(pass, buffer, 0, bytes, 4000));
    assert_int_equal(pawl_device_stats(gpu).staging_bytes, 64 << 10);
    IN_COPY(pawl_write_buffer(pass, buffer, 0, bytes, 70000));
    assert_true(pawl_device_stats(gpu).staging_bytes >= 128 << 10);
    assert_buffer(buffer, bytes, 70000);
}

PLAIN_TEST(several_rings_hand_out_all_their_slots_without_the_heap) {
    enum { RINGS = 3, SLOTS = 40 };
    gpu = counted_device();
    pawl_ring rings[RINGS];
    for (int i = 0; i < RINGS; i++) rings[i] = new_ring(.size = 4, .slots = SLOTS);
    const size_t before = heap_requests();
    for (int i = 0; i < RINGS * SLOTS; i++) assert_ok(pawl_ring_acquire(rings[i % RINGS], PAWL_NOW, &(pawl_ticket){0}));
    assert_int_equal(heap_requests(), before);
    pawl_device_destroy(gpu);
}
