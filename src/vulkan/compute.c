/* Replays a compute pass. */
#include "vulkan/replay.h"

/* Orders a dispatch after what it depends on, and binds what it lacks. */
static bool begin_dispatch(struct replay *r) {
    const struct backend_pipeline *p = r->pipeline;
    for (uint32_t i = 0; i < p->element_count; i++) {
        const struct element element = p->elements[i];
        const struct cmd *cmd = r->bound[i];
        if (!element.kind) continue;
        vk_access(r, element.is_texture ? &cmd->texture.view->texture->history : &cmd->range.buffer->history,
                  element.kind);
    }
    vk_order(r);
    const uint32_t stale = r->stale;
    r->stale = 0;
    if (stale & STALE_PIPELINE) r->vk->CmdBindPipeline(r->commands, p->point, p->handle);
    return !(stale & STALE_SETS) || vk_bind_sets(r, p, p->layout, r->bound, stale & STALE_SETS);
}

static void dispatch_indirectly(struct replay *r, const struct cmd *cmd, struct history *guarded) {
    struct buffer_range safe = r->guarded;
    if (cmd->indirect.buffer->is_written) {
        struct history history = {0};
        if (!vk_guard_dispatch(r, cmd, &safe, &history)) return;
        vk_bind_pipeline(r, r->pipeline);
        vk_access(r, &history, ACCESS_INDIRECT);
    } else {
        r->guarded.offset += sizeof(VkDispatchIndirectCommand);
        vk_access(r, guarded, ACCESS_INDIRECT);
    }
    if (begin_dispatch(r)) r->vk->CmdDispatchIndirect(r->commands, safe.buffer->handle, vk_offset(&safe));
}

void vk_replay_compute(struct replay *r, const struct pass *pass) {
    struct history guarded = {0};
    const bool indirect = vk_is_indirect(pass);
    if (indirect) vk_guard_dispatches(r, pass, &guarded);
    for (size_t i = 0; i < pass->cmd_count && r->result >= 0; i++) {
        const struct cmd *cmd = &pass->cmds[i];
        switch (cmd->kind) {
        case CMD_BIND_PIPELINE: vk_bind_pipeline(r, cmd->pipeline); break;
        case CMD_BIND_BUFFER:
        case CMD_BIND_TEXTURE: vk_bind_element(r, cmd); break;
        case CMD_DISPATCH:
            if (begin_dispatch(r))
                r->vk->CmdDispatch(r->commands, cmd->dispatch[0], cmd->dispatch[1], cmd->dispatch[2]);
            break;
        case CMD_DISPATCH_INDIRECT: dispatch_indirectly(r, cmd, &guarded); break;
        default: vk_replay_marker(r, cmd);
        }
    }
    if (indirect) vk_unmark_written(pass);
}
