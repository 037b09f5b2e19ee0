/* A graph's life, and the declarations that fill it. */
#include "kit/graph.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

/* A resource's id is its graph's serial number and its index. */
enum { INDEX_BITS = 20 };
_Static_assert(PAWL_MAX_GRAPH_ITEMS == 1 << INDEX_BITS, "every index fits");

enum { MAX_USES = 2 * PAWL_MAX_NODE_USES + 2 * (PAWL_MAX_COLOR_TARGETS + 1) };

static void finish(void *state) {
    struct graph *g = state;
    VEC_EACH(allocation, g->allocations) {
        if (g->resources.items[allocation->resource].is_texture)
            pawl_texture_destroy((pawl_texture){allocation->handle});
        else pawl_buffer_destroy((pawl_buffer){allocation->handle});
    }
    map_free(&g->heap, &g->known);
    text_free(&g->dot);
    vec_free(&g->heap, &g->allocations);
    vec_free(&g->heap, &g->imports);
    vec_free(&g->heap, &g->order);
    vec_free(&g->heap, &g->nodes);
    vec_free(&g->heap, &g->resources);
    arena_free(&g->heap, &g->arena);
}

const pawl_class graph_class = {"graph", sizeof(struct graph), finish};
_Thread_local uint32_t graph_encodings;

pawl_graph pawl_graph_create(pawl_device device, const char *label) {
    static atomic_uint_least64_t graphs;
    pawl_graph graph = {0};
    struct graph *g = kit_create(__func__, device, &graph_class, &graph.id);
    if (!g) return (pawl_graph){0};
    g->device = pawl_handle_device(graph.id);
    g->heap = pawl_device_allocator(device);
    g->dot.heap = &g->heap;
    g->serial = atomic_fetch_add(&graphs, 1) + 1;
    kit_label(g->label, label, "graph");
    pawl_object_leave(graph.id);
    return graph;
}

/* An encoding whose frame has ended is over, even if a callback left by longjmp and it never returned. */
pawl_status graph_check_idle(const char *call, pawl_frame frame, const struct graph *g) {
    REQUIRE(call, !frame.id && g->encoder == &graph_encodings ? g->encoding : frame,
            !g->encoding.id || !kit_is_live(g->encoding.id), "graph.busy", "graph \"%s\" is being encoded.", g->label);
    return PAWL_OK;
}

pawl_status graph_check_compiled(const char *call, pawl_frame frame, const struct graph *g) {
    REQUIRE(call, frame, g->status == PAWL_OK, "graph.not-compiled", "graph \"%s\" was spoiled by this failure: %s.",
            g->label, g->cause);
    REQUIRE(call, frame, g->is_compiled, "graph.not-compiled", "graph \"%s\" is not compiled.", g->label);
    return PAWL_OK;
}

/* Another thread's encoding does not refuse it, and stops after the node that it is at. */
pawl_status pawl_graph_destroy(pawl_graph graph) {
    if (!graph_encodings || !kit_is_live(graph.id)) return pawl_object_destroy(__func__, &graph_class, graph.id);
    const struct graph *g = kit_enter(__func__, &graph_class, graph.id);
    if (!g) return pawl_last_error().status;
    const pawl_status status = g->encoder == &graph_encodings ? graph_check_idle(__func__, NO_FRAME, g) : PAWL_OK;
    return kit_leave(graph.id, status == PAWL_OK ? pawl_object_destroy(__func__, &graph_class, graph.id) : status);
}

static pawl_status check_open(const char *call, const struct graph *g) {
    PASS_ON(graph_check_idle(call, NO_FRAME, g));
    REQUIRE(call, NO_FRAME, !g->is_compiled, "graph.compiled", "graph \"%s\" is compiled already.", g->label);
    return g->status;
}

pawl_status graph_begin_change(const char *call, pawl_graph graph, struct graph **entered) {
    struct graph *g = kit_enter(call, &graph_class, graph.id);
    if (!g) return pawl_last_error().status;
    const pawl_status status = check_open(call, g);
    if (status != PAWL_OK) return kit_leave(graph.id, status);
    *entered = g;
    return PAWL_OK;
}

