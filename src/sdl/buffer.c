#include "sdl/replay.h"

enum { SMALLEST_BUFFER = 4 };

_Static_assert(SDL_GPU_BUFFERUSAGE_VERTEX == 1 << ROLE_VERTEX && SDL_GPU_BUFFERUSAGE_INDEX == 1 << ROLE_INDEX &&
                   SDL_GPU_BUFFERUSAGE_INDIRECT == 1 << ROLE_INDIRECT &&
                   SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ == 1 << ROLE_DRAW_STORAGE &&
                   SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_READ == 1 << ROLE_COMPUTE_STORAGE,
               "roles are SDL's bits");

static SDL_GPUBufferUsageFlags flags_of(pawl_buffer_usage usage) {
    SDL_GPUBufferUsageFlags flags = 0;
    if (usage & PAWL_BUFFER_VERTEX) flags |= SDL_GPU_BUFFERUSAGE_VERTEX;
    if (usage & PAWL_BUFFER_INDEX) flags |= SDL_GPU_BUFFERUSAGE_INDEX;
    if (usage & PAWL_BUFFER_INDIRECT) flags |= SDL_GPU_BUFFERUSAGE_INDIRECT | SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_READ;
    if (usage & (PAWL_BUFFER_UNIFORM | PAWL_BUFFER_STORAGE))
        flags |= SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ | SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_READ;
    if (usage & PAWL_BUFFER_STORAGE) flags |= SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_WRITE;
    return flags ? flags : SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_READ; /* SDL needs a resting state */
}

static struct spare_kind kind_of(const struct backend_buffer *b, SDL_GPUBufferUsageFlags flags) {
    return (struct spare_kind){.buffer = {.usage = flags, .size = MAX(b->size, SMALLEST_BUFFER)}};
}

static SDL_GPUBuffer *create_handle(struct backend_device *d, const struct backend_buffer *b,
                                    SDL_GPUBufferUsageFlags flags, const char *label) {
    const struct spare_kind kind = kind_of(b, flags);
    return sdl_spare_or_new(d, &kind, label);
}

/* A compute pass takes a buffer out of its resting state, so that role needs no mirror either. */
static void take_handle(struct backend_buffer *b, SDL_GPUBuffer *handle, SDL_GPUBufferUsageFlags flags) {
    b->handle = handle;
    b->flags = flags;
    b->ready = (uint8_t)((bit(lowest_bit(flags)) | (flags & bit(ROLE_COMPUTE_STORAGE))) & (bit(ROLE_COUNT) - 1));
    for (uint32_t rest = b->ready; rest; rest &= rest - 1) b->as[lowest_bit(rest)] = handle;
}

static bool give_memory(struct backend_device *d, struct backend_buffer *b, const struct buffer_info *info) {
    if (info->memory != MEMORY_DEVICE) {
        const bool downloads = info->memory == MEMORY_READBACK;
        return sdl_host_alloc(d, downloads ? SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD : SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD,
                              info->size, &b->host);
    }
    const SDL_GPUBufferUsageFlags flags = flags_of(info->usage);
    take_handle(b, create_handle(d, b, flags, info->label), flags);
    return b->handle != NULL;
}

pawl_status sdl_buffer_create(struct backend_device *d, const struct buffer_info *info, struct backend_buffer **buffer,
                              struct failure *failure) {
    struct backend_buffer made = {.size = (uint32_t)info->size, .owned = true};
    struct backend_buffer *b = mem_copy(d->heap, &made, sizeof made);
    if (!b) return sdl_out_of_memory(failure);
    if (!give_memory(d, b, info)) {
        mem_free(d->heap, b);
        return sdl_fail(failure, "make a buffer");
    }
    *buffer = b;
    return PAWL_OK;
}

