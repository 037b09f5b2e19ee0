/* Buffers. WebGPU maps none that draws read, so MEMORY_STREAM is written on the heap and sent through the queue, which
 * is in order because no running submission uses it then. */
#ifndef PAWL_WEBGPU_BUFFER_H
#define PAWL_WEBGPU_BUFFER_H

#include "webgpu/device.h"

static inline uint64_t web_padded_size(uint64_t size, pawl_buffer_usage usage) {
    return align_up(size, usage & PAWL_BUFFER_UNIFORM ? 16 : 4);
}
WGPUBufferUsage web_buffer_usage(pawl_buffer_usage ours); /* of one that is not mappable */
pawl_status web_buffer_create(struct backend_device *d, const struct buffer_info *info, struct backend_buffer **buffer,
                              struct failure *failure);
pawl_status web_buffer_wrap(struct backend_device *d, const struct buffer_info *info, const void *foreign,
                            struct backend_buffer **buffer, struct failure *failure);
void web_buffer_destroy(struct backend_device *d, struct backend_buffer *b);
void *web_buffer_bytes(struct backend_device *d, struct backend_buffer *b);
void web_buffer_written(struct backend_device *d, struct backend_buffer *b, uint64_t offset, uint64_t size);
/* Takes the buffer from the CPU, for the submission that is being made. */
void web_buffer_unmap(struct backend_device *d, struct backend_buffer *b);
/* Asks to map those whose last use was at most `serial`. */
void web_buffers_remap(struct backend_device *d, uint64_t serial);
/* NULL when the heap has no room. */
struct backend_buffer *web_buffer_mirror(struct backend_device *d, struct backend_buffer *b);

#endif
