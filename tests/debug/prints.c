#include "scene.h"

#include "formats.comp.h"
#include "wide.comp.h"

static pawl_frame print_values(pawl_device gpu, const pawl_shader_desc *shader) {
    const struct {
        int32_t minus;
        uint32_t word;
        float real;
    } job = {-12, 255, 2.5f};
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = pawl_compute_begin(frame, NULL);
    pawl_bind_pipeline(pass, make_compute(gpu, shader));
    pawl_set_uniforms(pass, PAWL_SLOT_PUSH, &job, sizeof job);
    pawl_dispatch(pass, 1, 1, 1);
    assert_ok(pawl_pass_end(pass));
    return frame;
}

PLAIN_TEST(prints_arrive_in_order_and_formatted) {
    assert_int_equal(finish_and_hear(print_values(debugging_device(), &formats_comp), "debug.print"), 6);
    assert_heard(0, "invocation (0, 0, 0)");
    assert_heard(0, "formats.comp:7 printed \"plain 100%\".");
    assert_heard(1, "\"-12 255 ff FF 377 1\"");
    assert_heard(2, "\"2.500000 2.50 2.5e+00 2.5 40200000\"");
    assert_heard(3, "\"[  -12] [-12  ] [-0012] [+255] [00002.50]\"");
    assert_heard(4, "\"(2.5, 1.0, 2.0) (-12, 3)\"");
    assert_heard(5, "\"%s %n %*d 255 %u %\"");
}

PLAIN_TEST(prints_keep_all_64_bits) {
    gpu = debugging_device();
    need_features(gpu, PAWL_FEATURE_INT64 | PAWL_FEATURE_FLOAT64);
    finish_loudly(print_values(gpu, &wide_comp));
    assert_reported("debug.print");
    assert_mentions("\"1095216660480 ff000000000 -51539607552 0.8333333333\"");
}

PLAIN_TEST(full_log_says_so_and_the_next_frame_has_an_empty_one) {
    gpu = debugging_device();
    const pawl_buffer total = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 4);
    assert_int_equal(finish_and_hear(print_ids(gpu, total, 256), "debug.print"), 10923);
    assert_reported("debug.log-full");
    assert_mentions("the first 10923 ");
    finish_loudly(print_ids(gpu, total, 1));
    assert_int_equal(take_errors("debug.print"), 64);
    assert_int_equal(read_word(total, 0), 257 * 64);
}

TEST(prints_do_nothing_with_the_switch_off) {
    const pawl_buffer total = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 4);
    finish(print_ids(gpu, total, 2));
    assert_int_equal(read_word(total, 0), 128);
    const pawl_texture target = make_target(gpu, PAWL_FORMAT_RGBA8_UNORM, 4, 4);
    finish(draw_palette(gpu, target, DIRECT, 1, 1));
    assert_int_equal(read_pixel(target, 3, 1), GREEN);
}

PLAIN_TEST(stages_that_cannot_write_run_as_they_are) {
    gpu = debugging_device();
    const pawl_texture target = make_target(gpu, PAWL_FORMAT_RGBA8_UNORM, 4, 4);
    assert_int_equal(finish_and_hear(draw_palette(gpu, target, DIRECT, 0, 1), "debug.print"),
                     has_features(gpu, PAWL_FEATURE_FRAGMENT_WRITES) ? 2 : 0);
    assert_int_equal(read_pixel(target, 3, 1), GREEN);
}
