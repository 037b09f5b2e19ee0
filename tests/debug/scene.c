#include "scene.h"

#include "corners.vert.h"
#include "count.comp.h"
#include "palette.frag.h"

#include <stdio.h>
#include <stdlib.h>

static pawl_device device;

int main(int argc, char **argv) {
    const int status = run_tests(argc, argv);
    pawl_device_destroy(device);
    return status;
}

pawl_device debugging_device(void) {
    if (device.id) return device;
    device =
        pawl_device_create(&(pawl_device_desc){.shared = getenv("PAWL_TEST_SHARED") != NULL, .debug_shaders = true});
    assert_made(device);
    return device;
}

static struct {
    const char *rule;
    pawl_error_handler others;
    unsigned count;
    char messages[8][512];
} heard;

static void hear(const pawl_error *error, void *user) {
    (void)user;
    if (strcmp(error->rule, heard.rule) != 0) heard.others.call(error, heard.others.user);
    else if (heard.count++ < LENGTH(heard.messages))
        snprintf(heard.messages[heard.count - 1], sizeof *heard.messages, "%s", error->message);
}

void finish_loudly(pawl_frame frame) {
    pawl_fence fence;
    assert_int_equal(pawl_frame_submit(frame, &fence), PAWL_OK);
    assert_int_equal(pawl_fence_wait(fence, PAWL_FOREVER), PAWL_OK);
}

unsigned finish_and_hear(pawl_frame frame, const char *rule) {
    memset(&heard, 0, sizeof heard);
    heard.rule = rule;
    heard.others = pawl_set_error_handler((pawl_error_handler){.call = hear});
    finish_loudly(frame);
    pawl_set_error_handler(heard.others);
    return heard.count;
}

void assert_heard(unsigned number, const char *part) {
    if (!strstr(heard.messages[number], part)) fail_msg("'%s' is not in: %s", part, heard.messages[number]);
}

pawl_frame print_ids(pawl_device gpu, pawl_buffer total, uint32_t workgroups) {
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = pawl_compute_begin(frame, NULL);
    pawl_bind_pipeline(pass, make_compute(gpu, &count_comp));
    pawl_bind_buffer(pass, 0, total, 0, PAWL_WHOLE);
    pawl_dispatch(pass, workgroups, 1, 1);
    assert_ok(pawl_pass_end(pass));
    return frame;
}

pawl_frame draw_palette(pawl_device gpu, pawl_texture target, enum recording how, int vertex_index, int pixel_index) {
    const struct {
        int32_t asked[4];
        float colors[2][4];
    } job = {{vertex_index, pixel_index}, {{1, 0, 0, 1}, {0, 1, 0, 1}}};
    const pawl_pipeline pipeline =
        make_pipeline(gpu, &corners_vert, &palette_frag,
                      &(pawl_pipeline_desc){.label = "palette", .colors = {{.format = PAWL_FORMAT_RGBA8_UNORM}}});
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_drawing(frame, target);
    pawl_pass inner = pass;
    if (how == BUNDLED) inner = pawl_bundle_begin(gpu, &(pawl_bundle_desc){.layout = pawl_pass_describe(pass).layout});
    if (how == SPLIT) pawl_pass_split(pass, 1, &inner);
    pawl_bind_pipeline(inner, pipeline);
    pawl_set_uniforms(inner, 0, &job, sizeof job);
    pawl_draw(inner, 3, 2, 0, 0);
    if (how == SPLIT) pawl_pass_end(inner);
    if (how == BUNDLED) {
        const pawl_bundle bundle = pawl_bundle_end(inner);
        pawl_draw_bundle(pass, bundle);
        pawl_bundle_destroy(bundle);
    }
    assert_ok(pawl_pass_end(pass));
    assert_ok(pawl_pipeline_destroy(pipeline)); /* its name must outlast it */
    return frame;
}
