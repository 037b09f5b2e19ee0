#include "core/copy.h"
#include "core/interop.h"
#include "core/readback.h"

#include <string.h>

enum { ALL_USAGES = 2 * PAWL_BUFFER_MAP_WRITE - 1 };

static void destroy_native(struct buffer *b) {
    struct device *d = b->object.device;
    if (!b->native) return;
    d->backend->buffer_destroy(d->native, b->native);
    d->buffer_bytes -= b->size;
    b->native = NULL;
}

static void finish_buffer(struct object *object) {
    struct buffer *b = (struct buffer *)object;
    destroy_native(b);
    end_loan(&b->ownership);
    object_release(b->ring);
}

const struct object_class buffer_class = {.size = sizeof(struct buffer), .finish = finish_buffer};

pawl_status explain_buffer(const char *call, struct frame *f, const struct device *d, pawl_buffer handle,
                           uint32_t usage) {
    static const char *const names[] = {"VERTEX", "INDEX", "UNIFORM", "STORAGE", "INDIRECT", "MAP_READ or MAP_WRITE"};
    const struct ticket *ticket = find_buffers_ticket(handle);
    CHECK(call, f, !ticket || (d && ticket->object.device != d), BUFFER_USAGE,
          "a ticket's buffer is only a destination for copies.");
    const struct buffer *b = d ? find_buffer(d, handle) : find_object(TYPE_BUFFER, handle.id);
    if (!b) return BAD_HANDLE(call, f, d, BUFFER, handle);
    return FAIL(call, f, BUFFER_USAGE, "buffer \"%s\" was made without the usage %s.", label_of(b),
                names[lowest_bit(usage)]);
}

/* ---- The caller's memory ---- */

static char *bytes_of(const struct buffer *b) {
    const struct device *d = b->object.device;
    return d->backend->buffer_bytes(d->native, b->native);
}

/* The CPU has written a range of the mapped view. */
static void publish_bytes(const struct buffer *b, uint64_t offset, uint64_t size) {
    struct device *d = b->object.device;
    if (size == 0 || is_relayed(b)) return;
    // NOLINTNEXTLINE(clang-analyzer-core.NullPointerArithm): only a buffer with `host` is mirrored
    if (b->mirrored) copier_bytes(d->copier, bytes_of(b) + offset, b->host + offset, (size_t)size);
    d->backend->buffer_written(d->native, b->native, offset, size);
}

void host_fall_behind(struct buffer *b) {
    struct device *d = b->object.device;
    if (b->is_behind) return;
    b->is_behind = true;
    b->next_behind = d->behind;
    d->behind = b;
}

void catch_up_hosts(struct device *d) {
    for (struct buffer **link = &d->behind; *link;) {
        struct buffer *b = *link;
        if (b->object.last_use > d->completed) {
            link = &b->next_behind;
            continue;
        }
        *link = b->next_behind;
        b->is_behind = false;
        if (d->lost) continue;
        const char *bytes = bytes_of(b); /* which also makes an imported buffer's bytes visible */
        copier_bytes(d->copier, b->host + b->owed.begin, bytes + b->owed.begin, (size_t)interval_size(b->owed));
        if (b->object.holds == 1) b->owed = (struct interval){0}; /* or else an open frame has a part in the range */
    }
}

/* ---- Making and destroying ---- */

pawl_status buffer_begin(const char *call, struct frame *f, struct device *d, const struct buffer_info *info,
                         struct buffer **out) {
    CHECK_LIMIT(call, f, d, PAWL_LIMIT_MAX_BUFFER_SIZE, info->size, "the size of \"%s\" is",
                label_or_none(info->label));
    TRY(object_create(call, f, d, TYPE_BUFFER, info->label, out));
    struct buffer *b = *out;
    b->size = info->size;
    b->usage = (uint32_t)info->usage;
    b->host = info->host;
    return PAWL_OK;
}

pawl_status buffer_create(const char *call, struct frame *f, struct device *d, const struct buffer_info *info,
                          struct buffer **out) {
    TRY(buffer_begin(call, f, d, info, out));
    struct buffer *b = *out;
    struct buffer_info wanted = *info;
    wanted.label = b->object.label;
    struct backend_buffer *native = NULL;
    struct failure declined;
    const bool imported = b->host && d->adapter.is.features & PAWL_FEATURE_HOST_IMPORT &&
                          d->backend->buffer_create(d->native, &wanted, &native, &declined) == PAWL_OK;
    b->mirrored = b->host && !imported;
    if (is_relayed(b)) return PAWL_OK;
    wanted.host = NULL;
    if (!imported) TRY_BACKEND(call, f, d, b->object.label, buffer_create, &wanted, &native);
    b->native = native;
    d->buffer_bytes += b->size;
    return PAWL_OK;
}

