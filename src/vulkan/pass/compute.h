/* Replays a compute pass. */
#ifndef PAWL_VULKAN_PASS_COMPUTE_H
#define PAWL_VULKAN_PASS_COMPUTE_H

#include "vulkan/replay/replay.h"

void vk_replay_compute(struct replay *r, const struct pass *pass);

#endif
