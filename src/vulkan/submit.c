#include "vulkan/submit.h"

#include "util/clock.h"
#include "vulkan/device/backlog.h"
#include "vulkan/fast/pieces.h"
#include "vulkan/interop/share.h"
#include "vulkan/pass/compute.h"
#include "vulkan/pass/copy.h"
#include "vulkan/pass/render.h"
#include "vulkan/pipeline/layout.h"
#include "vulkan/present/swapchain.h"
#include "vulkan/replay/image_layout.h"
#include "vulkan/resource/buffer_pool.h"

#define SWEEP_INTERVAL_NS UINT64_C(1000000000)

/* In commands. A lighter submission takes about as long to replay as a thread does to wake. */
enum { LEAST_DEFERRED = 2048, PASS_WEIGHT = 16 };

/* The program's own commands may use any stage, and change any state that the replay keeps from one pass to the next.
 */
static void replay_raw(struct replay *r, const struct pass *pass) {
    vk_full_barrier(r);
    pass->raw->run(pass->raw, r->commands);
    vk_full_barrier(r);
    vk_forget_state(r);
    r->may_have_drawn_depth = true;
}

static void replay_pass(struct replay *r, const struct pass *pass) {
    const bool labelled = r->device->paths.names && pass->kind != PASS_MARKERS && pass->label && *pass->label;
    if (labelled) vk_replay_marker(r, &(struct cmd){.kind = CMD_PUSH_GROUP, .text = pass->label});
    vk_write_timestamp(r, pass->timestamp);
    vk_initialize_resources(r, pass->uses, pass->use_count);
    if (r->device->paths.optimal_layouts) vk_need_pass_layouts(r, pass);
    switch (pass->kind) {
    case PASS_MARKERS:
        for (size_t i = 0; i < pass->cmd_count; i++) vk_replay_marker(r, &pass->cmds[i]);
        break;
    case PASS_RENDER: vk_replay_render(r, pass); break;
    case PASS_COMPUTE: vk_replay_compute(r, pass); break;
    case PASS_COPY: (pass->raw ? replay_raw : vk_replay_copy)(r, pass); break;
    }
    if (r->result < 0) return; /* the command buffer may have ended */
    vk_write_timestamp(r, pass->end_timestamp);
    if (labelled) vk_replay_marker(r, &(struct cmd){.kind = CMD_POP_GROUP});
}

static VkResult record(struct replay *r, const struct submission *submission) {
    TRY(vk_begin_commands(r, submission));
    if (r->device->shares_resources) vk_acquire_shared(r, submission);
    for (size_t i = 0; i < submission->pass_count; i++) {
        replay_pass(r, &submission->passes[i]);
        TRY(r->result);
    }
    if (r->device->shares_resources) vk_release_shared(r, submission);
    if (submission->present_count) vk_record_presents(r, submission);
    vk_host_barrier(r);
    return r->vk->EndCommandBuffer(r->commands);
}

/* Signalling the timeline makes all writes available, and the next submit makes them visible. */
static void settle(struct backend_device *d) {
    d->completed = d->reached;
    for (const struct frame_context *context = d->contexts; context != d->contexts + d->context_count; context++)
        if (context->serial <= d->completed)
            d->barrier_state->settled = MAX(d->barrier_state->settled, context->last_step);
}

/* ---- Sweeping ---- */

static bool is_sweep_due(uint64_t *swept_at) {
    const uint64_t now = clock_ns();
    if (now - *swept_at < SWEEP_INTERVAL_NS) return false;
    *swept_at = now;
    return true;
}

static void sweep_replay(struct backend_device *d, bool all) {
    for (uint32_t i = 0; i < d->context_count; i++)
        if (d->contexts[i].serial <= d->completed) vk_context_sweep(d, &d->contexts[i], all);
    vk_sets_sweep(d, all ? d->completed : MIN(d->completed, d->swept_serial));
    d->swept_serial = d->serial;
}

static void sweep_pools(struct backend_device *d, bool all) {
    for (uint32_t i = 0; i < POOL_COUNT; i++) vk_buffer_pool_sweep(d, &d->buffer_pools[i], all);
    vk_disposal_resume(d);
}

void vk_sweep_all(struct backend_device *d) {
    vk_backlog_finish(d);
    settle(d);
    sweep_replay(d, true);
    sweep_pools(d, true);
}

/* ---- Submitting ---- */

