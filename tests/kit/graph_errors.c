/* Each misuse of a graph is a named error. */
#include "graphs.h"

#define assert_encoding_refused(graph, desc, rule)                    \
    do {                                                              \
        pawl_frame frame_ = pawl_frame_begin(gpu);                    \
        pawl_status status_ = pawl_graph_encode(graph, frame_, desc); \
        assert_refused(status_, rule);                                \
        assert_int_equal(pawl_frame_submit(frame_, NULL), status_);   \
    } while (0)

TEST(graph_cycle_names_its_nodes_and_resources) {
    pawl_graph graph = pawl_graph_create(gpu, "loop");
    pawl_resource a = transient_buffer(graph, "egg"), b = transient_buffer(graph, "hen");
    add_copy(graph, "bystander", transient_buffer(graph, NULL), a);
    add_copy(graph, "hatch", b, a);
    add_copy(graph, "lay", a, b);
    assert_refused(pawl_graph_compile(graph), "graph.cycle");
    assert_mentions("\"loop\"", "\"hatch\"", "\"lay\"", "\"egg\"", "\"hen\"");
    assert_null(strstr(pawl_last_error().message, "bystander"));
    assert_encoding_refused(graph, NULL, "graph.not-compiled");
}

TEST(graph_long_cycle_is_counted) {
    pawl_graph graph = pawl_graph_create(gpu, NULL);
    pawl_resource ring[100];
    for (size_t i = 0; i < LENGTH(ring); i++) ring[i] = transient_buffer(graph, NULL);
    for (size_t i = 0; i < LENGTH(ring); i++) add_copy(graph, NULL, ring[(i + 1) % LENGTH(ring)], ring[i]);
    assert_refused(pawl_graph_compile(graph), "graph.cycle");
    assert_mentions("100 nodes", "\"node 99\"", "\"buffer 0\"");
}

TEST(graph_transient_is_written_before_it_is_read) {
    pawl_graph graph = pawl_graph_create(gpu, NULL);
    add_copy(graph, "reader", transient_buffer(graph, NULL), transient_buffer(graph, "blank"));
    assert_refused(pawl_graph_compile(graph), "graph.unwritten");
    assert_mentions("\"reader\"", "\"blank\"");

    graph = pawl_graph_create(gpu, NULL);
    pawl_resource canvas = transient_texture(graph, "canvas");
    pawl_graph_render(graph,
                      &(pawl_node_desc){.label = "overlay", .colors = {{.texture = canvas, .load = PAWL_LOAD_KEEP}}});
    pawl_graph_render(graph, &(pawl_node_desc){.colors = {{.texture = canvas}}});
    assert_refused(pawl_graph_compile(graph), "graph.unwritten");
    assert_mentions("\"overlay\"", "\"canvas\"");
}

TEST(graph_is_spoiled_by_its_first_error) {
    pawl_graph graph = pawl_graph_create(gpu, NULL), other = pawl_graph_create(gpu, NULL);
    transient_buffer(graph, NULL);
    assert_refused(add_fill(graph, "stray", transient_buffer(other, NULL), 1), "graph.resource");
    assert_mentions("\"stray\"", "writes");
    assert_int_equal(transient_buffer(graph, NULL).id, 0);
    assert_int_equal(pawl_graph_compile(graph), PAWL_ERROR_ARGUMENT);
    assert_int_equal(pawl_graph_describe(graph).nodes, 0);
    assert_reported("graph.not-compiled");
}

