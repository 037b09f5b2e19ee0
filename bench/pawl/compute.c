/* dispatch_chain, readback_latency and independent_dispatches. */
#include "pawl/shared.h"

static void chain_setup(void) {
    pipelines[0] = pawl_pipeline_create(gpu, &(pawl_pipeline_desc){.compute = SHADER(comp_chain)});
    for (int i = 0; i < 2; i++) buffers[i] = new_buffer(PAWL_BUFFER_STORAGE, CHAIN_BYTES, bench.source[0]);
}

static void chain_frame(uint32_t n) {
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = pawl_compute_begin(frame, "chain");
    pawl_bind_pipeline(pass, pipelines[0]);
    for (uint32_t i = 0; i < bench.count; i++) {
        pawl_bind_buffer(pass, PAWL_SLOT(0, 0), buffers[i % 2], 0, PAWL_WHOLE);
        pawl_bind_buffer(pass, PAWL_SLOT(1, 0), buffers[1 - i % 2], 0, PAWL_WHOLE);
        pawl_dispatch(pass, CHAIN_GROUPS, 1, 1);
    }
    pawl_pass_end(pass);
    submit(frame, n);
}

static void latency_setup(void) {
    pipelines[0] = pawl_pipeline_create(gpu, &(pawl_pipeline_desc){.compute = SHADER(comp_counter)});
    buffers[0] = new_buffer(PAWL_BUFFER_STORAGE, 8, NULL);
    ring = pawl_ring_create(gpu, &(pawl_ring_desc){.size = 8});
}

static void latency_frame(uint32_t n) {
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = pawl_compute_begin(frame, "count");
    pawl_bind_pipeline(pass, pipelines[0]);
    pawl_bind_buffer(pass, PAWL_SLOT(1, 0), buffers[0], 0, PAWL_WHOLE);
    pawl_dispatch(pass, 1, 1, 1);
    pawl_pass_end(pass);
    pawl_ticket_copy_buffer(take_ticket(n), frame, buffers[0], 0, 8);
    submit(frame, n);
}

static void latency_retire(uint32_t n) {
    uint32_t words[2] = {0};
    pawl_ticket_read(tickets[n % IN_FLIGHT], words, sizeof words, PAWL_FOREVER);
    consume_counter(n, words);
}

static pawl_buffer inputs[DISPATCH_INPUTS];

static void independent_setup(void) {
    pipelines[0] = pawl_pipeline_create(gpu, &(pawl_pipeline_desc){.compute = SHADER(comp_chain)});
    for (uint32_t i = 0; i < DISPATCH_INPUTS; i++)
        inputs[i] = new_buffer(PAWL_BUFFER_STORAGE, CHAIN_BYTES, dispatch_data(i));
    for (uint32_t i = 0; i < bench.count; i++) buffers[i] = new_buffer(PAWL_BUFFER_STORAGE, CHAIN_BYTES, NULL);
}

static void independent_frame(uint32_t n) {
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = pawl_compute_begin(frame, "independent");
    pawl_bind_pipeline(pass, pipelines[0]);
    for (uint32_t i = 0; i < bench.count; i++) {
        pawl_bind_buffer(pass, PAWL_SLOT(0, 0), inputs[dispatch_input(n, i)], 0, PAWL_WHOLE);
        pawl_bind_buffer(pass, PAWL_SLOT(1, 0), buffers[i], 0, PAWL_WHOLE);
        pawl_dispatch(pass, CHAIN_GROUPS, 1, 1);
    }
    pawl_pass_end(pass);
    submit(frame, n);
}

static void independent_result(void *out) {
    pawl_buffer gathered = new_buffer(0, bench.count * CHAIN_BYTES, NULL);
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = pawl_copy_begin(frame, "gather");
    for (uint32_t i = 0; i < bench.count; i++)
        pawl_copy_buffer(pass, gathered, i * CHAIN_BYTES, buffers[i], 0, CHAIN_BYTES);
    pawl_pass_end(pass);
    finish_gathering(frame, gathered, out);
}

const struct method compute_methods[] = {
    {DISPATCH_CHAIN, PLAIN, "plain", 0, chain_setup, chain_frame, NULL, buffer_result},
    {READBACK_LATENCY, PLAIN, "plain", 0, latency_setup, latency_frame, latency_retire, NULL},
    {INDEPENDENT_DISPATCHES, PLAIN, "plain", 0, independent_setup, independent_frame, NULL, independent_result},
    {0},
};
