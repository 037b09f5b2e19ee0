/* Barriers: global, batched, and only where there is a hazard.
 *
 * Work is a series of steps: a render pass, a dispatch or a copy. A step first names all that it accesses, and then
 * vk_order places the one barrier that it needs, if any. Each resource remembers its last write and the reads since.
 * The device remembers, for each pair of kinds of access, when a barrier last stood between them. Images stay in the
 * general layout, so they need no barrier of their own after the first.
 *
 * Dispatches say which part of a resource they access. For as long as their parts do not conflict, the resource takes
 * them all for one step, the latest. */
#ifndef PAWL_VULKAN_BARRIER_H
#define PAWL_VULKAN_BARRIER_H

#include "vulkan/adapter.h"
#include "vulkan/parts.h"

struct replay;

/* A kind is a bit: an `enum access` as it is in a render pass or a copy, or one of these in a dispatch. */
enum {
    COMPUTE_SHIFT = 9,
    COMPUTE_UNIFORM = ACCESS_UNIFORM << COMPUTE_SHIFT,
    COMPUTE_SAMPLED = ACCESS_SAMPLED << COMPUTE_SHIFT,
    COMPUTE_READ = ACCESS_STORAGE_READ << COMPUTE_SHIFT,
    COMPUTE_WRITE = ACCESS_STORAGE_WRITE << COMPUTE_SHIFT,
    KIND_COUNT = 16,
    WRITING_KINDS = ACCESS_WRITES | COMPUTE_WRITE,
};

/* Of one resource, which is untouched when this is zeroed. */
struct history {
    uint64_t latest_step, write_step, read_step;
    uint16_t latest;        /* the kinds of the latest step */
    uint16_t parts;         /* a tree of all that it accessed, if that is known */
    uint16_t writes, reads; /* those of the last write before it, and of the reads since that */
};

/* Where a resource that the program shares lies between submissions. Zeroed, it stays as pawl has it. */
struct rest {
    VkImageLayout layout;
    uint32_t family;
    bool is_set, is_taken;
};

struct ordering {
    uint64_t step;
    uint64_t settled;                         /* steps up to this one are known to be complete, and need no barrier */
    uint64_t ordered[KIND_COUNT][KIND_COUNT]; /* [later][earlier]: the step that the last such barrier preceded */
    struct forest forest;
    uint64_t forest_step; /* trees from before this one have ended */
};

/* The barrier that is being gathered. */
struct pending {
    uint32_t earlier, later; /* kinds */
    uint32_t for_host;       /* the kinds that have written memory that the CPU reads */
};

void vk_access(struct replay *r, struct history *history, uint32_t kind);
void vk_access_uses(struct replay *r, const struct use *uses, size_t count); /* of a render pass */
void vk_access_buffer(struct replay *r, struct backend_buffer *buffer, uint32_t kind);

struct partial_access {
    struct history *history;
    uint32_t kind;
    struct part part;
};
/* Names at once all that a step accesses of these resources. */
void vk_access_parts(struct replay *r, const struct partial_access *accesses, uint32_t count);

/* Ends the naming. The step's commands follow. */
void vk_order(struct replay *r);
/* Between two parts of one render pass. */
void vk_order_attachments(struct replay *r);

/* A step that follows all that came before, the program's own commands included, and that all else follows. */
void vk_order_all(struct replay *r);

/* Readies those of the resources that were never used: images get their layout, and buffers their padding. */
void vk_prepare(struct replay *r, const struct use *uses, size_t count);
/* Where a submission waits for a swapchain's image. The image's first layout follows that, and all else that layout. */
#define ACQUIRE_STAGE VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT
VkImageSubresourceRange vk_whole_image(const struct backend_texture *texture);
void vk_change_layouts(struct replay *r, const VkImageMemoryBarrier2 *images, uint32_t count);
/* Ends a submission, showing the CPU what was written for it. */
void vk_order_host(struct replay *r);

#endif
