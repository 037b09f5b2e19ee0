/* The workloads on SDL 3's GPU API, on its Vulkan back end with debug mode off. */
#ifndef BENCH_SDL_GPU_SHARED_H
#define BENCH_SDL_GPU_SHARED_H

#include "harness/peer.h"
#include "shaders.h"

#include <SDL3/SDL.h>

#define FORMAT SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM
#define DEPTH_FORMAT SDL_GPU_TEXTUREFORMAT_D32_FLOAT
/* The last arguments count the shader's resources, as in `.num_samplers = 1`. */
#define VERTEX_SHADER(words, ...) \
    new_shader(words, sizeof words, (SDL_GPUShaderCreateInfo){.stage = SDL_GPU_SHADERSTAGE_VERTEX, __VA_ARGS__})
#define FRAGMENT_SHADER(words, ...) \
    new_shader(words, sizeof words, (SDL_GPUShaderCreateInfo){.stage = SDL_GPU_SHADERSTAGE_FRAGMENT, __VA_ARGS__})

enum { STORAGE = SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_READ | SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_WRITE };

extern SDL_GPUDevice *device;
extern SDL_GPUTransferBuffer *upload, *downloads[IN_FLIGHT];
extern SDL_GPUTexture *image;
extern SDL_GPUBuffer *buffers[BUFFERS];

void *need(void *object);
SDL_GPUCommandBuffer *begin(void);
void submit(SDL_GPUCommandBuffer *commands, uint32_t n);
void submit_unfenced(SDL_GPUCommandBuffer *commands);
SDL_GPUSampler *new_sampler(SDL_GPUSamplerAddressMode wrap, bool compare); /* takes the nearest texel */
SDL_GPUBuffer *new_buffer(SDL_GPUBufferUsageFlags usage, uint32_t size);
SDL_GPUTransferBuffer *new_transfer(SDL_GPUTransferBufferUsage usage, uint32_t size);
SDL_GPUTexture *new_levels(SDL_GPUTextureFormat format, SDL_GPUTextureUsageFlags usage, uint32_t w, uint32_t h,
                           uint32_t levels);
SDL_GPUTexture *new_texture(SDL_GPUTextureUsageFlags usage, uint32_t w, uint32_t h);
void new_image(SDL_GPUTextureUsageFlags usage, uint32_t w, uint32_t h);
void *map(SDL_GPUTransferBuffer *transfer, bool cycle);
void copy_to_buffer(SDL_GPUCopyPass *pass, SDL_GPUTransferBuffer *from, uint32_t from_offset, SDL_GPUBuffer *to,
                    uint32_t to_offset, uint32_t size, bool cycle);
void copy_to_texture(SDL_GPUCopyPass *pass, SDL_GPUTransferBuffer *from, uint32_t offset, SDL_GPUTexture *to,
                     struct point at, uint32_t w, uint32_t h, bool cycle);
void download_buffer(SDL_GPUCommandBuffer *commands, SDL_GPUBuffer *from, uint32_t size, SDL_GPUTransferBuffer *to);
void download_image(SDL_GPUCommandBuffer *commands, SDL_GPUTransferBuffer *to);
/* Setup: fills a buffer, with a `w` of 0, or else a texture that is `w` wide. No data means zeros. */
void fill(SDL_GPUBuffer *buffer, SDL_GPUTexture *texture, uint32_t w, const void *data, uint32_t size);
/* Checks: submits the commands, waits, and copies out what they downloaded. */
void finish_download(SDL_GPUCommandBuffer *commands, SDL_GPUTransferBuffer *transfer, void *out, uint32_t size);
/* Checks: reads a buffer or, if that is NULL, the image. */
void fetch(SDL_GPUBuffer *buffer, void *out, uint32_t size);
void image_result(void *out);
SDL_GPUColorTargetInfo cleared(SDL_GPUTexture *texture, uint32_t n);
SDL_GPUDepthStencilTargetInfo cleared_depth(SDL_GPUTexture *texture, SDL_GPUStoreOp store);
SDL_GPURenderPass *begin_pass(SDL_GPUCommandBuffer *commands, uint32_t n);
SDL_GPUBuffer *new_filled_buffer(SDL_GPUBufferUsageFlags usage, const void *data, uint32_t size);
SDL_GPUTexture *new_filled_texture(uint32_t side, const void *data);
/* A small texture whose texels name `index`. */
SDL_GPUTexture *new_numbered_texture(uint32_t index);
void download_level(SDL_GPUCopyPass *pass, SDL_GPUTexture *from, uint32_t level, uint32_t side,
                    SDL_GPUTransferBuffer *to, uint32_t offset);
SDL_GPUShader *new_shader(const uint32_t *code, size_t size, SDL_GPUShaderCreateInfo info);
/* Describes a pipeline that draws triangles of struct vertex into one colour target. */
SDL_GPUGraphicsPipelineCreateInfo mesh_pipeline(SDL_GPUShader *vertex, SDL_GPUShader *fragment);
/* The same, with a depth test. */
SDL_GPUGraphicsPipelineCreateInfo depth_pipeline(SDL_GPUShader *vertex, SDL_GPUShader *fragment);
SDL_GPUGraphicsPipeline *new_pipeline(SDL_GPUGraphicsPipelineCreateInfo info);
SDL_GPUComputePipeline *new_kernel(const uint32_t *code, size_t size, uint32_t inputs, uint32_t threads);

extern const struct method draws_methods[], compute_methods[], uploads_methods[], readbacks_methods[],
    creation_methods[], scenes_methods[], ui_methods[], patterns_methods[];

#endif
