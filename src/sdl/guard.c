/* Indirect arguments go through the same guard as on Vulkan, which here is a pipeline like any other. */
#include "sdl/replay.h"

#include "guard.comp.h"

enum { GIVEN, SAFE, PUSH, ELEMENTS }; /* by rising slot */

/* Indirect arguments that lie one after another, and are to be made safe alike. */
struct guard_run {
    struct backend_buffer *from; /* NULL in an empty run */
    uint64_t offset, to_offset;
    uint32_t count, bytes_each;
    uint64_t limit; /* on workgroups, or on indices */
};

struct kernel {
    struct spirv_code code;
    struct spirv_interface interface;
    struct binding bindings[ELEMENTS];
    struct pipeline_info info;
    struct backend_pipeline *pipeline;
};

static pawl_status build_guard(struct backend_device *d, struct failure *failure) {
    struct kernel *k = d->guard = mem_alloc(d->heap, 1, sizeof *k);
    struct spirv_error error;
    if (!k || !spirv_load(d->heap, guard_comp.spirv, guard_comp.spirv_size, &k->code, &error) ||
        !spirv_reflect(d->heap, k->code, NULL, &k->interface, &error))
        return sdl_out_of_memory(failure);
    for (uint32_t i = 0; i < ELEMENTS; i++)
        k->bindings[i] = (struct binding){.is = k->interface.bindings[i], .first = i, .stages = 1u << SPIRV_COMPUTE};
    k->info = (struct pipeline_info){.stages[SPIRV_COMPUTE] = {.code = k->code, .interface = &k->interface},
                                     .bindings = k->bindings,
                                     .binding_count = ELEMENTS,
                                     .element_count = ELEMENTS,
                                     .desc.label = "pawl guard"};
    return sdl_pipeline_create(d, &k->info, &k->pipeline, failure);
}

void sdl_guard_destroy(struct backend_device *d) {
    struct kernel *k = d->guard;
    if (!k) return;
    if (k->pipeline) sdl_pipeline_destroy(d, k->pipeline);
    spirv_interface_free(d->heap, &k->interface);
    mem_free(d->heap, k->code.words);
    mem_free(d->heap, k);
}

/* Makes the guard, and room for what it gives. */
static bool prepare(struct replay *r, uint64_t size) {
    struct backend_device *d = r->device;
    if (r->status == PAWL_OK && !d->guard) r->status = build_guard(d, r->failure);
    if (size > sdl_limit(d, PAWL_LIMIT_MAX_BUFFER_SIZE)) {
        SDL_OutOfMemory();
        return sdl_stop(r, "hold a pass's indirect arguments");
    }
    return sdl_reserve(
        r, &d->arguments,
        (struct buffer_info){"pawl arguments", size, .usage = PAWL_BUFFER_INDIRECT | PAWL_BUFFER_STORAGE});
}

static void guard(struct replay *r, const struct guard_run *run) {
    if (!run->from) return;
    struct backend_device *d = r->device;
    const bool first_instances = d->instance->found.adapter.is.features & PAWL_FEATURE_INDIRECT_FIRST_INSTANCE;
    struct guard_comp_push push = {.first = (uint32_t)(run->offset / 4),
                                   .count = run->count,
                                   .words = run->bytes_each / 4,
                                   .limit = (uint32_t)MIN(run->limit, UINT32_MAX),
                                   .first_instances = first_instances ? UINT32_MAX : 0};
    struct backend_buffer pushed = {.host.bytes = (char *)&push};
    const struct cmd binds[] = {
        {.index = GIVEN, .range = {run->from, 0, run->from->size}},
        {.index = SAFE, .range = {d->arguments, run->to_offset, d->arguments->size - run->to_offset}},
        {.index = PUSH, .range = {&pushed, 0, sizeof push}},
    };
    struct binder b;
    sdl_bind_pipeline(&b, d->guard->pipeline);
    for (size_t i = 0; i < COUNT(binds); i++) sdl_bind_buffer(&b, &binds[i]);
    const uint32_t groups = divide_up(run->count, GUARD_COMP_WORKGROUP_X);
    sdl_dispatch(r, &b, &(struct cmd){.kind = CMD_DISPATCH, .dispatch = {groups, 1, 1}});
}

bool sdl_guard_dispatch(struct replay *r, const struct cmd *cmd) {
    if (!prepare(r, argument_bytes(cmd))) return false;
    guard(r, &(struct guard_run){.from = cmd->indirect.buffer,
                                 .offset = cmd->indirect.offset,
                                 .count = 1,
                                 .bytes_each = argument_bytes(cmd),
                                 .limit = sdl_limit(r->device, PAWL_LIMIT_MAX_WORKGROUPS)});
    return r->status == PAWL_OK;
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
    if (!prepare(r, size)) return;
    struct guard_run run = {0};
    guard_cmds(r, &run, pass->cmds, pass->cmd_count);
    guard(r, &run);
}
