/* The device's limits: each can be reached, and what is past it is refused. */
#include "api/common.h"
#include "limits/usage.h"
#include "support/system.h"

#include "cover.vert.h"
#include "outputs.frag.h"
#include "paint.frag.h"
#include "unwritten.vert.h"

static uint32_t limit_of(pawl_device gpu, pawl_limit limit) { return (uint32_t)pawl_device_limit(gpu, limit); }

static void reach_texture(pawl_device gpu, pawl_texture_desc desc) {
    const pawl_texture texture = pawl_texture_create(gpu, &desc);
    const pawl_region last = {texture, 0, desc.width - 1, desc.height - 1, desc.depth - 1, 1, 1};
    IN_COPY(write_solid(pass, last, BLUE));
    assert_region_is(last, BLUE);
    assert_region_is(box(texture, 0, 0, 1, 1), 0);
    pawl_texture_destroy(texture);
    uint32_t *longest = desc.depth > 1 ? &desc.depth : desc.height > 1 ? &desc.height : &desc.width;
    ++*longest;
    assert_none(pawl_texture_create(gpu, &desc), "device.limit");
}

TEST(texture_larger_than_any_allocation_is_refused) {
    need_software(gpu);
    assert_none(new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .width = 2048, .height = 2048, .depth = 256),
                "memory.exhausted");
    assert_texture_is(make_solid(gpu, 1, 1, RED), RED);
}

TEST(each_side_of_a_texture_reaches_its_limit) {
    const uint32_t flat = limit_of(gpu, PAWL_LIMIT_MAX_TEXTURE_2D), solid = limit_of(gpu, PAWL_LIMIT_MAX_TEXTURE_3D);
    const uint32_t shapes[][4] = {{PAWL_TEXTURE_2D, flat, 1, 1},
                                  {PAWL_TEXTURE_2D, 1, flat, 1},
                                  {PAWL_TEXTURE_2D_ARRAY, 1, 1, limit_of(gpu, PAWL_LIMIT_MAX_TEXTURE_LAYERS)},
                                  {PAWL_TEXTURE_3D, solid, 1, 1},
                                  {PAWL_TEXTURE_3D, 1, solid, 1},
                                  {PAWL_TEXTURE_3D, 1, 1, solid}};
    for (size_t i = 0; i < LENGTH(shapes); i++)
        reach_texture(gpu, (pawl_texture_desc){.kind = (pawl_texture_kind)shapes[i][0],
                                               .width = shapes[i][1],
                                               .height = shapes[i][2],
                                               .depth = shapes[i][3]});
}

FRESH_TEST(buffer_reaches_its_limit_or_the_end_of_memory) {
    const uint64_t most = pawl_device_limit(gpu, PAWL_LIMIT_MAX_BUFFER_SIZE);
    assert_none(new_buffer(.size = most + 1), "device.limit");
    if (!soaking() || most > 4096 * MIB) return;
    const pawl_buffer buffer = new_buffer(.size = most);
    IN_COPY(pawl_write_buffer(pass, buffer, most - 4, &(uint32_t){5}, 4));
    uint32_t words[2];
    read_buffer(buffer, most - sizeof words, words, sizeof words);
    assert_true(words[0] == 0 && words[1] == 5);
}

FRESH_TEST(texture_within_each_limit_but_larger_than_memory_is_refused) {
    need_software(gpu);
    const uint32_t side = limit_of(gpu, PAWL_LIMIT_MAX_TEXTURE_2D);
    const pawl_texture texture =
        new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .format = PAWL_FORMAT_RGBA32_FLOAT, .width = side, .height = side,
                    .depth = limit_of(gpu, PAWL_LIMIT_MAX_TEXTURE_LAYERS));
    assert_true(!texture.id && drop_errors() == 1);
    assert_texture_is(make_solid(gpu, 1, 1, RED), RED);
}

/* Drivers may have as few as 4096 allocations, and each import takes one. */
FRESH_TEST(buffers_over_host_memory_outnumber_the_drivers_allocations) {
    enum { COUNT = 4200 };
    uint32_t *words = scratch(COUNT * sizeof *words);
    pawl_buffer *buffers = scratch(COUNT * sizeof *buffers);
    for (uint32_t i = 0; i < COUNT; i++) {
        words[i] = i;
        buffers[i] = new_buffer(.size = 4, .usage = PAWL_BUFFER_MAP_WRITE, .host = &words[i]);
    }
    const pawl_buffer large = new_buffer(.size = 40 * MIB);
    IN_COPY(pawl_copy_buffer(pass, large, 0, buffers[COUNT - 1], 0, 4),
            pawl_copy_buffer(pass, large, 4, buffers[1], 0, 4));
    assert_buffer(large, ((uint32_t[]){COUNT - 1, 1}), 8);
}

TEST(storage_that_is_only_read_needs_no_feature_for_writing) {
    const float corners[3][4] = {{-1, -1, 0, 1}, {3, -1, 0, 1}, {-1, 3, 0, 1}};
    const pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_STORAGE, corners, sizeof corners);
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    IN_RENDER(target, pawl_bind_buffer(pass, 4, buffer, 0, PAWL_WHOLE),
              paint(pass, make_pipeline(gpu, &unwritten_vert, &paint_frag, NULL), RED));
    assert_texture_is(target, RED);
}

/* The validation layer objects if the driver is given too many. */
TEST(fragment_shader_with_more_outputs_than_the_driver_allows_is_refused) {
    need_features(gpu, PAWL_FEATURE_FRAGMENT_WRITES);
    const pawl_pipeline pipeline = new_pipeline(.vertex = make_shader(gpu, &cover_vert),
                                                .fragment = make_shader(gpu, &outputs_frag), .colors[0] = {RGBA8});
    assert_int_equal(take_errors("driver.unsupported"), !pipeline.id);
}

TEST(graph_takes_nodes_and_resources_to_its_limit) {
    if (!soaking()) skip();
    const pawl_buffer_desc word = {.size = 4};
    pawl_graph graph = pawl_graph_create(gpu, NULL);
    pawl_node_desc node = {.keep = true};
    for (uint32_t i = 0; i < PAWL_MAX_GRAPH_ITEMS; i++) {
        node.reads[PAWL_MAX_NODE_USES - 1] = node.writes[PAWL_MAX_NODE_USES - 1];
        node.writes[PAWL_MAX_NODE_USES - 1] = pawl_graph_buffer(graph, &word);
        pawl_graph_copy(graph, &node);
    }
    assert_ok(pawl_graph_compile(graph));
    const pawl_graph_info info = pawl_graph_describe(graph);
    assert_true(info.nodes == PAWL_MAX_GRAPH_ITEMS && info.transients == PAWL_MAX_GRAPH_ITEMS && info.allocations == 2);
    pawl_graph_destroy(graph);

    graph = pawl_graph_create(gpu, NULL);
    for (uint32_t i = 0; i <= PAWL_MAX_GRAPH_ITEMS; i++) pawl_graph_buffer(graph, &word);
    assert_reported("limit.passed");
    pawl_graph_destroy(graph);

    graph = pawl_graph_create(gpu, NULL);
    node = (pawl_node_desc){0};
    for (uint32_t i = 0; i <= PAWL_MAX_GRAPH_ITEMS; i++) pawl_graph_copy(graph, &node);
    assert_reported("limit.passed");
    pawl_graph_destroy(graph);
}
