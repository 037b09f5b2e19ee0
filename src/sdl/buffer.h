/* Buffers. One that the CPU reaches is a block of transfer memory, which draws cannot read. And SDL's barriers bring
 * any other back to one resting state, so draws can safely read it in only one role. For the roles that are left, a
 * buffer has mirrors, which are brought up to date before the pass that needs them. */
#ifndef PAWL_SDL_BUFFER_H
#define PAWL_SDL_BUFFER_H

#include "sdl/device.h"
#include "util/interval.h"

struct replay;

/* The bit numbers of SDL's usage flags, of which the lowest that is set gives the resting state. */
enum role { ROLE_VERTEX, ROLE_INDEX, ROLE_INDIRECT, ROLE_DRAW_STORAGE, ROLE_COMPUTE_STORAGE, ROLE_COUNT };

struct backend_buffer {
    SDL_GPUBuffer *handle;         /* NULL where `host` is the buffer */
    SDL_GPUBuffer *as[ROLE_COUNT]; /* `handle`, a mirror, or NULL until one is needed */
    struct host_block host;
    uint32_t size, written; /* the CPU has never written past the second */
    uint8_t mirrors, ready; /* bits by role: it has one; it can be used as it is */
    bool owned, shared;     /* shared: the program has its handle, and may write it unseen */
    bool is_zeros;
    uint64_t epoch;                    /* the device's, when a shared one was last looked at */
    struct interval stale[ROLE_COUNT]; /* in each mirror */
    struct interval downloads;         /* what submissions up to `download_serial` write, in no order that SDL keeps */
    uint64_t download_serial;
    SDL_GPUBufferUsageFlags flags;
    uint64_t counted_part;
    uint64_t listed_step; /* with the next, for a list that lasts while one render pass is readied */
    struct backend_buffer *next_listed;
};

pawl_status sdl_buffer_create(struct backend_device *d, const struct buffer_info *info, struct backend_buffer **buffer,
                              struct failure *failure);
/* `foreign` is a pawl_sdl_buffer_desc. */
pawl_status sdl_buffer_wrap(struct backend_device *d, const struct buffer_info *info, const void *foreign,
                            struct backend_buffer **buffer, struct failure *failure);
void sdl_buffer_destroy(struct backend_device *d, struct backend_buffer *b);
void *sdl_buffer_bytes(struct backend_device *d, struct backend_buffer *b);
/* Also for what the GPU writes. */
void sdl_buffer_written(struct backend_device *d, struct backend_buffer *b, uint64_t offset, uint64_t size);

/* Makes one of the device's own buffers, which may be NULL, at least as large as `info` says. What it held is lost. */
bool sdl_reserve(struct replay *r, struct backend_buffer **b, struct buffer_info info);
/* Destroys such a buffer, and leaves NULL. */
void sdl_unreserve(struct backend_device *d, struct backend_buffer **b);

void sdl_refresh_buffer(struct replay *r, struct backend_buffer *b, enum role role);

/* Makes `b->as[role]` hold the buffer's bytes. No render or compute pass is open. */
static inline void sdl_ready_buffer(struct replay *r, struct backend_buffer *b, enum role role) {
    if (UNLIKELY(!(b->ready >> role & 1) || b->shared)) sdl_refresh_buffer(r, b, role);
}

#endif
