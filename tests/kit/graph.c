/* Order, dropping, sharing and overrides. */
#include "graphs.h"

static void assert_positions(pawl_graph graph, const uint32_t *positions, uint32_t count) {
    assert_int_equal(pawl_graph_describe(graph).nodes, count);
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(pawl_graph_node(graph, i).position, positions[i]);
        assert_int_equal(pawl_graph_node(graph, i).dropped, positions[i] == UINT32_MAX);
    }
}

static void record_effect(const pawl_node_context *node, void *effect) {
    draw_effect(node->pass, *(pawl_pipeline *)effect, node->reads[0].texture, *(const uint32_t *)node->parameters);
}

TEST(graph_of_ten_effects_needs_two_transients) {
    pawl_pipeline effect = make_effect(gpu);
    pawl_texture result = make_target(gpu, PAWL_FORMAT_RGBA8_UNORM, SIDE, SIDE);
    pawl_graph graph = pawl_graph_create(gpu, "effects");
    pawl_resource from = pawl_graph_import_texture(graph, make_texture(gpu, PAWL_FORMAT_RGBA8_UNORM, SIDE, SIDE, NULL));
    for (int i = 0; i < 10; i++) {
        pawl_resource to = i < 9 ? transient_texture(graph, NULL) : pawl_graph_import_texture(graph, result);
        pawl_graph_render(
            graph,
            &(pawl_node_desc){.reads = {from}, .colors = {{.texture = to}}, .record = record_effect, .user = &effect});
        from = to;
    }
    uint32_t textures = pawl_device_stats(gpu).textures;
    assert_ok(pawl_graph_compile(graph));
    pawl_graph_info info = pawl_graph_describe(graph);
    assert_int_equal(info.transients, 9);
    assert_int_equal(info.allocations, 2);
    assert_int_equal(info.bytes, 2 * BYTES);
    assert_int_equal(info.saved_bytes, 7 * BYTES);
    assert_int_equal(pawl_device_stats(gpu).textures, textures + 2);
    for (uint32_t add = 1; add <= 2; add++) {
        run_graph(gpu, graph, &(pawl_encode_desc){.parameters = &add});
        assert_texture_is(result, 10 * add * 0x01010101U);
    }
    assert_ok(pawl_graph_destroy(graph));
    assert_int_equal(pawl_device_stats(gpu).textures, textures);
}

TEST(graph_runs_producers_first_and_drops_what_no_output_needs) {
    pawl_buffer result = labelled_buffer(gpu, NULL);
    pawl_graph graph = pawl_graph_create(gpu, NULL);
    pawl_resource a = transient_buffer(graph, "a"), b = transient_buffer(graph, "b");
    add_copy(graph, "output", pawl_graph_import_buffer(graph, result), b);
    add_copy(graph, "unused", transient_buffer(graph, "c"), a);
    add_copy(graph, "middle", b, a);
    add_fill(graph, "source", a, 7);
    add_fill(graph, "last writer", a, 8);
    pawl_graph_compute(graph, &(pawl_node_desc){.label = "kept", .keep = true});
    assert_ok(pawl_graph_compile(graph));
    assert_positions(graph, (uint32_t[]){3, UINT32_MAX, 2, 0, 1, 4}, 6);
    assert_int_equal(pawl_graph_describe(graph).dropped, 1);
    assert_string_equal(pawl_graph_node(graph, 1).label, "unused");
    run_graph(gpu, graph, NULL);
    assert_int_equal(read_word(result, 0), 8);
}

TEST(graph_reader_sees_the_writers_added_before_it) {
    pawl_buffer history = labelled_buffer(gpu, NULL), seen[] = {labelled_buffer(gpu, NULL), labelled_buffer(gpu, NULL)};
    pawl_graph graph = pawl_graph_create(gpu, NULL);
    pawl_resource past = pawl_graph_import_buffer(graph, history), work = transient_buffer(graph, NULL);
    add_copy(graph, "before", pawl_graph_import_buffer(graph, seen[0]), past);
    add_fill(graph, NULL, work, 1);
    add_copy(graph, "between", pawl_graph_import_buffer(graph, seen[1]), work);
    add_fill(graph, NULL, work, 2);
    add_copy(graph, "after", past, work);
    add_fill(graph, "unseen", work, 3);
    assert_ok(pawl_graph_compile(graph));
    assert_positions(graph, (uint32_t[]){0, 1, 2, 3, 4, UINT32_MAX}, 6);
    for (uint32_t round = 0; round < 2; round++) {
        run_graph(gpu, graph, NULL);
        assert_int_equal(read_word(seen[0], 0), round ? 2 : 0);
        assert_int_equal(read_word(seen[1], 0), 1);
    }
}

