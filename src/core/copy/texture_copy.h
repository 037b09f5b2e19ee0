/* Writes and copies to, from and among textures. */
#ifndef PAWL_CORE_TEXTURE_COPY_H
#define PAWL_CORE_TEXTURE_COPY_H

#include "core/copy/region.h"

pawl_status record_texture_write(const char *call, struct frame *f, const struct region *to, const char *data,
                                 uint64_t row_pitch, uint64_t slice_pitch);
/* `at` has the offset and pitches. `from` is staging, or a buffer that the pass already lists. */
pawl_status record_upload(const char *call, struct frame *f, const struct region *to, struct backend_buffer *from,
                          struct placement at);
pawl_status record_download(const char *call, struct frame *f, struct buffer *to, struct placement at,
                            const struct region *from);

/* A copy or blit. `pair` has the filter and the flips. */
pawl_status record_pair(const char *call, struct frame *f, enum cmd_kind kind, const struct region *to,
                        const struct region *from, struct texture_pair pair);

#endif
