/* dispatch_chain, readback_latency and independent_dispatches. */
#include "sdl_gpu/shared.h"

static SDL_GPUComputePipeline *kernel;

/* SDL orders dispatches only from one pass to the next, so each has its own. */
static void dispatch(SDL_GPUCommandBuffer *commands, SDL_GPUBuffer *in, SDL_GPUBuffer *out, uint32_t groups) {
    SDL_GPUComputePass *pass =
        SDL_BeginGPUComputePass(commands, NULL, 0, &(SDL_GPUStorageBufferReadWriteBinding){.buffer = out}, 1);
    SDL_BindGPUComputePipeline(pass, kernel);
    if (in) SDL_BindGPUComputeStorageBuffers(pass, 0, &in, 1);
    SDL_DispatchGPUCompute(pass, groups, 1, 1);
    SDL_EndGPUComputePass(pass);
}

static void chain_setup(void) {
    kernel = new_kernel(comp_chain, sizeof comp_chain, 1, 64);
    for (int i = 0; i < 2; i++) buffers[i] = new_buffer(STORAGE, CHAIN_BYTES);
    fill(buffers[0], NULL, 0, bench.source[0], CHAIN_BYTES);
}

static void chain_frame(uint32_t n) {
    SDL_GPUCommandBuffer *commands = begin();
    for (uint32_t i = 0; i < bench.count; i++) dispatch(commands, buffers[i % 2], buffers[1 - i % 2], CHAIN_GROUPS);
    submit(commands, n);
}

static void chain_result(void *out) { fetch(buffers[0], out, CHAIN_BYTES); }

static void latency_setup(void) {
    kernel = new_kernel(comp_counter, sizeof comp_counter, 0, 1);
    buffers[0] = new_buffer(STORAGE, 8);
    fill(buffers[0], NULL, 0, NULL, 8);
    downloads[0] = new_transfer(SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, 8);
}

static void latency_frame(uint32_t n) {
    SDL_GPUCommandBuffer *commands = begin();
    dispatch(commands, NULL, buffers[0], 1);
    download_buffer(commands, buffers[0], 8, downloads[0]);
    submit(commands, n);
}

static void latency_retire(uint32_t n) {
    consume_counter(n, map(downloads[0], false));
    SDL_UnmapGPUTransferBuffer(device, downloads[0]);
}

static SDL_GPUBuffer *inputs[DISPATCH_INPUTS];

static void independent_setup(void) {
    kernel = new_kernel(comp_chain, sizeof comp_chain, 1, 64);
    for (uint32_t i = 0; i < DISPATCH_INPUTS; i++)
        inputs[i] = new_filled_buffer(STORAGE, dispatch_data(i), CHAIN_BYTES);
    for (uint32_t i = 0; i < bench.count; i++) buffers[i] = new_buffer(STORAGE, CHAIN_BYTES);
}

/* A pass names what it writes at its start, so here too each dispatch has its own. */
static void independent_frame(uint32_t n) {
    SDL_GPUCommandBuffer *commands = begin();
    for (uint32_t i = 0; i < bench.count; i++)
        dispatch(commands, inputs[dispatch_input(n, i)], buffers[i], CHAIN_GROUPS);
    submit(commands, n);
}

static void independent_result(void *out) {
    SDL_GPUTransferBuffer *gathered = new_transfer(SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, bench.count * CHAIN_BYTES);
    SDL_GPUCommandBuffer *commands = begin();
    SDL_GPUCopyPass *pass = SDL_BeginGPUCopyPass(commands);
    for (uint32_t i = 0; i < bench.count; i++)
        SDL_DownloadFromGPUBuffer(pass, &(SDL_GPUBufferRegion){buffers[i], 0, CHAIN_BYTES},
                                  &(SDL_GPUTransferBufferLocation){gathered, i * CHAIN_BYTES});
    SDL_EndGPUCopyPass(pass);
    finish_download(commands, gathered, out, bench.count * CHAIN_BYTES);
}

const struct method compute_methods[] = {
    {DISPATCH_CHAIN, PLAIN, "plain", 0, chain_setup, chain_frame, NULL, chain_result},
    {READBACK_LATENCY, PLAIN, "block", 0, latency_setup, latency_frame, latency_retire, NULL},
    {READBACK_LATENCY, TUNED, "spin", SPIN, latency_setup, latency_frame, latency_retire, NULL},
    {INDEPENDENT_DISPATCHES, PLAIN, "plain", 0, independent_setup, independent_frame, NULL, independent_result},
    {0},
};
