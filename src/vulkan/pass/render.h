/* Replays a render pass. */
#ifndef PAWL_VULKAN_PASS_RENDER_H
#define PAWL_VULKAN_PASS_RENDER_H

#include "vulkan/replay/replay.h"

void vk_replay_render(struct replay *r, const struct pass *pass);

#endif
