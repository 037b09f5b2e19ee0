/* Render passes. */
#ifndef PAWL_WEBGPU_RENDER_H
#define PAWL_WEBGPU_RENDER_H

#include "webgpu/replay.h"

void web_replay_render(struct replay *r, const struct pass *pass);
void web_replay_draws(struct replay *r, const struct cmd *cmds, size_t count);

#endif
