/* The GPU's time for a sum, an exclusive scan and a sort of pairs, beside CUB's where that is built in. Each figure is
 * the median of batches of runs in a row, on random 32-bit items, and each of pawl's results is checked. */
#include "cub.h"
#include "harness/support.h"

#include <pawl/pawl.h>

enum { BATCHES = 9 };
#define WARM_UP 0.1 /* seconds, for the GPU's clock to rise */

struct stage {
    pawl_device gpu;
    uint32_t count, runs;
    uint32_t *items, *results, *sorted_values;
    pawl_buffer input, output, values, output_values;
};

static void check(pawl_status status) {
    if (status != PAWL_OK) fail("%s", pawl_last_error().message);
}

static uint32_t item_at(uint64_t index) {
    uint64_t bits = (index + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 31) * UINT64_C(0xbf58476d1ce4e5b9);
    return (uint32_t)((bits ^ bits >> 29) * UINT64_C(0x94d049bb133111eb) >> 32);
}

static pawl_buffer make_buffer(const struct stage *s, const uint32_t *data) {
    return pawl_buffer_create(
        s->gpu, &(pawl_buffer_desc){.size = s->count * sizeof *data, .usage = PAWL_BUFFER_STORAGE, .data = data});
}

static struct stage make_stage(pawl_device gpu, uint32_t count, uint32_t runs) {
    const size_t size = count * sizeof(uint32_t);
    struct stage s = {gpu, count, runs, .items = allocate(size), allocate(size), allocate(size)};
    for (uint32_t i = 0; i < count; i++) s.items[i] = item_at(s.results[i] = i);
    s.input = make_buffer(&s, s.items);
    s.values = make_buffer(&s, s.results);
    s.output = make_buffer(&s, NULL);
    s.output_values = make_buffer(&s, NULL);
    return s;
}

static void free_stage(const struct stage *s) {
    const pawl_buffer buffers[] = {s->input, s->output, s->values, s->output_values};
    for (size_t i = 0; i < COUNT(buffers); i++) pawl_buffer_destroy(buffers[i]);
    free(s->items);
    free(s->results);
    free(s->sorted_values);
}

/* Also spoils the buffer, so that the next check cannot pass on what this one saw. */
static void take_results(const struct stage *s, pawl_buffer buffer, uint32_t *results, uint32_t count) {
    const pawl_frame frame = pawl_frame_begin(s->gpu);
    const pawl_ticket ticket = pawl_read_buffer(frame, buffer, 0, count * sizeof *results);
    PAWL_COPY(pass, frame, "spoil") {
        pawl_fill_buffer(pass, buffer, 0, PAWL_WHOLE, UINT32_MAX);
    }
    check(pawl_frame_submit(frame, NULL));
    check(pawl_ticket_read(ticket, results, count * sizeof *results, PAWL_FOREVER));
}

/* The values are the keys' indices, so pairs that rise strictly are all of them, in stable order. */
static bool is_sorted(const struct stage *s) {
    take_results(s, s->output_values, s->sorted_values, s->count);
    for (uint64_t i = 0, previous = 0; i < s->count; i++) {
        const uint32_t key = s->results[i], index = s->sorted_values[i];
        const uint64_t pair = (uint64_t)key << 32 | index;
        if (index >= s->count || key != item_at(index) || (i && pair <= previous)) return false;
        previous = pair;
    }
    return true;
}

static bool is_right(const struct stage *s, enum work work) {
    take_results(s, s->output, s->results, work == REDUCE ? 1 : s->count);
    if (work == SORT) return is_sorted(s);
    uint32_t sum = 0;
    for (uint32_t i = 0; i < s->count; sum += s->items[i++])
        if (work == SCAN && s->results[i] != sum) return false;
    return work == SCAN || s->results[0] == sum;
}

static double time_pawl(const struct stage *s, enum work work) {
    const pawl_primitive_kind kinds[] = {PAWL_PRIMITIVE_REDUCE, PAWL_PRIMITIVE_EXCLUSIVE_SCAN,
                                         PAWL_PRIMITIVE_SORT_PAIRS};
    const pawl_primitive primitive =
        pawl_primitive_create(s->gpu, &(pawl_primitive_desc){.kind = kinds[work], .capacity = s->count});
    pawl_run_desc run = {.count = s->count, .input.buffer = s->input};
    (work == REDUCE ? &run.total : &run.output)->buffer = s->output;
    if (work == SORT) run.values.buffer = s->values, run.output_values.buffer = s->output_values;

    double times[BATCHES];
    const double start = now();
    for (int batch = 0; batch<BATCHES; batch += now()> start + WARM_UP) {
        const pawl_frame frame = pawl_frame_begin(s->gpu);
        PAWL_COMPUTE(pass, frame, "runs") {
            for (uint32_t i = 0; i < s->runs; i++) pawl_primitive_run(pass, primitive, &run);
        }
        const pawl_ticket ticket = pawl_read_timings(frame);
        check(pawl_frame_submit(frame, NULL));
        pawl_timing timing;
        check(pawl_ticket_read(ticket, &timing, sizeof timing, PAWL_FOREVER));
        times[batch] = (double)(timing.end_ns - timing.begin_ns) * 1e-9 / s->runs;
    }
    pawl_primitive_destroy(primitive);
    return median(times, BATCHES);
}

static void print_row(const struct stage *s, enum work work) {
    const char *const names[] = {"Reduce", "Exclusive scan", "Sort of pairs"};
    const double own = time_pawl(s, work);
    if (!is_right(s, work)) fail("%s of %u items gave a wrong result", names[work], s->count);
    printf("| %s | %u | %s |", names[work], s->count, format_time(own).text);
#ifdef WITH_CUB
    for (int as_graph = 0; as_graph < 2; as_graph++) {
        double times[BATCHES];
        const char *error = time_cub(work, s->items, s->count, s->runs, as_graph, times, BATCHES);
        if (error) fail("CUDA: %s", error);
        const double peer = median(times, BATCHES);
        printf(" %s | %.2fx |", format_time(peer).text, peer / own);
    }
#endif
    printf("\n");
}

int main(void) {
    const pawl_device gpu = pawl_device_create(&(pawl_device_desc){.features = PAWL_FEATURE_TIMINGS});
    check(pawl_last_error().status);
    const pawl_adapter adapter = pawl_device_adapter(gpu);
    printf("%s, on %s: the GPU's time for one run\n\n", adapter.name, pawl_backend_name(adapter.backend));
#ifdef WITH_CUB
    puts("| Work | Items | pawl | CUB | Ratio | CUB in a graph | Ratio |\n"
         "| --- | ---: | ---: | ---: | ---: | ---: | ---: |");
#else
    puts("| Work | Items | pawl |\n| --- | ---: | ---: |");
#endif
    const struct {
        uint32_t count, runs;
    } in_software[] = {{1 << 12, 2}, {1 << 16, 1}}, on_gpus[] = {{1 << 20, 100}, {1 << 26, 10}};
    for (size_t i = 0; i < COUNT(on_gpus); i++) {
        const bool software = adapter.kind == PAWL_ADAPTER_SOFTWARE;
        const struct stage stage = software ? make_stage(gpu, in_software[i].count, in_software[i].runs)
                                            : make_stage(gpu, on_gpus[i].count, on_gpus[i].runs);
        for (enum work work = REDUCE; work <= SORT; work++) print_row(&stage, work);
        free_stage(&stage);
    }
    return pawl_device_destroy(gpu) == PAWL_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
