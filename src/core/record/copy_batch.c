#include "core/record/copy_batch.h"

#include "core/record/commands.h"
#include "core/record/conflicts.h"

#include <string.h>

enum {
    MAX_SPANS = 1 << 14,  /* so that sorting them stays within the cache */
    MAX_PLACEMENTS = 512, /* since each new one is compared with the others */
};

/* ---- Spans ---- */

/* A heap of indices into the pending spans, with the latest on top. */
struct latest {
    struct keyed *items;
    size_t count;
};

static void latest_push(struct latest *heap, size_t index) {
    size_t at = heap->count++;
    for (; at && heap->items[(at - 1) / 2].index < index; at = (at - 1) / 2)
        heap->items[at].index = heap->items[(at - 1) / 2].index;
    heap->items[at].index = index;
}

static void latest_pop(struct latest *heap) {
    const size_t moved = heap->items[--heap->count].index;
    size_t at = 0;
    for (size_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        if (child + 1 < heap->count && heap->items[child + 1].index > heap->items[child].index) child++;
        if (heap->items[child].index < moved) break;
        heap->items[at].index = heap->items[child].index;
    }
    heap->items[at].index = moved;
}

static uint64_t end_key(const struct pending_span *pending) { return pending->key + pending->span.size; }

/* Adds the part of a span between two keys, joining it to the last one where it carries straight on. */
static size_t add_part(struct span *out, size_t count, const struct pending_span *pending, uint64_t begin,
                       uint64_t end) {
    const struct span *whole = &pending->span;
    const uint64_t skipped = begin - pending->key;
    struct span *last = count ? &out[count - 1] : NULL;
    if (last && last->to_offset + last->size == whole->to_offset + skipped && last->to == whole->to &&
        last->from == whole->from &&
        (whole->from ? last->from_offset + last->size == whole->from_offset + skipped : last->word == whole->word)) {
        last->size += end - begin;
        return count;
    }
    prefetch_ahead(&out[count]);
    out[count] = *whole;
    out[count].to_offset = whole->to_offset + skipped;
    out[count].size = end - begin;
    if (whole->from) out[count].from_offset = whole->from_offset + skipped;
    return count + 1;
}

/* Sweeps along the destinations. Each byte comes from the latest span that covers it. */
static size_t flatten_spans(const struct pending_span *spans, struct keyed *order, size_t count, struct span *out) {
    struct latest covering = {order + count, 0};
    size_t made = 0;
    uint64_t at = 0;
    for (size_t next = 0; next < count || covering.count;) {
        if (!covering.count) at = order[next].key;
        while (next < count && order[next].key == at) latest_push(&covering, order[next++].index);
        const struct pending_span *latest = &spans[covering.items[0].index];
        const uint64_t end = next < count ? MIN(end_key(latest), order[next].key) : end_key(latest);
        made = add_part(out, made, latest, at, end);
        at = end;
        while (covering.count && end_key(&spans[covering.items[0].index]) <= at) latest_pop(&covering);
    }
    return made;
}

pawl_status close_spans(const char *call, struct frame *f) {
    const struct pending_span *spans = f->memory.spans.items;
    const size_t count = f->memory.spans.count;
    struct keyed *order = room_to_sort(f, count);
    /* Each span but the first can cut one other in two. */
    struct span *out = arena_alloc(heap_of(f), &f->memory.arena, (2 * count - 1) * sizeof *out);
    CHECK_MEMORY(call, f, order && out);
    for (size_t i = 0; i < count; i++) order[i] = (struct keyed){spans[i].key, i};
    sort_keyed(order, count);
    TRY(emit(call, f, (struct cmd){.kind = CMD_COPY_SPANS, .spans = {out, flatten_spans(spans, order, count, out)}}));
    f->memory.spans.count = 0;
    return PAWL_OK;
}

enum { BATCH_BITS = 8 * sizeof((struct frame *)NULL)->batch_reads };

/* Buffers that share a bit can only end a batch early. */
static bool is_marked(const uint64_t *marks, const struct buffer *b) {
    return marks[b->object.number % BATCH_BITS / 64] >> b->object.number % 64 & 1;
}
static void mark(uint64_t *marks, const struct buffer *b) {
    marks[b->object.number % BATCH_BITS / 64] |= bit(b->object.number % 64);
}

pawl_status add_span(const char *call, struct frame *f, struct buffer *to, uint64_t offset, uint64_t size,
                     struct buffer *from, struct span **span) {
    const bool depends = is_marked(f->batch_reads, to) || (from && is_marked(f->batch_writes, from));
    /* Cutting around an odd end in mid-buffer would leave a span with an odd start. */
    const bool alone = to == from || (size % 4 && offset + size < to->size);
    if (UNLIKELY(depends || alone || f->batch_sealed || f->memory.spans.count % MAX_SPANS == 0)) {
        TRY(close_batch(call, f));
        memset(f->batch_reads, 0, sizeof f->batch_reads);
        memset(f->batch_writes, 0, sizeof f->batch_writes);
        f->batch_sealed = alone;
    }
    struct pending_span *pending = vec_push(heap_of(f), &f->memory.spans);
    CHECK_MEMORY(call, f, pending);
    prefetch_ahead(pending);
    *pending =
        (struct pending_span){{.to = to->native, .to_offset = offset, .size = size}, position_key(&to->object, offset)};
    *span = &pending->span;
    mark(f->batch_writes, to);
    if (from) mark(f->batch_reads, from);
    return PAWL_OK;
}

/* ---- Placements ---- */

static bool sides_overlap(uint32_t a, uint32_t a_size, uint32_t b, uint32_t b_size) {
    return (a < b + b_size) & (b < a + a_size);
}

bool boxes_overlap(const struct box *a, const struct box *b) {
    const bool across = sides_overlap(a->x, a->width, b->x, b->width),
               down = sides_overlap(a->y, a->height, b->y, b->height);
    return (across & down) && a->level == b->level && sides_overlap(a->z, a->depth, b->z, b->depth);
}

pawl_status close_placements(const char *call, struct frame *f) {
    struct transfer transfer = f->transfer;
    transfer.count = (uint32_t)f->memory.placements.count;
    transfer.placements = keep_in_frame(f, f->memory.placements.items, transfer.count * sizeof *transfer.placements);
    const struct transfer *kept = keep_in_frame(f, &transfer, sizeof transfer);
    CHECK_MEMORY(call, f, transfer.placements && kept);
    TRY(emit(call, f, (struct cmd){.kind = CMD_COPY_TO_TEXTURE, .transfer = kept}));
    f->memory.placements.count = 0;
    return PAWL_OK;
}

static bool can_join(const struct frame *f, const struct transfer *transfer, const struct box *box) {
    const size_t count = f->memory.placements.count;
    if (count == 0 || count == MAX_PLACEMENTS || transfer->texture != f->transfer.texture ||
        transfer->buffer != f->transfer.buffer || transfer->aspect != f->transfer.aspect)
        return false;
    for (size_t i = 0; i < count; i++)
        if (boxes_overlap(&f->memory.placements.items[i].box, box)) return false;
    return true;
}

pawl_status add_placement(const char *call, struct frame *f, const struct transfer *transfer,
                          const struct placement *placement) {
    if (!can_join(f, transfer, &placement->box)) TRY(close_batch(call, f));
    CHECK_MEMORY(call, f, vec_append(heap_of(f), &f->memory.placements, *placement));
    f->transfer = *transfer;
    return PAWL_OK;
}
