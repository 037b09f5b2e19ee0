/* Primitives in frames and graphs: what they cost, and what they refuse. */
#include "graphs.h"

#include <math.h>

#define new_primitive(gpu, name, ...) \
    pawl_primitive_create(gpu, &(pawl_primitive_desc){.kind = PAWL_PRIMITIVE_##name, .capacity = WORDS, __VA_ARGS__})

static const uint32_t numbers[WORDS] = {9, 0, 4, 7, 0, 0, 2, 8, 1, 0, 6, 3, 0, 5, 0, 0};

static pawl_buffer numbers_buffer(pawl_device gpu) { return make_buffer(gpu, PAWL_BUFFER_STORAGE, numbers, BYTES); }

static pawl_frame record(pawl_primitive primitive, const pawl_run_desc *desc, pawl_device gpu) {
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COMPUTE(pass, frame, NULL) {
        pawl_primitive_run(pass, primitive, desc);
    }
    return frame;
}

/* Keeps the numbers that are not 0, sorts as many as that left, and adds them up one by one. */
static pawl_graph make_chain(pawl_device gpu, pawl_resource *result) {
    need_limit(gpu, PAWL_LIMIT_MAX_STORAGE_BUFFERS, 5);
    const pawl_graph graph = pawl_graph_create(gpu, NULL);
    const pawl_operand all = {.resource = pawl_graph_import_buffer(graph, numbers_buffer(gpu))};
    const pawl_operand kept = {.resource = transient_buffer(graph, "kept")};
    const pawl_operand count = {.resource = transient_buffer(graph, "count"), .offset = 12};
    const pawl_operand unwanted = {.resource = transient_buffer(graph, "unwanted")};
    *result = pawl_graph_expect_buffer(graph, &(pawl_buffer_desc){.size = BYTES});
    const pawl_primitive scan = new_primitive(gpu, INCLUSIVE_SCAN, .label = "sums");
    pawl_graph_primitive(graph, new_primitive(gpu, COMPACT, ),
                         &(pawl_run_desc){WORDS, .input = all, .flags = all, .output = kept, .total = count});
    pawl_graph_primitive(graph, new_primitive(gpu, SORT, ), &(pawl_run_desc){WORDS, count, .input = kept});
    pawl_graph_primitive(graph, scan, &(pawl_run_desc){WORDS, .input = all, .output = unwanted});
    pawl_graph_primitive(graph, scan,
                         &(pawl_run_desc){WORDS, count, .input = kept, .output.resource = *result, .total = count});
    assert_ok(pawl_graph_compile(graph));
    return graph;
}

static const uint32_t sums[WORDS] = {1, 3, 6, 10, 15, 21, 28, 36, 45};

TEST(primitives_are_nodes_like_any_other) {
    pawl_override result = {.buffer = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, BYTES)};
    const pawl_graph graph = make_chain(gpu, &result.resource);
    assert_true(pawl_graph_node(graph, 2).dropped);
    assert_string_equal(pawl_graph_node(graph, 3).label, "sums");
    run_graph(gpu, graph, &(pawl_encode_desc){.overrides = &result, .override_count = 1});
    assert_buffer(result.buffer, sums, BYTES);
}

PLAIN_TEST(steady_frame_of_primitives_makes_nothing) {
    const pawl_device device = pawl_device_create(&(pawl_device_desc){.allocator = counted_heap()});
    if (pawl_device_limit(device, PAWL_LIMIT_MAX_STORAGE_BUFFERS) < 5) pawl_device_destroy(device), skip();
    pawl_override result = {.buffer = make_buffer(device, PAWL_BUFFER_STORAGE, NULL, BYTES)};
    const pawl_graph graph = make_chain(device, &result.resource);
    const pawl_stats made = pawl_device_stats(device);
    for (int round = 0; round < 8; round++) {
        const pawl_frame frame = pawl_frame_begin(device);
        const size_t before = heap_requests();
        assert_ok(pawl_graph_encode(graph, frame, &(pawl_encode_desc){.overrides = &result, .override_count = 1}));
        if (round >= 4) assert_int_equal(heap_requests(), before); /* once the frame's own memory has grown */
        finish(frame);
    }
    assert_int_equal(pawl_device_stats(device).buffer_bytes, made.buffer_bytes);
    assert_int_equal(pawl_device_stats(device).pipelines, made.pipelines);
    assert_buffer(result.buffer, sums, BYTES);
    pawl_device_destroy(device);
}

TEST(primitive_serves_frames_in_any_order_and_outlives_its_handle) {
    const pawl_primitive scan = new_primitive(gpu, EXCLUSIVE_SCAN, );
    pawl_frame frames[3];
    pawl_run_desc runs[3];
    for (uint32_t i = 0; i < 3; i++) {
        runs[i] = (pawl_run_desc){3 + i * 4, .input.buffer = numbers_buffer(gpu), .output.buffer = numbers_buffer(gpu),
                                  .total.buffer = numbers_buffer(gpu)};
        frames[i] = record(scan, &runs[i], gpu);
    }
    assert_ok(pawl_primitive_destroy(scan));
    assert_submits(frames[2]);
    pawl_frame_discard(frames[1]);
    assert_submits(frames[0]);
    assert_int_equal(read_word(runs[0].total.buffer, 0), 13);
    assert_buffer(runs[1].total.buffer, numbers, BYTES);
    assert_int_equal(read_word(runs[2].total.buffer, 0), 37);
}

TEST(operands_may_start_within_their_buffers) {
    enum { START = 64, COUNT = 20001 };
    uint32_t *words = scratch(sizeof(uint32_t[START + COUNT]));
    for (uint32_t i = START; i < START + COUNT; i++) words[i] = 1;
    const pawl_run_desc run = {
        COUNT,
        .input = {.buffer = make_buffer(gpu, PAWL_BUFFER_STORAGE, words, sizeof(uint32_t[START + COUNT])),
                  .offset = 256},
        .output = {.buffer = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, sizeof(uint32_t[START + COUNT])),
                   .offset = 256},
        .total = {.buffer = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 1024), .offset = 516}};
    const pawl_primitive_desc desc = {.kind = PAWL_PRIMITIVE_EXCLUSIVE_SCAN, .capacity = COUNT};
    finish(record(pawl_primitive_create(gpu, &desc), &run, gpu));
    for (uint32_t i = 0; i < COUNT; i++) words[START + i] = i;
    assert_buffer(run.output.buffer, words, sizeof(uint32_t[START + COUNT]));
    assert_int_equal(read_word(run.total.buffer, 516 / 4), COUNT);
}