pawl_status graph_end_change(pawl_graph graph, struct graph *g, pawl_status status) {
    g->status = status;
    if (status != PAWL_OK) {
        const pawl_error error = pawl_last_error();
        const int length = (int)text_cut(error.message, sizeof g->cause - 64);
        snprintf(g->cause, sizeof g->cause, "\"%.*s\" [%s]", length, error.message, error.rule);
    }
    return kit_leave(graph.id, status);
}

uint32_t graph_resource_index(const struct graph *g, pawl_resource resource) {
    uint32_t index = (uint32_t)(resource.id & (PAWL_MAX_GRAPH_ITEMS - 1));
    return resource.id >> INDEX_BITS == g->serial && index < g->resources.count ? index : NO_INDEX;
}

static void *keep_bytes(struct graph *g, const void *bytes, size_t size) {
    void *kept = arena_alloc(&g->heap, &g->arena, size);
    return kept ? memcpy(kept, bytes, size) : NULL;
}

/* A resource or node with no label is named by its kind and number. */
static const char *keep_label(struct graph *g, const char *label, const char *kind, size_t number) {
    char text[PAWL_MAX_LABEL + 1];
    if (label && *label) kit_label(text, label, kind);
    else snprintf(text, sizeof text, "%s %zu", kind, number);
    return keep_bytes(g, text, strlen(text) + 1);
}

static pawl_status check_room(const char *call, const struct graph *g, size_t count, const char *what) {
    REQUIRE(call, NO_FRAME, count < PAWL_MAX_GRAPH_ITEMS, "limit.passed",
            "graph \"%s\" has %d %s, which is PAWL_MAX_GRAPH_ITEMS.", g->label, PAWL_MAX_GRAPH_ITEMS, what);
    return PAWL_OK;
}

/* ---- Resources ---- */

static pawl_status describe_buffer(const char *call, const pawl_buffer_desc *desc, struct resource *r) {
    REQUIRE_DESC(call, NO_FRAME, desc);
    r->buffer = *desc;
    r->label = desc->label;
    const char *label = desc->label ? desc->label : "";
    REQUIRE(call, NO_FRAME, desc->size, "buffer.empty", "buffer \"%.255s\" has a size of 0.", label);
    REQUIRE(call, NO_FRAME, !desc->data && !desc->host, "graph.description", "buffer \"%.255s\" has `data` or `host`.",
            label);
    REQUIRE(call, NO_FRAME, r->is_import || !(desc->usage & (PAWL_BUFFER_MAP_READ | PAWL_BUFFER_MAP_WRITE)),
            "graph.description", "transient \"%.255s\" is mappable.", label);
    return PAWL_OK;
}

static pawl_status describe_texture(const char *call, const struct graph *g, const pawl_texture_desc *desc,
                                    struct resource *r) {
    REQUIRE_DESC(call, NO_FRAME, desc);
    pawl_texture_desc *t = &r->texture;
    *t = with_texture_defaults(*desc);        /* so that descriptions can be compared before anything is made */
    if (r->is_import) t->usage = desc->usage; /* the least that an override needs */
    r->label = desc->label;
    const char *label = desc->label ? desc->label : "";
    REQUIRE(call, NO_FRAME, !t->data, "graph.description", "texture \"%.255s\" has `data`.", label);
    REQUIRE(call, NO_FRAME, pawl_format_describe(t->format).name && (uint32_t)t->kind <= PAWL_TEXTURE_3D,
            "argument.enum", "texture \"%.255s\" has the format %d and the kind %d.", label, (int)t->format,
            (int)t->kind);
    if (r->is_import) return PAWL_OK;
    /* A clear is the quickest way to zero it. */
    if (t->kind != PAWL_TEXTURE_3D) t->usage |= pawl_device_format(g->device, t->format).usage & PAWL_TEXTURE_TARGET;
    return PAWL_OK;
}

