/* Records a compiled graph into a frame. */
#include "kit/graph.h"
#include "util/clock.h"

#include <string.h>

struct encoder {
    const char *call;
    pawl_graph handle;
    struct graph *graph; /* NULL once it has ended during a callback, or its device has been given away */
    pawl_frame frame;
    const struct node *node;
    uint64_t cursor; /* in the frame's uses */
    struct {
        uint64_t id; /* 0: none so far */
        bool is_texture, writes;
    } undeclared;
    pawl_node_context context;
};

/* ---- Imports ---- */

static pawl_status check_usage(const struct encoder *e, const struct resource *r, const char *label, uint64_t wanted,
                               uint64_t given) {
    REQUIRE(e->call, e->frame, has_all(given, wanted), "graph.override-fit",
            "import \"%s\" has the usage %#" PRIx64 ", of which its override \"%s\" lacks %#" PRIx64 ".", r->label,
            wanted, label, wanted & ~given);
    return PAWL_OK;
}

static pawl_status check_buffer(const struct encoder *e, const struct resource *r, pawl_buffer buffer) {
    pawl_buffer_desc given = pawl_buffer_describe(buffer);
    REQUIRE(e->call, e->frame, given.size, "handle.invalid", "the override of \"%s\" is no buffer.", r->label);
    REQUIRE(e->call, e->frame, given.size >= r->buffer.size, "graph.override-fit",
            "import \"%s\" has a size of %" PRIu64 ", and its override \"%s\" only %" PRIu64 ".", r->label,
            r->buffer.size, given.label, given.size);
    return check_usage(e, r, given.label, r->buffer.usage, given.usage);
}

static pawl_status check_texture(const struct encoder *e, const struct resource *r, pawl_texture texture) {
    const pawl_texture_desc *want = &r->texture;
    pawl_texture_desc given = pawl_texture_describe(texture);
    REQUIRE(e->call, e->frame, given.width, "handle.invalid", "the override of \"%s\" is no texture.", r->label);
    REQUIRE(e->call, e->frame, given.format == want->format, "graph.override-fit",
            "import \"%s\" has the format %s, and its override \"%s\" %s.", r->label, formats[want->format].name,
            given.label, formats[given.format].name);
    const struct {
        const char *name;
        uint32_t wanted, given;
    } fields[] = {
        {"kind", want->kind, given.kind},
        {"width", want->width ? want->width : given.width, given.width},
        {"height", want->height ? want->height : given.height, given.height},
        {"depth", want->depth, given.depth},
        {"levels", want->levels == PAWL_ALL_LEVELS ? given.levels : want->levels, given.levels},
        {"samples", want->samples, given.samples},
    };
    for (size_t i = 0; i < COUNT(fields); i++)
        REQUIRE(e->call, e->frame, fields[i].wanted == fields[i].given, "graph.override-fit",
                "`%s` is %" PRIu32 " in import \"%s\", and %" PRIu32 " in its override \"%s\".", fields[i].name,
                fields[i].wanted, r->label, fields[i].given, given.label);
    return check_usage(e, r, given.label, want->usage, given.usage);
}

static pawl_status bind_override(const struct encoder *e, const pawl_override *override) {
    struct graph *g = e->graph;
    uint32_t index = graph_resource_index(g, override->resource);
    REQUIRE(e->call, e->frame, index != NO_INDEX, "graph.resource", "an override is for no resource of graph \"%s\".",
            g->label);
    struct resource *r = &g->resources.items[index];
    REQUIRE(e->call, e->frame, r->is_import, "graph.override", "\"%s\" is a transient.", r->label);
    REQUIRE(e->call, e->frame, !r->is_overridden, "graph.override", "import \"%s\" has two overrides.", r->label);
    uint64_t id = r->is_texture ? override->texture.id : override->buffer.id;
    uint64_t other = r->is_texture ? override->buffer.id : override->texture.id;
    REQUIRE(e->call, e->frame, id && !other, "graph.override", "the override of \"%s\" must set `%s`, and only that.",
            r->label, r->is_texture ? "texture" : "buffer");
    pawl_device device = pawl_handle_device(id);
    REQUIRE(e->call, e->frame, device.id, "handle.ended", "the override of \"%s\" has ended.", r->label);
    REQUIRE(e->call, e->frame, device.id == g->device.id, "handle.foreign",
            "the override of \"%s\" belongs to another device than graph \"%s\".", r->label, g->label);
    PASS_ON(r->is_texture ? check_texture(e, r, override->texture) : check_buffer(e, r, override->buffer));
    r->bound = id;
    r->bound_origin = r->is_texture ? pawl_texture_origin(override->texture).id : id;
    r->is_overridden = true;
    r->next_overridden = g->last_overridden;
    g->last_overridden = index;
    return PAWL_OK;
}