TEST(graph_drops_a_writer_that_a_clear_replaces_and_resolves_what_remains) {
    pawl_texture result = make_target(gpu, PAWL_FORMAT_RGBA8_UNORM, SIDE, SIDE);
    pawl_graph graph = pawl_graph_create(gpu, NULL);
    pawl_texture_desc desc = {.width = SIDE, .height = SIDE, .samples = 4, .usage = PAWL_TEXTURE_TARGET};
    pawl_resource samples = pawl_graph_texture(graph, &desc);
    desc.format = PAWL_FORMAT_D32_FLOAT;
    pawl_resource depth = pawl_graph_texture(graph, &desc);
    pawl_graph_render(graph, &(pawl_node_desc){.colors = {{.texture = samples, .clear = {1, 0, 0, 1}}}});
    pawl_graph_render(graph, &(pawl_node_desc){.colors = {{.texture = samples, .clear = {0, 1, 0, 1}}}});
    pawl_graph_render(graph, &(pawl_node_desc){.depth = {.texture = depth, .clear = 1}});
    pawl_node_color kept = {
        .texture = samples, .resolve = pawl_graph_import_texture(graph, result), .load = PAWL_LOAD_KEEP};
    pawl_graph_render(graph, &(pawl_node_desc){.colors = {kept}, .depth = {.texture = depth, .read_only = true}});
    assert_ok(pawl_graph_compile(graph));
    assert_positions(graph, (uint32_t[]){UINT32_MAX, 0, 1, 2}, 4);
    run_graph(gpu, graph, NULL);
    assert_texture_is(result, GREEN);
}

static void record_ones(const pawl_node_context *node, void *user) {
    (void)user;
    pawl_texture_desc desc = pawl_texture_describe(node->writes[0].texture);
    for (uint32_t level = 0; level < desc.levels; level++) {
        pawl_region region = pawl_whole(node->writes[0].texture, level);
        size_t size = region_size(region);
        pawl_write_texture(node->pass, region, (pawl_pixels){.data = memset(scratch(size), 1, size), .size = size});
    }
}

static void record_all_levels(const pawl_node_context *node, void *user) {
    (void)user;
    pawl_texture from = node->reads[0].texture, to = node->writes[0].texture;
    for (uint32_t level = 0; level < pawl_texture_describe(from).levels; level++)
        pawl_copy_texture(node->pass, pawl_whole(to, level), pawl_whole(from, level));
}

/* The first transient is filled; the second, in the same texture, has a writer that writes nothing. */
static void check_shared_texture_is_zeroed(pawl_device gpu, const pawl_texture_desc *desc) {
    if (!pawl_device_format(gpu, desc->format).usage) return;
    if (desc->width > pawl_device_limit(gpu, PAWL_LIMIT_MAX_TEXTURE_3D)) return;
    pawl_texture results[2];
    pawl_graph graph = pawl_graph_create(gpu, NULL);
    for (int i = 0; i < 2; i++) {
        results[i] = pawl_texture_create(gpu, desc);
        pawl_resource work = pawl_graph_texture(graph, desc), result = pawl_graph_import_texture(graph, results[i]);
        pawl_graph_copy(graph, &(pawl_node_desc){.writes = {work}, .record = i ? NULL : record_ones});
        pawl_graph_copy(graph, &(pawl_node_desc){.reads = {work}, .writes = {result}, .record = record_all_levels});
    }
    assert_ok(pawl_graph_compile(graph));
    assert_int_equal(pawl_graph_describe(graph).allocations, 1);
    run_graph(gpu, graph, NULL);
    uint64_t bytes = 0;
    for (uint32_t level = 0; level < pawl_texture_describe(results[0]).levels; level++) {
        assert_region_is(pawl_whole(results[0], level), 0x01010101);
        assert_region_is(pawl_whole(results[1], level), 0);
        bytes += region_size(pawl_whole(results[0], level));
    }
    assert_int_equal(pawl_graph_describe(graph).saved_bytes, bytes);
    pawl_graph_destroy(graph);
}

