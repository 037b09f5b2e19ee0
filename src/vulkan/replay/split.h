/* Lavapipe maps memory for each descriptor set, and for a copy of one at each bind with dynamic offsets. It crashes
 * when the process has no mappings left, and Linux allows about 65,000. It unmaps the copies at the end of their
 * command buffer, so a long submission is split into several. Idle sets are freed, after a wait if need be. */
#ifndef PAWL_VULKAN_REPLAY_SPLIT_H
#define PAWL_VULKAN_REPLAY_SPLIT_H

#include "vulkan/replay/replay.h"

uint64_t vk_binds_allowed(const struct backend_device *device);
static inline bool vk_must_split(const struct replay *r) { return UNLIKELY(r->binds >= r->most_binds); }
/* Goes on in a new command buffer, with nothing bound. With `waits`, all that was recorded has run when it returns. */
COLD bool vk_split(struct replay *r, bool waits);

#endif
