/* Everything beyond C11 that the source asks of a compiler. No other file names a builtin or an attribute.
 *
 * MSVC has `_Atomic`, `_Thread_local` and `__typeof__` from Visual Studio 2022 17.9 on, so those are used as they are.
 * It has no variable-length arrays, statement expressions, empty structs, range designators or 128-bit integers. */
#ifndef PAWL_UTIL_COMPILER_H
#define PAWL_UTIL_COMPILER_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef _MSC_VER
#include <intrin.h>
#define strcasecmp _stricmp
#define strncasecmp _strnicmp
#else
#include <strings.h>
#endif

#if defined(__SSE2__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#include <emmintrin.h>
#define HAS_SSE2 1
#else
#define HAS_SSE2 0
#endif

/* glibc keeps room for a small thread-local even in a library that is loaded late, which saves a call on each access.
 */
#ifdef __GLIBC__
#define FAST_TLS __attribute__((tls_model("initial-exec")))
#else
#define FAST_TLS
#endif

#if defined(__GNUC__) || defined(__clang__)

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define UNREACHABLE() __builtin_unreachable()
/* Gives the value, and tells the optimiser and the analyser that it is not 0. */
#define ASSUME_NONZERO(value)                            \
    __extension__({                                      \
        const __auto_type nonzero_ = (value);            \
        nonzero_ ? nonzero_ : (UNREACHABLE(), nonzero_); \
    })

/* These come before a function's type. */
#define COLD __attribute__((cold, noinline))
#define NOINLINE __attribute__((noinline))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#else
#define PRINTF(text, first) __attribute__((format(printf, text, first)))
#endif

/* The address need not be valid. PREFETCH_FAR leaves the first-level cache alone. */
#define PREFETCH(address) __builtin_prefetch(address)
#define PREFETCH_FAR(address) __builtin_prefetch(address, 0, 2)
#define PREFETCH_WRITE(address) __builtin_prefetch(address, 1)
/* The compiler moves no access to memory across it. The processor may. */
#define COMPILER_BARRIER() __asm__("" ::: "memory")

/* `mask` is not 0 in the first two. */
static inline uint32_t lowest_bit(uint64_t mask) { return (uint32_t)__builtin_ctzll(mask); }
static inline uint32_t highest_bit(uint64_t mask) { return 63 - (uint32_t)__builtin_clzll(mask); }
static inline uint32_t count_bits(uint64_t mask) { return (uint32_t)__builtin_popcountll(mask); }
static inline uint32_t swap_bytes(uint32_t word) { return __builtin_bswap32(word); }

static inline bool add_overflows(uint64_t a, uint64_t b, uint64_t *sum) { return __builtin_add_overflow(a, b, sum); }
static inline bool multiply_overflows(uint64_t a, uint64_t b, uint64_t *product) {
    return __builtin_mul_overflow(a, b, product);
}

/* One step of a spin. */
static inline void cpu_relax(void) {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

#else /* MSVC, for x64 and ARM64 */

#include <stdlib.h>

#define LIKELY(condition) (!!(condition))
#define UNLIKELY(condition) (!!(condition))
#define UNREACHABLE() __assume(0)
#define ASSUME_NONZERO(value) (value)

#define COLD __declspec(noinline)
#define NOINLINE __declspec(noinline)
#define ALWAYS_INLINE __forceinline
#define PRINTF(text, first)

#if HAS_SSE2
#define PREFETCH(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#define PREFETCH_FAR(address) _mm_prefetch((const char *)(address), _MM_HINT_T1)
#define PREFETCH_WRITE(address) _m_prefetchw(address)
static inline void cpu_relax(void) { _mm_pause(); }
#else
#define PREFETCH(address) __prefetch(address)
#define PREFETCH_FAR(address) __prefetch(address)
#define PREFETCH_WRITE(address) __prefetch(address)
static inline void cpu_relax(void) { __yield(); }
#endif
#define COMPILER_BARRIER() _ReadWriteBarrier()

static inline uint32_t lowest_bit(uint64_t mask) {
    unsigned long index;
    _BitScanForward64(&index, mask);
    return index;
}

static inline uint32_t highest_bit(uint64_t mask) {
    unsigned long index;
    _BitScanReverse64(&index, mask);
    return index;
}

/* MSVC's intrinsic is an instruction that some x64 processors lack. */
static inline uint32_t count_bits(uint64_t mask) {
    uint32_t count = 0;
    for (; mask; mask &= mask - 1) count++;
    return count;
}

static inline uint32_t swap_bytes(uint32_t word) { return _byteswap_ulong(word); }

static inline bool add_overflows(uint64_t a, uint64_t b, uint64_t *sum) { return (*sum = a + b) < a; }
static inline bool multiply_overflows(uint64_t a, uint64_t b, uint64_t *product) {
    *product = a * b;
    return __umulh(a, b) != 0;
}

#endif

#endif
