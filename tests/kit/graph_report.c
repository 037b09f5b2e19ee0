/* A graph's times and its drawing. */
#include "graphs.h"

static pawl_graph make_three_nodes(pawl_device gpu, const char *first, const char *buffer) {
    pawl_graph graph = pawl_graph_create(gpu, first);
    pawl_resource work = transient_buffer(graph, buffer);
    pawl_graph_compute(graph, &(pawl_node_desc){.label = first, .writes = {work}});
    add_fill(graph, "idle", transient_buffer(graph, "spare"), 2);
    add_copy(graph, "output", pawl_graph_import_buffer(graph, labelled_buffer(gpu, "result")), work);
    assert_ok(pawl_graph_compile(graph));
    return graph;
}

TEST(graph_times_each_node) {
    need_features(gpu, PAWL_FEATURE_TIMINGS);
    pawl_graph graph = make_three_nodes(gpu, "fill", NULL);
    pawl_node_time times[3];
    memset(times, 0xff, sizeof times);
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass_end(pawl_copy_begin(frame, "not the graph's"));
    assert_ok(pawl_graph_encode(graph, frame, &(pawl_encode_desc){.times = times, .time_capacity = 3}));
    pawl_ticket ticket = pawl_read_timings(frame);
    assert_submits(frame);
    pawl_timing timings[3];
    assert_ok(pawl_ticket_read(ticket, timings, sizeof timings, PAWL_FOREVER));
    assert_string_equal(timings[times[0].first_pass + times[0].passes - 1].label, "fill");
    assert_string_equal(timings[times[2].first_pass].label, "output");
    assert_true(times[0].cpu_ns > 0 && times[2].cpu_ns > 0);
    assert_memory_equal(&times[1], &(pawl_node_time){0}, sizeof times[1]);

    assert_refused(pawl_graph_gpu_times(times, 3, timings, 2), "argument.range");
    assert_refused(pawl_graph_gpu_times(times, 3, NULL, 3), "argument.null");
    assert_ok(pawl_graph_gpu_times(times, 3, timings, 3));
    assert_int_equal(times[0].gpu_ns, timings[1].end_ns - timings[1].begin_ns);
    assert_int_equal(times[2].gpu_ns, timings[2].end_ns - timings[2].begin_ns);
}

TEST(graph_drawing_keeps_labels_as_text) {
    pawl_graph graph = make_three_nodes(gpu, "say \"hi\"];\nC:\\New\\", "<b>é</b> &lt; 日本\t\xff");
    assert_string_equal(
        pawl_graph_dot(graph),
        "digraph pawl {\n"
        "    rankdir=LR;\n"
        "    label=\"say \\\"hi\\\"];\\nC:\\\\New\\\\\";\n"
        "    r0 [shape=ellipse, label=\"<b>é</b> &amp;lt; 日本␉\xef\xbf\xbd\\n64 bytes\\nallocation 0\"];\n"
        "    r1 [shape=ellipse, label=\"spare\\n64 bytes\"];\n"
        "    r2 [shape=ellipse, peripheries=2, label=\"result\\n64 bytes\"];\n"
        "    n0 [shape=box, style=filled, label=\"say \\\"hi\\\"];\\nC:\\\\New\\\\\\ncompute, position 0\"];\n"
        "    n0 -> r0;\n"
        "    n1 [shape=box, style=dashed, label=\"idle\\ncopy, dropped\"];\n"
        "    n1 -> r1;\n"
        "    n2 [shape=box, style=filled, label=\"output\\ncopy, position 1\"];\n"
        "    r0 -> n2;\n"
        "    n2 -> r2;\n"
        "}\n");
}

TEST(graph_cuts_a_long_label_between_characters) {
    char label[401] = {0};
    for (size_t i = 0; i < 400; i++) label[i] = "é"[i % 2];
    assert_int_equal(strlen(pawl_graph_node(make_three_nodes(gpu, label, NULL), 0).label), PAWL_MAX_LABEL - 1);
}
