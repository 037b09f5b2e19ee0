/* Checks a run of a primitive, for a pass or as a node of a graph. */
#include "kit/graph.h"
#include "kit/primitive.h"

#include <float.h>

/* ---- Operands ---- */

enum operand { COUNT_FROM, INPUT, OUTPUT, TOTAL, FLAGS, VALUES, OUTPUT_VALUES, OPERANDS };

static const char *const operand_names[OPERANDS] = {"count_from", "input",  "output",       "total",
                                                    "flags",      "values", "output_values"};

enum need { NEVER, MAY, MUST };

static const uint8_t needs[][OPERANDS] = {
    [PAWL_PRIMITIVE_REDUCE] = {MAY, [INPUT] = MUST, [TOTAL] = MUST},
    [PAWL_PRIMITIVE_EXCLUSIVE_SCAN] = {MAY, [INPUT] = MUST, [OUTPUT] = MUST, [TOTAL] = MAY},
    [PAWL_PRIMITIVE_INCLUSIVE_SCAN] = {MAY, [INPUT] = MUST, [OUTPUT] = MUST, [TOTAL] = MAY},
    [PAWL_PRIMITIVE_COMPACT] = {MAY, [INPUT] = MAY, [OUTPUT] = MUST, [TOTAL] = MAY, [FLAGS] = MUST},
    [PAWL_PRIMITIVE_HISTOGRAM] = {MAY, [INPUT] = MUST, [OUTPUT] = MUST},
    [PAWL_PRIMITIVE_SORT] = {MAY, [INPUT] = MUST, [OUTPUT] = MAY},
    [PAWL_PRIMITIVE_SORT_PAIRS] = {MAY, [INPUT] = MUST, [OUTPUT] = MAY, [VALUES] = MUST, [OUTPUT_VALUES] = MAY},
};

static pawl_operand *operand_of(pawl_run_desc *run, enum operand which) {
    pawl_operand *const all[OPERANDS] = {&run->count_from, &run->input,  &run->output,       &run->total,
                                         &run->flags,      &run->values, &run->output_values};
    return all[which];
}

static bool is_given(pawl_operand operand) { return operand.buffer.id || operand.resource.id; }

/* A sort with no output works in place. */
static bool is_written(const struct primitive *p, const pawl_run_desc *run, enum operand which) {
    if (which == INPUT) return is_sort(p->desc.kind) && !is_given(run->output);
    if (which == VALUES) return !is_given(run->output_values);
    return which == OUTPUT || which == TOTAL || which == OUTPUT_VALUES;
}

/* ---- Checks ---- */

struct checker {
    const char *call;
    pawl_frame frame; /* none while a node is being added */
    const struct primitive *p;
    pawl_run_desc run;
};

static bool is_whole(double value, double least, double most) {
    return value >= least && value <= most && value == (double)(int64_t)value;
}

static pawl_status check_bins(const struct checker *c) {
    const pawl_run_desc *run = &c->run;
    const pawl_item_type type = c->p->desc.type;
    REQUIRE(c->call, c->frame, run->bins && run->bins <= PAWL_MAX_ITEMS, "argument.range",
            "histogram \"%s\" is given %" PRIu32 " bins, and takes 1 to %d.", c->p->label, run->bins, PAWL_MAX_ITEMS);
    const bool starts = type == PAWL_ITEM_UINT  ? is_whole(run->lower, 0, UINT32_MAX)
                        : type == PAWL_ITEM_INT ? is_whole(run->lower, INT32_MIN, INT32_MAX)
                                                : run->lower >= -FLT_MAX && run->lower <= FLT_MAX;
    REQUIRE(c->call, c->frame, starts, "argument.range",
            "histogram \"%s\" starts at %.17g, which is no value of its items' type.", c->p->label, run->lower);
    const bool steps = type == PAWL_ITEM_FLOAT ? run->width >= FLT_MIN && run->width <= 1 / FLT_MIN
                                               : is_whole(run->width, 1, UINT32_MAX);
    REQUIRE(c->call, c->frame, steps || run->width == 0, "argument.range",
            "the bins of histogram \"%s\" are %.17g wide, and must be %s.", c->p->label, run->width,
            type == PAWL_ITEM_FLOAT ? "2^-126 to 2^126" : "a whole number from 1 to 2^32 - 1");
    /* The kernel takes an item's distance from `lower` as a float. */
    REQUIRE(c->call, c->frame, run->width * run->bins <= FLT_MAX, "argument.range",
            "the bins of histogram \"%s\" span %g, which is more than a float holds.", c->p->label,
            run->width * run->bins);
    return PAWL_OK;
}

