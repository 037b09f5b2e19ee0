/* The device, and its frames. */
#include "sdl_gpu/shared.h"

SDL_GPUDevice *device;
static SDL_GPUFence *fences[IN_FLIGHT];

void *need(void *object) {
    if (!object) fail("SDL: %s", SDL_GetError());
    return object;
}

void peer_open(void) {
    SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "offscreen");
    if (!SDL_Init(SDL_INIT_VIDEO)) need(NULL);
    device = need(SDL_CreateGPUDevice(SDL_GPU_SHADERFORMAT_SPIRV, false, "vulkan"));
}

void peer_close(void) { SDL_DestroyGPUDevice(device); }

void peer_describe(void) {
    int v = SDL_GetVersion();
    printf("SDL_GPU %d.%d.%d on %s\n", SDL_VERSIONNUM_MAJOR(v), SDL_VERSIONNUM_MINOR(v), SDL_VERSIONNUM_MICRO(v),
           SDL_GetStringProperty(SDL_GetGPUDeviceProperties(device), SDL_PROP_GPU_DEVICE_NAME_STRING, "?"));
}

SDL_GPUCommandBuffer *begin(void) { return need(SDL_AcquireGPUCommandBuffer(device)); }

void submit(SDL_GPUCommandBuffer *commands, uint32_t n) {
    fences[n % IN_FLIGHT] = need(SDL_SubmitGPUCommandBufferAndAcquireFence(commands));
}

void submit_unfenced(SDL_GPUCommandBuffer *commands) {
    if (!SDL_SubmitGPUCommandBuffer(commands)) need(NULL);
}

void peer_wait(uint32_t n) {
    if (!SDL_WaitForGPUFences(device, true, &fences[n % IN_FLIGHT], 1)) need(NULL);
    SDL_ReleaseGPUFence(device, fences[n % IN_FLIGHT]);
}

bool peer_poll(uint32_t n) {
    if (!SDL_QueryGPUFence(device, fences[n % IN_FLIGHT])) return false;
    peer_wait(n);
    return true;
}