static pawl_status describe_import(const char *call, const struct graph *g, struct resource *r) {
    if (r->is_texture) r->texture = pawl_texture_describe((pawl_texture){r->handle});
    else r->buffer = pawl_buffer_describe((pawl_buffer){r->handle});
    PASS_ON(kit_made(r->is_texture ? r->texture.width : r->buffer.size));
    r->label = r->is_texture ? r->texture.label : r->buffer.label;
    r->handle_origin = r->is_texture ? pawl_texture_origin((pawl_texture){r->handle}).id : r->handle;
    REQUIRE(call, NO_FRAME, pawl_handle_device(r->handle).id == g->device.id, "handle.foreign",
            "\"%s\" belongs to another device than graph \"%s\".", r->label, g->label);
    return PAWL_OK;
}

static pawl_status push_resource(const char *call, struct graph *g, struct resource *r) {
    uint32_t index = (uint32_t)g->resources.count;
    PASS_ON(check_room(call, g, index, "resources"));
    r->label = keep_label(g, r->label, r->is_texture ? "texture" : "buffer", index);
    if (!r->label || !vec_reserve(&g->heap, &g->resources, 1) || !vec_reserve(&g->heap, &g->imports, 1))
        return kit_no_memory(call, NO_FRAME);
    r->last_writer = r->first = r->last = r->allocation = NO_INDEX;
    g->resources.items[g->resources.count++] = *r;
    if (r->is_import) g->imports.items[g->imports.count++] = index;
    return PAWL_OK;
}

enum source { FROM_DESC, FROM_HANDLE };

static pawl_resource add_resource(const char *call, pawl_graph graph, struct resource r, enum source source,
                                  const void *desc) {
    struct graph *g = NULL;
    graph_begin_change(call, graph, &g);
    if (!g) return (pawl_resource){0};
    pawl_status status = source == FROM_HANDLE ? describe_import(call, g, &r)
                         : r.is_texture        ? describe_texture(call, g, desc, &r)
                                               : describe_buffer(call, desc, &r);
    const pawl_resource added = {g->serial << INDEX_BITS | g->resources.count};
    if (status == PAWL_OK) status = push_resource(call, g, &r);
    return graph_end_change(graph, g, status) == PAWL_OK ? added : (pawl_resource){0};
}

pawl_resource pawl_graph_buffer(pawl_graph graph, const pawl_buffer_desc *desc) {
    return add_resource(__func__, graph, (struct resource){0}, FROM_DESC, desc);
}

pawl_resource pawl_graph_texture(pawl_graph graph, const pawl_texture_desc *desc) {
    return add_resource(__func__, graph, (struct resource){.is_texture = true}, FROM_DESC, desc);
}

pawl_resource pawl_graph_expect_buffer(pawl_graph graph, const pawl_buffer_desc *desc) {
    return add_resource(__func__, graph, (struct resource){.is_import = true}, FROM_DESC, desc);
}

pawl_resource pawl_graph_expect_texture(pawl_graph graph, const pawl_texture_desc *desc) {
    return add_resource(__func__, graph, (struct resource){.is_texture = true, .is_import = true}, FROM_DESC, desc);
}

pawl_resource pawl_graph_import_buffer(pawl_graph graph, pawl_buffer buffer) {
    return add_resource(__func__, graph, (struct resource){.is_import = true, .handle = buffer.id}, FROM_HANDLE, NULL);
}

pawl_resource pawl_graph_import_texture(pawl_graph graph, pawl_texture texture) {
    const struct resource r = {.is_texture = true, .is_import = true, .handle = texture.id};
    return add_resource(__func__, graph, r, FROM_HANDLE, NULL);
}

/* ---- Nodes ---- */

/* A node while it is being added. */
struct draft {
    const char *call;
    struct graph *graph;
    struct node node;
    struct use uses[MAX_USES];
};

static pawl_status check_target(const struct draft *d, struct resource *r) {
    REQUIRE(d->call, NO_FRAME, r->is_texture, "graph.resource", "node \"%s\" has buffer \"%s\" as a target.",
            d->node.label, r->label);
    if (r->is_import && !r->handle) r->texture.usage |= PAWL_TEXTURE_TARGET;
    REQUIRE(d->call, NO_FRAME, r->texture.usage & PAWL_TEXTURE_TARGET, "texture.usage",
            "node \"%s\" draws into \"%s\", which lacks TARGET.", d->node.label, r->label);
    return PAWL_OK;
}

