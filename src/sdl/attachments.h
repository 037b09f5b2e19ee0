/* A render pass's targets, as SDL can take them. */
#ifndef PAWL_SDL_ATTACHMENTS_H
#define PAWL_SDL_ATTACHMENTS_H

#include "sdl/replay.h"

struct attachments {
    const struct targets *targets;
    SDL_GPUColorTargetInfo colors[PAWL_MAX_COLOR_TARGETS];
    SDL_GPUDepthStencilTargetInfo depth;
    struct {
        const struct backend_view *view;
        SDL_GPUTexture *temporary;
    } substitutes[2 * PAWL_MAX_COLOR_TARGETS + 1]; /* drawn into in place of the view, and copied to it afterwards */
    uint32_t substitute_count;
    bool resolves_apart; /* in passes of their own, since SDL's pass is invalid if only some of its targets resolve */
};

/* SDL's pass on SDL's own targets. NULL once the replay has stopped. */
SDL_GPURenderPass *sdl_begin_render(struct replay *r, const SDL_GPUColorTargetInfo *colors, uint32_t color_count,
                                    const SDL_GPUDepthStencilTargetInfo *depth);

void sdl_attach(struct replay *r, const struct targets *t, struct attachments *a);
/* A second call goes on from what the first pass stored. NULL once the replay has stopped. */
SDL_GPURenderPass *sdl_begin_pass(struct replay *r, struct attachments *a);
/* Completes the targets, once SDL's pass has ended. */
void sdl_detach(struct replay *r, struct attachments *a);

/* Comes just before each copy into one of the core's textures that may hold depth. */
void sdl_before_copy_into(struct replay *r, const struct backend_texture *t, uint32_t level, uint32_t layer);

#endif
