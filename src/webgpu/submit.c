/* Submitting, and following submissions to their end. */
#include "util/clock.h"
#include "webgpu/replay.h"

static void replay_copies(struct replay *r, const struct pass *pass) {
    for (const struct use *use = pass->uses; use != pass->uses + pass->use_count; use++) {
        if (use->is_texture || !use->access) continue;
        web_keep_written(r, use->buffer, !use->overwrites);
        web_buffer_unmap(r->d, use->buffer);
    }
    for (const struct cmd *cmd = pass->cmds; cmd != pass->cmds + pass->cmd_count; cmd++) {
        switch (cmd->kind) {
        case CMD_COPY_SPANS:
            for (size_t i = 0; i < cmd->spans.count; i++) web_copy_span(r, &cmd->spans.items[i]);
            break;
        case CMD_COPY_TO_TEXTURE: web_transfer(r, cmd->transfer, true); break;
        case CMD_COPY_TO_BUFFER: web_transfer(r, cmd->transfer, false); break;
        case CMD_COPY_TEXTURE: web_copy_texture(r, cmd->pair); break;
        case CMD_RESOLVE_QUERIES: web_resolve_queries(r, (enum query_kind)cmd->index, cmd->range); break;
        default: web_replay_marker(r, cmd); break;
        }
    }
}

/* WebGPU writes timestamps only at the ends of a render or compute pass, so this makes an empty one. */
static void write_timestamp(struct replay *r, int32_t query) {
    const WGPUComputePassTimestampWrites writes = {web_queries(r->d, QUERY_TIMESTAMP), (uint32_t)query,
                                                   WGPU_QUERY_SET_INDEX_UNDEFINED};
    WGPUComputePassEncoder pass =
        wgpuCommandEncoderBeginComputePass(r->encoder, &(WGPUComputePassDescriptor){.timestampWrites = &writes});
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
}

static void replay_pass(struct replay *r, const struct pass *pass) {
    if (pass->kind == PASS_RENDER) {
        web_replay_render(r, pass);
        return;
    }
    if (pass->timestamp != NO_TIMESTAMP) write_timestamp(r, pass->timestamp);
    if (pass->kind == PASS_COMPUTE) web_replay_compute(r, pass);
    else if (pass->raw) pass->raw->run(pass->raw, r->encoder);
    else replay_copies(r, pass);
    if (pass->end_timestamp != NO_TIMESTAMP) write_timestamp(r, pass->end_timestamp);
}

WGPUCommandEncoder web_begin(struct backend_device *d) {
    host_watch(d->handle);
    return wgpuDeviceCreateCommandEncoder(d->handle, NULL);
}

pawl_status web_finish(struct backend_device *d, WGPUCommandEncoder encoder, pawl_status so_far,
                       WGPUCommandBuffer *commands, struct failure *failure) {
    *commands = wgpuCommandEncoderFinish(encoder, NULL);
    wgpuCommandEncoderRelease(encoder);
    /* wgpu-native ends the process if it is given commands that had an error. */
    struct failure later;
    const pawl_status checked = web_check(d, so_far == PAWL_OK ? failure : &later);
    const pawl_status status = so_far == PAWL_OK ? checked : so_far;
    if (status != PAWL_OK) wgpuCommandBufferRelease(*commands);
    return status;
}

void web_send_commands(struct backend_device *d, WGPUCommandBuffer commands) {
    d->host_serial = host_submit(d->queue, commands);
    wgpuCommandBufferRelease(commands);
}

void web_follow(struct backend_device *d, uint64_t serial) {
    d->host_serials[serial % COUNT(d->host_serials)] = d->host_serial;
    wgpuQueueOnSubmittedWorkDone(d->queue, mailbox_on_work_done(d->mailbox));
}

/* A present must follow its frame, and so must whatever the program puts on the queue itself. */
static void send_submission(struct backend_device *d, const struct submission *submission, WGPUCommandBuffer commands) {
    if (!submission->present_count && !d->exposed && backlog_hold(d->backlog, commands)) return;
    backlog_flush(d->backlog);
    web_send_commands(d, commands);
    for (uint32_t i = 0; i < submission->present_count; i++) web_present(d, &submission->presents[i]);
    web_follow(d, submission->serial);
}

