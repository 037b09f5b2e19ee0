/* The workloads on wgpu-native 27, on its Vulkan back end with the debug and layer flags off. */
#ifndef BENCH_WGPU_NATIVE_SHARED_H
#define BENCH_WGPU_NATIVE_SHARED_H

#include "harness/peer.h"
#include "shaders.h"

#include <wgpu.h>

enum {
    PUSH = PEER_FLAG, /* push constants, a native extension */
    INDEXED = PEER_FLAG << 1,
    STAGING = PEER_FLAG << 2, /* reused mapped buffers instead of the queue's write calls */
};

#define FORMAT WGPUTextureFormat_RGBA8Unorm
#define TEXT(s) ((WGPUStringView){(s), WGPU_STRLEN})
#define COPYABLE (WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst)

struct mappable {
    WGPUBuffer buffer;
    size_t size;
    bool mapped;
};

/* A shader module whose vertex entry is `place`, its layout, and how it takes its uniform block. */
struct program {
    WGPUShaderModule shader;
    WGPUPipelineLayout layout;
    WGPUShaderStage stage;
    uint32_t slot;
};

struct pipeline_choices {
    const char *fragment;
    WGPUShaderModule shader; /* that has `fragment`, if the program's does not */
    const WGPUVertexBufferLayout *vertices;
    const WGPUDepthStencilState *depth;
    const WGPUBlendState *blend;
    bool depth_only;
};

extern WGPUDevice device;
extern WGPUQueue queue;
extern WGPULimits limits;
extern struct mappable transfers[IN_FLIGHT];
extern WGPUTexture image;
extern WGPUBuffer buffers[BUFFERS];
extern const WGPUVertexBufferLayout mesh_vertices;
extern const WGPUDepthStencilState depth_test;
extern struct uniforms {
    WGPUBuffer buffer;
    WGPUBindGroup group;
    uint8_t *mapped;
    uint32_t stride, used;
} uniforms;

WGPUCommandEncoder begin(void);
/* Each of these two releases what it is given. */
WGPUCommandBuffer finish(WGPUCommandEncoder encoder);
void submit_all(const WGPUCommandBuffer *commands, size_t count, uint32_t n);
/* With no encoder, submits only the queue's pending writes. */
void submit(WGPUCommandEncoder encoder, uint32_t n);
/* Unmaps `staging` for the submit, and asks to have it back. */
void submit_staged(WGPUCommandEncoder encoder, struct mappable *staging, uint32_t n);
WGPUBuffer new_buffer(WGPUBufferUsage usage, size_t size);
WGPUBuffer new_filled_buffer(WGPUBufferUsage usage, const void *data, size_t size);
struct mappable new_mappable(WGPUMapMode mode, size_t size);
void new_transfers(WGPUMapMode mode, size_t size);
void request_map(struct mappable *m, WGPUMapMode mode);
void *writable(struct mappable *m);
const void *readable(struct mappable *m);
void unmap(struct mappable *m);
WGPUTexture new_levels(WGPUTextureFormat format, WGPUTextureUsage usage, uint32_t w, uint32_t h, uint32_t levels);
WGPUTexture new_texture(WGPUTextureUsage usage, uint32_t w, uint32_t h);
WGPUTexture new_filled_texture(uint32_t side, const void *data);
/* A small texture whose texels name `index`. */
WGPUTextureView new_numbered_texture(uint32_t index);
void new_image(WGPUTextureUsage usage, uint32_t w, uint32_t h);
WGPUSampler new_sampler(WGPUFilterMode filter, WGPUAddressMode wrap, WGPUCompareFunction compare);
WGPUSampler new_linear_sampler(void);
void write_texture(WGPUTexture texture, struct point at, uint32_t w, uint32_t h, const void *data, uint32_t pitch);
void copy_to_image(WGPUCommandEncoder encoder, WGPUBuffer from, size_t offset, struct point at, uint32_t w, uint32_t h);
void copy_from_image(WGPUCommandEncoder encoder, WGPUBuffer to);
/* Checks: each waits for what it reads. */
void fetch(WGPUBuffer buffer, void *out, size_t size);
void fetch_levels(const WGPUTexture *textures, size_t count, uint32_t level, void *out); /* of one size */
void image_result(void *out);
WGPURenderPassColorAttachment cleared(WGPUTextureView view, uint32_t n);
/* Either target may be NULL. */
WGPURenderPassEncoder begin_clearing(WGPUCommandEncoder encoder, WGPUTextureView color,
                                     const WGPURenderPassDepthStencilAttachment *depth, uint32_t n);
WGPURenderPassEncoder begin_pass(WGPUCommandEncoder encoder, uint32_t n);
void end_pass(WGPURenderPassEncoder pass);

WGPUShaderModule new_shader(const char *code);
WGPUBindGroupLayout new_layout(const WGPUBindGroupLayoutEntry *entries, size_t count);
WGPUBindGroup new_group(WGPUBindGroupLayout layout, const WGPUBindGroupEntry *entries, size_t count);
WGPUBindGroupLayoutEntry texture_entry(uint32_t binding, WGPUTextureSampleType type);
WGPUBindGroupLayoutEntry sampler_entry(uint32_t binding, WGPUSamplerBindingType type);
/* These two are of one texture and its sampler. */
WGPUBindGroupLayout new_texture_layout(void);
WGPUBindGroup new_texture_group(WGPUBindGroupLayout layout, WGPUTextureView view, WGPUSampler sampler);
WGPURenderPipeline new_pipeline(const struct program *program, struct pipeline_choices choices);

/* Makes room for a frame's blocks, of at most `size` bytes each. It comes before new_program. */
void reserve_uniforms(uint32_t blocks, uint32_t size, WGPUShaderStage stages);
/* Adds to the WGSL a function `load`, which finds the draw's Uniform. `textures` is group 0, or NULL. */
struct program new_program(const char *wgsl, WGPUBindGroupLayout textures, WGPUShaderStage stage, uint32_t size);
WGPUCommandEncoder begin_with_uniforms(uint32_t n);
void submit_with_uniforms(WGPUCommandEncoder encoder, uint32_t n);
void submit_all_with_uniforms(const WGPUCommandBuffer *commands, size_t count, uint32_t n);

/* Returns the block's offset. */
static inline uint32_t stage_uniforms(const void *block, uint32_t size) {
    const uint32_t offset = uniforms.used;
    memcpy(uniforms.mapped + offset, block, size);
    uniforms.used += uniforms.stride;
    return offset;
}

/* Threads can call this at once, with different offsets. */
static inline void set_uniforms_at(WGPURenderPassEncoder pass, const struct program *program, uint32_t offset,
                                   const void *block, uint32_t size) {
    if (has(PUSH)) {
        wgpuRenderPassEncoderSetPushConstants(pass, program->stage, 0, size, block);
    } else {
        memcpy(uniforms.mapped + offset, block, size);
        wgpuRenderPassEncoderSetBindGroup(pass, program->slot, uniforms.group, 1, &offset);
    }
}

static inline void set_uniforms(WGPURenderPassEncoder pass, const struct program *program, const void *block,
                                uint32_t size) {
    set_uniforms_at(pass, program, uniforms.used, block, size);
    uniforms.used += uniforms.stride;
}

extern const struct method draws_methods[], compute_methods[], uploads_methods[], readbacks_methods[],
    creation_methods[], scenes_methods[], ui_methods[], patterns_methods[];

#endif
