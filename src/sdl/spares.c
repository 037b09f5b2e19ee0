#include "sdl/device.h"

/* A buffer's second word is 0. */
static struct spare_key key_of(const struct spare_kind *kind) {
    const SDL_GPUTextureCreateInfo *t = &kind->texture;
    if (kind->buffer.size) return (struct spare_key){{(uint64_t)kind->buffer.size << 32 | kind->buffer.usage}};
    const uint32_t shape = t->num_levels << 24 | t->format << 16 | t->usage << 8 | t->type << 4 | t->sample_count;
    return (struct spare_key){{(uint64_t)t->width << 32 | t->height, (uint64_t)t->layer_count_or_depth << 32 | shape}};
}

static uint64_t bytes_of(const struct spare_kind *kind) {
    const SDL_GPUTextureCreateInfo *t = &kind->texture;
    if (kind->buffer.size) return kind->buffer.size;
    const uint64_t layer = (uint64_t)t->width * t->height * SDL_GPUTextureFormatTexelBlockSize(t->format);
    return (layer * t->layer_count_or_depth << t->sample_count) * MIN(t->num_levels, 2);
}

static void *create(struct backend_device *d, struct spare_kind kind, const char *label) {
    const bool is_buffer = kind.buffer.size;
    const SDL_PropertiesID name = sdl_name(
        d, is_buffer ? SDL_PROP_GPU_BUFFER_CREATE_NAME_STRING : SDL_PROP_GPU_TEXTURE_CREATE_NAME_STRING, label);
    kind.buffer.props = kind.texture.props = name;
    void *handle = is_buffer ? (void *)SDL_CreateGPUBuffer(d->handle, &kind.buffer)
                             : (void *)sdl_allocate_texture(d, &kind.texture);
    if (name) SDL_DestroyProperties(name);
    return handle;
}

static void release(void *device, struct spare_key key, void *handle) {
    if (key.words[1]) SDL_ReleaseGPUTexture(device, handle);
    else SDL_ReleaseGPUBuffer(device, handle);
}

void *sdl_spare_or_new(struct backend_device *d, const struct spare_kind *kind, const char *label) {
    void *spare = spares_take(&d->spares, key_of(kind));
    return spare ? spare : create(d, *kind, label);
}

void sdl_retire(struct backend_device *d, const struct spare_kind *kind, void *handle) {
    const struct spare_key key = key_of(kind);
    if (d->keeps_spares && spares_keep(d->heap, &d->spares, key, handle, bytes_of(kind), d->submitted)) return;
    release(d->handle, key, handle);
    sdl_note_release(d, bytes_of(kind));
}

void sdl_drop_spares(struct backend_device *d, uint64_t serial) {
    spares_drop(d->heap, &d->spares, serial, release, d->handle);
}
