/* Where pipelines compile. */
#include "halves.comp.h"
#include "spy.h"
#include "support/until.h"
#include "three.comp.h"

#include <pthread.h>

FRESH_TEST(writing_and_sampling_depth_compiles_nothing_in_a_submit) {
    const pawl_pipeline shower = make_shower(gpu, NULL);
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    const pawl_texture depth =
        new_texture(.format = D32, .width = 1, .height = 1, .usage = PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_TARGET);
    const pawl_sampler nearest =
        new_sampler(.min = PAWL_FILTER_NEAREST, .mag = PAWL_FILTER_NEAREST, .mip = PAWL_FILTER_NEAREST);
    assert_ok(pawl_device_save_cache(gpu));
    const pawl_frame frame = pawl_frame_begin(gpu);
    const int before = spied_pipelines;
    PAWL_COPY(pass, frame, NULL) pawl_write_texture(pass, pawl_whole(depth, 0), packed(&(float){1}, sizeof(float)));
    const pawl_pass pass = begin_drawing(frame, target);
    pawl_bind_pipeline(pass, shower);
    pawl_bind_texture(pass, 2, depth, nearest);
    pawl_draw(pass, 3, 1, 0, 0);
    pawl_pass_end(pass);
    assert_submits(frame);
    assert_int_equal(spied_pipelines, before);
    assert_int_equal(pawl_device_stats(gpu).compile_stalls, 0);
    assert_texture_is(target, RED);
}

FRESH_TEST(copy_pipeline_that_failed_is_compiled_again) {
    spy.spoils_shaders = true;
    const pawl_texture depth = new_texture(.format = D32, .width = 1, .height = 1, .usage = PAWL_TEXTURE_TARGET);
    const pawl_status status = pawl_device_save_cache(gpu);
    spy.spoils_shaders = false;
    assert_ok(status);
    IN_COPY(pawl_write_texture(pass, pawl_whole(depth, 0), packed(&(float){1}, sizeof(float))));
    assert_texture_is(depth, 0x3f800000);
}

FRESH_TEST(copy_pipeline_that_keeps_failing_fails_the_submit) {
    spy.spoils_shaders = true;
    const pawl_texture depth = new_texture(.format = D32, .width = 1, .height = 1, .usage = PAWL_TEXTURE_TARGET);
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COPY(pass, frame, NULL) pawl_write_texture(pass, pawl_whole(depth, 0), packed(&(float){1}, sizeof(float)));
    const pawl_status status = pawl_frame_submit(frame, NULL);
    spy.spoils_shaders = false;
    assert_refused(status, "driver.failed");
}

FRESH_TEST(variant_for_one_of_three_textures_stalls_once) {
    const pawl_pipeline adder = make_compute(gpu, &three_comp);
    const pawl_buffer sum = make_word(gpu, 0);
    const pawl_texture red = make_solid(gpu, 1, 1, RED), depth = make_target(gpu, D32, 1, 1);
    assert_ok(pawl_device_save_cache(gpu));
    for (int i = 0; i < 2; i++) {
        IN_COMPUTE(pawl_bind_pipeline(pass, adder), pawl_bind_buffer(pass, 0, sum, 0, PAWL_WHOLE),
                   pawl_bind_texture(pass, 1, red, NO_SAMPLER), pawl_bind_texture(pass, 2, depth, NO_SAMPLER),
                   pawl_bind_texture(pass, 3, red, NO_SAMPLER), pawl_dispatch(pass, 1, 1, 1));
        assert_int_equal(pawl_device_stats(gpu).compile_stalls, 1);
    }
    assert_int_equal(read_word(sum, 0), 4);
}

struct compile {
    pawl_device gpu;
    pawl_pipeline_desc desc;
    pawl_pipeline pipeline;
    pawl_status status;
};

static void *create_pipeline(void *user) {
    struct compile *c = user;
    c->pipeline = pawl_pipeline_create(c->gpu, &c->desc);
    c->status = pawl_last_error().status;
    return NULL;
}

/* The compile is held just after its error, while a frame comes and goes. */
PLAIN_TEST(failing_compile_neither_holds_up_nor_fails_another_threads_frame) {
    gpu = new_device(.shared = true);
    struct compile c = {gpu, {.compute = make_shader(gpu, &halves_comp)}};
    pthread_t thread;
    spy.spoils_shaders = spy_holds_shaders = true;
    assert_int_equal(pthread_create(&thread, NULL, create_pipeline, &c), 0);
    UNTIL(spy_is_holding);
    assert_int_equal(read_word(make_word(gpu, 7), 0), 7);
    spy_holds_shaders = false;
    pthread_join(thread, NULL);
    spy.spoils_shaders = false;
    assert_int_equal(c.pipeline.id, 0);
    assert_int_equal(c.status, PAWL_ERROR_UNSUPPORTED);
    assert_int_equal(read_word(make_word(gpu, 8), 0), 8);
    drop_errors();
    assert_ok(pawl_device_destroy(gpu));
}
