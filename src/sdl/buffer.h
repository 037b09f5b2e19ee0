/* Buffers.
 *
 * SDL's barriers return a buffer to one resting state, so draws can safely read it in only one role. For each other
 * role it has a mirror: a second buffer, which is brought up to date before the pass that needs it.
 *
 * The core keeps the address of a buffer that the CPU reaches, but SDL wants a transfer buffer unmapped before it is
 * used. So those bytes live on the heap, and are copied to or from a block of transfer memory. Draws and dispatches
 * read them through mirrors. */
#ifndef PAWL_SDL_BUFFER_H
#define PAWL_SDL_BUFFER_H

#include "sdl/device.h"
#include "util/interval.h"

/* The bit numbers of SDL's usage flags, of which the lowest that is set gives the resting state. */
enum role { ROLE_VERTEX, ROLE_INDEX, ROLE_INDIRECT, ROLE_DRAW_STORAGE, ROLE_COMPUTE_STORAGE, ROLE_COUNT };

struct backend_buffer {
    SDL_GPUBuffer *handle;             /* NULL in one that the CPU reaches */
    SDL_GPUBuffer *as[ROLE_COUNT];     /* `handle`, a mirror, or NULL until one is needed */
    struct interval stale[ROLE_COUNT]; /* in each mirror */
    uint32_t size;
    bool owned, shared; /* shared: the program has its handle, and may write it unseen */
    bool is_zeros;
    uint64_t epoch; /* the device's, when a shared one was last looked at */

    char *bytes;
    struct transfer_block block;
    struct interval unstaged;  /* bytes that the CPU has written and the block lacks */
    struct interval downloads; /* the part of the block that submissions up to `download_serial` write */
    uint64_t download_serial;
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

/* Returns `b->as[role]`, up to date. No render or compute pass is open. */
SDL_GPUBuffer *sdl_prepare_buffer(struct replay *r, struct backend_buffer *b, enum role role);
/* The transfer memory of a buffer that the CPU writes, up to date, from `offset` on. */
struct transfer_block sdl_upload_block(struct replay *r, struct backend_buffer *b, uint64_t offset);

/* Makes the device's scratch buffer at least this large. What it held is lost. */
bool sdl_reserve_scratch(struct replay *r, uint64_t size);
/* Destroys one of the device's own buffers, and leaves NULL. */
void sdl_unreserve(struct backend_device *d, struct backend_buffer **b);
/* ZEROS_SIZE zeros to upload from, or NULL once the replay has stopped. */
struct backend_buffer *sdl_zeros(struct replay *r);

#endif
