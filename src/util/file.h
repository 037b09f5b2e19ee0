/* Reading and replacing whole files. */
#ifndef PAWL_UTIL_FILE_H
#define PAWL_UTIL_FILE_H

#include "util/memory.h"

/* Paths are UTF-8. NULL when it is no plain file, cannot be read or is longer than `limit`; errno has the cause. */
void *file_read(const pawl_allocator *heap, const char *path, size_t limit, size_t *size);
/* Readers see the old file or the whole new one, whoever else writes it. Makes the folders that are missing. On
 * failure errno has the cause. */
bool file_replace(const pawl_allocator *heap, const char *path, const void *bytes, size_t size);

struct file_identity {
    uint64_t volume, number; /* equal for all paths to one file */
    bool is_plain;           /* not a folder, a pipe or a device */
};
/* False if nothing has that path. */
bool file_identify(const char *path, struct file_identity *out);

#endif
