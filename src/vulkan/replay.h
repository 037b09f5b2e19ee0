/* The state of one submission while its commands are turned into Vulkan's. */
#ifndef PAWL_VULKAN_REPLAY_H
#define PAWL_VULKAN_REPLAY_H

#include "vulkan/device.h"
#include "vulkan/interop.h"
#include "vulkan/pipeline.h"
#include "vulkan/texture.h"

/* What has yet to reach the driver: a bit for each set, then these. */
enum {
    STALE_SETS = (1 << SET_COUNT) - 1,
    STALE_PIPELINE = 1 << SET_COUNT,
    STALE_INDICES = STALE_PIPELINE << 1,
    STALE_VERTICES_SHIFT = 8,
};

struct replay {
    struct backend_device *device;
    const struct calls *vk;
    VkCommandBuffer commands;
    struct flight *flight;
    const struct submission *submission;
    uint32_t enqueued;          /* the command buffers that have reached the queue ahead of the rest */
    uint64_t binds, most_binds; /* of descriptor sets, in this command buffer */
    VkResult result;            /* a failure, after which nothing is submitted */
    struct pending pending;

    /* A bind only leaves its command here, for the next draw or dispatch. */
    struct backend_pipeline *pipeline;
    uint32_t stale;
    const struct cmd *indices, *vertices[PAWL_MAX_VERTEX_BUFFERS], *bound[MAX_ELEMENTS];
    VkDescriptorSet uniforms; /* the set that holds the bound blocks at these offsets, or none if it is not known */
    uint32_t offsets[MAX_ELEMENTS];

    const struct backend_pipeline *table_user; /* the one for which the table is still bound, if any */

    /* Dynamic state lasts from one pass to the next, which sets only what it finds different. */
    uint32_t whole_width, whole_height; /* that viewport and scissor cover; 0 when a command has moved either */
    bool has_zero_constants;            /* as stencil reference and blend constant */

    /* What a render pass needs to go on in another command buffer. */
    const struct targets *targets;
    const struct cmd *settings[CMD_SET_BLEND_CONSTANT - CMD_SET_VIEWPORT + 1]; /* its latest of each kind, or NULL */
    const struct cmd *query;                                                   /* the start of the open one, or NULL */
    uint64_t draws_before_query;

    bool may_have_drawn_depth; /* in this command buffer */

    struct buffer_range guarded; /* the safe arguments of the pass's indirect commands that are still to come */
};

static inline bool vk_succeeds(struct replay *r, VkResult result) {
    if (UNLIKELY(result < 0)) r->result = result;
    return result >= 0;
}

static inline uint64_t vk_offset(const struct buffer_range *range) { return range->buffer->offset + range->offset; }

static inline void vk_forget_state(struct replay *r) {
    r->table_user = NULL;
    r->whole_width = 0;
    r->has_zero_constants = false;
}

static inline void vk_bind_pipeline(struct replay *r, struct backend_pipeline *pipeline) {
    r->pipeline = pipeline;
    r->uniforms = VK_NULL_HANDLE;
    r->stale = (r->stale & STALE_INDICES) | STALE_PIPELINE | pipeline->used_sets;
}

/* A block that only moves within its buffer keeps its set. */
static ALWAYS_INLINE void vk_bind_element(struct replay *r, const struct cmd *cmd) {
    const struct element element = r->pipeline->elements[cmd->index];
    if (element.set == SET_UNIFORMS && r->uniforms) {
        const struct buffer_range *was = &r->bound[cmd->index]->range, *is = &cmd->range;
        r->offsets[element.position] = (uint32_t)vk_offset(is);
        if (was->buffer != is->buffer || was->size != is->size || (was->offset | is->offset) > MAX_DYNAMIC_OFFSET)
            r->uniforms = VK_NULL_HANDLE;
    }
    r->bound[cmd->index] = cmd;
    r->stale |= 1u << element.set;
}

/* Binds the sets in the mask, which is not 0, with one call. */
static ALWAYS_INLINE bool vk_bind_sets(struct replay *r, const struct backend_pipeline *p, VkPipelineLayout layout,
                                       const struct cmd *const *bound, uint32_t mask) {
    const bool uniforms = mask & bit(SET_UNIFORMS), others = mask & bit(SET_OTHERS);
    if (uniforms && !r->uniforms &&
        !vk_succeeds(r, vk_set_find(r->device, &p->sets[SET_UNIFORMS], bound, &r->uniforms, r->offsets)))
        return false;
    VkDescriptorSet sets[SET_COUNT] = {[SET_UNIFORMS] = r->uniforms};
    if (others && !vk_succeeds(r, vk_set_find(r->device, &p->sets[SET_OTHERS], bound, &sets[SET_OTHERS], NULL)))
        return false;
    r->binds++;
    const uint32_t first = uniforms ? SET_UNIFORMS : SET_OTHERS;
    r->vk->CmdBindDescriptorSets(r->commands, p->point, layout, first, (uint32_t)uniforms + others, &sets[first],
                                 uniforms ? p->sets[SET_UNIFORMS].count : 0, r->offsets);
    return true;
}

