/* The workloads in bare Vulkan 1.3: no checks, no tracking, and only the barriers that each one needs. This is the
 * limit for a library over Vulkan. */
#ifndef BENCH_VULKAN_SHARED_H
#define BENCH_VULKAN_SHARED_H

#include "harness/peer.h"
#include "shaders.h"

#include <vulkan/vulkan.h>

enum {
    /* draws */
    PUSH = PEER_FLAG,
    OFFSET = PEER_FLAG << 1,
    INDEXED = PEER_FLAG << 2,
    BINDLESS = PEER_FLAG << 3,
    INDIRECT = PEER_FLAG << 4,
    INSTANCED = PEER_FLAG << 5,
    PUSH_SET = PEER_FLAG << 6,
    /* transfers */
    IMPORT = PEER_FLAG << 7,
    EACH_FRAME = PEER_FLAG << 8,
    HOST_COPY = PEER_FLAG << 9,
    BAR = PEER_FLAG << 10,
    DIRECT = PEER_FLAG << 11,
    /* the rest */
    FENCE = PEER_FLAG << 12,
    RANGES = PEER_FLAG << 13,
    SCATTER = PEER_FLAG << 14,
};

#define FORMAT VK_FORMAT_R8G8B8A8_UNORM
#define LAYOUT VK_IMAGE_LAYOUT_GENERAL /* every image stays in it, except in gpu_bound */
#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define OK(call)                                                              \
    do {                                                                      \
        VkResult r_ = (call);                                                 \
        if (r_ < 0) fail("Vulkan error %d at %s:%d", r_, __FILE__, __LINE__); \
    } while (0)
#define SHADER(code) new_shader(code, sizeof code)

/* Calls made many times a frame skip the loader's trampolines. */
#define DEVICE_CALLS(X)                   \
    X(CmdDraw);                           \
    X(CmdPushConstants);                  \
    X(CmdBindDescriptorSets);             \
    X(CmdBindVertexBuffers);              \
    X(CmdBindPipeline);                   \
    X(CmdDispatch);                       \
    X(CmdPipelineBarrier);                \
    X(CreateBuffer);                      \
    X(DestroyBuffer);                     \
    X(BindBufferMemory);                  \
    X(CmdPushDescriptorSetKHR);           \
    X(GetMemoryHostPointerPropertiesEXT); \
    X(CopyMemoryToImageEXT)
#define DECLARE(name) PFN_vk##name name
extern struct device_calls {
    DEVICE_CALLS(DECLARE);
} vk;

enum place { ON_DEVICE, FOR_UPLOAD, FOR_DOWNLOAD, MAPPED_ON_DEVICE };
struct buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    uint8_t *mapped;
    size_t offset;
};
struct image {
    VkImage handle;
    VkImageView view;
    uint32_t w, h;
};
struct pipeline {
    VkShaderModule vertex, fragment;
    uint32_t side;
    bool takes_vertices;
    VkFormat depth;
};
struct use {
    VkPipelineStageFlags stage;
    VkAccessFlags access;
};

static const struct use ANY = {VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                               VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
static const struct use COPY = {VK_PIPELINE_STAGE_TRANSFER_BIT,
                                VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT};
static const struct use COMPUTE = {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                                   VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
static const struct use COLOR = {VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT, VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
static const struct use HOST = {VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT};
static const VkImageSubresourceLayers LAYER = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
static const VkImageSubresourceRange WHOLE = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

extern VkPhysicalDeviceProperties properties;
extern VkPhysicalDeviceMemoryProperties memories;
extern VkDevice device;
extern VkDescriptorPool descriptors;
extern VkPipelineLayout pipeline_layout;
extern VkDescriptorSet frame_sets[IN_FLIGHT], storage_sets[3];
extern struct buffer transfers[IN_FLIGHT], buffers[2];
extern struct image image;

VkCommandBuffer begin(uint32_t n);
void submit(VkCommandBuffer commands, uint32_t n);
void barrier(VkCommandBuffer commands, struct use before, struct use after);
/* Setup and checks: runs the commands and waits. */
void finish(VkCommandBuffer commands);
VkDeviceMemory new_memory(size_t size, uint32_t allowed, enum place place, const void *next);
VkBuffer new_handle(VkBufferUsageFlags usage, size_t size, const void *next);
struct buffer new_buffer(VkBufferUsageFlags usage, size_t size, enum place place);
/* A buffer over the pages that hold an image in malloc memory. */
struct buffer import_image(uint8_t *pixels);
VkImage new_image_handle(VkFormat format, VkImageUsageFlags usage, uint32_t w, uint32_t h);
VkImageView new_view(VkImage handle, VkFormat format, VkImageSubresourceRange range);
/* Makes `count` images of one size in one allocation. */
void new_images(struct image *images, uint32_t count, VkImageUsageFlags usage, uint32_t w, uint32_t h);
VkBufferImageCopy region(size_t offset, uint32_t row_pixels, struct point at, uint32_t w, uint32_t h);
void copy_to_image(VkCommandBuffer commands, const struct buffer *from, size_t offset, const struct image *to);
void copy_from_image(VkCommandBuffer commands, const struct buffer *to);
/* Setup: fills part of a buffer with `data`, or with zeros if that is NULL. */
void fill(VkBuffer buffer, size_t offset, const void *data, size_t size);
/* Checks: reads part of a buffer or, if there is none, the image. */
void fetch(VkBuffer buffer, size_t offset, void *out, size_t size);
void image_result(void *out);
VkRenderingAttachmentInfo cleared(VkImageView view, VkImageLayout layout, uint32_t n);
/* The targets are as large as `image`. `depth` may be NULL. */
void begin_rendering(VkCommandBuffer commands, VkRenderingAttachmentInfo color, const VkRenderingAttachmentInfo *depth);
void begin_pass(VkCommandBuffer commands, uint32_t n, struct use before);
VkShaderModule new_shader(const uint32_t *code, size_t size);
/* A layout of up to two like bindings, each an array of `length`. */
VkDescriptorSetLayout new_set_layout(VkDescriptorType type, VkShaderStageFlags stages, uint32_t bindings,
                                     uint32_t length, bool pushed);
VkDescriptorSet new_set(VkDescriptorSetLayout layout);
VkDescriptorSet set_buffer(VkDescriptorSet set, uint32_t binding, VkDescriptorType type, VkBuffer buffer, size_t offset,
                           size_t size);
void new_pipeline_layout(const VkDescriptorSetLayout *sets, uint32_t count, VkShaderStageFlags stages,
                         uint32_t push_bytes);
void bind_set(VkCommandBuffer commands, uint32_t number, VkDescriptorSet set, const uint32_t *offset);
VkPipeline new_pipeline(struct pipeline p);
/* Every kernel reads set 0 and writes set 1, which holds a buffer unless `written` is given. */
void new_kernel(VkShaderModule shader, uint32_t push_bytes, VkDescriptorSetLayout written);
VkDescriptorSet storage_set(const struct buffer *buffer);
VkCommandBuffer begin_compute(uint32_t n);
void dispatch(VkCommandBuffer commands, VkDescriptorSet in, VkDescriptorSet out, uint32_t groups);

extern const struct method draws_methods[], compute_methods[], uploads_methods[], readbacks_methods[],
    creation_methods[], scenes_methods[];

#endif
