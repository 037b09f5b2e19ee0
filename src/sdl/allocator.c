#include "sdl/device.h"

#define LEAST_OBJECT_BYTES (256 * KIB) /* what a pipeline or any other object is taken to cost the driver */
#define MOST_RELEASED_BYTES (16 * MIB)
#define LARGEST_PROBE (2048 * MIB) /* a buffer's size has 32 bits */

bool sdl_allocator_create(struct backend_device *d) {
    SDL_GPUCommandBuffer *empty = sdl3.AcquireGPUCommandBuffer(d->handle);
    d->allocator.signalled = empty ? sdl3.SubmitGPUCommandBufferAndAcquireFence(empty) : NULL;
    return d->allocator.signalled != NULL;
}

void sdl_allocator_destroy(struct backend_device *d) { sdl3.ReleaseGPUFence(d->handle, d->allocator.signalled); }

/* Their memory goes back to SDL's blocks. This and the next leave a lost device for the next frame to report. */
static void destroy_released(struct backend_device *d) {
    sdl3.WaitForGPUFences(d->handle, true, &d->allocator.signalled, 1);
}

/* Only a submit gives empty blocks back to the driver. */
void sdl_free_released(struct backend_device *d) {
    destroy_released(d);
    SDL_GPUCommandBuffer *empty = sdl3.AcquireGPUCommandBuffer(d->handle);
    if (empty) sdl3.SubmitGPUCommandBuffer(empty);
    d->allocator.released_bytes = 0;
}

void sdl_note_release(struct backend_device *d, uint64_t bytes) {
    d->allocator.released_bytes += MAX(bytes, LEAST_OBJECT_BYTES);
    if (d->allocator.released_bytes >= MOST_RELEASED_BYTES) sdl_free_released(d);
}

/* ---- Textures ---- */

/* With the padding that drivers commonly add: whole tiles, and 8 bytes for 32-bit depth with stencil. */
static uint64_t estimate_bytes(const SDL_GPUTextureCreateInfo *info) {
    enum { TILE = 64, ROWS = 120 }; /* the height of every compressed block divides ROWS */
    const SDL_GPUTextureFormat format =
        info->format == SDL_GPU_TEXTUREFORMAT_D32_FLOAT_S8_UINT ? SDL_GPU_TEXTUREFORMAT_R32G32_FLOAT : info->format;
    uint64_t layer = 0;
    for (uint32_t level = 0; level < info->num_levels; level++) {
        const Uint32 width = (Uint32)align_up(level_size(info->width, level), TILE);
        layer += sdl3.CalculateGPUTextureFormatSize(format, width, ROWS, 1) *
                 align_up(level_size(info->height, level), TILE) / ROWS;
    }
    return layer * info->layer_count_or_depth << info->sample_count;
}

/* Whether buffers of this size in all can exist at once. Unlike an image, a buffer fails cleanly. */
static bool probe(SDL_GPUDevice *device, uint64_t bytes) {
    const SDL_GPUBufferCreateInfo info = {SDL_GPU_BUFFERUSAGE_VERTEX, .size = (Uint32)MIN(bytes, LARGEST_PROBE)};
    SDL_GPUBuffer *buffer = sdl3.CreateGPUBuffer(device, &info);
    const bool fits = buffer && (bytes == info.size || probe(device, MAX(bytes - info.size, sizeof(uint32_t))));
    sdl3.ReleaseGPUBuffer(device, buffer);
    return fits;
}

SDL_GPUTexture *sdl_allocate_texture(struct backend_device *d, const SDL_GPUTextureCreateInfo *info) {
    const uint64_t bytes = estimate_bytes(info);
    if (bytes > d->instance->gpu.largest_allocation) {
        sdl3.SetError("it needs more memory than the driver gives in one piece");
        return NULL;
    }
    const bool fits = probe(d->handle, bytes);
    /* The texture can take the place of one buffer, in a block that SDL keeps. It cannot span the blocks of several. */
    if (bytes <= LARGEST_PROBE) destroy_released(d);
    else sdl_free_released(d);
    if (!fits) sdl3.OutOfMemory();
    return fits ? sdl3.CreateGPUTexture(d->handle, info) : NULL;
}

void sdl_release_texture(struct backend_device *d, SDL_GPUTexture *handle, const SDL_GPUTextureCreateInfo *info) {
    if (!handle) return;
    sdl3.ReleaseGPUTexture(d->handle, handle);
    sdl_note_release(d, estimate_bytes(info));
}
