/* upload_small, upload_4k, upload_damage and mipmaps. */
#include "sdl_gpu/shared.h"

static void small_setup(void) {
    upload = new_transfer(SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, bench.count * WRITE_BYTES);
    buffers[0] = new_buffer(SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_READ, WRITE_TARGET_BYTES);
    fill(buffers[0], NULL, 0, NULL, WRITE_TARGET_BYTES);
}

static void small_frame(uint32_t n) {
    uint8_t *mapped = map(upload, true);
    for (uint32_t i = 0; i < bench.count; i++) memcpy(mapped + i * WRITE_BYTES, write_data(n, i), WRITE_BYTES);
    SDL_UnmapGPUTransferBuffer(device, upload);
    SDL_GPUCommandBuffer *commands = begin();
    SDL_GPUCopyPass *pass = SDL_BeginGPUCopyPass(commands);
    for (uint32_t i = 0; i < bench.count; i++)
        copy_to_buffer(pass, upload, i * WRITE_BYTES, buffers[0], write_offset(n, i), WRITE_BYTES, false);
    SDL_EndGPUCopyPass(pass);
    submit(commands, n);
}

static void small_result(void *out) { fetch(buffers[0], out, WRITE_TARGET_BYTES); }

static void upload_setup(void) {
    upload = new_transfer(SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD,
                          bench.workload == UPLOAD_4K ? IMAGE_BYTES : RECTS * RECT_BYTES);
    new_image(SDL_GPU_TEXTUREUSAGE_SAMPLER, IMAGE_W, IMAGE_H);
    fill(NULL, image, IMAGE_W, bench.source[1], IMAGE_BYTES);
}

static void upload_frame(uint32_t n) {
    copy_image(map(upload, true), bench.source[n % 2]);
    SDL_UnmapGPUTransferBuffer(device, upload);
    SDL_GPUCommandBuffer *commands = begin();
    SDL_GPUCopyPass *pass = SDL_BeginGPUCopyPass(commands);
    copy_to_texture(pass, upload, 0, image, (struct point){0, 0}, IMAGE_W, IMAGE_H, true);
    SDL_EndGPUCopyPass(pass);
    submit(commands, n);
}

static void damage_frame(uint32_t n) {
    uint8_t *mapped = map(upload, true);
    for (uint32_t i = 0; i < RECTS; i++) copy_rect(mapped + i * RECT_BYTES, RECT_PITCH, n, i);
    SDL_UnmapGPUTransferBuffer(device, upload);
    SDL_GPUCommandBuffer *commands = begin();
    SDL_GPUCopyPass *pass = SDL_BeginGPUCopyPass(commands);
    for (uint32_t i = 0; i < RECTS; i++)
        copy_to_texture(pass, upload, i * RECT_BYTES, image, rect_origin(n, i), RECT_W, RECT_H, false);
    SDL_EndGPUCopyPass(pass);
    submit(commands, n);
}

static void mipmaps_setup(void) {
    struct pixel *chain = allocate(2 * MIP_BYTES);
    make_mip_chain(chain);
    image = new_levels(FORMAT, SDL_GPU_TEXTUREUSAGE_SAMPLER | SDL_GPU_TEXTUREUSAGE_COLOR_TARGET, MIP_SIDE, MIP_SIDE,
                       MIP_LEVELS);
    fill(NULL, image, MIP_SIDE, chain, MIP_BYTES);
    free(chain);
}

static void mipmaps_frame(uint32_t n) {
    SDL_GPUCommandBuffer *commands = begin();
    SDL_GenerateMipmapsForGPUTexture(commands, image);
    submit(commands, n);
}

static void mipmaps_result(void *out) {
    SDL_GPUTransferBuffer *gathered = new_transfer(SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, mip_offset(MIP_LEVELS));
    SDL_GPUCommandBuffer *commands = begin();
    SDL_GPUCopyPass *pass = SDL_BeginGPUCopyPass(commands);
    for (uint32_t level = 0; level < MIP_LEVELS; level++)
        download_level(pass, image, level, MIP_SIDE >> level, gathered, mip_offset(level));
    SDL_EndGPUCopyPass(pass);
    finish_download(commands, gathered, out, mip_offset(MIP_LEVELS));
}

const struct method uploads_methods[] = {
    {UPLOAD_SMALL, PLAIN, "staging", 0, small_setup, small_frame, NULL, small_result},
    {UPLOAD_4K, PLAIN, "staging", 0, upload_setup, upload_frame, NULL, image_result},
    {UPLOAD_4K, TUNED, "threads", THREADS, upload_setup, upload_frame, NULL, image_result},
    {UPLOAD_DAMAGE, PLAIN, "staging", 0, upload_setup, damage_frame, NULL, image_result},
    {MIPMAPS, PLAIN, "plain", 0, mipmaps_setup, mipmaps_frame, NULL, mipmaps_result},
    {0},
};
