/* The commands of render passes. */
#include "sdl/attachments.h"

/* At each bind, SDL searches all the textures, or buffers, that the command buffer has used. So a pass that has very
 * many goes in parts, each with a command buffer of its own. A part costs as much as a few hundred searches of a
 * thousand, so short ones lose more than they save. */
enum { USES_WORTH_PARTS = 2048, PART_RESOURCES = 512 };
/* SDL keeps descriptor sets for as many command buffers as were ever in flight, so forced parts, which are tiny, must
 * also be few. */
enum { FORCED_PART_RESOURCES = 2, FORCED_SPLITS = 2 };

/* The commands whose effect outlasts a draw, but for those that the binder has. */
enum {
    VIEWPORT,
    SCISSOR,
    STENCIL_REFERENCE,
    BLEND_CONSTANT,
    INDICES,
    VERTICES,
    STATES = VERTICES + PAWL_MAX_VERTEX_BUFFERS
};

struct parts {
    struct attachments *attachments;
    uint32_t most, textures, buffers; /* in one part, and in this one */
    const struct cmd *states[STATES];
};

struct drawing {
    struct replay *replay;
    SDL_GPURenderPass *pass;
    uint32_t arguments; /* the offset of the next indirect draw's */
    bool has_blend_constant;
    const struct backend_buffer *blocks; /* what is bound to the element that goes by instance, or NULL */
    uint32_t first_word;                 /* of the block in it */
    struct parts *parts;                 /* NULL for a pass that stays whole */
    struct binder binder;
};

/* ---- Binding ---- */

static const struct stage_calls {
    push_function *push;
    void(SDLCALL *bind_samplers)(SDL_GPURenderPass *, Uint32, const SDL_GPUTextureSamplerBinding *, Uint32);
    void(SDLCALL *bind_buffers)(SDL_GPURenderPass *, Uint32, SDL_GPUBuffer *const *, Uint32);
} stage_calls[] = {
    [SPIRV_VERTEX] = {SDL_PushGPUVertexUniformData, SDL_BindGPUVertexSamplers, SDL_BindGPUVertexStorageBuffers},
    [SPIRV_FRAGMENT] = {SDL_PushGPUFragmentUniformData, SDL_BindGPUFragmentSamplers, SDL_BindGPUFragmentStorageBuffers},
};

static ALWAYS_INLINE bool send_stage(struct drawing *w, enum spirv_stage stage) {
    const struct binder *b = &w->binder;
    const struct stage_layout *layout = &b->variant->stages[stage];
    if (b->changed & (layout->pushes.mask | layout->windows.mask))
        sdl_push_changes(w->replay, b, layout, stage_calls[stage].push);
    if (b->changed & (layout->textures.mask | layout->samplers.mask)) {
        SDL_GPUTextureSamplerBinding samplers[STAGE_SAMPLERS];
        if (!sdl_gather_samplers(w->replay, b, layout, samplers)) return false;
        stage_calls[stage].bind_samplers(w->pass, 0, samplers, sampler_slots(layout));
    }
    if (b->changed & layout->reads.mask) {
        SDL_GPUBuffer *buffers[STAGE_BUFFERS];
        for (uint32_t i = 0; i < layout->reads.count; i++)
            buffers[i] = b->bound[layout->reads.elements[i]]->range.buffer->as[ROLE_DRAW_STORAGE];
        stage_calls[stage].bind_buffers(w->pass, 0, buffers, layout->reads.count);
    }
    return true;
}

static void set_blend_constant(struct drawing *w, const float *c) {
    SDL_SetGPUBlendConstants(w->pass, (SDL_FColor){c[0], c[1], c[2], c[3]});
    w->has_blend_constant = true;
}

static bool send_variant(struct drawing *w) {
    struct binder *b = &w->binder;
    const struct variant *before = b->variant;
    if (!sdl_choose_variant(w->replay, b)) return false;
    if (b->variant != before) SDL_BindGPUGraphicsPipeline(w->pass, b->variant->graphics);
    w->replay->descriptor_sets += SETS_OF_A_PIPELINE;
    if (!w->has_blend_constant && b->pipeline->blends) set_blend_constant(w, (float[4]){0}); /* SDL starts with ones */
    return true;
}

