#include "core/timeline/staging.h"

#include "core/base/lock.h"
#include "core/base/spoil.h"
#include "core/timeline/loss.h"
#include "util/clock.h"

#include <string.h>

#define LEAST_CHUNK 256
#define FIRST_CHUNK (64 * KIB)
#define FIRST_BUNDLE_CHUNK KIB   /* a bundle keeps its chunks, and there may be very many bundles */
#define LAST_DOUBLING (32 * MIB) /* past this, doubling would waste more than it saves */
#define IDLE_NS UINT64_C(2000000000)

static uint32_t size_class(uint64_t size) { return highest_bit(size - 1) + 1; }

static struct chunk **free_list(struct device *d, enum memory memory, uint64_t size) {
    return &d->staging.free[memory == MEMORY_STREAM][size_class(size)];
}

static pawl_status create_chunk(const char *call, struct frame *f, enum memory memory, uint64_t size,
                                struct chunk **out) {
    struct device *d = device_of(f);
    struct chunk chunk = {.memory = memory,
                          .size = MIN(bit(size_class(size)), limit_of(d, PAWL_LIMIT_MAX_BUFFER_SIZE))};
    const struct buffer_info info = {
        .label = "pawl staging",
        .size = chunk.size,
        .usage = memory == MEMORY_STREAM ? PAWL_BUFFER_UNIFORM | PAWL_BUFFER_VERTEX | PAWL_BUFFER_INDEX : 0,
        .memory = memory,
    };
    /* Neither kind of frame can end while this thread is outside the lock. */
    const bool is_kept = head_of(f)->role == FRAME_UPLOAD || f == this_thread.pinned;
    const enum locking locking =
        is_kept && memory == MEMORY_UPLOAD && info.size >= LARGE_BYTES ? MAY_STEP_OUT : KEEP_LOCK;
    TRY_CREATE(call, f, d, info.label, locking, buffer_create, &info, &chunk.native);
    *out = mem_copy(&d->heap, &chunk, sizeof chunk);
    if (!*out) d->backend->buffer_destroy(d->native, chunk.native);
    CHECK_MEMORY(call, f, *out);
    d->staging.bytes += chunk.size;
    return PAWL_OK;
}

static pawl_status take_chunk(const char *call, struct frame *f, struct staging *staging, enum memory memory,
                              uint64_t size) {
    struct chunk **list = free_list(device_of(f), memory, size);
    struct chunk *chunk = *list;
    if (chunk) *list = chunk->next;
    else TRY(create_chunk(call, f, memory, size, &chunk));
    chunk->next = staging->chunks;
    staging->chunks = chunk;
    staging->total += chunk->size;
    return PAWL_OK;
}

pawl_status stage_alone(const char *call, struct frame *f, struct staging *staging, const void *data, uint64_t size,
                        struct buffer_range *range) {
    LOCKED(pawl_status, device_of(f)->id, stage_alone(call, f, staging, data, size, range));
    struct device *d = device_of(f);
    TRY(take_chunk(call, f, staging, MEMORY_STREAM, MAX(size, LEAST_CHUNK)));
    const struct chunk *chunk = staging->chunks;
    char *bytes = d->backend->buffer_bytes(d->native, chunk->native);
    const bool stepped_out = step_out(d);
    copier_bytes(d->copier, bytes, data, (size_t)size);
    memset(bytes + size, 0, (size_t)(chunk->size - size));
    step_in(d, stepped_out);
    d->backend->buffer_written(d->native, chunk->native, 0, chunk->size);
    *range = (struct buffer_range){chunk->native, 0, size};
    return PAWL_OK;
}

/* A frame is likely to draw from as many bytes as the last, and one chunk costs a back end less than several. Until it
 * has outgrown its first, it gets so large a one only if that lies idle. */
static uint64_t take_guess(struct frame *f, const struct staging *staging, uint64_t most) {
    struct device *d = device_of(f);
    const uint64_t guess = MIN(d->staging.last_stream, most);
    if (guess <= FIRST_CHUNK || (head_of(f)->role != FRAME_PUBLIC && head_of(f)->role != FRAME_PART) ||
        (!staging->size && !*free_list(d, MEMORY_STREAM, guess)))
        return 0;
    d->staging.last_stream = 0;
    return guess;
}

pawl_status staging_grow(const char *call, struct frame *f, struct staging *staging, enum memory memory,
                         uint64_t size) {
    LOCKED(pawl_status, device_of(f)->id, staging_grow(call, f, staging, memory, size));
    struct device *d = device_of(f);
    const uint64_t first = head_of(f)->role == FRAME_BUNDLE ? FIRST_BUNDLE_CHUNK : FIRST_CHUNK;
    const uint64_t most = MIN(LAST_DOUBLING, limit_of(d, PAWL_LIMIT_MAX_BUFFER_SIZE));
    const uint64_t guess = memory == MEMORY_STREAM ? take_guess(f, staging, most) : 0;
    TRY(take_chunk(call, f, staging, memory, MAX(MAX(size, guess), MAX(first, MIN(2 * staging->size, most)))));
    staging->filled += staging->used;
    staging_flush(d, staging);
    staging->native = staging->chunks->native;
    staging->bytes = d->backend->buffer_bytes(d->native, staging->native);
    staging->size = staging->chunks->size;
    staging->used = 0;
    return PAWL_OK;
}

void staging_flush(struct device *d, const struct staging *staging) {
    if (!staging->used) return;
    copier_fence();
    d->backend->buffer_written(d->native, staging->native, 0, staging->used);
}

void staging_hand_over(struct staging *staging, struct chunk **list) {
    for (struct chunk *chunk = staging->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        chunk->next = *list;
        *list = chunk;
    }
    *staging = (struct staging){0};
}

void staging_recycle(struct device *d, struct chunk *list) {
    const uint64_t now = list ? clock_ns() : 0;
    for (struct chunk *chunk = list, *next; chunk; chunk = next) {
        struct chunk **free = free_list(d, chunk->memory, chunk->size);
        next = chunk->next;
        chunk->idle_since = now;
        chunk->next = *free;
        *free = chunk;
    }
}

static void trim_list(struct device *d, struct chunk **list, uint64_t time) {
    /* The most recently used come first. */
    while (*list && (*list)->idle_since >= time) list = &(*list)->next;
    while (*list) {
        struct chunk *chunk = *list;
        *list = chunk->next;
        d->staging.bytes -= chunk->size;
        d->backend->buffer_destroy(d->native, chunk->native);
        mem_free(&d->heap, chunk);
    }
}

void staging_trim(struct device *d, uint64_t time) {
    for (size_t memory = 0; memory < COUNT(d->staging.free); memory++)
        for (size_t size = 0; size < COUNT(d->staging.free[0]); size++)
            trim_list(d, &d->staging.free[memory][size], time);
}

void staging_trim_idle(struct device *d) {
    if (!d->staging.bytes) return;
    const uint64_t now = clock_ns();
    if (now < MAX(d->staging.next_trim, IDLE_NS)) return;
    staging_trim(d, now - IDLE_NS);
    d->staging.next_trim = now + IDLE_NS / 16;
}
