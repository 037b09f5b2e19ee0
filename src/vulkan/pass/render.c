#include "vulkan/pass/render.h"

#include "vulkan/device/convert.h"
#include "vulkan/fast/merge.h"
#include "vulkan/fast/pieces.h"
#include "vulkan/pass/guard.h"
#include "vulkan/pass/indirect.h"
#include "vulkan/replay/bind.h"
#include "vulkan/replay/image_layout.h"

static VkRenderingAttachmentInfo attachment(const struct backend_view *view, pawl_load load, pawl_store store) {
    return (VkRenderingAttachmentInfo){
        TYPE(RENDERING_ATTACHMENT_INFO), .imageView = view ? view->handle : VK_NULL_HANDLE,
        .imageLayout = view ? view->texture->layout_in[ROLE_TARGET] : VK_IMAGE_LAYOUT_UNDEFINED,
        .loadOp = vk_loads[load], .storeOp = vk_stores[store]};
}

static bool resolves_afterwards(const struct backend_device *d, const struct color_target *target) {
    return UNLIKELY(target->resolve && (target->resolve->level || target->resolve->layer)) &&
           d->paths.misplaces_resolves && target->view->texture->format == target->resolve->texture->format;
}

static COLD void resolve(struct replay *r, const struct targets *t, const struct color_target *target) {
    struct backend_texture *from = target->view->texture, *to = target->resolve->texture;
    const VkImageResolve region = {
        .srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .dstSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, target->resolve->level, target->resolve->layer, 1},
        .extent = {t->width, t->height, 1}};
    const VkImageLayout from_layout = from->layout_in[ROLE_COPY_READ], to_layout = to->layout_in[ROLE_COPY_WRITE];
    vk_need_layout(r, from, vk_whole(from), from_layout);
    vk_need_layout(r, to, (struct subresources){target->resolve->level, 1, target->resolve->layer, 1}, to_layout);
    vk_access(r, &from->history, ACCESS_COPY_READ);
    vk_access(r, &to->history, ACCESS_COPY_WRITE);
    vk_barrier(r);
    r->vk->CmdResolveImage(r->commands, from->handle, from_layout, to->handle, to_layout, 1, &region);
}

static VkRenderingAttachmentInfo color_attachment(const struct backend_device *d, const struct color_target *target,
                                                  pawl_format format) {
    VkRenderingAttachmentInfo info = attachment(target->view, target->load, target->store);
    memcpy(&info.clearValue.color, &target->clear, sizeof target->clear);
    if (resolves_afterwards(d, target)) {
        info.storeOp = VK_ATTACHMENT_STORE_OP_STORE;
    } else if (target->resolve) {
        const bool floats = formats[format].scalar == SPIRV_FLOAT;
        info.resolveMode = floats ? VK_RESOLVE_MODE_AVERAGE_BIT : VK_RESOLVE_MODE_SAMPLE_ZERO_BIT;
        info.resolveImageView = target->resolve->handle;
        info.resolveImageLayout = target->resolve->texture->layout_in[ROLE_TARGET];
    }
    return info;
}

static VkRenderingAttachmentInfo depth_attachment(const struct targets *t, uint32_t aspect) {
    const pawl_depth_target *d = &t->depth;
    VkRenderingAttachmentInfo info = aspect == ASPECT_DEPTH
                                         ? attachment(t->depth_view, d->load, d->store)
                                         : attachment(t->depth_view, d->stencil_load, d->stencil_store);
    info.clearValue.depthStencil = (VkClearDepthStencilValue){d->clear, d->stencil_clear};
    if (d->read_only) info.imageLayout = t->depth_view->texture->layout_in[ROLE_SHADER];
    else if (read_only_aspects(t)) info.imageLayout = vk_half_read_only_layout(t);
    /* Even storing what was loaded would count as a write. */
    if (aspect & read_only_aspects(t)) info.storeOp = VK_ATTACHMENT_STORE_OP_NONE;
    if (t->depth_resolve) {
        info.resolveMode = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT;
        info.resolveImageView = t->depth_resolve->handle;
        info.resolveImageLayout = t->depth_resolve->texture->layout_in[ROLE_TARGET];
    }
    return info;
}

