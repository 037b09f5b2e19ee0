/* Buffers within the CPU's reach, and those over the caller's memory. */
#ifndef PAWL_CORE_MAPPING_H
#define PAWL_CORE_MAPPING_H

#include "core/resource/buffer.h"

/* A submission that writes the buffer has been handed over. */
void host_fall_behind(struct buffer *b);
/* The CPU has written a range of the mapped view. */
void publish_bytes(const struct buffer *b, uint64_t offset, uint64_t size);
/* Of a mappable buffer that no running submission uses. */
char *bytes_of(const struct buffer *b);

#endif