/* All that does not depend on the buffers. */
static pawl_status check_desc(struct checker *c, const pawl_run_desc *desc) {
    const struct primitive *p = c->p;
    REQUIRE_DESC(c->call, c->frame, desc);
    c->run = *desc;
    REQUIRE(c->call, c->frame, desc->count <= p->desc.capacity, "argument.range",
            "the count is %" PRIu32 ", and primitive \"%s\" has a capacity of %" PRIu32 ".", desc->count, p->label,
            p->desc.capacity);
    for (enum operand i = 0; i < OPERANDS; i++) {
        const pawl_operand operand = *operand_of(&c->run, i);
        const bool given = is_given(operand);
        REQUIRE(c->call, c->frame, needs[p->desc.kind][i] != (given ? NEVER : MUST), "primitive.operand",
                "primitive \"%s\" %s `%s`.", p->label, given ? "takes no" : "needs", operand_names[i]);
        REQUIRE(c->call, c->frame, !(c->frame.id ? operand.resource.id : operand.buffer.id), "primitive.operand",
                "`%s` of primitive \"%s\" must set only `%s`.", operand_names[i], p->label,
                c->frame.id ? "buffer" : "resource");
        const uint64_t alignment = i == COUNT_FROM || i == TOTAL ? WORD : p->alignment;
        REQUIRE(c->call, c->frame, operand.offset % alignment == 0, "buffer.alignment",
                "`%s` of primitive \"%s\" has the offset %" PRIu64 ", which is no multiple of %" PRIu64 ".",
                operand_names[i], p->label, operand.offset, alignment);
    }
    return p->desc.kind == PAWL_PRIMITIVE_HISTOGRAM ? check_bins(c) : PAWL_OK;
}

static pawl_status check_buffer(struct checker *c, enum operand which) {
    const pawl_operand operand = *operand_of(&c->run, which);
    PASS_ON(kit_check_handle(c->call, c->frame, operand.buffer.id, operand_names[which]));
    const pawl_buffer_desc buffer = pawl_buffer_describe(operand.buffer);
    REQUIRE(c->call, c->frame, buffer.size, "handle.invalid", "`%s` is no buffer.", operand_names[which]);
    REQUIRE(c->call, c->frame, buffer.usage & PAWL_BUFFER_STORAGE, "buffer.usage",
            "`%s` of primitive \"%s\" is buffer \"%s\", which lacks STORAGE.", operand_names[which], c->p->label,
            buffer.label);
    const bool holds_bins = which == OUTPUT && c->p->desc.kind == PAWL_PRIMITIVE_HISTOGRAM;
    const uint32_t items = which == COUNT_FROM || which == TOTAL ? 1 : holds_bins ? c->run.bins : MAX(c->run.count, 1);
    REQUIRE(c->call, c->frame, range_fits(operand.offset, items * WORD, buffer.size), "buffer.out-of-range",
            "`%s` of primitive \"%s\" needs %" PRIu64 " bytes from %" PRIu64 ", and buffer \"%s\" has %" PRIu64 ".",
            operand_names[which], c->p->label, items * WORD, operand.offset, buffer.label, buffer.size);

    /* The count is copied first, and a sort has read its inputs before it writes an output. */
    for (enum operand other = INPUT; other < which; other++) {
        const int writers = is_written(c->p, &c->run, which) + is_written(c->p, &c->run, other);
        REQUIRE(c->call, c->frame,
                operand_of(&c->run, other)->buffer.id != operand.buffer.id || writers <= is_sort(c->p->desc.kind),
                "primitive.shared-buffer", "`%s` and `%s` of primitive \"%s\" both lie in buffer \"%s\".",
                operand_names[other], operand_names[which], c->p->label, buffer.label);
    }
    return PAWL_OK;
}

