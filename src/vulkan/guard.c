/* Indirect arguments come from the GPU, where nothing has checked them. Where wrong ones could lose the device or reach
 * another resource, a small dispatch first copies them, mended, into scratch memory. */
#include "vulkan/replay.h"

#include "guard.comp.h"

/* Older versions of lavapipe ignore the offset of the bound indices in an indirect draw. */
uint64_t vk_guarded_index_offset(const struct backend_device *d, const struct cmd *indices) {
    return d->paths.tight || vk_offset(&indices->range) + indices->range.size > UINT32_MAX ? 0
                                                                                           : vk_offset(&indices->range);
}

/* Arguments at even steps through one buffer, which one dispatch guards. */
struct run {
    const struct cmd *first;
    uint32_t count;
    uint64_t step; /* in bytes; 0 where they repeat */
};

static void run_guard(struct replay *r, struct run run, uint64_t limit, uint64_t base, struct buffer_range safe) {
    const struct cmd *cmd = run.first;
    const uint64_t bytes = vk_argument_bytes(cmd);
    const uint64_t lead = cmd->indirect.offset % BUFFER_ALIGNMENT, place = safe.offset % BUFFER_ALIGNMENT;
    const struct cmd from = {
        .range = {cmd->indirect.buffer, cmd->indirect.offset - lead, lead + (run.count - 1) * run.step + bytes}};
    const struct cmd to = {.range = {safe.buffer, safe.offset - place, place + run.count * bytes}};
    const struct guard_push push = {
        .first = (uint32_t)lead / 4,
        .count = run.count,
        .words = (uint32_t)bytes / 4,
        .limit = (uint32_t)MIN(limit, UINT32_MAX),
        .first_instances = r->device->physical->has.v10.features.drawIndirectFirstInstance ? UINT32_MAX : 0,
        .base = (uint32_t)base,
        .gap = ((int32_t)run.step - (int32_t)bytes) / 4,
        .place = (uint32_t)place / 4};
    vk_kernel_run(r, KERNEL_GUARD, (const struct cmd *[]){&from, &to}, &push,
                  divide_up(run.count, GUARD_COMP_WORKGROUP_X));
}

bool vk_is_indirect(const struct pass *pass) {
    for (size_t i = 0; i < pass->use_count; i++)
        if (pass->uses[i].access == ACCESS_INDIRECT) return true;
    return false;
}

/* ---- Dispatches ---- */

static void guard_counts(struct replay *r, struct run run, struct buffer_range safe) {
    run_guard(r, run, r->device->limits[PAWL_LIMIT_MAX_WORKGROUPS], 0, safe);
}

bool vk_guard_dispatch(struct replay *r, const struct cmd *cmd, struct buffer_range *safe, struct history *history) {
    if (!vk_kernel_ready(r, KERNEL_GUARD) || !vk_scratch_work(r, vk_argument_bytes(cmd), safe)) return false;
    vk_access_buffer(r, cmd->indirect.buffer, COMPUTE_READ);
    vk_access(r, history, COMPUTE_WRITE);
    vk_order(r);
    guard_counts(r, (struct run){cmd, 1, 0}, *safe);
    return r->result >= 0;
}

static void mark_written(const struct pass *pass, bool is_written) {
    for (const struct use *use = pass->uses; use != pass->uses + pass->use_count; use++)
        if (use->access == ACCESS_STORAGE_WRITE && !use->is_texture) use->buffer->is_written = is_written;
}

void vk_unmark_written(const struct pass *pass) { mark_written(pass, false); }

static bool is_guarded_early(const struct cmd *cmd) {
    return cmd->kind == CMD_DISPATCH_INDIRECT && !cmd->indirect.buffer->is_written;
}

/* Keeps a run within the least that Vulkan guarantees of a storage range and of a dispatch. */
enum { MAX_RUN = 1 << 16, MAX_STEP = KIB };

static bool extend(struct run *run, const struct cmd *cmd) {
    if (run->count == MAX_RUN || cmd->indirect.buffer != run->first->indirect.buffer) return false;
    const uint64_t distance = cmd->indirect.offset - run->first->indirect.offset; /* vast if it lies before */
    if (run->count == 1 && distance <= MAX_STEP) run->step = distance;
    if (distance != run->count * run->step) return false;
    run->count++;
    return true;
}

static void guard_runs(struct replay *r, const struct pass *pass, struct buffer_range safe) {
    struct run run = {0};
    for (const struct cmd *cmd = pass->cmds; cmd != pass->cmds + pass->cmd_count; cmd++) {
        if (!is_guarded_early(cmd) || (run.first && extend(&run, cmd))) continue;
        if (run.first) guard_counts(r, run, safe);
        safe.offset += run.count * sizeof(VkDispatchIndirectCommand);
        run = (struct run){cmd, 1, 0};
    }
    if (run.first) guard_counts(r, run, safe);
}

void vk_guard_dispatches(struct replay *r, const struct pass *pass, struct history *history) {
    mark_written(pass, true);
    uint64_t bytes = 0;
    for (const struct cmd *cmd = pass->cmds; cmd != pass->cmds + pass->cmd_count; cmd++) {
        if (!is_guarded_early(cmd)) continue;
        vk_access_buffer(r, cmd->indirect.buffer, COMPUTE_READ);
        bytes += sizeof(VkDispatchIndirectCommand);
    }
    if (!bytes || !vk_kernel_ready(r, KERNEL_GUARD) || !vk_scratch_work(r, bytes, &r->guarded)) return;
    vk_access(r, history, COMPUTE_WRITE);
    vk_order(r);
    guard_runs(r, pass, r->guarded);
}

/* ---- Draws ---- */

/* Goes through the draws that need a guard, and returns the bytes that their arguments take. With no `safe` it names
 * what the guards will read, and with one it runs them. */
static uint64_t walk_draws(struct replay *r, const struct cmd *cmds, size_t count, const struct buffer_range *safe,
                           uint64_t bytes) {
    uint64_t indices = 0, base = 0;
    for (const struct cmd *cmd = cmds; cmd != cmds + count; cmd++) {
        if (cmd->kind == CMD_BIND_INDICES) {
            const uint32_t shift = index_shift(cmd->index);
            indices = cmd->range.size >> shift;
            base = vk_guarded_index_offset(r->device, cmd) >> shift;
        }
        if (cmd->kind == CMD_DRAW_BUNDLE) bytes = walk_draws(r, cmd->bundle.cmds, cmd->bundle.count, safe, bytes);
        if (!vk_guards(r->device, cmd)) continue;
        if (safe)
            run_guard(r, (struct run){cmd, cmd->indirect.draws, vk_argument_bytes(cmd)}, indices, base,
                      (struct buffer_range){safe->buffer, safe->offset + bytes, 0});
        else vk_access_buffer(r, cmd->indirect.buffer, COMPUTE_READ);
        bytes += vk_guarded_bytes(cmd);
    }
    return bytes;
}

/* Names the safe arguments as an access of the render pass's own step. */
void vk_guard_draws(struct replay *r, const struct pass *pass) {
    if (!r->device->paths.guarded_draws || !vk_is_indirect(pass)) return;
    const uint64_t bytes = walk_draws(r, pass->cmds, pass->cmd_count, NULL, 0);
    if (!bytes || !vk_kernel_ready(r, KERNEL_GUARD) || !vk_scratch_work(r, bytes, &r->guarded)) return;
    struct history history = {0};
    vk_access(r, &history, COMPUTE_WRITE);
    vk_order(r);
    walk_draws(r, pass->cmds, pass->cmd_count, &r->guarded, 0);
    vk_access(r, &history, ACCESS_INDIRECT);
}
