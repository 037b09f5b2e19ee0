#include "vulkan/pass/guard.h"

#include "vulkan/pass/indirect.h"
#include "vulkan/replay/kernel.h"

#include "guard.comp.h"

/* Older versions of lavapipe, such as Debian 12's, ignore the offset of the bound indices in an indirect draw. */
uint64_t vk_guarded_index_offset(const struct backend_device *d, const struct cmd *indices) {
    return d->paths.robust_ranges || vk_offset(&indices->range) + indices->range.size > UINT32_MAX
               ? 0
               : vk_offset(&indices->range);
}

static void run_guard(struct replay *r, const struct indirect_run *run, struct buffer_range safe) {
    const struct cmd *cmd = run->first;
    uint64_t limit = r->device->limits[PAWL_LIMIT_MAX_WORKGROUPS], base = 0;
    if (run->indices) {
        limit = run->indices->range.size >> index_shift(run->indices->index);
        base = vk_guarded_index_offset(r->device, run->indices) >> index_shift(run->indices->index);
    }
    safe.offset += run->safe_offset;
    const uint64_t bytes = indirect_bytes(cmd);
    const uint64_t lead = cmd->indirect.offset % BUFFER_ALIGNMENT, safe_lead = safe.offset % BUFFER_ALIGNMENT;
    const struct cmd from = {
        .range = {cmd->indirect.buffer, cmd->indirect.offset - lead, lead + (run->count - 1) * run->step + bytes}};
    const struct cmd to = {.range = {safe.buffer, safe.offset - safe_lead, safe_lead + run->count * bytes}};
    const guard_comp_push push = {.first = (uint32_t)lead / 4,
                                  .count = run->count,
                                  .words = (uint32_t)bytes / 4,
                                  .limit = (uint32_t)MIN(limit, UINT32_MAX),
                                  .first_instances =
                                      r->device->physical->has.v10.features.drawIndirectFirstInstance ? UINT32_MAX : 0,
                                  .base = (uint32_t)base,
                                  .gap = ((int32_t)run->step - (int32_t)bytes) / 4,
                                  .safe_first = (uint32_t)safe_lead / 4};
    vk_kernel_run(r, KERNEL_GUARD, (const struct cmd *[]){&from, &to}, &push,
                  divide_up(run->count, GUARD_COMP_WORKGROUP_X));
}

bool vk_guard_dispatch(struct replay *r, const struct cmd *cmd, struct buffer_range *safe, struct history *history) {
    if (!vk_kernel_ready(r, KERNEL_GUARD) || !vk_scratch_on_device(r, indirect_bytes(cmd), safe)) return false;
    vk_access_buffer(r, cmd->indirect.buffer, COMPUTE_READ);
    vk_access(r, history, COMPUTE_WRITE);
    vk_barrier(r);
    run_guard(r, &(struct indirect_run){.first = cmd, .count = 1}, *safe);
    return r->result >= 0;
}

static bool is_guarded_early(void *replay, const struct cmd *cmd) {
    const struct replay *r = replay;
    return cmd->kind == CMD_DISPATCH_INDIRECT ? !cmd->indirect.buffer->is_written : vk_guards(r->device, cmd);
}

static void access_run(void *r, const struct indirect_run *run) {
    vk_access_buffer(r, run->first->indirect.buffer, COMPUTE_READ);
}

static void guard_run(void *r, const struct indirect_run *run) { run_guard(r, run, ((struct replay *)r)->guarded); }

void vk_guard_pass(struct replay *r, const struct pass *pass, struct history *history) {
    const uint64_t bytes = indirect_gather(pass, is_guarded_early, access_run, r);
    if (!bytes || !vk_kernel_ready(r, KERNEL_GUARD) || !vk_scratch_on_device(r, bytes, &r->guarded)) return;
    vk_access(r, history, COMPUTE_WRITE);
    vk_barrier(r);
    indirect_gather(pass, is_guarded_early, guard_run, r);
}

/* Declares the safe arguments as an access of the render pass's own step. */
void vk_guard_draws(struct replay *r, const struct pass *pass) {
    if (!r->device->paths.guarded_draws || !vk_pass_has(pass, ACCESS_INDIRECT)) return;
    struct history history = {0};
    vk_guard_pass(r, pass, &history);
    vk_access(r, &history, ACCESS_INDIRECT);
}