TEST(graph_checks_resources_as_they_are_declared) {
    const uint32_t word = 0;
    assert_none(pawl_graph_buffer(pawl_graph_create(gpu, NULL), NULL), "argument.null");
    assert_none(pawl_graph_texture(pawl_graph_create(gpu, NULL), NULL), "argument.null");
    assert_none(pawl_graph_buffer(pawl_graph_create(gpu, NULL), &(pawl_buffer_desc){0}), "buffer.empty");
    assert_none(pawl_graph_buffer(pawl_graph_create(gpu, NULL), &(pawl_buffer_desc){.size = 4, .data = &word}),
                "graph.description");
    assert_none(
        pawl_graph_buffer(pawl_graph_create(gpu, NULL), &(pawl_buffer_desc){.size = 4, .usage = PAWL_BUFFER_MAP_READ}),
        "graph.description");
    assert_none(pawl_graph_texture(pawl_graph_create(gpu, NULL), &(pawl_texture_desc){.data = &word}),
                "graph.description");
    assert_none(pawl_graph_texture(pawl_graph_create(gpu, NULL), &(pawl_texture_desc){.format = PAWL_FORMAT_COUNT}),
                "argument.enum");
    assert_none(pawl_graph_import_buffer(pawl_graph_create(gpu, NULL), (pawl_buffer){0}), "handle.none");

    pawl_graph graph = pawl_graph_create(gpu, NULL);
    pawl_resource flat = pawl_graph_texture(graph, &(pawl_texture_desc){.label = "flat", .width = 4});
    pawl_graph_compute(graph, &(pawl_node_desc){.writes = {flat}, .keep = true});
    assert_refused(pawl_graph_compile(graph), "texture.size");
    assert_mentions("\"flat\"");
}

TEST(graph_checks_targets_as_nodes_are_added) {
    assert_refused(pawl_graph_render(pawl_graph_create(gpu, NULL), NULL), "argument.null");
    assert_refused(pawl_graph_render(pawl_graph_create(gpu, NULL), &(pawl_node_desc){0}), "graph.targets");
    pawl_graph graph = pawl_graph_create(gpu, NULL);
    assert_refused(
        pawl_graph_compute(graph, &(pawl_node_desc){.colors = {{.texture = transient_texture(graph, NULL)}}}),
        "graph.targets");
    graph = pawl_graph_create(gpu, NULL);
    assert_refused(pawl_graph_render(graph, &(pawl_node_desc){.colors = {{.resolve = transient_texture(graph, NULL)}}}),
                   "graph.targets");
    graph = pawl_graph_create(gpu, NULL);
    assert_refused(pawl_graph_render(graph, &(pawl_node_desc){.depth.texture = transient_buffer(graph, NULL)}),
                   "graph.resource");
    graph = pawl_graph_create(gpu, NULL);
    pawl_resource picture = pawl_graph_import_texture(graph, make_texture(gpu, PAWL_FORMAT_RGBA8_UNORM, 1, 1, NULL));
    assert_refused(pawl_graph_render(graph, &(pawl_node_desc){.colors = {{.texture = picture}}}), "texture.usage");
}

TEST(graph_is_compiled_once_and_then_encoded) {
    pawl_graph graph = pawl_graph_create(gpu, NULL);
    pawl_graph_copy(graph, &(pawl_node_desc){.keep = true});
    assert_encoding_refused(graph, NULL, "graph.not-compiled");
    assert_ok(pawl_graph_compile(graph));
    assert_refused(pawl_graph_compile(graph), "graph.compiled");
    assert_none(transient_buffer(graph, NULL), "graph.compiled");
    pawl_graph_node(graph, 1);
    assert_reported("argument.range");
    assert_encoding_refused(graph, &(pawl_encode_desc){.override_count = 1}, "argument.null");
    assert_encoding_refused(graph, &(pawl_encode_desc){.times = &(pawl_node_time){0}}, "argument.range");
    assert_refused(pawl_graph_encode(graph, (pawl_frame){0}, NULL), "handle.none");

    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_copy_begin(frame, NULL);
    assert_refused(pawl_graph_encode(graph, frame, NULL), "frame.pass-open");
    pawl_frame_discard(frame);
    run_graph(gpu, graph, NULL);
    assert_ok(pawl_graph_destroy(graph));
    assert_ok(pawl_graph_destroy(graph));
    assert_encoding_refused(graph, NULL, "handle.ended");
}

/* ---- What a node uses ---- */

static void record_stray_copy(const pawl_node_context *node, void *user) {
    const pawl_buffer *ends = user;
    pawl_copy_buffer(node->pass, ends[0].id ? ends[0] : node->writes[0].buffer, 0,
                     ends[1].id ? ends[1] : node->reads[0].buffer, 0, 4);
}

