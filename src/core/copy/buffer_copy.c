#include "core/copy/buffer_copy.h"

#include "core/base/lookup.h"
#include "core/record/copy_batch.h"
#include "core/record/pass.h"
#include "core/record/uses.h"

#include <string.h>

/* The frame holds the slot from here on, since another thread may end the ticket. */
static pawl_status find_slot_to_write(const char *call, struct frame *f, pawl_buffer buffer, struct buffer **b,
                                      struct ticket **ticket) {
    LOCKED(pawl_status, device_of(f)->id, find_slot_to_write(call, f, buffer, b, ticket));
    *ticket = find_lent_buffer(buffer) ? find_object(TYPE_TICKET, retype(buffer.id, TYPE_TICKET)) : NULL;
    if (!*ticket || (*ticket)->object.device != device_of(f)) return BAD_HANDLE(call, f, device_of(f), BUFFER, buffer);
    CHECK(call, f, has_handle(&f->head.object), HANDLE_ENDED, "the pass has ended.");
    *b = (*ticket)->slot;
    TRY(ticket_claim(call, f, *ticket));
    TRY(use_object(call, f, &(*b)->object));
    hold_uses(&f->head.object);
    return PAWL_OK;
}

pawl_status find_destination(const char *call, struct frame *f, pawl_buffer buffer, struct buffer **b,
                             struct ticket **ticket) {
    *b = find_buffer(device_of(f), buffer);
    *ticket = NULL;
    if (LIKELY(*b)) {
        CHECK(call, f, (*b)->usage != PAWL_BUFFER_MAP_WRITE, BUFFER_USAGE,
              "buffer \"%s\" is MAP_WRITE, so it is only a source of copies.", label_of(*b));
        return PAWL_OK;
    }
    return find_slot_to_write(call, f, buffer, b, ticket);
}

pawl_status find_source(const char *call, struct frame *f, pawl_buffer buffer, struct buffer **b) {
    if (!(*b = find_buffer(device_of(f), buffer)))
        return failed(explain_buffer(call, f, device_of(f), buffer, PAWL_BUFFER_MAP_WRITE));
    CHECK(call, f, (*b)->usage != PAWL_BUFFER_MAP_READ, BUFFER_USAGE,
          "buffer \"%s\" is MAP_READ, so it is only a destination of copies.", label_of(*b));
    return PAWL_OK;
}

static pawl_status note_mappable(const char *call, struct frame *f, struct buffer *b) {
    LOCKED(pawl_status, device_of(f)->id, note_mappable(call, f, b));
    CHECK(call, f, has_handle(&b->object), HANDLE_ENDED, "the buffer has ended.");
    CHECK_MEMORY(call, f, vec_append(heap_of(f), &f->memory.mappables, b));
    return PAWL_OK;
}

pawl_status note_host_write(const char *call, struct frame *f, struct buffer *b, uint64_t offset, uint64_t size) {
    if (!size) return PAWL_OK;
    CHECK_MEMORY(call, f, vec_append(heap_of(f), &f->memory.host_writes, (struct host_write){b, offset, size}));
    return PAWL_OK;
}

/* No back end sees the buffer, but a map and a destroy must know of the frame. */
pawl_status use_host_memory(const char *call, struct frame *f, struct buffer *b) {
    if (!is_listed(f, &b->object, 0)) TRY(note_mappable(call, f, b));
    return use_object(call, f, &b->object);
}

