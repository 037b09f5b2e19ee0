#include "core/copy/ticket_copy.h"

#include "core/base/lookup.h"
#include "core/copy/buffer_copy.h"
#include "core/copy/texture_copy.h"
#include "core/record/commands.h"
#include "core/record/groups.h"
#include "core/record/pass.h"

#include <string.h>

struct ticket_source {
    enum result_kind kind;
    pawl_buffer buffer;
    uint64_t offset, size;
    const pawl_region *region; /* in place of the buffer */
    /* Set by check_source: */
    struct buffer *found_buffer;
    struct region found_region;
};

static pawl_status check_source(const char *call, struct frame *f, struct ticket_source *r) {
    if (r->kind != RESULT_BYTES) {
        const pawl_features feature = r->kind == RESULT_OCCLUSION ? PAWL_FEATURE_OCCLUSION : PAWL_FEATURE_TIMINGS;
        return check_features(call, f, device_of(f), feature, "the call", call);
    }
    if (r->region) {
        TRY(find_memory_region(call, f, r->region, &r->found_region));
        r->size = packed_size(&r->found_region);
        return PAWL_OK;
    }
    TRY(find_source(call, f, r->buffer, &r->found_buffer));
    return check_range(call, f, r->found_buffer, r->offset, &r->size);
}

static pawl_status encode(const char *call, struct frame *f, struct ticket *t, const struct ticket_source *r) {
    t->kind = r->kind;
    if (r->kind != RESULT_BYTES) return PAWL_OK; /* queries are resolved at submit */
    const struct region *from = &r->found_region;
    TRY(check_slot_size(call, f, t, r->size));
    TRY(open_pass(call, f, PASS_COPY, NULL));
    if (r->region) TRY(record_download(call, f, t->slot, packed_at(0, from), from));
    else TRY(record_copy(call, f, t->slot, 0, r->found_buffer, r->offset, r->size));
    TRY(close_pass(call, f));
    t->size = r->size;
    t->format = r->region ? from->texture->desc.format : PAWL_FORMAT_NONE;
    return PAWL_OK;
}

static pawl_status encode_one_off(const char *call, pawl_frame frame, struct ticket_source *r, struct ticket **t) {
    struct frame *f = NULL;
    TRY(find_idle_frame(call, frame, &f));
    TRY(check_source(call, f, r));
    TRY(ticket_create(call, f, device_of(f), t));
    if (r->kind == RESULT_BYTES) TRY(create_slot(call, f, device_of(f), NULL, r->size, &(*t)->slot));
    TRY(ticket_claim(call, f, *t));
    (*t)->state = TICKET_ENCODED;
    return encode(call, f, *t, r);
}

static pawl_ticket read_once(const char *call, pawl_frame frame, struct ticket_source r) {
    LOCKED(pawl_ticket, frame.id, read_once(call, frame, r));
    struct ticket *t = NULL;
    if (encode_one_off(call, frame, &r, &t) == PAWL_OK) return (pawl_ticket){t->object.id};
    if (t) ticket_end(t);
    return (pawl_ticket){0};
}

pawl_ticket pawl_read_buffer(pawl_frame frame, pawl_buffer buffer, uint64_t offset, uint64_t size) {
    return read_once(__func__, frame, (struct ticket_source){.buffer = buffer, .offset = offset, .size = size});
}

pawl_ticket pawl_read_texture(pawl_frame frame, pawl_region from) {
    return read_once(__func__, frame, (struct ticket_source){.region = &from});
}
pawl_ticket pawl_read_timings(pawl_frame frame) {
    return read_once(__func__, frame, (struct ticket_source){.kind = RESULT_TIMINGS});
}
pawl_ticket pawl_read_group_timings(pawl_frame frame) {
    return read_once(__func__, frame, (struct ticket_source){.kind = RESULT_GROUP_TIMINGS});
}
pawl_ticket pawl_read_occlusion(pawl_frame frame) {
    return read_once(__func__, frame, (struct ticket_source){.kind = RESULT_OCCLUSION});
}

/* The ticket counts as encoded even if the frame is, or now gets, spoiled. It then fails with the frame, so a program
 * that checks only the submit still gets its callback and its slot back. */
