/* Render passes. SDL can copy nothing while one is open, so a first walk over the commands readies all that the draws
 * will read. */
#include "sdl/replay.h"

#include <string.h>

enum { REPEATS_WORTH_A_VARIANT = 100 };
enum { USES_WORTH_PARTS = 800, PART_RESOURCES = 256 };

/* ---- Readying ---- */

struct readying {
    struct replay *replay;
    const struct backend_texture *depth; /* the target, which draws may sample if it is read-only */
    struct backend_pipeline *pipeline;
    uint64_t argument_bytes;
    struct backend_buffer *uniforms; /* a list of those that may go by instance */
    uint32_t repeats_needed;
    bool has_repeats;
};

static uint32_t repeats_needed(const struct backend_device *d) {
    return d->instance->fast_paths == PAWL_FAST_PATHS_FORCED ? 1 : REPEATS_WORTH_A_VARIANT;
}

static void ready_pipeline(struct readying *w, struct backend_pipeline *p) {
    const uint64_t step = w->replay->device->step;
    w->pipeline = p;
    if (p->in_pass.step != step) p->in_pass = (__typeof__(p->in_pass)){.step = step};
}

static void ready_block(struct readying *w, const struct cmd *cmd) {
    const struct backend_device *d = w->replay->device;
    struct backend_pipeline *p = surely(w->pipeline);
    struct backend_buffer *b = cmd->range.buffer;
    if (b->handle || !p->pushes_all) sdl_ready_buffer(w->replay, b, ROLE_DRAW_STORAGE);
    if (!(p->can_go_by_instance & bit(cmd->index))) return;
    if (p->in_pass.latest == bit(cmd->index) && ++p->in_pass.repeats == w->repeats_needed) w->has_repeats = true;
    p->in_pass.latest = bit(cmd->index);
    if (b->listed_step == d->step) return;
    b->listed_step = d->step;
    b->next_listed = w->uniforms;
    w->uniforms = b;
}

static void ready_cmds(struct readying *w, const struct cmd *cmds, size_t count) {
    struct replay *r = w->replay;
    for (const struct cmd *cmd = cmds; cmd != cmds + count; cmd++) {
        switch (cmd->kind) {
        case CMD_BIND_PIPELINE: ready_pipeline(w, cmd->pipeline); break;
        case CMD_BIND_BUFFER: ready_block(w, cmd); break;
        case CMD_BIND_TEXTURE:
            if (cmd->texture.view) sdl_ready_view(r, cmd->texture.view, cmd->texture.view->texture == w->depth);
            break;
        case CMD_BIND_VERTICES: sdl_ready_buffer(r, cmd->range.buffer, ROLE_VERTEX); break;
        case CMD_BIND_INDICES: sdl_ready_buffer(r, cmd->range.buffer, ROLE_INDEX); break;
        case CMD_DRAW: surely(w->pipeline)->in_pass.has_instances |= cmd->draw.instances > 1; break;
        case CMD_DRAW_INDEXED: surely(w->pipeline)->in_pass.has_instances |= cmd->draw_indexed.instances > 1; break;
        case CMD_DRAW_INDIRECT:
        case CMD_DRAW_INDEXED_INDIRECT:
            surely(w->pipeline)->in_pass.has_instances = true;
            w->argument_bytes += (uint64_t)cmd->indirect.draws * argument_bytes(cmd);
            break;
        case CMD_DRAW_BUNDLE: ready_cmds(w, cmd->bundle.cmds, cmd->bundle.count); break;
        default: break;
        }
    }
}

static void extend_run(struct replay *r, struct guard_run *run, const struct cmd *cmd, uint64_t limit) {
    const uint64_t size = (uint64_t)run->count * run->bytes_each;
    const bool follows = cmd->indirect.buffer == run->from && cmd->indirect.offset == run->offset + size &&
                         argument_bytes(cmd) == run->bytes_each && limit == run->limit &&
                         run->count + cmd->indirect.draws <= sdl_limit(r->device, PAWL_LIMIT_MAX_INDIRECT_DRAWS);
    if (!follows) {
        if (run->count) sdl_guard(r, run);
        *run = (struct guard_run){
            cmd->indirect.buffer, cmd->indirect.offset, run->to_offset + size, 0, argument_bytes(cmd), limit};
    }
    run->count += cmd->indirect.draws;
}

