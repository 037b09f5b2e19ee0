#include "sdl/attachments.h"

#include <string.h>

SDL_GPURenderPass *sdl_begin_render(struct replay *r, const SDL_GPUColorTargetInfo *colors, uint32_t color_count,
                                    const SDL_GPUDepthStencilTargetInfo *depth) {
    if (r->status != PAWL_OK) return NULL;
    sdl_end_copies(r);
    SDL_GPURenderPass *pass = sdl3.BeginGPURenderPass(r->commands, colors, color_count, depth);
    if (!pass) sdl_stop(r, "begin a render pass");
    return pass;
}

static void run_empty_pass(struct replay *r, const SDL_GPUColorTargetInfo *color,
                           const SDL_GPUDepthStencilTargetInfo *depth) {
    SDL_GPURenderPass *pass = sdl_begin_render(r, color, color != NULL, depth);
    if (pass) sdl3.EndGPURenderPass(pass);
}

static SDL_GPUTexture *substitute(struct replay *r, struct attachments *a, const struct backend_view *view) {
    a->substitutes[a->substitute_count].view = view;
    return a->substitutes[a->substitute_count++].temporary = sdl_temporary_copy(r, view, view->texture->info.usage);
}

/* SDL halves a target's sides for each level without stopping at 1, and numbers a depth target's layers in a byte. */
static bool can_attach(const struct backend_texture *t, uint32_t level) {
    return t->info.width >> level && t->info.height >> level &&
           (is_color(t->format) || t->info.layer_count_or_depth <= UINT8_MAX);
}

static struct subresource attach(struct replay *r, struct attachments *a, const struct backend_view *view) {
    view->texture->version++;
    return can_attach(view->texture, view->level) ? subresource_of(view)
                                                  : (struct subresource){.handle = substitute(r, a, view)};
}

static SDL_GPULoadOp load_op(pawl_load load) {
    return load == PAWL_LOAD_KEEP ? SDL_GPU_LOADOP_LOAD : SDL_GPU_LOADOP_CLEAR;
}

/* On the CPU a pass may be split (see sdl_must_split), and storing costs nothing. */
static SDL_GPUStoreOp store_op(const struct replay *r, pawl_store store) {
    return store == PAWL_STORE_KEEP || sdl_runs_on_cpu(r->device) ? SDL_GPU_STOREOP_STORE : SDL_GPU_STOREOP_DONT_CARE;
}

/* SDL has no empty slots. This target is neither loaded, written nor stored. */
static SDL_GPUColorTargetInfo describe_blank(struct replay *r, const struct targets *t) {
    SDL_GPUTextureCreateInfo info =
        sdl_describe_2d(BLANK_FORMAT, SDL_GPU_TEXTUREUSAGE_COLOR_TARGET, t->width, t->height);
    info.sample_count = sdl_samples(t->layout.samples);
    return (SDL_GPUColorTargetInfo){sdl_temporary(r, &info), .load_op = SDL_GPU_LOADOP_DONT_CARE,
                                    .store_op = SDL_GPU_STOREOP_DONT_CARE};
}

/* SDL resolves into the first level and layer, whichever it is told. */
static void add_resolve(struct replay *r, struct attachments *a, SDL_GPUColorTargetInfo *info,
                        const struct color_target *c) {
    c->resolve->texture->version++;
    info->store_op =
        store_op(r, c->store) == SDL_GPU_STOREOP_STORE ? SDL_GPU_STOREOP_RESOLVE_AND_STORE : SDL_GPU_STOREOP_RESOLVE;
    info->resolve_texture =
        c->resolve->level || c->resolve->layer ? substitute(r, a, c->resolve) : c->resolve->texture->handle;
}

static SDL_GPUColorTargetInfo describe_color(struct replay *r, struct attachments *a, const struct color_target *c) {
    const struct subresource image = attach(r, a, c->view);
    SDL_GPUColorTargetInfo info = {image.handle, image.level, image.layer, .load_op = load_op(c->load),
                                   .store_op = store_op(r, c->store)};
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
        run_empty_pass(r, &info, NULL);
    }
}

static SDL_GPUDepthStencilTargetInfo describe_depth(struct replay *r, struct attachments *a, const struct targets *t) {
    const struct subresource image = attach(r, a, t->depth_view);
    if (t->depth.read_only) t->depth_view->texture->version--; /* it is not written after all */
    t->depth_view->texture->depth_serial = r->serial;
    return (SDL_GPUDepthStencilTargetInfo){.texture = image.handle,
                                           .mip_level = (Uint8)image.level,
                                           .layer = (Uint8)image.layer,
                                           .clear_depth = t->depth.clear,
                                           .load_op = load_op(t->depth.load),
                                           .store_op = store_op(r, t->depth.store),
                                           .clear_stencil = t->depth.stencil_clear,
                                           .stencil_load_op = load_op(t->depth.stencil_load),
                                           .stencil_store_op = store_op(r, t->depth.stencil_store)};
}

void sdl_attach(struct replay *r, const struct targets *t, struct attachments *a) {
    sdl_recycle_temporaries(r->device);
    *a = (struct attachments){.targets = t};
    for (uint32_t i = 0; i < t->color_count; i++) a->resolves_apart |= !t->colors[i].view || !t->colors[i].resolve;
    for (uint32_t i = 0; i < t->color_count; i++)
        a->colors[i] = t->colors[i].view ? describe_color(r, a, &t->colors[i]) : describe_blank(r, t);
    if (t->depth_view) a->depth = describe_depth(r, a, t);
}

SDL_GPURenderPass *sdl_begin_pass(struct replay *r, struct attachments *a) {
    const struct targets *t = a->targets;
    SDL_GPURenderPass *pass = sdl_begin_render(r, a->colors, t->color_count, t->depth_view ? &a->depth : NULL);
    for (uint32_t i = 0; i < t->color_count; i++)
        if (t->colors[i].view) a->colors[i].load_op = SDL_GPU_LOADOP_LOAD;
    a->depth.load_op = a->depth.stencil_load_op = SDL_GPU_LOADOP_LOAD;
    return pass;
}

void sdl_detach(struct replay *r, struct attachments *a) {
    if (a->resolves_apart) resolve_apart(r, a, a->targets);
    for (uint32_t i = 0; i < a->substitute_count; i++) {
        const struct backend_view *view = a->substitutes[i].view;
        const SDL_GPUTextureCreateInfo info = sdl_describe_level(view->texture, view->level);
        sdl_copy_subresource(r, subresource_of(view), (struct subresource){.handle = a->substitutes[i].temporary},
                             &info);
    }
}

/* NVIDIA's driver (580.178) keeps a coarse copy of each depth target. A copy into one level and layer leaves that stale
 * if the same command buffer last drew into another, and later draws are culled by the old depths. An empty pass on
 * the destination prevents it. The program may have drawn into a shared texture unseen. */
void sdl_before_copy_into(struct replay *r, const struct backend_texture *t, uint32_t level, uint32_t layer) {
    const bool was_target =
        t->info.usage & SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET && (t->shared || t->depth_serial == r->serial);
    if (!was_target || t->info.num_levels * t->info.layer_count_or_depth == 1 || !can_attach(t, level)) return;
    run_empty_pass(r, NULL,
                   &(SDL_GPUDepthStencilTargetInfo){
                       t->handle, .load_op = SDL_GPU_LOADOP_LOAD, .store_op = SDL_GPU_STOREOP_STORE,
                       .stencil_load_op = SDL_GPU_LOADOP_LOAD, .stencil_store_op = SDL_GPU_STOREOP_STORE,
                       .mip_level = (Uint8)level, .layer = (Uint8)layer});
}