/* What the depth target needs just before and after its pass. Depth is resolved in the colour stage, of which its uses
 * tell nothing. */
static void order_depth(struct replay *r, const struct targets *t, bool entering) {
    if (t->depth_resolve) vk_attachment_barrier(r);
    vk_move_half_read_only(r, t, entering);
}

static void begin_rendering(struct replay *r, const struct targets *t, VkRenderingFlags flags) {
    VkRenderingAttachmentInfo colors[PAWL_MAX_COLOR_TARGETS], depth, stencil;
    VkRenderingInfo info = {TYPE(RENDERING_INFO),
                            .flags = flags,
                            .renderArea.extent = {t->width, t->height},
                            .layerCount = t->more_layers + 1,
                            .viewMask = vk_view_mask(t->layout.views),
                            .colorAttachmentCount = t->color_count,
                            .pColorAttachments = colors};
    for (uint32_t i = 0; i < t->color_count; i++)
        colors[i] = color_attachment(r->device, &t->colors[i], t->layout.colors[i]);
    if (t->depth_view) {
        r->may_have_drawn_depth = true;
        depth = depth_attachment(t, ASPECT_DEPTH);
        stencil = depth_attachment(t, ASPECT_STENCIL);
        if (formats[t->layout.depth].aspects & ASPECT_DEPTH) info.pDepthAttachment = &depth;
        if (formats[t->layout.depth].aspects & ASPECT_STENCIL) info.pStencilAttachment = &stencil;
    }
    if (info.viewMask) vk_forget_state(r); /* multiview leaves it undefined */
    r->vk->CmdBeginRendering(r->commands, &info);
}

/* A negative height turns y up. */
static void set_viewport(struct replay *r, const pawl_viewport *v) {
    const VkViewport viewport = {v->x, v->y + v->height, v->width, -v->height, v->min_depth, v->max_depth};
    r->whole_width = 0;
    r->vk->CmdSetViewport(r->commands, 0, 1, &viewport);
}

static void set_scissor(struct replay *r, const pawl_rect *s) {
    r->whole_width = 0;
    r->vk->CmdSetScissor(r->commands, 0, 1, &(VkRect2D){{s->x, s->y}, {(uint32_t)s->width, (uint32_t)s->height}});
}

static void reset_state(struct replay *r) {
    const struct targets *t = r->targets;
    if (r->whole_width != t->width || r->whole_height != t->height) {
        set_viewport(r, &(pawl_viewport){0, 0, (float)t->width, (float)t->height, 0, 1});
        set_scissor(r, &(pawl_rect){0, 0, (int32_t)t->width, (int32_t)t->height});
    }
    if (!r->has_zero_constants) {
        r->vk->CmdSetStencilReference(r->commands, VK_STENCIL_FACE_FRONT_AND_BACK, 0);
        r->vk->CmdSetBlendConstants(r->commands, (float[4]){0});
    }
    r->whole_width = t->width;
    r->whole_height = t->height;
    r->has_zero_constants = true;
}

static void bind_indices(struct replay *r) {
    const struct buffer_range *range = &r->indices->range;
    const VkIndexType type = vk_index_types[r->indices->index];
    if (r->device->paths.robust_ranges)
        r->vk->CmdBindIndexBuffer2KHR(r->commands, range->buffer->handle, vk_bound_offset(range), range->size, type);
    else r->vk->CmdBindIndexBuffer(r->commands, range->buffer->handle, vk_bound_offset(range), type);
}

