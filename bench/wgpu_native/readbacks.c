/* readback_4k, readback_4k_mapped and submit_empty. */
#include "wgpu_native/shared.h"

static void readback_setup(void) {
    new_image(WGPUTextureUsage_RenderAttachment, IMAGE_W, IMAGE_H);
    new_transfers(WGPUMapMode_Read, IMAGE_BYTES);
}

static void readback_frame(uint32_t n) {
    WGPUCommandEncoder encoder = begin();
    end_pass(begin_pass(encoder, n));
    copy_from_image(encoder, transfers[n % IN_FLIGHT].buffer);
    submit(encoder, n);
    request_map(&transfers[n % IN_FLIGHT], WGPUMapMode_Read);
}

static void readback_retire(uint32_t n) {
    consume_frame(n, readable(&transfers[n % IN_FLIGHT]));
    unmap(&transfers[n % IN_FLIGHT]);
}

static void empty_setup(void) { new_image(WGPUTextureUsage_RenderAttachment, TARGET, TARGET); }

static void empty_frame(uint32_t n) {
    WGPUCommandEncoder encoder = begin();
    end_pass(begin_pass(encoder, n));
    submit(encoder, n);
}

const struct method readbacks_methods[] = {
    {READBACK_4K, PLAIN, "staging", 0, readback_setup, readback_frame, readback_retire, NULL},
    {READBACK_4K, TUNED, "threads", THREADS, readback_setup, readback_frame, readback_retire, NULL},
    {READBACK_4K_MAPPED, PLAIN, "plain", 0, readback_setup, readback_frame, readback_retire, NULL},
    {SUBMIT_EMPTY, PLAIN, "block", 0, empty_setup, empty_frame, NULL, image_result},
    {SUBMIT_EMPTY, TUNED, "spin", SPIN, empty_setup, empty_frame, NULL, image_result},
    {0},
};
