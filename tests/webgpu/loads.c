/* Work that is long, plentiful or too large. */
#include "spy.h"

#include "spin.comp.h"

#include <time.h>
#include <wgpu.h>

enum { FOLLOWERS = 5, STEPPED = 364 /* 1, after so many steps */ };

/* Submits a dispatch of `groups`, and then frames that each step the word. Returns the first and the last fence. */
static void submit_behind(pawl_pipeline spinner, pawl_pipeline stepper, pawl_buffer word, uint32_t groups,
                          pawl_fence fences[2]) {
    const pawl_device gpu = pawl_handle_device(word.id);
    const pawl_buffer spun = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 8);
    for (int i = 0; i <= FOLLOWERS; i++) {
        const pawl_frame frame = pawl_frame_begin(gpu);
        const pawl_pass pass = pawl_compute_begin(frame, NULL);
        if (i) run_on(pass, stepper, word, 1);
        else run_on(pass, spinner, spun, groups);
        pawl_pass_end(pass);
        assert_ok(pawl_frame_submit(frame, &fences[i > 0]));
    }
}

/* Submits that wait could never get ahead of the dispatch, however long it is. */
static pawl_fence get_ahead(pawl_device gpu, pawl_buffer *word) {
    const pawl_pipeline spinner = make_compute(gpu, &spin_comp), stepper = make_stepper(gpu);
    pawl_fence fences[2];
    for (uint32_t groups = 16; groups <= 1024; groups *= 4) {
        *word = make_word(gpu, 1);
        spied_submits = 0;
        submit_behind(spinner, stepper, *word, groups, fences);
        if (pawl_fence_wait(fences[0], PAWL_NOW) == PAWL_PENDING) return fences[1];
        assert_ok(pawl_fence_wait(fences[1], PAWL_FOREVER));
    }
    fail_at(__FILE__, __LINE__, "Each submit waited for the one before.");
}

FRESH_TEST(submit_returns_while_an_earlier_frame_runs) {
    need_software(gpu);
    pawl_buffer word;
    (void)get_ahead(gpu, &word);
    assert_int_equal(read_word(word, 0), STEPPED);
    (void)get_ahead(gpu, &word);
    assert_ok(pawl_device_destroy(gpu));
}

FRESH_TEST(frames_behind_a_long_one_start_with_no_further_call) {
    need_software(gpu);
    pawl_buffer word;
    const pawl_fence last = get_ahead(gpu, &word);
    while (spied_submits <= FOLLOWERS) nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    assert_ok(pawl_fence_wait(last, UINT64_C(600) * 1000 * 1000 * 1000));
    assert_int_equal(read_word(word, 0), STEPPED);
}

FRESH_TEST(raw_queue_comes_after_every_frame_that_was_submitted) {
    need_software(gpu);
    pawl_buffer word;
    (void)get_ahead(gpu, &word);
    assert_non_null(pawl_webgpu_device(gpu).device);
    assert_int_equal(spied_submits, 1 + FOLLOWERS);
}

TEST(texture_that_no_gpu_has_room_for_exhausts_memory_and_the_device_goes_on) {
    need_software(gpu);
    assert_none(new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .format = PAWL_FORMAT_RGBA32_FLOAT, .width = 8192,
                            .height = 8192, .depth = 256),
                "memory.exhausted");
    assert_texture_is(make_solid(gpu, 1, 1, RED), RED);
}

static size_t held_by_wgpu(WGPUInstance instance) {
    WGPUGlobalReport report = {0};
    wgpuGenerateReport(instance, &report);
    const WGPUHubReport *hub = &report.hub;
    return hub->buffers.numAllocated + hub->textures.numAllocated + hub->textureViews.numAllocated +
           hub->samplers.numAllocated + hub->shaderModules.numAllocated + hub->renderPipelines.numAllocated +
           hub->pipelineLayouts.numAllocated + hub->bindGroupLayouts.numAllocated;
}

FRESH_TEST(objects_that_are_destroyed_with_no_submit_do_not_pile_up) {
    WGPUInstance instance = pawl_webgpu_device(gpu).instance;
    size_t held[2];
    for (size_t round = 0; round < LENGTH(held); round++) {
        for (int i = 0; i < 20; i++) {
            assert_ok(pawl_pipeline_destroy(make_painter(gpu, NULL)));
            assert_ok(pawl_buffer_destroy(make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 100000)));
            assert_ok(pawl_texture_destroy(make_target(gpu, RGBA8, 200, 200)));
            assert_ok(pawl_sampler_destroy(new_sampler(.min_level = (float)(i + 1) / 32 + (float)round)));
        }
        assert_ok(pawl_device_save_cache(gpu)); /* pawl's own pipelines count too */
        held[round] = held_by_wgpu(instance);
    }
    assert_int_equal(held[1], held[0]);
}
