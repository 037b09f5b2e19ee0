/* Dispatches. SDL orders nothing within a compute pass, so each has a pass of its own. */
#include "sdl/replay.h"

/* SDL's barriers for a sampled texture name only the vertex and fragment stages. Its barriers for this buffer, which
 * rests in those stages, link them to the dispatch. It is bound before the dispatch and again after, since the shader
 * may need its slot in between. */
static void bind_barrier_buffer(const struct backend_device *d, SDL_GPUComputePass *pass) {
    sdl3.BindGPUComputeStorageBuffers(pass, STAGE_BUFFERS - 1, &d->barrier_buffer, 1);
}

void sdl_dispatch(struct replay *r, const struct dispatch *dispatch) {
    struct backend_device *d = r->device;
    const struct slot_counts *counts = &dispatch->counts;
    if (sdl_must_split(r)) sdl_split(r, true);
    if (r->status != PAWL_OK) return;
    sdl_end_copies(r);
    SDL_GPUComputePass *pass =
        sdl3.BeginGPUComputePass(r->commands, dispatch->images, counts->images, dispatch->writes, counts->writes);
    sdl3.BindGPUComputePipeline(pass, dispatch->pipeline);
    r->descriptor_sets += SETS_OF_A_PIPELINE;
    if (counts->samplers) {
        sdl3.BindGPUComputeSamplers(pass, 0, dispatch->samplers, counts->samplers);
        bind_barrier_buffer(d, pass);
    }
    if (counts->reads) sdl3.BindGPUComputeStorageBuffers(pass, 0, dispatch->reads, counts->reads);
    if (counts->uniforms) sdl3.PushGPUComputeUniformData(r->commands, 0, dispatch->uniforms, dispatch->uniform_size);
    if (dispatch->groups) sdl3.DispatchGPUCompute(pass, dispatch->groups[0], dispatch->groups[1], dispatch->groups[2]);
    else sdl3.DispatchGPUComputeIndirect(pass, d->scratch->handle, 0);
    if (counts->samplers) bind_barrier_buffer(d, pass);
    sdl3.EndGPUComputePass(pass);
}

static bool is_among(const SDL_GPUStorageTextureReadWriteBinding *images, uint32_t count, struct subresource image) {
    for (uint32_t i = 0; i < count; i++)
        if (images[i].texture == image.handle && images[i].mip_level == image.level && images[i].layer == image.layer)
            return true;
    return false;
}

static void gather_textures(struct replay *r, const struct binder *b, const struct stage_layout *layout,
                            struct dispatch *out) {
    for (uint32_t i = 0; i < layout->images.count; i++) {
        const struct backend_view *view = bound_to(b, &layout->images, i)->texture.view;
        struct subresource image = subresource_of(view);
        /* SDL changes an image's layout each time that it is named, so the second reader of one gets a copy. */
        if (is_among(out->images, i, image))
            image = (struct subresource){.handle = sdl_temporary_copy(r, view, view->texture->info.usage)};
        out->images[i] =
            (SDL_GPUStorageTextureReadWriteBinding){image.handle, image.level, image.layer, .cycle = false};
    }
    for (uint32_t i = 0; i < layout->textures.count; i++) {
        struct backend_view *view = bound_to(b, &layout->textures, i)->texture.view;
        bool is_storage_too = false;
        for (uint32_t image = 0; image < layout->images.count; image++)
            is_storage_too |= out->images[image].texture == view->texture->handle;
        sdl_prepare_view(r, view, is_storage_too);
    }
    sdl_gather_samplers(r->device, b, layout, out->samplers);
}

/* `groups` is NULL for an indirect dispatch. */
static void dispatch_bound(struct replay *r, const struct binder *b, const uint32_t *groups) {
    const struct backend_pipeline *p = bound_pipeline(b);
    const struct stage_layout *layout = &p->stages[SPIRV_COMPUTE];
    struct spirv_range table[COUNT(layout->blocks.bindings)];
    struct dispatch dispatch = {p->compute, layout->counts, .uniforms = table,
                                .uniform_size = sdl_gather_ranges(b, layout, table), .groups = groups};
    sdl_recycle_temporaries(r->device);
    gather_textures(r, b, layout, &dispatch);
    for (uint32_t i = 0; i < layout->counts.reads; i++)
        dispatch.reads[i] = sdl_prepare_buffer(r, bound_to(b, &layout->reads, i)->range.buffer, ROLE_COMPUTE_STORAGE);
    for (uint32_t i = 0; i < layout->writes.count; i++) {
        const struct buffer_range *range = &bound_to(b, &layout->writes, i)->range;
        dispatch.writes[i].buffer = range->buffer->handle;
        sdl_buffer_written(r->device, range->buffer, range->offset, range->size);
    }
    for (uint32_t i = 0; i < layout->images.count; i++)
        if (p->info->bindings[layout->images.bindings[i]].is.writes)
            bound_to(b, &layout->images, i)->texture.view->texture->version++;
    sdl_dispatch(r, &dispatch);
}

void sdl_replay_compute(struct replay *r, const struct pass *pass) {
    struct binder b = {0};
    for (const struct cmd *cmd = pass->cmds; cmd != pass->cmds + pass->cmd_count && r->status == PAWL_OK; cmd++) {
        switch (cmd->kind) {
        case CMD_BIND_PIPELINE: b.pipeline = cmd->pipeline; break;
        case CMD_BIND_BUFFER:
        case CMD_BIND_TEXTURE: b.bound[cmd->index] = cmd; break;
        case CMD_DISPATCH: dispatch_bound(r, &b, cmd->dispatch); break;
        case CMD_DISPATCH_INDIRECT:
            sdl_guard_dispatch(r, cmd);
            dispatch_bound(r, &b, NULL);
            break;
        default: sdl_replay_marker(r, cmd);
        }
    }
}