static NOINLINE bool send_changes(struct drawing *w) {
    if (UNLIKELY(!sdl_has_variant(&w->binder)) && !send_variant(w)) return false;
    if (!send_stage(w, SPIRV_VERTEX) || !send_stage(w, SPIRV_FRAGMENT)) return false;
    w->binder.changed = 0;
    w->replay->descriptor_sets++;
    return true;
}

static void bind_pipeline(struct drawing *w, struct backend_pipeline *p) {
    sdl_bind_pipeline(&w->binder, p);
    w->binder.by_instance = p->in_pass.by_instance;
    w->blocks = NULL;
}

static ALWAYS_INLINE void bind_block(struct drawing *w, const struct cmd *cmd) {
    struct binder *b = &w->binder;
    if (b->by_instance != bit(cmd->index)) {
        sdl_bind_buffer(b, cmd);
        return;
    }
    w->first_word = (uint32_t)(cmd->range.offset / 4);
    if (LIKELY(cmd->range.buffer == w->blocks)) return;
    w->blocks = cmd->range.buffer;
    sdl_note_bind(b, cmd);
}

/* One that has a fragment slot to itself need not wait for the draw, unless all the slots are to be filled then. */
static ALWAYS_INLINE void bind_texture(struct drawing *w, const struct cmd *cmd) {
    struct binder *b = &w->binder;
    const uint32_t slot = surely(b->pipeline)->fragment_slots[cmd->index];
    if (slot == NO_SLOT || !b->variant) {
        sdl_note_bind(b, cmd);
        return;
    }
    b->bound[cmd->index] = cmd;
    const SDL_GPUTextureSamplerBinding binding = {cmd->texture.view->sampled, (SDL_GPUSampler *)cmd->texture.sampler};
    SDL_BindGPUFragmentSamplers(w->pass, slot, &binding, 1);
    w->replay->descriptor_sets++;
}

/* An empty range may start at the buffer's end, which Vulkan does not allow. */
static SDL_GPUBufferBinding binding_of(const struct buffer_range *range, enum role role) {
    return (SDL_GPUBufferBinding){range->buffer->as[role], range->size ? (Uint32)range->offset : 0};
}

static ALWAYS_INLINE void bind_vertices(const struct drawing *w, const struct cmd *cmd) {
    const uint32_t slot = surely(w->binder.pipeline)->vertex_slots[cmd->index];
    const SDL_GPUBufferBinding binding = binding_of(&cmd->range, ROLE_VERTEX);
    if (slot != NO_SLOT) SDL_BindGPUVertexBuffers(w->pass, slot, &binding, 1);
}

static ALWAYS_INLINE void bind_indices(const struct drawing *w, const struct cmd *cmd) {
    const SDL_GPUBufferBinding binding = binding_of(&cmd->range, ROLE_INDEX);
    SDL_BindGPUIndexBuffer(w->pass, &binding,
                           cmd->index == PAWL_INDEX_16 ? SDL_GPU_INDEXELEMENTSIZE_16BIT
                                                       : SDL_GPU_INDEXELEMENTSIZE_32BIT);
}

/* ---- Drawing ---- */

static ALWAYS_INLINE bool begin_draw(struct drawing *w) {
    w->replay->device->draw_calls++;
    return !w->binder.changed || send_changes(w);
}

static ALWAYS_INLINE bool draw(struct drawing *w, const pawl_draw_args *a) {
    if (!begin_draw(w)) return false;
    SDL_DrawGPUPrimitives(w->pass, a->vertices, a->instances, a->first_vertex,
                          w->blocks ? w->first_word : a->first_instance);
    return true;
}

