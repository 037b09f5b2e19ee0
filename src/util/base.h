/* Arithmetic that every layer uses. */
#ifndef PAWL_UTIL_BASE_H
#define PAWL_UTIL_BASE_H

#include "util/compiler.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Sets an atomic that only one thread at a time writes. A plain assignment would cost a full fence. */
#define PUBLISH(atomic, value) atomic_store_explicit(&(atomic), value, memory_order_release)

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer) - offsetof(type, member)))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define KIB UINT64_C(1024)
#define MIB (1024 * KIB)

enum { LINE_BYTES = 64 }; /* of the CPU's cache */

static inline bool has_all(uint64_t mask, uint64_t bits) { return (mask & bits) == bits; }
static inline uint64_t bit(uint32_t index) { return UINT64_C(1) << index; }

/* `alignment` is a power of two. */
static inline uint64_t align_up(uint64_t value, uint64_t alignment) {
    return (value + alignment - 1) & ~(alignment - 1);
}
static inline uint32_t divide_up(uint32_t value, uint32_t unit) { return value / unit + (value % unit != 0); }

/* Sizes from callers saturate, so a result that overflowed fails every comparison with a limit. */
static inline uint64_t add_saturating(uint64_t a, uint64_t b) {
    uint64_t sum;
    return add_overflows(a, b, &sum) ? UINT64_MAX : sum;
}

static inline uint64_t multiply_saturating(uint64_t a, uint64_t b) {
    uint64_t product;
    return multiply_overflows(a, b, &product) ? UINT64_MAX : product;
}

static inline bool range_fits(uint64_t offset, uint64_t size, uint64_t limit) {
    return offset <= limit && size <= limit - offset;
}

#endif
