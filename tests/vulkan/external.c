/* <pawl/external.h>, between two devices. */
#include "support/support.h"

#include <dirent.h>
#include <fcntl.h>
#include <pawl/external.h>
#include <unistd.h>

#define PATIENCE UINT64_C(20000000000)

static const pawl_buffer_desc words = {.label = "words", .size = 1002, .usage = PAWL_BUFFER_STORAGE};
static const pawl_texture_desc picture = {.label = "picture", .width = 37, .height = 21, .levels = 3};

static pawl_device second_device(pawl_device gpu, pawl_features features) {
    need_features(gpu, features);
    const pawl_device other = pawl_device_create(&(pawl_device_desc){.shared = true, .allocator = counted_heap()});
    assert_made(other);
    return other;
}

static unsigned open_descriptors(void) {
    DIR *folder = opendir("/proc/self/fd");
    assert_non_null(folder);
    unsigned count = 0;
    while (folder && readdir(folder)) count++;
    if (folder) closedir(folder);
    return count;
}

static void write_bytes(pawl_frame frame, pawl_buffer buffer, const void *bytes) {
    const pawl_pass pass = pawl_copy_begin(frame, NULL);
    assert_ok(pawl_write_buffer(pass, buffer, 0, bytes, words.size));
    assert_ok(pawl_pass_end(pass));
}

static void pass_bytes(pawl_device gpu, pawl_buffer from, pawl_buffer to, uint64_t seed) {
    const void *bytes = random_bytes(seed, words.size);
    const pawl_frame frame = pawl_frame_begin(gpu);
    write_bytes(frame, from, bytes);
    finish(frame);
    assert_buffer(to, bytes, words.size);
}

static void pass_texels(pawl_device gpu, pawl_region from, pawl_region to, uint64_t seed) {
    const size_t size = region_size(from);
    const void *bytes = random_bytes(seed, size);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = pawl_copy_begin(frame, NULL);
    assert_ok(pawl_write_texture(pass, from, (pawl_pixels){.data = bytes, .size = size}));
    assert_ok(pawl_pass_end(pass));
    finish(frame);
    assert_region(to, bytes, size);
}

TEST(a_buffer_passes_both_ways_and_outlives_its_exporter) {
    const pawl_device other = second_device(gpu, PAWL_FEATURE_EXTERNAL_FD);
    pawl_external external;
    const pawl_buffer theirs = pawl_buffer_export(other, &external, &words);
    assert_made(theirs);
    assert_true(fcntl(external.fd, F_GETFD) == FD_CLOEXEC && external.size >= words.size);
    const pawl_buffer ours = pawl_buffer_import(gpu, &external, &words);
    assert_int_equal(close(external.fd), 0);
    assert_buffer(ours, scratch(words.size), words.size);
    pass_bytes(gpu, ours, theirs, 1);
    pass_bytes(other, theirs, ours, 2);
    assert_ok(pawl_device_destroy(other));
    assert_buffer(ours, random_bytes(2, words.size), words.size);
}

TEST(textures_start_as_zeros_and_pass_both_ways) {
    const pawl_device other = second_device(gpu, PAWL_FEATURE_EXTERNAL_FD);
    const pawl_texture_desc descs[] = {
        picture,
        {.width = 16, .height = 16, .kind = PAWL_TEXTURE_CUBE, .usage = PAWL_TEXTURE_TARGET},
        {.width = 9, .height = 5, .depth = 3, .kind = PAWL_TEXTURE_3D, .usage = PAWL_TEXTURE_STORAGE},
        {.width = 8, .height = 8, .format = PAWL_FORMAT_D16_UNORM, .usage = PAWL_TEXTURE_TARGET}};
    for (size_t i = 0; i < LENGTH(descs); i++) {
        pawl_external external;
        const pawl_texture ours = pawl_texture_export(gpu, &external, &descs[i]);
        assert_made(ours);
        const pawl_texture theirs = pawl_texture_import(other, &external, &descs[i]);
        assert_made(theirs);
        close(external.fd);
        for (uint32_t level = 0; level < pawl_texture_describe(ours).levels; level++) {
            const pawl_region here = pawl_whole(ours, level), there = pawl_whole(theirs, level);
            assert_region(there, scratch(region_size(there)), region_size(there));
            pass_texels(gpu, here, there, 3);
            pass_texels(other, there, here, 4);
        }
    }
    assert_ok(pawl_device_destroy(other));
}

