/* The functions of SDL that pawl calls, in a table that is filled at run time: sdl3.GetError is SDL_GetError. */
#ifndef PAWL_SDL_CALLS_H
#define PAWL_SDL_CALLS_H

#include "backend.h"

#include <SDL3/SDL.h>

/* To call another function, add it here. */
// clang-format off
#define SDL_CALLS(X)                                                                                                   \
    X(AcquireGPUCommandBuffer) X(BeginGPUComputePass) X(BeginGPUCopyPass) X(BeginGPURenderPass)                        \
    X(BindGPUComputePipeline) X(BindGPUComputeSamplers) X(BindGPUComputeStorageBuffers) X(BindGPUFragmentSamplers)     \
    X(BindGPUFragmentStorageBuffers) X(BindGPUGraphicsPipeline) X(BindGPUIndexBuffer) X(BindGPUVertexBuffers)          \
    X(BindGPUVertexSamplers) X(BindGPUVertexStorageBuffers) X(BlitGPUTexture) X(CalculateGPUTextureFormatSize)         \
    X(CancelGPUCommandBuffer) X(ClaimWindowForGPUDevice) X(CleanupTLS) X(ClearError) X(ClearProperty)                  \
    X(CopyGPUBufferToBuffer) X(CopyGPUTextureToTexture) X(CreateGPUBuffer) X(CreateGPUComputePipeline)                 \
    X(CreateGPUDeviceWithProperties) X(CreateGPUGraphicsPipeline) X(CreateGPUSampler) X(CreateGPUShader)               \
    X(CreateGPUTexture) X(CreateGPUTransferBuffer) X(CreateProperties) X(DelayNS) X(DestroyGPUDevice)                  \
    X(DestroyProperties) X(DispatchGPUCompute) X(DispatchGPUComputeIndirect) X(DownloadFromGPUBuffer)                  \
    X(DownloadFromGPUTexture) X(DrawGPUIndexedPrimitives) X(DrawGPUIndexedPrimitivesIndirect) X(DrawGPUPrimitives)     \
    X(DrawGPUPrimitivesIndirect) X(EndGPUComputePass) X(EndGPUCopyPass) X(EndGPURenderPass)                            \
    X(GPUTextureSupportsFormat) X(GetCurrentVideoDriver) X(GetError) X(GetGPUDeviceDriver) X(GetGPUDeviceProperties)   \
    X(GetGPUSwapchainTextureFormat) X(GetHint) X(GetHintBoolean) X(GetPlatform) X(GetStringProperty)                   \
    X(GetWindowProperties) X(GetWindowSizeInPixels) X(HasProperty) X(InitSubSystem) X(InsertGPUDebugLabel)             \
    X(MapGPUTransferBuffer) X(OutOfMemory) X(PopGPUDebugGroup) X(PushGPUComputeUniformData) X(PushGPUDebugGroup)       \
    X(PushGPUFragmentUniformData) X(PushGPUVertexUniformData) X(QueryGPUFence) X(QuitSubSystem) X(ReleaseGPUBuffer)    \
    X(ReleaseGPUComputePipeline) X(ReleaseGPUFence) X(ReleaseGPUGraphicsPipeline) X(ReleaseGPUSampler)                 \
    X(ReleaseGPUShader) X(ReleaseGPUTexture) X(ReleaseGPUTransferBuffer) X(ReleaseWindowFromGPUDevice) X(ResetHint)    \
    X(SetBooleanProperty) X(SetError) X(SetGPUAllowedFramesInFlight) X(SetGPUBlendConstants) X(SetGPUScissor)          \
    X(SetGPUStencilReference) X(SetGPUSwapchainParameters) X(SetGPUViewport) X(SetHint)                                \
    X(SetPointerPropertyWithCleanup) X(SetStringProperty) X(SubmitGPUCommandBuffer)                                    \
    X(SubmitGPUCommandBufferAndAcquireFence) X(UnmapGPUTransferBuffer) X(UploadToGPUBuffer) X(UploadToGPUTexture)      \
    X(WaitAndAcquireGPUSwapchainTexture) X(WaitForGPUFences) X(WaitForGPUIdle) X(WasInit)                              \
    X(WindowSupportsGPUPresentMode) X(WindowSupportsGPUSwapchainComposition) X(calloc) X(free) X(getenv)               \
    X(strcasestr)
// clang-format on

#define DECLARE_CALL(name) __typeof__(&SDL_##name) name;
extern struct sdl_calls {
    SDL_CALLS(DECLARE_CALL)
} sdl3;
#undef DECLARE_CALL

/* Comes before any call. Where it fails, the back end is unsupported. */
bool sdl_load(struct failure *failure);

#endif
