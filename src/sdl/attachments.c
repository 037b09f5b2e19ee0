#include "sdl/attachments.h"

#include <string.h>

/* A copy of the view, to be copied back after the pass. */
static SDL_GPUTexture *detour(struct replay *r, struct attachments *a, const struct backend_view *view) {
    SDL_GPUTexture *stand_in = sdl_stand_in(r, view->texture, image_of(view), view->texture->info.usage);
    a->detours[a->detour_count].view = view;
    a->detours[a->detour_count++].stand_in = stand_in;
    return stand_in;
}

/* SDL takes a level's side as 0 where it has shrunk to 1, and numbers a depth target's layers in a byte. */
static bool can_attach(const struct backend_texture *t, uint32_t level) {
    return t->info.width >> level && t->info.height >> level &&
           (is_color(t->format) || t->info.layer_count_or_depth <= UINT8_MAX);
}

static struct image attach(struct replay *r, struct attachments *a, const struct backend_view *view) {
    view->texture->version++;
    return LIKELY(can_attach(view->texture, view->level)) ? image_of(view)
                                                          : (struct image){.handle = detour(r, a, view)};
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

void sdl_attach(struct replay *r, const struct targets *t, struct attachments *a) {
    r->device->step++;
    a->targets = t;
    a->detour_count = 0;
    a->resolves_apart = false;
    for (uint32_t i = 0; i < t->color_count; i++) a->resolves_apart |= !t->colors[i].view || !t->colors[i].resolve;
    for (uint32_t i = 0; i < t->color_count; i++)
        a->colors[i] = t->colors[i].view ? describe_color(r, a, &t->colors[i]) : describe_blank(r, t);
    if (t->depth_view) a->depth = describe_depth(r, a, t);
}

void sdl_store_everything(struct attachments *a) {
    for (uint32_t i = 0; i < a->targets->color_count; i++)
        if (a->targets->colors[i].view)
            a->colors[i].store_op =
                a->colors[i].resolve_texture ? SDL_GPU_STOREOP_RESOLVE_AND_STORE : SDL_GPU_STOREOP_STORE;
    a->depth.store_op = a->depth.stencil_store_op = SDL_GPU_STOREOP_STORE;
}

void sdl_load_everything(struct attachments *a) {
    for (uint32_t i = 0; i < a->targets->color_count; i++)
        if (a->targets->colors[i].view) a->colors[i].load_op = SDL_GPU_LOADOP_LOAD;
    a->depth.load_op = a->depth.stencil_load_op = SDL_GPU_LOADOP_LOAD;
}

SDL_GPURenderPass *sdl_begin_pass(struct replay *r, const struct attachments *a) {
    const struct targets *t = a->targets;
    if (r->status != PAWL_OK) return NULL;
    sdl_end_copies(r);
    return SDL_BeginGPURenderPass(r->commands, a->colors, t->color_count, t->depth_view ? &a->depth : NULL);
}

void sdl_detach(struct replay *r, struct attachments *a) {
    if (a->resolves_apart && a->targets->layout.samples > 1) resolve_apart(r, a, a->targets);
    end_detours(r, a);
}

/* NVIDIA's driver keeps a coarse copy of each depth target, and a copy into one level and layer leaves that stale if
 * the command buffer last drew into another. The program's command buffer may not be split, so this draws nothing. */
void sdl_ready_to_overwrite(struct replay *r, const struct backend_texture *t, uint32_t level, uint32_t layer) {
    const bool has_several = t->info.num_levels * t->info.layer_count_or_depth > 1;
    if (!(t->info.usage & SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET) || !has_several || !can_attach(t, level)) return;
    const SDL_GPUDepthStencilTargetInfo target = {t->handle,
                                                  .load_op = SDL_GPU_LOADOP_LOAD,
                                                  .store_op = SDL_GPU_STOREOP_STORE,
                                                  .stencil_load_op = SDL_GPU_LOADOP_LOAD,
                                                  .stencil_store_op = SDL_GPU_STOREOP_STORE,
                                                  .mip_level = (Uint8)level,
                                                  .layer = (Uint8)layer};
    sdl_end_copies(r);
    SDL_GPURenderPass *pass = SDL_BeginGPURenderPass(r->commands, NULL, 0, &target);
    if (pass) SDL_EndGPURenderPass(pass);
    else sdl_stop(r, "begin a render pass");
}