TEST(an_import_that_does_not_match_is_refused) {
    need_features(gpu, PAWL_FEATURE_EXTERNAL_FD);
    pawl_external good;
    assert_made(pawl_buffer_export(gpu, &good, &words));
    pawl_external bad[] = {good, good, good, good, good, good, good};
    static const char *const rules[] = {"external.descriptor", "external.device", "external.device", "external.shape",
                                        "external.shape",      "external.shape",  "external.shape"};
    bad[0].fd = -1;
    bad[1].device_uuid[15] ^= 1;
    bad[2].driver_uuid[0] ^= 1;
    bad[3].size = 0;
    bad[4].size *= 2;
    bad[5].memory_type = 99;
    bad[6].dedicated = false;
    for (size_t i = 0; i < LENGTH(bad); i++) {
        assert_none(pawl_buffer_import(gpu, &bad[i], &words), rules[i]);
        assert_mentions("\"words\"");
    }
    assert_none(pawl_buffer_import(gpu, &good, &(pawl_buffer_desc){.size = 1000, .usage = words.usage}),
                "external.shape");
    assert_none(pawl_texture_import(gpu, &good, &picture), "external.shape");
    assert_none(pawl_buffer_import(gpu, NULL, &words), "argument.null");
    assert_none(pawl_buffer_import(gpu, &good, NULL), "argument.null");
    assert_made(pawl_buffer_import(gpu, &good, &words));
    assert_int_equal(close(good.fd), 0);
}

TEST(what_cannot_be_shared_is_refused) {
    need_features(gpu, PAWL_FEATURE_EXTERNAL_FD);
    const pawl_buffer_desc buffers[] = {{.size = 4, .usage = PAWL_BUFFER_MAP_READ}, {.size = 4, .data = "abc"}};
    const pawl_texture_desc textures[] = {
        {.width = 1, .height = 1, .data = "abc", .data_size = 4},
        {.width = 1, .height = 1, .samples = 4, .usage = PAWL_TEXTURE_TARGET},
        {.width = 1, .height = 1, .usage = PAWL_TEXTURE_TARGET | PAWL_TEXTURE_MEMORYLESS},
        {.width = 1, .height = 1, .format = PAWL_FORMAT_D16_UNORM}};
    pawl_external external = {0};
    for (size_t i = 0; i < LENGTH(buffers); i++)
        assert_none(pawl_buffer_export(gpu, &external, &buffers[i]), "external.resource");
    for (size_t i = 0; i < LENGTH(textures); i++)
        assert_none(pawl_texture_export(gpu, &external, &textures[i]), "external.resource");
    assert_int_equal(external.fd, -1);
    assert_none(pawl_buffer_export(gpu, NULL, &words), "argument.null");
    if (!has_features(gpu, PAWL_FEATURE_EXTERNAL_TIMELINE))
        assert_none(pawl_timeline_export(gpu, &external, NULL), "device.feature");
}

TEST(a_descriptor_of_something_else_is_refused_and_stays_open) {
    need_features(gpu, PAWL_FEATURE_EXTERNAL_FD);
    need_software(gpu);
    pawl_external external;
    assert_made(pawl_buffer_export(gpu, &external, &words));
    close(external.fd);
    external.fd = open("/dev/null", O_RDONLY);
    const unsigned before = open_descriptors();
    assert_none(pawl_buffer_import(gpu, &external, &words), "external.descriptor");
    assert_int_equal(open_descriptors(), before);
    assert_int_equal(close(external.fd), 0);
}

/* True if the heap lasted. */
static bool share_all(pawl_device gpu, size_t requests) {
    const pawl_device other = second_device(gpu, PAWL_FEATURE_EXTERNAL_FD);
    pawl_external buffer, texture = {.fd = -1};
    heap_fail(requests, 1);
    if (pawl_buffer_export(other, &buffer, &words).id) pawl_buffer_import(other, &buffer, &words);
    if (!heap_has_failed() && pawl_texture_export(other, &texture, &picture).id)
        pawl_texture_import(other, &texture, &picture);
    const bool lasted = !heap_has_failed();
    heap_fail_after(SIZE_MAX);
    if (!lasted) drop_errors();
    if (buffer.fd >= 0) close(buffer.fd);
    if (texture.fd >= 0) close(texture.fd);
    assert_ok(pawl_device_destroy(other));
    return lasted;
}

