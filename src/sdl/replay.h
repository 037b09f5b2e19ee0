/* Turning one submission into SDL's commands. The first failure sticks, and the work after it is passed over. */
#ifndef PAWL_SDL_REPLAY_H
#define PAWL_SDL_REPLAY_H

#include "sdl/buffer.h"
#include "sdl/pipeline.h"
#include "sdl/texture.h"

struct replay {
    struct backend_device *device;
    uint64_t serial;
    struct flight *flight;
    SDL_GPUCommandBuffer *commands;
    SDL_GPUCopyPass *copying; /* open from the first copy until something else comes */
    bool presents;            /* SDL would refuse to cancel the commands */
    uint32_t splits;          /* of render passes, so far */
    bool stays_whole;         /* the program has acquired a swapchain texture in them, which a submit would present */
    uint32_t descriptor_sets; /* roughly how many the commands have bound */
    pawl_status status;
    struct failure *failure;
};

enum { SETS_OF_A_PIPELINE = 4 }; /* SDL binds them all anew with each */

/* What is bound to the current pipeline's elements. */
struct binder {
    struct backend_pipeline *pipeline;
    const struct variant *variant;
    uint64_t changed;          /* elements that SDL has not been given */
    uint64_t windowed, chosen; /* elements that need windows: now, and when the variant was chosen */
    uint64_t by_instance;      /* the element, if any, whose offset each draw gives as its first instance */
    const struct cmd *bound[MAX_ELEMENTS];
};

/* ---- submit.c ---- */

/* Records SDL's last error as the failure, unless there is one already. Returns false. */
COLD bool sdl_stop(struct replay *r, const char *what);
/* The copy pass, for one more copy. */
SDL_GPUCopyPass *sdl_copying(struct replay *r);
void sdl_end_copies(struct replay *r);
/* Host memory that lasts until the submission is complete. */
bool sdl_scratch(struct replay *r, SDL_GPUTransferBufferUsage usage, uint64_t size, struct host_block *block);
/* Submits the commands so far, and starts anew. No render or compute pass is open. */
bool sdl_submit_so_far(struct replay *r, bool waits);
/* Whether the commands so far must be submitted, and waited for, before the next draw or dispatch. */
bool sdl_must_split(struct replay *r);
void sdl_replay_marker(struct replay *r, const struct cmd *cmd);

/* ---- bind.c ---- */

/* Tells the analyser that the stream binds a pipeline before anything that needs one. */
static inline struct backend_pipeline *surely(struct backend_pipeline *pipeline) {
    if (!pipeline) __builtin_unreachable();
    return pipeline;
}

static inline void sdl_bind_pipeline(struct binder *b, struct backend_pipeline *pipeline) {
    b->pipeline = pipeline;
    b->variant = NULL;
    b->windowed = b->by_instance = 0;
    b->changed = UINT64_MAX;
}

static inline void sdl_note_bind(struct binder *b, const struct cmd *cmd) {
    b->bound[cmd->index] = cmd;
    b->changed |= bit(cmd->index);
}

static inline void sdl_bind_buffer(struct binder *b, const struct cmd *cmd) {
    const struct backend_buffer *buffer = cmd->range.buffer;
    const uint64_t element = bit(cmd->index);
    const bool is_direct = surely(b->pipeline)->uniforms & element ? !buffer->handle : cmd->range.size == buffer->size;
    b->windowed = is_direct ? b->windowed & ~element : b->windowed | element;
    sdl_note_bind(b, cmd);
}

static inline bool sdl_has_variant(const struct binder *b) { return b->variant && b->chosen == b->windowed; }
/* Sets the variant that suits what is bound. If it is another, every element has changed. */
bool sdl_choose_variant(struct replay *r, struct binder *b);

typedef void SDLCALL push_function(SDL_GPUCommandBuffer *commands, Uint32 slot, const void *data, Uint32 size);
/* Pushes those of a stage's blocks that have changed, the table of windows included. */
void sdl_push_changes(struct replay *r, const struct binder *b, const struct stage_layout *layout, push_function *push);
/* Fills all of the stage's sampler slots, from views that are ready. */
bool sdl_gather_samplers(struct replay *r, const struct binder *b, const struct stage_layout *layout,
                         SDL_GPUTextureSamplerBinding *out);

/* ---- ready.c, render.c, compute.c ---- */

/* Readies what a render pass reads, and fills in `in_pass` for its pipelines. */
void sdl_ready_pass(struct replay *r, const struct pass *pass);
void sdl_replay_render(struct replay *r, const struct pass *pass);
void sdl_replay_compute(struct replay *r, const struct pass *pass);
/* `cmd` is a dispatch. An indirect one takes its arguments from the start of the device's. */
void sdl_dispatch(struct replay *r, struct binder *b, const struct cmd *cmd);

/* ---- attachments.c ---- */

/* Comes just before each copy into one of the core's textures that may hold depth. */
void sdl_ready_to_overwrite(struct replay *r, const struct backend_texture *t, uint32_t level, uint32_t layer);

/* ---- guard.c ---- */

static inline uint32_t argument_bytes(const struct cmd *cmd) {
    if (cmd->kind == CMD_DISPATCH_INDIRECT) return sizeof(SDL_GPUIndirectDispatchCommand);
    return cmd->kind == CMD_DRAW_INDIRECT ? sizeof(pawl_draw_args) : sizeof(pawl_draw_indexed_args);
}

/* Each copies indirect arguments to the start of the device's, mending those that the driver would not survive. Those
 * of a pass's draws, which take `size` bytes, end up packed in the order of the draws. */
bool sdl_guard_dispatch(struct replay *r, const struct cmd *cmd);
void sdl_guard_draws(struct replay *r, const struct pass *pass, uint64_t size);
void sdl_guard_destroy(struct backend_device *d);

/* ---- copy_buffer.c ---- */

/* The device's block of ZEROS_SIZE zeros, or NULL. */
const struct host_block *sdl_zeros(struct replay *r);
void sdl_repeat_word(char *to, size_t size, uint32_t word);
void sdl_fill(struct replay *r, SDL_GPUBuffer *to, uint64_t offset, uint64_t size, uint32_t word);
void sdl_copy_range(struct replay *r, SDL_GPUBuffer *to, uint64_t to_offset, const struct backend_buffer *from,
                    uint64_t from_offset, uint64_t size);
void sdl_upload(struct replay *r, SDL_GPUBuffer *to, uint64_t to_offset, const struct host_block *from,
                uint64_t from_offset, uint64_t size);
void sdl_download(struct replay *r, const struct host_block *to, uint64_t to_offset, SDL_GPUBuffer *from,
                  uint64_t from_offset, uint64_t size);
/* Notes a write to a buffer that the CPU reads. False if an earlier one may still be writing the same bytes. SDL does
 * not order two downloads, so this one must then be a late copy. */
bool sdl_claim_download(struct replay *r, struct backend_buffer *to, uint64_t offset, uint64_t size);
void sdl_copy_late(struct replay *r, struct late_copy copy);
void sdl_copy_span(struct replay *r, const struct span *span);

/* ---- transfer.c, copy_texture.c ---- */

void sdl_copy_to_texture(struct replay *r, const struct transfer *transfer);
void sdl_copy_to_buffer(struct replay *r, const struct transfer *transfer);
void sdl_copy_texture(struct replay *r, const struct texture_pair *pair);
void sdl_blit(struct replay *r, const struct texture_pair *pair);

#endif
