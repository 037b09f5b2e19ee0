/* The dispatches of each primitive. */
#include "kit/primitive.h"

#include "sort_pairs_comp.h"

#include <string.h>

/* The kernels agree on these, though their names for them differ. */
enum {
    SLOT_JOB = SORT_PAIRS_COMP_SLOT_JOB,
    SLOT_LIMIT,
    SLOT_INPUT,
    SLOT_OUTPUT,
    SLOT_STATE,
    SLOT_TOTAL,
    SLOT_VALUES,
    SLOT_OUTPUT_VALUES,
    SLOT_INPUT_QUADS,
    SLOT_OUTPUT_QUADS,
};

typedef sort_pairs_comp_job job;

struct recorder {
    const struct primitive *p;
    pawl_pass pass;
    const pawl_run_desc *run;
    struct grid grid;
    job job;
};

static pawl_operand whole(pawl_buffer buffer) { return (pawl_operand){.buffer = buffer}; }
static pawl_operand either(pawl_operand given, pawl_operand otherwise) { return given.buffer.id ? given : otherwise; }

/* The kernels read the first item even if there is none. */
static void bind_items(const struct recorder *r, uint32_t slot, pawl_operand items, uint32_t count) {
    pawl_bind_buffer(r->pass, slot, items.buffer, items.offset, MAX(count, 1) * WORD);
}

/* Binds a range that ends with the word, and returns the word's index in it. */
static uint32_t bind_word(const struct recorder *r, uint32_t slot, pawl_operand word) {
    const uint64_t before = word.offset % r->p->alignment;
    pawl_bind_buffer(r->pass, slot, word.buffer, word.offset - before, before + WORD);
    return (uint32_t)(before / WORD);
}

static void dispatch(const struct recorder *r, enum kernel kernel, const job *given, uint32_t x, uint32_t y) {
    pawl_bind_pipeline(r->pass, r->p->pipelines[kernel]);
    pawl_set_uniforms(r->pass, SLOT_JOB, given, sizeof *given);
    pawl_dispatch(r->pass, x, y, 1);
}

static void copy_limit(const struct recorder *r) {
    pawl_bind_buffer(r->pass, SLOT_OUTPUT, r->p->limit, 0, PAWL_WHOLE);
    dispatch(r, KERNEL_LIMIT, &(job){.word = bind_word(r, SLOT_INPUT, r->run->count_from)}, 1, 1);
}

/* The kernels on subgroups read whole tiles four items at a time. With fewer than four, any buffer will do for that. */
static void bind_input(const struct recorder *r, pawl_operand items) {
    const uint32_t count = r->run->count;
    bind_items(r, SLOT_INPUT, items, count);
    if (r->p->tiling.lanes) bind_items(r, SLOT_INPUT_QUADS, count < 4 ? whole(r->p->limit) : items, MAX(count, 4));
}

static void reduce(struct recorder *r) {
    bind_input(r, r->run->input);
    r->job.word = bind_word(r, SLOT_TOTAL, r->run->total);
    dispatch(r, KERNEL_REDUCE, &r->job, r->grid.groups, 1);
    r->job.step = 1;
    if (!r->p->tiling.lanes) dispatch(r, KERNEL_REDUCE, &r->job, 1, 1);
}

/* The scan on subgroups writes whole tiles through one slot, and the rest through another. */
static void bind_split_output(const struct recorder *r) {
    const uint32_t rest = r->run->count % tile_size(r->p->tiling), tiled = r->run->count - rest;
    const pawl_operand output = r->run->output, spare = whole(r->p->spare_output);
    const pawl_operand tail = {.buffer = output.buffer, .offset = output.offset + tiled * WORD};
    bind_items(r, SLOT_OUTPUT_QUADS, tiled ? output : spare, MAX(tiled, 4));
    bind_items(r, SLOT_OUTPUT, tiled && !rest ? spare : tail, rest);
}

