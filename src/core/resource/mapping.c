#include "core/resource/mapping.h"

#include "core/base/lookup.h"
#include "core/timeline/timeline.h"

char *bytes_of(const struct buffer *b) {
    const struct device *d = b->object.device;
    return d->backend->buffer_bytes(d->native, b->native);
}

void publish_bytes(const struct buffer *b, uint64_t offset, uint64_t size) {
    struct device *d = b->object.device;
    if (size == 0 || is_read_at_submit(b)) return;
    // NOLINTNEXTLINE(clang-analyzer-core.NullPointerArithm): only a buffer with `host` is mirrored
    if (b->mirrored) copier_bytes(d->copier, bytes_of(b) + offset, b->host + offset, (size_t)size);
    d->backend->buffer_written(d->native, b->native, offset, size);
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

static ALWAYS_INLINE pawl_status find_unmapped(const char *call, pawl_buffer buffer, struct buffer **b) {
    *b = find_object(TYPE_BUFFER, buffer.id);
    if (!*b || !((*b)->usage & MAP_USAGES)) return failed(explain_buffer(call, NULL, NULL, buffer, MAP_USAGES));
    CHECK(call, NULL, !(*b)->mapped, BUFFER_MAPPED, "buffer \"%s\" is mapped already.", label_of(*b));
    return PAWL_OK;
}

/* During a wait, another thread may use it again, map it or destroy it. */
static NOINLINE pawl_status wait_to_map(const char *call, pawl_buffer buffer, uint64_t timeout, struct buffer *b) {
    struct device *d = b->object.device;
    const uint64_t deadline = deadline_after(timeout);
    do {
        TRY(wait_for_serial(call, d, b->object.last_use, time_left(deadline)));
        TRY(find_unmapped(call, buffer, &b));
    } while (b->object.last_use > d->completed);
    return PAWL_OK;
}

pawl_status pawl_buffer_map(pawl_buffer buffer, uint64_t offset, uint64_t size, uint64_t timeout, void **view) {
    LOCKED(pawl_status, buffer.id, pawl_buffer_map(buffer, offset, size, timeout, view));
    if (view) *view = NULL;
    struct buffer *b = NULL;
    TRY(find_unmapped(__func__, buffer, &b));
    CHECK_POINTER(__func__, NULL, view);
    TRY(check_range(__func__, NULL, b, offset, &size));
    const struct device *d = b->object.device;
    if (b->object.last_use > d->completed || d->lost || d->caps.hears_of_loss)
        TRY(wait_to_map(__func__, buffer, timeout, b));
    b->mapped = true;
    b->map_offset = offset;
    b->map_size = size;
    *view = (b->host ? b->host : bytes_of(b)) + offset;
    return PAWL_OK;
}

pawl_status pawl_buffer_unmap(pawl_buffer buffer) {
    LOCKED(pawl_status, buffer.id, pawl_buffer_unmap(buffer));
    struct buffer *b = find_object(TYPE_BUFFER, buffer.id);
    if (!b) return failed(explain_buffer(__func__, NULL, NULL, buffer, MAP_USAGES));
    CHECK(__func__, NULL, b->mapped, BUFFER_NOT_MAPPED, "buffer \"%s\" is not mapped.", label_of(b));
    b->mapped = false;
    if (!b->object.device->lost && (b->host || b->usage & PAWL_BUFFER_MAP_WRITE))
        publish_bytes(b, b->map_offset, b->map_size);
    return PAWL_OK;
}
