/* Writes, fills and copies among buffers. */
#ifndef PAWL_CORE_BUFFER_COPY_H
#define PAWL_CORE_BUFFER_COPY_H

#include "core/readback/ticket.h"

/* `*ticket` is set when it is a ticket's buffer, whose written ranges the caller must note. */
pawl_status find_destination(const char *call, struct frame *f, pawl_buffer buffer, struct buffer **b,
                             struct ticket **ticket);
pawl_status find_source(const char *call, struct frame *f, pawl_buffer buffer, struct buffer **b);
/* Of a copy into a buffer that is `mirrored`. */
pawl_status note_host_write(const char *call, struct frame *f, struct buffer *b, uint64_t offset, uint64_t size);
/* For copies from the caller's memory, where the device cannot import it. Each takes room in staging as it is recorded.
 * The caller may still write until the submit, so that is when read_host_memory fills the room. */
pawl_status use_host_memory(const char *call, struct frame *f, struct buffer *b);
pawl_status stage_host_rows(const char *call, struct frame *f, struct buffer *from, struct row_copy rows);
void read_host_memory(struct frame *f);
/* The first contents of a resource are recorded under the lock, and this copies large ones outside it. */
void copy_to_staging(struct frame *f, const struct row_copy *rows, size_t count);
pawl_status use_in_copy(const char *call, struct frame *f, struct buffer *b, uint32_t access, bool overwrites);
pawl_status record_write(const char *call, struct frame *f, struct buffer *to, uint64_t offset, const void *data,
                         uint64_t size);
pawl_status record_fill(const char *call, struct frame *f, struct buffer *to, uint64_t offset, uint64_t size,
                        uint32_t word);
pawl_status record_copy(const char *call, struct frame *f, struct buffer *to, uint64_t to_offset, struct buffer *from,
                        uint64_t from_offset, uint64_t size);

#endif