static ALWAYS_INLINE bool bind_stale(struct replay *r) {
    const uint32_t stale = r->stale;
    if (!stale) return true;
    const struct backend_pipeline *p = r->pipeline;
    r->stale = 0;
    if (stale & STALE_PIPELINE) {
        r->vk->CmdBindPipeline(r->commands, p->point, p->handle);
        r->bindless_user = NULL;
    }
    if (UNLIKELY(stale & STALE_TABLES)) vk_bind_tables(r);
    if (stale & STALE_INDICES) bind_indices(r);
    vk_bind_vertices(r, stale >> STALE_VERTICES_SHIFT);
    return !(stale & STALE_SETS) || vk_bind_sets(r, p, p->layout, r->bound, stale & STALE_SETS);
}

static void draw_directly(struct replay *r, const struct cmd *cmd) {
    const pawl_draw_args *a = &cmd->draw;
    const pawl_draw_indexed_args *b = &cmd->draw_indexed;
    if (cmd->kind == CMD_DRAW)
        r->vk->CmdDraw(r->commands, a->vertices, a->instances, a->first_vertex, a->first_instance);
    else
        r->vk->CmdDrawIndexed(r->commands, b->indices, b->instances, b->first_index, b->base_vertex, b->first_instance);
    r->draw_calls++;
}

/* Takes the draw's safe arguments, and binds the indices as they expect. */
static NOINLINE struct buffer_range take_guarded(struct replay *r, const struct cmd *cmd) {
    const struct buffer_range safe = r->guarded;
    r->guarded.offset += (uint64_t)cmd->indirect.draws * indirect_bytes(cmd);
    if (cmd->kind == CMD_DRAW_INDEXED_INDIRECT && vk_guarded_index_offset(r->device, r->indices)) {
        r->vk->CmdBindIndexBuffer(r->commands, r->indices->range.buffer->handle, 0, vk_index_types[r->indices->index]);
        r->stale |= STALE_INDICES;
    }
    return safe;
}

/* Leaves the driver with a count that limits no later draw. It draws nothing. */
static COLD void lift_count(struct replay *r) {
    struct buffer_range room;
    if (!vk_succeeds(r, vk_scratch_find(r, &r->context->host_scratch, sizeof(pawl_draw_args), &room))) return;
    vk_scratch_take(&r->context->host_scratch, sizeof(pawl_draw_args));
    memset(room.buffer->bytes + room.offset, UINT8_MAX, sizeof(pawl_draw_args));
    r->vk->CmdDrawIndirectCount(r->commands, room.buffer->handle, vk_offset(&room), room.buffer->handle,
                                vk_offset(&room), 0, sizeof(pawl_draw_args));
}

/* The command before the draw has its count. */
static void draw_counted(struct replay *r, const struct cmd *cmd, const struct buffer_range *from) {
    const struct buffer_range count = {cmd[-1].indirect.buffer, cmd[-1].indirect.offset, 0};
    (cmd->kind == CMD_DRAW_INDIRECT ? r->vk->CmdDrawIndirectCount : r->vk->CmdDrawIndexedIndirectCount)(
        r->commands, from->buffer->handle, vk_offset(from), count.buffer->handle, vk_offset(&count),
        cmd->indirect.draws, indirect_bytes(cmd));
    if (r->device->paths.keeps_draw_counts) lift_count(r);
}

static NOINLINE bool draw_indirectly(struct replay *r, const struct cmd *cmd) {
    if (!bind_stale(r)) return false;
    const struct buffer_range from = UNLIKELY(vk_guards(r->device, cmd))
                                         ? take_guarded(r, cmd)
                                         : (struct buffer_range){cmd->indirect.buffer, cmd->indirect.offset, 0};
    if (cmd->index) draw_counted(r, cmd, &from);
    else
        (cmd->kind == CMD_DRAW_INDIRECT ? r->vk->CmdDrawIndirect : r->vk->CmdDrawIndexedIndirect)(
            r->commands, from.buffer->handle, vk_offset(&from), cmd->indirect.draws, indirect_bytes(cmd));
    r->draw_calls++;
    return true;
}

