/* Replays a copy pass, and its copies between buffers. Nothing is cycled, so what a copy does not write stays. */
#include "sdl/replay.h"

#include <string.h>

void sdl_upload(struct replay *r, SDL_GPUBuffer *to, uint64_t to_offset, struct transfer_block from, uint64_t size) {
    sdl3.UploadToGPUBuffer(sdl_copying(r), &(SDL_GPUTransferBufferLocation){from.handle, from.offset},
                           &(SDL_GPUBufferRegion){to, (Uint32)to_offset, (Uint32)size}, false);
}

void sdl_download(struct replay *r, struct transfer_block to, SDL_GPUBuffer *from, uint64_t from_offset,
                  uint64_t size) {
    sdl3.DownloadFromGPUBuffer(sdl_copying(r), &(SDL_GPUBufferRegion){from, (Uint32)from_offset, (Uint32)size},
                               &(SDL_GPUTransferBufferLocation){to.handle, to.offset});
}

static void copy_on_gpu(struct replay *r, SDL_GPUBuffer *to, uint64_t to_offset, SDL_GPUBuffer *from,
                        uint64_t from_offset, uint64_t size) {
    sdl3.CopyGPUBufferToBuffer(sdl_copying(r), &(SDL_GPUBufferLocation){from, (Uint32)from_offset},
                               &(SDL_GPUBufferLocation){to, (Uint32)to_offset}, (Uint32)size, false);
}

void sdl_copy_range(struct replay *r, SDL_GPUBuffer *to, uint64_t to_offset, struct backend_buffer *from,
                    uint64_t from_offset, uint64_t size) {
    if (from->handle) copy_on_gpu(r, to, to_offset, from->handle, from_offset, size);
    else sdl_upload(r, to, to_offset, sdl_upload_block(r, from, from_offset), size);
}

static void repeat_word(char *to, size_t size, uint32_t word) {
    for (size_t at = 0; at < size; at += sizeof word) memcpy(to + at, &word, MIN(sizeof word, size - at));
}

/* SDL has no fill, so a little is uploaded, and then doubled on the GPU. */
static void fill(struct replay *r, SDL_GPUBuffer *to, uint64_t offset, uint64_t size, uint32_t word) {
    char pattern[4096];
    struct transfer_block from;
    uint64_t done = MIN(size, word ? sizeof pattern : ZEROS_SIZE);
    if (word) repeat_word(pattern, (size_t)done, word);
    if (!size || (word ? !sdl_stage(r, pattern, done, &from) : !sdl_zeros(r))) return;
    sdl_upload(r, to, offset, word ? from : sdl_upload_block(r, r->device->zeros, 0), done);
    for (; done < size; done *= 2) copy_on_gpu(r, to, offset + done, to, offset, MIN(done, size - done));
}

/* ---- Into memory that the CPU reads ---- */

/* SDL does not order two downloads, so the buffer's own block serves only where no earlier one may still be writing. */
bool sdl_download_block(struct replay *r, struct backend_buffer *to, uint64_t offset, uint64_t size,
                        struct transfer_block *block) {
    if (to->download_serial <= r->device->completed) to->downloads = (struct interval){0};
    const bool is_free = offset >= to->downloads.end || offset + size <= to->downloads.begin;
    interval_add(&to->downloads, offset, size);
    to->download_serial = r->serial;
    *block = block_from(to->block, offset);
    return is_free || sdl_lend_block(r, SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, size, block);
}

void sdl_defer_copy(struct replay *r, struct deferred_copy copy) {
    const bool is_kept = vec_append(r->device->heap, &r->flight->deferred_copies, copy);
    if (!is_kept && r->status == PAWL_OK) r->status = backend_out_of_memory(r->failure);
}

bool sdl_run_deferred_copy(const struct backend_device *d, const struct deferred_copy *copy) {
    if (copy->block.handle) return sdl_block_read(d, copy->block, copy->to, copy->size);
    if (copy->bytes) memcpy(copy->to, copy->bytes, copy->size);
    else repeat_word(copy->to, copy->size, copy->word);
    return true;
}

static void copy_to_readback(struct replay *r, const struct span *s) {
    struct deferred_copy copy = {.to = s->to->bytes + s->to_offset,
                                 .size = (size_t)MIN(s->size, s->to->size - s->to_offset)};
    if (!s->from) copy.word = s->word;
    else if (!s->from->handle) copy.bytes = s->from->bytes + s->from_offset;
    else if (sdl_download_block(r, s->to, s->to_offset, s->size, &copy.block))
        sdl_download(r, copy.block, s->from->handle, s->from_offset, s->size);
    sdl_defer_copy(r, copy);
}

/* ---- The pass ---- */

/* The core fills whole words, which may pass the end of a buffer. */
static void copy_to_gpu(struct replay *r, const struct span *s) {
    const uint64_t size = MIN(s->size, s->to->size - s->to_offset);
    if (s->from) sdl_copy_range(r, s->to->handle, s->to_offset, s->from, s->from_offset, size);
    else fill(r, s->to->handle, s->to_offset, size, s->word);
    sdl_buffer_written(r->device, s->to, s->to_offset, size);
    s->to->is_zeros = !s->from && !s->word && size == s->to->size;
}

void sdl_replay_copies(struct replay *r, const struct pass *pass) {
    for (const struct cmd *cmd = pass->cmds; cmd != pass->cmds + pass->cmd_count && r->status == PAWL_OK; cmd++) {
        switch (cmd->kind) {
        case CMD_COPY_SPANS:
            for (const struct span *s = cmd->spans.items; s != cmd->spans.items + cmd->spans.count; s++)
                (s->to->handle ? copy_to_gpu : copy_to_readback)(r, s);
            break;
        case CMD_COPY_TO_TEXTURE: sdl_copy_to_texture(r, cmd->transfer); break;
        case CMD_COPY_TO_BUFFER: sdl_copy_to_buffer(r, cmd->transfer); break;
        case CMD_COPY_TEXTURE: sdl_copy_texture(r, cmd->pair); break;
        default: sdl_replay_marker(r, cmd);
        }
    }
}