/* submit.c */
void vk_replay_marker(struct replay *r, const struct cmd *cmd);
/* Goes on in a new command buffer of the same submission, outside any render or compute pass. */
VkResult vk_next_commands(struct replay *r);
/* Sends the command buffers that have ended to the queue, ahead of the rest of the submission. */
VkResult vk_enqueue_ended(struct replay *r);

/* split.c: for a driver that can take only so many descriptor sets, and binds of them. */
uint64_t vk_binds_allowed(const struct backend_device *device);
static inline bool vk_must_split(const struct replay *r) { return UNLIKELY(r->binds >= r->most_binds); }
/* Goes on in a new command buffer, with nothing bound. With `waits`, all that was recorded has run when it returns. */
COLD bool vk_split(struct replay *r, bool waits);

void vk_replay_render(struct replay *r, const struct pass *pass);
void vk_replay_compute(struct replay *r, const struct pass *pass);
void vk_replay_copy(struct replay *r, const struct pass *pass);

/* share.c: for a device that shares resources, the start and end of each submission. */
void vk_take_shared(struct replay *r, const struct submission *submission);
void vk_return_shared(struct replay *r, const struct submission *submission);
void vk_replay_raw(struct replay *r, const struct pass *pass);
struct rest vk_rest_in(const struct backend_device *device, const pawl_vulkan_state *state);
/* Lists the program's waits or signals, and gives their count. */
uint32_t vk_added_semaphores(const struct submission *submission, enum addition_kind kind, VkSemaphoreSubmitInfo *out);

/* render.c: binds the vertex buffers in the mask. */
void vk_bind_vertices(struct replay *r, uint32_t mask);

/* merge.c: merges the run of draws that starts at `draw`, and returns the command after it. If they should stay apart,
 * it returns NULL, and `retry` gets the first command at which to try again. */
const struct cmd *vk_merge_draws(struct replay *r, const struct cmd *draw, const struct cmd *end,
                                 const struct cmd **retry);

/* transfer.c */
void vk_copy_texels(struct replay *r, const struct transfer *transfer, bool to_texture);
void vk_copy_texture(struct replay *r, const struct texture_pair *pair);
void vk_blit(struct replay *r, const struct texture_pair *pair);

/* scatter.c: one dispatch for many copies, where that pays. The first returns how many it did: none, or all the
 * spans for which vk_is_scattered holds. */
size_t vk_scatter_spans(struct replay *r, const struct span *spans, size_t count);
bool vk_is_scattered(const struct span *span);
bool vk_scatter_texels(struct replay *r, const struct transfer *transfer);

/* guard.c: indirect arguments, made safe in scratch memory. */
static inline bool vk_guards(const struct backend_device *device, const struct cmd *cmd) {
    return device->paths.guarded_draws >> cmd->kind & 1;
}
/* Of each draw or dispatch. */
static inline uint32_t vk_argument_bytes(const struct cmd *cmd) {
    if (cmd->kind == CMD_DISPATCH_INDIRECT) return sizeof(VkDispatchIndirectCommand);
    return cmd->kind == CMD_DRAW_INDIRECT ? sizeof(VkDrawIndirectCommand) : sizeof(VkDrawIndexedIndirectCommand);
}
/* What a draw command takes of `guarded`. */
static inline uint64_t vk_guarded_bytes(const struct cmd *cmd) {
    return align_up((uint64_t)cmd->indirect.draws * vk_argument_bytes(cmd), BUFFER_ALIGNMENT);
}
/* The bytes of a bind's offset that the guard moves into first indices, so that the bind must leave them out. */
uint64_t vk_guarded_index_offset(const struct backend_device *device, const struct cmd *indices);
bool vk_is_indirect(const struct pass *pass);
void vk_guard_draws(struct replay *r, const struct pass *pass);
/* Guards at once each dispatch whose arguments the pass does not write, and marks the buffers that it does write until
 * vk_unmark_written. `history` is that of the safe arguments. */
void vk_guard_dispatches(struct replay *r, const struct pass *pass, struct history *history);
void vk_unmark_written(const struct pass *pass);
/* For the others. Leaves another pipeline bound, and `safe` ready to be named as ACCESS_INDIRECT with `history`. */
bool vk_guard_dispatch(struct replay *r, const struct cmd *cmd, struct buffer_range *safe, struct history *history);

#endif