/* The safe arguments of the pass's indirect draws end up packed, in the order of the draws. */
static void guard_cmds(struct replay *r, struct guard_run *run, const struct cmd *cmds, size_t count) {
    uint64_t indices = 0;
    for (const struct cmd *cmd = cmds; cmd != cmds + count; cmd++) {
        if (cmd->kind == CMD_BIND_INDICES) indices = cmd->range.size / (cmd->index == PAWL_INDEX_16 ? 2 : 4);
        if (cmd->kind == CMD_DRAW_BUNDLE) guard_cmds(r, run, cmd->bundle.cmds, cmd->bundle.count);
        if (cmd->kind == CMD_DRAW_INDIRECT) extend_run(r, run, cmd, 0);
        if (cmd->kind == CMD_DRAW_INDEXED_INDIRECT) extend_run(r, run, cmd, indices);
    }
}

static void ready_pass(struct replay *r, const struct pass *pass) {
    const struct backend_view *depth = pass->targets->depth_view;
    struct readying w = {
        .replay = r, .depth = depth ? depth->texture : NULL, .repeats_needed = repeats_needed(r->device)};
    r->device->step++;
    ready_cmds(&w, pass->cmds, pass->cmd_count);
    for (struct backend_buffer *b = w.uniforms; b && w.has_repeats; b = b->next_listed)
        sdl_ready_buffer(r, b, ROLE_DRAW_STORAGE);
    if (!w.argument_bytes || !sdl_guard_reserve(r, w.argument_bytes)) return;
    struct guard_run run = {0};
    guard_cmds(r, &run, pass->cmds, pass->cmd_count);
    sdl_guard(r, &run);
}

/* ---- Targets ---- */

struct attachments {
    SDL_GPUColorTargetInfo colors[PAWL_MAX_COLOR_TARGETS];
    SDL_GPUDepthStencilTargetInfo depth;
    struct {
        const struct backend_view *view;
        SDL_GPUTexture *stand_in;
    } detours[2 * PAWL_MAX_COLOR_TARGETS + 1];
    uint32_t detour_count;
    bool resolves_apart; /* SDL makes an invalid pass of targets that do not all resolve, or all not */
};

/* A copy of the view, to be copied back after the pass. */
static SDL_GPUTexture *detour(struct replay *r, struct attachments *a, const struct backend_view *view) {
    SDL_GPUTexture *stand_in = sdl_stand_in(r, view->texture, image_of(view), view->texture->info.usage);
    a->detours[a->detour_count].view = view;
    a->detours[a->detour_count++].stand_in = stand_in;
    return stand_in;
}

/* SDL takes a level's side as 0 where it has shrunk to 1, and numbers a depth target's layers in a byte. */
static struct image attach(struct replay *r, struct attachments *a, const struct backend_view *view) {
    struct backend_texture *t = view->texture;
    t->version++;
    const bool has_size = t->info.width >> view->level && t->info.height >> view->level;
    if (LIKELY(has_size && (is_color(t->format) || t->info.layer_count_or_depth <= UINT8_MAX))) return image_of(view);
    return (struct image){.handle = detour(r, a, view)};
}

static void end_detours(struct replay *r, const struct attachments *a) {
    for (uint32_t i = 0; i < a->detour_count; i++) {
        const struct backend_view *view = a->detours[i].view;
        const SDL_GPUTextureCreateInfo info = sdl_describe_image(view->texture, view->level);
        sdl_copy_image(r, image_of(view), (struct image){.handle = a->detours[i].stand_in}, &info);
    }
}

static SDL_GPULoadOp load_op(pawl_load load) {
    return load == PAWL_LOAD_KEEP ? SDL_GPU_LOADOP_LOAD : SDL_GPU_LOADOP_CLEAR;
}
static SDL_GPUStoreOp store_op(pawl_store store) {
    return store == PAWL_STORE_KEEP ? SDL_GPU_STOREOP_STORE : SDL_GPU_STOREOP_DONT_CARE;
}

