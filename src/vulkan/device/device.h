/* The device, all that it keeps from one submission to the next, its timelines and its main queue. */
#ifndef PAWL_VULKAN_DEVICE_DEVICE_H
#define PAWL_VULKAN_DEVICE_DEVICE_H

#include "vulkan/device/adapter.h"
#include "vulkan/device/vma.h"

enum { MAX_PIECES = 32 }; /* of a render pass: see fast/pieces.h */

struct backend_device {
    struct device_calls vk;
    VkDevice handle;
    struct paths paths;
    bool is_shared; /* among threads */
    const pawl_allocator *heap;
    const struct backend_instance *instance;
    const struct physical *physical;
    const uint64_t *limits;
    struct jobs *jobs;
    struct crew *crew;      /* which replays pieces */
    struct monitor *growth; /* held to add a variant or scratch memory, and to take or return a bindless slot */
    struct shader_cache *shader_cache;
    VkQueue queue;
    pawl_vulkan_device_desc adopted; /* or zeros; only its handles and its queue's lock last */
    bool shares_resources;           /* with the program */
    VkSemaphore timeline, upload_timeline;
    VkPipelineCache cache;
    VmaAllocator allocator;
    _Atomic uint32_t allocations;  /* of VkDeviceMemory, the imported ones included */
    atomic_size_t descriptor_sets; /* in all caches */

    uint64_t submitted;         /* the last submission that the core gave */
    _Atomic uint64_t reached;   /* and the last that it was told is complete */
    uint64_t serial, completed; /* the same two, as of the latest replay: see backlog.h */
    uint64_t enqueued;          /* the last that reached the queue */
    _Atomic uint64_t last_id;   /* of the things that descriptors name; unlike handles, ids are never reused */
    uint64_t pools_swept_at, swept_at, swept_serial;
    uint64_t draw_calls, copy_calls, barriers;
    _Atomic uint64_t merged_draws, run_breaks[PAWL_BREAK_COUNT];

    VkFormat formats[PAWL_FORMAT_COUNT];
    pawl_format_caps format_caps[PAWL_FORMAT_COUNT];

    /* The state of other files. backend.c allocates it together with the device. */
    struct backlog *backlog;
    struct buffer_pool *buffer_pools;
    struct slabs *slabs;
    struct disposal *disposal;
    struct uploads *uploads;
    struct bindless *bindless;
    struct layouts *layouts;
    struct barrier_state *barrier_state;
    struct kernel *kernels;
    struct frame_context *contexts;
    uint32_t context_count;
    struct pieces *pieces; /* made on first need */
};

/* Names an object for the tool that is attached, if any. `label` may be NULL. */
#define NAME(device, type, handle, label) vk_name(device, VK_OBJECT_TYPE_##type, (uint64_t)(handle), label)
void vk_name(const struct backend_device *device, VkObjectType type, uint64_t handle, const char *label);

/* Whether a background compile is done. The first call starts it, and only forced paths wait for it. */
bool vk_job_ready(struct backend_device *device, struct job *job);

/* A wait before all of a batch's commands, or a signal after them. */
static inline VkSemaphoreSubmitInfo vk_semaphore(VkSemaphore semaphore, uint64_t value) {
    return (VkSemaphoreSubmitInfo){TYPE(SEMAPHORE_SUBMIT_INFO), .semaphore = semaphore, .value = value,
                                   .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
}

VkResult vk_timeline_create(const struct backend_device *device, VkSemaphore *timeline);
VkResult vk_timeline_wait(const struct backend_device *device, VkSemaphore timeline, uint64_t value, uint64_t timeout);
/* Waits unless `timeout` is 0, and then reads how far it has come. */
VkResult vk_timeline_reach(const struct backend_device *device, VkSemaphore timeline, uint64_t value, uint64_t timeout,
                           uint64_t *reached);
/* Every use of the main queue, which the program's threads may share. */
VkResult vk_queue_submit(const struct backend_device *device, const VkSubmitInfo2 *info);
VkResult vk_queue_present(const struct backend_device *device, const VkPresentInfoKHR *info);
VkResult vk_queue_drain(const struct backend_device *device);

#endif
