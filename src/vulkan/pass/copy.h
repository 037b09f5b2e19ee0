/* Replays a copy pass, and its copies between buffers. */
#ifndef PAWL_VULKAN_PASS_COPY_H
#define PAWL_VULKAN_PASS_COPY_H

#include "vulkan/replay/replay.h"

void vk_replay_copy(struct replay *r, const struct pass *pass);

#endif
