/* upload_small, upload_4k and upload_damage. */
#include "wgpu_native/shared.h"

static void submit_staged(WGPUCommandEncoder encoder, uint32_t n) {
    unmap(&transfers[n % IN_FLIGHT]);
    submit(encoder, n);
    request_map(&transfers[n % IN_FLIGHT], WGPUMapMode_Write);
}

static void small_setup(void) {
    buffers[0] = new_buffer(WGPUBufferUsage_Storage | COPYABLE, WRITE_TARGET_BYTES);
    /* Written whole once, so that wgpu has no uninitialised ranges left to track. */
    wgpuQueueWriteBuffer(queue, buffers[0], 0, memset(allocate(WRITE_TARGET_BYTES), 0, WRITE_TARGET_BYTES),
                         WRITE_TARGET_BYTES);
    if (has(STAGING)) new_transfers(WGPUMapMode_Write, bench.count * WRITE_BYTES);
}

static void small_queue_frame(uint32_t n) {
    for (uint32_t i = 0; i < bench.count; i++)
        wgpuQueueWriteBuffer(queue, buffers[0], write_offset(n, i), write_data(n, i), WRITE_BYTES);
    submit(NULL, n);
}

static void small_frame(uint32_t n) {
    struct mappable *staging = &transfers[n % IN_FLIGHT];
    uint8_t *mapped = writable(staging);
    WGPUCommandEncoder encoder = begin();
    for (uint32_t i = 0; i < bench.count; i++) {
        memcpy(mapped + i * WRITE_BYTES, write_data(n, i), WRITE_BYTES);
        wgpuCommandEncoderCopyBufferToBuffer(encoder, staging->buffer, i * WRITE_BYTES, buffers[0], write_offset(n, i),
                                             WRITE_BYTES);
    }
    submit_staged(encoder, n);
}

static void small_result(void *out) { fetch(buffers[0], out, WRITE_TARGET_BYTES); }

static void upload_setup(void) {
    new_image(WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst, IMAGE_W, IMAGE_H);
    write_texture(image, (struct point){0, 0}, IMAGE_W, IMAGE_H, bench.source[1], IMAGE_PITCH);
    if (has(STAGING)) new_transfers(WGPUMapMode_Write, bench.workload == UPLOAD_4K ? IMAGE_BYTES : RECTS * RECT_BYTES);
}

static void upload_queue_frame(uint32_t n) {
    write_texture(image, (struct point){0, 0}, IMAGE_W, IMAGE_H, bench.source[n % 2], IMAGE_PITCH);
    submit(NULL, n);
}

static void upload_frame(uint32_t n) {
    struct mappable *staging = &transfers[n % IN_FLIGHT];
    copy_image(writable(staging), bench.source[n % 2]);
    WGPUCommandEncoder encoder = begin();
    copy_to_image(encoder, staging->buffer, 0, (struct point){0, 0}, IMAGE_W, IMAGE_H);
    submit_staged(encoder, n);
}

static void damage_queue_frame(uint32_t n) {
    for (uint32_t i = 0; i < RECTS; i++) {
        struct point at = rect_origin(n, i);
        write_texture(image, at, RECT_W, RECT_H, bench.source[n % 2] + image_offset(at), IMAGE_PITCH);
    }
    submit(NULL, n);
}

static void damage_frame(uint32_t n) {
    struct mappable *staging = &transfers[n % IN_FLIGHT];
    uint8_t *mapped = writable(staging);
    WGPUCommandEncoder encoder = begin();
    for (uint32_t i = 0; i < RECTS; i++) {
        copy_rect(mapped + i * RECT_BYTES, RECT_PITCH, n, i);
        copy_to_image(encoder, staging->buffer, i * RECT_BYTES, rect_origin(n, i), RECT_W, RECT_H);
    }
    submit_staged(encoder, n);
}

const struct method uploads_methods[] = {
    {UPLOAD_SMALL, PLAIN, "staging", STAGING, small_setup, small_frame, NULL, small_result},
    {UPLOAD_SMALL, ASIDE, "queue", 0, small_setup, small_queue_frame, NULL, small_result},
    {UPLOAD_4K, PLAIN, "staging", STAGING, upload_setup, upload_frame, NULL, image_result},
    {UPLOAD_4K, PLAIN, "queue", 0, upload_setup, upload_queue_frame, NULL, image_result},
    {UPLOAD_4K, TUNED, "threads", STAGING | THREADS, upload_setup, upload_frame, NULL, image_result},
    {UPLOAD_DAMAGE, PLAIN, "staging", STAGING, upload_setup, damage_frame, NULL, image_result},
    {UPLOAD_DAMAGE, PLAIN, "queue", 0, upload_setup, damage_queue_frame, NULL, image_result},
    {0},
};
