/* First contents on a device with a second queue. Where that is the layer's, it runs only what something waits for. */
#include "support/queues.h"
#include "support/support.h"
#include "support/until.h"

#include "table.comp.h"
#include "table_buffers.h"

#include <pawl/vulkan.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { SIDE = 256, BYTES = SIDE * SIDE * 4 };
#define MIB (UINT64_C(1) << 20)

static pawl_device device;

static bool has_layer(void) {
    const char *layers = getenv("VK_INSTANCE_LAYERS");
    return layers && strstr(layers, "PAWL_queues");
}

static void need_layer(void) {
    if (!has_layer()) skip();
}

static pawl_device open_device(pawl_device_desc desc) {
    pawl_device_destroy(device);
    queues_hold_back(true);
    assert_made(device = pawl_device_create(&desc));
    return device;
}

static pawl_device open_shared(void) { return open_device((pawl_device_desc){.shared = true}); }

static uint32_t *texels_of(uint32_t word, size_t count) {
    uint32_t *texels = scratch(count * sizeof *texels);
    for (size_t i = 0; i < count; i++) texels[i] = word;
    return texels;
}

static pawl_texture new_texture(pawl_device gpu, const void *data, uint32_t width, uint32_t levels) {
    return pawl_texture_create(gpu, &(pawl_texture_desc){.format = PAWL_FORMAT_RGBA8_UNORM,
                                                         .width = width,
                                                         .height = SIDE,
                                                         .levels = levels,
                                                         .usage = PAWL_TEXTURE_SAMPLED,
                                                         .data = data,
                                                         .data_size = (size_t)width * SIDE * 4});
}

static void run_unrelated_frame(pawl_device gpu) {
    const pawl_texture target = make_target(gpu, PAWL_FORMAT_RGBA8_UNORM, 4, 4);
    assert_texture_is(target, 0);
    assert_ok(pawl_texture_destroy(target));
}

PLAIN_TEST(only_the_first_user_waits_for_an_upload) {
    need_layer();
    gpu = open_shared();
    const uint8_t *bytes = random_bytes(1, BYTES + 3);
    const pawl_texture texture = new_texture(gpu, bytes, SIDE, 1);
    const pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_STORAGE, bytes, BYTES + 3);
    run_unrelated_frame(gpu);
    assert_int_equal(queues_held(), 2);
    assert_region(pawl_whole(texture, 0), bytes, BYTES);
    assert_int_equal(queues_held(), 1);
    assert_buffer(buffer, bytes, BYTES + 3);
    assert_int_equal(queues_held(), 0);
}

/* Levels that halve exactly are blitted, and the others drawn. */
static const uint32_t widths[] = {SIDE, SIDE + 7};

PLAIN_TEST(mipmaps_wait_for_their_upload_and_hold_up_no_other_frame) {
    gpu = open_shared();
    for (size_t i = 0; i < LENGTH(widths); i++) {
        const pawl_texture texture = new_texture(gpu, texels_of(GREEN, (size_t)widths[i] * SIDE), widths[i], 4);
        const pawl_texture view = pawl_texture_view(texture, &(pawl_view_desc){.level = 3});
        run_unrelated_frame(gpu);
        assert_int_equal(queues_held(), has_layer());
        assert_texture_is(view, GREEN);
        assert_texture_is(texture, GREEN);
    }
}

PLAIN_TEST(mipmaps_are_made_ahead_of_their_first_use_once_the_upload_is_done) {
    need_layer();
    gpu = open_shared();
    const pawl_texture texture = new_texture(gpu, texels_of(BLUE, BYTES / 4), SIDE, 4);
    queues_hold_back(false);
    run_unrelated_frame(gpu); /* which the one real queue runs after the upload */
    finish(pawl_frame_begin(gpu));
    const uint64_t before = pawl_device_stats(gpu).copy_calls;
    assert_region_is(pawl_whole(texture, 3), BLUE);
    assert_int_equal(pawl_device_stats(gpu).copy_calls - before, 1);
    assert_ok(pawl_texture_destroy(texture));
    assert_int_equal(pawl_device_stats(gpu).texture_bytes, 0);
}

static void assert_first_entry(pawl_device gpu, pawl_pipeline reader, pawl_table table, uint32_t word) {
    const pawl_buffer words = make_buffer(gpu, PAWL_BUFFER_STORAGE, texels_of(0, 4), 16);
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COMPUTE(pass, frame, NULL) {
        look_up_entries(pass, reader, table, words);
    }
    assert_submits(frame);
    assert_buffer(words, texels_of(word, 4), 16);
}

/* Only the frame that binds the table waits. */
static void assert_awaited(pawl_device gpu, pawl_pipeline reader, pawl_table table, uint32_t word) {
    run_unrelated_frame(gpu);
    assert_int_equal(queues_held(), has_layer());
    assert_first_entry(gpu, reader, table, word);
    assert_int_equal(queues_held(), 0);
}