/* SDL has no empty slots. This target is neither loaded, written nor stored. */
static SDL_GPUColorTargetInfo describe_blank(struct replay *r, const struct targets *t) {
    SDL_GPUTextureCreateInfo info =
        sdl_describe_flat(BLANK_FORMAT, SDL_GPU_TEXTUREUSAGE_COLOR_TARGET, t->width, t->height);
    info.sample_count = sdl_samples(t->layout.samples);
    return (SDL_GPUColorTargetInfo){sdl_temporary(r, &info), .load_op = SDL_GPU_LOADOP_DONT_CARE,
                                    .store_op = SDL_GPU_STOREOP_DONT_CARE};
}

/* SDL resolves into the first level and layer, whichever it is told. */
static void add_resolve(struct replay *r, struct attachments *a, SDL_GPUColorTargetInfo *info,
                        const struct color_target *c) {
    c->resolve->texture->version++;
    info->store_op = c->store == PAWL_STORE_KEEP ? SDL_GPU_STOREOP_RESOLVE_AND_STORE : SDL_GPU_STOREOP_RESOLVE;
    info->resolve_texture =
        c->resolve->level || c->resolve->layer ? detour(r, a, c->resolve) : c->resolve->texture->handle;
}

static SDL_GPUColorTargetInfo describe_color(struct replay *r, struct attachments *a, const struct color_target *c) {
    const struct image image = attach(r, a, c->view);
    SDL_GPUColorTargetInfo info = {image.handle, image.level, image.layer, .load_op = load_op(c->load),
                                   .store_op = store_op(c->store)};
    /* Vulkan gets these bits as they are, and reads them as integers for an integer format. */
    memcpy(&info.clear_color, &c->clear, sizeof info.clear_color);
    if (c->resolve && a->resolves_apart) info.store_op = SDL_GPU_STOREOP_STORE;
    else if (c->resolve) add_resolve(r, a, &info, c);
    return info;
}

static void resolve_apart(struct replay *r, struct attachments *a, const struct targets *t) {
    for (const struct color_target *c = t->colors; c < t->colors + t->color_count; c++) {
        if (!c->view || !c->resolve) continue;
        SDL_GPUColorTargetInfo info = {.texture = c->view->texture->handle, .load_op = SDL_GPU_LOADOP_LOAD};
        add_resolve(r, a, &info, c);
        if (r->status != PAWL_OK) return;
        sdl_end_copies(r);
        SDL_EndGPURenderPass(SDL_BeginGPURenderPass(r->commands, &info, 1, NULL));
    }
}

static SDL_GPUDepthStencilTargetInfo describe_depth(struct replay *r, struct attachments *a, const struct targets *t) {
    const struct image image = attach(r, a, t->depth_view);
    if (t->depth.read_only) t->depth_view->texture->version--;
    return (SDL_GPUDepthStencilTargetInfo){.texture = image.handle,
                                           .mip_level = (Uint8)image.level,
                                           .layer = (Uint8)image.layer,
                                           .clear_depth = t->depth.clear,
                                           .load_op = load_op(t->depth.load),
                                           .store_op = store_op(t->depth.store),
                                           .clear_stencil = t->depth.stencil_clear,
                                           .stencil_load_op = load_op(t->depth.stencil_load),
                                           .stencil_store_op = store_op(t->depth.stencil_store)};
}

static void describe_targets(struct replay *r, const struct targets *t, struct attachments *a) {
    r->device->step++;
    a->detour_count = 0;
    a->resolves_apart = false;
    for (uint32_t i = 0; i < t->color_count; i++) a->resolves_apart |= !t->colors[i].view || !t->colors[i].resolve;
    for (uint32_t i = 0; i < t->color_count; i++)
        a->colors[i] = t->colors[i].view ? describe_color(r, a, &t->colors[i]) : describe_blank(r, t);
    if (t->depth_view) a->depth = describe_depth(r, a, t);
}

