/* Copies and fills of buffers. Nothing is cycled, so what a copy does not write stays. */
#include "sdl/replay.h"

#include <string.h>

enum { PATTERN_SIZE = 16 << 10 };

void sdl_upload(struct replay *r, SDL_GPUBuffer *to, uint64_t to_offset, const struct host_block *from,
                uint64_t from_offset, uint64_t size) {
    SDL_UploadToGPUBuffer(sdl_copying(r),
                          &(SDL_GPUTransferBufferLocation){from->handle, from->offset + (Uint32)from_offset},
                          &(SDL_GPUBufferRegion){to, (Uint32)to_offset, (Uint32)size}, false);
}

void sdl_download(struct replay *r, const struct host_block *to, uint64_t to_offset, SDL_GPUBuffer *from,
                  uint64_t from_offset, uint64_t size) {
    SDL_DownloadFromGPUBuffer(sdl_copying(r), &(SDL_GPUBufferRegion){from, (Uint32)from_offset, (Uint32)size},
                              &(SDL_GPUTransferBufferLocation){to->handle, to->offset + (Uint32)to_offset});
}

static void copy_on_gpu(struct replay *r, SDL_GPUBuffer *to, uint64_t to_offset, SDL_GPUBuffer *from,
                        uint64_t from_offset, uint64_t size) {
    SDL_CopyGPUBufferToBuffer(sdl_copying(r), &(SDL_GPUBufferLocation){from, (Uint32)from_offset},
                              &(SDL_GPUBufferLocation){to, (Uint32)to_offset}, (Uint32)size, false);
}

void sdl_copy_range(struct replay *r, SDL_GPUBuffer *to, uint64_t to_offset, const struct backend_buffer *from,
                    uint64_t from_offset, uint64_t size) {
    if (from->handle) copy_on_gpu(r, to, to_offset, from->handle, from_offset, size);
    else sdl_upload(r, to, to_offset, &from->host, from_offset, size);
}

/* ---- Fills ---- */

const struct host_block *sdl_zeros(struct replay *r) {
    struct host_block *zeros = &r->device->zeros;
    if (zeros->bytes) return zeros;
    if (!sdl_host_alloc(r->device, SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, ZEROS_SIZE, zeros)) {
        sdl_stop(r, "make a transfer buffer");
        return NULL;
    }
    memset(zeros->bytes, 0, ZEROS_SIZE);
    return zeros;
}

void sdl_repeat_word(char *to, size_t size, uint32_t word) {
    for (size_t at = 0; at < size; at += sizeof word) memcpy(to + at, &word, MIN(sizeof word, size - at));
}

/* SDL has no fill, so a little is uploaded, and then doubled on the GPU. */
void sdl_fill(struct replay *r, SDL_GPUBuffer *to, uint64_t offset, uint64_t size, uint32_t word) {
    uint64_t done = MIN(size, word ? PATTERN_SIZE : ZEROS_SIZE);
    struct host_block pattern;
    if (!size || !(word ? sdl_scratch(r, SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, done, &pattern) : sdl_zeros(r) != NULL))
        return;
    if (word) sdl_repeat_word(pattern.bytes, done, word);
    sdl_upload(r, to, offset, word ? &pattern : &r->device->zeros, 0, done);
    for (; done < size; done *= 2) copy_on_gpu(r, to, offset + done, to, offset, MIN(done, size - done));
}

/* ---- Into memory that the CPU reads ---- */

bool sdl_claim_download(struct replay *r, struct backend_buffer *to, uint64_t offset, uint64_t size) {
    if (to->download_serial <= r->device->completed) to->downloads = (struct interval){0};
    const bool is_clear = offset >= to->downloads.end || offset + size <= to->downloads.begin;
    interval_add(&to->downloads, offset, size);
    to->download_serial = r->serial;
    return is_clear;
}

void sdl_copy_late(struct replay *r, struct late_copy copy) {
    struct late_copy *room = vec_push(r->device->heap, &r->flight->late_copies);
    if (room) *room = copy;
    else if (r->status == PAWL_OK) r->status = sdl_out_of_memory(r->failure);
}

static void copy_to_host(struct replay *r, const struct span *s) {
    struct late_copy late = {.to = s->to->host.bytes + s->to_offset, .size = (size_t)s->size};
    const bool is_clear = sdl_claim_download(r, s->to, s->to_offset, s->size);
    struct host_block landing;
    if (!s->from) {
        late.word = s->word;
    } else if (!s->from->handle) {
        late.from = s->from->host.bytes + s->from_offset;
    } else if (is_clear) {
        sdl_download(r, &s->to->host, s->to_offset, s->from->handle, s->from_offset, s->size);
        return;
    } else if (sdl_scratch(r, SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, s->size, &landing)) {
        sdl_download(r, &landing, 0, s->from->handle, s->from_offset, s->size);
        late.from = landing.bytes;
    }
    sdl_copy_late(r, late);
}

void sdl_copy_span(struct replay *r, const struct span *s) {
    if (!s->to->handle) {
        copy_to_host(r, s);
        return;
    }
    sdl_buffer_written(r->device, s->to, s->to_offset, s->size);
    if (s->from) {
        sdl_copy_range(r, s->to->handle, s->to_offset, s->from, s->from_offset, s->size);
        return;
    }
    /* The core fills whole words, which may pass the end of a buffer. */
    sdl_fill(r, s->to->handle, s->to_offset, MIN(s->size, s->to->size - s->to_offset), s->word);
    s->to->is_zeros = !s->word && s->size >= s->to->size;
}