static pawl_status bind_imports(const struct encoder *e, const pawl_encode_desc *desc) {
    struct graph *g = e->graph;
    g->last_overridden = NO_INDEX;
    VEC_EACH(index, g->imports) {
        struct resource *r = &g->resources.items[*index];
        r->bound = r->handle;
        r->bound_origin = r->handle_origin;
        r->is_overridden = false;
    }
    for (uint32_t i = 0; i < desc->override_count; i++) PASS_ON(bind_override(e, &desc->overrides[i]));
    VEC_EACH(index, g->imports) {
        const struct resource *r = &g->resources.items[*index];
        if (r->is_overridden || r->first == NO_INDEX) continue;
        REQUIRE(e->call, e->frame, kit_is_live(r->handle), "graph.missing-import",
                "node \"%s\" of graph \"%s\" uses import \"%s\", %s.", g->nodes.items[g->order.items[r->first]].label,
                g->label, r->label, r->handle ? "whose handle has ended" : "which is only expected");
    }
    return PAWL_OK;
}

/* ---- What a node used ---- */

/* A frame lists a view that has ended as its texture. */
static uint64_t origin_of(uint64_t id, bool is_texture) {
    return is_texture && kit_is_live(id) ? pawl_texture_origin((pawl_texture){id}).id : id;
}

/* The resource that a handle stands for, or NO_INDEX. */
static uint32_t resource_behind(const struct graph *g, uint64_t id, uint64_t origin) {
    for (uint32_t i = g->last_overridden; i != NO_INDEX; i = g->resources.items[i].next_overridden)
        if (g->resources.items[i].bound_origin == origin) return i;
    const struct map_entry *entry = map_find(&g->known, id, NULL);
    if (!entry) entry = map_find(&g->known, origin, NULL);
    return entry ? (uint32_t)((const struct resource *)entry->pointer - g->resources.items) : NO_INDEX;
}

/* For a handle that the node was not given: a view of one that it was, or something from outside the graph. */
static NOINLINE bool allows_other(const struct encoder *e, uint64_t id, bool is_texture, bool writes) {
    uint64_t origin = origin_of(id, is_texture);
    EACH_USE(use, e->node) {
        if (e->graph->resources.items[use->resource].bound_origin == origin && (use->writes || !writes)) return true;
    }
    return e->node->reads_outside && !writes && resource_behind(e->graph, id, origin) == NO_INDEX;
}

static void check_use(uint64_t id, bool is_texture, bool writes, void *user) {
    struct encoder *e = user;
    bool is_given = false;
    EACH_USE(use, e->node) {
        if (e->graph->resources.items[use->resource].bound != id) continue;
        if (use->writes || !writes) return;
        is_given = true;
    }
    if (e->undeclared.id || (!is_given && allows_other(e, id, is_texture, writes))) return;
    e->undeclared.id = id;
    e->undeclared.is_texture = is_texture;
    e->undeclared.writes = writes;
}

static const char *label_of(uint64_t id, bool is_texture) {
    if (!kit_is_live(id)) return "(destroyed)";
    return is_texture ? pawl_texture_describe((pawl_texture){id}).label : pawl_buffer_describe((pawl_buffer){id}).label;
}

static COLD pawl_status explain_undeclared(const struct encoder *e) {
    uint64_t id = e->undeclared.id;
    bool is_texture = e->undeclared.is_texture;
    const struct resource *resources = e->graph->resources.items;
    uint32_t index = resource_behind(e->graph, id, origin_of(id, is_texture));
    const char *label = label_of(id, is_texture);
    if (index != NO_INDEX && resources[index].is_import) label = resources[index].label;
    const char *problem = "it did not declare";
    EACH_USE(use, e->node) {
        if (resources[use->resource].bound != id) continue;
        label = resources[use->resource].label;
        problem = "it declared only as read";
    }
    return kit_fail(e->call, e->frame, "graph.undeclared", "node \"%s\" of graph \"%s\" %s %s \"%s\", which %s.",
                    e->node->label, e->graph->label, e->undeclared.writes ? "writes" : "reads",
                    is_texture ? "texture" : "buffer", label ? label : "", problem);
}

/* ---- Nodes ---- */

static pawl_bound *context_slot(pawl_node_context *context, const struct use *use) {
    return use->role == ROLE_READ ? &context->reads[use->slot] : &context->writes[use->slot];
}

static void bind_uses(struct encoder *e, const struct node *node) {
    EACH_USE(use, node) {
        const struct resource *r = &e->graph->resources.items[use->resource];
        if (use->discards) pawl_discard_contents(e->frame, r->bound);
        if (use->role == ROLE_COLOR) node->pass->colors[use->slot].texture.id = r->bound;
        else if (use->role == ROLE_RESOLVE) node->pass->colors[use->slot].resolve.id = r->bound;
        else if (use->role == ROLE_DEPTH) node->pass->depth.texture.id = r->bound;
        else if (use->role == ROLE_DEPTH_RESOLVE) node->pass->depth.resolve.id = r->bound;
        else if (r->is_texture) context_slot(&e->context, use)->texture.id = r->bound;
        else context_slot(&e->context, use)->buffer.id = r->bound;
    }
}