pawl_status stage_host_rows(const char *call, struct frame *f, struct buffer *from, struct row_copy rows) {
    TRY(use_host_memory(call, f, from));
    CHECK_MEMORY(call, f, vec_append(heap_of(f), &f->memory.host_reads, rows));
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

void copy_to_staging(struct frame *f, const struct row_copy *rows, size_t count) {
    struct device *d = device_of(f);
    const bool stepped_out = f->head.role == FRAME_UPLOAD && step_out(d);
    copier_rows(d->copier, rows, count);
    step_in(d, stepped_out);
}

pawl_status use_in_copy(const char *call, struct frame *f, struct buffer *b, uint32_t access, bool overwrites) {
    if (LIKELY(is_listed(f, &b->object, access))) return PAWL_OK;
    if (b->usage & MAP_USAGES && b->object.published) TRY(note_mappable(call, f, b));
    struct use *use = add_use(f, &b->object, access);
    CHECK_MEMORY(call, f, use);
    use->buffer = b->native;
    use->overwrites = overwrites;
    return PAWL_OK;
}

static ALWAYS_INLINE pawl_status begin_span(const char *call, struct frame *f, struct buffer *to, uint64_t offset,
                                            uint64_t size, struct buffer *from, struct span **span) {
    if (from) TRY(use_in_copy(call, f, from, ACCESS_COPY_READ, false));
    TRY(use_in_copy(call, f, to, ACCESS_COPY_WRITE, size == to->size));
    return add_span(call, f, to, offset, size, from, span);
}

static ALWAYS_INLINE pawl_status stage_span(const char *call, struct frame *f, struct buffer *to, uint64_t offset,
                                            uint64_t size, struct staged *staged) {
    /* Writes that carry on from each other stay packed, so that they can be joined. */
    struct span *span = NULL;
    TRY(stage(call, f, &f->upload, MEMORY_UPLOAD, size, (size | offset) % 16 ? 4 : 16, staged));
    TRY(begin_span(call, f, to, offset, size, NULL, &span));
    span->from = staged->range.buffer;
    span->from_offset = staged->range.offset;
    return PAWL_OK;
}

pawl_status record_write(const char *call, struct frame *f, struct buffer *to, uint64_t offset, const void *data,
                         uint64_t size) {
    if (size == 0) return PAWL_OK;
    struct staged staged;
    TRY(stage_span(call, f, to, offset, size, &staged));
    /* The next writes' staging was last touched by the GPU, and fetching it now hides the wait. */
    for (uint64_t line = 0; line < MIN(size, KIB); line += 64)
        PREFETCH_WRITE((const void *)((uintptr_t)staged.bytes + 2 * KIB + line));
    if (size < COPIER_BYTES) memcpy(staged.bytes, data, (size_t)size);
    else copy_to_staging(f, &(struct row_copy){staged.bytes, data, (size_t)size, 1, 0, 0}, 1);
    return PAWL_OK;
}

pawl_status record_fill(const char *call, struct frame *f, struct buffer *to, uint64_t offset, uint64_t size,
                        uint32_t word) {
    const uint64_t whole_words = size & ~UINT64_C(3);
    if (whole_words) {
        struct span *span = NULL;
        TRY(use_in_copy(call, f, to, ACCESS_COPY_WRITE, size == to->size));
        TRY(add_span(call, f, to, offset, whole_words, NULL, &span));
        span->word = word;
    }
    return record_write(call, f, to, offset + whole_words, &word, size - whole_words);
}

pawl_status record_copy(const char *call, struct frame *f, struct buffer *to, uint64_t to_offset, struct buffer *from,
                        uint64_t from_offset, uint64_t size) {
    if (size == 0) return PAWL_OK;
    if (is_read_at_submit(from)) {
        struct staged staged;
        TRY(stage_span(call, f, to, to_offset, size, &staged));
        return stage_host_rows(
            call, f, from,
            (struct row_copy){staged.bytes, from->host + from_offset, (size_t)size, 1, (size_t)size, (size_t)size});
    }
    struct span *span = NULL;
    TRY(begin_span(call, f, to, to_offset, size, from, &span));
    span->from = from->native;
    span->from_offset = from_offset;
    return PAWL_OK;
}

/* ---- The API ---- */

/* `*size` may be PAWL_WHOLE. `may_be_odd` is for a copy that reaches its source's end. */
static ALWAYS_INLINE pawl_status find_written_range(const char *call, struct frame *f, pawl_buffer buffer,
                                                    uint64_t offset, uint64_t *size, bool may_be_odd,
                                                    struct buffer **b) {
    struct ticket *ticket = NULL;
    TRY(find_destination(call, f, buffer, b, &ticket));
    TRY(check_range(call, f, *b, offset, size));
    CHECK_OFFSET(call, f, *b, offset, 4);
    CHECK(call, f, *size % 4 == 0 || may_be_odd || offset + *size == (*b)->size, BUFFER_ALIGNMENT,
          "%" PRIu64 " bytes are no multiple of 4, and do not reach the end of buffer \"%s\".", *size, label_of(*b));
    if (UNLIKELY((*b)->mirrored)) TRY(note_host_write(call, f, *b, offset, *size));
    return ticket ? note_slot_write(call, f, ticket, offset, *size) : PAWL_OK;
}

pawl_status pawl_write_buffer(pawl_pass pass, pawl_buffer buffer, uint64_t offset, const void *data, size_t size) {
    RECORDING(f, pass, IN_COPY);
    if (size) CHECK_POINTER(__func__, f, data);
    CHECK(__func__, f, size != SIZE_MAX, BUFFER_RANGE, "a write takes the size of its data, and not PAWL_WHOLE.");
    struct buffer *b = NULL;
    uint64_t bytes = size;
    TRY(find_written_range(__func__, f, buffer, offset, &bytes, false, &b));
    return record_write(__func__, f, b, offset, data, bytes);
}

pawl_status pawl_fill_buffer(pawl_pass pass, pawl_buffer buffer, uint64_t offset, uint64_t size, uint32_t word) {
    RECORDING(f, pass, IN_COPY);
    struct buffer *b = NULL;
    TRY(find_written_range(__func__, f, buffer, offset, &size, false, &b));
    return record_fill(__func__, f, b, offset, size, word);
}

pawl_status pawl_copy_buffer(pawl_pass pass, pawl_buffer to, uint64_t to_offset, pawl_buffer from, uint64_t from_offset,
                             uint64_t size) {
    RECORDING(f, pass, IN_COPY);
    struct buffer *source = NULL, *destination = NULL;
    TRY(find_source(__func__, f, from, &source));
    TRY(check_range(__func__, f, source, from_offset, &size));
    CHECK_OFFSET(__func__, f, source, from_offset, 4);
    TRY(find_written_range(__func__, f, to, to_offset, &size, from_offset + size == source->size, &destination));
    CHECK(__func__, f, source != destination || from_offset + size <= to_offset || to_offset + size <= from_offset,
          COPY_OVERLAP, "%" PRIu64 " bytes at offsets %" PRIu64 " and %" PRIu64 " of buffer \"%s\" overlap.", size,
          from_offset, to_offset, label_of(source));
    return record_copy(__func__, f, destination, to_offset, source, from_offset, size);
}
