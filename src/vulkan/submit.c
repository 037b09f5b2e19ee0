/* Submitting and waiting. Submission n raises the timeline to n. */
#include "util/clock.h"
#include "vulkan/surface.h"

#define SWEEP_INTERVAL_NS UINT64_C(1000000000)

static void end_old(struct backend_device *d, struct flight *flight) {
    for (struct backend_buffer *buffer; (buffer = flight->old_buffers); vk_buffer_destroy(d, buffer))
        flight->old_buffers = buffer->next;
    for (struct backend_texture *texture; (texture = flight->old_textures); vk_texture_destroy(d, texture))
        flight->old_textures = texture->next;
}

void vk_flight_sweep(struct backend_device *d, struct flight *flight, bool all) {
    end_old(d, flight);
    vk_scratch_sweep(d, &flight->written, all);
    vk_scratch_sweep(d, &flight->worked, all);
    if (!all) return;
    for (size_t i = 0; i < COUNT(flight->queries); i++) vkDestroyQueryPool(d->handle, flight->queries[i], NULL);
    vkDestroyCommandPool(d->handle, flight->pool, NULL);
    vec_free(d->heap, &flight->commands);
    *flight = (struct flight){0};
}

/* The first free one, so that only as many are built as are ever in flight. */
static struct flight *take_flight(struct backend_device *d) {
    struct flight *flight = d->flights;
    while (flight->serial > d->completed) flight++;
    end_old(d, flight);
    flight->written.used = flight->worked.used = flight->begun = 0;
    return flight;
}

static VkResult ready_pool(struct backend_device *d, struct flight *flight) {
    if (flight->pool) return d->vk.ResetCommandPool(d->handle, flight->pool, 0);
    const VkCommandPoolCreateInfo info = {TYPE(COMMAND_POOL_CREATE_INFO), .queueFamilyIndex = d->physical->family};
    return CREATE(CommandPool, d, &info, &flight->pool);
}

static VkResult add_commands(struct backend_device *d, struct flight *flight) {
    if (!vec_reserve(d->heap, &flight->commands, 1)) return VK_ERROR_OUT_OF_HOST_MEMORY;
    const VkCommandBufferAllocateInfo info = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = flight->pool,
                                              .commandBufferCount = 1};
    VkCommandBufferSubmitInfo added = {TYPE(COMMAND_BUFFER_SUBMIT_INFO)};
    TRY(vkAllocateCommandBuffers(d->handle, &info, &added.commandBuffer));
    flight->commands.items[flight->commands.count++] = added;
    return VK_SUCCESS;
}

