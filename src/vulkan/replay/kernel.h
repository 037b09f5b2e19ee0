/* The back end's own compute shaders, which are built in the background. */
#ifndef PAWL_VULKAN_REPLAY_KERNEL_H
#define PAWL_VULKAN_REPLAY_KERNEL_H

#include "vulkan/pipeline/pipeline.h"

struct replay;

enum kernel_id { KERNEL_GUARD, KERNEL_SPANS, KERNEL_TEXELS, KERNEL_COUNT };

struct kernel {
    struct job job;
    struct backend_device *device;
    VkResult result;
    struct backend_pipeline *pipeline;
};

/* Starts on the guard. */
void vk_expect_indirect(struct backend_device *device);
/* Whether the kernel can run. This waits for the guard. The others are fast paths, which the first call starts on. */
bool vk_kernel_ready(struct replay *r, enum kernel_id id);
/* Dispatches `groups` workgroups, or the device's limit: the guard stays below that, and the others loop. `bound` has
 * the bindings in order, and `push` all of the push constants. The kernel's pipeline stays bound. */
void vk_kernel_run(struct replay *r, enum kernel_id id, const struct cmd *const *bound, const void *push,
                   uint64_t groups);
void vk_kernels_destroy(struct backend_device *device);

/* The push constants of spans.comp and texels.comp. */
struct scatter_push {
    uint32_t jobs[2]; /* an address */
    uint32_t count, groups, texel_bytes;
};

#endif
