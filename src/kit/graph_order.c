/* Orders a graph's nodes and drops those that no output needs, in time linear in their uses. */
#include "kit/graph.h"

/* A node must run after `node`, because of `resource`. */
struct edge {
    uint32_t node, resource;
    bool feeds; /* it also sees what `node` wrote, and so keeps it from being dropped */
};

/* Who has used a resource, among the nodes that are linked so far. */
struct history {
    uint32_t writer;  /* the latest writing node, plus 1 */
    uint32_t readers; /* a list of the readers since then: an index into the sorter's, plus 1 */
};

struct reader {
    uint32_t node;
    uint32_t earlier; /* the next in that list */
};

enum visit { UNSEEN, ON_PATH, ORDERED };

struct vertex {
    size_t first_edge, next_edge, end_edge;
    enum visit visit;
    bool is_needed;
};

struct sorter {
    const char *call;
    struct graph *graph;
    struct history *histories;
    struct vertex *vertices;
    uint32_t *path; /* the search's stack: each node must run after the next */
    VEC(struct edge) edges;
    VEC(struct reader) readers;
};

static pawl_status add_edge(struct sorter *s, uint32_t node, uint32_t resource, bool feeds) {
    const struct edge edge = {.node = node, .resource = resource, .feeds = feeds};
    return vec_append(&s->graph->heap, &s->edges, edge) ? PAWL_OK : kit_no_memory(s->call, NO_FRAME);
}

static bool node_writes(const struct node *node, uint32_t resource) {
    EACH_USE(use, node) {
        if (use->resource == resource && use->writes) return true;
    }
    return false;
}

static pawl_status link_read(struct sorter *s, uint32_t index, uint32_t resource) {
    const struct node *node = &s->graph->nodes.items[index];
    const struct resource *r = &s->graph->resources.items[resource];
    struct history *history = &s->histories[resource];
    bool writes_too = node_writes(node, resource);
    if (history->writer) PASS_ON(add_edge(s, history->writer - 1, resource, true));
    else if (!r->is_import) {
        REQUIRE(s->call, NO_FRAME, r->last_writer != NO_INDEX && !writes_too, "graph.unwritten",
                "node \"%s\" of graph \"%s\" reads transient \"%s\", which no %snode writes.", node->label,
                s->graph->label, r->label, writes_too ? "earlier " : "");
        return add_edge(s, r->last_writer, resource, true);
    }
    if (writes_too) return PAWL_OK;
    const struct reader reader = {.node = index, .earlier = history->readers};
    if (!vec_append(&s->graph->heap, &s->readers, reader)) return kit_no_memory(s->call, NO_FRAME);
    history->readers = (uint32_t)s->readers.count;
    return PAWL_OK;
}

/* A write may be partial, so the writer before it feeds it, unless it is known to replace everything. */
static pawl_status link_write(struct sorter *s, uint32_t index, const struct use *use) {
    struct history *history = &s->histories[use->resource];
    if (history->writer == index + 1) return PAWL_OK;
    if (history->writer) PASS_ON(add_edge(s, history->writer - 1, use->resource, !use->replaces));
    for (uint32_t at = history->readers; at && at <= s->readers.count; at = s->readers.items[at - 1].earlier)
        PASS_ON(add_edge(s, s->readers.items[at - 1].node, use->resource, false));
    *history = (struct history){.writer = index + 1};
    return PAWL_OK;
}

static pawl_status link_node(struct sorter *s, uint32_t index) {
    const struct node *node = &s->graph->nodes.items[index];
    struct vertex *vertex = &s->vertices[index];
    vertex->first_edge = vertex->next_edge = s->edges.count;
    vertex->is_needed = node->keep;
    EACH_USE(use, node) {
        if (use->reads) PASS_ON(link_read(s, index, use->resource));
    }
    EACH_USE(use, node) {
        if (!use->writes) continue;
        PASS_ON(link_write(s, index, use));
        if (s->graph->resources.items[use->resource].is_import) vertex->is_needed = true;
    }
    vertex->end_edge = s->edges.count;
    return PAWL_OK;
}

