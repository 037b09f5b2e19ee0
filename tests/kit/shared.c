/* The kit's objects, and a layer's own, on a shared device. Other threads only note what happened, since cmocka asserts
 * on the first alone. */
#include "graphs.h"

#include "support/until.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum { PEERS = 3, ROUNDS = 40 };

/* Another thread, which can pause in the middle of its work. */
struct peer {
    pthread_t thread;
    void (*run)(struct peer *p);
    atomic_bool has_paused, may_go_on, is_done;
    pawl_device gpu;
    uint64_t id;
    pawl_pass pass;
    pawl_pipeline pipeline;
    pawl_texture texture;
    pawl_status status;
    uint32_t count;
    char rule[64];
};

static void *run_peer(void *user) {
    struct peer *p = user;
    pawl_set_error_handler((pawl_error_handler){0});
    p->run(p);
    snprintf(p->rule, sizeof p->rule, "%s", pawl_last_error().rule);
    p->is_done = true;
    return NULL;
}

static void start(struct peer *p, void (*run)(struct peer *p)) {
    p->run = run;
    assert_int_equal(pthread_create(&p->thread, NULL, run_peer, p), 0);
}

static void pause_peer(struct peer *p) {
    for (p->has_paused = true; !p->may_go_on;) usleep(200);
}

static void start_until_paused(struct peer *p, void (*run)(struct peer *p)) {
    start(p, run);
    UNTIL(p->has_paused) usleep(200);
}

static void join(struct peer *p) {
    p->may_go_on = true;
    assert_int_equal(pthread_join(p->thread, NULL), 0);
}

static pawl_device make_shared_device(void) {
    const pawl_device gpu = pawl_device_create(&(pawl_device_desc){.shared = true, .allocator = counted_heap()});
    assert_made(gpu);
    return gpu;
}

/* ---- A layer's own objects ---- */

static atomic_uint finishes, final_count;

static void finish_counter(void *state) {
    final_count = *(uint32_t *)state;
    finishes++;
}

static const pawl_class counter_class = {"counter", sizeof(uint32_t), finish_counter};

static struct peer make_counter(void) {
    struct peer p = {.gpu = make_shared_device()};
    finishes = final_count = 0;
    assert_non_null(pawl_object_create("create", p.gpu, &counter_class, &p.id));
    return p;
}

static void count_with_a_pause(struct peer *p) {
    void *state = NULL;
    if (pawl_object_enter("count", (pawl_frame){0}, &counter_class, p->id, &state) != PAWL_OK) return;
    p->count = *(uint32_t *)state;
    pause_peer(p);
    *(uint32_t *)state = p->count + 1;
    pawl_object_leave(p->id);
}

PLAIN_TEST(threads_take_turns_in_an_object) {
    struct peer first = make_counter(), second = {.id = first.id};
    start_until_paused(&first, count_with_a_pause);
    start(&second, count_with_a_pause);
    pawl_object_leave(first.id); /* not this thread's to leave */
    void *state = NULL;
    assert_ok(pawl_object_find("find", (pawl_frame){0}, &counter_class, first.id, &state));
    usleep(20000);
    assert_false(second.has_paused);
    join(&first);
    join(&second);
    assert_ok(pawl_device_destroy(first.gpu));
    assert_int_equal(final_count, 2);
}

PLAIN_TEST(object_that_another_thread_is_in_is_finished_when_it_leaves) {
    struct peer inside = make_counter(), waiting = {.id = inside.id};
    start_until_paused(&inside, count_with_a_pause);
    start(&waiting, count_with_a_pause);
    assert_ok(pawl_object_destroy("destroy", &counter_class, inside.id));
    assert_int_equal(finishes, 0);
    join(&inside);
    join(&waiting);
    assert_true(finishes == 1 && final_count == 1);
    assert_string_equal(waiting.rule, "handle.ended");
    assert_ok(pawl_device_destroy(inside.gpu));
}

static void destroy_device(struct peer *p) { p->status = pawl_device_destroy(p->gpu); }

PLAIN_TEST(device_destroy_waits_for_a_thread_that_is_in_an_object) {
    const size_t blocks = heap_live_blocks();
    struct peer inside = make_counter(), destroyer = {.gpu = inside.gpu};
    start_until_paused(&inside, count_with_a_pause);
    start(&destroyer, destroy_device);
    usleep(20000);
    assert_true(!destroyer.is_done && !finishes);
    join(&inside);
    join(&destroyer);
    assert_ok(destroyer.status);
    assert_true(finishes == 1 && final_count == 1);
    assert_int_equal(heap_live_blocks(), blocks);
}

PLAIN_TEST(handler_hears_of_errors_once_its_thread_has_left) {
    const struct peer p = make_counter();
    void *state = NULL;
    assert_ok(pawl_object_enter("count", (pawl_frame){0}, &counter_class, p.id, &state));
    pawl_buffer_create(p.gpu, &(pawl_buffer_desc){0});
    const unsigned heard_inside = drop_errors();
    pawl_object_leave(p.id);
    assert_int_equal(heard_inside, 0);
    assert_reported("buffer.empty");
    assert_ok(pawl_device_destroy(p.gpu));
}

