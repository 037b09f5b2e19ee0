/* A batch of copies is seen as one run of bytes, cut into equal pieces. Threads claim pieces from a counter, so the
 * caller starts at once, and a worker that wakes late finds nothing to do and is not waited for. */
#include "util/copier.h"

#include "util/clock.h"
#include "util/lock.h"
#include "util/thread.h"

#include <stdatomic.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    DEFAULT_THREADS = 8,          /* more gain little: memory is the limit */
    MAX_THREADS = 32,             /* counting the caller */
    BYTES_PER_THREAD = 256 << 10, /* about as long to copy as a thread takes to wake */
    STREAM_BYTES = 256 << 10,     /* anything smaller is better left in the cache */
    PIECES_PER_THREAD = 8,        /* so that all threads end at about the same time */
    MAX_PIECE_BYTES = 128 << 10,
    LINE_BYTES = 64,
    SPAN_BYTES = 8 * LINE_BYTES,
    PREFETCH_SPANS = 8, /* how far reading runs ahead of writing */
    SPIN_NS = 50000,
};

/* Wakes one thread, without a system call while that thread is still spinning. */
struct bell {
    atomic_bool rung, asleep;
    struct monitor *monitor;
};

struct worker {
    struct copier *copier;
    struct thread *thread;
    struct bell start;
    char padding[LINE_BYTES]; /* each worker spins on a cache line of its own */
};

struct copier {
    pawl_allocator heap;
    uint32_t worker_count, max_workers;
    atomic_bool stopping;
    atomic_bool in_use; /* by a caller, who alone may touch the workers and begin a batch */
    /* The batch. It stays as it is while any piece is unfinished, so whoever holds a piece may read it. */
    const struct row_copy *copies;
    uint64_t size, piece_size;
    atomic_int_least64_t unclaimed, unfinished; /* pieces; the first falls below 0 as threads come too late */
    int64_t piece_count;
    struct bell finished;
    struct worker workers[];
};

static void ring(struct bell *bell) {
    bell->rung = true;
    if (!bell->asleep) return;
    monitor_enter(bell->monitor); /* the sleeper has now either seen `rung` or begun to wait */
    monitor_leave(bell->monitor);
    monitor_wake_all(bell->monitor);
}

static void await_ring(struct bell *bell) {
    for (uint64_t deadline = clock_ns() + SPIN_NS; !bell->rung && clock_ns() < deadline;) cpu_relax();
    if (atomic_exchange(&bell->rung, false)) return;
    monitor_enter(bell->monitor);
    bell->asleep = true;
    while (!atomic_exchange(&bell->rung, false)) monitor_wait(bell->monitor, UINT64_MAX);
    bell->asleep = false;
    monitor_leave(bell->monitor);
}

/* Bytes that are adjacent on both sides. */
struct span {
    char *to;
    const char *from;
    size_t size;
};

/* A place in the batch, and the number of bytes to go from there. */
struct cursor {
    const struct row_copy *copy;
    size_t row, column, left;
};

static size_t copy_size(const struct row_copy *copy) { return copy->row_size * copy->rows; }

/* The cursor has bytes left. Within a row, spans end where the destination's cache lines do. */
static ALWAYS_INLINE struct span next_span(struct cursor *at) {
    while (at->row == at->copy->rows || !at->copy->row_size) {
        at->copy++;
        at->row = 0;
    }
    const struct row_copy *copy = at->copy;
    struct span span = {.to = (char *)copy->to + at->row * copy->to_pitch + at->column,
                        .from = (const char *)copy->from + at->row * copy->from_pitch + at->column,
                        .size = MIN(copy->row_size - at->column, at->left)};
    span.size = MIN(span.size, SPAN_BYTES - (uintptr_t)span.to % LINE_BYTES);
    at->left -= span.size;
    at->column += span.size;
    if (at->column == copy->row_size) {
        at->row++;
        at->column = 0;
    }
    return span;
}

/* The processor's own prefetcher stops at the end of a page, and cannot guess where the next row is. */
static ALWAYS_INLINE void prefetch_span(struct span span) {
    for (size_t i = 0; i < span.size; i += LINE_BYTES) __builtin_prefetch(span.from + i, 0, 2);
    __builtin_prefetch(span.from + span.size - 1, 0, 2);
}

#ifdef __SSE2__
/* Streaming stores skip the read of the destination that an ordinary store begins with. They pay for whole lines. */
static ALWAYS_INLINE void write_span(struct span span) {
    size_t done = MIN(span.size, -(uintptr_t)span.to % LINE_BYTES);
    if (done) memcpy(span.to, span.from, done);
    for (; span.size - done >= LINE_BYTES; done += LINE_BYTES) {
        const __m128i *from = (const __m128i *)(span.from + done);
        __m128i *to = (__m128i *)(span.to + done);
        const __m128i a = _mm_loadu_si128(from), b = _mm_loadu_si128(from + 1);
        const __m128i c = _mm_loadu_si128(from + 2), d = _mm_loadu_si128(from + 3);
        _mm_stream_si128(to, a);
        _mm_stream_si128(to + 1, b);
        _mm_stream_si128(to + 2, c);
        _mm_stream_si128(to + 3, d);
    }
    if (done < span.size) memcpy(span.to + done, span.from + done, span.size - done);
}

static void flush_writes(void) { _mm_sfence(); }
#else
static ALWAYS_INLINE void write_span(struct span span) { memcpy(span.to, span.from, span.size); }
static void flush_writes(void) {}
#endif

static void copy_piece(struct cursor writer) {
    struct cursor reader = writer;
    for (int i = 0; i < PREFETCH_SPANS && reader.left; i++) prefetch_span(next_span(&reader));
    while (writer.left) {
        if (reader.left) prefetch_span(next_span(&reader));
        write_span(next_span(&writer));
    }
}

