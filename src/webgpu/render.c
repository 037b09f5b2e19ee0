#include "webgpu/replay.h"

static WGPULoadOp load_op(pawl_load load) { return load == PAWL_LOAD_CLEAR ? WGPULoadOp_Clear : WGPULoadOp_Load; }

/* wgpu learns of a discard at its submit, and would miss the writes that were recorded while a backlog held that. */
static WGPUStoreOp store_op(const struct backend_device *d, pawl_store store) {
    return store == PAWL_STORE_KEEP || d->backlog ? WGPUStoreOp_Store : WGPUStoreOp_Discard;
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
    return (WGPURenderPassColorAttachment){.view = target->view ? target->view->handle : NULL,
                                           .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                           .resolveTarget = target->resolve ? target->resolve->handle : NULL,
                                           .loadOp = load_op(target->load),
                                           .storeOp = store_op(d, target->store),
                                           .clearValue = clear_value(target, format)};
}

static WGPURenderPassDepthStencilAttachment depth_attachment(const struct backend_device *d,
                                                             const struct targets *targets) {
    const pawl_depth_target *depth = &targets->depth;
    const uint32_t written = depth->read_only ? 0 : formats[targets->layout.depth].aspects;
    return (WGPURenderPassDepthStencilAttachment){
        .view = targets->depth_view ? targets->depth_view->handle : NULL,
        .depthLoadOp = written & ASPECT_DEPTH ? load_op(depth->load) : WGPULoadOp_Undefined,
        .depthStoreOp = written & ASPECT_DEPTH ? store_op(d, depth->store) : WGPUStoreOp_Undefined,
        .depthClearValue = depth->clear,
        .depthReadOnly = depth->read_only,
        .stencilLoadOp = written & ASPECT_STENCIL ? load_op(depth->stencil_load) : WGPULoadOp_Undefined,
        .stencilStoreOp = written & ASPECT_STENCIL ? store_op(d, depth->stencil_store) : WGPUStoreOp_Undefined,
        .stencilClearValue = depth->stencil_clear,
        .stencilReadOnly = depth->read_only};
}

static WGPURenderPassEncoder begin(struct replay *r, const struct pass *pass) {
    const struct targets *targets = pass->targets;
    WGPURenderPassColorAttachment colors[PAWL_MAX_COLOR_TARGETS];
    for (uint32_t i = 0; i < targets->color_count; i++)
        colors[i] = color_attachment(r->d, &targets->colors[i], targets->layout.colors[i]);
    const WGPURenderPassDepthStencilAttachment depth = depth_attachment(r->d, targets);
    const bool timed = pass->timestamp != NO_TIMESTAMP;
    const WGPURenderPassTimestampWrites timestamps = {timed ? web_queries(r->d, QUERY_TIMESTAMP) : NULL,
                                                      (uint32_t)pass->timestamp, (uint32_t)pass->end_timestamp};
    return wgpuCommandEncoderBeginRenderPass(
        r->encoder, &(WGPURenderPassDescriptor){.label = web_text(pass->label),
                                                .colorAttachmentCount = targets->color_count,
                                                .colorAttachments = colors,
                                                .depthStencilAttachment = depth.view ? &depth : NULL,
                                                .occlusionQuerySet = r->submission->query_counts[QUERY_OCCLUSION]
                                                                         ? web_queries(r->d, QUERY_OCCLUSION)
                                                                         : NULL,
                                                .timestampWrites = timed ? &timestamps : NULL});
}

/* Draw parameters are read from the arguments as vertices, which a buffer of the program's may not allow. */
static bool needs_twin(const struct backend_device *d, const struct use *use) {
    if (use->access == ACCESS_INDIRECT) return d->has_draw_parameters && !(use->buffer->usage & WGPUBufferUsage_Vertex);
    return use->access == ACCESS_STORAGE_WRITE;
}

