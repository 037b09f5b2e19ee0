/* Indirect arguments come from the GPU, where nothing has checked them. Where wrong ones could lose the device or reach
 * another resource, a small dispatch first copies them, mended, into scratch memory. */
#include "vulkan/replay.h"

#include "guard.comp.h"

uint32_t vk_argument_bytes(const struct cmd *cmd) {
    if (cmd->kind == CMD_DISPATCH_INDIRECT) return sizeof(VkDispatchIndirectCommand);
    return cmd->kind == CMD_DRAW_INDIRECT ? sizeof(VkDrawIndirectCommand) : sizeof(VkDrawIndexedIndirectCommand);
}

static bool has_first_instances(const struct backend_device *d) {
    return d->physical->has.v10.features.drawIndirectFirstInstance;
}

/* Vertices are always fetched robustly, but indices only on a tight device. */
bool vk_guards(const struct backend_device *d, const struct cmd *cmd) {
    if (cmd->kind == CMD_DRAW_INDIRECT) return !has_first_instances(d);
    return cmd->kind == CMD_DRAW_INDEXED_INDIRECT && !(d->paths.tight && has_first_instances(d));
}

/* Older versions of lavapipe ignore the offset of the bound indices in an indirect draw. */
uint64_t vk_guarded_index_offset(const struct backend_device *d, const struct cmd *indices) {
    return d->paths.tight || vk_offset(&indices->range) + indices->range.size > UINT32_MAX ? 0
                                                                                           : vk_offset(&indices->range);
}

static void run_guard(struct replay *r, const struct cmd *cmd, uint32_t count, uint64_t limit, uint64_t base,
                      struct buffer_range safe) {
    const uint64_t lead = cmd->indirect.offset % BUFFER_ALIGNMENT;
    safe.size = (uint64_t)count * vk_argument_bytes(cmd);
    const struct cmd from = {.range = {cmd->indirect.buffer, cmd->indirect.offset - lead, lead + safe.size}};
    const struct cmd to = {.range = safe};
    const struct guard_push push = {(uint32_t)lead / 4,
                                    count,
                                    vk_argument_bytes(cmd) / 4,
                                    (uint32_t)MIN(limit, UINT32_MAX),
                                    has_first_instances(r->device) ? UINT32_MAX : 0,
                                    (uint32_t)base};
    vk_kernel_run(r, KERNEL_GUARD, (const struct cmd *[]){&from, &to}, &push, divide_up(count, GUARD_COMP_WORKGROUP_X));
}

bool vk_guard_dispatch(struct replay *r, const struct cmd *cmd, struct buffer_range *safe, struct history *history) {
    if (!vk_kernel_ready(r, KERNEL_GUARD) || !vk_scratch_work(r, vk_argument_bytes(cmd), safe)) return false;
    vk_access_buffer(r, cmd->indirect.buffer, COMPUTE_READ);
    vk_access(r, history, COMPUTE_WRITE);
    vk_order(r);
    run_guard(r, cmd, 1, r->device->limits[PAWL_LIMIT_MAX_WORKGROUPS], 0, *safe);
    return r->result >= 0;
}

/* Goes through the draws that need a guard, and returns the bytes that their arguments take. With no `safe` it names
 * what the guards will read, and with one it runs them. */
static uint64_t walk_draws(struct replay *r, const struct cmd *cmds, size_t count, const struct buffer_range *safe,
                           uint64_t bytes) {
    uint64_t indices = 0, base = 0;
    for (const struct cmd *cmd = cmds; cmd != cmds + count; cmd++) {
        if (cmd->kind == CMD_BIND_INDICES) {
            const uint32_t shift = cmd->index == PAWL_INDEX_16 ? 1 : 2;
            indices = cmd->range.size >> shift;
            base = vk_guarded_index_offset(r->device, cmd) >> shift;
        }
        if (cmd->kind == CMD_DRAW_BUNDLE) bytes = walk_draws(r, cmd->bundle.cmds, cmd->bundle.count, safe, bytes);
        if (!vk_guards(r->device, cmd)) continue;
        if (safe)
            run_guard(r, cmd, cmd->indirect.draws, indices, base,
                      (struct buffer_range){safe->buffer, safe->offset + bytes, 0});
        else vk_access_buffer(r, cmd->indirect.buffer, COMPUTE_READ);
        bytes += align_up((uint64_t)cmd->indirect.draws * vk_argument_bytes(cmd), BUFFER_ALIGNMENT);
    }
    return bytes;
}

static bool draws_indirectly(const struct pass *pass) {
    for (size_t i = 0; i < pass->use_count; i++)
        if (pass->uses[i].access == ACCESS_INDIRECT) return true;
    return false;
}

/* Names the safe arguments as an access of the render pass's own step. */
void vk_guard_draws(struct replay *r, const struct pass *pass) {
    if ((r->device->paths.tight && has_first_instances(r->device)) || !draws_indirectly(pass)) return;
    const uint64_t bytes = walk_draws(r, pass->cmds, pass->cmd_count, NULL, 0);
    if (!bytes || !vk_kernel_ready(r, KERNEL_GUARD) || !vk_scratch_work(r, bytes, &r->guarded)) return;
    struct history history = {0};
    vk_access(r, &history, COMPUTE_WRITE);
    vk_order(r);
    walk_draws(r, pass->cmds, pass->cmd_count, &r->guarded, 0);
    vk_access(r, &history, ACCESS_INDIRECT);
}
