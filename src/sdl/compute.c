/* Dispatches. SDL orders nothing within a compute pass, so each has a pass of its own. */
#include "sdl/replay.h"

struct dispatch {
    SDL_GPUStorageTextureReadWriteBinding images[STAGE_IMAGES];
    SDL_GPUStorageBufferReadWriteBinding writes[STAGE_BUFFERS];
    SDL_GPUBuffer *reads[STAGE_BUFFERS];
    SDL_GPUTextureSamplerBinding samplers[STAGE_SAMPLERS];
};

static bool is_among(const SDL_GPUStorageTextureReadWriteBinding *images, uint32_t count, struct image image) {
    for (uint32_t i = 0; i < count; i++)
        if (images[i].texture == image.handle && images[i].mip_level == image.level && images[i].layer == image.layer)
            return true;
    return false;
}

/* SDL changes an image's state once for each time that it is named, so one that is read twice needs a stand-in. */
static void gather_images(struct replay *r, const struct binder *b, const struct slots *slots, struct dispatch *out) {
    for (uint32_t i = 0; i < slots->count; i++) {
        const struct backend_view *view = b->bound[slots->elements[i]]->texture.view;
        struct image image = image_of(view);
        if (is_among(out->images, i, image))
            image = (struct image){.handle = sdl_stand_in(r, view->texture, image, view->texture->info.usage)};
        out->images[i] =
            (SDL_GPUStorageTextureReadWriteBinding){image.handle, image.level, image.layer, .cycle = false};
    }
}

static void ready_views(struct replay *r, const struct binder *b, const struct stage_layout *layout,
                        const struct dispatch *gathered) {
    for (uint32_t i = 0; i < layout->textures.count; i++) {
        struct backend_view *view = b->bound[layout->textures.elements[i]]->texture.view;
        bool busy = false;
        for (uint32_t image = 0; image < layout->images.count; image++)
            busy |= gathered->images[image].texture == view->texture->handle;
        sdl_ready_view(r, view, busy);
    }
}

static void make_relay(struct replay *r) {
    static const SDL_GPUBufferCreateInfo info = {
        SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ | SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_READ, .size = sizeof(uint32_t)};
    struct backend_device *d = r->device;
    if (!d->relay) d->relay = SDL_CreateGPUBuffer(d->handle, &info);
    if (!d->relay) sdl_stop(r, "make a buffer");
}

/* SDL's barriers for a sampled texture name only the vertex and fragment stages. Taking a buffer that rests in those
 * stages into the pass, and out again, links the dispatch to them on both sides. It is bound before the dispatch and
 * after, since the shader may need its slot in between. */
static void bind_relay(const struct backend_device *d, SDL_GPUComputePass *pass, const struct stage_layout *layout) {
    if (layout->textures.count) SDL_BindGPUComputeStorageBuffers(pass, STAGE_BUFFERS - 1, &d->relay, 1);
}

static bool gather(struct replay *r, const struct binder *b, const struct stage_layout *layout, struct dispatch *out) {
    for (uint32_t i = 0; i < layout->reads.count; i++) {
        struct backend_buffer *buffer = b->bound[layout->reads.elements[i]]->range.buffer;
        sdl_ready_buffer(r, buffer, ROLE_COMPUTE_STORAGE);
        out->reads[i] = buffer->as[ROLE_COMPUTE_STORAGE];
    }
    for (uint32_t i = 0; i < layout->writes.count; i++)
        out->writes[i] = (SDL_GPUStorageBufferReadWriteBinding){
            .buffer = b->bound[layout->writes.elements[i]]->range.buffer->handle};
    gather_images(r, b, &layout->images, out);
    if (layout->textures.count) {
        ready_views(r, b, layout, out);
        make_relay(r);
    }
    return r->status == PAWL_OK && sdl_gather_samplers(r, b, layout, out->samplers);
}

static void note_writes(struct backend_device *d, const struct binder *b, const struct stage_layout *layout) {
    for (uint32_t i = 0; i < layout->writes.count; i++) {
        const struct buffer_range *range = &b->bound[layout->writes.elements[i]]->range;
        sdl_buffer_written(d, range->buffer, range->offset, range->size);
    }
    for (uint32_t i = 0; i < layout->images.count; i++) {
        const uint32_t element = layout->images.elements[i];
        if (surely(b->pipeline)->info->bindings[element].is.writes) b->bound[element]->texture.view->texture->version++;
    }
}

void sdl_dispatch(struct replay *r, struct binder *b, const struct cmd *cmd) {
    struct dispatch gathered;
    if (sdl_must_split(r) && sdl_submit_so_far(r, true)) b->changed = UINT64_MAX;
    r->descriptor_sets += SETS_OF_A_PIPELINE;
    if (!sdl_has_variant(b) && !sdl_choose_variant(r, b)) return;
    const struct stage_layout *layout = &b->variant->stages[0];
    r->device->step++;
    if (!gather(r, b, layout, &gathered)) return;
    sdl_end_copies(r);
    SDL_GPUComputePass *pass = SDL_BeginGPUComputePass(r->commands, gathered.images, layout->images.count,
                                                       gathered.writes, layout->writes.count);
    SDL_BindGPUComputePipeline(pass, b->variant->compute);
    if (sampler_slots(layout)) SDL_BindGPUComputeSamplers(pass, 0, gathered.samplers, sampler_slots(layout));
    bind_relay(r->device, pass, layout);
    if (layout->reads.count) SDL_BindGPUComputeStorageBuffers(pass, 0, gathered.reads, layout->reads.count);
    sdl_push_changes(r, b, layout, SDL_PushGPUComputeUniformData);
    b->changed = 0;
    if (cmd->kind == CMD_DISPATCH) SDL_DispatchGPUCompute(pass, cmd->dispatch[0], cmd->dispatch[1], cmd->dispatch[2]);
    else SDL_DispatchGPUComputeIndirect(pass, r->device->arguments->handle, 0);
    bind_relay(r->device, pass, layout);
    SDL_EndGPUComputePass(pass);
    note_writes(r->device, b, layout);
}

static void dispatch_indirect(struct replay *r, struct binder *b, const struct cmd *cmd) {
    if (!sdl_guard_dispatch(r, cmd)) return;
    b->changed = UINT64_MAX; /* the guard has pushed its own blocks */
    sdl_dispatch(r, b, cmd);
}

void sdl_replay_compute(struct replay *r, const struct pass *pass) {
    struct binder b;
    sdl_bind_pipeline(&b, NULL);
    for (const struct cmd *cmd = pass->cmds; cmd != pass->cmds + pass->cmd_count && r->status == PAWL_OK; cmd++) {
        switch (cmd->kind) {
        case CMD_BIND_PIPELINE: sdl_bind_pipeline(&b, cmd->pipeline); break;
        case CMD_BIND_BUFFER: sdl_bind_buffer(&b, cmd); break;
        case CMD_BIND_TEXTURE: sdl_note_bind(&b, cmd); break;
        case CMD_DISPATCH: sdl_dispatch(r, &b, cmd); break;
        case CMD_DISPATCH_INDIRECT: dispatch_indirect(r, &b, cmd); break;
        default: sdl_replay_marker(r, cmd);
        }
    }
}