/* The path, from `start` to its end, is the cycle. */
static COLD pawl_status explain_cycle(const struct sorter *s, uint32_t start, uint32_t depth) {
    enum { MOST_NAMED = 8 };
    struct graph *g = s->graph;
    uint32_t first = 0;
    while (s->path[first] != start) first++;
    struct text text = {.heap = &g->heap};
    text_add(&text, "in graph \"%s\", node \"%s\"", g->label, g->nodes.items[start].label);
    for (uint32_t i = first; i < depth && i - first < MOST_NAMED; i++) {
        const struct edge *edge = &s->edges.items[s->vertices[s->path[i]].next_edge - 1];
        text_add(&text, "%s must follow \"%s\" (for \"%s\")", i == first ? "" : ", which",
                 g->nodes.items[edge->node].label, g->resources.items[edge->resource].label);
    }
    if (depth - first > MOST_NAMED) text_add(&text, ", and so on round %" PRIu32 " nodes", depth - first);
    text_add(&text, ".");
    pawl_status status = text.failed ? kit_no_memory(s->call, NO_FRAME)
                                     : pawl_report(s->call, NO_FRAME, "graph.cycle", text_string(&text));
    text_free(&text);
    return status;
}

/* Adds a node to the order, after all that it must follow. A chain may be too long for recursion. */
static pawl_status add_to_order(struct sorter *s, uint32_t root) {
    uint32_t depth = 0;
    s->path[depth++] = root;
    s->vertices[root].visit = ON_PATH;
    while (depth) {
        struct vertex *vertex = &s->vertices[s->path[depth - 1]];
        if (vertex->next_edge == vertex->end_edge) {
            vertex->visit = ORDERED;
            s->graph->order.items[s->graph->order.count++] = s->path[--depth];
            continue;
        }
        uint32_t next = s->edges.items[vertex->next_edge++].node;
        if (s->vertices[next].visit == ON_PATH) return explain_cycle(s, next, depth);
        if (s->vertices[next].visit == ORDERED) continue;
        s->vertices[next].visit = ON_PATH;
        s->path[depth++] = next;
    }
    return PAWL_OK;
}

static void drop_unneeded(struct sorter *s) {
    struct graph *g = s->graph;
    for (size_t i = g->order.count; i--;) {
        const struct vertex *vertex = &s->vertices[g->order.items[i]];
        if (!vertex->is_needed || !s->edges.items) continue;
        for (size_t e = vertex->first_edge; e < vertex->end_edge; e++)
            if (s->edges.items[e].feeds) s->vertices[s->edges.items[e].node].is_needed = true;
    }
    uint32_t remaining = 0;
    VEC_EACH(index, g->order) {
        if (!s->vertices[*index].is_needed) continue;
        g->nodes.items[*index].position = remaining;
        g->order.items[remaining++] = *index;
    }
    g->order.count = remaining;
    g->info.nodes = (uint32_t)g->nodes.count;
    g->info.dropped = g->info.nodes - remaining;
}

static pawl_status sort(struct sorter *s) {
    struct graph *g = s->graph;
    if (!s->histories || !s->vertices || !s->path || !vec_reserve(&g->heap, &g->order, g->nodes.count))
        return kit_no_memory(s->call, NO_FRAME);
    for (uint32_t i = 0; i < g->nodes.count; i++) PASS_ON(link_node(s, i));
    for (uint32_t i = 0; i < g->nodes.count; i++)
        if (s->vertices[i].visit == UNSEEN) PASS_ON(add_to_order(s, i));
    drop_unneeded(s);
    return PAWL_OK;
}

pawl_status graph_order(const char *call, struct graph *g) {
    struct sorter s = {.call = call,
                       .graph = g,
                       .histories = mem_alloc(&g->heap, g->resources.count, sizeof *s.histories),
                       .vertices = mem_alloc(&g->heap, g->nodes.count, sizeof *s.vertices),
                       .path = mem_alloc(&g->heap, g->nodes.count, sizeof *s.path)};
    pawl_status status = sort(&s);
    vec_free(&g->heap, &s.readers);
    vec_free(&g->heap, &s.edges);
    mem_free(&g->heap, s.path);
    mem_free(&g->heap, s.vertices);
    mem_free(&g->heap, s.histories);
    return status;
}