TEST(nothing_leaks_wherever_the_heap_runs_out) {
    need_software(gpu);
    assert_true(share_all(gpu, 100000));
    const unsigned descriptors = open_descriptors();
    const size_t blocks = heap_live_blocks();
    for (size_t requests = 0; !share_all(gpu, requests);) requests++;
    assert_int_equal(open_descriptors(), descriptors);
    assert_int_equal(heap_live_blocks(), blocks);
}

static pawl_frame signalling(pawl_device gpu, pawl_timeline timeline, uint64_t value) {
    const pawl_frame frame = pawl_frame_begin(gpu);
    assert_ok(pawl_frame_signal(frame, timeline, value));
    return frame;
}

TEST(a_timeline_only_rises) {
    const pawl_timeline timeline = pawl_timeline_create(gpu, "turns");
    uint64_t reached = 1;
    assert_ok(pawl_frame_discard(signalling(gpu, timeline, 9)));
    assert_int_equal(pawl_timeline_wait(timeline, 1, 1000, &reached), PAWL_PENDING);
    assert_int_equal(reached, 0);
    const pawl_frame overtaken = signalling(gpu, timeline, 3);
    assert_submits(signalling(gpu, timeline, 5));
    finish(overtaken);
    assert_ok(pawl_timeline_wait(timeline, 3, PAWL_FOREVER, &reached));
    assert_int_equal(reached, 5);
    const pawl_frame frame = pawl_frame_begin(gpu);
    assert_refused(pawl_frame_signal(frame, timeline, 5), "vulkan.semaphore");
    assert_ok(pawl_frame_discard(frame));
}

TEST(a_wait_that_could_never_end_is_refused) {
    const pawl_timeline timeline = pawl_timeline_create(gpu, "turns");
    assert_refused(pawl_timeline_wait(timeline, 1, PAWL_FOREVER, NULL), "external.timeline");
    const pawl_frame frame = pawl_frame_begin(gpu);
    assert_refused(pawl_frame_wait(frame, timeline, 1), "external.timeline");
    assert_mentions("\"turns\"");
    assert_ok(pawl_frame_discard(frame));
}

TEST(a_frame_keeps_its_timeline) {
    const pawl_timeline timeline = pawl_timeline_create(gpu, NULL);
    assert_submits(signalling(gpu, timeline, 1));
    const pawl_frame frame = signalling(gpu, timeline, 2);
    assert_ok(pawl_frame_wait(frame, timeline, 1));
    assert_ok(pawl_timeline_destroy(timeline));
    finish(frame);
    assert_refused(pawl_timeline_wait(timeline, 2, PAWL_NOW, NULL), "handle.ended");
}

TEST(a_timeline_orders_two_devices) {
    const pawl_device other = second_device(gpu, PAWL_FEATURE_EXTERNAL_FD | PAWL_FEATURE_EXTERNAL_TIMELINE);
    pawl_external memory, turns;
    const pawl_buffer ours = pawl_buffer_export(gpu, &memory, &words);
    const pawl_buffer theirs = pawl_buffer_import(other, &memory, &words);
    const pawl_timeline here = pawl_timeline_export(gpu, &turns, NULL);
    const pawl_timeline there = pawl_timeline_import(other, &turns, NULL);
    assert_made(there);
    assert_none(pawl_timeline_import(other, &memory, NULL), "external.shape");
    close(memory.fd);
    close(turns.fd);
    const void *last = random_bytes(6, words.size);
    const pawl_frame first = signalling(gpu, here, 1), second = signalling(other, there, 2);
    write_bytes(first, ours, random_bytes(5, words.size));
    write_bytes(second, theirs, last);
    assert_ok(pawl_frame_wait(second, there, 1));
    pawl_fence fence;
    assert_ok(pawl_frame_submit(second, &fence));
    const pawl_status early = pawl_fence_wait(fence, 20000000);
    /* The validation layer (1.4.341) checks a signal only once it sees its submission end. If it had seen the wait for
     * 2 by then, it would take the signal of 1 to come after that. */
    finish(first);
    assert_int_equal(early, PAWL_PENDING);
    assert_ok(pawl_timeline_wait(here, 2, PATIENCE, NULL));
    assert_buffer(ours, last, words.size);
    assert_ok(pawl_device_destroy(other));
}