TEST(graph_node_uses_only_what_it_declared) {
    pawl_buffer in = labelled_buffer(gpu, "in"), out = labelled_buffer(gpu, "out");
    pawl_buffer other = labelled_buffer(gpu, "other"), mesh = labelled_buffer(gpu, "mesh"), none = {0};
    const struct {
        pawl_buffer to, from;
        bool reads_outside;
        const char *problem;
    } cases[] = {
        {none, mesh, false, "reads buffer \"mesh\""},  {none, mesh, true, NULL},
        {none, other, true, "reads buffer \"other\""}, {mesh, none, true, "writes buffer \"mesh\""},
        {in, out, false, "writes buffer \"in\""},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        pawl_buffer ends[] = {cases[i].to, cases[i].from};
        pawl_graph graph = pawl_graph_create(gpu, NULL);
        pawl_graph_import_buffer(graph, other);
        pawl_graph_copy(graph, &(pawl_node_desc){.label = "sly",
                                                 .reads = {pawl_graph_import_buffer(graph, in)},
                                                 .writes = {pawl_graph_import_buffer(graph, out)},
                                                 .record = record_stray_copy,
                                                 .user = ends,
                                                 .reads_outside = cases[i].reads_outside});
        assert_ok(pawl_graph_compile(graph));
        if (cases[i].problem) {
            assert_encoding_refused(graph, NULL, "graph.undeclared");
            assert_mentions("\"sly\"", cases[i].problem);
        } else run_graph(gpu, graph, NULL);
    }
}

static void record_blit_from_view(const pawl_node_context *node, void *view) {
    pawl_blit(node->pass, &(pawl_blit_desc){.to = pawl_whole(node->writes[0].texture, 0),
                                            .from = pawl_whole(*(pawl_texture *)view, 0)});
}

TEST(graph_counts_a_view_as_its_texture) {
    pawl_texture source = make_texture(gpu, PAWL_FORMAT_RGBA8_UNORM, 1, 1, &(uint32_t){GREEN});
    pawl_texture view = pawl_texture_view(source, &(pawl_view_desc){0});
    pawl_texture result = make_texture(gpu, PAWL_FORMAT_RGBA8_UNORM, SIDE, SIDE, NULL);
    for (int is_declared = 0; is_declared < 2; is_declared++) {
        pawl_graph graph = pawl_graph_create(gpu, NULL);
        pawl_resource from = pawl_graph_import_texture(graph, source);
        pawl_graph_copy(graph, &(pawl_node_desc){.reads = {is_declared ? from : (pawl_resource){0}},
                                                 .writes = {pawl_graph_import_texture(graph, result)},
                                                 .record = record_blit_from_view,
                                                 .user = &view,
                                                 .reads_outside = true});
        assert_ok(pawl_graph_compile(graph));
        if (is_declared) run_graph(gpu, graph, NULL);
        else assert_encoding_refused(graph, NULL, "graph.undeclared");
        assert_texture_is(result, is_declared ? GREEN : 0);
    }
}

static void record_copy_and_destroy(const pawl_node_context *node, void *user) {
    const pawl_buffer *ends = user;
    record_stray_copy(node, user);
    for (int i = 0; i < 2; i++) pawl_buffer_destroy(ends[i]);
}

TEST(graph_checks_a_buffer_that_its_callback_destroys) {
    enum { WRITES_STRAY, READS_STRAY, READS_OUTSIDE, READS_DECLARED, CASES };
    for (int which = 0; which < CASES; which++) {
        pawl_buffer in = labelled_buffer(gpu, "in"), ends[2] = {0};
        ends[which != WRITES_STRAY] = which == READS_DECLARED ? in : labelled_buffer(gpu, "stray");
        pawl_graph graph = pawl_graph_create(gpu, NULL);
        pawl_graph_copy(graph,
                        &(pawl_node_desc){.label = "sly",
                                          .reads = {pawl_graph_import_buffer(graph, in)},
                                          .writes = {pawl_graph_import_buffer(graph, labelled_buffer(gpu, NULL))},
                                          .record = record_copy_and_destroy,
                                          .user = ends,
                                          .reads_outside = which == WRITES_STRAY || which == READS_OUTSIDE});
        assert_ok(pawl_graph_compile(graph));
        if (which < READS_OUTSIDE) {
            assert_encoding_refused(graph, NULL, "graph.undeclared");
            assert_mentions("\"sly\"", which == WRITES_STRAY ? "writes buffer" : "reads buffer");
        } else run_graph(gpu, graph, NULL);
    }
}

