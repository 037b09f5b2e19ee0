/* Replays a render pass. */
#include "sdl/attachments.h"
#include "vulkan/pass/indirect.h"

struct drawing {
    struct replay *replay;
    SDL_GPURenderPass *pass;
    struct attachments attachments;
    struct binder binder;
    uint64_t changed;         /* a bit for each binding that SDL has not been given */
    uint32_t argument_offset; /* of the next indirect draw, in the device's scratch buffer */
    struct pass_state state;
};

/* SDL can copy nothing while a render pass is open, so the copies that draws read are brought up to date first.
 * Returns the size of the indirect arguments. */
static uint64_t prepare(struct replay *r, const struct backend_view *depth, const struct cmd *cmds, size_t count) {
    uint64_t arguments = 0;
    for (const struct cmd *cmd = cmds; cmd != cmds + count; cmd++) {
        switch (cmd->kind) {
        case CMD_BIND_BUFFER: sdl_prepare_buffer(r, cmd->range.buffer, ROLE_DRAW_STORAGE); break;
        case CMD_BIND_VERTICES: sdl_prepare_buffer(r, cmd->range.buffer, ROLE_VERTEX); break;
        case CMD_BIND_INDICES: sdl_prepare_buffer(r, cmd->range.buffer, ROLE_INDEX); break;
        case CMD_BIND_TEXTURE:
            if (cmd->texture.view)
                sdl_prepare_view(r, cmd->texture.view, depth && cmd->texture.view->texture == depth->texture);
            break;
        case CMD_DRAW_INDIRECT:
        case CMD_DRAW_INDEXED_INDIRECT: arguments += (uint64_t)cmd->indirect.draws * indirect_bytes(cmd); break;
        case CMD_DRAW_BUNDLE: arguments += prepare(r, depth, cmd->bundle.cmds, cmd->bundle.count); break;
        default: break;
        }
    }
    return arguments;
}

/* ---- Binding ---- */

static void bind_pipeline(struct drawing *w, const struct backend_pipeline *p) {
    sdl3.BindGPUGraphicsPipeline(w->pass, p->graphics);
    w->binder.pipeline = p;
    w->changed = UINT64_MAX;
    w->replay->descriptor_sets += SETS_OF_A_PIPELINE;
}

static void bind_changes(const struct drawing *w, enum spirv_stage stage) {
    const struct binder *b = &w->binder;
    const struct stage_layout *layout = &bound_pipeline(b)->stages[stage];
    const bool is_vertex = stage == SPIRV_VERTEX;
    if (w->changed & (layout->textures.mask | layout->samplers.mask)) {
        SDL_GPUTextureSamplerBinding samplers[STAGE_SAMPLERS];
        sdl_gather_samplers(w->replay->device, b, layout, samplers);
        (is_vertex ? sdl3.BindGPUVertexSamplers : sdl3.BindGPUFragmentSamplers)(w->pass, 0, samplers,
                                                                                layout->counts.samplers);
    }
    if (w->changed & layout->blocks.mask) {
        SDL_GPUBuffer *buffers[STAGE_BUFFERS];
        struct spirv_range table[STAGE_BUFFERS];
        for (uint32_t i = 0; i < layout->counts.reads; i++)
            buffers[i] = bound_to(b, &layout->reads, i)->range.buffer->as[ROLE_DRAW_STORAGE];
        (is_vertex ? sdl3.BindGPUVertexStorageBuffers : sdl3.BindGPUFragmentStorageBuffers)(w->pass, 0, buffers,
                                                                                            layout->counts.reads);
        (is_vertex ? sdl3.PushGPUVertexUniformData : sdl3.PushGPUFragmentUniformData)(
            w->replay->commands, 0, table, sdl_gather_ranges(b, layout, table));
    }
}

/* An empty range may start at the buffer's end, which Vulkan does not allow. */
static SDL_GPUBufferBinding binding_of(const struct buffer_range *range, enum role role) {
    return (SDL_GPUBufferBinding){range->buffer->as[role], range->size ? (Uint32)range->offset : 0};
}

static void bind_vertices(SDL_GPURenderPass *pass, const struct pipeline_info *info, const struct cmd *cmd) {
    const SDL_GPUBufferBinding binding = binding_of(&cmd->range, ROLE_VERTEX);
    sdl3.BindGPUVertexBuffers(pass, vertex_slot(info, cmd->index), &binding, 1);
}

static void bind_indices(SDL_GPURenderPass *pass, const struct cmd *cmd) {
    const SDL_GPUBufferBinding binding = binding_of(&cmd->range, ROLE_INDEX);
    sdl3.BindGPUIndexBuffer(
        pass, &binding, cmd->index == PAWL_INDEX_16 ? SDL_GPU_INDEXELEMENTSIZE_16BIT : SDL_GPU_INDEXELEMENTSIZE_32BIT);
}

