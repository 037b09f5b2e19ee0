/* Eight devices on eight threads, each with threads of its own that copy and compile. `./run test-threads` runs this
 * under ThreadSanitizer. */
#include "api/common.h"
#include "faults/tour.h"

#include <pthread.h>
#include <stdatomic.h>

enum { THREADS = 8, LARGE = 6 << 20 };

struct traveller {
    pthread_t thread;
    size_t first_stop;
    const void *large;
    void *copy;
    pawl_device gpu;
    struct tally tally;
};

static void *travel(void *user) {
    struct traveller *t = user;
    tally_errors(&t->tally);
    const pawl_fast_paths paths = t->first_stop % 2 ? PAWL_FAST_PATHS_FORCED : PAWL_FAST_PATHS_AUTO;
    const pawl_device gpu = t->gpu = new_device(.copy_threads = 3, .fast_paths = paths, .allocator = counted_heap());
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_ticket ticket = pawl_read_buffer(frame, new_buffer(.size = LARGE, .data = t->large), 0, LARGE);
    pawl_frame_submit(frame, NULL);
    for (size_t i = 0; i < STOP_COUNT; i++) tour[(t->first_stop + i) % STOP_COUNT].run(gpu, &t->tally);
    pawl_ticket_read(ticket, t->copy, LARGE, PAWL_FOREVER);
    if (t->first_stop < THREADS / 2) pawl_device_destroy(gpu);
    return NULL;
}

PLAIN_TEST(eight_devices_work_on_eight_threads) {
    const void *large = random_bytes(1, LARGE);
    struct traveller *travellers = scratch(THREADS * sizeof *travellers);
    for (size_t i = 0; i < THREADS; i++) {
        travellers[i] = (struct traveller){.first_stop = i, .large = large, .copy = scratch(LARGE)};
        assert_int_equal(pthread_create(&travellers[i].thread, NULL, travel, &travellers[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(travellers[i].thread, NULL), 0);
        if (i >= THREADS / 2 && pawl_device_attach(travellers[i].gpu) == PAWL_OK)
            pawl_device_destroy(travellers[i].gpu);
    }
    for (const struct traveller *t = travellers; t != travellers + THREADS; t++) {
        assert_string_equal(t->tally.message, "");
        assert_int_equal(t->tally.missing + t->tally.wrong, 0);
        assert_int_equal(t->tally.answered, t->tally.promised);
        assert_int_equal(memcmp(t->copy, large, LARGE), 0);
    }
    assert_int_equal(heap_live_blocks(), 0);
}

static void *come_and_go(void *user) {
    atomic_int *running = user;
    for (int i = 0; i < 8; i++) pawl_device_destroy(new_device(.label = "passing"));
    --*running;
    return NULL;
}

/* Under a layer, naming an object makes Vulkan's loader search the devices of all threads. */
FRESH_TEST(objects_are_named_while_other_threads_destroy_devices) {
    pthread_t others[3];
    atomic_int running = LENGTH(others);
    for (size_t i = 0; i < LENGTH(others); i++)
        assert_int_equal(pthread_create(&others[i], NULL, come_and_go, &running), 0);
    size_t refused = 0;
    while (running) {
        const pawl_texture texture = new_texture(.label = "named", .width = 1, .height = 1);
        refused += !texture.id;
        pawl_texture_destroy(texture);
    }
    for (size_t i = 0; i < LENGTH(others); i++) assert_int_equal(pthread_join(others[i], NULL), 0);
    assert_int_equal(refused, 0);
}
