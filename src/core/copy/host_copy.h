/* Copies from the caller's memory, where the device cannot import it. Each takes room in staging as it is recorded.
 * The caller may still write until the submit, so that is when the room is filled, with only the bytes that are read.
 */
#ifndef PAWL_CORE_HOST_COPY_H
#define PAWL_CORE_HOST_COPY_H

#include "core/copy/region.h"

/* From the buffer's `host` memory to the frame's upload staging. */
pawl_status stage_host_rows(const char *call, struct frame *f, struct buffer *from, struct row_copy rows);
pawl_status stage_host_texels(const char *call, struct frame *f, const struct region *to, struct buffer *from,
                              struct placement at);
void read_host_memory(struct frame *f);

#endif
