/* Nothing waits for a compile that nobody wants. The device's heap holds the compiler's thread still meanwhile. */
#include "common.h"

#include "step.comp.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum { PATIENCE_MS = 60 * 1000 };

static pthread_t test_thread;
static atomic_bool holds_others, is_holding;

/* A thread that is held for ever lets itself go, so that a call that waits for it fails the test and does not hang. */
static void *resize(void *memory, size_t size, void *user) {
    (void)user;
    for (int ms = 0; holds_others && !pthread_equal(pthread_self(), test_thread); ms++) {
        is_holding = true;
        usleep(1000);
        if (ms == PATIENCE_MS) holds_others = false;
    }
    const pawl_allocator heap = counted_heap();
    return heap.resize(memory, size, heap.user);
}

static pawl_device holding_device(void) {
    test_thread = pthread_self();
    holds_others = is_holding = false;
    const pawl_device gpu = new_device(.allocator = {resize}, .fast_paths = PAWL_FAST_PATHS_AUTO);
    assert_true(gpu.id);
    return gpu;
}

static void assert_ends_without_waiting(pawl_device gpu, pawl_pipeline pipeline) {
    for (int ms = 0; !is_holding && ms < PATIENCE_MS; ms++) usleep(1000);
    assert_true(is_holding);
    assert_ok(pawl_pipeline_destroy(pipeline));
    settle(gpu);
    finish(pawl_frame_begin(gpu));
    assert_true(holds_others);
}

static void let_go_and_destroy(pawl_device gpu, size_t blocks_before) {
    holds_others = false;
    assert_ok(pawl_device_destroy(gpu));
    assert_int_equal(heap_live_blocks(), blocks_before);
}

PLAIN_TEST(a_pipeline_ends_at_once_while_it_compiles_in_the_background) {
    const size_t blocks = heap_live_blocks();
    gpu = holding_device();
    const pawl_shader shader = make_shader(gpu, &step_comp);
    holds_others = true;
    const pawl_pipeline pipeline = new_pipeline(.compute = shader, .background = true);
    const bool in_background = pawl_pipeline_wait(pipeline, PAWL_NOW) == PAWL_PENDING;
    if (in_background) assert_ends_without_waiting(gpu, pipeline);
    let_go_and_destroy(gpu, blocks);
    if (!in_background) skip();
}

/* Lavapipe is known to merge draws. */
PLAIN_TEST(a_pipeline_ends_at_once_while_it_is_compiled_for_merging) {
    const size_t blocks = heap_live_blocks();
    gpu = holding_device();
    const pawl_adapter adapter = pawl_device_adapter(gpu);
    const bool merges = adapter.backend == PAWL_BACKEND_VULKAN && strstr(adapter.name, "llvmpipe");
    if (merges) {
        const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
        const pawl_pipeline painter = make_painter(gpu, NULL);
        holds_others = true;
        const pawl_frame frame = pawl_frame_begin(gpu);
        const pawl_pass pass = begin_drawing(frame, target);
        bind_paint(pass, painter, RED);
        for (int i = 0; i < 16; i++) pawl_draw(pass, 3, 1, 0, 0);
        pawl_pass_end(pass);
        assert_submits(frame);
        assert_ends_without_waiting(gpu, painter);
    }
    let_go_and_destroy(gpu, blocks);
    if (!merges) skip();
}