static void scan(struct recorder *r) {
    const pawl_run_desc *run = r->run;
    const bool is_chained = r->p->tiling.lanes, compacts = run->flags.buffer.id;
    bind_input(r, compacts ? run->flags : run->input);
    if (compacts) bind_items(r, SLOT_VALUES, either(run->input, run->flags), run->count);
    if (is_chained && !compacts) bind_split_output(r);
    else bind_items(r, SLOT_OUTPUT, run->output, run->count);
    r->job.word = bind_word(r, SLOT_TOTAL, either(run->total, whole(r->p->spare_total)));
    r->job.has_input = run->input.buffer.id != 0;
    if (is_chained) r->job.groups *= r->grid.tiles_per_group;
    else dispatch(r, KERNEL_REDUCE, &r->job, r->grid.groups, 1);
    dispatch(r, KERNEL_SCAN, &r->job, r->grid.groups, is_chained ? r->grid.tiles_per_group : 1);
}

static uint32_t float_bits(double value) {
    const float narrow = (float)value;
    uint32_t bits = 0;
    memcpy(&bits, &narrow, sizeof bits);
    return bits;
}

static void histogram(struct recorder *r) {
    const pawl_run_desc *run = r->run;
    const bool of_floats = r->p->desc.type == PAWL_ITEM_FLOAT;
    const double width = run->width == 0 ? 1 : run->width;
    r->job.bins = run->bins;
    r->job.lower = of_floats ? float_bits(run->lower) : (uint32_t)(int64_t)run->lower;
    r->job.width = of_floats ? float_bits(1 / width) : (uint32_t)width;
    bind_items(r, SLOT_INPUT, run->input, run->count);
    bind_items(r, SLOT_OUTPUT, run->output, run->bins);
    const uint32_t clearers = MIN(divide_up(run->bins, r->p->tiling.threads), r->p->tiling.groups);
    dispatch(r, KERNEL_CLEAR, &(job){.count = run->bins, .groups = clearers}, clearers, 1);
    dispatch(r, KERNEL_HISTOGRAM, &r->job, r->grid.groups, 1);
}

/* A sort's items go to its own buffer and to the output, twice over. */
static void bind_step(const struct recorder *r, uint32_t from, uint32_t to, pawl_operand input, pawl_buffer own,
                      pawl_operand output) {
    const pawl_operand last = either(output, input), path[] = {input, whole(own), last, whole(own), last};
    bind_items(r, from, path[r->job.step], r->run->count);
    bind_items(r, to, path[r->job.step + 1], r->run->count);
}

static void sort(struct recorder *r) {
    const pawl_run_desc *run = r->run;
    for (r->job.step = 0; r->job.step < 4; r->job.step++) {
        bind_step(r, SLOT_INPUT, SLOT_OUTPUT, run->input, r->p->keys, run->output);
        if (run->values.buffer.id)
            bind_step(r, SLOT_VALUES, SLOT_OUTPUT_VALUES, run->values, r->p->values, run->output_values);
        dispatch(r, KERNEL_SORT_COUNT, &r->job, r->grid.groups, 1);
        dispatch(r, KERNEL_SORT_OFFSETS, &r->job, RADIX, 1);
        dispatch(r, KERNEL_SORT_SCATTER, &r->job, r->p->tiling.lanes ? r->grid.tiles_per_group : 1, r->grid.groups);
    }
}

void primitive_dispatch(const struct primitive *p, pawl_pass pass, const pawl_run_desc *run) {
    const struct grid grid = grid_for(p->tiling, run->count);
    struct recorder r = {
        p, pass, run, grid, {.count = run->count, .is_limited = run->count_from.buffer.id != 0, .groups = grid.groups}};
    if (r.job.is_limited) copy_limit(&r);
    pawl_bind_buffer(pass, SLOT_LIMIT, p->limit, 0, PAWL_WHOLE);
    if (p->state.id) pawl_bind_buffer(pass, SLOT_STATE, p->state, 0, PAWL_WHOLE);

    if (p->desc.kind == PAWL_PRIMITIVE_REDUCE) reduce(&r);
    else if (p->desc.kind == PAWL_PRIMITIVE_HISTOGRAM) histogram(&r);
    else if (is_sort(p->desc.kind)) sort(&r);
    else scan(&r);
}
