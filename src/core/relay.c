/* Copies from the caller's memory, where the device cannot import it. Each takes room in staging as it is recorded.
 * The caller may still write until the submit, so that is when the room is filled, with only the bytes that are read.
 */
#include "core/copy.h"

/* No back end sees the buffer, but a map and a destroy must know of the frame. */
static pawl_status use_relayed(const char *call, struct frame *f, struct buffer *b) {
    if (b->object.stamp != f->stamp) TRY(note_mappable(call, f, b));
    return use_object(call, f, &b->object);
}

pawl_status relay_rows(const char *call, struct frame *f, struct buffer *from, struct row_copy rows) {
    TRY(use_relayed(call, f, from));
    struct row_copy *pending = vec_push(heap_of(f), &f->memory.relays);
    CHECK_MEMORY(call, f, pending);
    *pending = rows;
    return PAWL_OK;
}

pawl_status relay_texels(const char *call, struct frame *f, const struct region *to, struct buffer *from,
                         struct placement at) {
    if (is_empty(to)) return use_relayed(call, f, from);
    struct row_copy first;
    TRY(stage_upload(call, f, to, &first));
    for (uint32_t z = 0; z < to->box.depth; z++)
        TRY(relay_rows(call, f, from, slice_rows(first, z, from->host + at.offset + z * at.slice_pitch, at.row_pitch)));
    return PAWL_OK;
}

void fill_relays(struct frame *f) {
    struct device *d = device_of(f);
    if (!f->memory.relays.count) return;
    copier_rows(d->copier, f->memory.relays.items, f->memory.relays.count);
    /* The newest chunk is flushed at any submit, but the others were flushed before they had these bytes. */
    for (const struct chunk *chunk = f->upload.chunks->next; chunk; chunk = chunk->next)
        d->backend->buffer_written(d->native, chunk->native, 0, chunk->size);
}
