/* Copies and fills among buffers. WebGPU's own take whole words, two buffers, and no word but zero. */
#ifndef PAWL_WEBGPU_COPY_H
#define PAWL_WEBGPU_COPY_H

#include "webgpu/replay.h"

struct buffer_offset {
    WGPUBuffer buffer;
    uint64_t offset;
};

/* Any bytes, between two buffers. */
void web_copy_bytes(struct replay *r, struct buffer_offset to, struct buffer_offset from, uint64_t size);
void web_copy_span(struct replay *r, const struct span *span);
/* Brings a range of the buffer's mirror up to date. False when the heap has no room. */
bool web_copy_to_mirror(struct replay *r, struct backend_buffer *b, uint64_t offset, uint64_t size);
/* Unmapping drops what the CPU wrote into a range that was mapped for reading; this sends it by a copy. */
void web_keep_written(struct replay *r, struct backend_buffer *b, bool needed);
void web_resolve_queries(struct replay *r, enum query_kind kind, struct buffer_range to);

#endif
