#include "webgpu/render.h"

#include "webgpu/bind.h"
#include "webgpu/bundle.h"
#include "webgpu/copy.h"
#include "webgpu/formats.h"
#include "webgpu/markers.h"
#include "webgpu/parameters.h"
#include "webgpu/scratch.h"
#include "webgpu/split.h"

static WGPULoadOp load_op(pawl_load load) { return load == PAWL_LOAD_CLEAR ? WGPULoadOp_Clear : WGPULoadOp_Load; }

/* On a CPU driver nothing is discarded. The pass may be split, and its next part needs the targets. Also wgpu learns of
 * a discard only at its submit, and would miss writes that were recorded while the backlog held that submit. */
static WGPUStoreOp store_op(const struct backend_device *d, pawl_store store) {
    return store == PAWL_STORE_KEEP || d->quirks.is_cpu_vulkan ? WGPUStoreOp_Store : WGPUStoreOp_Discard;
}

static WGPUColor clear_value(const struct color_target *target, pawl_format format) {
    double channels[4];
    for (size_t i = 0; i < COUNT(channels); i++) {
        if (formats[format].scalar == SPIRV_SINT) channels[i] = target->clear.ints[i];
        else if (formats[format].scalar == SPIRV_UINT) channels[i] = target->clear.uints[i];
        else channels[i] = target->clear.floats[i];
    }
    return (WGPUColor){channels[0], channels[1], channels[2], channels[3]};
}

/* An empty slot is an attachment with no view. */
static WGPURenderPassColorAttachment color_attachment(const struct backend_device *d, const struct color_target *target,
                                                      pawl_format format) {
    return (WGPURenderPassColorAttachment){
        .view = target->view ? target->view->handle : NULL,
        .depthSlice = target->view && target->view->is_slice ? target->view->slice : WGPU_DEPTH_SLICE_UNDEFINED,
        .resolveTarget = target->resolve ? target->resolve->handle : NULL,
        .loadOp = load_op(target->load),
        .storeOp = store_op(d, target->store),
        .clearValue = clear_value(target, format)};
}

static WGPURenderPassDepthStencilAttachment depth_attachment(const struct backend_device *d,
                                                             const struct targets *targets) {
    const pawl_depth_target *depth = &targets->depth;
    const uint32_t written = formats[targets->layout.depth].aspects & ~read_only_aspects(targets);
    return (WGPURenderPassDepthStencilAttachment){
        .view = targets->depth_view ? targets->depth_view->handle : NULL,
        .depthLoadOp = written & ASPECT_DEPTH ? load_op(depth->load) : WGPULoadOp_Undefined,
        .depthStoreOp = written & ASPECT_DEPTH ? store_op(d, depth->store) : WGPUStoreOp_Undefined,
        .depthClearValue = depth->clear,
        .depthReadOnly = depth->depth_read_only,
        .stencilLoadOp = written & ASPECT_STENCIL ? load_op(depth->stencil_load) : WGPULoadOp_Undefined,
        .stencilStoreOp = written & ASPECT_STENCIL ? store_op(d, depth->stencil_store) : WGPUStoreOp_Undefined,
        .stencilClearValue = depth->stencil_clear,
        .stencilReadOnly = depth->stencil_read_only};
}

static void begin(struct replay *r, const struct targets *targets, int32_t timestamp) {
    const struct pass *pass = r->pass;
    WGPURenderPassColorAttachment colors[PAWL_MAX_COLOR_TARGETS];
    for (uint32_t i = 0; i < targets->color_count; i++)
        colors[i] = color_attachment(r->d, &targets->colors[i], targets->layout.colors[i]);
    const WGPURenderPassDepthStencilAttachment depth = depth_attachment(r->d, targets);
    const bool timed = timestamp != NO_TIMESTAMP || pass->end_timestamp != NO_TIMESTAMP;
    const TIMESTAMP_WRITES(RenderPass) timestamps = {.querySet = timed ? web_queries(r->d, QUERY_TIMESTAMP) : NULL,
                                                     .beginningOfPassWriteIndex = (uint32_t)timestamp,
                                                     .endOfPassWriteIndex = (uint32_t)pass->end_timestamp};
    r->binds = 0;
    r->render = wgpu.CommandEncoderBeginRenderPass(
        r->encoder, &(WGPURenderPassDescriptor){.label = web_text(pass->label),
                                                .colorAttachmentCount = targets->color_count,
                                                .colorAttachments = colors,
                                                .depthStencilAttachment = depth.view ? &depth : NULL,
                                                .occlusionQuerySet = r->submission->query_counts[QUERY_OCCLUSION]
                                                                         ? web_queries(r->d, QUERY_OCCLUSION)
                                                                         : NULL,
                                                .timestampWrites = timed ? &timestamps : NULL});
    wgpu.RenderPassEncoderSetBlendConstant(r->render, &(WGPUColor){0}); /* wgpu assumes no default */
}