/* The ranges that the pass reads do not change during it, so a copy from before is as good. */
static bool prepare_twins(struct replay *r, const struct pass *pass) {
    const uint64_t written = ++r->d->last_id;
    bool writes = false;
    r->scope = ++r->d->last_id;
    r->reads_twins = false;
    for (const struct use *use = pass->uses; use != pass->uses + pass->use_count; use++) {
        if (use->is_texture || !needs_twin(r->d, use)) continue;
        use->buffer->written_in = written;
        writes = true;
    }
    for (const struct use *use = pass->uses; writes && use != pass->uses + pass->use_count; use++) {
        if (use->is_texture || !(use->access & ~ACCESS_WRITES) || use->buffer->written_in != written) continue;
        if (!web_copy_to_twin(r, use->buffer, 0, use->buffer->size)) return false;
        r->reads_twins = true;
    }
    return true;
}

/* WebGPU binds no empty range. */
static struct place place_of(struct replay *r, struct buffer_range range) {
    if (UNLIKELY(!range.size)) return (struct place){web_zeros(r->d), 0};
    web_buffer_send(r->d, range.buffer);
    return (struct place){to_read(r, range.buffer)->handle, range.offset};
}

static void bind_vertices(struct replay *r, const struct cmd *cmd) {
    const struct place place = place_of(r, cmd->range);
    ENCODE(r, SetVertexBuffer, r->pipeline->vertex_slots[cmd->index], place.buffer, place.offset,
           cmd->range.size ? cmd->range.size : ZEROS_SIZE);
}

static void bind_indices(struct replay *r, const struct cmd *cmd) {
    const struct place place = place_of(r, cmd->range);
    if (r->index_type != cmd->index) r->stale |= STALE_VARIANT;
    r->index_type = (pawl_index_type)cmd->index;
    ENCODE(r, SetIndexBuffer, place.buffer,
           cmd->index == PAWL_INDEX_16 ? WGPUIndexFormat_Uint16 : WGPUIndexFormat_Uint32, place.offset,
           cmd->range.size ? cmd->range.size : ZEROS_SIZE);
}

static ALWAYS_INLINE bool ready_to_draw(struct replay *r, bool is_one_instance) {
    r->draw_calls++;
    if (UNLIKELY(r->blocks && !is_one_instance)) web_leave_shortcut(r);
    if (r->stale == STALE_PUSH) {
        web_push(r);
        r->stale = 0;
    }
    if (!r->stale || LIKELY(web_settle(r))) return true;
    r->status = web_out_of_memory(r->failure);
    return false;
}

static uint32_t first_instance(const struct replay *r, uint32_t given) { return r->blocks ? r->first_word : given; }

static void draw_indirect(struct replay *r, const struct cmd *cmd) {
    if (!ready_to_draw(r, false)) return;
    if (r->pipeline->has_parameters) web_draw_with_parameters(r, cmd);
    else
        host_draw_indirect(r->render, cmd->kind == CMD_DRAW_INDEXED_INDIRECT, to_read(r, cmd->indirect.buffer)->handle,
                           cmd->indirect.offset, cmd->indirect.draws);
}

static void set_blend_constant(struct replay *r, const float *c) {
    wgpuRenderPassEncoderSetBlendConstant(r->render, &(WGPUColor){c[0], c[1], c[2], c[3]});
}

static void set_viewport(struct replay *r, pawl_viewport v) {
    wgpuRenderPassEncoderSetViewport(r->render, v.x, v.y, v.width, v.height, v.min_depth, v.max_depth);
}

static void set_scissor(struct replay *r, pawl_rect s) {
    wgpuRenderPassEncoderSetScissorRect(r->render, (uint32_t)s.x, (uint32_t)s.y, (uint32_t)s.width, (uint32_t)s.height);
}

static bool binds_geometry(const struct cmd *cmd) {
    return cmd->kind == CMD_BIND_VERTICES || cmd->kind == CMD_BIND_INDICES;
}

