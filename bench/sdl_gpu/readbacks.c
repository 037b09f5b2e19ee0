/* readback_4k, readback_4k_mapped and submit_empty. */
#include "sdl_gpu/shared.h"

static void readback_setup(void) {
    new_image(SDL_GPU_TEXTUREUSAGE_COLOR_TARGET, IMAGE_W, IMAGE_H);
    for (int i = 0; i < IN_FLIGHT; i++) downloads[i] = new_transfer(SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, IMAGE_BYTES);
}

static void readback_frame(uint32_t n) {
    SDL_GPUCommandBuffer *commands = begin();
    SDL_EndGPURenderPass(begin_pass(commands, n));
    download_image(commands, downloads[n % IN_FLIGHT]);
    submit(commands, n);
}

static void readback_retire(uint32_t n) {
    consume_frame(n, map(downloads[n % IN_FLIGHT], false));
    SDL_UnmapGPUTransferBuffer(device, downloads[n % IN_FLIGHT]);
}

static void empty_setup(void) { new_image(SDL_GPU_TEXTUREUSAGE_COLOR_TARGET, TARGET, TARGET); }

static void empty_frame(uint32_t n) {
    SDL_GPUCommandBuffer *commands = begin();
    SDL_EndGPURenderPass(begin_pass(commands, n));
    submit(commands, n);
}

const struct method readbacks_methods[] = {
    {READBACK_4K, PLAIN, "staging", 0, readback_setup, readback_frame, readback_retire, NULL},
    {READBACK_4K, TUNED, "threads", THREADS, readback_setup, readback_frame, readback_retire, NULL},
    {READBACK_4K_MAPPED, PLAIN, "plain", 0, readback_setup, readback_frame, readback_retire, NULL},
    {SUBMIT_EMPTY, PLAIN, "block", 0, empty_setup, empty_frame, NULL, image_result},
    {SUBMIT_EMPTY, TUNED, "spin", SPIN, empty_setup, empty_frame, NULL, image_result},
    {0},
};
