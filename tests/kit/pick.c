/* Picks, against what the CPU finds in the same picture. */
#include "graphs.h"

#include "cover.vert.h"
#include "pick.frag.h"

#include <stdlib.h>

struct shape {
    pawl_rect rect;
    pawl_pick pick;
};

enum { WIDTH = 37, HEIGHT = 23, SHAPES = 12 };

struct scene {
    pawl_pipeline pipeline;
    struct shape shapes[SHAPES];
};

static bool contains(pawl_rect rect, int64_t x, int64_t y) {
    return x >= rect.x && y >= rect.y && x - rect.x < rect.width && y - rect.y < rect.height;
}

/* It has object 0, and a shape that cannot be picked. */
static struct scene make_scene(pawl_device gpu) {
    uint64_t seed = 5;
    struct scene scene = {.pipeline =
                              make_pipeline(gpu, &cover_vert, &pick_frag,
                                            &(pawl_pipeline_desc){.colors = {{.format = PAWL_FORMAT_RG32_SINT}}})};
    for (int32_t i = 0; i < SHAPES; i++) {
        pawl_rect rect = {(int32_t)random_below(&seed, WIDTH) - 3, (int32_t)random_below(&seed, HEIGHT) - 3, 11, 8};
        scene.shapes[i] = (struct shape){rect, {SHAPES - 2 - i, i % 3}};
    }
    return scene;
}

static void draw_scene(pawl_pass pass, const struct scene *scene) {
    pawl_bind_pipeline(pass, scene->pipeline);
    for (size_t i = 0; i < SHAPES; i++) {
        pawl_set_scissor(pass, scene->shapes[i].rect);
        pawl_set_uniforms(pass, PICK_FRAG_SLOT_SHAPE, &scene->shapes[i].pick, sizeof(pawl_pick));
        pawl_draw(pass, 3, 1, 0, 0);
    }
}

static void check_point(const struct scene *scene, pawl_ticket ticket, const int32_t *point) {
    pawl_pick expected = {-1, -1}, pick;
    for (size_t i = 0; i < SHAPES && contains((pawl_rect){0, 0, WIDTH, HEIGHT}, point[0], point[1]); i++)
        if (contains(scene->shapes[i].rect, point[0], point[1])) expected = scene->shapes[i].pick;
    assert_int_equal(pawl_ticket_size(ticket), 8);
    assert_ok(pawl_ticket_read(ticket, &pick, sizeof pick, PAWL_FOREVER));
    assert_int_equal(pawl_pick_decode(&pick, sizeof pick, &pick), expected.object >= 0);
    assert_int_equal(pick.object, expected.object);
    assert_int_equal(pick.batch, expected.object >= 0 ? expected.batch : -1);
}

static pawl_ticket reserve(pawl_ring ring) {
    pawl_ticket ticket;
    assert_ok(pawl_ring_acquire(ring, PAWL_FOREVER, &ticket));
    return ticket;
}

static pawl_texture make_picks(pawl_device gpu, uint32_t width, uint32_t height, const pawl_pick *texels) {
    pawl_texture_desc desc = pawl_pick_texture_desc(width, height);
    desc.data = texels;
    desc.data_size = texels ? sizeof *texels * width * height : 0;
    return pawl_texture_create(gpu, &desc);
}

TEST(pick_finds_what_was_drawn_at_each_point_and_nothing_outside) {
    struct scene scene = make_scene(gpu);
    pawl_texture picks = make_picks(gpu, WIDTH, HEIGHT, NULL);
    pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_RENDER(pass, frame, &(pawl_render_desc){.colors = {pawl_pick_target(picks)}}) {
        draw_scene(pass, &scene);
    }
    assert_submits(frame);
    pawl_ring ring = pawl_ring_create(gpu, &(pawl_ring_desc){.size = sizeof(pawl_pick), .slots = WIDTH + 2});
    for (int32_t y = -1; y <= HEIGHT; y++) {
        pawl_ticket tickets[WIDTH + 2];
        frame = pawl_frame_begin(gpu);
        for (int32_t x = -1; x <= WIDTH; x++) pawl_pick_point(tickets[x + 1] = reserve(ring), frame, picks, x, y);
        assert_submits(frame);
        for (int32_t x = -1; x <= WIDTH; x++) check_point(&scene, tickets[x + 1], (int32_t[]){x, y});
    }
}

static void record_scene(const pawl_node_context *node, void *scene) { draw_scene(node->pass, scene); }

static void record_pick(const pawl_node_context *node, void *user) {
    (void)user;
    const int32_t *point = node->parameters;
    pawl_pick_copy(node->pass, node->writes[0].buffer, 0, node->reads[0].texture, point[0], point[1]);
}