static void end(struct replay *r) {
    web_close_markers(r);
    wgpu.RenderPassEncoderEnd(r->render);
    RELEASE(RenderPassEncoder, r->render);
}

/* Draw parameters are read from the arguments as vertices, which a buffer of the program's may not allow. */
static bool needs_mirror(const struct backend_device *d, const struct use *use) {
    if (use->access == ACCESS_INDIRECT) return d->has_draw_parameters && !(use->buffer->usage & WGPUBufferUsage_Vertex);
    return use->access == ACCESS_STORAGE_WRITE;
}

/* Copies each buffer that the pass both writes and reads to its mirror. The ranges that it reads do not change during
 * the pass, so a copy from before it is as good. */
static bool prepare_mirrors(struct replay *r, const struct pass *pass) {
    const uint64_t written = ++r->d->last_id;
    bool writes = false;
    r->scope = ++r->d->last_id;
    r->reads_mirrors = false;
    for (const struct use *use = pass->uses; use != pass->uses + pass->use_count; use++) {
        if (use->is_texture || !needs_mirror(r->d, use)) continue;
        use->buffer->written_in = written;
        writes = true;
    }
    for (const struct use *use = pass->uses; writes && use != pass->uses + pass->use_count; use++) {
        if (use->is_texture || !(use->access & ~ACCESS_WRITES) || use->buffer->written_in != written) continue;
        if (!web_copy_to_mirror(r, use->buffer, 0, use->buffer->size)) return false;
        r->reads_mirrors = true;
    }
    return true;
}

/* WebGPU binds no empty range. */
static struct buffer_offset readable(struct replay *r, struct buffer_range range) {
    if (UNLIKELY(!range.size)) return (struct buffer_offset){web_zeros(r->d), 0};
    return (struct buffer_offset){to_read(r, range.buffer)->handle, range.offset};
}

static void bind_vertices(struct replay *r, const struct cmd *cmd) {
    const struct buffer_offset at = readable(r, cmd->range);
    ENCODE(r, SetVertexBuffer, r->pipeline->vertex_slots[cmd->index], at.buffer, at.offset,
           cmd->range.size ? cmd->range.size : ZEROS_SIZE);
}

static void bind_indices(struct replay *r, const struct cmd *cmd) {
    const struct buffer_offset at = readable(r, cmd->range);
    if (r->index_type != cmd->index) r->stale |= STALE_VARIANT;
    r->index_type = (pawl_index_type)cmd->index;
    ENCODE(r, SetIndexBuffer, at.buffer, cmd->index == PAWL_INDEX_16 ? WGPUIndexFormat_Uint16 : WGPUIndexFormat_Uint32,
           at.offset, cmd->range.size ? cmd->range.size : ZEROS_SIZE);
}

static bool ready_to_draw(struct replay *r) {
    r->d->draw_calls++;
    if (!r->stale || LIKELY(web_flush_bindings(r))) return true;
    r->status = backend_out_of_memory(r->failure);
    return false;
}

static void draw_indirect(struct replay *r, const struct cmd *cmd) {
    if (!ready_to_draw(r)) return;
    if (r->pipeline->has_parameters) web_draw_with_parameters(r, cmd);
    else
        runtime_draw_indirect(r->render, cmd->kind == CMD_DRAW_INDEXED_INDIRECT,
                              to_read(r, cmd->indirect.buffer)->handle, cmd->indirect.offset, cmd->indirect.draws);
}

static void set_blend_constant(struct replay *r, const float *c) {
    wgpu.RenderPassEncoderSetBlendConstant(r->render, &(WGPUColor){c[0], c[1], c[2], c[3]});
}

static void set_viewport(struct replay *r, pawl_viewport v) {
    wgpu.RenderPassEncoderSetViewport(r->render, v.x, v.y, v.width, v.height, v.min_depth, v.max_depth);
}