TEST(wrong_primitives_are_refused) {
    assert_none(pawl_primitive_create(gpu, NULL), "argument.null");
    assert_none(pawl_primitive_create(gpu, &(pawl_primitive_desc){.label = "void"}), "argument.range");
    assert_mentions("\"void\"");
    assert_none(pawl_primitive_create(gpu, &(pawl_primitive_desc){.capacity = PAWL_MAX_ITEMS + 1}), "limit.passed");
    assert_none(pawl_primitive_create(gpu, &(pawl_primitive_desc){.kind = 7, .capacity = 1}), "argument.enum");
    assert_none(new_primitive(gpu, SORT, .type = 3), "argument.enum");
    assert_none(new_primitive(gpu, REDUCE, .op = 3), "argument.enum");
}

TEST(wrong_runs_spoil_their_frames) {
    const pawl_primitive scan = new_primitive(gpu, EXCLUSIVE_SCAN, ), bins = new_primitive(gpu, HISTOGRAM, );
    const pawl_primitive float_bins = new_primitive(gpu, HISTOGRAM, .type = PAWL_ITEM_FLOAT);
    const pawl_operand a = {.buffer = numbers_buffer(gpu)}, b = {.buffer = numbers_buffer(gpu)},
                       ended = {.buffer = numbers_buffer(gpu)};
    const pawl_operand tiny = {.buffer = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 8)};
    const pawl_operand vertices = {.buffer = make_buffer(gpu, PAWL_BUFFER_VERTEX, NULL, BYTES)};
    pawl_buffer_destroy(ended.buffer);
    const struct {
        pawl_primitive primitive;
        pawl_run_desc run;
        const char *rule, *mention;
    } cases[] = {
        {scan, {WORDS + 1, .input = a, .output = b}, "argument.range", "17"},
        {scan, {1, .input = a}, "primitive.operand", "`output`"},
        {scan, {1, .input = a, .output = b, .values = tiny}, "primitive.operand", "`values`"},
        {scan, {1, .input = a, .output.resource = {1}}, "primitive.operand", "`buffer`"},
        {scan, {1, .input = a, .output = a}, "primitive.shared-buffer", "`input` and `output`"},
        {scan, {1, .input = a, .output = b, .total = b}, "primitive.shared-buffer", "`total`"},
        {scan, {3, .input = a, .output = tiny}, "buffer.out-of-range", "`output`"},
        {scan,
         {1, {.buffer = tiny.buffer, .offset = UINT64_MAX - 3}, .input = a, .output = b},
         "buffer.out-of-range",
         "`count"},
        {scan,
         {1, .input = a, .output = b, .total = {.buffer = tiny.buffer, .offset = 2}},
         "buffer.alignment",
         "`total`"},
        {scan, {1, .input = ended, .output = b}, "handle.ended", "input"},
        {scan, {1, .input = vertices, .output = b}, "buffer.usage", "`input`"},
        {bins, {1, .input = a, .output = b}, "argument.range", "0 bins"},
        {bins, {1, .input = a, .output = tiny, .bins = 3}, "buffer.out-of-range", "12 bytes"},
        {bins, {1, .input = a, .output = b, .bins = 1, .lower = -1}, "argument.range", "-1"},
        {bins, {1, .input = a, .output = b, .bins = 1, .width = 0.5}, "argument.range", "0.5"},
        {float_bins, {1, .input = a, .output = b, .bins = 1, .lower = NAN}, "argument.range", "starts"},
        {float_bins, {1, .input = a, .output = b, .bins = 1, .width = -2}, "argument.range", "-2"},
        {float_bins, {1, .input = a, .output = b, .bins = 8, .lower = -3e38, .width = 8e37}, "argument.range", "span"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_spoiled(record(cases[i].primitive, &cases[i].run, gpu), cases[i].rule);
        assert_mentions(cases[i].mention);
    }
    assert_spoiled(record(scan, NULL, gpu), "argument.null");
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COPY(pass, frame, NULL) {
        pawl_primitive_run(pass, scan, &(pawl_run_desc){1, .input = a, .output = b});
    }
    assert_spoiled(frame, "pass.kind");
    assert_buffer(b.buffer, numbers, BYTES);
}

