/* Making a buffer with its first contents, and destroying one that frames may still use. */
#include "core/base/lookup.h"
#include "core/copy/buffer_copy.h"
#include "core/copy/precompile.h"
#include "core/resource/mapping.h"
#include "core/submit/first_contents.h"
#include "core/timeline/timeline.h"

#include <string.h>

static void frames_spoil_users(const char *call, const struct buffer *b) {
    const struct device *d = b->object.device;
    for (uint32_t i = 0; i < d->pools[TYPE_FRAME].count; i++) {
        struct frame *f = frame_at(d, i);
        VEC_EACH(used, f->memory.mappables) {
            if (*used == b && has_handle(&f->head.object))
                (void)FAIL(call, f, BUFFER_HOST_GONE, "an open frame uses buffer \"%s\", and is now spoiled.",
                           label_of(b));
        }
    }
}

static pawl_status give_first_contents(const char *call, struct buffer *b, const void *data) {
    struct device *d = b->object.device;
    if (b->usage & MAP_USAGES) {
        char *bytes = b->host ? NULL : bytes_of(b);
        const bool stepped_out = b->size >= COPIER_BYTES && step_out(d);
        if (data) copier_bytes(d->copier, bytes, data, (size_t)b->size);
        else if (bytes) memset(bytes, 0, (size_t)b->size);
        step_in(d, stepped_out);
        publish_bytes(b, 0, b->size);
        return PAWL_OK;
    }
    b->stale = true;
    if (!data) return PAWL_OK;
    struct frame *f = NULL;
    TRY(first_contents_begin(call, d, b->size, d->caps.least_buffer_upload, &f));
    const pawl_status status = record_write(call, f, b, 0, data, b->size);
    hold_uses(&f->head.object); /* or destroying the buffer would have to ask every open frame */
    return first_contents_end(call, f, status == PAWL_OK ? first_contents_staged(call, f) : status);
}

static pawl_status create_public_buffer(const char *call, pawl_device device, const pawl_buffer_desc *desc,
                                        struct buffer **b) {
    struct device *d = NULL;
    TRY(find_working_device(call, device, &d));
    TRY(check_buffer_desc(call, desc));
    precompile_for_buffer(d, desc->usage);
    const enum memory memory = desc->usage == PAWL_BUFFER_MAP_READ    ? MEMORY_READBACK
                               : desc->usage == PAWL_BUFFER_MAP_WRITE ? MEMORY_UPLOAD
                                                                      : MEMORY_DEVICE;
    const struct buffer_info info = {desc->label, desc->size, desc->usage, memory, desc->host, false};
    TRY(buffer_create(call, NULL, d, &info, info.size >= LARGE_BYTES ? MAY_STEP_OUT : KEEP_LOCK, b));
    return give_first_contents(call, *b, desc->data);
}

pawl_buffer pawl_buffer_create(pawl_device device, const pawl_buffer_desc *desc) {
    LOCKED(pawl_buffer, device.id, pawl_buffer_create(device, desc));
    struct buffer *b = NULL;
    const pawl_status status = create_public_buffer(__func__, device, desc, &b);
    return (pawl_buffer){finish_creation(device, TYPE_BUFFER, desc ? desc->label : NULL, false, b, status)};
}

/* The caller may free the memory next, so nothing may be left that could touch it. */
static void let_go_of_host(const char *call, struct buffer *b) {
    struct device *d = b->object.device;
    frames_spoil_users(call, b);
    while (d->host_readers) sleep_on_device(d, UINT64_MAX);
    (void)timeline_wait(d, b->object.last_use, PAWL_FOREVER);
    destroy_native_buffer(b);
}

pawl_status pawl_buffer_destroy(pawl_buffer buffer) {
    LOCKED(pawl_status, buffer.id, pawl_buffer_destroy(buffer));
    struct buffer *b = find_object(TYPE_BUFFER, buffer.id);
    if (!b) return pass_over_handle(__func__, TYPE_BUFFER, buffer.id);
    if (b->mapped && b->usage & PAWL_BUFFER_MAP_WRITE && !b->host) publish_bytes(b, b->map_offset, b->map_size);
    b->mapped = false;
    object_hold(&b->object);
    object_end(&b->object);
    if (b->host) let_go_of_host(__func__, b);
    object_release(b);
    return PAWL_OK;
}
