/* Compiler hints and arithmetic that every layer uses. */
#ifndef PAWL_UTIL_BASE_H
#define PAWL_UTIL_BASE_H

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define COLD __attribute__((cold, noinline))
#define NOINLINE __attribute__((noinline))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#ifdef __MINGW32__
#define PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#else
#define PRINTF(text, first) __attribute__((format(printf, text, first)))
#endif

/* Sets an atomic that only one thread at a time writes. A plain assignment would cost a full fence. */
#define PUBLISH(atomic, value) atomic_store_explicit(&(atomic), value, memory_order_release)

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer) - offsetof(type, member)))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define KIB UINT64_C(1024)
#define MIB (1024 * KIB)

static inline bool has_all(uint64_t mask, uint64_t bits) { return (mask & bits) == bits; }
static inline uint64_t bit(uint32_t index) { return UINT64_C(1) << index; }
/* `mask` is not 0. */
static inline uint32_t lowest_bit(uint64_t mask) { return (uint32_t)__builtin_ctzll(mask); }
static inline uint32_t highest_bit(uint64_t mask) { return 63 - (uint32_t)__builtin_clzll(mask); }

/* `alignment` is a power of two. */
static inline uint64_t align_up(uint64_t value, uint64_t alignment) {
    return (value + alignment - 1) & ~(alignment - 1);
}
static inline uint32_t divide_up(uint32_t value, uint32_t unit) { return value / unit + (value % unit != 0); }

/* Sizes from callers saturate, so a result that overflowed fails every comparison with a limit. */
static inline uint64_t add_saturating(uint64_t a, uint64_t b) {
    uint64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? UINT64_MAX : sum;
}

static inline uint64_t multiply_saturating(uint64_t a, uint64_t b) {
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

static inline bool range_fits(uint64_t offset, uint64_t size, uint64_t limit) {
    return offset <= limit && size <= limit - offset;
}

#endif