static pawl_status add_use(struct draft *d, pawl_resource resource, struct use use) {
    static const char *const fields[] = {"reads", "writes", "colors", "colors", "depth", "depth"};
    if (!resource.id) return PAWL_OK;
    use.resource = graph_resource_index(d->graph, resource);
    REQUIRE(d->call, NO_FRAME, use.resource != NO_INDEX, "graph.resource",
            "slot %d of `%s` in node \"%s\" is no resource of graph \"%s\".", use.slot, fields[use.role], d->node.label,
            d->graph->label);
    if (use.role >= ROLE_COLOR) {
        struct resource *r = &d->graph->resources.items[use.resource];
        PASS_ON(check_target(d, r));
        use.replaces = !use.reads && r->texture.levels == 1 && r->texture.depth == 1;
    }
    d->uses[d->node.use_count++] = use;
    return PAWL_OK;
}

static pawl_status add_depth(struct draft *d, const pawl_node_depth *depth) {
    uint32_t index = graph_resource_index(d->graph, depth->texture);
    const struct resource *r = index == NO_INDEX ? NULL : &d->graph->resources.items[index];
    pawl_format_info format = pawl_format_describe(r && r->is_texture ? r->texture.format : PAWL_FORMAT_NONE);
    REQUIRE(d->call, NO_FRAME, depth->texture.id || !depth->resolve.id, "graph.targets",
            "the depth of node \"%s\" has `resolve` and no `texture`.", d->node.label);
    const bool reads = depth->read_only || (format.depth && (depth->load || depth->depth_read_only)) ||
                       (format.stencil && (depth->stencil_load || depth->stencil_read_only));
    const bool may_write = (format.depth && !depth->depth_read_only) || (format.stencil && !depth->stencil_read_only);
    const bool writes = !reads || (may_write && !depth->read_only);
    PASS_ON(add_use(d, depth->texture, (struct use){.role = ROLE_DEPTH, .reads = reads, .writes = writes}));
    return add_use(d, depth->resolve, (struct use){.role = ROLE_DEPTH_RESOLVE, .writes = true});
}

static pawl_status add_uses(struct draft *d, const pawl_node_desc *desc) {
    for (unsigned i = 0; i < PAWL_MAX_NODE_USES; i++)
        PASS_ON(add_use(d, desc->reads[i], (struct use){.role = ROLE_READ, .slot = (uint8_t)i, .reads = true}));
    for (unsigned i = 0; i < PAWL_MAX_NODE_USES; i++)
        PASS_ON(add_use(d, desc->writes[i], (struct use){.role = ROLE_WRITE, .slot = (uint8_t)i, .writes = true}));
    uint32_t before_targets = d->node.use_count;
    for (unsigned i = 0; i < PAWL_MAX_COLOR_TARGETS; i++) {
        const pawl_node_color *color = &desc->colors[i];
        REQUIRE(d->call, NO_FRAME, color->texture.id || !color->resolve.id, "graph.targets",
                "colour %u of node \"%s\" has `resolve` and no `texture`.", i, d->node.label);
        struct use use = {
            .role = ROLE_COLOR, .slot = (uint8_t)i, .reads = color->load != PAWL_LOAD_CLEAR, .writes = true};
        PASS_ON(add_use(d, color->texture, use));
        PASS_ON(add_use(d, color->resolve, (struct use){.role = ROLE_RESOLVE, .slot = (uint8_t)i, .writes = true}));
    }
    PASS_ON(add_depth(d, &desc->depth));
    bool has_targets = d->node.use_count > before_targets;
    REQUIRE(d->call, NO_FRAME, has_targets == (d->node.kind == NODE_RENDER), "graph.targets", "node \"%s\" has %s.",
            d->node.label, has_targets ? "targets" : "no target");
    return PAWL_OK;
}

