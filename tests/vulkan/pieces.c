/* A render pass that threads share does what a whole one does. */
#include "modes.h"

#include "cover.vert.h"
#include "tinted.frag.h"

static const float white[4] = {1, 1, 1, 1};

static pawl_device make_cutting_device(void) {
    const pawl_device gpu = pawl_device_create(
        &(pawl_device_desc){.fast_paths = PAWL_FAST_PATHS_FORCED, .replay_threads = 4, .allocator = counted_heap()});
    assert_made(gpu);
    return gpu;
}

/* Each draw adds 1 to the red of the middle two pixels, if it has all four settings. */
PLAIN_TEST(settings_queries_and_groups_last_through_a_pass_that_threads_share) {
    enum { DRAWS = 100, REFERENCE = 5, QUERIED = 1, GROUPED = 2 };
    gpu = make_cutting_device();
    const pawl_format format = PAWL_FORMAT_D24_PLUS_S8;
    const pawl_stencil_face equal = {.compare = PAWL_COMPARE_EQUAL};
    const pawl_blend_equation add = {PAWL_FACTOR_CONSTANT, PAWL_FACTOR_ONE, PAWL_BLEND_OP_ADD};
    const pawl_pipeline adder = make_pipeline(
        gpu, &cover_vert, &tinted_frag,
        &(pawl_pipeline_desc){.colors[0] = {PAWL_FORMAT_RGBA8_UNORM, PAWL_BLEND_CUSTOM, add, .alpha = add},
                              .depth = {.format = format, .front = equal, .back = equal}});
    const pawl_texture target = make_target(gpu, PAWL_FORMAT_RGBA8_UNORM, 4, 1);
    const pawl_render_desc targets = {.colors[0].texture = target,
                                      .depth = {.texture = make_target(gpu, format, 4, 1), .stencil_clear = REFERENCE}};
    for (int spans = 0; spans <= (QUERIED | GROUPED); spans++) {
        const pawl_frame frame = pawl_frame_begin(gpu);
        const pawl_pass pass = pawl_render_begin(frame, &targets);
        pawl_set_viewport(pass, (pawl_viewport){.width = 3, .height = 1});
        pawl_set_scissor(pass, (pawl_rect){1, 0, 3, 1});
        pawl_set_blend_constant(pass, (pawl_color){1.0 / 255, 0, 0, 0});
        pawl_set_stencil_reference(pass, REFERENCE);
        if (spans & GROUPED) pawl_group_push(frame, "all");
        if (spans & QUERIED) pawl_occlusion_begin(pass, NULL);
        pawl_bind_pipeline(pass, adder);
        pawl_set_uniforms(pass, 1, white, sizeof white);
        for (int i = 0; i < DRAWS; i++) pawl_draw(pass, 3, 1, 0, 0);
        if (spans & QUERIED) pawl_occlusion_end(pass);
        if (spans & GROUPED) pawl_group_pop(frame);
        pawl_pass_end(pass);
        const pawl_ticket ticket = spans & QUERIED ? pawl_read_occlusion(frame) : (pawl_ticket){0};
        const uint64_t calls = finish_counted(gpu, frame).draw_calls;
        if (!spans) assert_int_in_range(calls, 4, DRAWS); /* a whole pass merges into one */
        assert_region(pawl_whole(target, 0), ((uint32_t[]){0, DRAWS, DRAWS, 0}), 16);
        if (!(spans & QUERIED)) continue;
        uint32_t passed = 0;
        assert_ok(pawl_ticket_read(ticket, &passed, sizeof passed, PAWL_FOREVER));
        assert_int_equal(passed, 1);
    }
    pawl_device_destroy(gpu);
}

/* More binds than a process has memory mappings, of which lavapipe takes one for each. */
PLAIN_TEST(a_part_may_draw_a_crowd_of_bundles) {
    enum { BUNDLES = 70, DRAWS = 1000 };
    gpu = make_cutting_device();
    const pawl_texture target = make_target(gpu, PAWL_FORMAT_RGBA8_UNORM, 1, 1);
    const pawl_pipeline painter = make_pipeline(gpu, &cover_vert, &tinted_frag, NULL);
    const pawl_pass recording =
        pawl_bundle_begin(gpu, &(pawl_bundle_desc){.layout.colors[0] = PAWL_FORMAT_RGBA8_UNORM});
    pawl_bind_pipeline(recording, painter);
    for (int i = 0; i < DRAWS; i++) {
        pawl_set_uniforms(recording, 1, (float[4]){1, (float)(i % 2), 1, 1}, sizeof white);
        pawl_draw(recording, 3, 1, 0, 0);
    }
    const pawl_bundle bundle = pawl_bundle_end(recording);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_drawing(frame, target);
    pawl_pass part;
    assert_ok(pawl_pass_split(pass, 1, &part));
    for (int i = 0; i < BUNDLES; i++) pawl_draw_bundle(part, bundle);
    pawl_pass_end(part);
    pawl_pass_end(pass);
    finish(frame);
    assert_texture_is(target, WHITE);
    pawl_device_destroy(gpu);
}

static pawl_frame paint_white(pawl_device gpu, pawl_pipeline painter, pawl_texture target) {
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_drawing(frame, target);
    pawl_bind_pipeline(pass, painter);
    pawl_set_uniforms(pass, 1, white, sizeof white);
    for (int i = 0; i < 4; i++) pawl_draw(pass, 3, 1, 0, 0);
    pawl_pass_end(pass);
    return frame;
}

PLAIN_TEST(the_heap_may_run_out_in_any_piece) {
    const size_t blocks = heap_live_blocks();
    unsigned refusals = 0;
    bool has_failed = true;
    for (size_t granted = 0; has_failed; granted++) {
        gpu = make_cutting_device();
        const pawl_texture target = make_target(gpu, PAWL_FORMAT_RGBA8_UNORM, 1, 1);
        const pawl_pipeline painter = make_pipeline(gpu, &cover_vert, &tinted_frag, NULL);
        finish(paint_white(gpu, painter, make_target(gpu, PAWL_FORMAT_RGBA8_UNORM, 1, 1))); /* compiles its variant */
        assert_ok(pawl_device_trim(gpu));
        const pawl_frame frame = paint_white(gpu, painter, target);
        heap_fail(granted, 1);
        pawl_fence fence;
        pawl_status status = pawl_frame_submit(frame, &fence);
        if (status == PAWL_OK) status = pawl_fence_wait(fence, PAWL_FOREVER);
        has_failed = heap_has_failed();
        heap_fail_after(SIZE_MAX);
        if (status == PAWL_OK) assert_texture_is(target, WHITE);
        else if (status != PAWL_ERROR_MEMORY) assert_mentions("is lost", "out of memory");
        refusals += drop_errors();
        pawl_device_destroy(gpu);
        assert_int_equal(heap_live_blocks(), blocks);
    }
    assert_true(refusals);
}
