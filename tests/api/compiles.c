/* Who waits for a compile. */
#include "common.h"

#include "step.comp.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

/* ---- Nobody, if it is not wanted. The device's heap holds the compiler's thread still meanwhile. ---- */

enum { PATIENCE_MS = 60 * 1000 };

static pthread_t test_thread;
static atomic_bool holds_others, is_holding, starves_others, has_starved;

/* A thread that is held for ever lets itself go, so that a call that waits for it fails the test and does not hang. */
static void *resize(void *memory, size_t size, void *user) {
    (void)user;
    if (size && starves_others && !pthread_equal(pthread_self(), test_thread)) {
        has_starved = true;
        return NULL;
    }
    for (int ms = 0; holds_others && !pthread_equal(pthread_self(), test_thread); ms++) {
        is_holding = true;
        usleep(1000);
        if (ms == PATIENCE_MS) holds_others = false;
    }
    const pawl_allocator heap = counted_heap();
    return heap.resize(memory, size, heap.user);
}

static pawl_device holding_device(bool shared) {
    test_thread = pthread_self();
    holds_others = is_holding = false;
    const pawl_device gpu = new_device(.allocator = {resize}, .fast_paths = PAWL_FAST_PATHS_AUTO, .shared = shared);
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
    gpu = holding_device(false);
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
    gpu = holding_device(false);
    const pawl_adapter adapter = pawl_device_adapter(gpu);
    const bool merges = adapter.backend == PAWL_BACKEND_VULKAN && strstr(adapter.name, "llvmpipe");
    if (merges) {
        const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
        const pawl_pipeline painter = make_painter(gpu, NULL);
        assert_ok(pawl_device_save_cache(gpu));
        assert_ok(pawl_pipeline_wait(painter, PAWL_FOREVER));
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

/* With one core, or no threads for it, nothing is compiled ahead. */
PLAIN_TEST(a_new_format_holds_up_neither_its_texture_nor_a_frame) {
    bool has_held = true;
    for (int shared = 0; shared < 2 && has_held; shared++) {
        const size_t blocks = heap_live_blocks();
        gpu = holding_device(shared);
        holds_others = true;
        const pawl_texture texture = make_solid(gpu, 2, 2, RED);
        for (int ms = 0; !is_holding && ms < 2000; ms++) usleep(1000);
        has_held = is_holding;
        assert_texture_is(texture, RED);
        assert_true(holds_others);
        let_go_and_destroy(gpu, blocks);
    }
    if (!has_held) skip();
}

/* ---- No frame, unless it binds a pipeline that is not ready ---- */

/* As a program would at the end of loading. */
static pawl_texture loaded(pawl_device gpu, pawl_texture texture) {
    assert_ok(pawl_device_save_cache(gpu));
    return texture;
}

static pawl_status blit(pawl_pass pass, pawl_texture to, pawl_texture from, pawl_filter filter) {
    return pawl_blit(pass, &(pawl_blit_desc){.to = pawl_whole(to, 0), .from = pawl_whole(from, 0), .filter = filter});
}

PLAIN_TEST(a_blit_works_though_memory_was_short_when_its_shader_was_compiled_ahead) {
    gpu = holding_device(false);
    starves_others = true;
    const pawl_texture from = make_solid(gpu, 3, 3, RED), to = make_solid(gpu, 8, 8, GREEN);
    for (int ms = 0; !has_starved && ms < 2000; ms++) usleep(1000);
    assert_ok(pawl_device_save_cache(gpu));
    starves_others = false;
    IN_COPY(blit(pass, to, from, PAWL_FILTER_NEAREST));
    assert_texture_is(to, RED);
    assert_ok(pawl_device_destroy(gpu));
}

static void blit_each_kind(pawl_device gpu) {
    const pawl_texture from = make_solid(gpu, 3, 3, RED), to = loaded(gpu, make_solid(gpu, 8, 8, GREEN));
    IN_COPY(blit(pass, to, from, PAWL_FILTER_NEAREST), blit(pass, to, from, PAWL_FILTER_LINEAR));
    assert_texture_is(to, RED);
    const pawl_texture levels =
        loaded(gpu, new_texture(.format = PAWL_FORMAT_RGBA16_FLOAT, .width = 7, .height = 5, .levels = 3));
    IN_COPY(pawl_generate_mipmaps(pass, levels));
    const pawl_texture volume = loaded(gpu, new_texture(.kind = PAWL_TEXTURE_3D, .width = 3, .height = 3, .depth = 1));
    IN_COPY(blit(pass, to, volume, PAWL_FILTER_LINEAR), blit(pass, levels, volume, PAWL_FILTER_NEAREST));
    const pawl_texture later = loaded(gpu, new_texture(.format = PAWL_FORMAT_R8_UNORM, .width = 8, .height = 8));
    IN_COPY(blit(pass, later, volume, PAWL_FILTER_LINEAR));
    if (pawl_device_features(gpu) & PAWL_FEATURE_TWIN_FORMATS) {
        const pawl_texture twin = loaded(gpu, new_view(to, .format = PAWL_FORMAT_RGBA8_SRGB));
        IN_COPY(blit(pass, twin, from, PAWL_FILTER_LINEAR));
    }

    const pawl_surface surface = pawl_surface_create(gpu, &(pawl_surface_desc){.width = 8, .height = 8});
    assert_ok(pawl_device_save_cache(gpu));
    pawl_texture screen;
    IN_PASS((pawl_surface_acquire(surface, frame, PAWL_FOREVER, &screen), pawl_copy_begin(frame, NULL)),
            blit(pass, screen, from, PAWL_FILTER_NEAREST));
}

static void copy_through_a_buffer(pawl_device gpu) {
    const pawl_format some[] = {RGBA8, PAWL_FORMAT_R32_UINT, PAWL_FORMAT_RG8_SINT, PAWL_FORMAT_D16_UNORM};
    const pawl_buffer_pixels pixels = {.buffer = new_buffer(.size = 4096)};
    for (size_t i = 0; i < LENGTH(some); i++) {
        const pawl_texture_usage usage = pawl_device_format(gpu, some[i]).usage & PAWL_TEXTURE_TARGET;
        const pawl_region all = pawl_whole(new_texture(.format = some[i], .width = 4, .height = 4, .usage = usage), 0);
        assert_ok(pawl_device_save_cache(gpu));
        IN_COPY(pawl_copy_to_buffer(pass, pixels, all), pawl_copy_to_texture(pass, all, pixels));
    }
}

static void write_many_pieces(pawl_device gpu) {
    const pawl_buffer buffer = new_buffer(.size = 1 << 16, .usage = PAWL_BUFFER_STORAGE);
    const pawl_texture texture = new_texture(.width = 256, .height = 256);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = pawl_copy_begin(frame, NULL);
    for (uint32_t i = 0; i < 256; i++) pawl_write_buffer(pass, buffer, 64 * i, &i, sizeof i);
    for (uint32_t i = 0; i < 256; i++) write_solid(pass, box(texture, i % 16 * 8, i / 16 * 8, 2, 2), RED);
    pawl_pass_end(pass);
    assert_submits(frame);
}

static void draw_and_dispatch(pawl_device gpu) {
    const uint32_t words[] = {3, 1, 1, 0, 3, 1, 0, 0};
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    const pawl_buffer word = make_word(gpu, 1);
    const pawl_pipeline painter = make_painter(gpu, NULL), stepper = make_stepper(gpu);
    const pawl_buffer arguments = new_buffer(.size = sizeof words, .usage = PAWL_BUFFER_INDIRECT, .data = words);
    IN_COMPUTE(run_on(pass, stepper, word, 1), pawl_dispatch_indirect(pass, arguments, 0));
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_drawing(frame, target);
    for (int i = 0; i < 100; i++) paint(pass, painter, i % 2 ? GREEN : RED);
    pawl_draw_indirect(pass, arguments, 16, 1);
    pawl_pass_end(pass);
    assert_submits(frame);
    assert_texture_is(target, GREEN);
}

/* Only there can a test be sure that the compile has not ended. */
PLAIN_TEST(waiting_for_a_forced_fast_path_is_counted) {
    gpu = new_device(.fast_paths = PAWL_FAST_PATHS_FORCED);
    const pawl_adapter adapter = pawl_device_adapter(gpu);
    write_many_pieces(gpu);
    settle(gpu);
    const uint64_t stalls = pawl_device_stats(gpu).compile_stalls;
    assert_ok(pawl_device_destroy(gpu));
    if (adapter.backend != PAWL_BACKEND_VULKAN) skip();
    assert_true(stalls > 0);
}

PLAIN_TEST(no_command_waits_for_a_shader_of_pawls_own) {
    void (*const steps[])(pawl_device gpu) = {blit_each_kind, copy_through_a_buffer, write_many_pieces,
                                              draw_and_dispatch};
    for (int shared = 0; shared < 2; shared++) {
        gpu = new_device(.fast_paths = PAWL_FAST_PATHS_AUTO, .shared = shared);
        for (size_t i = 0; i < LENGTH(steps); i++) {
            steps[i](gpu);
            if (pawl_device_stats(gpu).compile_stalls) fail_msg("Step %zu stalls, with `shared` %d.", i, shared);
        }
        assert_ok(pawl_device_destroy(gpu));
    }
}
