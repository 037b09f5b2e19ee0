#include "sdl/replay.h"

enum { SMALLEST_BUFFER = 4 };

_Static_assert(SDL_GPU_BUFFERUSAGE_VERTEX == 1 << ROLE_VERTEX && SDL_GPU_BUFFERUSAGE_INDEX == 1 << ROLE_INDEX &&
                   SDL_GPU_BUFFERUSAGE_INDIRECT == 1 << ROLE_INDIRECT &&
                   SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ == 1 << ROLE_DRAW_STORAGE &&
                   SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_READ == 1 << ROLE_COMPUTE_STORAGE,
               "roles are SDL's bits");

/* SDL forbids VERTEX together with INDEX. */
static SDL_GPUBufferUsageFlags flags_of(pawl_buffer_usage usage) {
    SDL_GPUBufferUsageFlags flags = 0;
    if (usage & PAWL_BUFFER_VERTEX) flags |= SDL_GPU_BUFFERUSAGE_VERTEX;
    else if (usage & PAWL_BUFFER_INDEX) flags |= SDL_GPU_BUFFERUSAGE_INDEX;
    if (usage & PAWL_BUFFER_INDIRECT) flags |= SDL_GPU_BUFFERUSAGE_INDIRECT | SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_READ;
    if (usage & (PAWL_BUFFER_UNIFORM | PAWL_BUFFER_STORAGE))
        flags |= SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ | SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_READ;
    if (usage & PAWL_BUFFER_STORAGE) flags |= SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_WRITE;
    return flags ? flags : SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_READ; /* SDL needs a resting state */
}

static SDL_GPUBuffer *create_handle(const struct backend_device *d, uint32_t size, SDL_GPUBufferUsageFlags flags,
                                    const char *label) {
    const SDL_GPUBufferCreateInfo info = {flags, (uint32_t)align_up(MAX(size, SMALLEST_BUFFER), 4),
                                          sdl_name(d, SDL_PROP_GPU_BUFFER_CREATE_NAME_STRING, label)};
    SDL_GPUBuffer *handle = sdl3.CreateGPUBuffer(d->handle, &info);
    sdl3.DestroyProperties(info.props);
    return handle;
}

/* A compute pass takes a buffer out of its resting state, so that role needs no mirror either. */
static void take_handle(struct backend_buffer *b, SDL_GPUBuffer *handle, SDL_GPUBufferUsageFlags flags) {
    b->handle = handle;
    if (lowest_bit(flags) < ROLE_COUNT) b->as[lowest_bit(flags)] = handle;
    if (flags & bit(ROLE_COMPUTE_STORAGE)) b->as[ROLE_COMPUTE_STORAGE] = handle;
}

static bool give_memory(struct backend_device *d, struct backend_buffer *b, const struct buffer_info *info) {
    if (info->memory == MEMORY_DEVICE) {
        take_handle(b, create_handle(d, b->size, flags_of(info->usage), info->label), flags_of(info->usage));
        return b->handle != NULL;
    }
    const SDL_GPUTransferBufferUsage usage =
        info->memory == MEMORY_READBACK ? SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD : SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD;
    b->bytes = mem_alloc(d->heap, b->size, 1);
    b->unstaged = (struct interval){0, b->size}; /* so that no mirror gets what another buffer left in the block */
    return b->bytes ? sdl_block_alloc(d, usage, b->size, &b->block) : sdl_no_memory();
}

