/* Indirect arguments come from the GPU, where nothing has checked them. Where wrong ones could lose the device or reach
 * another resource, a small dispatch first copies them into scratch memory, clamped. */
#ifndef PAWL_VULKAN_PASS_GUARD_H
#define PAWL_VULKAN_PASS_GUARD_H

#include "vulkan/replay/replay.h"

static inline bool vk_guards(const struct backend_device *device, const struct cmd *cmd) {
    return device->paths.guarded_draws >> cmd->kind & 1;
}
/* How much of an index buffer's offset the guard adds to each first index, in bytes. The bind must leave that out. */
uint64_t vk_guarded_index_offset(const struct backend_device *device, const struct cmd *indices);

/* Before a pass, these guard its commands into `r->guarded`. The second leaves out dispatches whose buffer
 * `is_written`. `history` is that of the safe arguments. */
void vk_guard_draws(struct replay *r, const struct pass *pass);
void vk_guard_pass(struct replay *r, const struct pass *pass, struct history *history);
/* Guards a dispatch that was left out, just before it runs. It leaves the guard's pipeline bound. */
bool vk_guard_dispatch(struct replay *r, const struct cmd *cmd, struct buffer_range *safe, struct history *history);

#endif
