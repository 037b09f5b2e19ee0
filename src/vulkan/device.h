/* The device, and all that it keeps from one submission to the next. */
#ifndef PAWL_VULKAN_DEVICE_H
#define PAWL_VULKAN_DEVICE_H

#include "vulkan/barrier.h"
#include "vulkan/blocks.h"
#include "vulkan/convert.h"
#include "vulkan/descriptors.h"
#include "vulkan/kernel.h"
#include "vulkan/scratch.h"
#include "vulkan/table.h"

#include <string.h>

/* Calls that are made in every frame skip the loader's trampolines. */
// clang-format off
#define DEVICE_CALLS(X)                                                                                                \
    X(BeginCommandBuffer) X(EndCommandBuffer) X(ResetCommandPool) X(QueueSubmit2) X(GetSemaphoreCounterValue)          \
    X(WaitSemaphores) X(UpdateDescriptorSets) X(CmdPipelineBarrier2) X(CmdBeginRendering) X(CmdEndRendering)           \
    X(CmdBindPipeline) X(CmdBindDescriptorSets) X(CmdBindVertexBuffers2) X(CmdBindIndexBuffer) X(CmdPushConstants)     \
    X(CmdSetViewport) X(CmdSetScissor) X(CmdSetStencilReference) X(CmdSetBlendConstants) X(CmdDraw) X(CmdDrawIndexed)  \
    X(CmdDrawIndirect) X(CmdDrawIndexedIndirect) X(CmdDispatch) X(CmdDispatchIndirect) X(CmdCopyBuffer)                \
    X(CmdFillBuffer) X(CmdCopyBufferToImage) X(CmdCopyImageToBuffer) X(CmdCopyImage) X(CmdBlitImage2)                  \
    X(CmdResetQueryPool) X(CmdBeginQuery) X(CmdEndQuery) X(CmdWriteTimestamp2) X(CmdCopyQueryPoolResults)              \
    X(CmdBindIndexBuffer2KHR) X(GetMemoryHostPointerPropertiesEXT) X(SetDebugUtilsObjectNameEXT)                       \
    X(CmdBeginDebugUtilsLabelEXT) X(CmdEndDebugUtilsLabelEXT) X(CmdInsertDebugUtilsLabelEXT)
// clang-format on

struct calls {
#define DECLARE_CALL(name) PFN_vk##name name;
    DEVICE_CALLS(DECLARE_CALL)
#undef DECLARE_CALL
};

/* What one submission holds until it completes. Each part is made on first need. */
struct flight {
    uint64_t serial, last_step;
    VkCommandPool pool;
    VEC(VkCommandBufferSubmitInfo) commands; /* all that the pool has, which is nearly always one */
    uint32_t begun;                          /* how many of them the submission uses */
    VkQueryPool queries[2];                  /* by query_kind */
    struct scratch written, worked;          /* by the CPU, and by the GPU */
    struct backend_buffer *old_buffers;      /* lists of what ends with the submission */
    struct backend_texture *old_textures;
};

struct backend_device {
    struct calls vk;
    VkDevice handle;
    struct paths paths;
    const pawl_allocator *heap;
    const struct backend_instance *instance;
    const struct physical *physical;
    const uint64_t *limits;
    struct jobs *jobs;
    struct shader_cache *shader_cache;
    VkQueue queue;
    struct {
        void (*take)(void *user), (*give)(void *user), *user;
    } lock;                /* of an adopted queue */
    bool shares_resources; /* with the program */
    VkSemaphore timeline;
    VkPipelineCache cache;
    VmaAllocator allocator;
    uint32_t allocations; /* of VkDeviceMemory, the imported ones included */

    uint64_t serial, completed; /* the last submission that was begun, and the last that is known to be complete */
    uint64_t enqueued;          /* the last that reached the queue */
    uint64_t last_id;           /* of the things that descriptors name; unlike handles, ids are never reused */
    struct flight *flights;
    uint32_t flight_count;
    uint64_t swept_at, swept_serial;
    uint64_t draw_calls, copy_calls, barriers;

    struct ordering ordering;
    struct pool pools[POOL_COUNT];
    struct slab slabs[SLAB_COUNT];
    struct set_layouts layouts;
    struct kernel kernels[KERNEL_COUNT];
    struct table table;
    VkFormat formats[PAWL_FORMAT_COUNT];
    pawl_format_caps format_caps[PAWL_FORMAT_COUNT];
};

/* Vulkan leaves the handle undefined when it fails. This leaves none, so that what is half built can be destroyed. */
#define CREATE(type, device, info, made) vk_created(vkCreate##type((device)->handle, info, NULL, made), made)
static inline VkResult vk_created(VkResult result, void *made) {
    if (UNLIKELY(result < 0)) memset(made, 0, sizeof(VkBuffer));
    return result;
}

/* Names an object for the tool that is attached, if any. `label` may be NULL. */
#define NAME(device, type, handle, label) vk_name(device, VK_OBJECT_TYPE_##type, (uint64_t)(handle), label)
void vk_name(const struct backend_device *device, VkObjectType type, uint64_t handle, const char *label);

/* Whether the job that builds a fast path is done. It starts on first asking, and only forced paths wait for it. */
bool vk_built(struct backend_device *device, struct job *job);

/* Frees what was kept for reuse and has lain idle since the last sweep or, with `all`, all of it. */
void vk_sweep(struct backend_device *device, bool all);

/* formats.c */
/* Also fills in `natives`, which has a VkFormat for each pawl_format. */
void vk_find_formats(const struct physical *physical, pawl_features features, VkFormat *natives,
                     struct device_caps *caps);
VkImageUsageFlags vk_image_usage(pawl_format format, pawl_texture_usage usage);

/* allocator.c */
VkResult vk_allocator_create(struct backend_device *device, VkInstance instance);
VkResult vk_memory_allocate(struct backend_device *device, const VkMemoryAllocateInfo *info, VkDeviceMemory *memory);
void vk_memory_free(struct backend_device *device, VkDeviceMemory memory);

/* queue.c */
VkResult vk_queue_submit(const struct backend_device *device, const VkSubmitInfo2 *info);
VkResult vk_queue_present(const struct backend_device *device, const VkPresentInfoKHR *info);
VkResult vk_queue_drain(const struct backend_device *device);

/* submit.c */
pawl_status vk_submit(struct backend_device *device, const struct submission *submission, struct failure *failure);
pawl_status vk_wait(struct backend_device *device, uint64_t serial, uint64_t timeout, uint64_t *completed,
                    struct failure *failure);
void vk_flight_sweep(struct backend_device *device, struct flight *flight, bool all);

#endif
