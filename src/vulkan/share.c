/* The edges of a submission on a device that shares resources with the program.
 *
 * pawl cannot see what the program does between submissions, so once anything is shared each of them starts and ends
 * with a full barrier. Within those it takes what it uses from where that rests, and puts it back. */
#include "vulkan/replay.h"

void vk_start_sharing(struct backend_device *d) { d->shares_resources = true; }

bool vk_has_family(const struct backend_device *d, uint32_t family) {
    return vk_family(d->physical->handle, family).queueCount || family == VK_QUEUE_FAMILY_EXTERNAL ||
           family == VK_QUEUE_FAMILY_FOREIGN_EXT;
}

uint64_t vk_timeline_value(const struct backend_device *d, VkSemaphore timeline) {
    uint64_t value;
    return d->vk.GetSemaphoreCounterValue(d->handle, timeline, &value) == VK_SUCCESS ? value : 0;
}

/* ---- Layouts and queue families ---- */

struct rest vk_rest_in(const struct backend_device *d, const pawl_vulkan_state *state) {
    return (struct rest){.layout = state->layout ? state->layout : VK_IMAGE_LAYOUT_GENERAL,
                         .family = state->transfers ? state->queue_family : d->physical->family,
                         .is_set = true};
}

#define MOVE(from, to)                                                                                                 \
    .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,               \
    .dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,                                                              \
    .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT, .srcQueueFamilyIndex = (from).family, \
    .dstQueueFamilyIndex = (to).family

static void move_texture(struct replay *r, struct backend_texture *t, struct rest from, struct rest to) {
    if (!t->has_layout) from = (struct rest){.layout = VK_IMAGE_LAYOUT_UNDEFINED, .family = to.family};
    t->has_layout = true;
    if (from.layout == to.layout && from.family == to.family) return;
    if (from.family == to.family) from.family = to.family = VK_QUEUE_FAMILY_IGNORED;
    const VkImageMemoryBarrier2 barrier = {TYPE(IMAGE_MEMORY_BARRIER_2), MOVE(from, to),
                                           .oldLayout = from.layout,     .newLayout = to.layout,
                                           .image = t->handle,           .subresourceRange = vk_whole_image(t)};
    vk_change_layouts(r, &barrier, 1);
}

static void move_buffer(struct replay *r, const struct backend_buffer *b, struct rest from, struct rest to) {
    if (from.family == to.family) return;
    const VkBufferMemoryBarrier2 barrier = {TYPE(BUFFER_MEMORY_BARRIER_2), MOVE(from, to), .buffer = b->handle,
                                            .offset = b->offset, .size = b->size};
    const VkDependencyInfo info = {TYPE(DEPENDENCY_INFO), .bufferMemoryBarrierCount = 1,
                                   .pBufferMemoryBarriers = &barrier};
    r->vk->CmdPipelineBarrier2(r->commands, &info);
    r->device->barriers++;
}

static void move_used(struct replay *r, const struct submission *submission, bool taking) {
    const struct rest own = vk_rest_in(r->device, &(pawl_vulkan_state){0});
    for (size_t i = 0; i < submission->pass_count; i++) {
        for (size_t j = 0; j < submission->passes[i].use_count; j++) {
            const struct use *use = &submission->passes[i].uses[j];
            if (!use->access) continue;
            struct rest *rest = use->is_texture ? &use->texture->rest : &use->buffer->rest;
            if (!rest->is_set || rest->is_taken == taking) continue;
            const struct rest from = taking ? *rest : own, to = taking ? own : *rest;
            if (use->is_texture) move_texture(r, use->texture, from, to);
            else move_buffer(r, use->buffer, from, to);
            rest->is_taken = taking;
        }
    }
}

static void apply_handovers(const struct backend_device *d, const struct submission *submission, bool starting) {
    for (const struct frame_extra *extra = submission->extras; extra; extra = extra->next) {
        const struct addition *a = extra->data;
        if (a->kind != ADD_HANDOVER) continue;
        struct rest *rest = a->texture ? &a->texture->rest : &a->buffer->rest;
        *rest = vk_rest_in(d, starting ? &a->before : &a->after);
        rest->is_taken = !starting;
        if (starting && a->texture && vk_is_wrapped(a->texture)) a->texture->has_layout = !a->before.undefined;
    }
}

void vk_take_shared(struct replay *r, const struct submission *submission) {
    vk_order_all(r);
    apply_handovers(r->device, submission, true);
    move_used(r, submission, true);
}

void vk_return_shared(struct replay *r, const struct submission *submission) {
    apply_handovers(r->device, submission, false);
    move_used(r, submission, false);
    vk_order_all(r);
}

/* ---- Semaphores and raw commands ---- */

uint32_t vk_added_semaphores(const struct submission *submission, enum addition_kind kind, VkSemaphoreSubmitInfo *out) {
    uint32_t count = 0;
    for (const struct frame_extra *extra = submission->extras; extra; extra = extra->next) {
        const struct addition *a = extra->data;
        if (a->kind == kind)
            out[count++] =
                (VkSemaphoreSubmitInfo){TYPE(SEMAPHORE_SUBMIT_INFO), .semaphore = a->semaphore, .value = a->value,
                                        .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    }
    return count;
}

/* The commands may use any stage, and change any state that the replay keeps from one pass to the next. */
void vk_replay_raw(struct replay *r, const struct pass *pass) {
    vk_order_all(r);
    pass->raw->run(pass->raw, r->commands);
    vk_order_all(r);
    vk_forget_state(r);
    r->may_have_drawn_depth = true;
}
