#include "webgpu/compute.h"

#include "webgpu/bind.h"
#include "webgpu/copy.h"
#include "webgpu/formats.h"
#include "webgpu/markers.h"
#include "webgpu/split.h"

/* One of pawl's passes becomes several where a copy or a split must come between two dispatches. */
static void begin(struct replay *r) {
    r->compute = wgpu.CommandEncoderBeginComputePass(r->encoder,
                                                     &(WGPUComputePassDescriptor){.label = web_text(r->pass->label)});
    r->binds = 0;
    web_reopen_markers(r);
    web_invalidate_bindings(r);
}

static void end(struct replay *r) {
    if (!r->compute) return;
    web_close_markers(r);
    wgpu.ComputePassEncoderEnd(r->compute);
    RELEASE(ComputePassEncoder, r->compute);
}

static bool prepare_read(struct replay *r, struct backend_buffer *b, uint64_t offset, uint64_t size) {
    for (uint64_t rest = r->pipeline->written; rest; rest &= rest - 1) {
        if (r->bound[lowest_bit(rest)].range.buffer != b) continue;
        end(r);
        r->reads_mirrors = true;
        return web_copy_to_mirror(r, b, offset, size);
    }
    return true;
}

static bool prepare(struct replay *r, const struct cmd *dispatch) {
    const struct backend_pipeline *p = r->pipeline;
    if (UNLIKELY(r->reads_mirrors)) {
        r->reads_mirrors = false;
        r->scope = ++r->d->last_id;
        web_invalidate_bindings(r);
    }
    for (uint64_t rest = p->written ? p->members[WEBGPU_BUFFERS] & ~p->written : 0; rest; rest &= rest - 1) {
        const uint32_t element = lowest_bit(rest);
        const struct buffer_range *range = &r->bound[element].range;
        const uint64_t moved = p->dynamic & bit(element) ? r->offsets[p->offset_index[element]] : 0;
        if (!prepare_read(r, range->buffer, range->offset + moved, range->size)) return false;
    }
    if (dispatch->kind == CMD_DISPATCH_INDIRECT &&
        !prepare_read(r, dispatch->indirect.buffer, dispatch->indirect.offset, sizeof dispatch->dispatch))
        return false;
    if (web_must_split(r)) {
        end(r);
        web_split(r);
    }
    if (!r->compute) begin(r);
    return web_flush_bindings(r);
}

void web_replay_compute(struct replay *r, const struct pass *pass) {
    r->pass = pass;
    r->reads_mirrors = false;
    r->scope = ++r->d->last_id;
    begin(r);
    for (const struct cmd *cmd = pass->cmds; cmd != pass->cmds + pass->cmd_count && r->status == PAWL_OK; cmd++) {
        switch (cmd->kind) {
        case CMD_BIND_PIPELINE: web_bind_pipeline(r, cmd->pipeline); break;
        case CMD_BIND_BUFFER: web_bind_buffer(r, cmd->index, cmd->range); break;
        case CMD_BIND_TEXTURE: web_bind_texture(r, cmd); break;
        case CMD_DISPATCH:
        case CMD_DISPATCH_INDIRECT:
            if (!prepare(r, cmd)) r->status = backend_out_of_memory(r->failure);
            else if (cmd->kind == CMD_DISPATCH)
                wgpu.ComputePassEncoderDispatchWorkgroups(r->compute, cmd->dispatch[0], cmd->dispatch[1],
                                                          cmd->dispatch[2]);
            else
                wgpu.ComputePassEncoderDispatchWorkgroupsIndirect(r->compute, to_read(r, cmd->indirect.buffer)->handle,
                                                                  cmd->indirect.offset);
            break;
        case CMD_TIMESTAMP:
            end(r);
            web_replay_marker(r, cmd);
            begin(r);
            break;
        default: web_replay_marker(r, cmd); break;
        }
    }
    end(r);
}
