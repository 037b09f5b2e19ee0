/* Large copies between the caller's memory and the GPU's: streaming stores, shared among a crew of threads. */
#ifndef PAWL_UTIL_COPIER_H
#define PAWL_UTIL_COPIER_H

#include "util/crew.h"

/* `rows` runs of `row_size` bytes. No byte outside them is read or written. */
struct row_copy {
    void *to;
    const void *from;
    size_t row_size, rows, to_pitch, from_pitch;
};

/* All bytes have arrived on return. The destinations do not overlap. Small jobs cost no more than memcpy. */
void copier_rows(struct crew *copier, const struct row_copy *copies, size_t count);
void copier_bytes(struct crew *copier, void *to, const void *from, size_t size);
/* The same, for a part of `whole` bytes that the CPU is done with. If those are many, it bypasses the cache too, and
 * others see it only once this thread has called copier_fence or taken a lock. */
void copier_append(struct crew *copier, void *to, const void *from, size_t size, uint64_t whole);
void copier_fence(void);

/* Below these, a copy or an append costs more than it can save. */
enum { COPIER_BYTES = 16 * 1024, APPEND_BYTES = 2 * 1024 };

#endif