static void assert_counted_alike(pawl_device gpu, const pawl_texture_desc *desc) {
    pawl_graph graph = pawl_graph_create(gpu, NULL);
    pawl_graph_copy(graph, &(pawl_node_desc){.writes = {pawl_graph_texture(graph, desc)}, .keep = true});
    const uint64_t before = pawl_device_stats(gpu).texture_bytes;
    assert_ok(pawl_graph_compile(graph));
    const uint64_t bytes = pawl_graph_describe(graph).bytes;
    assert_int_not_equal(bytes, 0);
    assert_int_equal(pawl_device_stats(gpu).texture_bytes - before, bytes);
    const pawl_texture direct = pawl_texture_create(gpu, desc);
    assert_int_equal(pawl_device_stats(gpu).texture_bytes - before, 2 * bytes);
    pawl_texture_destroy(direct);
    pawl_graph_destroy(graph);
}

FRESH_TEST(graph_counts_the_bytes_of_a_texture_as_the_device_does) {
    enum { WHOLE = 120 }; /* every block's side divides it */
    for (int i = PAWL_FORMAT_NONE + 1; i < PAWL_FORMAT_COUNT; i++) {
        const pawl_format format = (pawl_format)i;
        const pawl_texture_usage usage =
            pawl_device_format(gpu, format).usage & (PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_TARGET);
        const pawl_texture_desc desc = {
            .format = format, .usage = usage, .width = WHOLE, .height = WHOLE, .levels = PAWL_ALL_LEVELS};
        if (usage) assert_counted_alike(gpu, &desc);
    }
    const pawl_texture_desc shapes[] = {
        {.width = 5, .height = 3},
        {.kind = PAWL_TEXTURE_CUBE, .width = 4, .height = 4, .levels = PAWL_ALL_LEVELS},
        {.kind = PAWL_TEXTURE_3D, .width = 2, .height = 3, .depth = 9},
        {.width = 5, .height = 3, .samples = 4, .usage = PAWL_TEXTURE_TARGET},
    };
    for (size_t i = 0; i < LENGTH(shapes); i++) assert_counted_alike(gpu, &shapes[i]);
}

TEST(graph_zeroes_shared_textures_of_every_shape) {
    const pawl_texture_desc descs[] = {
        {.format = PAWL_FORMAT_RGBA8_UNORM, .width = 5, .height = 3},
        {.format = PAWL_FORMAT_RGBA8_UNORM,
         .kind = PAWL_TEXTURE_CUBE,
         .width = 6,
         .height = 6,
         .levels = PAWL_ALL_LEVELS},
        {.format = PAWL_FORMAT_D16_UNORM, .width = 4, .height = 4},
        {.format = PAWL_FORMAT_RGBA8_UNORM,
         .kind = PAWL_TEXTURE_3D,
         .width = 128,
         .height = 96,
         .depth = 30,
         .levels = has_features(gpu, PAWL_FEATURE_VOLUME_MIPMAPS) ? 3 : 1},
        {.format = PAWL_FORMAT_RGBA8_UNORM, .kind = PAWL_TEXTURE_3D, .width = 700, .height = 500, .depth = 2},
        {.format = PAWL_FORMAT_BC1_UNORM, .width = 20, .height = 12, .levels = 2},
    };
    for (size_t i = 0; i < LENGTH(descs); i++) check_shared_texture_is_zeroed(gpu, &descs[i]);
}

static void record_one_word(const pawl_node_context *node, void *user) {
    (void)user;
    pawl_fill_buffer(node->pass, node->writes[0].buffer, 4 * (uint64_t)*(const uint32_t *)node->parameters, 4, 9);
}

