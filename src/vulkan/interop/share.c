#include "vulkan/interop/share.h"

#include "vulkan/device/backlog.h"
#include "vulkan/replay/image_layout.h"

void vk_start_sharing(struct backend_device *d) {
    vk_backlog_close(d);
    d->shares_resources = true;
}

/* Within a submission, a wrapped image stays in the general layout. */
static uint8_t layout_once_acquired(const pawl_vulkan_state *state) {
    return state->undefined ? VK_IMAGE_LAYOUT_UNDEFINED : VK_IMAGE_LAYOUT_GENERAL;
}

static struct external_state external_state_of(const struct backend_device *d, const pawl_vulkan_state *state) {
    return (struct external_state){.layout = state->layout ? state->layout : VK_IMAGE_LAYOUT_GENERAL,
                                   .family = state->transfers ? state->queue_family : d->physical->family,
                                   .is_set = true};
}

/* ---- Wrapping ---- */

/* The most that the shaders of the fast paths assume of a buffer's address. */
enum { ADDRESS_ALIGNMENT = 16 };

static bool can_be_viewed_as(const VkImageCreateInfo *info, VkFormat format) {
    if (!(info->flags & VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT)) return false;
    VkBaseInStructure link;
    for (const void *next = info->pNext; next; next = link.pNext) {
        memcpy(&link, next, sizeof link);
        if (link.sType != VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO) continue;
        const VkImageFormatListCreateInfo *list = next;
        for (uint32_t i = 0; i < list->viewFormatCount; i++)
            if (list->pViewFormats[i] == format) return true;
        return !list->viewFormatCount;
    }
    return true;
}

pawl_status vk_wrap_texture(struct backend_device *d, const pawl_texture_desc *desc, const void *foreign,
                            struct backend_texture **texture, struct failure *failure) {
    const pawl_vulkan_texture_desc *given = foreign;
    struct backend_texture *t = vk_texture_begin(d, desc);
    if (!t) return vk_fail(failure, VK_ERROR_OUT_OF_HOST_MEMORY, "wrap an image");
    t->handle = given->image;
    t->borrowed = true;
    t->lacks_twin = !can_be_viewed_as(&given->info, d->formats[formats[desc->format].twin]);
    t->layout = layout_once_acquired(&given->state);
    t->external = external_state_of(d, &given->state);
    vk_start_sharing(d);
    *texture = t;
    return PAWL_OK;
}

pawl_status vk_wrap_buffer(struct backend_device *d, const struct buffer_info *info, const void *foreign,
                           struct backend_buffer **buffer, struct failure *failure) {
    const pawl_vulkan_buffer_desc *given = foreign;
    struct backend_buffer *b = mem_alloc(d->heap, 1, sizeof *b);
    if (!b) return vk_fail(failure, VK_ERROR_OUT_OF_HOST_MEMORY, "wrap a buffer");
    *b = (struct backend_buffer){.handle = given->buffer,
                                 .id = ++d->last_id,
                                 .size = info->size,
                                 .borrowed = true,
                                 .external = external_state_of(d, &given->state)};
    if (d->paths.addresses && given->info.usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) {
        const VkDeviceAddress address = vk_address_of(d, b->handle);
        b->address = address % ADDRESS_ALIGNMENT ? 0 : address;
    }
    vk_start_sharing(d);
    *buffer = b;
    return PAWL_OK;
}

/* ---- Layouts and queue families ---- */

static void move_texture(struct replay *r, struct backend_texture *t, struct external_state from,
                         struct external_state to) {
    if (t->layout == VK_IMAGE_LAYOUT_UNDEFINED)
        from = (struct external_state){.layout = VK_IMAGE_LAYOUT_UNDEFINED, .family = to.family};
    t->layout = VK_IMAGE_LAYOUT_GENERAL;
    if (from.layout == to.layout && from.family == to.family) return;
    VkImageMemoryBarrier2 barrier = vk_transition(t, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_GENERAL);
    barrier.oldLayout = from.layout; /* with the general layout's scope, since the program may do anything in its own */
    barrier.newLayout = to.layout;
    if (from.family != to.family) {
        barrier.srcQueueFamilyIndex = from.family;
        barrier.dstQueueFamilyIndex = to.family;
    }
    vk_add_transition(r, barrier);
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
    const struct external_state own = external_state_of(r->device, &(pawl_vulkan_state){0});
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
    vk_barrier(r);
}

static void make_exported_general(struct replay *r, const struct submission *submission) {
    for (const struct pass *pass = submission->passes; pass != submission->passes + submission->pass_count; pass++) {
        for (size_t i = 0; i < pass->use_count; i++) {
            const struct use *use = &pass->uses[i];
            if (use->is_texture && use->access && use->texture->is_exported)
                vk_need_layout(r, use->texture, vk_whole(use->texture), VK_IMAGE_LAYOUT_GENERAL);
        }
    }
    vk_barrier(r);
}

static void apply_handovers(const struct backend_device *d, const struct submission *submission, bool starting) {
    for (const struct frame_extra *extra = submission->extras; extra; extra = extra->next) {
        const struct addition *a = extra->data;
        if (a->kind != ADD_HANDOVER) continue;
        struct external_state *external = a->texture ? &a->texture->external : &a->buffer->external;
        *external = external_state_of(d, starting ? &a->before : &a->after);
        external->is_acquired = !starting;
        if (starting && a->texture && vk_is_wrapped(a->texture)) a->texture->layout = layout_once_acquired(&a->before);
    }
}

void vk_acquire_shared(struct replay *r, const struct submission *submission) {
    vk_full_barrier(r);
    apply_handovers(r->device, submission, true);
    move_used(r, submission, true);
}

void vk_release_shared(struct replay *r, const struct submission *submission) {
    if (r->device->paths.optimal_layouts) make_exported_general(r, submission);
    apply_handovers(r->device, submission, false);
    move_used(r, submission, false);
    vk_full_barrier(r);
}

/* ---- Semaphores ---- */

uint32_t vk_added_semaphores(const struct submission *submission, enum addition_kind kind, VkSemaphoreSubmitInfo *out) {
    uint32_t count = 0;
    for (const struct frame_extra *extra = submission->extras; extra; extra = extra->next) {
        const struct addition *a = extra->data;
        if (a->kind != kind || (a->signalled && a->value <= *a->signalled)) continue;
        if (a->signalled) *a->signalled = a->value;
        out[count++] = vk_semaphore(a->semaphore, a->value);
    }
    return count;
}
