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

extern WGPUDevice device;
extern WGPUQueue queue;
extern WGPULimits limits;
extern struct mappable transfers[IN_FLIGHT];
extern WGPUTexture image;
extern WGPUBuffer buffers[BUFFERS];

WGPUCommandEncoder begin(void);
/* With no encoder, submits only the queue's pending writes. */
void submit(WGPUCommandEncoder encoder, uint32_t n);
WGPUBuffer new_buffer(WGPUBufferUsage usage, size_t size);
struct mappable new_mappable(WGPUMapMode mode, size_t size);
void new_transfers(WGPUMapMode mode, size_t size);
void request_map(struct mappable *m, WGPUMapMode mode);
void *writable(struct mappable *m);
const void *readable(struct mappable *m);
void unmap(struct mappable *m);
WGPUTexture new_texture(WGPUTextureUsage usage, WGPUExtent3D size);
void new_image(WGPUTextureUsage usage, uint32_t w, uint32_t h);
void write_texture(WGPUTexture texture, struct point at, uint32_t w, uint32_t h, const void *data, uint32_t pitch);
void copy_to_image(WGPUCommandEncoder encoder, WGPUBuffer from, size_t offset, struct point at, uint32_t w, uint32_t h);
void copy_from_image(WGPUCommandEncoder encoder, WGPUBuffer to);
/* Checks: reads a buffer or, if that is NULL, the image. */
void fetch(WGPUBuffer buffer, void *out, size_t size);
void image_result(void *out);
WGPUShaderModule new_shader(const char *code);
WGPUBindGroupLayout new_layout(const WGPUBindGroupLayoutEntry *entries, size_t count);
WGPUBindGroup new_group(WGPUBindGroupLayout layout, const WGPUBindGroupEntry *entries, size_t count);
WGPURenderPassEncoder begin_pass(WGPUCommandEncoder encoder, uint32_t n);
void end_pass(WGPURenderPassEncoder pass);

extern const struct method draws_methods[], compute_methods[], uploads_methods[], readbacks_methods[],
    creation_methods[];

#endif