TEST(sort_cannot_write_keys_and_values_to_one_buffer) {
    need_limit(gpu, PAWL_LIMIT_MAX_STORAGE_BUFFERS, 5);
    const pawl_primitive sort = new_primitive(gpu, SORT_PAIRS, );
    const pawl_operand a = {.buffer = numbers_buffer(gpu)};
    assert_spoiled(record(sort, &(pawl_run_desc){WORDS, .input = a, .values = a}, gpu), "primitive.shared-buffer");
    const pawl_operand b = {.buffer = numbers_buffer(gpu)};
    finish(record(sort, &(pawl_run_desc){4, .input = a, .values = a, .output_values = b}, gpu));
    assert_buffer(a.buffer, ((const uint32_t[]){0, 4, 7, 9}), 16);
    assert_buffer(b.buffer, ((const uint32_t[]){0, 4, 7, 9}), 16);
}

TEST(wrong_nodes_spoil_their_graphs) {
    const pawl_primitive sort = new_primitive(gpu, SORT, );
    pawl_graph graph = pawl_graph_create(gpu, NULL);
    const pawl_status status =
        pawl_graph_primitive(graph, sort, &(pawl_run_desc){1, .input = {.buffer = numbers_buffer(gpu)}});
    assert_refused(status, "primitive.operand");
    assert_int_equal(pawl_graph_compile(graph), status);

    graph = pawl_graph_create(gpu, NULL);
    const pawl_run_desc of_texture = {1, .input.resource = transient_texture(graph, NULL)};
    assert_refused(pawl_graph_primitive(graph, sort, &of_texture), "graph.resource");

    graph = pawl_graph_create(gpu, NULL);
    const pawl_run_desc run = {1, .input.resource = pawl_graph_import_buffer(graph, numbers_buffer(gpu))};
    assert_ok(pawl_graph_primitive(graph, sort, &run));
    assert_ok(pawl_graph_compile(graph));
    pawl_primitive_destroy(sort);
    const pawl_frame frame = pawl_frame_begin(gpu);
    pawl_graph_encode(graph, frame, NULL);
    assert_spoiled(frame, "handle.ended");
    assert_refused(pawl_graph_primitive(pawl_graph_create(gpu, NULL), sort, &run), "handle.ended");
}

PLAIN_TEST(primitive_runs_out_of_memory_and_leaks_nothing) {
    const size_t blocks = heap_live_blocks();
    const pawl_device device = pawl_device_create(&(pawl_device_desc){.allocator = counted_heap()});
    pawl_primitive made = {0};
    for (size_t allowed = 0; !made.id; allowed += 1 + allowed / 8) { /* each try compiles, so later ones skip ahead */
        heap_fail_after(allowed);
        made = new_primitive(device, REDUCE, );
        heap_fail_after(SIZE_MAX);
        assert_int_equal(take_errors("memory.exhausted"), !made.id);
        const pawl_stats stats = pawl_device_stats(device);
        if (!made.id) assert_int_equal(stats.buffers + stats.pipelines + stats.shaders, 0);
    }
    pawl_device_destroy(device);
    assert_int_equal(heap_live_blocks(), blocks);
}