/* Copies pieces until none is unclaimed. True when that finished the batch. */
static bool copy_pieces(struct copier *copier) {
    int64_t remaining = atomic_fetch_sub(&copier->unclaimed, 1), done = 0;
    if (remaining <= 0) return false;
    const struct row_copy *copy = copier->copies;
    uint64_t copy_start = 0;
    for (; remaining > 0; remaining = atomic_fetch_sub(&copier->unclaimed, 1), done++) {
        uint64_t start = (uint64_t)(copier->piece_count - remaining) * copier->piece_size;
        while (start - copy_start >= copy_size(copy)) copy_start += copy_size(copy++);
        size_t offset = (size_t)(start - copy_start);
        copy_piece((struct cursor){.copy = copy,
                                   .row = offset / copy->row_size,
                                   .column = offset % copy->row_size,
                                   .left = (size_t)MIN(copier->piece_size, copier->size - start)});
    }
    flush_writes();
    return atomic_fetch_sub(&copier->unfinished, done) == done;
}

static void serve(void *user) {
    struct worker *worker = user;
    struct copier *copier = worker->copier;
    for (await_ring(&worker->start); !copier->stopping; await_ring(&worker->start))
        if (copy_pieces(copier)) ring(&copier->finished);
}

static bool add_worker(struct copier *copier) {
    struct worker *worker = &copier->workers[copier->worker_count];
    worker->copier = copier;
    worker->start.monitor = monitor_create(&copier->heap);
    if (worker->start.monitor) worker->thread = thread_start(&copier->heap, "pawl-copy", serve, worker);
    if (worker->thread) copier->worker_count++;
    else monitor_destroy(&copier->heap, worker->start.monitor);
    return worker->thread != NULL;
}

static void call_workers(struct copier *copier, uint32_t count) {
    for (uint32_t i = 0; i < count && copier->unclaimed > 0; i++) {
        if (i == copier->worker_count && !add_worker(copier)) {
            copier->max_workers = i; /* trying again would slow every copy */
            return;
        }
        ring(&copier->workers[i].start);
    }
}

static void copy_large(struct copier *copier, const struct row_copy *copies, uint64_t size) {
    if (atomic_exchange(&copier->in_use, true)) {
        copy_piece((struct cursor){.copy = copies, .left = (size_t)size});
        flush_writes();
        return;
    }
    uint64_t threads = MIN(MAX(size / BYTES_PER_THREAD, 1), copier->max_workers + 1);
    copier->copies = copies;
    copier->size = size;
    copier->piece_size = MIN(align_up(size / threads / PIECES_PER_THREAD, SPAN_BYTES), MAX_PIECE_BYTES);
    copier->piece_count = (int64_t)((size - 1) / copier->piece_size + 1);
    copier->unfinished = copier->piece_count;
    copier->unclaimed = copier->piece_count;
    call_workers(copier, (uint32_t)threads - 1);
    if (!copy_pieces(copier)) await_ring(&copier->finished);
    copier->in_use = false;
}

static void copy_small(const struct row_copy *copy) {
    if (!copy_size(copy)) return;
    bool packed = copy->to_pitch == copy->row_size && copy->from_pitch == copy->row_size;
    size_t runs = packed ? 1 : copy->rows, size = packed ? copy_size(copy) : copy->row_size;
    for (size_t i = 0; i < runs; i++)
        memcpy((char *)copy->to + i * copy->to_pitch, (const char *)copy->from + i * copy->from_pitch, size);
}

void copier_rows(struct copier *copier, const struct row_copy *copies, size_t count) {
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++) size += copy_size(&copies[i]);
    if (size >= STREAM_BYTES) copy_large(copier, copies, size);
    else
        for (size_t i = 0; i < count; i++) copy_small(&copies[i]);
}

void copier_bytes(struct copier *copier, void *to, const void *from, size_t size) {
    if (size >= STREAM_BYTES)
        copy_large(copier, &(struct row_copy){.to = to, .from = from, .row_size = size, .rows = 1}, size);
    else if (size) memcpy(to, from, size);
}

void copier_append(struct copier *copier, void *to, const void *from, size_t size, uint64_t whole) {
    if (whole < STREAM_BYTES || size >= STREAM_BYTES) {
        copier_bytes(copier, to, from, size);
        return;
    }
    write_span((struct span){to, from, size});
    flush_writes();
}

struct copier *copier_create(const pawl_allocator *heap, uint32_t threads) {
    if (!threads) {
        uint32_t cores = cpu_count() / 2;
        threads = MIN(MAX(cores, 1), DEFAULT_THREADS);
    }
    uint32_t max_workers = MIN(threads, MAX_THREADS) - 1;
    struct copier *copier = mem_alloc(heap, 1, sizeof *copier + max_workers * sizeof *copier->workers);
    if (!copier) return NULL;
    copier->heap = *heap;
    copier->max_workers = max_workers;
    copier->finished.monitor = monitor_create(heap);
    if (copier->finished.monitor) return copier;
    mem_free(heap, copier);
    return NULL;
}

void copier_destroy(struct copier *copier) {
    if (!copier) return;
    const pawl_allocator heap = copier->heap;
    copier->stopping = true;
    for (uint32_t i = 0; i < copier->worker_count; i++) ring(&copier->workers[i].start);
    for (uint32_t i = 0; i < copier->worker_count; i++) {
        thread_join(&heap, copier->workers[i].thread);
        monitor_destroy(&heap, copier->workers[i].start.monitor);
    }
    monitor_destroy(&heap, copier->finished.monitor);
    mem_free(&heap, copier);
}