TEST(pick_through_a_graph) {
    struct scene scene = make_scene(gpu);
    pawl_graph graph = pawl_graph_create(gpu, NULL);
    pawl_texture_desc desc = pawl_pick_texture_desc(WIDTH, HEIGHT);
    pawl_resource picks = pawl_graph_texture(graph, &desc);
    pawl_resource answer = pawl_graph_expect_buffer(graph, &(pawl_buffer_desc){.size = sizeof(pawl_pick)});
    pawl_graph_render(
        graph, &(pawl_node_desc){.colors = {pawl_pick_node_target(picks)}, .record = record_scene, .user = &scene});
    pawl_graph_copy(graph, &(pawl_node_desc){.reads = {picks}, .writes = {answer}, .record = record_pick});
    assert_ok(pawl_graph_compile(graph));
    pawl_ring ring = pawl_ring_create(gpu, &(pawl_ring_desc){.size = sizeof(pawl_pick), .slots = 1});
    for (int32_t i = -1; i <= HEIGHT + 1; i++) {
        const int32_t point[] = {i > HEIGHT ? INT32_MAX : i * 3 / 2, i > HEIGHT ? INT32_MIN : i};
        pawl_ticket ticket = reserve(ring);
        pawl_override override = {.resource = answer, .buffer = pawl_ticket_buffer(ticket)};
        pawl_frame frame = pawl_frame_begin(gpu);
        pawl_graph_encode(graph, frame,
                          &(pawl_encode_desc){.parameters = point, .overrides = &override, .override_count = 1});
        pawl_ticket_mark_encoded(ticket, frame, sizeof(pawl_pick));
        assert_submits(frame);
        check_point(&scene, ticket, point);
    }
}

/* ---- Rectangles ---- */

struct picture {
    uint32_t width, height;
    pawl_pick *texels;
    pawl_texture texture;
};

static int compare_picks(const void *a, const void *b) { return memcmp(a, b, sizeof(pawl_pick)); }

static size_t sort_distinct(pawl_pick *picks, size_t count) {
    qsort(picks, count, sizeof *picks, compare_picks);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!kept || compare_picks(&picks[i], &picks[kept - 1]) != 0) picks[kept++] = picks[i];
    return kept;
}

/* `hits` texels, anywhere, get one of `objects` objects in one of two batches. */
static struct picture scatter(pawl_device gpu, uint32_t width, uint32_t height, uint32_t hits, uint32_t objects) {
    uint64_t seed = hits + objects;
    size_t size = sizeof(pawl_pick) * width * height;
    struct picture picture = {.width = width, .height = height, .texels = memset(scratch(size), 0xff, size)};
    for (uint32_t i = 0; i < hits; i++) {
        pawl_pick pick = {(int32_t)random_below(&seed, objects), -(int32_t)random_below(&seed, 2)};
        picture.texels[random_below(&seed, width * height)] = pick;
    }
    picture.texture = make_picks(gpu, width, height, picture.texels);
    return picture;
}

/* Returns how many there are in truth. */
static size_t check_rect(pawl_device gpu, pawl_picker picker, const struct picture *picture, pawl_rect rect) {
    size_t count = 0, size = pawl_picker_size(picker), capacity = size / sizeof(pawl_pick) - 1;
    pawl_pick *expected = scratch(sizeof *expected * picture->width * picture->height);
    for (uint32_t i = 0; i < picture->width * picture->height; i++)
        if (picture->texels[i].object >= 0 && contains(rect, i % picture->width, i / picture->width))
            expected[count++] = picture->texels[i];
    count = sort_distinct(expected, count);

    pawl_ring ring = pawl_ring_create(gpu, &(pawl_ring_desc){.size = size, .slots = 1});
    pawl_ticket ticket = reserve(ring);
    pawl_frame frame = pawl_frame_begin(gpu);
    assert_ok(pawl_pick_rect(ticket, frame, picker, picture->texture, rect));
    assert_submits(frame);
    void *bytes = scratch(size);
    assert_ok(pawl_ticket_read(ticket, bytes, size, PAWL_FOREVER));
    pawl_ring_destroy(ring);

    pawl_selection selection = pawl_pick_decode_rect(bytes, size);
    assert_int_equal(selection.overflowed, count > capacity);
    assert_int_equal(selection.count, count > capacity ? capacity : count);
    pawl_pick *found = memcpy(scratch(size), selection.picks, selection.count * sizeof *found);
    assert_int_equal(sort_distinct(found, selection.count), selection.count);
    for (size_t i = 0; i < selection.count; i++)
        assert_non_null(bsearch(&found[i], expected, count, sizeof *found, compare_picks));
    return count;
}