/* ---- Graphs ---- */

static void record_pause(const pawl_node_context *node, void *user) {
    (void)user;
    pause_peer(*(struct peer *const *)node->parameters);
}

static void encode_with_a_pause(struct peer *p) {
    const pawl_frame frame = pawl_frame_begin(p->gpu);
    pawl_graph_encode((pawl_graph){p->id}, frame, &(pawl_encode_desc){.parameters = &p});
    p->status = pawl_frame_submit(frame, NULL);
}

/* The graph pauses, and then fills the buffer that this returns with 7. */
static pawl_buffer start_encoding(struct peer *p) {
    p->gpu = make_shared_device();
    const pawl_graph graph = pawl_graph_create(p->gpu, NULL);
    const pawl_buffer result = labelled_buffer(p->gpu, NULL);
    pawl_graph_copy(graph,
                    &(pawl_node_desc){.writes = {transient_buffer(graph, NULL)}, .record = record_pause, .keep = true});
    add_fill(graph, "fill", pawl_graph_import_buffer(graph, result), 7);
    assert_ok(pawl_graph_compile(graph));
    p->id = graph.id;
    start_until_paused(p, encode_with_a_pause);
    return result;
}

PLAIN_TEST(graph_that_another_thread_encodes_answers_questions_and_refuses_changes) {
    struct peer p = {0};
    const pawl_buffer result = start_encoding(&p);
    const pawl_graph graph = {p.id};
    assert_int_equal(pawl_graph_describe(graph).nodes, 2);
    assert_string_equal(pawl_graph_node(graph, 1).label, "fill");
    assert_refused(pawl_graph_compile(graph), "graph.busy");
    const pawl_frame frame = pawl_frame_begin(p.gpu);
    assert_refused(pawl_graph_encode(graph, frame, NULL), "graph.busy");
    join(&p);
    assert_ok(p.status);
    assert_int_equal(read_word(result, 0), 7);
    assert_ok(pawl_device_destroy(p.gpu));
}

PLAIN_TEST(graph_may_be_destroyed_while_another_thread_encodes_it) {
    struct peer p = {0};
    const pawl_buffer result = start_encoding(&p);
    assert_ok(pawl_graph_destroy((pawl_graph){p.id}));
    join(&p);
    assert_string_equal(p.rule, "graph.pass-ended");
    assert_int_equal(read_word(result, 0), 0);
    assert_ok(pawl_device_destroy(p.gpu));
}

PLAIN_TEST(device_may_be_destroyed_while_another_thread_encodes_a_graph) {
    const size_t blocks = heap_live_blocks();
    struct peer p = {0};
    start_encoding(&p);
    assert_ok(pawl_device_destroy(p.gpu));
    join(&p);
    assert_string_equal(p.rule, "handle.ended");
    assert_int_equal(heap_live_blocks(), blocks);
}

/* It draws one column, and asks about the graph that is waiting for it. */
static void draw_part(struct peer *p) {
    pawl_set_scissor(p->pass, (pawl_rect){(int32_t)p->count, 0, 1, SIDE});
    draw_effect(p->pass, p->pipeline, p->texture, pawl_graph_describe((pawl_graph){p->id}).nodes + p->count);
    p->status = pawl_pass_end(p->pass);
}

struct split {
    pawl_graph graph;
    pawl_pipeline effect;
    pawl_texture stray; /* if there is one, the last part reads it */
};

static void record_in_parts(const pawl_node_context *node, void *user) {
    const struct split *s = user;
    pawl_pass parts[SIDE];
    struct peer peers[SIDE];
    assert_ok(pawl_pass_split(node->pass, SIDE, parts));
    for (uint32_t i = 0; i < SIDE; i++) {
        const pawl_texture source = s->stray.id && i == SIDE - 1 ? s->stray : node->reads[0].texture;
        peers[i] =
            (struct peer){.id = s->graph.id, .pass = parts[i], .pipeline = s->effect, .texture = source, .count = i};
        start(&peers[i], draw_part);
    }
    for (uint32_t i = 0; i < SIDE; i++) join(&peers[i]);
}

PLAIN_TEST(node_may_split_its_pass_among_threads) {
    gpu = make_shared_device();
    struct split s = {.graph = pawl_graph_create(gpu, NULL), .effect = make_effect(gpu)};
    const pawl_texture result = make_target(gpu, PAWL_FORMAT_RGBA8_UNORM, SIDE, SIDE);
    const pawl_resource chain[] = {transient_texture(s.graph, NULL), transient_texture(s.graph, NULL),
                                   transient_texture(s.graph, NULL), pawl_graph_import_texture(s.graph, result)};
    pawl_graph_copy(s.graph, &(pawl_node_desc){.writes = {chain[0]}});
    for (size_t i = 1; i < LENGTH(chain); i++)
        pawl_graph_render(s.graph, &(pawl_node_desc){.reads = {chain[i - 1]},
                                                     .colors = {{.texture = chain[i]}},
                                                     .record = record_in_parts,
                                                     .user = &s});
    assert_ok(pawl_graph_compile(s.graph));
    for (int round = 0; round < 2; round++) {
        run_graph(gpu, s.graph, NULL);
        for (uint32_t x = 0; x < SIDE; x++) assert_int_equal(read_pixel(result, x, 1) & 0xff, 3 * (LENGTH(chain) + x));
    }
    s.stray = make_target(gpu, PAWL_FORMAT_RGBA8_UNORM, SIDE, SIDE);
    assert_refused(pawl_graph_encode(s.graph, pawl_frame_begin(gpu), NULL), "graph.undeclared");
    assert_ok(pawl_device_destroy(gpu));
}

