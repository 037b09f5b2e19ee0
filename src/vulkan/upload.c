#include "vulkan/upload.h"

#include "util/lock.h"
#include "vulkan/pass/transfer.h"
#include "vulkan/resource/buffer_pool.h"

/* A second submit and a wait across queues cost some tens of microseconds. The one thread of a confined device often
 * draws at once with what it has made, so there they must be small beside the copy. */
#define LEAST_CONFINED_BYTES (2 * MIB)

VkResult vk_uploads_create(struct backend_device *d, struct device_caps *caps) {
    caps->least_texture_upload = d->paths.forced ? 1 : d->is_shared ? LARGE_BYTES : LEAST_CONFINED_BYTES;
    /* A slot's VkBuffer stays with the main queue. */
    caps->least_buffer_upload = MAX(caps->least_texture_upload, d->paths.pools_buffers ? PAGE_BYTES + 1 : 1);
    struct uploads *u = d->uploads;
    const uint32_t family = d->physical->upload_family;
    u->monitor = monitor_create(d->heap);
    if (!u->monitor) return VK_ERROR_OUT_OF_HOST_MEMORY;
    d->vk.GetDeviceQueue(d->handle, family, family == d->physical->family ? 1 : 0, &u->queue);
    const VkCommandPoolCreateInfo pool = {TYPE(COMMAND_POOL_CREATE_INFO),
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                          .queueFamilyIndex = family};
    TRY(CREATE(CommandPool, d, &pool, &u->pool));
    return vk_timeline_create(d, &d->upload_timeline);
}

void vk_uploads_destroy(struct backend_device *d) {
    d->vk.DestroyCommandPool(d->handle, d->uploads->pool, NULL);
    d->vk.DestroySemaphore(d->handle, d->upload_timeline, NULL);
    monitor_destroy(d->heap, d->uploads->monitor);
}

/* ---- Recording ---- */

static void image_barrier(const struct backend_device *d, VkCommandBuffer commands, VkImageMemoryBarrier2 barrier) {
    const VkDependencyInfo info = {TYPE(DEPENDENCY_INFO), .imageMemoryBarrierCount = 1,
                                   .pImageMemoryBarriers = &barrier};
    d->vk.CmdPipelineBarrier2(commands, &info);
}

static void fill_texture(struct backend_device *d, VkCommandBuffer commands, const struct pass *pass) {
    const struct backend_texture *t = pass->uses[0].texture;
    const VkImageLayout layout = t->layout_in[ROLE_COPY_WRITE];
    image_barrier(d, commands, vk_first_layout(t, layout));
    for (const struct cmd *cmd = pass->cmds; cmd != pass->cmds + pass->cmd_count; cmd++) {
        const struct transfer *transfer = cmd->transfer;
        for (const struct placement *p = transfer->placements; p != transfer->placements + transfer->count; p++) {
            const VkBufferImageCopy region = vk_region_of(transfer, p, transfer->buffer->offset + p->offset);
            d->vk.CmdCopyBufferToImage(commands, transfer->buffer->handle, t->handle, layout, 1, &region);
        }
        d->uploads->copy_calls += transfer->count;
    }
    image_barrier(d, commands, vk_uploaded_image(d, t, RELEASE));
}

static void fill_buffer(struct backend_device *d, VkCommandBuffer commands, const struct span *span) {
    if (span->to->padding) {
        const VkMemoryBarrier2 barrier = {TYPE(MEMORY_BARRIER_2), .srcStageMask = VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT,
                                          .srcAccessMask = VK_ACCESS_2_TRANSFER_WRITE_BIT,
                                          .dstStageMask = VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT,
                                          .dstAccessMask = VK_ACCESS_2_TRANSFER_WRITE_BIT};
        const VkDependencyInfo info = {TYPE(DEPENDENCY_INFO), .memoryBarrierCount = 1, .pMemoryBarriers = &barrier};
        vk_zero_padding(d, commands, span->to);
        d->vk.CmdPipelineBarrier2(commands, &info);
    }
    const VkBufferCopy region = {span->from->offset + span->from_offset, 0, span->size};
    d->vk.CmdCopyBuffer(commands, span->from->handle, span->to->handle, 1, &region);
    d->uploads->copy_calls++;
    vk_hand_over_buffer(d, commands, span->to, RELEASE);
}

