/* What draws and dispatches do alike with their bindings. */
#include "sdl/replay.h"
#include "spirv/window.h"

bool sdl_choose_variant(struct replay *r, struct binder *b) {
    const struct variant *before = b->variant;
    if (r->status == PAWL_OK)
        r->status = sdl_pipeline_variant(r->device, b->pipeline, (struct windowing){b->windowed, b->by_instance},
                                         &b->variant, r->failure);
    b->chosen = b->windowed;
    if (b->variant != before) b->changed = UINT64_MAX;
    return r->status == PAWL_OK;
}

static void push_table(struct replay *r, const struct binder *b, const struct stage_layout *layout,
                       push_function *push) {
    struct spirv_window_row table[COUNT(layout->windows.elements)];
    for (uint32_t i = 0; i < layout->windows.count; i++) {
        const struct buffer_range *range = &b->bound[layout->windows.elements[i]]->range;
        table[i] = (struct spirv_window_row){.first_word = (uint32_t)(range->offset / 4),
                                             .words = (uint32_t)(range->size / 4)};
    }
    push(r->commands, layout->pushes.count, table, layout->windows.count * (Uint32)sizeof *table);
}

void sdl_push_changes(struct replay *r, const struct binder *b, const struct stage_layout *layout,
                      push_function *push) {
    for (uint32_t slot = 0; slot < layout->pushes.count; slot++) {
        const uint32_t element = layout->pushes.elements[slot];
        if (!(b->changed & bit(element))) continue;
        const struct buffer_range *range = &b->bound[element]->range;
        push(r->commands, slot, range->buffer->host.bytes + range->offset, (Uint32)range->size);
    }
    if (b->changed & layout->windows.mask) push_table(r, b, layout, push);
}

/* SDL wants both halves of a slot, even where the shader takes only one. */
static COLD bool fill_empty_half(struct replay *r, SDL_GPUTextureSamplerBinding *slot) {
    const SDL_GPUTextureCreateInfo smallest =
        sdl_describe_flat(SDL_GPU_TEXTUREFORMAT_D16_UNORM, SDL_GPU_TEXTUREUSAGE_SAMPLER, 1, 1);
    struct backend_device *d = r->device;
    if (!slot->texture) {
        if (!d->any_texture) d->any_texture = sdl_allocate_texture(d, &smallest);
        slot->texture = d->any_texture;
    }
    if (!slot->sampler) {
        if (!d->any_sampler) d->any_sampler = SDL_CreateGPUSampler(d->handle, &(SDL_GPUSamplerCreateInfo){0});
        slot->sampler = d->any_sampler;
    }
    return (slot->texture && slot->sampler) || sdl_stop(r, "make a texture or sampler");
}

bool sdl_gather_samplers(struct replay *r, const struct binder *b, const struct stage_layout *layout,
                         SDL_GPUTextureSamplerBinding *out) {
    const struct slots *textures = &layout->textures, *samplers = &layout->samplers;
    for (uint32_t i = 0; i < sampler_slots(layout); i++) {
        out[i].texture = i < textures->count ? b->bound[textures->elements[i]]->texture.view->sampled : NULL;
        out[i].sampler =
            i < samplers->count ? (SDL_GPUSampler *)b->bound[samplers->elements[i]]->texture.sampler : NULL;
        if (UNLIKELY(!out[i].texture || !out[i].sampler) && !fill_empty_half(r, &out[i])) return false;
    }
    return true;
}