/* Whether the program has left all that it shares with the pass fit for use. */
static COLD bool vet_exposed(struct backend_device *d, const struct pass *pass, struct failure *failure) {
    for (const struct use *use = pass->uses; use != pass->uses + pass->use_count; use++) {
        if (!use->access || !(use->is_texture ? use->texture->exposed : use->buffer->exposed)) continue;
        const char *fault = host_fault_of(d->handle, use);
        if (!fault) continue;
        (void)backend_fail(failure, PAWL_ERROR_LOST, "a frame used a %s that the program had %s through WebGPU",
                           use->is_texture ? "texture" : "buffer", fault);
        return false;
    }
    return true;
}

pawl_status web_submit(struct backend_device *d, const struct submission *submission, struct failure *failure) {
    if (web_is_lost(d)) return mailbox_explain(d->mailbox, failure);
    for (size_t i = 0; UNLIKELY(d->exposed) && i < submission->pass_count; i++)
        if (!vet_exposed(d, &submission->passes[i], failure)) return PAWL_ERROR_LOST;
    struct replay r = {.d = d, .submission = submission, .encoder = web_begin(d), .failure = failure};
    for (size_t i = 0; i < submission->pass_count && r.status == PAWL_OK; i++) replay_pass(&r, &submission->passes[i]);
    web_parameters_send(&r);
    WGPUCommandBuffer commands;
    const pawl_status status = web_finish(d, r.encoder, r.status, &commands, failure);
    if (status != PAWL_OK) {
        /* What it unmapped comes back with the submissions before it. */
        for (struct backend_buffer *b = d->unmapped; b; b = b->next_unmapped)
            b->last_use = MIN(b->last_use, d->submitted);
        return status;
    }
    send_submission(d, submission, commands);
    d->submitted = submission->serial;
    groups_age(d);
    return PAWL_OK;
}

/* A submission is complete once its work is done and its buffers are mapped again. To ask for the maps any sooner would
 * be wrong: wgpu would grant one while a later submission still uses the buffer. False after a loss. */
static bool take_news(struct backend_device *d) {
    struct news news = mailbox_read(d->mailbox);
    if (!news.lost && d->mapping == d->completed && news.submissions > d->mapping) {
        d->mapping = news.submissions;
        web_buffers_remap(d, d->mapping);
        if (news.maps != d->maps && !mailbox_read(d->mailbox).lost) host_poll(d->handle);
        news = mailbox_read(d->mailbox);
    }
    if (!news.lost && news.maps == d->maps) d->completed = d->mapping;
    return !news.lost;
}

/* This may end before the timeout has passed. False after a loss. */
static bool wait_once(struct backend_device *d, uint64_t serial, uint64_t timeout) {
    backlog_pause(d->backlog);
    backlog_advance(d->backlog, timeout == PAWL_FOREVER ? serial : 0);
    /* A poll frees the mapped ranges of a device that is destroyed, so that must be known first. */
    bool alive = !web_is_lost(d) && (d->completed >= serial || take_news(d));
    if (alive && d->completed < serial) {
        if (timeout == PAWL_NOW) host_poll(d->handle);
        else host_await(d->handle, d->host_serials[serial % COUNT(d->host_serials)], timeout);
        alive = take_news(d);
    } else if (alive && d->exposed) {
        host_poll(d->handle); /* or the probes would pile up */
    }
    backlog_advance(d->backlog, 0);
    backlog_resume(d->backlog);
    return alive;
}

pawl_status web_wait(struct backend_device *d, uint64_t serial, uint64_t timeout, uint64_t *completed,
                     struct failure *failure) {
    const bool is_timed = timeout != PAWL_NOW && timeout != PAWL_FOREVER;
    const uint64_t start = is_timed ? clock_ns() : 0;
    uint64_t waited = 0;
    bool alive = true;
    do {
        alive = wait_once(d, serial, timeout - waited);
        if (is_timed) waited = clock_ns() - start;
    } while (alive && d->completed < serial && waited < timeout);
    *completed = MAX(*completed, d->completed);
    return alive ? PAWL_OK : mailbox_explain(d->mailbox, failure);
}