/* ---- Several threads at once ---- */

static void run_peers(struct peer *peers, struct peer model, void (*run)(struct peer *p)) {
    for (uint32_t i = 0; i < PEERS; i++) {
        peers[i] = model;
        start(&peers[i], run);
    }
    for (uint32_t i = 0; i < PEERS; i++) join(&peers[i]);
    for (uint32_t i = 0; i < PEERS; i++) {
        assert_string_equal(peers[i].rule, "");
        assert_int_equal(peers[i].count, ROUNDS);
    }
}

static void resize_and_ask(struct peer *p) {
    const pawl_framebuffer framebuffer = {p->id};
    for (uint32_t side = 1; side <= ROUNDS; side++) {
        pawl_framebuffer_resize(framebuffer, side, 2 * side);
        const pawl_framebuffer_desc desc = pawl_framebuffer_describe(framebuffer);
        p->count += desc.height == 2 * desc.width && pawl_framebuffer_color(framebuffer, 0).id;
    }
}

PLAIN_TEST(threads_resize_and_ask_one_framebuffer) {
    gpu = make_shared_device();
    const pawl_framebuffer framebuffer = pawl_framebuffer_create(
        gpu, &(pawl_framebuffer_desc){.width = 1, .height = 2, .colors = {{.format = PAWL_FORMAT_RGBA8_UNORM}}});
    struct peer peers[PEERS];
    run_peers(peers, (struct peer){.id = framebuffer.id}, resize_and_ask);
    assert_int_equal(pawl_device_stats(gpu).textures, 1);
    assert_ok(pawl_device_destroy(gpu));
}

static void trace_frames(struct peer *p) {
    const pawl_trace trace = {p->id};
    for (int i = 0; i < ROUNDS; i++) {
        const pawl_frame frame = pawl_trace_begin(trace, "shared frame");
        pawl_pass_end(pawl_copy_begin(frame, NULL));
        p->count += pawl_trace_submit(trace, frame, NULL) == PAWL_OK;
    }
}

PLAIN_TEST(trace_has_the_frames_of_every_thread) {
    gpu = make_shared_device();
    const pawl_trace trace = pawl_trace_create(gpu, NULL);
    struct peer peers[PEERS];
    run_peers(peers, (struct peer){.id = trace.id}, trace_frames);
    const char *json = NULL;
    assert_ok(pawl_trace_json(trace, PAWL_FOREVER, &json));
    int frames = 0;
    for (; (json = strstr(json, "shared frame")); json++) frames++;
    assert_int_equal(frames, PEERS * ROUNDS);
    assert_ok(pawl_device_destroy(gpu));
}

/* Each thread picks an object of its own. */
static void pick_rectangles(struct peer *p) {
    static atomic_int objects;
    const pawl_picker picker = {p->id};
    const pawl_pick drawn = {++objects, 5};
    const pawl_texture texture = pawl_texture_create(p->gpu, &(pawl_texture_desc){.format = PAWL_FORMAT_RG32_SINT,
                                                                                  .width = 1,
                                                                                  .height = 1,
                                                                                  .usage = PAWL_TEXTURE_TARGET,
                                                                                  .data = &drawn,
                                                                                  .data_size = sizeof drawn});
    const pawl_ring ring = pawl_ring_create(p->gpu, &(pawl_ring_desc){.size = pawl_picker_size(picker)});
    for (int i = 0; i < ROUNDS; i++) {
        pawl_ticket ticket = {0};
        uint32_t words[16] = {0};
        pawl_ring_acquire(ring, PAWL_FOREVER, &ticket);
        const pawl_frame frame = pawl_frame_begin(p->gpu);
        pawl_pick_rect(ticket, frame, picker, texture, (pawl_rect){0, 0, 1, 1});
        pawl_frame_submit(frame, NULL);
        pawl_ticket_read(ticket, words, sizeof words, PAWL_FOREVER);
        const pawl_selection selection = pawl_pick_decode_rect(words, sizeof words);
        p->count += selection.count == 1 && selection.picks[0].object == drawn.object;
    }
}

PLAIN_TEST(threads_share_one_picker) {
    gpu = make_shared_device();
    struct peer peers[PEERS];
    const pawl_picker picker = pawl_picker_create(gpu, &(pawl_picker_desc){.capacity = 4});
    run_peers(peers, (struct peer){.gpu = gpu, .id = picker.id}, pick_rectangles);
    assert_ok(pawl_device_destroy(gpu));
}
