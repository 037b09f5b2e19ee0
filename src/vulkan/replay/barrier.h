/* Barriers: global, batched, and only where there is a hazard.
 *
 * Work is a series of steps: a render pass, a dispatch or a copy. A step first declares all that it accesses, and then
 * vk_barrier emits the one barrier that it needs, if any. Each resource remembers its last write and the reads since.
 * The device remembers, for each pair of kinds of access, when a barrier last stood between them. An image needs a
 * barrier of its own only to change its layout: see image_layout.h.
 *
 * A dispatch also declares the range that it accesses. While the ranges of successive dispatches do not conflict, the
 * resource counts them as one step. */
#ifndef PAWL_VULKAN_REPLAY_BARRIER_H
#define PAWL_VULKAN_REPLAY_BARRIER_H

#include "vulkan/replay/range_tree.h"
#include "vulkan/resource/buffer.h"
#include "vulkan/resource/texture.h"

struct replay;

/* A kind of access is one bit of 32. An `enum access` in a render pass or a copy is its own kind, in the lower half.
 * In a dispatch it is shifted to the upper half. */
enum {
    COMPUTE_SHIFT = 16,
    COMPUTE_UNIFORM = ACCESS_UNIFORM << COMPUTE_SHIFT,
    COMPUTE_SAMPLED = ACCESS_SAMPLED << COMPUTE_SHIFT,
    COMPUTE_READ = ACCESS_STORAGE_READ << COMPUTE_SHIFT,
    COMPUTE_WRITE = ACCESS_STORAGE_WRITE << COMPUTE_SHIFT,
    KIND_COUNT = 32,
    WRITING_KINDS = ACCESS_WRITES | COMPUTE_WRITE,
};

struct barrier_state {
    uint64_t step;
    uint64_t settled;                         /* steps up to this one are known to be complete, and need no barrier */
    uint64_t ordered[KIND_COUNT][KIND_COUNT]; /* [later][earlier]: the step that the last such barrier preceded */
    struct range_forest forest;
    uint64_t forest_step;                   /* the trees of earlier steps are gone */
    VkImageMemoryBarrier2 transitions[128]; /* of the pending barrier */
};

/* The barrier that is being gathered. */
struct pending_barrier {
    uint32_t earlier, later; /* the kinds of access on either side */
    uint32_t for_host;       /* the kinds that have written memory that the CPU reads */
    uint32_t transitions;
};

void vk_access(struct replay *r, struct history *history, uint32_t kind);
void vk_access_uses(struct replay *r, const struct use *uses, size_t count); /* of a render pass */
void vk_access_buffer(struct replay *r, struct backend_buffer *buffer, uint32_t kind);

struct partial_access {
    struct history *history;
    uint32_t kind;
    struct access_range range;
};
/* Declares at once all that a step accesses of these resources. */
void vk_access_ranges(struct replay *r, const struct partial_access *accesses, uint32_t count);

/* Emits the barrier that the declared accesses need, if any. The step's commands follow. */
void vk_barrier(struct replay *r);
/* Between two parts of one render pass. */
void vk_attachment_barrier(struct replay *r);

/* Orders all earlier commands, the program's own included, before all later ones. */
void vk_full_barrier(struct replay *r);

/* On a resource's first use, takes it over from its upload, or else gives an image its layout and zeroes a buffer's
 * padding. */
void vk_initialize_resources(struct replay *r, const struct use *uses, size_t count);
VkImageMemoryBarrier2 vk_first_layout(const struct backend_texture *texture, VkImageLayout layout);
/* Before anything has written the buffer: it needs no barrier, and may start in the middle of the last word. */
void vk_zero_padding(const struct backend_device *device, VkCommandBuffer commands, struct backend_buffer *buffer);

/* A resource passes from the upload queue's family to the main one by a barrier on each, with a semaphore between. */
enum handover_half { RELEASE, ACQUIRE };
VkImageMemoryBarrier2 vk_uploaded_image(const struct backend_device *device, const struct backend_texture *texture,
                                        enum handover_half half);
void vk_hand_over_buffer(const struct backend_device *device, VkCommandBuffer commands,
                         const struct backend_buffer *buffer, enum handover_half half);

/* The stage at which a submission waits for a swapchain's image, and so the source stage of its first transition. */
#define ACQUIRE_STAGE VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT
/* A transition of the whole image, after all that can use it in one layout and before all that can in the other. */
VkImageMemoryBarrier2 vk_transition(const struct backend_texture *texture, VkImageLayout from, VkImageLayout to);
/* To the pending barrier. */
void vk_add_transition(struct replay *r, VkImageMemoryBarrier2 transition);
/* Makes the submission's writes to mapped memory visible to the CPU. */
void vk_host_barrier(struct replay *r);

#endif
