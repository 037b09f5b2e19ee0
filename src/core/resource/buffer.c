#include "core/resource/buffer.h"

#include "core/base/lookup.h"
#include "core/resource/reclaim.h"

enum { ALL_USAGES = 2 * PAWL_BUFFER_MAP_WRITE - 1 };

void destroy_native_buffer(struct buffer *b) {
    struct device *d = b->object.device;
    if (!b->native || b->has_dropped_native) return;
    d->backend->buffer_destroy(d->native, b->native);
    d->buffer_bytes -= b->size;
    b->has_dropped_native = true;
}

static void finish_buffer(struct object *object) {
    struct buffer *b = (struct buffer *)object;
    if (b->recycle && b->recycle(b)) return;
    destroy_native_buffer(b);
    call_shut_out(b->ownership.finished, b->ownership.user);
    object_release(b->ring);
}

const struct object_class buffer_class = {.size = sizeof(struct buffer), .finish = finish_buffer};

struct buffer *find_lent_buffer(pawl_buffer buffer) {
    const struct buffer_lender *lender =
        id_type(buffer.id) == TYPE_TICKET_BUFFER ? find_object(TYPE_TICKET, retype(buffer.id, TYPE_TICKET)) : NULL;
    return lender ? lender->slot : NULL;
}

pawl_status explain_buffer(const char *call, struct frame *f, const struct device *d, pawl_buffer handle,
                           uint32_t usage) {
    if (d) LOCKED(pawl_status, d->id, explain_buffer(call, f, d, handle, usage));
    static const char *const names[] = {"VERTEX", "INDEX", "UNIFORM", "STORAGE", "INDIRECT", "MAP_READ or MAP_WRITE"};
    const struct buffer *lent = find_lent_buffer(handle);
    CHECK(call, f, !lent || (d && lent->object.device != d), BUFFER_USAGE,
          "a ticket's buffer is only a destination for copies.");
    const struct buffer *b = d ? find_buffer(d, handle) : find_object(TYPE_BUFFER, handle.id);
    if (!b) return BAD_HANDLE(call, f, d, BUFFER, handle);
    return FAIL(call, f, BUFFER_USAGE, "buffer \"%s\" was made without the usage %s.", label_of(b),
                names[lowest_bit(usage)]);
}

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
                          enum locking locking, struct buffer **out) {
    TRY(buffer_begin(call, f, d, info, out));
    struct buffer *b = *out;
    struct buffer_info wanted = *info;
    wanted.label = b->object.label;
    struct backend_buffer *native = NULL;
    struct failure declined;
    const bool imported = b->host && d->adapter.is.features & PAWL_FEATURE_HOST_IMPORT &&
                          d->backend->buffer_create(d->native, &wanted, &native, &declined) == PAWL_OK;
    b->mirrored = b->host && !imported;
    if (is_read_at_submit(b)) return PAWL_OK;
    wanted.host = NULL;
    if (!imported) TRY_ALLOCATE(call, f, d, b->object.label, locking, buffer_create, &wanted, &native);
    b->native = native;
    d->buffer_bytes += b->size;
    return PAWL_OK;
}

pawl_status check_buffer_desc(const char *call, const pawl_buffer_desc *desc) {
    CHECK_DESC(call, NULL, desc);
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

pawl_buffer_desc pawl_buffer_describe(pawl_buffer buffer) {
    LOCKED(pawl_buffer_desc, buffer.id, pawl_buffer_describe(buffer));
    const struct buffer *b = find_object(TYPE_BUFFER, buffer.id);
    if (!b) b = find_lent_buffer(buffer);
    if (b) return (pawl_buffer_desc){.label = b->object.label, .size = b->size, .usage = b->usage, .host = b->host};
    (void)BAD_HANDLE(__func__, NULL, NULL, BUFFER, buffer);
    return (pawl_buffer_desc){0};
}