static pawl_render_desc *keep_pass(struct graph *g, const char *label, const pawl_node_desc *desc) {
    const pawl_node_depth *depth = &desc->depth;
    pawl_render_desc pass = {.label = label,
                             .depth = {.level = depth->level,
                                       .layer = depth->layer,
                                       .load = depth->load,
                                       .clear = depth->clear,
                                       .stencil_load = depth->stencil_load,
                                       .stencil_clear = depth->stencil_clear,
                                       .read_only = depth->read_only,
                                       .depth_read_only = depth->depth_read_only,
                                       .stencil_read_only = depth->stencil_read_only},
                             .layers = desc->layers,
                             .views = desc->views};
    for (size_t i = 0; i < PAWL_MAX_COLOR_TARGETS; i++) {
        const pawl_node_color *c = &desc->colors[i];
        pass.colors[i] = (pawl_color_target){.level = c->level, .layer = c->layer, .load = c->load, .clear = c->clear};
    }
    return keep_bytes(g, &pass, sizeof pass);
}

static pawl_status push_node(const char *call, struct graph *g, enum node_kind kind, const pawl_node_desc *desc) {
    REQUIRE_DESC(call, NO_FRAME, desc);
    uint32_t index = (uint32_t)g->nodes.count;
    PASS_ON(check_room(call, g, index, "nodes"));
    struct draft d = {.call = call,
                      .graph = g,
                      .node = {.label = keep_label(g, desc->label, "node", index),
                               .kind = kind,
                               .record = desc->record,
                               .user = desc->user,
                               .position = NO_INDEX,
                               .keep = desc->keep,
                               .reads_outside = desc->reads_outside}};
    if (!d.node.label) return kit_no_memory(call, NO_FRAME);
    PASS_ON(add_uses(&d, desc));
    d.node.uses = keep_bytes(g, d.uses, d.node.use_count * sizeof *d.uses);
    if (kind == NODE_RENDER) d.node.pass = keep_pass(g, d.node.label, desc);
    if (!d.node.uses || (kind == NODE_RENDER && !d.node.pass) || !vec_reserve(&g->heap, &g->nodes, 1))
        return kit_no_memory(call, NO_FRAME);
    g->nodes.items[g->nodes.count++] = d.node;
    EACH_USE(use, &d.node) {
        if (use->writes) g->resources.items[use->resource].last_writer = index;
    }
    return PAWL_OK;
}

pawl_status graph_push_own_node(const char *call, struct graph *g, pawl_node_desc desc, const void *user, size_t size) {
    desc.user = keep_bytes(g, user, size);
    if (!desc.user) return kit_no_memory(call, NO_FRAME);
    PASS_ON(push_node(call, g, NODE_COMPUTE, &desc));
    g->nodes.items[g->nodes.count - 1].is_own = true;
    return PAWL_OK;
}

static pawl_status add_node(const char *call, pawl_graph graph, enum node_kind kind, const pawl_node_desc *desc) {
    struct graph *g = NULL;
    pawl_status status = graph_begin_change(call, graph, &g);
    return g ? graph_end_change(graph, g, push_node(call, g, kind, desc)) : status;
}

pawl_status pawl_graph_render(pawl_graph graph, const pawl_node_desc *desc) {
    return add_node(__func__, graph, NODE_RENDER, desc);
}

pawl_status pawl_graph_compute(pawl_graph graph, const pawl_node_desc *desc) {
    return add_node(__func__, graph, NODE_COMPUTE, desc);
}

pawl_status pawl_graph_copy(pawl_graph graph, const pawl_node_desc *desc) {
    return add_node(__func__, graph, NODE_COPY, desc);
}

pawl_status pawl_graph_compile(pawl_graph graph) {
    struct graph *g = NULL;
    pawl_status status = graph_begin_change(__func__, graph, &g);
    if (!g) return status;
    status = graph_order(__func__, g);
    if (status == PAWL_OK) status = graph_share(__func__, g);
    g->is_compiled = status == PAWL_OK;
    return graph_end_change(graph, g, status);
}