pawl_status check_buffer_desc(const char *call, const pawl_buffer_desc *desc) {
    CHECK_POINTER(call, NULL, desc);
    const char *label = label_or_none(desc->label);
    CHECK(call, NULL, desc->size, BUFFER_EMPTY, "buffer \"%s\" has a size of 0.", label);
    CHECK_MASK(call, NULL, desc->usage, ALL_USAGES);
    const bool mappable = desc->usage & MAP_USAGES;
    CHECK(call, NULL, !mappable || (desc->usage & (desc->usage - 1)) == 0, BUFFER_MAP_USAGE,
          "buffer \"%s\" is mappable and has another usage too.", label);
    CHECK(call, NULL, !desc->host || mappable, BUFFER_HOST, "buffer \"%s\" has `host` but is not mappable.", label);
    CHECK(call, NULL, !desc->host || !desc->data, BUFFER_HOST, "buffer \"%s\" has both `host` and `data`.", label);
    return PAWL_OK;
}

static pawl_status give_first_contents(const char *call, struct buffer *b, const void *data) {
    struct device *d = b->object.device;
    if (b->usage & MAP_USAGES) {
        if (data) copier_bytes(d->copier, bytes_of(b), data, (size_t)b->size);
        else if (!b->host) memset(bytes_of(b), 0, (size_t)b->size);
        publish_bytes(b, 0, b->size);
        return PAWL_OK;
    }
    b->stale = true;
    if (!data) return PAWL_OK;
    struct frame *setup = NULL;
    TRY(setup_frame(call, d, &setup));
    return record_write(call, setup, b, 0, data, b->size);
}

static pawl_status create_public_buffer(const char *call, pawl_device device, const pawl_buffer_desc *desc,
                                        struct buffer **b) {
    struct device *d = NULL;
    TRY(find_working_device(call, device, &d));
    TRY(check_buffer_desc(call, desc));
    const enum memory memory = desc->usage == PAWL_BUFFER_MAP_READ    ? MEMORY_READBACK
                               : desc->usage == PAWL_BUFFER_MAP_WRITE ? MEMORY_UPLOAD
                                                                      : MEMORY_DEVICE;
    TRY(buffer_create(call, NULL, d,
                      &(struct buffer_info){desc->label, desc->size, desc->usage, memory, desc->host, false}, b));
    return give_first_contents(call, *b, desc->data);
}

pawl_buffer pawl_buffer_create(pawl_device device, const pawl_buffer_desc *desc) {
    struct buffer *b = NULL;
    const pawl_status status = create_public_buffer(__func__, device, desc, &b);
    return (pawl_buffer){finish_creation(device, TYPE_BUFFER, desc ? desc->label : NULL, false, b, status)};
}

pawl_status pawl_buffer_destroy(pawl_buffer buffer) {
    struct buffer *b = find_object(TYPE_BUFFER, buffer.id);
    if (!b) return pass_over_handle(__func__, TYPE_BUFFER, buffer.id);
    if (b->mapped && b->usage & PAWL_BUFFER_MAP_WRITE && !b->host) publish_bytes(b, b->map_offset, b->map_size);
    b->mapped = false;
    if (b->host) {
        /* The caller may free the memory next, so nothing may be left that could touch it. */
        frames_spoil_users(__func__, b);
        (void)timeline_wait(b->object.device, b->object.last_use, PAWL_FOREVER);
        destroy_native(b);
    }
    object_end(&b->object);
    return PAWL_OK;
}

pawl_buffer_desc pawl_buffer_describe(pawl_buffer buffer) {
    const struct ticket *ticket = find_buffers_ticket(buffer);
    const struct buffer *b = ticket ? ticket->slot : find_object(TYPE_BUFFER, buffer.id);
    if (b) return (pawl_buffer_desc){.label = b->object.label, .size = b->size, .usage = b->usage, .host = b->host};
    (void)BAD_HANDLE(__func__, NULL, NULL, BUFFER, buffer);
    return (pawl_buffer_desc){0};
}

/* ---- Mapping ---- */

pawl_status pawl_buffer_map(pawl_buffer buffer, uint64_t offset, uint64_t size, uint64_t timeout, void **view) {
    if (view) *view = NULL;
    struct buffer *b = find_object(TYPE_BUFFER, buffer.id);
    if (!b || !(b->usage & MAP_USAGES)) return failed(explain_buffer(__func__, NULL, NULL, buffer, MAP_USAGES));
    CHECK_POINTER(__func__, NULL, view);
    CHECK(__func__, NULL, !b->mapped, BUFFER_MAPPED, "buffer \"%s\" is mapped already.", label_of(b));
    TRY(check_range(__func__, NULL, b, offset, &size));
    TRY(wait_for_serial(__func__, b->object.device, b->object.last_use, timeout));
    b->mapped = true;
    b->map_offset = offset;
    b->map_size = size;
    *view = (b->host ? b->host : bytes_of(b)) + offset;
    return PAWL_OK;
}

pawl_status pawl_buffer_unmap(pawl_buffer buffer) {
    struct buffer *b = find_object(TYPE_BUFFER, buffer.id);
    if (!b) return failed(explain_buffer(__func__, NULL, NULL, buffer, MAP_USAGES));
    CHECK(__func__, NULL, b->mapped, BUFFER_NOT_MAPPED, "buffer \"%s\" is not mapped.", label_of(b));
    b->mapped = false;
    if (!b->object.device->lost && (b->host || b->usage & PAWL_BUFFER_MAP_WRITE))
        publish_bytes(b, b->map_offset, b->map_size);
    return PAWL_OK;
}