/* A scene's buffers have left the cache by the next frame: first pawl's struct is fetched, then the host's. */
static ALWAYS_INLINE void look_ahead(const struct cmd *cmd, const struct cmd *end) {
    enum { NEAR = 8, FAR = 16 };
    if (end - cmd <= FAR) return;
    if (binds_geometry(cmd + FAR)) __builtin_prefetch(cmd[FAR].range.buffer);
    if (binds_geometry(cmd + NEAR)) __builtin_prefetch(cmd[NEAR].range.buffer->handle);
}

void web_replay_draws(struct replay *r, const struct cmd *cmds, size_t count) {
    WGPURenderPassEncoder pass = r->render;
    for (const struct cmd *cmd = cmds; cmd != cmds + count; cmd++) {
        look_ahead(cmd, cmds + count);
        switch (cmd->kind) {
        case CMD_BIND_PIPELINE: web_bind_pipeline(r, cmd->pipeline); break;
        case CMD_BIND_BUFFER: web_bind_buffer(r, cmd->index, cmd->range); break;
        case CMD_BIND_TEXTURE: web_bind_texture(r, cmd); break;
        case CMD_BIND_VERTICES: bind_vertices(r, cmd); break;
        case CMD_BIND_INDICES: bind_indices(r, cmd); break;
        case CMD_SET_VIEWPORT: set_viewport(r, cmd->viewport); break;
        case CMD_SET_SCISSOR: set_scissor(r, cmd->scissor); break;
        case CMD_SET_STENCIL_REFERENCE: wgpuRenderPassEncoderSetStencilReference(pass, cmd->index); break;
        case CMD_SET_BLEND_CONSTANT: set_blend_constant(r, cmd->blend_constant); break;
        case CMD_DRAW: {
            const pawl_draw_args *a = &cmd->draw;
            if (UNLIKELY(r->pipeline->has_parameters)) web_bind_parameters(r, a->first_vertex, a->first_instance);
            if (ready_to_draw(r, a->instances == 1))
                ENCODE(r, Draw, a->vertices, a->instances, a->first_vertex, first_instance(r, a->first_instance));
            break;
        }
        case CMD_DRAW_INDEXED: {
            const pawl_draw_indexed_args *a = &cmd->draw_indexed;
            if (UNLIKELY(r->pipeline->has_parameters))
                web_bind_parameters(r, (uint32_t)a->base_vertex, a->first_instance);
            if (ready_to_draw(r, a->instances == 1))
                ENCODE(r, DrawIndexed, a->indices, a->instances, a->first_index, a->base_vertex,
                       first_instance(r, a->first_instance));
            break;
        }
        case CMD_DRAW_INDIRECT:
        case CMD_DRAW_INDEXED_INDIRECT: draw_indirect(r, cmd); break;
        case CMD_BEGIN_OCCLUSION: wgpuRenderPassEncoderBeginOcclusionQuery(pass, cmd->index); break;
        case CMD_END_OCCLUSION: wgpuRenderPassEncoderEndOcclusionQuery(pass); break;
        case CMD_DRAW_BUNDLE: web_draw_bundle(r, cmd); break;
        case CMD_PUSH_GROUP: wgpuRenderPassEncoderPushDebugGroup(pass, web_text(cmd->text)); break;
        case CMD_POP_GROUP: wgpuRenderPassEncoderPopDebugGroup(pass); break;
        case CMD_MARK: wgpuRenderPassEncoderInsertDebugMarker(pass, web_text(cmd->text)); break;
        default: break;
        }
    }
}

void web_replay_render(struct replay *r, const struct pass *pass) {
    if (!prepare_twins(r, pass)) {
        r->status = web_out_of_memory(r->failure);
        return;
    }
    r->targets = pass->targets;
    r->render = begin(r, pass);
    if (pass->cmd_count) {
        set_blend_constant(r, (const float[4]){0}); /* which wgpu wants said */
        web_replay_draws(r, pass->cmds, pass->cmd_count);
    }
    wgpuRenderPassEncoderEnd(r->render);
    RELEASE(RenderPassEncoder, r->render);
}