/* ---- In a pass ---- */

static pawl_status record(struct checker *c, pawl_pass pass, const pawl_run_desc *desc) {
    PASS_ON(check_desc(c, desc));
    for (enum operand i = 0; i < OPERANDS; i++)
        if (is_given(*operand_of(&c->run, i))) PASS_ON(check_buffer(c, i));
    primitive_dispatch(c->p, pass, &c->run);
    return pawl_frame_status(c->frame);
}

pawl_status pawl_primitive_run(pawl_pass pass, pawl_primitive primitive, const pawl_run_desc *desc) {
    const pawl_frame frame = pawl_pass_frame(pass);
    PASS_ON(kit_made(frame.id));
    void *state = NULL;
    PASS_ON(pawl_object_enter(__func__, frame, &primitive_class, primitive.id, &state));
    return kit_leave(primitive.id, record(&(struct checker){.call = __func__, .frame = frame, .p = state}, pass, desc));
}

/* ---- In a graph ---- */

/* Each operand is in the node's `reads` or `writes`, at its own index. */
struct node_run {
    pawl_primitive primitive;
    pawl_run_desc run;
};

static void record_node(const pawl_node_context *node, void *user) {
    struct node_run bound = *(const struct node_run *)user;
    for (enum operand i = 0; i < OPERANDS; i++) {
        pawl_operand *operand = operand_of(&bound.run, i);
        operand->buffer = node->writes[i].buffer.id ? node->writes[i].buffer : node->reads[i].buffer;
        operand->resource = (pawl_resource){0};
    }
    pawl_primitive_run(node->pass, bound.primitive, &bound.run);
}

static pawl_status push_run(struct checker *c, struct graph *g, pawl_primitive primitive, const pawl_run_desc *desc) {
    REQUIRE(c->call, NO_FRAME, pawl_handle_device(primitive.id).id == g->device.id, "handle.foreign",
            "primitive \"%s\" belongs to another device than graph \"%s\".", c->p->label, g->label);
    PASS_ON(check_desc(c, desc));
    pawl_node_desc node = {.label = c->p->label, .record = record_node};
    for (enum operand i = 0; i < OPERANDS; i++) {
        const pawl_resource resource = operand_of(&c->run, i)->resource;
        const uint32_t index = graph_resource_index(g, resource);
        REQUIRE(c->call, NO_FRAME, !resource.id || (index != NO_INDEX && !g->resources.items[index].is_texture),
                "graph.resource", "`%s` of primitive \"%s\" is no buffer of graph \"%s\".", operand_names[i],
                c->p->label, g->label);
        (is_written(c->p, desc, i) ? node.writes : node.reads)[i] = resource;
    }
    return graph_push_own_node(c->call, g, node, &(struct node_run){primitive, *desc}, sizeof(struct node_run));
}

pawl_status pawl_graph_primitive(pawl_graph graph, pawl_primitive primitive, const pawl_run_desc *desc) {
    struct graph *g = NULL;
    const pawl_status status = graph_begin_change(__func__, graph, &g);
    if (!g) return status;
    struct checker c = {.call = __func__, .p = kit_enter(__func__, &primitive_class, primitive.id)};
    return graph_end_change(graph, g,
                            c.p ? kit_leave(primitive.id, push_run(&c, g, primitive, desc)) : pawl_last_error().status);
}