PLAIN_TEST(a_table_waits_for_the_uploads_and_mipmaps_of_its_textures) {
    gpu = open_shared();
    need_features(gpu, PAWL_FEATURE_TABLES);
    const pawl_pipeline reader = make_compute(gpu, &table_comp);
    const pawl_table table = pawl_table_create(gpu, &(pawl_table_desc){.count = 1});
    for (uint32_t level = 0; level < 3; level++) {
        const uint32_t width = widths[level / 2], color = level % 2 ? RED : GREEN;
        const pawl_texture texture = new_texture(gpu, texels_of(color, (size_t)width * SIDE), width, level + 1);
        const pawl_texture view = pawl_texture_view(texture, &(pawl_view_desc){.level = level});
        assert_ok(pawl_table_set_texture(table, 0, view, (pawl_sampler){0}));
        assert_ok(pawl_texture_destroy(view));
        assert_ok(pawl_texture_destroy(texture));
        assert_awaited(gpu, reader, table, color);
    }
}

PLAIN_TEST(a_table_waits_for_the_uploads_of_its_buffers) {
    gpu = open_shared();
    need_features(gpu, PAWL_FEATURE_TABLES);
    const pawl_pipeline reader = make_compute(gpu, &table_buffers);
    const pawl_table table = pawl_table_create(gpu, &(pawl_table_desc){.type = PAWL_TABLE_BUFFERS, .count = 1});
    for (uint32_t word = 1; word <= 2; word++) {
        const pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_STORAGE, texels_of(word, BYTES / 4), BYTES);
        assert_ok(pawl_table_set_buffer(table, 0, buffer, BYTES / 2, PAWL_WHOLE));
        assert_ok(pawl_buffer_destroy(buffer));
        assert_awaited(gpu, reader, table, word);
    }
}

PLAIN_TEST(a_raw_handle_comes_with_its_first_contents_and_mipmaps) {
    gpu = open_shared();
    const pawl_texture texture = new_texture(gpu, texels_of(RED, BYTES / 4), SIDE, 2);
    assert_true(pawl_vulkan_texture(texture).image);
    assert_int_equal(queues_held(), 0);
    const uint64_t before = pawl_device_stats(gpu).copy_calls;
    assert_region_is(pawl_whole(texture, 1), RED);
    assert_int_equal(pawl_device_stats(gpu).copy_calls - before, 1);
}

PLAIN_TEST(a_destroyed_resource_lasts_until_its_upload_is_done) {
    need_layer();
    gpu = open_shared();
    assert_ok(pawl_texture_destroy(new_texture(gpu, scratch(BYTES), SIDE, 1)));
    finish(pawl_frame_begin(gpu));
    assert_ok(pawl_device_trim(gpu));
    assert_int_equal(pawl_device_stats(gpu).texture_bytes, BYTES);
    assert_int_equal(pawl_device_stats(gpu).staging_bytes, BYTES);
    queues_hold_back(false);
    finish(pawl_frame_begin(gpu));
    assert_ok(pawl_device_trim(gpu));
    const pawl_stats stats = pawl_device_stats(gpu);
    assert_int_equal(stats.texture_bytes + stats.staging_bytes, 0);
}

PLAIN_TEST(a_loader_keeps_to_bounded_memory_while_nobody_submits) {
    need_layer();
    enum { WIDTH = 4096 }; /* 4 MiB each */
    const void *data = scratch((size_t)WIDTH * SIDE * 4);
    for (uint32_t levels = 1; levels <= 2; levels++) {
        gpu = open_shared();
        for (int i = 0; i < 80; i++) {
            assert_ok(pawl_texture_destroy(new_texture(gpu, data, WIDTH, levels)));
            const pawl_stats stats = pawl_device_stats(gpu);
            assert_true(stats.staging_bytes <= 72 * MIB);
            assert_true(stats.texture_bytes <= 256 * MIB);
        }
    }
}

PLAIN_TEST(loss_and_destruction_wait_for_uploads) {
    for (int loses = 0; loses < 2; loses++) {
        gpu = open_device((pawl_device_desc){.shared = true, .allocator = counted_heap()});
        for (uint32_t levels = 1; levels <= 2; levels++) assert_made(new_texture(gpu, scratch(BYTES), SIDE, levels));
        assert_ok(loses ? pawl_device_lose(gpu) : pawl_device_destroy(gpu));
        assert_int_equal(queues_held(), 0);
        assert_ok(pawl_device_destroy(gpu));
        assert_int_equal(heap_live_blocks(), 0);
    }
}