static void store_everything(const struct targets *t, struct attachments *a) {
    for (uint32_t i = 0; i < t->color_count; i++)
        if (t->colors[i].view) a->colors[i].store_op = SDL_GPU_STOREOP_STORE;
    a->depth.store_op = a->depth.stencil_store_op = SDL_GPU_STOREOP_STORE;
}

static void load_everything(const struct targets *t, struct attachments *a) {
    for (uint32_t i = 0; i < t->color_count; i++)
        if (t->colors[i].view) a->colors[i].load_op = SDL_GPU_LOADOP_LOAD;
    a->depth.load_op = a->depth.stencil_load_op = SDL_GPU_LOADOP_LOAD;
}

static SDL_GPURenderPass *begin_pass(struct replay *r, const struct targets *t, const struct attachments *a) {
    if (r->status != PAWL_OK) return NULL;
    sdl_end_copies(r);
    r->device->part++;
    return SDL_BeginGPURenderPass(r->commands, a->colors, t->color_count, t->depth_view ? &a->depth : NULL);
}

/* ---- Drawing ---- */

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

/* At each bind, SDL searches all the textures, or buffers, that the command buffer has used. So a pass that has very
 * many goes in parts, each with a command buffer of its own. */
struct parts {
    const struct targets *targets;
    struct attachments *attachments;
    uint32_t most, textures, buffers; /* in one part, and in this one */
    const struct cmd *states[STATES];
};

struct drawing {
    struct replay *replay;
    SDL_GPURenderPass *pass;
    uint32_t arguments; /* the offset of the next indirect draw's */
    bool has_blend_constant;
    struct buffer_range by_instance; /* what is bound to that element of the binder's */
    struct parts *parts;             /* NULL for a pass that stays whole */
    struct binder binder;
};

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
    if (!w->has_blend_constant && b->pipeline->blends) set_blend_constant(w, (float[4]){0}); /* SDL starts with ones */
    return true;
}

static ALWAYS_INLINE bool send_changes(struct drawing *w) {
    struct binder *b = &w->binder;
    if (!b->changed) return true;
    if (UNLIKELY(!sdl_has_variant(b)) && !send_variant(w)) return false;
    if (!send_stage(w, SPIRV_VERTEX) || !send_stage(w, SPIRV_FRAGMENT)) return false;
    b->changed = 0;
    return true;
}

/* An empty range may start at the buffer's end, which Vulkan does not allow. */
static SDL_GPUBufferBinding binding_of(const struct buffer_range *range, enum role role) {
    return (SDL_GPUBufferBinding){range->buffer->as[role], range->size ? (Uint32)range->offset : 0};
}

static void bind_pipeline(struct drawing *w, struct backend_pipeline *p) {
    sdl_bind_pipeline(&w->binder, p);
    w->by_instance.buffer = NULL;
    if (p->in_pass.repeats >= repeats_needed(w->replay->device) && !p->in_pass.has_instances)
        w->binder.by_instance = p->in_pass.latest;
}

static void bind_block(struct drawing *w, const struct cmd *cmd) {
    struct binder *b = &w->binder;
    if (b->by_instance != bit(cmd->index)) {
        sdl_bind_buffer(b, cmd);
        return;
    }
    if (cmd->range.buffer != w->by_instance.buffer) b->changed |= b->by_instance;
    b->bound[cmd->index] = cmd;
    w->by_instance = cmd->range;
}

static uint32_t first_instance(const struct drawing *w, uint32_t given) {
    return w->by_instance.buffer ? (uint32_t)(w->by_instance.offset / 4) : given;
}

static void draw(struct drawing *w, const struct cmd *cmd) {
    struct backend_device *d = w->replay->device;
    d->draw_calls++;
    if (cmd->kind == CMD_DRAW) {
        const pawl_draw_args *a = &cmd->draw;
        SDL_DrawGPUPrimitives(w->pass, a->vertices, a->instances, a->first_vertex,
                              first_instance(w, a->first_instance));
    } else if (cmd->kind == CMD_DRAW_INDEXED) {
        const pawl_draw_indexed_args *a = &cmd->draw_indexed;
        SDL_DrawGPUIndexedPrimitives(w->pass, a->indices, a->instances, a->first_index, a->base_vertex,
                                     first_instance(w, a->first_instance));
    } else {
        (cmd->kind == CMD_DRAW_INDIRECT ? SDL_DrawGPUPrimitivesIndirect : SDL_DrawGPUIndexedPrimitivesIndirect)(
            w->pass, d->arguments->handle, w->arguments, cmd->indirect.draws);
        w->arguments += cmd->indirect.draws * argument_bytes(cmd);
    }
}

