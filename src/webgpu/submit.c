#include "webgpu/submit.h"

#include "webgpu/buffer.h"
#include "webgpu/compute.h"
#include "webgpu/copy.h"
#include "webgpu/events.h"
#include "webgpu/markers.h"
#include "webgpu/parameters.h"
#include "webgpu/queue.h"
#include "webgpu/render.h"
#include "webgpu/scratch.h"
#include "webgpu/surface.h"
#include "webgpu/transfer.h"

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

static void replay_pass(struct replay *r, const struct pass *pass) {
    if (pass->kind == PASS_RENDER) {
        web_replay_render(r, pass);
        return;
    }
    if (pass->timestamp != NO_TIMESTAMP) web_write_timestamp(r, pass->timestamp);
    if (pass->kind == PASS_COMPUTE) web_replay_compute(r, pass);
    else if (pass->raw) pass->raw->run(pass->raw, r->encoder);
    else replay_copies(r, pass);
    if (pass->end_timestamp != NO_TIMESTAMP) web_write_timestamp(r, pass->end_timestamp);
}

/* A present must follow its frame, and so must whatever the program puts on the queue itself. */
static void send_submission(struct backend_device *d, const struct submission *submission, WGPUCommandBuffer commands) {
    if (!submission->present_count && !d->exposed && backlog_hold(d->backlog, commands)) return;
    backlog_flush(d->backlog);
    web_send_commands(d, commands);
    for (uint32_t i = 0; i < submission->present_count; i++) web_present(d, &submission->presents[i]);
    web_end_submission(d, submission->serial);
}

/* Whether the program has left all that it shares with the pass fit for use. */
static COLD bool check_exposed(struct backend_device *d, const struct pass *pass, struct failure *failure) {
    for (const struct use *use = pass->uses; use != pass->uses + pass->use_count; use++) {
        if (!use->access || !(use->is_texture ? use->texture->exposed : use->buffer->exposed)) continue;
        const char *fault = runtime_fault_of(d->handle, use);
        if (!fault) continue;
        (void)backend_fail(failure, PAWL_ERROR_LOST, "a frame used a %s that the program had %s through WebGPU",
                           use->is_texture ? "texture" : "buffer", fault);
        return false;
    }
    return true;
}

pawl_status web_submit(struct backend_device *d, const struct submission *submission, struct failure *failure) {
    if (web_is_lost(d)) return events_explain(d->sink, failure);
    for (size_t i = 0; UNLIKELY(d->exposed) && i < submission->pass_count; i++)
        if (!check_exposed(d, &submission->passes[i], failure)) return PAWL_ERROR_LOST;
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