static void record_blit_and_destroy(const pawl_node_context *node, void *view) {
    record_blit_from_view(node, view);
    pawl_texture_destroy(*(pawl_texture *)view);
}

TEST(graph_checks_a_view_that_its_callback_destroys) {
    enum { UNDECLARED, TEXTURE_DECLARED, VIEW_DECLARED, CASES };
    pawl_texture source = make_texture(gpu, PAWL_FORMAT_RGBA8_UNORM, 1, 1, &(uint32_t){GREEN});
    for (int which = 0; which < CASES; which++) {
        pawl_texture view = pawl_texture_view(source, &(pawl_view_desc){0});
        pawl_texture result = make_texture(gpu, PAWL_FORMAT_RGBA8_UNORM, SIDE, SIDE, NULL);
        pawl_graph graph = pawl_graph_create(gpu, NULL);
        pawl_resource from = pawl_graph_import_texture(graph, which == VIEW_DECLARED ? view : source);
        pawl_graph_copy(graph, &(pawl_node_desc){.reads = {which == UNDECLARED ? (pawl_resource){0} : from},
                                                 .writes = {pawl_graph_import_texture(graph, result)},
                                                 .record = record_blit_and_destroy,
                                                 .user = &view,
                                                 .reads_outside = which == UNDECLARED});
        assert_ok(pawl_graph_compile(graph));
        if (which == UNDECLARED) assert_encoding_refused(graph, NULL, "graph.undeclared");
        else run_graph(gpu, graph, NULL);
        assert_texture_is(result, which == UNDECLARED ? 0 : GREEN);
    }
}

static void record_stray_blit_and_destroy(const pawl_node_context *node, void *stray) {
    record_blit_from_view(node, stray);
    pawl_texture_destroy(node->reads[0].texture);
}

TEST(graph_destroying_a_declared_texture_excuses_only_its_own_views) {
    for (int is_its_view = 0; is_its_view < 2; is_its_view++) {
        pawl_texture declared = make_texture(gpu, PAWL_FORMAT_RGBA8_UNORM, 1, 1, &(uint32_t){GREEN});
        pawl_texture other = make_texture(gpu, PAWL_FORMAT_RGBA8_UNORM, 1, 1, &(uint32_t){RED});
        pawl_texture used = pawl_texture_view(is_its_view ? declared : other, &(pawl_view_desc){0});
        pawl_texture result = make_texture(gpu, PAWL_FORMAT_RGBA8_UNORM, SIDE, SIDE, NULL);
        pawl_graph graph = pawl_graph_create(gpu, NULL);
        pawl_graph_copy(graph, &(pawl_node_desc){.reads = {pawl_graph_import_texture(graph, declared)},
                                                 .writes = {pawl_graph_import_texture(graph, result)},
                                                 .record = record_stray_blit_and_destroy,
                                                 .user = &used});
        assert_ok(pawl_graph_compile(graph));
        if (is_its_view) run_graph(gpu, graph, NULL);
        else assert_encoding_refused(graph, NULL, "graph.undeclared");
        assert_texture_is(result, is_its_view ? GREEN : 0);
    }
}

