/* What a graph tells about itself: statistics, times and a drawing. */
#include "kit/graph.h"
#include "util/escape.h"

static const struct graph *enter_compiled(const char *call, pawl_graph graph) {
    const struct graph *g = kit_enter(call, &graph_class, graph.id);
    if (!g || graph_check_compiled(call, NO_FRAME, g) == PAWL_OK) return g;
    pawl_object_leave(graph.id);
    return NULL;
}

pawl_graph_info pawl_graph_describe(pawl_graph graph) {
    const struct graph *g = enter_compiled(__func__, graph);
    if (!g) return (pawl_graph_info){0};
    const pawl_graph_info info = g->info;
    pawl_object_leave(graph.id);
    return info;
}

pawl_node_info pawl_graph_node(pawl_graph graph, uint32_t index) {
    pawl_node_info info = {0};
    const struct graph *g = enter_compiled(__func__, graph);
    if (!g) return info;
    if (index < g->nodes.count) {
        const struct node *node = &g->nodes.items[index];
        info =
            (pawl_node_info){.label = node->label, .dropped = node->position == NO_INDEX, .position = node->position};
    } else {
        kit_fail(__func__, NO_FRAME, "argument.range", "the index is %" PRIu32 ", and graph \"%s\" has %zu nodes.",
                 index, g->label, g->nodes.count);
    }
    pawl_object_leave(graph.id);
    return info;
}

pawl_status pawl_graph_gpu_times(pawl_node_time *times, uint32_t count, const pawl_timing *timings,
                                 uint32_t timing_count) {
    REQUIRE(__func__, NO_FRAME, (times || !count) && (timings || !timing_count), "argument.null", "`%s` is NULL.",
            times || !count ? "timings" : "times");
    for (uint32_t i = 0; i < count; i++)
        REQUIRE(__func__, NO_FRAME, range_fits(times[i].first_pass, times[i].passes, timing_count), "argument.range",
                "there are %" PRIu32 " timings, and node %" PRIu32 " needs %" PRIu64 " or more.", timing_count, i,
                (uint64_t)times[i].first_pass + times[i].passes);
    for (uint32_t i = 0; i < count; i++) {
        times[i].gpu_ns = 0;
        for (uint32_t pass = times[i].first_pass; pass < times[i].first_pass + times[i].passes; pass++)
            times[i].gpu_ns += timings[pass].end_ns - MIN(timings[pass].begin_ns, timings[pass].end_ns);
    }
    return PAWL_OK;
}

static void draw_resource(struct text *text, const struct resource *r, size_t index) {
    text_add(text, "    r%zu [shape=ellipse, %slabel=\"", index, r->is_import ? "peripheries=2, " : "");
    text_add_dot(text, r->label);
    if (!r->is_texture) text_add(text, "\\n%" PRIu64 " bytes", r->buffer.size);
    else text_add(text, "\\n%s", formats[r->texture.format].name);
    if (r->is_texture && r->texture.width && r->texture.height)
        text_add(text, ", %" PRIu32 " by %" PRIu32, r->texture.width, r->texture.height);
    if (r->allocation != NO_INDEX) text_add(text, "\\nallocation %" PRIu32, r->allocation);
    text_add(text, "\"];\n");
}

static void draw_node(struct text *text, const struct graph *g, size_t index) {
    static const char *const kinds[] = {"render", "compute", "copy"};
    const struct node *node = &g->nodes.items[index];
    bool is_dropped = g->is_compiled && node->position == NO_INDEX;
    text_add(text, "    n%zu [shape=box, style=%s, label=\"", index, is_dropped ? "dashed" : "filled");
    text_add_dot(text, node->label);
    text_add(text, "\\n%s", kinds[node->kind]);
    if (is_dropped) text_add(text, ", dropped");
    else if (g->is_compiled) text_add(text, ", position %" PRIu32, node->position);
    text_add(text, "\"];\n");
    EACH_USE(use, node) {
        if (use->reads) text_add(text, "    r%" PRIu32 " -> n%zu;\n", use->resource, index);
        if (use->writes) text_add(text, "    n%zu -> r%" PRIu32 ";\n", index, use->resource);
    }
}

const char *pawl_graph_dot(pawl_graph graph) {
    struct graph *g = kit_enter(__func__, &graph_class, graph.id);
    if (!g) return NULL;
    struct text *text = &g->dot;
    text_clear(text);
    text_add(text, "digraph pawl {\n    rankdir=LR;\n    label=\"");
    text_add_dot(text, g->label);
    text_add(text, "\";\n");
    for (size_t i = 0; i < g->resources.count; i++) draw_resource(text, &g->resources.items[i], i);
    for (size_t i = 0; i < g->nodes.count; i++) draw_node(text, g, i);
    text_add(text, "}\n");
    const char *dot = text->failed ? NULL : text_string(text);
    if (!dot) kit_no_memory(__func__, NO_FRAME);
    pawl_object_leave(graph.id);
    return dot;
}