static void apply_setting(struct replay *r, const struct cmd *cmd) {
    r->settings[cmd->kind - CMD_SET_VIEWPORT] = cmd;
    if (cmd->kind == CMD_SET_VIEWPORT) {
        set_viewport(r, &cmd->viewport);
    } else if (cmd->kind == CMD_SET_SCISSOR) {
        set_scissor(r, &cmd->scissor);
    } else {
        r->has_zero_constants = false;
        if (cmd->kind == CMD_SET_BLEND_CONSTANT) r->vk->CmdSetBlendConstants(r->commands, cmd->blend_constant);
        else r->vk->CmdSetStencilReference(r->commands, VK_STENCIL_FACE_FRONT_AND_BACK, cmd->index);
    }
}

static void begin_query(struct replay *r, const struct cmd *cmd) {
    r->query = cmd;
    r->draws_before_query = r->draw_calls;
    r->vk->CmdBeginQuery(r->commands, r->occlusion_queries, cmd->index, 0);
}

static void end_query(struct replay *r) {
    if (r->query) r->vk->CmdEndQuery(r->commands, r->occlusion_queries, r->query->index);
    r->query = NULL;
}

/* Begins the pass again, as its commands so far have left it. */
static void resume_pass(struct replay *r) {
    struct targets kept = *r->targets;
    for (uint32_t i = 0; i < kept.color_count; i++) kept.colors[i].load = PAWL_LOAD_KEEP;
    kept.depth.load = kept.depth.stencil_load = PAWL_LOAD_KEEP;
    vk_attachment_barrier(r);
    begin_rendering(r, &kept, 0);
    reset_state(r);
    for (size_t i = 0; i < COUNT(r->settings); i++)
        if (r->settings[i]) apply_setting(r, r->settings[i]);
    vk_bind_pipeline(r, r->pipeline);
    r->stale |= r->pipeline->vertex_buffers << STALE_VERTICES_SHIFT | (r->indices ? STALE_INDICES : 0);
}

/* An occlusion query cannot span command buffers. It only asks whether any sample passed, so at a split it is either
 * answered or started again. Learning which takes a wait for the GPU, so the split is put off once the query has draws.
 */
static COLD bool split_pass(struct replay *r) {
    const struct cmd *query = r->query;
    const bool has_counted = query && r->draw_calls != r->draws_before_query;
    if (has_counted && r->binds < BINDS_PER_QUERY) return true;
    end_query(r);
    r->vk->CmdEndRendering(r->commands);
    if (!vk_split(r, has_counted)) return false;
    VkQueryPool pool = r->occlusion_queries;
    uint64_t passed = 0;
    if (has_counted &&
        !vk_succeeds(r, r->vk->GetQueryPoolResults(r->device->handle, pool, query->index, 1, sizeof passed, &passed,
                                                   sizeof passed, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT)))
        return false;
    const bool restarts = query && !passed;
    if (restarts) r->vk->CmdResetQueryPool(r->commands, pool, query->index, 1);
    resume_pass(r);
    if (restarts) begin_query(r, query);
    return true;
}

static void replay_draws(struct replay *r, const struct cmd *cmd, size_t count) {
    const struct cmd *const end = cmd + count;
    for (; cmd != end; cmd++) {
        switch (cmd->kind) {
        case CMD_BIND_PIPELINE: vk_bind_pipeline(r, cmd->pipeline); break;
        case CMD_BIND_BUFFER:
        case CMD_BIND_TEXTURE: vk_bind_element(r, cmd); break;
        case CMD_BIND_VERTICES:
            r->vertices[cmd->index] = cmd;
            r->stale |= 1u << STALE_VERTICES_SHIFT << cmd->index;
            break;
        case CMD_BIND_INDICES:
            r->indices = cmd;
            r->stale |= STALE_INDICES;
            break;
        case CMD_SET_VIEWPORT:
        case CMD_SET_SCISSOR:
        case CMD_SET_STENCIL_REFERENCE:
        case CMD_SET_BLEND_CONSTANT: apply_setting(r, cmd); break;
        case CMD_DRAW:
        case CMD_DRAW_INDEXED: {
            if (vk_must_split(r) && !split_pass(r)) return;
            const struct cmd *after = vk_merge_draws(r, cmd, end);
            if (after) cmd = after - 1;
            else if (LIKELY(bind_stale(r))) draw_directly(r, cmd);
            else return;
            break;
        }
        case CMD_DRAW_INDIRECT:
        case CMD_DRAW_INDEXED_INDIRECT:
            if ((vk_must_split(r) && !split_pass(r)) || !draw_indirectly(r, cmd)) return;
            break;
        case CMD_DRAW_COUNT: break;
        case CMD_BEGIN_OCCLUSION: begin_query(r, cmd); break;
        case CMD_END_OCCLUSION: end_query(r); break;
        case CMD_DRAW_BUNDLE:
            replay_draws(r, cmd->bundle.cmds, cmd->bundle.count);
            if (r->result < 0) return;
            break;
        default: vk_replay_marker(r, cmd);
        }
    }
}

