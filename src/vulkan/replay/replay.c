#include "vulkan/replay/replay.h"

#include "vulkan/pipeline/layout.h"

static VkResult ready_pool(struct backend_device *d, struct frame_context *context) {
    if (context->command_pool) return d->vk.ResetCommandPool(d->handle, context->command_pool, 0);
    const VkCommandPoolCreateInfo info = {TYPE(COMMAND_POOL_CREATE_INFO), .queueFamilyIndex = d->physical->family};
    return CREATE(CommandPool, d, &info, &context->command_pool);
}

static VkResult add_commands(struct backend_device *d, struct frame_context *context, VkCommandBufferLevel level) {
    if (!vec_reserve(d->heap, &context->commands, 1)) return VK_ERROR_OUT_OF_HOST_MEMORY;
    const VkCommandBufferAllocateInfo info = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = context->command_pool,
                                              .level = level, .commandBufferCount = 1};
    VkCommandBufferSubmitInfo added = {TYPE(COMMAND_BUFFER_SUBMIT_INFO)};
    TRY(d->vk.AllocateCommandBuffers(d->handle, &info, &added.commandBuffer));
    context->commands.items[context->commands.count++] = added;
    return VK_SUCCESS;
}

VkResult vk_next_commands(struct replay *r) {
    struct frame_context *context = r->context;
    const VkCommandBufferLevel level =
        r->inheritance ? VK_COMMAND_BUFFER_LEVEL_SECONDARY : VK_COMMAND_BUFFER_LEVEL_PRIMARY;
    if (!context->begun) TRY(ready_pool(r->device, context));
    if (context->begun == context->commands.count) TRY(add_commands(r->device, context, level));
    if (r->commands) TRY(r->vk->EndCommandBuffer(r->commands));
    r->commands = context->commands.items[context->begun++].commandBuffer;
    r->may_have_drawn_depth = false;
    r->binds = 0;
    vk_forget_state(r);
    VkCommandBufferBeginInfo begin = {TYPE(COMMAND_BUFFER_BEGIN_INFO),
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
                                      .pInheritanceInfo = r->inheritance};
    if (r->inheritance) begin.flags |= VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT;
    return r->vk->BeginCommandBuffer(r->commands, &begin);
}

static VkResult reset_queries(struct replay *r, enum query_kind kind, uint32_t count) {
    VkQueryPool *pool = &r->context->queries[kind];
    if (!*pool) {
        const bool timestamps = kind == QUERY_TIMESTAMP;
        const VkQueryPoolCreateInfo info = {TYPE(QUERY_POOL_CREATE_INFO),
                                            .queryType = timestamps ? VK_QUERY_TYPE_TIMESTAMP : VK_QUERY_TYPE_OCCLUSION,
                                            .queryCount = timestamps ? 2 * PAWL_MAX_QUERIES : PAWL_MAX_QUERIES};
        TRY(CREATE(QueryPool, r->device, &info, pool));
    }
    r->vk->CmdResetQueryPool(r->commands, *pool, 0, count);
    return VK_SUCCESS;
}

VkResult vk_begin_commands(struct replay *r, const struct submission *submission) {
    TRY(vk_next_commands(r));
    for (enum query_kind kind = QUERY_TIMESTAMP; kind <= QUERY_OCCLUSION; kind++)
        if (submission->query_counts[kind]) TRY(reset_queries(r, kind, submission->query_counts[kind]));
    return VK_SUCCESS;
}

/* The first batch of a submission has its waits, and the last its signals. Any may come upon an upload. */
VkResult vk_enqueue(struct replay *r, bool is_last) {
    VkSubmitInfo2 info = *r->semaphores;
    if (r->enqueued) info.waitSemaphoreInfoCount = 0;
    if (r->upload) r->waits[info.waitSemaphoreInfoCount++] = vk_semaphore(r->device->upload_timeline, r->upload);
    if (!is_last) info.signalSemaphoreInfoCount = 0;
    info.commandBufferInfoCount = r->context->begun - !is_last - r->enqueued;
    if (info.commandBufferInfoCount) info.pCommandBufferInfos = r->context->commands.items + r->enqueued;
    TRY(vk_queue_submit(r->device, &info));
    r->enqueued += info.commandBufferInfoCount;
    if (is_last) r->device->enqueued = r->device->serial;
    return VK_SUCCESS;
}

void vk_write_timestamp(struct replay *r, int32_t query) {
    if (query == NO_TIMESTAMP) return;
    r->vk->CmdWriteTimestamp2(r->commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, r->context->queries[QUERY_TIMESTAMP],
                              (uint32_t)query);
}

void vk_replay_marker(struct replay *r, const struct cmd *cmd) {
    if (cmd->kind == CMD_TIMESTAMP) vk_write_timestamp(r, (int32_t)cmd->index);
    if (cmd->kind == CMD_TIMESTAMP || !r->device->paths.names) return;
    if (cmd->kind == CMD_POP_GROUP) {
        r->vk->CmdEndDebugUtilsLabelEXT(r->commands);
        return;
    }
    const VkDebugUtilsLabelEXT label = {TYPE(DEBUG_UTILS_LABEL_EXT), .pLabelName = cmd->text};
    if (cmd->kind == CMD_MARK) r->vk->CmdInsertDebugUtilsLabelEXT(r->commands, &label);
    else r->vk->CmdBeginDebugUtilsLabelEXT(r->commands, &label);
}

static bool has_too_many_sets(const struct backend_device *d) { return d->descriptor_sets > MAX_MAPPED_SETS; }

uint64_t vk_binds_allowed(const struct backend_device *d) {
    if (!d->paths.maps_sets) return UINT64_MAX;
    return has_too_many_sets(d) ? 0 : BINDS_PER_COMMAND_BUFFER;
}

static VkResult split(struct replay *r, bool waits) {
    struct backend_device *d = r->device;
    TRY(vk_next_commands(r));
    r->uniforms = VK_NULL_HANDLE;
    r->most_binds = BINDS_PER_COMMAND_BUFFER;
    if (has_too_many_sets(d)) vk_sets_sweep(d, d->completed);
    if (!waits && !has_too_many_sets(d)) return VK_SUCCESS;
    TRY(vk_enqueue(r, false));
    TRY(vk_queue_drain(d));
    if (has_too_many_sets(d)) vk_sets_sweep(d, d->serial);
    return VK_SUCCESS;
}

bool vk_split(struct replay *r, bool waits) { return r->result >= 0 && vk_succeeds(r, split(r, waits)); }
