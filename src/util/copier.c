/* A batch of copies is seen as one run of bytes, cut into equal pieces. */
#include "util/copier.h"

#include <string.h>

enum {
    BYTES_PER_THREAD = 256 << 10,    /* about as long to copy as a thread takes to wake */
    STREAM_BYTES = BYTES_PER_THREAD, /* anything smaller is better left in the cache */
    PIECES_PER_THREAD = 8,           /* so that all threads end at about the same time */
    MAX_PIECE_BYTES = 128 << 10,
    SPAN_BYTES = 8 * LINE_BYTES,
    PREFETCH_SPANS = 8, /* how far reading runs ahead of writing */
};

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
    for (size_t i = 0; i < span.size; i += LINE_BYTES) PREFETCH_FAR(span.from + i);
    PREFETCH_FAR(span.from + span.size - 1);
}

#if HAS_SSE2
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

void copier_fence(void) { _mm_sfence(); }
#else
static ALWAYS_INLINE void write_span(struct span span) { memcpy(span.to, span.from, span.size); }
void copier_fence(void) {}
#endif

static void copy_piece(struct cursor writer) {
    struct cursor reader = writer;
    for (int i = 0; i < PREFETCH_SPANS && reader.left; i++) prefetch_span(next_span(&reader));
    while (writer.left) {
        if (reader.left) prefetch_span(next_span(&reader));
        write_span(next_span(&writer));
    }
}

struct batch {
    const struct row_copy *copies;
    uint64_t size, piece_size;
};

static void copy_pieces(void *task, struct turn *turn) {
    const struct batch *batch = task;
    const struct row_copy *copy = batch->copies;
    uint64_t copy_start = 0;
    do {
        const uint64_t start = turn->piece * batch->piece_size;
        while (start - copy_start >= copy_size(copy)) copy_start += copy_size(copy++);
        const size_t offset = (size_t)(start - copy_start);
        copy_piece((struct cursor){.copy = copy,
                                   .row = offset / copy->row_size,
                                   .column = offset % copy->row_size,
                                   .left = (size_t)MIN(batch->piece_size, batch->size - start)});
    } while (crew_next(turn));
    copier_fence();
}

static void copy_large(struct crew *copier, const struct row_copy *copies, uint64_t size) {
    const uint64_t threads = MIN(size / BYTES_PER_THREAD, crew_size(copier));
    struct batch batch = {copies, size, MIN(align_up(size / threads / PIECES_PER_THREAD, SPAN_BYTES), MAX_PIECE_BYTES)};
    crew_run(copier, threads, (size_t)((size - 1) / batch.piece_size + 1), copy_pieces, &batch);
}

static void copy_small(const struct row_copy *copy) {
    if (!copy_size(copy)) return;
    bool packed = copy->to_pitch == copy->row_size && copy->from_pitch == copy->row_size;
    size_t runs = packed ? 1 : copy->rows, size = packed ? copy_size(copy) : copy->row_size;
    for (size_t i = 0; i < runs; i++)
        memcpy((char *)copy->to + i * copy->to_pitch, (const char *)copy->from + i * copy->from_pitch, size);
}

void copier_rows(struct crew *copier, const struct row_copy *copies, size_t count) {
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++) size += copy_size(&copies[i]);
    if (size >= STREAM_BYTES) copy_large(copier, copies, size);
    else
        for (size_t i = 0; i < count; i++) copy_small(&copies[i]);
}

void copier_bytes(struct crew *copier, void *to, const void *from, size_t size) {
    if (size >= STREAM_BYTES)
        copy_large(copier, &(struct row_copy){.to = to, .from = from, .row_size = size, .rows = 1}, size);
    else if (size) memcpy(to, from, size);
}

void copier_append(struct crew *copier, void *to, const void *from, size_t size, uint64_t whole) {
    if (whole < STREAM_BYTES || size >= STREAM_BYTES) copier_bytes(copier, to, from, size);
    else write_span((struct span){to, from, size});
}