pawl_status sdl_buffer_wrap(struct backend_device *d, const struct buffer_info *info, const void *foreign,
                            struct backend_buffer **buffer, struct failure *failure) {
    const pawl_sdl_buffer_desc *desc = foreign;
    struct backend_buffer made = {.size = (uint32_t)info->size, .shared = true};
    take_handle(&made, desc->buffer, desc->info.usage);
    *buffer = mem_copy(d->heap, &made, sizeof made);
    return *buffer ? PAWL_OK : sdl_out_of_memory(failure);
}

void sdl_buffer_destroy(struct backend_device *d, struct backend_buffer *b) {
    for (uint32_t rest = b->mirrors; rest; rest &= rest - 1) SDL_ReleaseGPUBuffer(d->handle, b->as[lowest_bit(rest)]);
    const struct spare_kind kind = kind_of(b, b->flags);
    if (b->handle && !b->shared) sdl_retire(d, &kind, b->handle);
    else if (b->handle && b->owned) SDL_ReleaseGPUBuffer(d->handle, b->handle);
    sdl_host_free(d, &b->host);
    if (b->shared || !b->handle) sdl_note_release(d, b->size);
    mem_free(d->heap, b);
}

void *sdl_buffer_bytes(struct backend_device *d, struct backend_buffer *b) {
    (void)d;
    return b->host.bytes;
}

void sdl_buffer_written(struct backend_device *d, struct backend_buffer *b, uint64_t offset, uint64_t size) {
    (void)d;
    b->is_zeros = false;
    b->ready &= (uint8_t)~b->mirrors;
    if (!b->handle) b->written = MAX(b->written, (uint32_t)(offset + size));
    for (uint32_t rest = b->mirrors; rest; rest &= rest - 1) interval_add(&b->stale[lowest_bit(rest)], offset, size);
}

/* ---- The device's own ---- */

bool sdl_reserve(struct replay *r, struct backend_buffer **b, struct buffer_info info) {
    struct backend_device *d = r->device;
    const uint64_t had = *b ? (*b)->size : 0;
    if (r->status != PAWL_OK || had >= info.size) return r->status == PAWL_OK;
    sdl_unreserve(d, b); /* SDL keeps it for the commands that use it */
    const uint64_t grown = MIN(MAX(2 * had, 4 * KIB), sdl_limit(d, PAWL_LIMIT_MAX_BUFFER_SIZE));
    info.size = MAX(info.size, grown);
    r->status = sdl_buffer_create(d, &info, b, r->failure);
    return r->status == PAWL_OK;
}

void sdl_unreserve(struct backend_device *d, struct backend_buffer **b) {
    if (*b) sdl_buffer_destroy(d, *b);
    *b = NULL;
}

/* ---- Mirrors ---- */

static bool create_mirror(struct replay *r, struct backend_buffer *b, enum role role) {
    b->as[role] = create_handle(r->device, b, 1u << role, "pawl mirror");
    if (!b->as[role]) return sdl_stop(r, "make a buffer");
    b->mirrors |= (uint8_t)bit(role);
    b->stale[role] = (struct interval){0, b->handle ? b->size : b->written};
    /* An index past its vertices must not find what another buffer left. */
    const uint64_t rest = b->stale[role].end & ~UINT64_C(3);
    sdl_fill(r, b->as[role], rest, b->handle ? 0 : b->size - rest, 0);
    return true;
}

void sdl_refresh_buffer(struct replay *r, struct backend_buffer *b, enum role role) {
    struct backend_device *d = r->device;
    if (b->shared && b->epoch != d->epoch) sdl_buffer_written(d, b, 0, b->size);
    b->epoch = d->epoch;
    if (b->ready & bit(role) || (!b->as[role] && !create_mirror(r, b, role))) return;
    const struct interval stale = b->stale[role];
    if (stale.end) sdl_copy_range(r, b->as[role], stale.begin, b, stale.begin, interval_size(stale));
    b->stale[role] = (struct interval){0};
    b->ready |= (uint8_t)bit(role);
}
