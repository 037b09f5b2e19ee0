#include "core/copy/host_copy.h"

#include "core/base/lock.h"
#include "core/copy/buffer_copy.h"
#include "core/copy/texture_copy.h"
#include "core/record/uses.h"

/* No back end sees the buffer, but a map and a destroy must know of the frame. */
static pawl_status use_host_memory(const char *call, struct frame *f, struct buffer *b) {
    if (!is_listed(f, &b->object, 0)) TRY(note_mappable(call, f, b));
    return use_object(call, f, &b->object);
}

pawl_status stage_host_rows(const char *call, struct frame *f, struct buffer *from, struct row_copy rows) {
    TRY(use_host_memory(call, f, from));
    struct row_copy *pending = vec_push(heap_of(f), &f->memory.host_reads);
    CHECK_MEMORY(call, f, pending);
    *pending = rows;
    return PAWL_OK;
}

pawl_status stage_host_texels(const char *call, struct frame *f, const struct region *to, struct buffer *from,
                              struct placement at) {
    if (is_empty(to)) return use_host_memory(call, f, from);
    struct row_copy first;
    TRY(stage_upload(call, f, to, &first));
    for (uint32_t z = 0; z < to->box.depth; z++)
        TRY(stage_host_rows(call, f, from,
                            slice_rows(first, z, from->host + at.offset + z * at.slice_pitch, at.row_pitch)));
    return PAWL_OK;
}

void read_host_memory(struct frame *f) {
    struct device *d = device_of(f);
    if (!f->memory.host_reads.count) return;
    d->host_readers++;
    const bool stepped_out = step_out(d);
    copier_rows(d->copier, f->memory.host_reads.items, f->memory.host_reads.count);
    step_in(d, stepped_out);
    d->host_readers--;
    wake_sleepers(d);
    /* The newest chunk is flushed at any submit, but the others were flushed before they had these bytes. */
    for (const struct chunk *chunk = f->upload.chunks->next; chunk; chunk = chunk->next)
        d->backend->buffer_written(d->native, chunk->native, 0, chunk->size);
}
