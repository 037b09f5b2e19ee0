#include "sdl/device.h"

#include <string.h>

#define LARGEST_SPARE (256 * KIB)
#define LEAST_COST (4 * KIB) /* what a driver spends on even the smallest */
#define ALL_SPARES (64 * MIB)

static uint32_t shelf_number(const struct spare_kind *kind) {
    const SDL_GPUTextureCreateInfo *t = &kind->texture;
    const uint64_t shape = (uint64_t)(kind->buffer.size + t->width) << 32 | t->height << 16 | t->format << 8 |
                           kind->buffer.usage | t->usage;
    return (uint32_t)(shape * UINT64_C(0x9e3779b97f4a7c15) >> 58);
}

static bool holds(const struct shelf *shelf, const struct spare_kind *kind) {
    return shelf->handles.count && memcmp(&shelf->kind, kind, sizeof *kind) == 0;
}

static uint64_t bytes_of(const struct spare_kind *kind) {
    const SDL_GPUTextureCreateInfo *t = &kind->texture;
    if (kind->buffer.size) return kind->buffer.size;
    const uint64_t layer = (uint64_t)t->width * t->height * SDL_GPUTextureFormatTexelBlockSize(t->format);
    return (layer * t->layer_count_or_depth << t->sample_count) * MIN(t->num_levels, 2);
}

static void *create(const struct backend_device *d, struct spare_kind kind, const char *label) {
    const bool is_buffer = kind.buffer.size;
    const SDL_PropertiesID name = sdl_name(
        d, is_buffer ? SDL_PROP_GPU_BUFFER_CREATE_NAME_STRING : SDL_PROP_GPU_TEXTURE_CREATE_NAME_STRING, label);
    kind.buffer.props = kind.texture.props = name;
    void *handle = is_buffer ? (void *)SDL_CreateGPUBuffer(d->handle, &kind.buffer)
                             : (void *)SDL_CreateGPUTexture(d->handle, &kind.texture);
    if (name) SDL_DestroyProperties(name);
    return handle;
}

static void release(const struct backend_device *d, const struct spare_kind *kind, void *handle) {
    if (kind->buffer.size) SDL_ReleaseGPUBuffer(d->handle, handle);
    else SDL_ReleaseGPUTexture(d->handle, handle);
}

void *sdl_spare_or_new(struct backend_device *d, const struct spare_kind *kind, const char *label) {
    struct shelf *shelf = &d->spares.shelves[shelf_number(kind)];
    if (!holds(shelf, kind)) return create(d, *kind, label);
    d->spares.bytes -= shelf->bytes_each;
    return shelf->handles.items[--shelf->handles.count];
}

void sdl_retire(struct backend_device *d, const struct spare_kind *kind, void *handle) {
    struct spares *spares = &d->spares;
    const uint32_t number = shelf_number(kind);
    struct shelf *shelf = &spares->shelves[number];
    if (!shelf->handles.count) {
        shelf->kind = *kind;
        shelf->bytes_each = MAX(bytes_of(kind), LEAST_COST);
    }
    const bool fits = (!shelf->handles.count || holds(shelf, kind)) && shelf->bytes_each <= LARGEST_SPARE &&
                      spares->bytes + shelf->bytes_each <= ALL_SPARES;
    if (!d->keeps_spares || !fits || !vec_reserve(d->heap, &shelf->handles, 1)) {
        release(d, kind, handle);
        return;
    }
    shelf->handles.items[shelf->handles.count++] = handle;
    shelf->serial = d->submitted;
    spares->bytes += shelf->bytes_each;
    spares->stocked |= bit(number);
}

void sdl_drop_spares(struct backend_device *d, uint64_t serial) {
    for (uint64_t rest = d->spares.stocked; rest; rest &= rest - 1) {
        struct shelf *shelf = &d->spares.shelves[lowest_bit(rest)];
        if (shelf->serial >= serial) continue;
        VEC_EACH(handle, shelf->handles) release(d, &shelf->kind, *handle);
        d->spares.bytes -= shelf->handles.count * shelf->bytes_each;
        d->spares.stocked &= ~bit(lowest_bit(rest));
        vec_free(d->heap, &shelf->handles);
    }
}