static ALWAYS_INLINE bool draw_indexed(struct drawing *w, const pawl_draw_indexed_args *a) {
    if (!begin_draw(w)) return false;
    SDL_DrawGPUIndexedPrimitives(w->pass, a->indices, a->instances, a->first_index, a->base_vertex,
                                 w->blocks ? w->first_word : a->first_instance);
    return true;
}

static bool draw_indirect(struct drawing *w, const struct cmd *cmd) {
    if (!begin_draw(w)) return false;
    (cmd->kind == CMD_DRAW_INDIRECT ? SDL_DrawGPUPrimitivesIndirect : SDL_DrawGPUIndexedPrimitivesIndirect)(
        w->pass, w->replay->device->arguments->handle, w->arguments, cmd->indirect.draws);
    w->arguments += cmd->indirect.draws * argument_bytes(cmd);
    return true;
}

static bool replay_cmds(struct drawing *w, const struct cmd *cmds, size_t count);

static ALWAYS_INLINE bool replay_cmd(struct drawing *w, const struct cmd *cmd) {
    switch (cmd->kind) {
    case CMD_BIND_PIPELINE: bind_pipeline(w, cmd->pipeline); break;
    case CMD_BIND_BUFFER: bind_block(w, cmd); break;
    case CMD_BIND_TEXTURE: bind_texture(w, cmd); break;
    case CMD_BIND_VERTICES: bind_vertices(w, cmd); break;
    case CMD_BIND_INDICES: bind_indices(w, cmd); break;
    case CMD_SET_VIEWPORT: {
        const pawl_viewport *v = &cmd->viewport;
        SDL_SetGPUViewport(w->pass, &(SDL_GPUViewport){v->x, v->y, v->width, v->height, v->min_depth, v->max_depth});
        break;
    }
    case CMD_SET_SCISSOR:
        SDL_SetGPUScissor(w->pass,
                          &(SDL_Rect){cmd->scissor.x, cmd->scissor.y, cmd->scissor.width, cmd->scissor.height});
        break;
    case CMD_SET_STENCIL_REFERENCE: SDL_SetGPUStencilReference(w->pass, (Uint8)cmd->index); break;
    case CMD_SET_BLEND_CONSTANT: set_blend_constant(w, cmd->blend_constant); break;
    case CMD_DRAW: return draw(w, &cmd->draw);
    case CMD_DRAW_INDEXED: return draw_indexed(w, &cmd->draw_indexed);
    case CMD_DRAW_INDIRECT:
    case CMD_DRAW_INDEXED_INDIRECT: return draw_indirect(w, cmd);
    case CMD_DRAW_BUNDLE: return replay_cmds(w, cmd->bundle.cmds, cmd->bundle.count);
    default: sdl_replay_marker(w->replay, cmd);
    }
    return true;
}

/* ---- Parts ---- */

/* 0 keeps the pass whole. Only on a discrete GPU is it sure to cost little to store the targets and load them again. */
static uint32_t resources_in_a_part(const struct replay *r, const struct pass *pass) {
    const struct backend_instance *instance = r->device->instance;
    if (r->presents || pass->targets->layout.samples > 1 || instance->fast_paths == PAWL_FAST_PATHS_OFF) return 0;
    if (instance->fast_paths == PAWL_FAST_PATHS_FORCED && r->splits < FORCED_SPLITS) return FORCED_PART_RESOURCES;
    return pass->use_count >= USES_WORTH_PARTS && instance->found.adapter.is.kind == PAWL_ADAPTER_DISCRETE
               ? PART_RESOURCES
               : 0;
}

static void count_once(const struct drawing *w, uint64_t *counted_part, uint32_t *count) {
    const uint64_t part = w->replay->device->part;
    *count += *counted_part != part;
    *counted_part = part;
}

