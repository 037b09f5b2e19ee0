/* Indirect arguments go through the same guard as on Vulkan. */
#include "sdl/replay.h"
#include "vulkan/pass/indirect.h"

#include "guard.comp.h"

static void guard_run(void *replay, const struct indirect_run *run) {
    struct replay *r = replay;
    struct backend_device *d = r->device;
    const uint32_t bytes = indirect_bytes(run->first);
    const uint64_t limit = run->indices ? run->indices->range.size >> index_shift(run->indices->index)
                                        : sdl_limit(d, PAWL_LIMIT_MAX_WORKGROUPS);
    const bool first_instances = d->instance->gpu.adapter.is.features & PAWL_FEATURE_INDIRECT_FIRST_INSTANCE;
    struct guard_comp_push push = {.first = (uint32_t)(run->first->indirect.offset / 4),
                                   .count = run->count,
                                   .words = bytes / 4,
                                   .limit = (uint32_t)MIN(limit, UINT32_MAX),
                                   .first_instances = first_instances ? UINT32_MAX : 0,
                                   .gap = ((int32_t)run->step - (int32_t)bytes) / 4,
                                   .safe_first = (uint32_t)(run->safe_offset / 4)};
    SDL_GPUBuffer *given = sdl_prepare_buffer(r, run->first->indirect.buffer, ROLE_COMPUTE_STORAGE);
    sdl_run_kernel(r, KERNEL_GUARD,
                   &(struct kernel_args){given, d->scratch->handle, NULL, &push, sizeof push,
                                         divide_up(run->count, GUARD_COMP_WORKGROUP_X), 1});
}

void sdl_guard_dispatch(struct replay *r, const struct cmd *cmd) {
    if (sdl_reserve_scratch(r, indirect_bytes(cmd))) guard_run(r, &(struct indirect_run){.first = cmd, .count = 1});
}

void sdl_guard_draws(struct replay *r, const struct pass *pass, uint64_t size) {
    if (sdl_reserve_scratch(r, size)) indirect_gather(pass, NULL, guard_run, r);
}