TEST(graph_encodes_many_times_in_a_frame_and_carries_nothing_over) {
    pawl_graph graph = pawl_graph_create(gpu, NULL);
    pawl_resource work = transient_buffer(graph, NULL);
    pawl_resource result = pawl_graph_expect_buffer(graph, &(pawl_buffer_desc){.size = BYTES});
    pawl_graph_copy(graph, &(pawl_node_desc){.writes = {work}, .record = record_one_word});
    add_copy(graph, NULL, result, work);
    assert_ok(pawl_graph_compile(graph));

    pawl_ring ring = pawl_ring_create(gpu, &(pawl_ring_desc){.size = 2 * BYTES});
    pawl_ticket tickets[3];
    pawl_frame frame = pawl_frame_begin(gpu);
    for (uint32_t i = 0; i < LENGTH(tickets); i++) {
        assert_ok(pawl_ring_acquire(ring, PAWL_NOW, &tickets[i]));
        pawl_override override = {.resource = result, .buffer = pawl_ticket_buffer(tickets[i])};
        assert_ok(pawl_graph_encode(
            graph, frame, &(pawl_encode_desc){.parameters = &i, .overrides = &override, .override_count = 1}));
        assert_ok(pawl_ticket_mark_encoded(tickets[i], frame, BYTES));
    }
    assert_ok(pawl_graph_destroy(graph));
    assert_submits(frame);
    for (uint32_t i = 0; i < LENGTH(tickets); i++) {
        uint32_t words[WORDS], expected[WORDS] = {0};
        expected[i] = 9;
        assert_ok(pawl_ticket_read(tickets[i], words, sizeof words, PAWL_FOREVER));
        assert_memory_equal(words, expected, sizeof words);
    }
}

TEST(graph_override_lasts_for_one_encoding) {
    pawl_texture usual = make_target(gpu, PAWL_FORMAT_RGBA8_UNORM, SIDE, SIDE);
    pawl_texture other = make_target(gpu, PAWL_FORMAT_RGBA8_UNORM, SIDE, SIDE);
    pawl_graph graph = pawl_graph_create(gpu, NULL);
    pawl_resource target = pawl_graph_import_texture(graph, usual);
    pawl_graph_render(graph, &(pawl_node_desc){.colors = {{.texture = target, .clear = {0, 0, 1, 1}}}});
    assert_ok(pawl_graph_compile(graph));
    run_graph(
        gpu, graph,
        &(pawl_encode_desc){.overrides = &(pawl_override){.resource = target, .texture = other}, .override_count = 1});
    assert_texture_is(other, BLUE);
    assert_texture_is(usual, 0);
    run_graph(gpu, graph, NULL);
    assert_texture_is(usual, BLUE);
}

TEST(graph_nodes_have_layers_views_depth_resolves_and_read_only_aspects) {
    enum { HALF = 0x3f000000 }; /* as a float */
    need_features(gpu, PAWL_FEATURE_LAYERED_TARGETS | PAWL_FEATURE_MULTIVIEW | PAWL_FEATURE_DEPTH_RESOLVE);
    need_format(gpu, PAWL_FORMAT_D32_FLOAT_S8, PAWL_TEXTURE_TARGET);
    pawl_texture_desc desc = {
        .kind = PAWL_TEXTURE_2D_ARRAY, .width = SIDE, .height = SIDE, .depth = 4, .usage = PAWL_TEXTURE_TARGET};
    const pawl_texture array = pawl_texture_create(gpu, &desc);
    const pawl_texture resolved = make_target(gpu, PAWL_FORMAT_D32_FLOAT_S8, SIDE, SIDE);
    const pawl_graph graph = pawl_graph_create(gpu, NULL);
    desc = pawl_texture_describe(resolved);
    desc.samples = 4;
    desc.usage = PAWL_TEXTURE_TARGET;
    const pawl_resource samples = pawl_graph_texture(graph, &desc), colors = pawl_graph_import_texture(graph, array);
    const pawl_node_desc nodes[] = {{.colors = {{.texture = colors, .clear = {1, 0, 0, 1}}}, .layers = 2},
                                    {.colors = {{.texture = colors, .layer = 2, .clear = {0, 0, 1, 1}}}, .views = 2},
                                    {.depth = {samples, .clear = 0.5f, .stencil_clear = 1}},
                                    {.depth = {samples, .stencil_clear = 7, .depth_read_only = true}},
                                    {.depth = {samples, .depth_read_only = true, .stencil_read_only = true,
                                               .resolve = pawl_graph_import_texture(graph, resolved)}}};
    for (size_t i = 0; i < sizeof nodes / sizeof *nodes; i++) pawl_graph_render(graph, &nodes[i]);
    assert_ok(pawl_graph_compile(graph));
    run_graph(gpu, graph, NULL);
    pawl_region layer = {array, .width = SIDE, .height = SIDE, .depth = 1};
    for (; layer.z < 4; layer.z++) assert_region_is(layer, layer.z < 2 ? RED : BLUE);
    assert_texture_is(resolved, HALF);
    assert_region_is(((pawl_region){resolved, .width = SIDE, .height = SIDE, .stencil = true}), 7);
}

