/* Frames that a thread replays after their submit do what others do. */
#include "modes.h"

#include "cover.vert.h"
#include "tinted.frag.h"

#include <pawl/vulkan.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { HEAVY = 1500 }; /* draws */

/* It destroys all that it made before the frame is submitted. */
static void submit_paint(pawl_device gpu, pawl_texture target, int32_t from, uint32_t draws, float red) {
    const pawl_pipeline painter = make_pipeline(gpu, &cover_vert, &tinted_frag, NULL);
    const pawl_buffer tint = make_buffer(gpu, PAWL_BUFFER_UNIFORM, (float[4]){red / 255}, 16);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = pawl_render_begin(frame, &(pawl_render_desc){.colors[0] = {target, .load = PAWL_LOAD_KEEP}});
    pawl_set_scissor(pass, (pawl_rect){from, 0, 64, 1});
    pawl_bind_pipeline(pass, painter);
    for (uint32_t i = 1; i <= draws; i++) {
        if (i < draws) pawl_set_uniforms(pass, 1, (float[4]){0, (float)(i % 2)}, 16);
        else pawl_bind_buffer(pass, 1, tint, 0, PAWL_WHOLE);
        pawl_draw(pass, 3, 1, 0, 0);
    }
    pawl_pass_end(pass);
    if (from % 2) pawl_pipeline_destroy(painter);
    assert_ok(pawl_frame_submit(frame, NULL));
    pawl_pipeline_destroy(painter);
    pawl_buffer_destroy(tint);
    pawl_buffer_destroy(make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 1 << 20)); /* while the replay allocates too */
}

PLAIN_TEST(heavy_and_light_frames_keep_their_order_and_their_objects) {
    enum { FRAMES = 12 };
    gpu = pawl_device_create(&(pawl_device_desc){.replay_threads = 2, .frames_in_flight = 4});
    const pawl_texture target = make_target(gpu, PAWL_FORMAT_RGBA8_UNORM, FRAMES, 1);
    uint32_t expected[FRAMES];
    for (uint32_t i = 0; i < FRAMES; i++) {
        expected[i] = i + 1;
        submit_paint(gpu, target, (int32_t)i, i % 3 == 2 ? 1 : HEAVY, (float)expected[i]);
        if (i == FRAMES / 2) assert_ok(pawl_device_trim(gpu));
    }
    assert_region(pawl_whole(target, 0), expected, sizeof expected);
    submit_paint(gpu, target, 0, HEAVY, 0);
    assert_ok(pawl_device_destroy(gpu));
}

static _Thread_local bool is_caller;
static atomic_uint requests_elsewhere;

static void *note_thread(void *memory, size_t size, void *user) {
    (void)user;
    requests_elsewhere += !is_caller;
    if (size) return realloc(memory, size);
    free(memory);
    return NULL;
}

/* A first replay takes memory. These frames only clear, so nothing compiles, and a wait with a timeout replays none. */
static bool is_replayed_elsewhere(uint32_t threads, uint32_t passes, bool shows_queue) {
    is_caller = true;
    const pawl_device gpu =
        pawl_device_create(&(pawl_device_desc){.replay_threads = threads, .allocator.resize = note_thread});
    const pawl_texture target = make_target(gpu, PAWL_FORMAT_RGBA8_UNORM, 1, 1);
    assert_ok(pawl_device_save_cache(gpu)); /* so that no compile allocates meanwhile */
    if (shows_queue) assert_non_null(pawl_vulkan_device(gpu).queue);
    const pawl_frame frame = pawl_frame_begin(gpu);
    for (uint32_t i = 0; i < passes; i++) pawl_pass_end(begin_drawing(frame, target));
    requests_elsewhere = 0;
    pawl_fence fence;
    assert_ok(pawl_frame_submit(frame, &fence));
    assert_ok(pawl_fence_wait(fence, UINT64_C(60000000000)));
    const bool is_elsewhere = requests_elsewhere;
    pawl_device_destroy(gpu);
    return is_elsewhere;
}

PLAIN_TEST(only_a_heavy_frame_leaves_the_callers_thread_and_only_while_the_queue_is_pawls_alone) {
    (void)gpu;
    assert_true(is_replayed_elsewhere(2, 200, false));
    assert_false(is_replayed_elsewhere(2, 10, false));
    assert_false(is_replayed_elsewhere(1, 200, false));
    assert_false(is_replayed_elsewhere(2, 200, true));
}
