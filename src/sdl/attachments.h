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
        SDL_GPUTexture *stand_in;
    } detours[2 * PAWL_MAX_COLOR_TARGETS + 1];
    uint32_t detour_count;
    bool resolves_apart; /* SDL makes an invalid pass of targets that do not all resolve, or all not */
};

void sdl_attach(struct replay *r, const struct targets *t, struct attachments *a);
/* For a pass that goes in parts: each of them stores every target, and each but the first loads it. */
void sdl_store_everything(struct attachments *a);
void sdl_load_everything(struct attachments *a);
/* NULL once the replay has stopped. */
SDL_GPURenderPass *sdl_begin_pass(struct replay *r, const struct attachments *a);
/* Completes the targets, once SDL's pass has ended. */
void sdl_detach(struct replay *r, struct attachments *a);

#endif