static pawl_status enter_frame(const char *call, pawl_ticket ticket, pawl_frame frame, struct ticket **out,
                               struct frame **f) {
    const pawl_status status = find_frame(call, frame, f);
    if (!*f) return failed(status);
    struct ticket *t = *out = pool_find(&device_of(*f)->pools[TYPE_TICKET], ticket.id);
    if (!t) return BAD_HANDLE(call, *f, device_of(*f), TICKET, ticket);
    CHECK(call, *f, t->state == TICKET_RESERVED, TICKET_STATE, "the ticket is already %s.",
          ticket_state_names[t->state]);
    CHECK(call, *f, !t->watch, TICKET_STATE, "the ticket is owed to a waiter.");
    TRY(ticket_claim(call, *f, t));
    t->state = TICKET_ENCODED;
    return status;
}

static pawl_status encode_reserved(const char *call, pawl_ticket ticket, pawl_frame frame, struct ticket_source r) {
    LOCKED(pawl_status, frame.id, encode_reserved(call, ticket, frame, r));
    struct ticket *t = NULL;
    struct frame *f = NULL;
    TRY(enter_frame(call, ticket, frame, &t, &f));
    TRY(find_idle_frame(call, frame, &f));
    TRY(check_source(call, f, &r));
    return encode(call, f, t, &r);
}

pawl_status pawl_ticket_copy_buffer(pawl_ticket ticket, pawl_frame frame, pawl_buffer from, uint64_t offset,
                                    uint64_t size) {
    return encode_reserved(__func__, ticket, frame,
                           (struct ticket_source){.buffer = from, .offset = offset, .size = size});
}

pawl_status pawl_ticket_copy_texture(pawl_ticket ticket, pawl_frame frame, pawl_region from) {
    return encode_reserved(__func__, ticket, frame, (struct ticket_source){.region = &from});
}

pawl_status pawl_ticket_copy_timings(pawl_ticket ticket, pawl_frame frame) {
    return encode_reserved(__func__, ticket, frame, (struct ticket_source){.kind = RESULT_TIMINGS});
}
pawl_status pawl_ticket_copy_group_timings(pawl_ticket ticket, pawl_frame frame) {
    return encode_reserved(__func__, ticket, frame, (struct ticket_source){.kind = RESULT_GROUP_TIMINGS});
}
pawl_status pawl_ticket_copy_occlusion(pawl_ticket ticket, pawl_frame frame) {
    return encode_reserved(__func__, ticket, frame, (struct ticket_source){.kind = RESULT_OCCLUSION});
}

/* How far from its start the frame has written the ticket's slot without a gap. */
static pawl_status written_prefix(const char *call, struct frame *f, const struct ticket *t, uint64_t *end) {
    const struct slot_write *writes = f->memory.slot_writes.items;
    struct keyed *order = room_to_sort(f, f->memory.slot_writes.count);
    CHECK_MEMORY(call, f, order);
    size_t count = 0;
    for (size_t i = 0; i < f->memory.slot_writes.count; i++)
        if (writes[i].ticket == t) order[count++] = (struct keyed){writes[i].begin, i};
    sort_keyed(order, count);
    for (size_t i = 0; i < count && order[i].key <= *end; i++) *end = MAX(*end, writes[order[i].index].end);
    return PAWL_OK;
}

pawl_status pawl_ticket_mark_encoded(pawl_ticket ticket, pawl_frame frame, uint64_t size) {
    LOCKED(pawl_status, frame.id, pawl_ticket_mark_encoded(ticket, frame, size));
    struct ticket *t = NULL;
    struct frame *f = NULL;
    TRY(enter_frame(__func__, ticket, frame, &t, &f));
    if (size == PAWL_WHOLE) size = t->slot->size;
    TRY(check_slot_size(__func__, f, t, size));
    uint64_t written = 0;
    TRY(written_prefix(__func__, f, t, &written));
    CHECK(__func__, f, size <= written, TICKET_UNWRITTEN,
          "the result is to have %" PRIu64 " bytes, but this frame wrote only the first %" PRIu64 ".", size, written);
    t->size = size;
    return PAWL_OK;
}

/* ---- Queries, at submit ---- */

/* In a slot, the GPU's raw 64-bit queries come first; for timings the passes' labels follow,
 * written by the GPU too, so that a ring needs no memory beside its slots. */