TEST(pick_rect_lists_the_distinct_objects_inside) {
    struct picture picture = scatter(gpu, 61, 47, 4000, 150);
    pawl_picker picker = pawl_picker_create(gpu, NULL);
    const pawl_rect rects[] = {
        {0, 0, 61, 47}, {60, 46, 1, 1}, {-5, -5, INT32_MAX, INT32_MAX}, {50, 40, INT32_MAX, 9}, {3, 3, 0, 9},
        {61, 0, 5, 5},  {0, -9, 5, 9},  {INT32_MIN, INT32_MIN, 5, 5}};
    for (size_t i = 0; i < LENGTH(rects); i++) check_rect(gpu, picker, &picture, rects[i]);
    uint64_t seed = 9;
    for (int i = 0; i < 12; i++) {
        pawl_rect rect = {(int32_t)random_below(&seed, 70) - 9, (int32_t)random_below(&seed, 50) - 9,
                          (int32_t)random_below(&seed, 40), (int32_t)random_below(&seed, 40)};
        check_rect(gpu, picker, &picture, rect);
    }
    pawl_picker_destroy(picker);
}

/* The larger picture takes several bands. */
TEST(pick_rect_says_exactly_when_they_do_not_fit) {
    const struct picture pictures[] = {scatter(gpu, 64, 64, 9000, 1000), scatter(gpu, 1100, 1000, 900, 400)};
    const pawl_rect all = {0, 0, 1100, 1000};
    for (size_t i = 0; i < LENGTH(pictures); i++) {
        pawl_picker picker = pawl_picker_create(gpu, &(pawl_picker_desc){.capacity = 1});
        uint32_t count = (uint32_t)check_rect(gpu, picker, &pictures[i], all);
        assert_true(count > 500);
        for (uint32_t capacity = count - 1; capacity <= count; capacity++) {
            pawl_picker_destroy(picker);
            picker = pawl_picker_create(gpu, &(pawl_picker_desc){.capacity = capacity});
            check_rect(gpu, picker, &pictures[i], all);
        }
        pawl_picker_destroy(picker);
    }
}

TEST(pick_misuse_spoils_the_frame) {
    pawl_texture picks = make_picks(gpu, 4, 4, NULL), colors = make_target(gpu, PAWL_FORMAT_RG32_FLOAT, 4, 4);
    pawl_picker picker = pawl_picker_create(gpu, NULL);
    pawl_ring ring = pawl_ring_create(gpu, &(pawl_ring_desc){.size = sizeof(pawl_pick), .slots = 8});
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pick_point(reserve(ring), frame, colors, 0, 0);
    assert_spoiled(frame, "pick.format");
    assert_mentions("RG32_FLOAT");
    pawl_pick_point(reserve(ring), frame = pawl_frame_begin(gpu), (pawl_texture){0}, 0, 0);
    assert_spoiled(frame, "handle.none");
    pawl_pick_point((pawl_ticket){0}, frame = pawl_frame_begin(gpu), picks, -1, 0);
    assert_spoiled(frame, "handle.none");
    pawl_pick_rect(reserve(ring), frame = pawl_frame_begin(gpu), picker, picks, (pawl_rect){2, 2, -1, 1});
    assert_spoiled(frame, "argument.range");
    pawl_pick_rect(reserve(ring), frame = pawl_frame_begin(gpu), picker, picks, (pawl_rect){0, 0, 1, 1});
    assert_spoiled(frame, "ticket.too-small");
    frame = pawl_frame_begin(gpu);
    PAWL_COPY(pass, frame, NULL) {
        pawl_pick_copy(pass, labelled_buffer(gpu, NULL), 4, picks, -1, -1);
    }
    assert_spoiled(frame, "buffer.alignment");
    assert_none(pawl_picker_create(gpu, &(pawl_picker_desc){.capacity = PAWL_MAX_PICKS + 1}), "limit.passed");
}

PLAIN_TEST(pick_decoders_tell_nothing_from_object_zero_and_check_sizes) {
    const int32_t words[] = {0, 0, -1, 7, 2, 0, 1, 1};
    pawl_pick pick;
    assert_true(pawl_pick_decode(words, 8, NULL));
    assert_false(pawl_pick_decode(words + 2, 8, &pick));
    assert_int_equal(pick.batch, -1);
    assert_false(pawl_pick_decode(NULL, 0, NULL));
    assert_int_equal(pawl_pick_decode_rect(NULL, 0).count, 0);
    assert_false(pawl_pick_decode(words, 4, NULL));
    assert_reported("pick.bytes");
    assert_false(pawl_pick_decode(NULL, 8, NULL));
    assert_reported("argument.null");
    assert_int_equal(pawl_pick_decode_rect(words + 4, 16).count, 0);
    assert_reported("pick.bytes");
    assert_int_equal(pawl_pick_decode_rect(words, 8).count, 0);
    assert_reported("pick.bytes");
}
