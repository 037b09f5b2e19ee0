/* Random graphs give what the same work gives when it is run by hand, in order, with a resource for each transient. */
#include "graphs.h"

#include "mix.comp.h"

enum { STEPS = 40, MAX_RESOURCES = STEPS + 4, SEEDS = 30 };

enum action { MIX, FILL, TO_BUFFER, TO_TEXTURE, DRAW, DRAW_OVER, ACTIONS };

struct step {
    enum action action;
    uint32_t to, from[2];
    uint32_t first, end, salt; /* most writes are partial */
    const struct work *work;
};

struct thing {
    bool is_texture, is_import, is_written;
    uint32_t size;
};

struct work {
    pawl_pipeline mix, effect;
    struct thing things[MAX_RESOURCES];
    uint32_t thing_count;
    struct step steps[STEPS];
};

static uint32_t read_count(enum action action) { return action == MIX ? 2 : action != FILL; }
static bool reads_texture(enum action action) { return action == TO_BUFFER || action >= DRAW; }
static bool writes_texture(enum action action) { return action >= TO_TEXTURE; }

static void record_step(const pawl_node_context *node, void *user) {
    const struct step *step = user;
    const pawl_bound from = node->reads[0], to = node->writes[0];
    uint32_t salt = step->salt + *(const uint32_t *)node->parameters;
    pawl_region rows = {
        .y = step->first / SIDE, .width = SIDE, .height = (step->end - 1) / SIDE + 1 - step->first / SIDE};
    if (step->action == MIX) {
        pawl_bind_pipeline(node->pass, step->work->mix);
        pawl_bind_buffer(node->pass, MIX_COMP_SLOT_A, from.buffer, 0, PAWL_WHOLE);
        pawl_bind_buffer(node->pass, MIX_COMP_SLOT_B, node->reads[1].buffer, 0, PAWL_WHOLE);
        pawl_bind_buffer(node->pass, MIX_COMP_SLOT_RESULT, to.buffer, 0, PAWL_WHOLE);
        struct mix_comp_job job = {.first = step->first, .end = 2 * step->end, .salt = salt};
        pawl_set_uniforms(node->pass, MIX_COMP_SLOT_JOB, &job, sizeof job);
        pawl_dispatch(node->pass, 1, 1, 1);
    } else if (step->action == FILL) {
        pawl_fill_buffer(node->pass, to.buffer, 4 * step->first, 4 * (step->end - step->first), salt);
    } else if (step->action == TO_BUFFER) {
        rows.texture = from.texture;
        pawl_copy_to_buffer(node->pass, (pawl_buffer_pixels){.buffer = to.buffer}, rows);
    } else if (step->action == TO_TEXTURE) {
        rows.texture = to.texture;
        pawl_copy_to_texture(node->pass, rows, (pawl_buffer_pixels){.buffer = from.buffer});
    } else {
        pawl_set_scissor(node->pass, (pawl_rect){0, (int32_t)rows.y, SIDE, (int32_t)rows.height});
        draw_effect(node->pass, step->work->effect, from.texture, salt);
    }
}

static uint32_t add_thing(struct work *work, uint64_t *seed, bool is_texture, bool is_import) {
    uint32_t size = is_texture || random_below(seed, 3) ? BYTES : 2 * BYTES;
    work->things[work->thing_count] = (struct thing){.is_texture = is_texture, .is_import = is_import, .size = size};
    return work->thing_count++;
}

/* One that has contents, mostly a recent one so that lives are short. The first four always qualify. */
static uint32_t choose_thing(const struct work *work, uint64_t *seed, bool is_texture, uint32_t except) {
    for (uint32_t span = 4;; span++) {
        uint32_t i = work->thing_count - 1 - random_below(seed, span < work->thing_count ? span : work->thing_count);
        if (i != except && work->things[i].is_texture == is_texture && work->things[i].is_written) return i;
    }
}

/* With `in_any_order`, each resource has one writer and no node reads an import that is written. */
static void invent(struct work *work, uint64_t *seed, bool in_any_order) {
    work->thing_count = 0;
    for (int i = 0; i < 4; i++) work->things[add_thing(work, seed, i & 1, true)].is_written = true;
    for (struct step *step = work->steps; step < work->steps + STEPS; step++) {
        *step = (struct step){.action = random_below(seed, ACTIONS), .salt = random_next(seed), .work = work};
        step->first = random_below(seed, WORDS);
        step->end = step->first + 1 + random_below(seed, WORDS - step->first);
        bool is_new = in_any_order || random_below(seed, 3);
        if (is_new && step->action == DRAW_OVER) step->action = DRAW;
        bool to_texture = writes_texture(step->action);
        step->to = is_new ? add_thing(work, seed, to_texture, !random_below(seed, 4))
                          : choose_thing(work, seed, to_texture, UINT32_MAX);
        for (uint32_t i = 0; i < read_count(step->action); i++)
            step->from[i] = choose_thing(work, seed, reads_texture(step->action), step->to);
        work->things[step->to].is_written = !in_any_order || !work->things[step->to].is_import;
    }
}

static pawl_bound make_thing(pawl_device gpu, const struct thing *thing, const void *data) {
    if (!thing->is_texture) return (pawl_bound){.buffer = make_buffer(gpu, PAWL_BUFFER_STORAGE, data, thing->size)};
    pawl_texture_desc desc = {.width = SIDE,
                              .height = SIDE,
                              .usage = PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_TARGET,
                              .data = data,
                              .data_size = data ? BYTES : 0};
    return (pawl_bound){.texture = pawl_texture_create(gpu, &desc)};
}

