/* upload_small, upload_4k, upload_damage and mipmaps. */
#include "wgpu_native/shared.h"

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
    submit_staged(encoder, staging, n);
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
    submit_staged(encoder, staging, n);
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
    submit_staged(encoder, staging, n);
}

/* WebGPU makes no mipmaps, so each level is drawn from the one above it. */
static WGPURenderPipeline halving;
static WGPUTextureView levels[MIP_LEVELS];
static WGPUBindGroup level_groups[MIP_LEVELS];

static void mipmaps_setup(void) {
    struct pixel *chain = allocate(2 * MIP_BYTES);
    make_mip_chain(chain);
    image = new_levels(FORMAT,
                       WGPUTextureUsage_TextureBinding | WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc |
                           WGPUTextureUsage_CopyDst,
                       MIP_SIDE, MIP_SIDE, MIP_LEVELS);
    write_texture(image, (struct point){0, 0}, MIP_SIDE, MIP_SIDE, chain, MIP_SIDE * 4);
    free(chain);
    halving = new_pipeline(&(struct program){.shader = new_shader(halve_wgsl)},
                           (struct pipeline_choices){.fragment = "halve"});
    WGPUBindGroupLayout layout = wgpuRenderPipelineGetBindGroupLayout(halving, 0);
    WGPUSampler sampler = new_linear_sampler();
    for (uint32_t i = 0; i < MIP_LEVELS; i++) {
        levels[i] = wgpuTextureCreateView(
            image, &(WGPUTextureViewDescriptor){.baseMipLevel = i, .mipLevelCount = 1, .arrayLayerCount = 1});
        level_groups[i] = new_texture_group(layout, levels[i], sampler);
    }
}

static void mipmaps_frame(uint32_t n) {
    WGPUCommandEncoder encoder = begin();
    for (uint32_t i = 1; i < MIP_LEVELS; i++) {
        WGPURenderPassEncoder pass = begin_clearing(encoder, levels[i], NULL, 0);
        wgpuRenderPassEncoderSetPipeline(pass, halving);
        wgpuRenderPassEncoderSetBindGroup(pass, 0, level_groups[i - 1], 0, NULL);
        wgpuRenderPassEncoderDraw(pass, 3, 1, 0, 0);
        end_pass(pass);
    }
    submit(encoder, n);
}

static void mipmaps_result(void *out) {
    for (uint32_t i = 0; i < MIP_LEVELS; i++) fetch_levels(&image, 1, i, (uint8_t *)out + mip_offset(i));
}

const struct method uploads_methods[] = {
    {UPLOAD_SMALL, PLAIN, "staging", STAGING, small_setup, small_frame, NULL, small_result},
    {UPLOAD_SMALL, ASIDE, "queue", 0, small_setup, small_queue_frame, NULL, small_result},
    {UPLOAD_4K, PLAIN, "staging", STAGING, upload_setup, upload_frame, NULL, image_result},
    {UPLOAD_4K, PLAIN, "queue", 0, upload_setup, upload_queue_frame, NULL, image_result},
    {UPLOAD_4K, TUNED, "threads", STAGING | THREADS, upload_setup, upload_frame, NULL, image_result},
    {UPLOAD_DAMAGE, PLAIN, "staging", STAGING, upload_setup, damage_frame, NULL, image_result},
    {UPLOAD_DAMAGE, PLAIN, "queue", 0, upload_setup, damage_queue_frame, NULL, image_result},
    {MIPMAPS, PLAIN, "plain", 0, mipmaps_setup, mipmaps_frame, NULL, mipmaps_result},
    {0},
};
