/* Debug labels, for a tool that is attached. */
#ifndef PAWL_VULKAN_REPLAY_MARKER_H
#define PAWL_VULKAN_REPLAY_MARKER_H

#include "vulkan/replay/replay.h"

void vk_replay_marker(struct replay *r, const struct cmd *cmd);

#endif
