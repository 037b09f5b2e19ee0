/* What a Vulkan debugger is told. */
#include "common.h"

#include "step.comp.h"
#include "support/faults.h"

static void assert_told(const char *labels, const char *part) {
    if (!strstr(labels, part)) fail_msg("A debugger would not find %s in: %s", part, labels);
}

static pawl_device traced_device(void) {
    fault_layer_trace(true);
    const pawl_device gpu = pawl_device_create(NULL);
    fault_layer_trace(false);
    return gpu;
}

PLAIN_TEST(objects_have_their_labels) {
    gpu = traced_device();
    fault_layer_labels();
    new_buffer(.label = "small 100%s", .size = 4, .usage = PAWL_BUFFER_VERTEX);
    new_buffer(.label = "large", .size = 4 << 20);
    new_view(new_texture(.label = "texture", .width = 2, .height = 2, .levels = 2), .level = 1, .label = "view");
    new_sampler(.label = "sampler", .wrap_v = PAWL_WRAP_MIRROR);
    new_pipeline(.label = "pipeline", .compute = make_shader(gpu, &step_comp));
    finish(pawl_frame_begin(gpu)); /* by when the pipeline is compiled */
    const char *labels = fault_layer_labels();
    const char *expected[] = {"small 100%s;", "large;", "texture;", "view;", "sampler;", "pipeline;"};
    for (size_t i = 0; i < LENGTH(expected); i++) assert_told(labels, expected[i]);
    pawl_device_destroy(gpu);
}

PLAIN_TEST(groups_passes_and_marks_nest_as_they_were_recorded) {
    gpu = traced_device();
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    IN_RENDER(target, 0);
    fault_layer_labels();
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_GROUP(frame, "outer") {
        pawl_mark(frame, "100%s");
        PAWL_COMPUTE(pass, frame, "computing")
            PAWL_GROUP(frame, "inner") {
                pawl_mark(frame, "here");
            }
        pawl_pass_end(begin_drawing(frame, target));
    }
    assert_submits(frame);
    assert_told(fault_layer_labels(), "outer{100%s!computing{inner{here!}}drawing{}}");
    pawl_device_destroy(gpu);
}
