/* Large copies between the caller's memory and the GPU's: streaming stores, shared among a few threads that start on
 * first need and sleep when idle. Any thread may copy; while one has the workers, the others copy alone. */
#ifndef PAWL_UTIL_COPIER_H
#define PAWL_UTIL_COPIER_H

#include "util/memory.h"

/* `rows` runs of `row_size` bytes. No byte outside them is read or written. */
struct row_copy {
    void *to;
    const void *from;
    size_t row_size, rows, to_pitch, from_pitch;
};

struct copier;
/* `threads` counts the caller, so 1 starts none; 0 picks a number that suits the machine. */
struct copier *copier_create(const pawl_allocator *heap, uint32_t threads);
void copier_destroy(struct copier *copier); /* may be NULL */

/* All bytes have arrived on return. The destinations do not overlap. Small jobs cost no more than memcpy. */
void copier_rows(struct copier *copier, const struct row_copy *copies, size_t count);
void copier_bytes(struct copier *copier, void *to, const void *from, size_t size);
/* The same, for a part of `whole` bytes that the CPU is done with. If those are many, it bypasses the cache too. */
void copier_append(struct copier *copier, void *to, const void *from, size_t size, uint64_t whole);

enum { COPIER_BYTES = 16 * 1024 }; /* below which a call of the copier costs more than it can save */

#endif