PLAIN_TEST(an_upload_that_runs_out_of_heap_leaves_nothing) {
    const uint32_t *data = texels_of(GREEN, BYTES / 4);
    gpu = open_device((pawl_device_desc){.shared = true, .allocator = counted_heap()});
    queues_hold_back(false);
    pawl_texture texture = {0};
    for (size_t requests = 0; !texture.id; requests++) {
        finish(pawl_frame_begin(gpu));
        assert_ok(pawl_device_trim(gpu));
        UNTIL(pawl_device_stats(gpu).texture_bytes == 0);
        heap_fail(requests, 1);
        texture = new_texture(gpu, data, SIDE, 2);
        heap_fail_after(SIZE_MAX);
        if (!texture.id) assert_reported("memory.exhausted");
    }
    assert_region_is(pawl_whole(texture, 1), GREEN);
    assert_ok(pawl_device_destroy(gpu));
    assert_int_equal(heap_live_blocks(), 0);
}

PLAIN_TEST(depth_small_contents_and_devices_without_fast_paths_keep_to_one_queue) {
    const uint32_t before = queues_submitted();
    const uint32_t *data = texels_of(0x3f000000, BYTES / 4);
    gpu = open_shared();
    assert_texture_is(make_texture(gpu, PAWL_FORMAT_D32_FLOAT, SIDE, SIDE, data), data[0]);
    assert_texture_is(new_texture(gpu, data, 16, 1), data[0]);
    gpu = open_device((pawl_device_desc){.shared = true, .fast_paths = PAWL_FAST_PATHS_OFF});
    assert_texture_is(new_texture(gpu, data, SIDE, 1), data[0]);
    assert_int_equal(queues_submitted(), before);
}

static atomic_int slow_calls;

static void *submit_frame(void *user) {
    if (pawl_frame_submit(pawl_frame_begin(device), NULL) == PAWL_OK) slow_calls++;
    return user;
}

/* It would never return if its caller had the device's lock. */
static void let_another_thread_submit(void) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, submit_frame, NULL) == 0) pthread_join(thread, NULL);
}

PLAIN_TEST(frames_go_on_while_the_driver_makes_fills_and_frees_resources) {
    need_layer();
    gpu = open_shared();
    queues_hold_back(false);
    queues_on_slow_call(let_another_thread_submit);
    const pawl_texture texture = new_texture(gpu, scratch(BYTES), SIDE, 1);
    assert_int_equal(slow_calls, 4); /* image, view, staging and upload */
    finish(pawl_frame_begin(gpu));
    make_buffer(gpu, PAWL_BUFFER_VERTEX, scratch(BYTES), BYTES);
    assert_int_equal(slow_calls, 6); /* buffer and upload */
    assert_ok(pawl_texture_destroy(texture));
    UNTIL(slow_calls == 7);
    queues_on_slow_call(NULL);
}

enum { LOADERS = 3, LOADS = 30 };

struct loader {
    pthread_t thread;
    const uint32_t *data;
    pawl_texture textures[LOADS];
};

static void *load(void *user) {
    struct loader *loader = user;
    for (uint32_t i = 0; i < LOADS; i++) {
        loader->textures[i] = new_texture(device, loader->data, SIDE, 1 + i % 2);
        pawl_buffer_destroy(pawl_buffer_create(
            device, &(pawl_buffer_desc){.size = BYTES, .usage = PAWL_BUFFER_VERTEX, .data = loader->data}));
        pawl_texture_destroy(new_texture(device, loader->data, SIDE, 2 - i % 2));
    }
    return NULL;
}

PLAIN_TEST(loaders_make_and_destroy_resources_while_frames_run) {
    static const uint32_t colors[LOADERS] = {RED, GREEN, BLUE};
    static struct loader loaders[LOADERS];
    gpu = open_shared();
    queues_hold_back(false);
    for (int i = 0; i < LOADERS; i++) {
        loaders[i].data = texels_of(colors[i], BYTES / 4);
        assert_int_equal(pthread_create(&loaders[i].thread, NULL, load, &loaders[i]), 0);
    }
    for (int i = 0; i < LOADS; i++) run_unrelated_frame(gpu);
    for (int i = 0; i < LOADERS; i++) pthread_join(loaders[i].thread, NULL);
    for (int i = 0; i < LOADERS; i++)
        for (uint32_t j = 0; j < LOADS; j++) assert_region_is(pawl_whole(loaders[i].textures[j], j % 2), colors[i]);
}

/* The last test: check_exit is its assertion. */
PLAIN_TEST(the_process_waits_for_uploads_as_it_exits) {
    assert_made(new_texture(open_shared(), scratch(BYTES), SIDE, 1));
    assert_int_equal(queues_held(), has_layer());
    device = (pawl_device){0};
}

static void check_exit(void) {
    if (queues_held()) _exit(1);
}

int main(int argc, char **argv) {
    if (atexit(check_exit) != 0) return 1; /* it runs after pawl's own */
    const int status = run_tests(argc, argv);
    pawl_device_destroy(device);
    return status;
}
