#include "vulkan/pass/compute.h"

#include "vulkan/pass/guard.h"
#include "vulkan/replay/bind.h"

/* Samplers hold no data, and only the CPU writes staged uniforms. */
static bool needs_order(struct element element, const struct cmd *bind) {
    return element.access && (element.is_texture || (bind->range.size && !bind->range.buffer->bytes));
}

/* A texture's units are its layers, level after level. A view's range runs from its first to its last. */
static struct partial_access access_of(struct element element, const struct cmd *bind) {
    const uint32_t kind = (uint32_t)element.access << COMPUTE_SHIFT;
    const bool writes = kind == COMPUTE_WRITE;
    if (!element.is_texture) {
        const struct buffer_range *range = &bind->range;
        return (struct partial_access){
            &range->buffer->history, kind, {range->offset, range->offset + range->size, range->buffer->size, writes}};
    }
    const struct backend_view *view = bind->texture.view;
    const uint64_t layers = view->texture->layers, first = view->level * layers + view->layer;
    return (struct partial_access){
        &view->texture->history,
        kind,
        {first, first + (view->levels - 1) * layers + view->layers, view->texture->levels * layers, writes}};
}

static void access_bindings(struct replay *r) {
    const struct backend_pipeline *p = r->pipeline;
    struct partial_access accesses[MAX_ELEMENTS];
    uint32_t count = 0;
    bool is_partial = false;
    for (uint32_t i = 0; i < p->element_count; i++) {
        if (!needs_order(p->elements[i], r->bound[i])) continue;
        const struct partial_access *a = &accesses[count];
        accesses[count++] = access_of(p->elements[i], r->bound[i]);
        is_partial |= a->range.end - a->range.begin < a->range.size;
    }
    if (is_partial) vk_access_ranges(r, accesses, count);
    else
        for (uint32_t i = 0; i < count; i++) vk_access(r, accesses[i].history, accesses[i].kind);
}

/* What a dispatch reaches by address is in no history. */
static void order_addresses(struct replay *r) {
    const struct barrier_state *o = r->barrier_state;
    if (UNLIKELY(r->pipeline->uses_addresses) && r->result >= 0 && o->settled + 1 != o->step) vk_full_barrier(r);
}

/* Orders a dispatch after what it depends on, and binds what it lacks. */
static bool begin_dispatch(struct replay *r) {
    const struct backend_pipeline *p = r->pipeline;
    if (vk_must_split(r)) {
        if (!vk_split(r, false)) return false;
        vk_bind_pipeline(r, r->pipeline);
    }
    order_addresses(r);
    access_bindings(r);
    vk_barrier(r);
    const uint32_t stale = r->stale;
    r->stale = 0;
    if (stale & STALE_PIPELINE) r->vk->CmdBindPipeline(r->commands, p->point, p->handle);
    if (UNLIKELY(stale & STALE_TABLES)) vk_bind_tables(r);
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

static void mark_written(const struct pass *pass, bool is_written) {
    for (const struct use *use = pass->uses; use != pass->uses + pass->use_count; use++)
        if (use->access == ACCESS_STORAGE_WRITE && !use->is_texture) use->buffer->is_written = is_written;
}

void vk_replay_compute(struct replay *r, const struct pass *pass) {
    struct history guarded = {0};
    const bool indirect = vk_pass_has(pass, ACCESS_INDIRECT);
    if (indirect) {
        mark_written(pass, true);
        vk_guard_pass(r, pass, &guarded);
    }
    for (size_t i = 0; i < pass->cmd_count && r->result >= 0; i++) {
        const struct cmd *cmd = &pass->cmds[i];
        switch (cmd->kind) {
        case CMD_BIND_PIPELINE: vk_bind_pipeline(r, cmd->pipeline); break;
        case CMD_BIND_BUFFER:
        case CMD_BIND_TEXTURE: vk_bind_element(r, cmd); break;
        case CMD_DISPATCH:
            if (begin_dispatch(r))
                r->vk->CmdDispatch(r->commands, cmd->dispatch[0], cmd->dispatch[1], cmd->dispatch[2]);
            order_addresses(r);
            break;
        case CMD_DISPATCH_INDIRECT:
            dispatch_indirectly(r, cmd, &guarded);
            order_addresses(r);
            break;
        case CMD_UPDATE_TABLE: vk_succeeds(r, vk_table_update(r->device, cmd)); break;
        case CMD_BARRIER: vk_full_barrier(r); break;
        default: vk_replay_marker(r, cmd);
        }
    }
    if (indirect) mark_written(pass, false);
}
