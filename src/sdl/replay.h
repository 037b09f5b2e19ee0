/* Turning one submission into SDL's commands. The first failure sticks, and the work after it is passed over. */
#ifndef PAWL_SDL_REPLAY_H
#define PAWL_SDL_REPLAY_H

#include "sdl/buffer.h"
#include "sdl/pipeline.h"
#include "sdl/texture.h"
#include "spirv/sdl/ranges.h"

struct replay {
    struct backend_device *device;
    uint64_t serial;
    struct flight *flight;
    SDL_GPUCommandBuffer *commands;
    SDL_GPUCopyPass *copying; /* open from the first copy until something else comes */
    bool presents;            /* the commands may hold a swapchain texture, so SDL would refuse to cancel them */
    bool stays_whole;         /* the program's do, and a split would present it early */
    uint32_t descriptor_sets; /* roughly how many the commands have bound */
    pawl_status status;
    struct failure *failure;
};

enum { SETS_OF_A_PIPELINE = 4 }; /* SDL binds them all anew with each */

/* ---- submit.c ---- */

/* Records SDL's last error as the failure, unless there is one already. Returns false. */
COLD bool sdl_stop(struct replay *r, const char *what);
/* The copy pass, for one more copy. */
SDL_GPUCopyPass *sdl_copying(struct replay *r);
void sdl_end_copies(struct replay *r);
/* Transfer memory that lasts until the submission is complete. The second fills it with a copy of `bytes`. */
bool sdl_lend_block(struct replay *r, SDL_GPUTransferBufferUsage usage, uint64_t size, struct transfer_block *block);
bool sdl_stage(struct replay *r, const void *bytes, uint64_t size, struct transfer_block *block);
/* Submits the commands so far, and goes on in a new command buffer. No render or compute pass is open. */
bool sdl_split(struct replay *r, bool waits);
/* Comes before making a texture or destroying a buffer, each of which may submit a command buffer of its own. */
void sdl_before_other_submit(struct replay *r);
/* Whether a split that waits must come before the next draw or dispatch. */
bool sdl_must_split(struct replay *r);
void sdl_replay_marker(struct replay *r, const struct cmd *cmd);

/* ---- bind.c ---- */

struct binder {
    const struct backend_pipeline *pipeline;
    const struct cmd *bound[SPIRV_MAX_BINDINGS];
};

/* Tells the analyser that the stream binds a pipeline before anything that needs one. */
static inline const struct backend_pipeline *bound_pipeline(const struct binder *b) {
    if (!b->pipeline) UNREACHABLE();
    return b->pipeline;
}

static inline const struct cmd *bound_to(const struct binder *b, const struct slots *slots, uint32_t slot) {
    return b->bound[slots->bindings[slot]];
}

/* Fills in a stage's table of ranges, and returns its size. */
uint32_t sdl_gather_ranges(const struct binder *b, const struct stage_layout *layout, struct spirv_range *table);
/* The views have been prepared. */
void sdl_gather_samplers(const struct backend_device *d, const struct binder *b, const struct stage_layout *layout,
                         SDL_GPUTextureSamplerBinding *out);

/* ---- render.c, compute.c, copy.c ---- */

void sdl_replay_render(struct replay *r, const struct pass *pass);
void sdl_replay_compute(struct replay *r, const struct pass *pass);
void sdl_replay_copies(struct replay *r, const struct pass *pass);

struct dispatch {
    SDL_GPUComputePipeline *pipeline;
    struct slot_counts counts;
    SDL_GPUTextureSamplerBinding samplers[STAGE_SAMPLERS];
    SDL_GPUBuffer *reads[STAGE_BUFFERS];
    SDL_GPUStorageTextureReadWriteBinding images[STAGE_IMAGES];
    SDL_GPUStorageBufferReadWriteBinding writes[STAGE_BUFFERS];
    const void *uniforms;
    uint32_t uniform_size;
    const uint32_t *groups; /* NULL: they are at the start of the device's scratch buffer */
};

void sdl_dispatch(struct replay *r, const struct dispatch *dispatch);

void sdl_copy_range(struct replay *r, SDL_GPUBuffer *to, uint64_t to_offset, struct backend_buffer *from,
                    uint64_t from_offset, uint64_t size);
void sdl_upload(struct replay *r, SDL_GPUBuffer *to, uint64_t to_offset, struct transfer_block from, uint64_t size);
void sdl_download(struct replay *r, struct transfer_block to, SDL_GPUBuffer *from, uint64_t from_offset, uint64_t size);
/* Transfer memory for a download that is bound for this range of a MEMORY_READBACK buffer. */
bool sdl_download_block(struct replay *r, struct backend_buffer *to, uint64_t offset, uint64_t size,
                        struct transfer_block *block);
void sdl_defer_copy(struct replay *r, struct deferred_copy copy);
bool sdl_run_deferred_copy(const struct backend_device *d, const struct deferred_copy *copy);

/* ---- transfer.c ---- */

void sdl_copy_to_texture(struct replay *r, const struct transfer *transfer);
void sdl_copy_to_buffer(struct replay *r, const struct transfer *transfer);
void sdl_copy_texture(struct replay *r, const struct texture_pair *pair);

#endif
