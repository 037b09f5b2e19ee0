/* The kit's use of the heap. */
#include "graphs.h"

static pawl_device counted_device(void) { return pawl_device_create(&(pawl_device_desc){.allocator = counted_heap()}); }

/* Each step copies through a buffer and then clears a texture. */
static pawl_status declare_chain(pawl_graph graph, pawl_resource *result) {
    pawl_resource from = transient_buffer(graph, NULL);
    add_fill(graph, NULL, from, 3);
    for (int i = 0; i < 20; i++) {
        pawl_resource to = transient_buffer(graph, NULL);
        add_copy(graph, NULL, to, from);
        pawl_graph_render(graph,
                          &(pawl_node_desc){.colors = {{.texture = transient_texture(graph, NULL)}}, .keep = true});
        from = to;
    }
    *result = pawl_graph_expect_buffer(graph, &(pawl_buffer_desc){.size = BYTES});
    add_copy(graph, NULL, *result, from);
    return pawl_graph_compile(graph);
}

PLAIN_TEST(graph_encoding_allocates_nothing) {
    pawl_device device = counted_device();
    pawl_graph graph = pawl_graph_create(device, NULL);
    pawl_override override = {.buffer = labelled_buffer(device, NULL)};
    assert_ok(declare_chain(graph, &override.resource));
    assert_ok(pawl_device_save_cache(device)); /* so that no compile allocates meanwhile */
    pawl_node_time times[42];
    const pawl_encode_desc desc = {
        .overrides = &override, .override_count = 1, .times = times, .time_capacity = LENGTH(times)};
    for (int round = 0; round < 8; round++) {
        pawl_frame frame = pawl_frame_begin(device);
        size_t before = heap_requests();
        assert_ok(pawl_graph_encode(graph, frame, &desc));
        if (round >= 4) assert_int_equal(heap_requests(), before); /* once the frame's own memory has grown */
        finish(frame);
    }
    assert_int_equal(read_word(override.buffer, 0), 3);
    pawl_device_destroy(device);
}

static bool use_graph(pawl_device device) {
    pawl_resource result;
    pawl_graph graph = pawl_graph_create(device, NULL);
    bool worked = graph.id && declare_chain(graph, &result) == PAWL_OK && pawl_graph_dot(graph);
    pawl_graph_destroy(graph);
    return worked;
}

static bool use_framebuffer(pawl_device device) {
    pawl_framebuffer framebuffer = pawl_framebuffer_create(
        device, &(pawl_framebuffer_desc){
                    .width = 2, .height = 2, .samples = 4, .colors = {{.format = PAWL_FORMAT_RGBA8_UNORM}}});
    bool worked = framebuffer.id && pawl_framebuffer_resize(framebuffer, 3, 3) == PAWL_OK;
    pawl_framebuffer_destroy(framebuffer);
    return worked;
}

static bool use_picker(pawl_device device) {
    pawl_picker picker = pawl_picker_create(device, NULL);
    pawl_picker_destroy(picker);
    return picker.id != 0;
}

static bool use_trace(pawl_device device) {
    const char *json = NULL;
    pawl_trace trace = pawl_trace_create(device, NULL);
    pawl_frame frame = trace.id ? pawl_trace_begin(trace, NULL) : (pawl_frame){0};
    if (frame.id && pawl_trace_submit(trace, frame, NULL) == PAWL_OK) pawl_trace_json(trace, PAWL_FOREVER, &json);
    pawl_trace_destroy(trace);
    return json != NULL;
}

PLAIN_TEST(kit_runs_out_of_memory_at_every_step_and_leaks_nothing) {
    bool (*const uses[])(pawl_device) = {use_graph, use_framebuffer, use_picker, use_trace};
    size_t blocks = heap_live_blocks();
    pawl_device device = counted_device();
    for (size_t i = 0; i < LENGTH(uses); i++) {
        bool worked = false;
        for (size_t allowed = 0; !worked; allowed++) {
            heap_fail_after(allowed);
            worked = uses[i](device);
            heap_fail_after(SIZE_MAX);
            assert_int_equal(take_errors("memory.exhausted"), !worked);
            pawl_stats stats = pawl_device_stats(device);
            assert_int_equal(stats.buffers + stats.textures + stats.pipelines + stats.shaders + stats.tickets, 0);
        }
    }
    pawl_device_destroy(device);
    assert_int_equal(heap_live_blocks(), blocks);
}

PLAIN_TEST(kit_objects_end_with_their_device) {
    size_t blocks = heap_live_blocks();
    pawl_device device = counted_device();
    pawl_resource result;
    assert_ok(declare_chain(pawl_graph_create(device, NULL), &result));
    pawl_picker picker = pawl_picker_create(device, NULL);
    pawl_trace trace = pawl_trace_create(device, NULL);
    pawl_frame frame = pawl_trace_begin(trace, NULL);
    pawl_pass_end(pawl_copy_begin(frame, NULL));
    assert_ok(pawl_trace_submit(trace, frame, NULL));
    pawl_device_destroy(device);
    assert_int_equal(heap_live_blocks(), blocks);
    assert_int_equal(pawl_picker_size(picker), 0);
    assert_reported("handle.ended");
    assert_ok(pawl_trace_destroy(trace));
}