TEST(graph_expects_a_texture_of_any_size) {
    pawl_graph graph = pawl_graph_create(gpu, NULL);
    pawl_resource screen = pawl_graph_expect_texture(graph, &(pawl_texture_desc){0});
    pawl_graph_expect_buffer(graph, &(pawl_buffer_desc){.label = "no node uses it", .size = 4});
    pawl_graph_render(graph, &(pawl_node_desc){.colors = {{.texture = screen, .clear = {1, 0, 0, 1}}}});
    assert_ok(pawl_graph_compile(graph));
    for (uint32_t width = 1; width < 20; width += 9) {
        pawl_override override = {.resource = screen, .texture = make_target(gpu, PAWL_FORMAT_RGBA8_UNORM, width, 3)};
        run_graph(gpu, graph, &(pawl_encode_desc){.overrides = &override, .override_count = 1});
        assert_texture_is(override.texture, RED);
    }
}

TEST(graph_draws_to_a_surface_that_is_resized) {
    pawl_surface surface = pawl_surface_create(gpu, &(pawl_surface_desc){.width = 1, .height = 1});
    pawl_graph graph = pawl_graph_create(gpu, NULL);
    pawl_resource screen =
        pawl_graph_expect_texture(graph, &(pawl_texture_desc){.format = pawl_surface_describe(surface).format});
    pawl_graph_render(graph, &(pawl_node_desc){.colors = {{.texture = screen, .clear = {1, 0, 0, 1}}}});
    pawl_graph_render(graph, &(pawl_node_desc){.colors = {{.texture = screen, .load = PAWL_LOAD_KEEP}}});
    assert_ok(pawl_graph_compile(graph));
    for (uint32_t width = 1; width <= SIDE; width++) {
        assert_ok(pawl_surface_resize(surface, width, 1));
        pawl_frame frame = pawl_frame_begin(gpu);
        pawl_override override = {.resource = screen};
        assert_ok(pawl_surface_acquire(surface, frame, PAWL_FOREVER, &override.texture));
        assert_ok(pawl_graph_encode(graph, frame, &(pawl_encode_desc){.overrides = &override, .override_count = 1}));
        pawl_ticket ticket = pawl_read_texture(frame, pawl_whole(override.texture, 0));
        assert_submits(frame);
        uint32_t row[SIDE] = {0};
        assert_ok(pawl_ticket_read(ticket, row, sizeof row, PAWL_FOREVER));
        for (uint32_t x = 0; x < SIDE; x++) assert_int_equal(row[x], x < width ? RED : 0);
    }
    assert_ok(pawl_surface_destroy(surface));
}

TEST(graph_orders_a_long_chain_that_was_added_backwards) {
    enum { NODES = 10000 };
    pawl_graph graph = pawl_graph_create(gpu, NULL);
    pawl_resource to = pawl_graph_import_buffer(graph, labelled_buffer(gpu, NULL));
    for (int i = 1; i < NODES; i++) {
        pawl_resource from = transient_buffer(graph, NULL);
        add_copy(graph, NULL, to, from);
        to = from;
    }
    add_fill(graph, NULL, to, 5);
    assert_ok(pawl_graph_compile(graph));
    assert_int_equal(pawl_graph_describe(graph).allocations, 2);
    for (uint32_t i = 0; i < NODES; i++) assert_int_equal(pawl_graph_node(graph, i).position, NODES - 1 - i);
    pawl_graph_destroy(graph);
}
