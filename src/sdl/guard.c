/* Indirect arguments go through the same guard as on Vulkan. */
#include "sdl/replay.h"

#include "guard.comp.h"

/* Indirect arguments that lie one after another, and are to be made safe alike. */
struct guard_run {
    struct backend_buffer *from; /* NULL in an empty run */
    uint64_t offset, to_offset;
    uint32_t count, bytes_each;
    uint64_t limit; /* on workgroups, or on indices */
};

static void guard(struct replay *r, const struct guard_run *run) {
    if (!run->from) return;
    struct backend_device *d = r->device;
    const bool first_instances = d->instance->gpu.adapter.is.features & PAWL_FEATURE_INDIRECT_FIRST_INSTANCE;
    struct guard_comp_push push = {.first = (uint32_t)(run->offset / 4),
                                   .count = run->count,
                                   .words = run->bytes_each / 4,
                                   .limit = (uint32_t)MIN(run->limit, UINT32_MAX),
                                   .first_instances = first_instances ? UINT32_MAX : 0,
                                   .place = (uint32_t)(run->to_offset / 4)};
    SDL_GPUBuffer *given = sdl_prepare_buffer(r, run->from, ROLE_COMPUTE_STORAGE);
    sdl_run_kernel(r, KERNEL_GUARD,
                   &(struct kernel_args){given, d->scratch->handle, NULL, &push, sizeof push,
                                         divide_up(run->count, GUARD_COMP_WORKGROUP_X), 1});
}

void sdl_guard_dispatch(struct replay *r, const struct cmd *cmd) {
    if (!sdl_reserve_scratch(r, argument_bytes(cmd))) return;
    guard(r, &(struct guard_run){.from = cmd->indirect.buffer,
                                 .offset = cmd->indirect.offset,
                                 .count = 1,
                                 .bytes_each = argument_bytes(cmd),
                                 .limit = sdl_limit(r->device, PAWL_LIMIT_MAX_WORKGROUPS)});
}

static void extend_run(struct replay *r, struct guard_run *run, const struct cmd *cmd, uint64_t limit) {
    const uint64_t size = (uint64_t)run->count * run->bytes_each;
    const bool follows = cmd->indirect.buffer == run->from && cmd->indirect.offset == run->offset + size &&
                         argument_bytes(cmd) == run->bytes_each && limit == run->limit &&
                         run->count + cmd->indirect.draws <= sdl_limit(r->device, PAWL_LIMIT_MAX_INDIRECT_DRAWS);
    if (!follows) {
        guard(r, run);
        *run = (struct guard_run){
            cmd->indirect.buffer, cmd->indirect.offset, run->to_offset + size, 0, argument_bytes(cmd), limit};
    }
    run->count += cmd->indirect.draws;
}

static void guard_cmds(struct replay *r, struct guard_run *run, const struct cmd *cmds, size_t count) {
    uint64_t indices = 0;
    for (const struct cmd *cmd = cmds; cmd != cmds + count; cmd++) {
        if (cmd->kind == CMD_BIND_INDICES) indices = cmd->range.size >> index_shift(cmd->index);
        if (cmd->kind == CMD_DRAW_BUNDLE) guard_cmds(r, run, cmd->bundle.cmds, cmd->bundle.count);
        if (cmd->kind == CMD_DRAW_INDIRECT) extend_run(r, run, cmd, 0);
        if (cmd->kind == CMD_DRAW_INDEXED_INDIRECT) extend_run(r, run, cmd, indices);
    }
}

void sdl_guard_draws(struct replay *r, const struct pass *pass, uint64_t size) {
    if (!sdl_reserve_scratch(r, size)) return;
    struct guard_run run = {0};
    guard_cmds(r, &run, pass->cmds, pass->cmd_count);
    guard(r, &run);
}
