/* On a software driver, a frame with thousands of binds takes several command buffers. That must not show. */
#include "own.h"

enum { WIDTH = 100, HEIGHT = 50, DRAWS = WIDTH * HEIGHT };

TEST(long_pass_keeps_its_state_and_what_it_would_discard) {
    const pawl_texture_desc many = {.width = WIDTH, .height = HEIGHT + 1, .samples = 4, .usage = PAWL_TEXTURE_TARGET};
    const pawl_texture samples = pawl_texture_create(gpu, &many), target = make_target(gpu, RGBA8, WIDTH, HEIGHT + 1);
    const pawl_texture depth =
        new_texture(.format = D32, .width = WIDTH, .height = HEIGHT + 1, .samples = 4, .usage = PAWL_TEXTURE_TARGET);
    const pawl_pipeline painter = make_painter(
        gpu, &(pawl_pipeline_desc){
                 .colors[0].format = RGBA8, .samples = 4, .depth = {D32, .compare = PAWL_COMPARE_LESS, .write = true}});
    uint32_t *expected = scratch(sizeof *expected * (DRAWS + WIDTH));
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_render(frame, .colors[0] = {samples, .resolve = target, .store = PAWL_STORE_DISCARD},
                                        .depth = {depth, .clear = 1, .store = PAWL_STORE_DISCARD});
    pawl_set_viewport(pass, (pawl_viewport){0, 1, WIDTH, HEIGHT, 0, 1});
    /* Each draw also covers the pixels above its own, which only the viewport and the depth protect. */
    for (int32_t i = 0; i < DRAWS; i++) {
        pawl_set_scissor(pass, (pawl_rect){i % WIDTH, 0, 1, i / WIDTH + 2});
        paint(pass, painter, expected[WIDTH + i] = RGBA(i % WIDTH, i / WIDTH, 1, 255));
    }
    pawl_pass_end(pass);
    assert_submits(frame);
    assert_region(pawl_whole(target, 0), expected, sizeof *expected * (DRAWS + WIDTH));
}

FRESH_TEST(commands_that_present_fail_rather_than_overrun_a_software_driver) {
    need_software(gpu);
    const pawl_pipeline stepper = make_stepper(gpu);
    const pawl_buffer word = make_word(gpu, 0);
    const pawl_sdl_frame_desc desc = {SDL_AcquireGPUCommandBuffer(pawl_sdl_device(gpu)), .presents = true};
    const pawl_frame frame = pawl_sdl_frame_begin(gpu, &desc);
    PAWL_COMPUTE(pass, frame, NULL) {
        for (uint32_t i = 0; i < 20000; i++) run_on(pass, stepper, word, 1);
    }
    assert_spoiled(frame, "memory.exhausted");
}