static pawl_status number_timestamps(const char *call, struct frame *f) {
    CHECK(call, f, f->pass_count <= PAWL_MAX_QUERIES, LIMIT_PASSED,
          "the frame has %" PRIu32 " passes, and one that is timed may have %d.", f->pass_count, PAWL_MAX_QUERIES);
    int32_t next = 0;
    struct pass *last = NULL;
    VEC_EACH(pass, f->memory.passes) {
        if (pass->counts) pass->pass.timestamp = 2 * next++;
        else if (pass->continues && last) last->end_timestamp = NO_TIMESTAMP;
        else continue;
        last = &pass->pass;
        last->end_timestamp = 2 * next - 1;
    }
    return PAWL_OK;
}

/* The groups' timestamps follow the passes', so a ticket for the passes alone takes the first of them. */
static pawl_status number_groups(const char *call, struct frame *f) {
    CHECK(call, f, f->group_count <= PAWL_MAX_QUERIES - f->pass_count, LIMIT_PASSED,
          "the frame has %" PRIu32 " passes and %" PRIu32 " groups to time, and may have %d together.", f->pass_count,
          f->group_count, PAWL_MAX_QUERIES);
    return insert_group_timestamps(call, f, 2 * f->pass_count);
}

static pawl_status write_label(const char *call, struct frame *f, struct buffer *slot, uint64_t offset,
                               const char *text) {
    char label[LABEL_SIZE] = {0};
    if (text) memcpy(label, text, text_cut(text, LABEL_SIZE - 1));
    return record_write(call, f, slot, offset, label, LABEL_SIZE);
}

static pawl_status write_labels(const char *call, struct frame *f, const struct ticket *t, uint64_t offset) {
    for (size_t i = 0; i < f->memory.passes.count; i++) {
        const struct recorded_pass *pass = &f->memory.passes.items[i];
        if (!pass->counts) continue;
        TRY(write_label(call, f, t->slot, offset, pass->pass.label));
        offset += LABEL_SIZE;
    }
    for (const struct group_border *at = f->last_border; at && t->kind == RESULT_GROUP_TIMINGS; at = at->earlier)
        if (at->name) TRY(write_label(call, f, t->slot, offset + (uint64_t)at->group * LABEL_SIZE, at->name));
    return PAWL_OK;
}

static pawl_status resolve_into(const char *call, struct frame *f, struct ticket *t, uint32_t *query_counts) {
    const bool timings = t->kind != RESULT_OCCLUSION;
    const enum query_kind kind = timings ? QUERY_TIMESTAMP : QUERY_OCCLUSION;
    const uint32_t spans = f->pass_count + (t->kind == RESULT_GROUP_TIMINGS ? f->group_count : 0);
    const uint32_t queries = timings ? 2 * spans : f->occlusion_count;
    if (timings && !query_counts[kind]) TRY(number_timestamps(call, f));
    if (timings && queries > MAX(query_counts[kind], 2 * f->pass_count)) TRY(number_groups(call, f));
    query_counts[kind] = MAX(query_counts[kind], queries);
    const uint64_t raw_size = queries * sizeof(uint64_t);
    const uint64_t room = timings ? spans * sizeof(pawl_timing) : raw_size;
    if (!t->slot) TRY(create_slot(call, f, device_of(f), NULL, room, &t->slot));
    TRY(check_slot_size(call, f, t, room));
    t->size = timings ? room : f->occlusion_count * sizeof(uint32_t);
    if (raw_size == 0) return PAWL_OK;

    TRY(open_pass(call, f, PASS_COPY, NULL));
    TRY(use_in_copy(call, f, t->slot, ACCESS_COPY_WRITE, false));
    TRY(emit(call, f,
             (struct cmd){.kind = CMD_RESOLVE_QUERIES, .index = kind, .range = {t->slot->native, 0, raw_size}}));
    if (timings) TRY(write_labels(call, f, t, raw_size));
    return close_pass(call, f);
}

pawl_status resolve_queries(const char *call, struct frame *f, uint32_t *query_counts) {
    query_counts[QUERY_OCCLUSION] = f->occlusion_count;
    VEC_EACH(t, f->memory.tickets) {
        if (has_handle(&(*t)->object) && (*t)->kind != RESULT_BYTES) TRY(resolve_into(call, f, *t, query_counts));
    }
    return PAWL_OK;
}