/* ---- The queue ---- */

static VkResult begin_commands(struct backend_device *d, uint64_t serial, VkCommandBuffer *commands) {
    VkCommandBuffer *slot = &d->uploads->commands[serial % MAX_RUNNING_UPLOADS];
    const VkCommandBufferAllocateInfo allocate = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = d->uploads->pool,
                                                  .commandBufferCount = 1};
    if (serial > MAX_RUNNING_UPLOADS)
        TRY(vk_timeline_wait(d, d->upload_timeline, serial - MAX_RUNNING_UPLOADS, UINT64_MAX));
    if (!*slot) TRY(d->vk.AllocateCommandBuffers(d->handle, &allocate, slot));
    else TRY(d->vk.ResetCommandBuffer(*slot, 0)); /* a failure may have left it open */
    const VkCommandBufferBeginInfo begin = {TYPE(COMMAND_BUFFER_BEGIN_INFO),
                                            .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    *commands = *slot;
    return d->vk.BeginCommandBuffer(*slot, &begin);
}

static VkResult send(struct backend_device *d, const struct pass *pass, uint64_t serial) {
    VkCommandBufferSubmitInfo commands = {TYPE(COMMAND_BUFFER_SUBMIT_INFO)};
    TRY(begin_commands(d, serial, &commands.commandBuffer));
    if (pass->uses[0].is_texture) fill_texture(d, commands.commandBuffer, pass);
    else fill_buffer(d, commands.commandBuffer, pass->cmds[0].spans.items);
    TRY(d->vk.EndCommandBuffer(commands.commandBuffer));
    const VkSemaphoreSubmitInfo signal = vk_semaphore(d->upload_timeline, serial);
    const VkSubmitInfo2 info = {TYPE(SUBMIT_INFO_2), .commandBufferInfoCount = 1, .pCommandBufferInfos = &commands,
                                .signalSemaphoreInfoCount = 1, .pSignalSemaphoreInfos = &signal};
    return d->vk.QueueSubmit2(d->uploads->queue, 1, &info, VK_NULL_HANDLE);
}

pawl_status vk_upload(struct backend_device *d, const struct pass *pass, uint64_t *serial, struct failure *failure) {
    struct uploads *u = d->uploads;
    monitor_enter(u->monitor);
    *serial = ++u->serial;
    const VkResult result = send(d, pass, *serial);
    if (result < 0) u->serial--;
    monitor_leave(u->monitor);
    if (result < 0) return vk_fail(failure, result, "upload first contents");
    if (pass->uses[0].is_texture) pass->uses[0].texture->upload = *serial;
    else pass->uses[0].buffer->upload = *serial;
    return PAWL_OK;
}

pawl_status vk_upload_wait(struct backend_device *d, uint64_t serial, uint64_t timeout, uint64_t *completed,
                           struct failure *failure) {
    struct uploads *u = d->uploads;
    uint64_t reached = 0;
    VkResult result = vk_timeline_reach(d, d->upload_timeline, serial, timeout, &reached);
    if (result >= 0 && reached > u->serial) result = VK_ERROR_DEVICE_LOST; /* as in vk_wait */
    if (UNLIKELY(result < 0)) {
        monitor_enter(u->monitor);
        (void)d->vk.QueueWaitIdle(u->queue);
        monitor_leave(u->monitor);
        return vk_fail(failure, result, "wait for an upload");
    }
    *completed = MAX(*completed, reached);
    return PAWL_OK;
}
