#include "vulkan/replay/context.h"

#include "util/lock.h"
#include "vulkan/replay/replay.h"

static void destroy_old(struct backend_device *d, struct frame_context *context) {
    for (struct backend_buffer *buffer; (buffer = context->old_buffers); vk_buffer_destroy(d, buffer))
        context->old_buffers = buffer->next;
    for (struct backend_texture *texture; (texture = context->old_textures); vk_texture_destroy(d, texture))
        context->old_textures = texture->next;
}

static void sweep_scratch(struct backend_device *d, struct scratch *scratch, bool all) {
    if (scratch->buffer && (all || scratch->idle)) {
        vk_buffer_destroy(d, scratch->buffer);
        scratch->buffer = NULL;
    }
    scratch->idle = true;
}

void vk_context_sweep(struct backend_device *d, struct frame_context *context, bool all) {
    destroy_old(d, context);
    sweep_scratch(d, &context->host_scratch, all);
    sweep_scratch(d, &context->device_scratch, all);
    for (size_t i = 0; context->pieces && i < MAX_PIECES; i++) vk_context_sweep(d, &context->pieces[i], all);
    if (!all) return;
    mem_free(d->heap, context->pieces);
    for (size_t i = 0; i < COUNT(context->queries); i++) d->vk.DestroyQueryPool(d->handle, context->queries[i], NULL);
    d->vk.DestroyCommandPool(d->handle, context->command_pool, NULL);
    vec_free(d->heap, &context->commands);
    *context = (struct frame_context){0};
}

static void rewind_context(struct backend_device *d, struct frame_context *context) {
    destroy_old(d, context);
    context->host_scratch.used = context->device_scratch.used = context->begun = 0;
    for (size_t i = 0; context->pieces && i < MAX_PIECES; i++) rewind_context(d, &context->pieces[i]);
}

/* The first free one, so that only as many are built as are ever in flight. */
struct frame_context *vk_context_take(struct backend_device *d) {
    struct frame_context *context = d->contexts;
    while (context->serial > d->completed) context++;
    rewind_context(d, context);
    return context;
}

static COLD VkResult grow(struct replay *r, struct scratch *scratch, uint64_t size) {
    const uint64_t limit = r->device->limits[PAWL_LIMIT_MAX_BUFFER_SIZE];
    if (size > limit) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    const uint64_t doubled = scratch->buffer ? MIN(2 * scratch->buffer->size, limit) : 256 * KIB;
    const struct buffer_info info = {.label = "pawl: scratch",
                                     .size = MAX(align_up(size, BUFFER_ALIGNMENT), doubled),
                                     .usage = PAWL_BUFFER_STORAGE | PAWL_BUFFER_INDIRECT,
                                     .memory = scratch == &r->context->host_scratch ? MEMORY_STREAM : MEMORY_DEVICE};
    struct backend_buffer *buffer;
    monitor_enter(r->device->growth);
    const VkResult result = vk_buffer_create_whole(r->device, &info, &buffer);
    monitor_leave(r->device->growth);
    TRY(result);
    if (scratch->buffer) {
        scratch->buffer->next = r->context->old_buffers;
        r->context->old_buffers = scratch->buffer;
    }
    *scratch = (struct scratch){.buffer = buffer};
    return VK_SUCCESS;
}

VkResult vk_scratch_find(struct replay *r, struct scratch *scratch, uint64_t size, struct buffer_range *room) {
    if (UNLIKELY(!scratch->buffer || !range_fits(scratch->used, size, scratch->buffer->size)))
        TRY(grow(r, scratch, size));
    scratch->idle = false;
    *room = (struct buffer_range){scratch->buffer, scratch->used, scratch->buffer->size - scratch->used};
    return VK_SUCCESS;
}

bool vk_scratch_on_device(struct replay *r, uint64_t size, struct buffer_range *range) {
    if (!vk_succeeds(r, vk_scratch_find(r, &r->context->device_scratch, size, range))) return false;
    vk_scratch_take(&r->context->device_scratch, size);
    range->size = size;
    return true;
}