static VkResult replay_submission(struct backend_device *d, const struct submission *submission) {
    enum { MOST = PAWL_MAX_FRAME_SURFACES + PAWL_MAX_FRAME_SEMAPHORES };
    VkSemaphoreSubmitInfo waits[1 + MOST], signals[1 + MOST];
    VkSubmitInfo2 semaphores = {TYPE(SUBMIT_INFO_2), .waitSemaphoreInfoCount = submission->present_count,
                                .pWaitSemaphoreInfos = waits, .signalSemaphoreInfoCount = 1 + submission->present_count,
                                .pSignalSemaphoreInfos = signals};
    signals[0] = vk_semaphore(d->timeline, submission->serial);
    vk_present_semaphores(submission, waits, signals + 1);
    semaphores.waitSemaphoreInfoCount += vk_added_semaphores(submission, ADD_WAIT, waits + submission->present_count);
    semaphores.signalSemaphoreInfoCount +=
        vk_added_semaphores(submission, ADD_SIGNAL, signals + 1 + submission->present_count);

    settle(d);
    struct frame_context *context = vk_context_take(d);
    context->serial = d->serial = submission->serial;
    struct replay r = {.device = d,
                       .vk = &d->vk,
                       .barrier_state = d->barrier_state,
                       .context = context,
                       .semaphores = &semaphores,
                       .waits = waits,
                       .most_binds = vk_binds_allowed(d)};
    const VkResult result = submission->pass_count ? record(&r, submission) : VK_SUCCESS;
    d->draw_calls += r.draw_calls;
    context->last_step = d->barrier_state->step - 1;
    TRY(result);
    TRY(vk_enqueue(&r, true));
    vk_present(d, submission);
    if (is_sweep_due(&d->swept_at)) sweep_replay(d, false);
    return VK_SUCCESS;
}

/* A light one goes by the backlog only to keep its place behind others. */
static bool is_deferred(struct backend_device *d, const struct submission *submission) {
    if (submission->extras || !vk_presents_on_any_thread(submission)) return false;
    size_t weight = d->paths.cuts_all_passes || !vk_backlog_wait(d, UINT64_MAX, 0) ? LEAST_DEFERRED : 0;
    for (const struct pass *pass = submission->passes; pass != submission->passes + submission->pass_count; pass++) {
        if (pass->raw) return false;
        if (weight < LEAST_DEFERRED) weight += PASS_WEIGHT + pass->use_count + vk_weigh(pass->cmds, pass->cmd_count);
    }
    return weight >= LEAST_DEFERRED && vk_backlog_start(d, replay_submission);
}

pawl_status vk_submit(struct backend_device *d, const struct submission *submission, struct failure *failure) {
    if (is_sweep_due(&d->pools_swept_at)) sweep_pools(d, false);
    d->submitted = submission->serial;
    vk_presents_take_images(submission);
    if (is_deferred(d, submission)) {
        vk_backlog_add(d, submission);
        return PAWL_PENDING;
    }
    vk_backlog_finish(d);
    VkResult result = d->backlog->failure;
    if (result >= 0) result = replay_submission(d, submission);
    return result < 0 ? vk_fail(failure, result, "submit a frame") : PAWL_OK;
}

/* ---- Waiting ---- */

/* What is left of the timeout, once the submission has reached the queue. 0 if it never will. */
static uint64_t await_replay(struct backend_device *d, uint64_t serial, uint64_t timeout) {
    const uint64_t deadline = deadline_after(timeout);
    return vk_backlog_wait(d, serial, deadline) && d->backlog->failure >= 0 ? time_left(deadline) : 0;
}

pawl_status vk_wait(struct backend_device *d, uint64_t serial, uint64_t timeout, uint64_t *completed,
                    struct failure *failure) {
    uint64_t reached = 0;
    VkResult result = vk_timeline_reach(d, d->timeline, serial, await_replay(d, serial, timeout), &reached);
    /* Some drivers release a lost device's waiters by raising its timelines to the top. */
    if (result >= 0 && reached > d->submitted) result = VK_ERROR_DEVICE_LOST;
    const VkResult replayed = d->backlog->failure;
    if (UNLIKELY(result < 0 || replayed < 0)) {
        vk_backlog_finish(d);
        vk_queue_drain(d); /* the core goes on to destroy what running work may use */
        return replayed < 0 ? vk_fail(failure, replayed, "submit a frame")
                            : vk_fail(failure, result, "wait for a frame");
    }
    reached = vk_backlog_released(d, reached);
    if (reached > d->reached) d->reached = reached;
    *completed = MAX(*completed, reached);
    return PAWL_OK;
}

void vk_sleep_until(struct backend_device *d, uint64_t serial, uint64_t timeout) {
    /* vk_wait follows, and reports a loss. */
    (void)vk_timeline_wait(d, d->timeline, serial, await_replay(d, serial, timeout));
}
