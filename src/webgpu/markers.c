#include "webgpu/markers.h"

#include "webgpu/formats.h"
#include "webgpu/scratch.h"

static struct markers *open_markers(struct replay *r) { return r->render || r->compute ? &r->in_pass : &r->in_encoder; }

static void push(struct replay *r, const char *text) {
    if (r->render) wgpu.RenderPassEncoderPushDebugGroup(r->render, web_text(text));
    else if (r->compute) wgpu.ComputePassEncoderPushDebugGroup(r->compute, web_text(text));
    else wgpu.CommandEncoderPushDebugGroup(r->encoder, web_text(text));
}

static void pop(struct replay *r) {
    if (r->render) wgpu.RenderPassEncoderPopDebugGroup(r->render);
    else if (r->compute) wgpu.ComputePassEncoderPopDebugGroup(r->compute);
    else wgpu.CommandEncoderPopDebugGroup(r->encoder);
}

static void mark(struct replay *r, const char *text) {
    if (r->render) wgpu.RenderPassEncoderInsertDebugMarker(r->render, web_text(text));
    else if (r->compute) wgpu.ComputePassEncoderInsertDebugMarker(r->compute, web_text(text));
    else wgpu.CommandEncoderInsertDebugMarker(r->encoder, web_text(text));
}

/* WebGPU writes timestamps only at the ends of a render or compute pass, so this makes an empty one. */
void web_write_timestamp(struct replay *r, int32_t query) {
    const TIMESTAMP_WRITES(ComputePass) writes = {.querySet = web_queries(r->d, QUERY_TIMESTAMP),
                                                  .beginningOfPassWriteIndex = (uint32_t)query,
                                                  .endOfPassWriteIndex = WGPU_QUERY_SET_INDEX_UNDEFINED};
    WGPUComputePassEncoder pass =
        wgpu.CommandEncoderBeginComputePass(r->encoder, &(WGPUComputePassDescriptor){.timestampWrites = &writes});
    wgpu.ComputePassEncoderEnd(pass);
    wgpu.ComputePassEncoderRelease(pass);
}

void web_replay_marker(struct replay *r, const struct cmd *cmd) {
    struct markers *open = open_markers(r);
    if (cmd->kind == CMD_PUSH_GROUP) {
        open->texts[open->depth++ % COUNT(open->texts)] = cmd->text;
        push(r, cmd->text);
    } else if (cmd->kind == CMD_POP_GROUP) {
        open->depth--;
        pop(r);
    } else if (cmd->kind == CMD_MARK) {
        mark(r, cmd->text);
    } else if (cmd->kind == CMD_TIMESTAMP) {
        web_write_timestamp(r, (int32_t)cmd->index);
    }
}

void web_close_markers(struct replay *r) {
    for (uint32_t i = 0; i < open_markers(r)->depth; i++) pop(r);
}

void web_reopen_markers(struct replay *r) {
    const struct markers *open = open_markers(r);
    for (uint32_t i = 0; i < open->depth; i++) push(r, open->texts[i % COUNT(open->texts)]);
}