static void set_scissor(struct replay *r, pawl_rect s) {
    wgpu.RenderPassEncoderSetScissorRect(r->render, (uint32_t)s.x, (uint32_t)s.y, (uint32_t)s.width,
                                         (uint32_t)s.height);
}

/* Ends the pass, and goes on in another that loads its targets and has its state. */
static COLD void split(struct replay *r) {
    /* A query cannot span passes. One that has counted a sample is done, and any other starts again. */
    if (r->query) wgpu.RenderPassEncoderEndOcclusionQuery(r->render);
    end(r);
    if (!r->query) web_split(r);
    else if (web_split_in_query(r, r->query->index)) r->query = NULL;

    struct targets loaded = *r->pass->targets;
    for (uint32_t i = 0; i < loaded.color_count; i++) loaded.colors[i].load = PAWL_LOAD_KEEP;
    loaded.depth.load = loaded.depth.stencil_load = PAWL_LOAD_KEEP;
    begin(r, &loaded, NO_TIMESTAMP);
    web_reopen_markers(r);
    web_invalidate_bindings(r);
    for (size_t i = 0; i < COUNT(r->state.cmds); i++)
        if (r->state.cmds[i]) web_replay_draws(r, r->state.cmds[i], 1);
    if (r->query) web_replay_draws(r, r->query, 1);
}

static void end_occlusion(struct replay *r) {
    if (r->query) wgpu.RenderPassEncoderEndOcclusionQuery(r->render);
    r->query = NULL;
}

void web_replay_draws(struct replay *r, const struct cmd *cmds, size_t count) {
    for (const struct cmd *cmd = cmds; cmd != cmds + count; cmd++) {
        if (!r->bundling && web_must_split(r)) split(r);
        pass_state_note(&r->state, cmd);
        switch (cmd->kind) {
        case CMD_BIND_PIPELINE: web_bind_pipeline(r, cmd->pipeline); break;
        case CMD_BIND_BUFFER: web_bind_buffer(r, cmd->index, cmd->range); break;
        case CMD_BIND_TEXTURE: web_bind_texture(r, cmd); break;
        case CMD_BIND_VERTICES: bind_vertices(r, cmd); break;
        case CMD_BIND_INDICES: bind_indices(r, cmd); break;
        case CMD_SET_VIEWPORT: set_viewport(r, cmd->viewport); break;
        case CMD_SET_SCISSOR: set_scissor(r, cmd->scissor); break;
        case CMD_SET_STENCIL_REFERENCE: wgpu.RenderPassEncoderSetStencilReference(r->render, cmd->index); break;
        case CMD_SET_BLEND_CONSTANT: set_blend_constant(r, cmd->blend_constant); break;
        case CMD_DRAW: {
            const pawl_draw_args *a = &cmd->draw;
            if (UNLIKELY(r->pipeline->has_parameters)) web_bind_parameters(r, a->first_vertex, a->first_instance);
            if (ready_to_draw(r)) ENCODE(r, Draw, a->vertices, a->instances, a->first_vertex, a->first_instance);
            break;
        }
        case CMD_DRAW_INDEXED: {
            const pawl_draw_indexed_args *a = &cmd->draw_indexed;
            if (UNLIKELY(r->pipeline->has_parameters))
                web_bind_parameters(r, (uint32_t)a->base_vertex, a->first_instance);
            if (ready_to_draw(r))
                ENCODE(r, DrawIndexed, a->indices, a->instances, a->first_index, a->base_vertex, a->first_instance);
            break;
        }
        case CMD_DRAW_INDIRECT:
        case CMD_DRAW_INDEXED_INDIRECT: draw_indirect(r, cmd); break;
        case CMD_BEGIN_OCCLUSION:
            r->query = cmd;
            wgpu.RenderPassEncoderBeginOcclusionQuery(r->render, cmd->index);
            break;
        case CMD_END_OCCLUSION: end_occlusion(r); break;
        case CMD_DRAW_BUNDLE: web_draw_bundle(r, cmd); break;
        default: web_replay_marker(r, cmd); break;
        }
    }
}

void web_replay_render(struct replay *r, const struct pass *pass) {
    if (!prepare_mirrors(r, pass)) {
        r->status = backend_out_of_memory(r->failure);
        return;
    }
    r->pass = pass;
    r->state = (struct pass_state){0};
    begin(r, pass->targets, pass->timestamp);
    web_replay_draws(r, pass->cmds, pass->cmd_count);
    end(r);
}