static void set_state(const struct drawing *w, const struct cmd *cmd) {
    const pawl_viewport *v = &cmd->viewport;
    const pawl_rect *s = &cmd->scissor;
    const float *c = cmd->blend_constant;
    switch (cmd->kind) {
    case CMD_SET_VIEWPORT:
        sdl3.SetGPUViewport(w->pass, &(SDL_GPUViewport){v->x, v->y, v->width, v->height, v->min_depth, v->max_depth});
        break;
    case CMD_SET_SCISSOR: sdl3.SetGPUScissor(w->pass, &(SDL_Rect){s->x, s->y, s->width, s->height}); break;
    case CMD_SET_STENCIL_REFERENCE: sdl3.SetGPUStencilReference(w->pass, (Uint8)cmd->index); break;
    case CMD_SET_BLEND_CONSTANT: sdl3.SetGPUBlendConstants(w->pass, (SDL_FColor){c[0], c[1], c[2], c[3]}); break;
    case CMD_BIND_INDICES: bind_indices(w->pass, cmd); break;
    case CMD_BIND_VERTICES: bind_vertices(w->pass, bound_pipeline(&w->binder)->info, cmd); break;
    default: sdl_replay_marker(w->replay, cmd);
    }
}

/* ---- Drawing ---- */

/* Begins SDL's pass, with the state so far. */
static bool begin(struct drawing *w) {
    w->pass = sdl_begin_pass(w->replay, &w->attachments);
    if (!w->pass) return false;
    if (w->binder.pipeline) bind_pipeline(w, w->binder.pipeline);
    for (size_t i = 0; i < COUNT(w->state.cmds); i++)
        if (w->state.cmds[i]) set_state(w, w->state.cmds[i]);
    return true;
}

static void draw(struct drawing *w, const struct cmd *cmd) {
    struct replay *r = w->replay;
    if (sdl_must_split(r)) {
        sdl3.EndGPURenderPass(w->pass);
        sdl_split(r, true);
        if (!begin(w)) return;
    }
    bind_changes(w, SPIRV_VERTEX);
    bind_changes(w, SPIRV_FRAGMENT);
    r->descriptor_sets += w->changed != 0;
    r->device->draw_calls++;
    w->changed = 0;
    if (cmd->kind == CMD_DRAW) {
        const pawl_draw_args *a = &cmd->draw;
        sdl3.DrawGPUPrimitives(w->pass, a->vertices, a->instances, a->first_vertex, a->first_instance);
    } else if (cmd->kind == CMD_DRAW_INDEXED) {
        const pawl_draw_indexed_args *a = &cmd->draw_indexed;
        sdl3.DrawGPUIndexedPrimitives(w->pass, a->indices, a->instances, a->first_index, a->base_vertex,
                                      a->first_instance);
    } else {
        (cmd->kind == CMD_DRAW_INDIRECT ? sdl3.DrawGPUPrimitivesIndirect : sdl3.DrawGPUIndexedPrimitivesIndirect)(
            w->pass, r->device->scratch->handle, w->argument_offset, cmd->indirect.draws);
        w->argument_offset += cmd->indirect.draws * indirect_bytes(cmd);
    }
}

static void replay_cmds(struct drawing *w, const struct cmd *cmds, size_t count) {
    for (const struct cmd *cmd = cmds; cmd != cmds + count && w->replay->status == PAWL_OK; cmd++) {
        pass_state_note(&w->state, cmd);
        switch (cmd->kind) {
        case CMD_BIND_PIPELINE: bind_pipeline(w, cmd->pipeline); break;
        case CMD_BIND_BUFFER:
        case CMD_BIND_TEXTURE:
            w->binder.bound[cmd->index] = cmd;
            w->changed |= bit(cmd->index);
            break;
        case CMD_DRAW:
        case CMD_DRAW_INDEXED:
        case CMD_DRAW_INDIRECT:
        case CMD_DRAW_INDEXED_INDIRECT: draw(w, cmd); break;
        case CMD_DRAW_BUNDLE: replay_cmds(w, cmd->bundle.cmds, cmd->bundle.count); break;
        default: set_state(w, cmd);
        }
    }
}

void sdl_replay_render(struct replay *r, const struct pass *pass) {
    static const struct cmd zero_constant = {.kind = CMD_SET_BLEND_CONSTANT}; /* SDL starts with ones */
    struct drawing w = {.replay = r};
    pass_state_note(&w.state, &zero_constant);
    const uint64_t arguments = prepare(r, pass->targets->depth_view, pass->cmds, pass->cmd_count);
    if (arguments) sdl_guard_draws(r, pass, arguments);
    sdl_attach(r, pass->targets, &w.attachments);
    if (begin(&w)) replay_cmds(&w, pass->cmds, pass->cmd_count);
    if (w.pass) sdl3.EndGPURenderPass(w.pass);
    sdl_detach(r, &w.attachments);
}