VkResult vk_next_commands(struct replay *r) {
    struct flight *flight = r->flight;
    if (flight->begun == flight->commands.count) TRY(add_commands(r->device, flight));
    if (r->commands) TRY(r->vk->EndCommandBuffer(r->commands));
    r->commands = flight->commands.items[flight->begun++].commandBuffer;
    r->may_have_drawn_depth = false;
    r->binds = 0;
    vk_forget_state(r);
    const VkCommandBufferBeginInfo begin = {TYPE(COMMAND_BUFFER_BEGIN_INFO),
                                            .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    return r->vk->BeginCommandBuffer(r->commands, &begin);
}

static VkResult reset_queries(struct replay *r, enum query_kind kind, uint32_t count) {
    VkQueryPool *pool = &r->flight->queries[kind];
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

void vk_replay_marker(struct replay *r, const struct cmd *cmd) {
    if (!r->device->paths.names) return;
    if (cmd->kind == CMD_POP_GROUP) {
        r->vk->CmdEndDebugUtilsLabelEXT(r->commands);
        return;
    }
    const VkDebugUtilsLabelEXT label = {TYPE(DEBUG_UTILS_LABEL_EXT), .pLabelName = cmd->text};
    if (cmd->kind == CMD_MARK) r->vk->CmdInsertDebugUtilsLabelEXT(r->commands, &label);
    else r->vk->CmdBeginDebugUtilsLabelEXT(r->commands, &label);
}

static void write_timestamp(struct replay *r, int32_t query) {
    if (query == NO_TIMESTAMP) return;
    r->vk->CmdWriteTimestamp2(r->commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, r->flight->queries[QUERY_TIMESTAMP],
                              (uint32_t)query);
}

static void replay_pass(struct replay *r, const struct pass *pass) {
    const bool labelled = r->device->paths.names && pass->kind != PASS_MARKERS && pass->label && *pass->label;
    if (labelled) vk_replay_marker(r, &(struct cmd){.kind = CMD_PUSH_GROUP, .text = pass->label});
    write_timestamp(r, pass->timestamp);
    vk_prepare(r, pass->uses, pass->use_count);
    switch (pass->kind) {
    case PASS_MARKERS:
        for (size_t i = 0; i < pass->cmd_count; i++) vk_replay_marker(r, &pass->cmds[i]);
        break;
    case PASS_RENDER: vk_replay_render(r, pass); break;
    case PASS_COMPUTE: vk_replay_compute(r, pass); break;
    case PASS_COPY: (pass->raw ? vk_replay_raw : vk_replay_copy)(r, pass); break;
    }
    if (r->result < 0) return; /* the command buffer may have ended */
    write_timestamp(r, pass->end_timestamp);
    if (labelled) vk_replay_marker(r, &(struct cmd){.kind = CMD_POP_GROUP});
}

static VkResult record(struct replay *r) {
    const struct submission *submission = r->submission;
    TRY(ready_pool(r->device, r->flight));
    TRY(vk_next_commands(r));
    for (enum query_kind kind = QUERY_TIMESTAMP; kind <= QUERY_OCCLUSION; kind++)
        if (submission->query_counts[kind]) TRY(reset_queries(r, kind, submission->query_counts[kind]));
    if (r->device->shares_resources) vk_take_shared(r, submission);
    for (size_t i = 0; i < submission->pass_count; i++) {
        replay_pass(r, &submission->passes[i]);
        TRY(r->result);
    }
    if (r->device->shares_resources) vk_return_shared(r, submission);
    if (submission->present_count) vk_record_presents(r, submission);
    vk_order_host(r);
    return r->vk->EndCommandBuffer(r->commands);
}

/* The first part of a submission has its waits, and the last its signals. */
static VkResult enqueue(struct replay *r, bool is_last) {
    enum { MOST = PAWL_MAX_FRAME_SURFACES + PAWL_MAX_FRAME_SEMAPHORES };
    struct backend_device *d = r->device;
    const struct submission *submission = r->submission;
    VkSemaphoreSubmitInfo waits[MOST], signals[1 + MOST];
    uint32_t wait_count = submission->present_count, signal_count = 1 + submission->present_count;
    vk_present_semaphores(submission, waits, signals + 1);
    wait_count += vk_added_semaphores(submission, ADD_WAIT, waits + wait_count);
    signal_count += vk_added_semaphores(submission, ADD_SIGNAL, signals + signal_count);
    signals[0] = (VkSemaphoreSubmitInfo){TYPE(SEMAPHORE_SUBMIT_INFO), .semaphore = d->timeline, .value = d->serial,
                                         .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    const uint32_t count = r->flight->begun - !is_last - r->enqueued;
    const VkSubmitInfo2 info = {TYPE(SUBMIT_INFO_2),
                                .commandBufferInfoCount = count,
                                .pCommandBufferInfos = count ? r->flight->commands.items + r->enqueued : NULL,
                                .waitSemaphoreInfoCount = r->enqueued ? 0 : wait_count,
                                .pWaitSemaphoreInfos = waits,
                                .signalSemaphoreInfoCount = is_last ? signal_count : 0,
                                .pSignalSemaphoreInfos = signals};
    TRY(vk_queue_submit(d, &info));
    r->enqueued += count;
    if (is_last) d->enqueued = d->serial;
    return VK_SUCCESS;
}

VkResult vk_enqueue_ended(struct replay *r) { return enqueue(r, false); }

pawl_status vk_submit(struct backend_device *d, const struct submission *submission, struct failure *failure) {
    struct flight *flight = take_flight(d);
    flight->serial = d->serial = submission->serial;
    struct replay r = {
        .device = d, .vk = &d->vk, .flight = flight, .submission = submission, .most_binds = vk_binds_allowed(d)};
    VkResult result = submission->pass_count ? record(&r) : VK_SUCCESS;
    flight->last_step = d->ordering.step - 1;
    if (result >= 0) result = enqueue(&r, true);
    if (result < 0) return vk_fail(failure, result, "submit a frame");
    vk_present(d, submission);
    if (clock_ns() - d->swept_at > SWEEP_INTERVAL_NS) vk_sweep(d, false);
    return PAWL_OK;
}

/* Signalling the timeline makes all writes available, and the next submit makes them visible. */
static void settle(struct backend_device *d, uint64_t completed) {
    d->completed = completed;
    for (const struct flight *flight = d->flights; flight != d->flights + d->flight_count; flight++)
        if (flight->serial <= completed) d->ordering.settled = MAX(d->ordering.settled, flight->last_step);
}

pawl_status vk_wait(struct backend_device *d, uint64_t serial, uint64_t timeout, uint64_t *completed,
                    struct failure *failure) {
    VkResult result = VK_SUCCESS;
    if (timeout) {
        const VkSemaphoreWaitInfo info = {TYPE(SEMAPHORE_WAIT_INFO), .semaphoreCount = 1, .pSemaphores = &d->timeline,
                                          .pValues = &serial};
        result = d->vk.WaitSemaphores(d->handle, &info, timeout);
    }
    uint64_t reached = 0;
    if (result >= 0) result = d->vk.GetSemaphoreCounterValue(d->handle, d->timeline, &reached);
    /* Some drivers release a lost device's waiters by raising its timelines to the top. */
    if (result >= 0 && reached > d->serial) result = VK_ERROR_DEVICE_LOST;
    if (UNLIKELY(result < 0)) {
        vk_queue_drain(d); /* the core goes on to destroy what running work may use */
        return vk_fail(failure, result, "wait for a frame");
    }
    if (reached > d->completed) settle(d, reached);
    *completed = MAX(*completed, reached);
    return PAWL_OK;
}
