/* One check, of submit, is enough for what the kit makes too, and its error names the first failure. */
#include "graphs.h"

#define RGBA8 PAWL_FORMAT_RGBA8_UNORM

/* Whatever else was reported on the way. */
static void assert_submit_names(pawl_frame frame, const char *rule) {
    assert_int_not_equal(pawl_frame_submit(frame, NULL), PAWL_OK);
    drop_errors();
    assert_non_null(strstr(pawl_last_error().message, rule));
}

static pawl_frame resolve_into(pawl_device gpu, pawl_texture resolve) {
    const pawl_texture samples = pawl_texture_create(
        gpu, &(pawl_texture_desc){.width = SIDE, .height = SIDE, .samples = 4, .usage = PAWL_TEXTURE_TARGET});
    const pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass_end(pawl_render_begin(frame, &(pawl_render_desc){.colors = {{.texture = samples, .resolve = resolve}}}));
    return frame;
}

FRESH_TEST(failed_framebuffer_fails_the_frames_that_use_it) {
    const struct {
        pawl_framebuffer_desc desc;
        const char *rule;
    } cases[] = {
        {{.height = SIDE, .colors = {{.format = RGBA8}}}, "texture.size"},
        {{.width = SIDE, .height = SIDE, .colors = {{.format = RGBA8}}, .depth.format = RGBA8}, "pass.target-format"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const pawl_framebuffer failed = pawl_framebuffer_create(gpu, &cases[i].desc);
        assert_none(failed, cases[i].rule);
        const pawl_render_desc desc = pawl_framebuffer_pass(failed, PAWL_LOAD_CLEAR, PAWL_STORE_KEEP);
        const pawl_frame frame = pawl_frame_begin(gpu);
        pawl_pass_end(pawl_render_begin(frame, &desc));
        assert_submit_names(frame, cases[i].rule);
        assert_submit_names(resolve_into(gpu, pawl_framebuffer_color(failed, 0)), cases[i].rule);
    }
}

FRESH_TEST(framebuffer_failure_that_was_dealt_with_fails_no_frame) {
    pawl_framebuffer_desc desc = {.height = SIDE, .colors = {{0}, {.format = RGBA8}}};
    assert_none(pawl_framebuffer_create(gpu, &desc), "texture.size");
    desc.width = SIDE;
    const pawl_framebuffer second = pawl_framebuffer_create(gpu, &desc);
    assert_submits(resolve_into(gpu, (pawl_texture){0}));
    assert_refused(pawl_framebuffer_resize(second, 0, 0), "texture.size");
    assert_submits(resolve_into(gpu, (pawl_texture){0}));
}

FRESH_TEST(spoiled_graph_fails_its_frame_with_its_first_error) {
    const pawl_graph graph = pawl_graph_create(gpu, NULL);
    const pawl_resource flat = pawl_graph_texture(graph, &(pawl_texture_desc){.width = SIDE});
    pawl_graph_render(graph, &(pawl_node_desc){.colors = {{.texture = flat}}, .keep = true});
    assert_refused(pawl_graph_compile(graph), "texture.size");
    const pawl_frame frame = pawl_frame_begin(gpu);
    pawl_graph_encode(graph, frame, NULL);
    assert_submit_names(frame, "texture.size");
}

FRESH_TEST(failed_picker_fails_its_frame_with_the_cause) {
    const pawl_picker picker = pawl_picker_create(gpu, &(pawl_picker_desc){.capacity = PAWL_MAX_PICKS + 1});
    assert_none(picker, "limit.passed");
    assert_made(pawl_graph_create(gpu, NULL));
    const pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pick_rect((pawl_ticket){0}, frame, picker, (pawl_texture){0}, (pawl_rect){0});
    assert_submit_names(frame, "limit.passed");
}