pawl_status sdl_buffer_create(struct backend_device *d, const struct buffer_info *info, struct backend_buffer **buffer,
                              struct failure *failure) {
    struct backend_buffer *b =
        mem_copy(d->heap, &(struct backend_buffer){.size = (uint32_t)info->size, .owned = true}, sizeof *b);
    if (!b) return backend_out_of_memory(failure);
    if (!give_memory(d, b, info)) {
        const pawl_status status = sdl_fail(failure, "make a buffer");
        sdl_buffer_destroy(d, b);
        return status;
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
    return *buffer ? PAWL_OK : backend_out_of_memory(failure);
}

static bool has_mirror(const struct backend_buffer *b, enum role role) {
    return b->as[role] && b->as[role] != b->handle;
}

void sdl_buffer_destroy(struct backend_device *d, struct backend_buffer *b) {
    for (enum role role = 0; role < ROLE_COUNT; role++)
        if (has_mirror(b, role)) sdl3.ReleaseGPUBuffer(d->handle, b->as[role]);
    if (b->owned) sdl3.ReleaseGPUBuffer(d->handle, b->handle);
    sdl_block_free(d, b->block);
    sdl_note_release(d, b->size);
    mem_free(d->heap, b->bytes);
    mem_free(d->heap, b);
}

void *sdl_buffer_bytes(struct backend_device *d, struct backend_buffer *b) {
    (void)d;
    return b->bytes;
}

void sdl_buffer_written(struct backend_device *d, struct backend_buffer *b, uint64_t offset, uint64_t size) {
    (void)d;
    b->is_zeros = false;
    interval_add(&b->unstaged, offset, size);
    for (enum role role = 0; role < ROLE_COUNT; role++)
        if (has_mirror(b, role)) interval_add(&b->stale[role], offset, size);
}

/* ---- Keeping copies up to date ---- */

struct transfer_block sdl_upload_block(struct replay *r, struct backend_buffer *b, uint64_t offset) {
    const struct interval unstaged = b->unstaged;
    if (unstaged.end && !sdl_block_write(r->device, block_from(b->block, unstaged.begin), b->bytes + unstaged.begin,
                                         (size_t)interval_size(unstaged)))
        sdl_stop(r, "map a transfer buffer");
    b->unstaged = (struct interval){0};
    return block_from(b->block, offset);
}

SDL_GPUBuffer *sdl_prepare_buffer(struct replay *r, struct backend_buffer *b, enum role role) {
    if (b->shared && b->epoch != r->device->epoch) sdl_buffer_written(r->device, b, 0, b->size);
    b->epoch = r->device->epoch;
    if (!b->as[role]) {
        b->as[role] = create_handle(r->device, b->size, 1u << role, "pawl mirror");
        if (b->as[role]) b->stale[role] = (struct interval){0, b->size};
        else sdl_stop(r, "make a buffer");
    }
    const struct interval stale = b->stale[role];
    if (stale.end) sdl_copy_range(r, b->as[role], stale.begin, b, stale.begin, interval_size(stale));
    b->stale[role] = (struct interval){0};
    return b->as[role];
}

/* ---- The device's own ---- */

/* Makes one of the device's own buffers, which may be NULL, at least as large as `info` says. What it held is lost. */
static bool reserve(struct replay *r, struct backend_buffer **b, struct buffer_info info) {
    struct backend_device *d = r->device;
    const uint64_t had = *b ? (*b)->size : 0;
    if (r->status != PAWL_OK || had >= info.size) return r->status == PAWL_OK;
    if (had) sdl_before_other_submit(r);
    sdl_unreserve(d, b); /* SDL keeps it for the commands that use it */
    info.size = MAX(info.size, MIN(2 * had, sdl_limit(d, PAWL_LIMIT_MAX_BUFFER_SIZE)));
    if (r->status == PAWL_OK) r->status = sdl_buffer_create(d, &info, b, r->failure);
    return r->status == PAWL_OK;
}

bool sdl_reserve_scratch(struct replay *r, uint64_t size) {
    if (size > sdl_limit(r->device, PAWL_LIMIT_MAX_BUFFER_SIZE)) return sdl_no_memory() || sdl_stop(r, "make a buffer");
    r->device->scratch_serial = r->serial;
    return reserve(r, &r->device->scratch,
                   (struct buffer_info){"pawl scratch", size, .usage = PAWL_BUFFER_INDIRECT | PAWL_BUFFER_STORAGE});
}

void sdl_unreserve(struct backend_device *d, struct backend_buffer **b) {
    if (*b) sdl_buffer_destroy(d, *b);
    *b = NULL;
}

struct backend_buffer *sdl_zeros(struct replay *r) {
    reserve(r, &r->device->zeros, (struct buffer_info){.size = ZEROS_SIZE, .memory = MEMORY_UPLOAD});
    return r->device->zeros; /* the heap gave zeros, and nothing writes them */
}
