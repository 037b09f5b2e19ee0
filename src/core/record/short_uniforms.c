#include "core/record/short_uniforms.h"

#include "core/base/lock.h"
#include "core/record/staged_bytes.h"

/* To write this many zeros costs less than a draw that does not merge. */
enum { CHEAP_ZEROS = 1024 };

pawl_status keep_uniforms(const char *call, struct frame *f, const void *data, size_t size,
                          struct kept_uniforms **kept) {
    TRY(check_bytes(call, f, data, size));
    if (!*kept || (*kept)->capacity < size) {
        struct kept_uniforms *larger = arena_alloc(heap_of(f), &f->memory.arena, sizeof *larger + 2 * size);
        CHECK_MEMORY(call, f, larger);
        larger->capacity = 2 * size;
        *kept = larger;
    }
    (*kept)->size = size;
    (*kept)->staged = 0;
    if (size) memcpy((*kept)->bytes, data, size);
    return PAWL_OK;
}

/* They were staged before their pipeline was known. Staging is slow to read, but this happens to a slot only once. */
static pawl_status keep_staged(const char *call, struct frame *f, struct slot *slot) {
    LOCKED(pawl_status, device_of(f)->id, keep_staged(call, f, slot));
    const struct device *d = device_of(f);
    const char *bytes = d->backend->buffer_bytes(d->native, slot->range.buffer);
    TRY(keep_uniforms(call, f, bytes + slot->range.offset, (size_t)slot->range.size, &slot->kept));
    slot->range.size = 0;
    return PAWL_OK;
}

pawl_status pad_uniforms(const char *call, struct frame *f, struct slot *slot, const struct spirv_binding *block,
                         struct buffer_range *range) {
    const struct device *d = device_of(f);
    if (!slot->kept) TRY(keep_staged(call, f, slot));
    struct kept_uniforms *kept = slot->kept;
    const uint64_t whole = align_up(block->size, 16), least = align_up(MAX(kept->size, 1), d->uniform_alignment);
    const uint64_t room = d->caps.bounds_uniforms && least + CHEAP_ZEROS < whole ? least : whole;
    if (kept->staged < room) {
        TRY(stage_for_draws(call, f, kept->bytes, kept->size, room, d->uniform_alignment, range));
        slot->range = (struct buffer_range){range->buffer, range->offset, 0};
        kept->staged = room;
    }
    *range = (struct buffer_range){slot->range.buffer, slot->range.offset, room};
    return PAWL_OK;
}
