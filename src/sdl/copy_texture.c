/* Copies and blits between textures. */
#include "sdl/replay.h"

/* SDL cannot have one image in two states, so a copy within one goes by way of a temporary. */
static void copy_box(struct replay *r, const struct texture_pair *pair, uint32_t z, uint32_t depth) {
    const SDL_GPUTextureLocation to = locate(pair->to, &pair->to_box, z);
    SDL_GPUTextureLocation from = locate(pair->from, &pair->from_box, z);
    const uint32_t width = pair->to_box.width, height = pair->to_box.height;
    if (to.texture == from.texture && to.mip_level == from.mip_level && to.layer == from.layer) {
        const SDL_GPUTextureCreateInfo info = sdl_describe_image(pair->from, from.mip_level);
        r->device->step++;
        const SDL_GPUTextureLocation between = {sdl_temporary(r, &info), .x = from.x, .y = from.y, .z = from.z};
        if (!between.texture) return;
        SDL_CopyGPUTextureToTexture(sdl_copying(r), &from, &between, width, height, depth, false);
        from = between;
    }
    sdl_ready_to_overwrite(r, pair->to, to.mip_level, to.layer);
    SDL_CopyGPUTextureToTexture(sdl_copying(r), &from, &to, width, height, depth, false);
}

void sdl_copy_texture(struct replay *r, const struct texture_pair *pair) {
    const uint32_t depth = pair->to_box.depth, at_once = is_volume(pair->to) && is_volume(pair->from) ? depth : 1;
    for (uint32_t z = 0; z < depth; z += at_once) copy_box(r, pair, z, at_once);
    pair->to->version++;
}

static SDL_GPUBlitRegion blit_region(const struct backend_texture *t, const struct box *box, uint32_t z) {
    return (SDL_GPUBlitRegion){t->handle, box->level, box->z + z, box->x, box->y, box->width, box->height};
}

/* SDL blits only from what can be sampled, and only into targets. Vulkan pairs a volume only with layer 0. */
static void blit_slice(struct replay *r, const struct texture_pair *pair, uint32_t to_z, uint32_t from_z) {
    SDL_GPUBlitInfo blit = {
        .source = blit_region(pair->from, &pair->from_box, from_z),
        .destination = blit_region(pair->to, &pair->to_box, to_z),
        .load_op = SDL_GPU_LOADOP_LOAD,
        .flip_mode = (SDL_FlipMode)((pair->flip_x ? SDL_FLIP_HORIZONTAL : 0) | (pair->flip_y ? SDL_FLIP_VERTICAL : 0)),
        .filter = sdl_filter(pair->filter),
    };
    r->device->step++;
    if (!(pair->from->info.usage & SDL_GPU_TEXTUREUSAGE_SAMPLER)) {
        const SDL_GPUTextureLocation from = locate(pair->from, &pair->from_box, from_z);
        blit.source.texture = sdl_stand_in(r, pair->from, (struct image){from.texture, from.mip_level, from.layer},
                                           SDL_GPU_TEXTUREUSAGE_SAMPLER);
        blit.source.mip_level = 0;
        blit.source.layer_or_depth_plane = from.z;
    }
    const uint32_t width = pair->to_box.width, height = pair->to_box.height;
    const bool detours =
        !(pair->to->info.usage & SDL_GPU_TEXTUREUSAGE_COLOR_TARGET) || is_volume(pair->from) != is_volume(pair->to);
    if (detours) {
        const SDL_GPUTextureCreateInfo info =
            sdl_describe_flat(pair->to->info.format, SDL_GPU_TEXTUREUSAGE_COLOR_TARGET, width, height);
        blit.destination = (SDL_GPUBlitRegion){sdl_temporary(r, &info), .w = width, .h = height};
    }
    if (r->status != PAWL_OK) return;
    sdl_end_copies(r);
    SDL_BlitGPUTexture(r->commands, &blit);
    if (!detours) return;
    const SDL_GPUTextureLocation to = locate(pair->to, &pair->to_box, to_z);
    SDL_CopyGPUTextureToTexture(sdl_copying(r), &(SDL_GPUTextureLocation){.texture = blit.destination.texture}, &to,
                                width, height, 1, false);
}

void sdl_blit(struct replay *r, const struct texture_pair *pair) {
    const uint64_t to_depth = pair->to_box.depth, from_depth = pair->from_box.depth;
    for (uint32_t z = 0; z < to_depth; z++)
        blit_slice(r, pair, z, (uint32_t)((2 * z + 1) * from_depth / (2 * to_depth)));
    pair->to->version++;
}