static void replay_and_count(struct replay *r, const struct cmd *cmds, size_t count) {
    replay_draws(r, cmds, count);
    vk_merge_report(r);
}

/* An upper bound: no command causes more than one bind of descriptor sets. */
static bool may_split(const struct replay *r, size_t weight) {
    _Static_assert((int)LONG_COMMANDS >= BINDS_PER_COMMAND_BUFFER, "a weight that falls short still splits");
    return r->device->paths.maps_sets && r->binds + weight >= r->most_binds;
}

/* Each part of a split pass leaves its targets to the next. */
static const struct targets *store_all(const struct targets *targets, struct targets *stored) {
    *stored = *targets;
    for (uint32_t i = 0; i < stored->color_count; i++) stored->colors[i].store = PAWL_STORE_KEEP;
    stored->depth.store = stored->depth.stencil_store = PAWL_STORE_KEEP;
    return stored;
}

void vk_replay_render(struct replay *r, const struct pass *pass) {
    vk_guard_draws(r, pass);
    if (r->result < 0) return;
    vk_access_uses(r, pass->uses, pass->use_count);
    vk_barrier(r);
    order_depth(r, pass->targets, true);
    struct targets stored;
    const size_t weight = vk_weigh(pass->cmds, pass->cmd_count);
    const bool splits = weight && may_split(r, weight);
    /* Guarded arguments are taken in order. */
    const bool is_guarded = r->device->paths.guarded_draws && vk_pass_has(pass, ACCESS_INDIRECT);
    /* The validation layer would not match a piece's descriptors to the layout of a half read-only target. */
    const bool stays_whole = splits || is_guarded || is_half_read_only(pass->targets);
    struct backend_pipeline *leader = stays_whole ? NULL : vk_pass_leader(r->device, pass, weight);
    const uint64_t calls_before = r->draw_calls;
    r->targets = splits ? store_all(pass->targets, &stored) : pass->targets;
    r->occlusion_queries = r->context->queries[QUERY_OCCLUSION];
    vk_merge_begin_pass(r, weight);
    const bool is_cut = leader && vk_replay_pieces(r, pass, weight, leader, reset_state, replay_and_count);
    begin_rendering(r, r->targets, is_cut ? VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT : 0);
    if (is_cut) {
        vk_execute_pieces(r);
    } else if (pass->cmd_count) {
        r->stale = 0;
        memset((void *)r->settings, 0, sizeof r->settings);
        reset_state(r);
        replay_and_count(r, pass->cmds, pass->cmd_count);
    }
    r->targets = NULL;
    if (leader) leader->draw_calls = r->draw_calls - calls_before;
    if (r->result < 0) return; /* the commands are dropped, and a query may be open */
    r->vk->CmdEndRendering(r->commands);
    order_depth(r, pass->targets, false);
    for (uint32_t i = 0; i < pass->targets->color_count; i++)
        if (resolves_afterwards(r->device, &pass->targets->colors[i]))
            resolve(r, pass->targets, &pass->targets->colors[i]);
}
