/* The state of one submission while its commands are turned into Vulkan's, and its command buffers. */
#ifndef PAWL_VULKAN_REPLAY_REPLAY_H
#define PAWL_VULKAN_REPLAY_REPLAY_H

#include "vulkan/pipeline/pipeline.h"
#include "vulkan/replay/barrier.h"
#include "vulkan/replay/context.h"

/* What fast/merge.c keeps from one draw to the next. */
struct merger {
    uint32_t skipped, backoff; /* draws before the next search, and those to add if that fails too */
    pawl_run_break cause;      /* for which the last one failed */
    bool is_dense;             /* the pass has so many draws for its pixels that they must be small */
    uint64_t merged, breaks[PAWL_BREAK_COUNT];
};

struct replay {
    struct backend_device *device;
    const struct device_calls *vk;
    VkCommandBuffer commands;
    struct frame_context *context;
    struct barrier_state *barrier_state;
    const VkSubmitInfo2 *semaphores; /* of the whole submission */
    VkSemaphoreSubmitInfo *waits;    /* its array, with room for one more */
    uint64_t upload;                 /* the latest whose resource it has taken over, or 0 */
    uint32_t enqueued;               /* the command buffers that have reached the queue ahead of the rest */
    uint64_t binds, most_binds;      /* of descriptor sets, in this command buffer */
    VkResult result;                 /* a failure, after which nothing is submitted */
    struct pending_barrier pending;
    uint64_t draw_calls;
    struct merger merger;

    /* Where it replays only a piece of a render pass: see fast/pieces.h. */
    const VkCommandBufferInheritanceInfo *inheritance;
    uint32_t piece;

    /* Binds are deferred until the next draw or dispatch: see bind.h. */
    struct backend_pipeline *pipeline;
    uint32_t stale;
    const struct cmd *indices, *vertices[PAWL_MAX_VERTEX_BUFFERS], *bound[MAX_ELEMENTS];
    VkDescriptorSet uniforms; /* the set that holds the bound blocks at these offsets, or none if it is not known */
    uint32_t offsets[MAX_ELEMENTS];

    const struct backend_pipeline *bindless_user; /* the pipeline for which the bindless set is still bound, if any */

    /* Dynamic state lasts from one pass to the next, which sets only what it finds different. */
    uint32_t whole_width, whole_height; /* that viewport and scissor cover; 0 when a command has moved either */
    bool has_zero_constants;            /* as stencil reference and blend constant */

    /* What a render pass needs to go on in another command buffer. */
    const struct targets *targets;
    const struct cmd *settings[CMD_SET_BLEND_CONSTANT - CMD_SET_VIEWPORT + 1]; /* its latest of each kind, or NULL */
    const struct cmd *query;                                                   /* the start of the open one, or NULL */
    uint64_t draws_before_query;
    VkQueryPool occlusion_queries;

    bool may_have_drawn_depth; /* in this command buffer */

    struct buffer_range guarded; /* the safe arguments of the pass's indirect commands that are still to come */
};

static inline bool vk_succeeds(struct replay *r, VkResult result) {
    if (UNLIKELY(result < 0)) r->result = result;
    return result >= 0;
}

static inline uint64_t vk_offset(const struct buffer_range *range) { return range->buffer->offset + range->offset; }

static inline bool vk_pass_has(const struct pass *pass, enum access access) {
    for (size_t i = 0; i < pass->use_count; i++)
        if (pass->uses[i].access == access) return true;
    return false;
}

static inline void vk_forget_state(struct replay *r) {
    r->bindless_user = NULL;
    r->whole_width = 0;
    r->has_zero_constants = false;
}

/* Begins the submission's first command buffer, and resets its queries. */
VkResult vk_begin_commands(struct replay *r, const struct submission *submission);
/* Goes on in a new command buffer of the same submission, outside any render or compute pass. */
VkResult vk_next_commands(struct replay *r);
/* Sends the command buffers that have ended to the queue. Unless `is_last`, the current one is still open. */
VkResult vk_enqueue(struct replay *r, bool is_last);
/* A debug label, for a tool that is attached. */
void vk_replay_marker(struct replay *r, const struct cmd *cmd);
void vk_write_timestamp(struct replay *r, int32_t query); /* which may be NO_TIMESTAMP */

/* Lavapipe maps memory for each descriptor set, and for a copy of one at each bind with dynamic offsets. It crashes
 * when the process has no mappings left, and Linux allows about 65,000. It unmaps the copies at the end of their
 * command buffer, so a long submission is split into several. Idle sets are freed, after a wait if need be. */
uint64_t vk_binds_allowed(const struct backend_device *device);
static inline bool vk_must_split(const struct replay *r) { return UNLIKELY(r->binds >= r->most_binds); }
/* Goes on in a new command buffer, with nothing bound. With `waits`, all that was recorded has run when it returns. */
COLD bool vk_split(struct replay *r, bool waits);

#endif