static void unbind_uses(struct encoder *e, const struct node *node) {
    EACH_USE(use, node) {
        if (use->role < ROLE_COLOR) *context_slot(&e->context, use) = (pawl_bound){0};
    }
}

static pawl_pass begin_pass(const struct node *node, pawl_frame frame) {
    if (node->kind == NODE_RENDER) return pawl_render_begin(frame, node->pass);
    return node->kind == NODE_COMPUTE ? pawl_compute_begin(frame, node->label) : pawl_copy_begin(frame, node->label);
}

/* The callback runs outside the graph, so it may wait for threads that ask about the graph, or never return. */
static pawl_status call_node(struct encoder *e, pawl_node_fn *record, void *user) {
    pawl_object_leave(e->handle.id);
    record(&e->context, user);
    e->graph = kit_is_live(e->handle.id) ? kit_enter(e->call, &graph_class, e->handle.id) : NULL;
    if (LIKELY(e->graph && kit_is_live(e->context.pass.id))) return PAWL_OK;
    const pawl_frame frame = kit_is_live(e->frame.id) ? e->frame : NO_FRAME;
    REQUIRE(e->call, frame, e->graph, "graph.pass-ended",
            "while a node ran, its graph ended or its device was detached.");
    return kit_fail(e->call, frame, "graph.pass-ended", "node \"%s\" of graph \"%s\" ended its %s.", e->node->label,
                    e->graph->label, frame.id ? "pass" : "frame");
}

static pawl_status encode_node(struct encoder *e, const struct node *node) {
    e->node = node;
    bind_uses(e, node);
    pawl_pass pass = e->context.pass = begin_pass(node, e->frame);
    if (UNLIKELY(!pass.id)) return pawl_frame_status(e->frame);
    if (node->record) PASS_ON(call_node(e, node->record, node->user));
    PASS_ON(pawl_pass_end(pass));
    unbind_uses(e, node);
    PASS_ON(pawl_frame_uses(e->frame, &e->cursor, node->is_own ? NULL : check_use, e));
    return UNLIKELY(e->undeclared.id) ? explain_undeclared(e) : PAWL_OK;
}

static pawl_status encode_nodes(struct encoder *e, pawl_node_time *times) {
    const struct graph *g = e->graph;
    uint64_t clock = times ? clock_ns() : 0;
    uint32_t first_pass = times ? pawl_frame_pass_count(e->frame) : 0;
    for (size_t i = 0; i < g->order.count; i++) {
        uint32_t index = g->order.items[i];
        PASS_ON(encode_node(e, &g->nodes.items[index]));
        if (!times) continue;
        uint64_t start = clock;
        clock = clock_ns();
        times[index] = (pawl_node_time){.cpu_ns = clock - start, .first_pass = first_pass++, .passes = 1};
    }
    return PAWL_OK;
}

static pawl_status check_desc(const struct encoder *e, const pawl_encode_desc *desc) {
    REQUIRE_DESC(e->call, e->frame, desc);
    REQUIRE(e->call, e->frame, desc->overrides || !desc->override_count, "argument.null", "`overrides` is NULL.");
    REQUIRE(e->call, e->frame, !desc->times || desc->time_capacity >= e->graph->nodes.count, "argument.range",
            "`time_capacity` is %" PRIu32 ", and graph \"%s\" needs %zu or more.", desc->time_capacity, e->graph->label,
            e->graph->nodes.count);
    return PAWL_OK;
}

static pawl_status encode(struct encoder *e, const pawl_encode_desc *desc) {
    PASS_ON(graph_check_idle(e->call, e->frame, e->graph));
    PASS_ON(graph_check_compiled(e->call, e->frame, e->graph));
    PASS_ON(check_desc(e, desc));
    PASS_ON(bind_imports(e, desc));
    PASS_ON(pawl_frame_uses(e->frame, &e->cursor, NULL, NULL));
    if (desc->times) memset(desc->times, 0, e->graph->nodes.count * sizeof *desc->times);

    e->graph->encoding = e->frame;
    e->graph->encoder = &graph_encodings;
    graph_encodings++;
    const pawl_status status = encode_nodes(e, desc->times);
    graph_encodings--;
    /* If the frame ended during a callback, another encoding may have begun since. */
    if (e->graph && e->graph->encoding.id == e->frame.id) e->graph->encoding = NO_FRAME;
    return status;
}

pawl_status pawl_graph_encode(pawl_graph graph, pawl_frame frame, const pawl_encode_desc *desc) {
    const pawl_encode_desc given = desc ? *desc : (pawl_encode_desc){0};
    void *state = NULL;
    PASS_ON(kit_check_frame(__func__, frame));
    PASS_ON(pawl_object_enter(__func__, frame, &graph_class, graph.id, &state));
    struct encoder e = {
        .call = __func__, .handle = graph, .graph = state, .frame = frame, .context.parameters = given.parameters};
    const pawl_status status = encode(&e, &given);
    return e.graph ? kit_leave(graph.id, status) : status;
}