static COLD bool start_next_part(struct drawing *w) {
    struct parts *parts = w->parts;
    SDL_EndGPURenderPass(w->pass);
    sdl_submit_so_far(w->replay, sdl_must_split(w->replay));
    sdl_load_everything(parts->attachments);
    w->pass = sdl_begin_pass(w->replay, parts->attachments);
    if (!w->pass) return false;
    w->replay->device->part++;
    if (++w->replay->splits == FORCED_SPLITS && parts->most == FORCED_PART_RESOURCES) parts->most = UINT32_MAX;
    parts->textures = parts->buffers = 0;
    w->has_blend_constant = false;
    w->binder.variant = NULL;
    w->binder.changed = UINT64_MAX;
    for (size_t i = 0; i < STATES; i++)
        if (parts->states[i]) replay_cmd(w, parts->states[i]);
    return true;
}

/* Comes before the command is replayed. */
static ALWAYS_INLINE bool follow_parts(struct drawing *w, const struct cmd *cmd) {
    struct parts *parts = w->parts;
    switch (cmd->kind) {
    case CMD_SET_VIEWPORT: parts->states[VIEWPORT] = cmd; break;
    case CMD_SET_SCISSOR: parts->states[SCISSOR] = cmd; break;
    case CMD_SET_STENCIL_REFERENCE: parts->states[STENCIL_REFERENCE] = cmd; break;
    case CMD_SET_BLEND_CONSTANT: parts->states[BLEND_CONSTANT] = cmd; break;
    case CMD_BIND_INDICES:
    case CMD_BIND_VERTICES:
        parts->states[cmd->kind == CMD_BIND_INDICES ? INDICES : VERTICES + cmd->index] = cmd;
        count_once(w, &cmd->range.buffer->counted_part, &parts->buffers);
        break;
    case CMD_BIND_BUFFER: count_once(w, &cmd->range.buffer->counted_part, &parts->buffers); break;
    case CMD_BIND_TEXTURE:
        if (cmd->texture.view) count_once(w, &cmd->texture.view->counted_part, &parts->textures);
        break;
    case CMD_DRAW:
    case CMD_DRAW_INDEXED:
    case CMD_DRAW_INDIRECT:
    case CMD_DRAW_INDEXED_INDIRECT:
        if (MAX(parts->textures, parts->buffers) >= parts->most || sdl_must_split(w->replay)) return start_next_part(w);
        return w->replay->status == PAWL_OK;
    default: break;
    }
    return true;
}

static NOINLINE bool replay_in_parts(struct drawing *w, const struct cmd *cmd, const struct cmd *end) {
    for (; cmd != end; cmd++)
        if (!follow_parts(w, cmd) || !replay_cmd(w, cmd)) return false;
    return true;
}

/* ---- The pass ---- */

static bool replay_cmds(struct drawing *w, const struct cmd *cmds, size_t count) {
    const struct cmd *const end = cmds + count;
    if (UNLIKELY(w->parts)) return replay_in_parts(w, cmds, end);
    for (const struct cmd *cmd = cmds; cmd != end; cmd++)
        if (!replay_cmd(w, cmd)) return false;
    return true;
}

void sdl_replay_render(struct replay *r, const struct pass *pass) {
    uint32_t most = resources_in_a_part(r, pass);
    if (!most && sdl_runs_on_cpu(r->device)) most = UINT32_MAX;
    struct attachments attachments;
    struct parts parts;
    struct drawing w; /* too large to zero for each small pass */
    sdl_ready_pass(r, pass);
    sdl_attach(r, pass->targets, &attachments);
    if (most) {
        parts = (struct parts){&attachments, .most = most};
        r->device->part++;
        sdl_store_everything(&attachments);
    }
    w.pass = sdl_begin_pass(r, &attachments);
    if (!w.pass) return;
    w.replay = r;
    w.parts = most ? &parts : NULL;
    w.arguments = w.first_word = 0;
    w.blocks = NULL;
    w.has_blend_constant = false;
    sdl_bind_pipeline(&w.binder, NULL);
    replay_cmds(&w, pass->cmds, pass->cmd_count);
    if (w.pass) SDL_EndGPURenderPass(w.pass);
    sdl_detach(r, &attachments);
}