TEST(graph_knows_an_override_from_what_is_outside) {
    pawl_buffer given = labelled_buffer(gpu, "given"), ends[2] = {{0}, given};
    pawl_graph graph = pawl_graph_create(gpu, NULL);
    const pawl_override override = {.resource = pawl_graph_import_buffer(graph, labelled_buffer(gpu, "import")),
                                    .buffer = given};
    pawl_graph_copy(graph, &(pawl_node_desc){.writes = {pawl_graph_import_buffer(graph, labelled_buffer(gpu, NULL))},
                                             .record = record_stray_copy,
                                             .user = ends,
                                             .reads_outside = true});
    assert_ok(pawl_graph_compile(graph));
    assert_encoding_refused(graph, (&(pawl_encode_desc){.overrides = &override, .override_count = 1}),
                            "graph.undeclared");
    assert_mentions("reads buffer \"import\"");
    run_graph(gpu, graph, NULL);
}

/* ---- Overrides ---- */

static void count_call(const pawl_node_context *node, void *calls) {
    (void)node;
    ++*(int *)calls;
}

static pawl_texture texture_like(pawl_device gpu, pawl_format format, uint32_t width, pawl_texture_usage usage) {
    return pawl_texture_create(
        gpu, &(pawl_texture_desc){.label = "misfit", .format = format, .width = width, .height = SIDE, .usage = usage});
}

TEST(graph_checks_overrides_before_it_records) {
    int calls = 0;
    pawl_buffer usual = labelled_buffer(gpu, "numbers"), ended = labelled_buffer(gpu, NULL);
    pawl_buffer_destroy(ended);
    pawl_graph graph = pawl_graph_create(gpu, NULL);
    pawl_resource numbers = pawl_graph_import_buffer(graph, usual), work = transient_buffer(graph, "work");
    pawl_resource screen =
        pawl_graph_expect_texture(graph, &(pawl_texture_desc){.label = "screen", .width = SIDE, .height = SIDE});
    pawl_graph_copy(graph, &(pawl_node_desc){.writes = {numbers}, .record = count_call, .user = &calls});
    pawl_graph_render(graph, &(pawl_node_desc){.label = "present", .colors = {{.texture = screen}}});
    assert_ok(pawl_graph_compile(graph));

    pawl_device second = pawl_device_create(NULL);
    const pawl_override right = {screen, .texture = make_target(gpu, PAWL_FORMAT_RGBA8_UNORM, SIDE, SIDE)};
    const struct {
        pawl_override wrong;
        const char *rule, *import, *word;
    } cases[] = {
        {{numbers, .buffer = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 4)}, "graph.override-fit", "numbers", "size"},
        {{numbers, .buffer = make_buffer(gpu, PAWL_BUFFER_VERTEX, NULL, BYTES)},
         "graph.override-fit",
         "numbers",
         "usage"},
        {{numbers, .buffer = labelled_buffer(second, NULL)}, "handle.foreign", "numbers", "device"},
        {{numbers, .buffer = ended}, "handle.ended", "numbers", "ended"},
        {{numbers, .texture = right.texture}, "graph.override", "numbers", "buffer"},
        {{screen, .texture = texture_like(gpu, PAWL_FORMAT_R8_UNORM, SIDE, PAWL_TEXTURE_TARGET)},
         "graph.override-fit",
         "screen",
         "R8_UNORM"},
        {{screen, .texture = texture_like(gpu, PAWL_FORMAT_NONE, 9, PAWL_TEXTURE_TARGET)},
         "graph.override-fit",
         "screen",
         "width"},
        {{screen, .texture = texture_like(gpu, PAWL_FORMAT_NONE, SIDE, PAWL_TEXTURE_SAMPLED)},
         "graph.override-fit",
         "screen",
         "usage"},
        {right, "graph.override", "screen", "two"},
        {{work, .buffer = usual}, "graph.override", "work", "transient"},
        {{.buffer = usual}, "graph.resource", "\"graph\"", "override"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        pawl_encode_desc desc = {.overrides = (pawl_override[]){cases[i].wrong, right}, .override_count = 2};
        assert_encoding_refused(graph, &desc, cases[i].rule);
        assert_mentions(cases[i].import, cases[i].word);
    }
    assert_none(pawl_graph_import_buffer(pawl_graph_create(second, NULL), usual), "handle.foreign");
    pawl_device_destroy(second);
    assert_encoding_refused(graph, NULL, "graph.missing-import");
    assert_mentions("\"present\"", "\"screen\"");
    assert_int_equal(calls, 0);

    const pawl_encode_desc desc = {.overrides = &right, .override_count = 1};
    run_graph(gpu, graph, &desc);
    pawl_buffer_destroy(usual);
    assert_encoding_refused(graph, &desc, "graph.missing-import");
    assert_int_equal(calls, 1);
}

