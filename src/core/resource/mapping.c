#include "core/resource/mapping.h"

#include "core/base/lookup.h"
#include "core/timeline/timeline.h"

char *bytes_of(const struct buffer *b) {
    const struct device *d = b->object.device;
    return d->backend->buffer_bytes(d->native, b->native);
}

static NOINLINE void publish_host(const struct buffer *b, uint64_t offset, uint64_t size) {
    struct device *d = b->object.device;
    if (is_read_at_submit(b)) return;
    // NOLINTNEXTLINE(clang-analyzer-core.NullPointerArithm): only a buffer with `host` is mirrored
    copier_bytes(d->copier, bytes_of(b) + offset, b->host + offset, (size_t)size);
    d->backend->buffer_written(d->native, b->native, offset, size);
}

void publish_bytes(const struct buffer *b, uint64_t offset, uint64_t size) {
    const struct device *d = b->object.device;
    if (size == 0) return;
    if (b->mirrored) publish_host(b, offset, size);
    else d->backend->buffer_written(d->native, b->native, offset, size);
}

static bool catch_up_host(struct follow_up *follow_up) {
    struct buffer *b = CONTAINER_OF(follow_up, struct buffer, catch_up);
    struct device *d = b->object.device;
    if (b->object.last_use > d->completed) return false;
    b->is_behind = false;
    if (d->lost) return true;
    const char *bytes = bytes_of(b); /* which also makes an imported buffer's bytes visible */
    copier_bytes(d->copier, b->host + b->owed.begin, bytes + b->owed.begin, (size_t)interval_size(b->owed));
    b->owed = (struct interval){0};
    return true;
}

void host_fall_behind(struct buffer *b) {
    struct device *d = b->object.device;
    if (b->is_behind) return;
    b->is_behind = true;
    b->catch_up = (struct follow_up){d->follow_ups, catch_up_host};
    d->follow_ups = &b->catch_up;
}

static pawl_status find_unmapped(const char *call, pawl_buffer buffer, struct buffer **b) {
    *b = find_object(TYPE_BUFFER, buffer.id);
    if (!*b || !((*b)->usage & MAP_USAGES)) return failed(explain_buffer(call, NULL, NULL, buffer, MAP_USAGES));
    CHECK(call, NULL, !(*b)->mapped, BUFFER_MAPPED, "buffer \"%s\" is mapped already.", label_of(*b));
    return PAWL_OK;
}

static ALWAYS_INLINE pawl_status map(struct buffer *b, uint64_t offset, uint64_t size, void **view) {
    b->mapped = true;
    b->map_offset = offset;
    b->map_size = size;
    *view = (b->host ? b->host : bytes_of(b)) + offset;
    return PAWL_OK;
}

static NOINLINE pawl_status wait_and_map(const char *call, pawl_buffer buffer, uint64_t offset, uint64_t size,
                                         uint64_t timeout, void **view) {
    LOCKED(pawl_status, buffer.id, wait_and_map(call, buffer, offset, size, timeout, view));
    if (view) *view = NULL;
    struct buffer *b = NULL;
    TRY(find_unmapped(call, buffer, &b));
    CHECK_POINTER(call, NULL, view);
    TRY(check_range(call, NULL, b, offset, &size));
    struct device *d = b->object.device;
    const uint64_t deadline = deadline_after(timeout);
    do { /* during a wait, another thread may use it again */
        TRY(wait_for_serial(call, d, b->object.last_use, time_left(deadline)));
        TRY(find_unmapped(call, buffer, &b));
    } while (b->object.last_use > d->completed);
    return map(b, offset, size, view);
}

static ALWAYS_INLINE bool can_map_now(const struct buffer *b) {
    const struct device *d = b->object.device;
    return b->usage & MAP_USAGES && !b->mapped && b->object.last_use <= d->completed && !d->lost &&
           !d->caps.hears_of_loss;
}

pawl_status pawl_buffer_map(pawl_buffer buffer, uint64_t offset, uint64_t size, uint64_t timeout, void **view) {
    struct buffer *b = find_object(TYPE_BUFFER, buffer.id);
    if (LIKELY(b && view && can_map_now(b) && offset <= b->size && (size == PAWL_WHOLE || size <= b->size - offset)))
        return map(b, offset, MIN(size, b->size - offset), view);
    return wait_and_map(__func__, buffer, offset, size, timeout, view);
}

static ALWAYS_INLINE pawl_status unmap(struct buffer *b) {
    b->mapped = false;
    if (!b->object.device->lost && (b->host || b->usage & PAWL_BUFFER_MAP_WRITE))
        publish_bytes(b, b->map_offset, b->map_size);
    return PAWL_OK;
}

static NOINLINE pawl_status check_and_unmap(const char *call, pawl_buffer buffer) {
    LOCKED(pawl_status, buffer.id, check_and_unmap(call, buffer));
    struct buffer *b = find_object(TYPE_BUFFER, buffer.id);
    if (!b) return failed(explain_buffer(call, NULL, NULL, buffer, MAP_USAGES));
    CHECK(call, NULL, b->mapped, BUFFER_NOT_MAPPED, "buffer \"%s\" is not mapped.", label_of(b));
    return unmap(b);
}

pawl_status pawl_buffer_unmap(pawl_buffer buffer) {
    struct buffer *b = find_object(TYPE_BUFFER, buffer.id);
    return LIKELY(b && b->mapped) ? unmap(b) : check_and_unmap(__func__, buffer);
}
