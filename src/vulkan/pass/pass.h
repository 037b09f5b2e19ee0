/* Replays a pass of any kind, with its label and timestamps. */
#ifndef PAWL_VULKAN_PASS_PASS_H
#define PAWL_VULKAN_PASS_PASS_H

#include "vulkan/replay/replay.h"

void vk_replay_pass(struct replay *r, const struct pass *pass);

#endif
