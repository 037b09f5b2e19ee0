#include "vulkan/interop/share.h"

#include "vulkan/device/queue.h"
#include "vulkan/interop/wrap.h"
#include "vulkan/replay/replay.h"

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

struct external_state vk_external_state(const struct backend_device *d, const pawl_vulkan_state *state) {
    return (struct external_state){.layout = state->layout ? state->layout : VK_IMAGE_LAYOUT_GENERAL,
                                   .family = state->transfers ? state->queue_family : d->physical->family,
                                   .is_set = true};
}

static void move_texture(struct replay *r, struct backend_texture *t, struct external_state from,
                         struct external_state to) {
    if (!t->has_layout) from = (struct external_state){.layout = VK_IMAGE_LAYOUT_UNDEFINED, .family = to.family};
    t->has_layout = true;
    if (from.layout == to.layout && from.family == to.family) return;
    VkImageMemoryBarrier2 barrier = vk_transition(t, from.layout, to.layout);
    if (from.family != to.family) {
        barrier.srcQueueFamilyIndex = from.family;
        barrier.dstQueueFamilyIndex = to.family;
    }
    vk_change_layouts(r, &barrier, 1);
}

static void move_buffer(struct replay *r, const struct backend_buffer *b, struct external_state from,
                        struct external_state to) {
    if (from.family == to.family) return;
    const VkBufferMemoryBarrier2 barrier = {TYPE(BUFFER_MEMORY_BARRIER_2),
                                            .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                            .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
                                            .dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                            .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT,
                                            .srcQueueFamilyIndex = from.family,
                                            .dstQueueFamilyIndex = to.family,
                                            .buffer = b->handle,
                                            .offset = b->offset,
                                            .size = b->size};
    const VkDependencyInfo info = {TYPE(DEPENDENCY_INFO), .bufferMemoryBarrierCount = 1,
                                   .pBufferMemoryBarriers = &barrier};
    r->vk->CmdPipelineBarrier2(r->commands, &info);
    r->device->barriers++;
}

static void move_used(struct replay *r, const struct submission *submission, bool acquiring) {
    const struct external_state own = vk_external_state(r->device, &(pawl_vulkan_state){0});
    for (size_t i = 0; i < submission->pass_count; i++) {
        for (size_t j = 0; j < submission->passes[i].use_count; j++) {
            const struct use *use = &submission->passes[i].uses[j];
            if (!use->access) continue;
            struct external_state *external = use->is_texture ? &use->texture->external : &use->buffer->external;
            if (!external->is_set || external->is_acquired == acquiring) continue;
            const struct external_state from = acquiring ? *external : own, to = acquiring ? own : *external;
            if (use->is_texture) move_texture(r, use->texture, from, to);
            else move_buffer(r, use->buffer, from, to);
            external->is_acquired = acquiring;
        }
    }
}

static void apply_handovers(const struct backend_device *d, const struct submission *submission, bool starting) {
    for (const struct frame_extra *extra = submission->extras; extra; extra = extra->next) {
        const struct addition *a = extra->data;
        if (a->kind != ADD_HANDOVER) continue;
        struct external_state *external = a->texture ? &a->texture->external : &a->buffer->external;
        *external = vk_external_state(d, starting ? &a->before : &a->after);
        external->is_acquired = !starting;
        if (starting && a->texture && vk_is_wrapped(a->texture)) a->texture->has_layout = !a->before.undefined;
    }
}

void vk_acquire_shared(struct replay *r, const struct submission *submission) {
    vk_full_barrier(r);
    apply_handovers(r->device, submission, true);
    move_used(r, submission, true);
}

void vk_release_shared(struct replay *r, const struct submission *submission) {
    apply_handovers(r->device, submission, false);
    move_used(r, submission, false);
    vk_full_barrier(r);
}

/* ---- Semaphores ---- */

uint32_t vk_added_semaphores(const struct submission *submission, enum addition_kind kind, VkSemaphoreSubmitInfo *out) {
    uint32_t count = 0;
    for (const struct frame_extra *extra = submission->extras; extra; extra = extra->next) {
        const struct addition *a = extra->data;
        if (a->kind == kind) out[count++] = vk_semaphore(a->semaphore, a->value);
    }
    return count;
}
