/* Merges a run of light draws into one indirect multi-draw. */
#ifndef PAWL_VULKAN_FAST_MERGE_H
#define PAWL_VULKAN_FAST_MERGE_H

#include "vulkan/replay/replay.h"

/* Merges the run of draws that starts at `draw`, and returns the command after it. If they should stay apart,
 * it returns NULL, and `retry` gets the first command at which to try again. */
const struct cmd *vk_merge_draws(struct replay *r, const struct cmd *draw, const struct cmd *end,
                                 const struct cmd **retry);

#endif