static void destroy_thing(pawl_bound thing) {
    pawl_buffer_destroy(thing.buffer);
    pawl_texture_destroy(thing.texture);
}

static pawl_load load_of(const struct step *step) {
    return step->action == DRAW_OVER ? PAWL_LOAD_KEEP : PAWL_LOAD_CLEAR;
}

static void run_by_hand(pawl_device gpu, struct work *work, pawl_bound *things, uint32_t parameter) {
    for (uint32_t i = 0; i < work->thing_count; i++)
        if (!work->things[i].is_import) things[i] = make_thing(gpu, &work->things[i], NULL);
    pawl_frame frame = pawl_frame_begin(gpu);
    for (struct step *step = work->steps; step < work->steps + STEPS; step++) {
        pawl_node_context node = {.parameters = &parameter,
                                  .reads = {things[step->from[0]], things[step->from[1]]},
                                  .writes = {things[step->to]}};
        pawl_render_desc render = {
            .colors = {{.texture = things[step->to].texture, .load = load_of(step), .clear = {1, 0, 1, 0}}}};
        if (step->action >= DRAW) node.pass = pawl_render_begin(frame, &render);
        else node.pass = step->action == MIX ? pawl_compute_begin(frame, NULL) : pawl_copy_begin(frame, NULL);
        record_step(&node, step);
        pawl_pass_end(node.pass);
    }
    assert_submits(frame);
    for (uint32_t i = 0; i < work->thing_count; i++)
        if (!work->things[i].is_import) destroy_thing(things[i]);
}

static pawl_resource declare(pawl_graph graph, const struct thing *thing, pawl_bound import) {
    if (import.texture.id) return pawl_graph_import_texture(graph, import.texture);
    if (import.buffer.id) return pawl_graph_import_buffer(graph, import.buffer);
    if (thing->is_texture) return transient_texture(graph, NULL);
    return pawl_graph_buffer(graph, &(pawl_buffer_desc){.size = thing->size, .usage = PAWL_BUFFER_STORAGE});
}

static pawl_graph build(pawl_device gpu, struct work *work, const pawl_bound *imports, uint64_t *shuffle) {
    pawl_graph graph = pawl_graph_create(gpu, NULL);
    pawl_resource resources[MAX_RESOURCES] = {0};
    for (uint32_t i = 0; i < work->thing_count; i++) resources[i] = declare(graph, &work->things[i], imports[i]);
    uint32_t order[STEPS] = {0};
    for (uint32_t i = 0; i < STEPS; i++) {
        uint32_t other = shuffle ? random_below(shuffle, i + 1) : i;
        order[i] = order[other];
        order[other] = i;
    }
    for (uint32_t i = 0; i < STEPS; i++) {
        struct step *step = &work->steps[order[i]];
        pawl_node_desc node = {.record = record_step, .user = step};
        for (uint32_t j = 0; j < read_count(step->action); j++) node.reads[j] = resources[step->from[j]];
        if (step->action < DRAW) node.writes[0] = resources[step->to];
        else
            node.colors[0] =
                (pawl_node_color){.texture = resources[step->to], .load = load_of(step), .clear = {1, 0, 1, 0}};
        (step->action >= DRAW  ? pawl_graph_render
         : step->action == MIX ? pawl_graph_compute
                               : pawl_graph_copy)(graph, &node);
    }
    assert_ok(pawl_graph_compile(graph));
    return graph;
}

static pawl_graph_info compare(pawl_device gpu, struct work *work, uint64_t seed, bool in_any_order) {
    invent(work, &seed, in_any_order);
    pawl_bound ours[MAX_RESOURCES] = {0}, theirs[MAX_RESOURCES] = {0};
    for (uint32_t i = 0; i < work->thing_count; i++) {
        if (!work->things[i].is_import) continue;
        const void *data = random_bytes(random_next(&seed), work->things[i].size);
        ours[i] = make_thing(gpu, &work->things[i], data);
        theirs[i] = make_thing(gpu, &work->things[i], data);
    }
    pawl_graph graph = build(gpu, work, ours, in_any_order ? &seed : NULL);
    for (uint32_t round = 0; round < 2; round++) {
        run_graph(gpu, graph, &(pawl_encode_desc){.parameters = &round});
        run_by_hand(gpu, work, theirs, round);
    }
    for (uint32_t i = 0; i < work->thing_count; i++) {
        uint32_t expected[2 * WORDS];
        if (ours[i].texture.id) {
            read_texture(theirs[i].texture, expected, BYTES);
            assert_region(pawl_whole(ours[i].texture, 0), expected, BYTES);
        } else if (ours[i].buffer.id) {
            read_buffer(theirs[i].buffer, 0, expected, work->things[i].size);
            assert_buffer(ours[i].buffer, expected, work->things[i].size);
        }
        destroy_thing(ours[i]);
        destroy_thing(theirs[i]);
    }
    pawl_graph_info info = pawl_graph_describe(graph);
    pawl_graph_destroy(graph);
    return info;
}

static void compare_many(pawl_device gpu, bool in_any_order) {
    struct work work = {.mix = make_compute(gpu, &mix_comp), .effect = make_effect(gpu)};
    uint32_t shared = 0, dropped = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        pawl_graph_info info = compare(gpu, &work, seed, in_any_order);
        shared += info.transients - info.allocations;
        dropped += info.dropped;
    }
    assert_true(shared > SEEDS && dropped > SEEDS); /* or the comparison would show little */
}

TEST(graph_random_with_many_writers_equals_work_by_hand) { compare_many(gpu, false); }
TEST(graph_random_added_in_any_order_equals_work_by_hand) { compare_many(gpu, true); }
