#include "webgpu/copy.h"

#include "webgpu/buffer.h"
#include "webgpu/scratch.h"

#define PATTERN_SIZE (256 * KIB)
#define BAND_SIZE (16 * MIB)

static struct buffer_offset advance(struct buffer_offset at, uint64_t bytes) {
    return (struct buffer_offset){at.buffer, at.offset + bytes};
}

static void copy_words(struct replay *r, struct buffer_offset to, struct buffer_offset from, uint64_t size) {
    r->d->copy_calls++;
    wgpu.CommandEncoderCopyBufferToBuffer(r->encoder, from.buffer, from.offset, to.buffer, to.offset, size);
}

/* A copy to or from a texture of single bytes may start and end anywhere. */
static void copy_through_texture(struct replay *r, struct buffer_offset to, struct buffer_offset from, uint64_t size) {
    const WGPUTexelCopyTextureInfo byte_texture = {.texture = web_byte_texture(r->d), .aspect = WGPUTextureAspect_All};
    for (uint64_t done = 0; done < size;) {
        const uint32_t width = (uint32_t)MIN(size - done, BYTE_TEXTURE_WIDTH);
        const WGPUExtent3D extent = {width, (uint32_t)MIN((size - done) / width, BYTE_TEXTURE_HEIGHT), 1};
        WGPUTexelCopyBufferInfo bytes = {{from.offset + done, BYTE_TEXTURE_WIDTH, extent.height}, from.buffer};
        wgpu.CommandEncoderCopyBufferToTexture(r->encoder, &bytes, &byte_texture, &extent);
        bytes = (WGPUTexelCopyBufferInfo){{to.offset + done, BYTE_TEXTURE_WIDTH, extent.height}, to.buffer};
        wgpu.CommandEncoderCopyTextureToBuffer(r->encoder, &byte_texture, &bytes, &extent);
        r->d->copy_calls += 2;
        done += (uint64_t)extent.width * extent.height;
    }
}

static void copy_within(struct replay *r, struct buffer_offset to, struct buffer_offset from, uint64_t size) {
    const struct buffer_offset scratch = {web_scratch_bytes(r->d, MIN(size, BAND_SIZE)), 0};
    for (uint64_t done = 0; done < size; done += BAND_SIZE) {
        copy_words(r, scratch, advance(from, done), MIN(size - done, BAND_SIZE));
        copy_words(r, advance(to, done), scratch, MIN(size - done, BAND_SIZE));
    }
}

void web_copy_bytes(struct replay *r, struct buffer_offset to, struct buffer_offset from, uint64_t size) {
    const uint64_t words = (to.offset | from.offset) % 4 ? 0 : size & ~UINT64_C(3);
    if (words) (to.buffer == from.buffer ? copy_within : copy_words)(r, to, from, words);
    if (UNLIKELY(words < size)) copy_through_texture(r, advance(to, words), advance(from, words), size - words);
}

static void fill(struct replay *r, struct buffer_offset to, uint64_t size, uint32_t word) {
    if (word == 0) {
        r->d->copy_calls++;
        wgpu.CommandEncoderClearBuffer(r->encoder, to.buffer, to.offset, size);
        return;
    }
    const size_t length = (size_t)MIN(size, PATTERN_SIZE);
    uint32_t *words = mem_alloc(r->d->heap, 1, length);
    if (!words) {
        r->status = backend_out_of_memory(r->failure);
        return;
    }
    for (size_t i = 0; i < length / sizeof word; i++) words[i] = word;
    WGPUBuffer pattern = web_temporary_buffer(r->d, words, length);
    mem_free(r->d->heap, words);
    for (uint64_t done = 0; done < size; done += length)
        copy_words(r, advance(to, done), (struct buffer_offset){pattern, 0}, MIN(size - done, length));
    wgpu.BufferRelease(pattern);
}

void web_copy_span(struct replay *r, const struct span *span) {
    const struct buffer_offset to = {span->to->handle, span->to_offset};
    if (!span->from) {
        fill(r, to, span->size, span->word);
        return;
    }
    if (span->from->last_use <= r->d->submitted) web_buffer_unmap(r->d, span->from);
    web_copy_bytes(r, to, (struct buffer_offset){span->from->handle, span->from_offset}, span->size);
}

bool web_copy_to_mirror(struct replay *r, struct backend_buffer *b, uint64_t offset, uint64_t size) {
    if (!web_buffer_mirror(r->d, b)) return false;
    b->written_in = r->scope;
    copy_words(r, (struct buffer_offset){b->mirror->handle, offset}, (struct buffer_offset){b->handle, offset},
               align_up(size, 4));
    return true;
}

void web_keep_written(struct replay *r, struct backend_buffer *b, bool needed) {
    const uint64_t size = interval_size(b->written);
    if (size && needed) {
        WGPUBuffer from = web_temporary_buffer(r->d, b->bytes + b->written.begin, (size_t)size);
        copy_words(r, (struct buffer_offset){b->handle, b->written.begin}, (struct buffer_offset){from, 0}, size);
        wgpu.BufferRelease(from);
    }
    b->written = (struct interval){0};
}

void web_resolve_queries(struct replay *r, enum query_kind kind, struct buffer_range to) {
    const struct buffer_offset scratch = {web_scratch_bytes(r->d, to.size), 0};
    wgpu.CommandEncoderResolveQuerySet(r->encoder, web_queries(r->d, kind), 0, (uint32_t)(to.size / sizeof(uint64_t)),
                                       scratch.buffer, 0);
    copy_words(r, (struct buffer_offset){to.buffer->handle, to.offset}, scratch, to.size);
}
