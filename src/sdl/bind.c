/* What draws and dispatches do alike with their bindings. */
#include "sdl/replay.h"

uint32_t sdl_gather_ranges(const struct binder *b, const struct stage_layout *layout, struct spirv_range *table) {
    for (uint32_t i = 0; i < layout->blocks.count; i++) {
        const struct buffer_range *range = &bound_to(b, &layout->blocks, i)->range;
        table[i] = (struct spirv_range){.first_word = (uint32_t)(range->offset / 4),
                                        .words = (uint32_t)(range->size / 4),
                                        .bytes = (uint32_t)range->size};
    }
    return layout->blocks.count * (uint32_t)sizeof *table;
}

/* SDL wants both halves of a slot, even where the shader takes only one. */
void sdl_gather_samplers(const struct backend_device *d, const struct binder *b, const struct stage_layout *layout,
                         SDL_GPUTextureSamplerBinding *out) {
    const struct slots *textures = &layout->textures, *samplers = &layout->samplers;
    for (uint32_t i = 0; i < layout->counts.samplers; i++) {
        out[i].texture = i < textures->count ? bound_to(b, textures, i)->texture.view->sampled : d->any_texture;
        out[i].sampler =
            i < samplers->count ? (SDL_GPUSampler *)bound_to(b, samplers, i)->texture.sampler : d->any_sampler;
    }
}