/* ---- Callbacks that overstep ---- */

enum deed {
    BEHAVE,
    DESTROY_GRAPH,
    ENCODE,
    ADD_NODE,
    MISUSE_PASS,
    END_PASS,
    DISCARD,
    DISCARD_AND_DESTROY,
    DESTROY_DEVICE
};

struct scene {
    pawl_device gpu;
    pawl_graph graph;
    pawl_frame frame;
    enum deed deed;
    int later_calls;
};

static void record_deed(const pawl_node_context *node, void *user) {
    struct scene *s = user;
    if (s->deed == DISCARD || s->deed == DISCARD_AND_DESTROY) pawl_frame_discard(s->frame);
    if (s->deed == DESTROY_GRAPH || s->deed == DISCARD_AND_DESTROY) pawl_graph_destroy(s->graph);
    if (s->deed == ENCODE) pawl_graph_encode(s->graph, s->frame, NULL);
    if (s->deed == ADD_NODE) pawl_graph_copy(s->graph, &(pawl_node_desc){0});
    if (s->deed == MISUSE_PASS) pawl_draw(node->pass, 3, 1, 0, 0);
    if (s->deed == END_PASS) pawl_pass_end(node->pass);
    if (s->deed == DESTROY_DEVICE) pawl_device_destroy(s->gpu);
}

static pawl_status encode_deed(struct scene *s, enum deed deed) {
    s->deed = deed;
    s->frame = pawl_frame_begin(s->gpu);
    return pawl_graph_encode(s->graph, s->frame, NULL);
}

static void set_scene(struct scene *s, pawl_device gpu) {
    *s = (struct scene){.gpu = gpu, .graph = pawl_graph_create(gpu, NULL)};
    pawl_resource work = transient_buffer(s->graph, NULL);
    pawl_graph_copy(s->graph, &(pawl_node_desc){.writes = {work}, .record = record_deed, .user = s});
    pawl_graph_copy(s->graph,
                    &(pawl_node_desc){.reads = {work}, .record = count_call, .user = &s->later_calls, .keep = true});
    assert_ok(pawl_graph_compile(s->graph));
}

TEST(graph_survives_a_callback_that_oversteps) {
    const char *const rules[] = {[DESTROY_GRAPH] = "graph.busy",  [ENCODE] = "graph.busy",
                                 [ADD_NODE] = "graph.busy",       [MISUSE_PASS] = "pass.kind",
                                 [END_PASS] = "graph.pass-ended", [DISCARD] = "graph.pass-ended"};
    struct scene s;
    set_scene(&s, gpu);
    for (enum deed deed = DESTROY_GRAPH; deed <= DISCARD; deed++) {
        assert_refused(encode_deed(&s, deed), rules[deed]);
        if (deed != DISCARD) assert_int_equal(pawl_frame_submit(s.frame, NULL), PAWL_ERROR_STATE);
    }
    assert_int_equal(s.later_calls, 0);
    assert_ok(encode_deed(&s, BEHAVE));
    assert_submits(s.frame);
    assert_int_equal(s.later_calls, 1);
}

FRESH_TEST(graph_stops_when_a_callback_ends_it_or_its_device) {
    for (enum deed deed = DISCARD_AND_DESTROY; deed <= DESTROY_DEVICE; deed++) {
        struct scene s;
        set_scene(&s, gpu);
        assert_refused(encode_deed(&s, deed), "graph.pass-ended");
        assert_int_equal(s.later_calls, 0);
        assert_refused(pawl_graph_compile(s.graph), "handle.ended");
    }
}