static ALWAYS_INLINE void bind_geometry(const struct drawing *w, const struct cmd *cmd) {
    const bool indices = cmd->kind == CMD_BIND_INDICES;
    const SDL_GPUBufferBinding binding = binding_of(&cmd->range, indices ? ROLE_INDEX : ROLE_VERTEX);
    if (indices)
        SDL_BindGPUIndexBuffer(w->pass, &binding,
                               cmd->index == PAWL_INDEX_16 ? SDL_GPU_INDEXELEMENTSIZE_16BIT
                                                           : SDL_GPU_INDEXELEMENTSIZE_32BIT);
    else if (surely(w->binder.pipeline)->info->vertex_buffers & bit(cmd->index))
        SDL_BindGPUVertexBuffers(w->pass, w->binder.pipeline->vertex_slots[cmd->index], &binding, 1);
}

static bool replay_cmds(struct drawing *w, const struct cmd *cmds, size_t count);

static ALWAYS_INLINE bool replay_cmd(struct drawing *w, const struct cmd *cmd) {
    switch (cmd->kind) {
    case CMD_BIND_PIPELINE: bind_pipeline(w, cmd->pipeline); break;
    case CMD_BIND_BUFFER: bind_block(w, cmd); break;
    case CMD_BIND_TEXTURE: sdl_bind_texture(&w->binder, cmd); break;
    case CMD_BIND_VERTICES:
    case CMD_BIND_INDICES: bind_geometry(w, cmd); break;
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
    case CMD_DRAW:
    case CMD_DRAW_INDEXED:
    case CMD_DRAW_INDIRECT:
    case CMD_DRAW_INDEXED_INDIRECT:
        if (!send_changes(w)) return false;
        draw(w, cmd);
        break;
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
    if (instance->fast_paths == PAWL_FAST_PATHS_FORCED) return 2;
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
    sdl_submit_so_far(w->replay, false);
    load_everything(parts->targets, parts->attachments);
    w->pass = begin_pass(w->replay, parts->targets, parts->attachments);
    if (!w->pass) return false;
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
        return LIKELY(MAX(parts->textures, parts->buffers) < parts->most) || start_next_part(w);
    default: break;
    }
    return true;
}

/* ---- The pass ---- */

static bool replay_cmds(struct drawing *w, const struct cmd *cmds, size_t count) {
    const bool has_parts = w->parts;
    for (const struct cmd *cmd = cmds; cmd != cmds + count; cmd++)
        if ((has_parts && !follow_parts(w, cmd)) || !replay_cmd(w, cmd)) return false;
    return true;
}

void sdl_replay_render(struct replay *r, const struct pass *pass) {
    const uint32_t most = resources_in_a_part(r, pass);
    struct attachments attachments;
    struct parts parts;
    struct drawing w;
    ready_pass(r, pass);
    describe_targets(r, pass->targets, &attachments);
    if (most) {
        parts = (struct parts){pass->targets, &attachments, .most = most};
        store_everything(pass->targets, &attachments);
    }
    w.pass = begin_pass(r, pass->targets, &attachments);
    if (!w.pass) return;
    w.replay = r;
    w.parts = most ? &parts : NULL;
    w.arguments = 0;
    w.by_instance = (struct buffer_range){0};
    w.has_blend_constant = false;
    sdl_bind_pipeline(&w.binder, NULL);
    replay_cmds(&w, pass->cmds, pass->cmd_count);
    if (w.pass) SDL_EndGPURenderPass(w.pass);
    if (attachments.resolves_apart && pass->targets->layout.samples > 1) resolve_apart(r, &attachments, pass->targets);
    end_detours(r, &attachments);
}
