/* Merges a run of light draws into one indirect multi-draw, and counts what ends each run. */
#ifndef PAWL_VULKAN_FAST_MERGE_H
#define PAWL_VULKAN_FAST_MERGE_H

#include "vulkan/replay/replay.h"

/* `weight` is the number of the pass's commands. */
void vk_merge_begin_pass(struct replay *r, size_t weight);
const struct cmd *vk_merge_search(struct replay *r, const struct cmd *draw, const struct cmd *end);

/* Merges the run of draws that starts at `draw`, and returns the command after it. NULL if this draw stays apart. */
static inline const struct cmd *vk_merge_draws(struct replay *r, const struct cmd *draw, const struct cmd *end) {
    if (!r->merger.skipped) return vk_merge_search(r, draw, end);
    r->merger.skipped--;
    r->merger.breaks[r->merger.cause]++;
    return NULL;
}

/* Moves the replay's counts to the device's. */
void vk_merge_report(struct replay *r);

#endif
