#include "core/readback/ticket.h"

#include "core/base/lookup.h"

static void drop_slot(struct ticket *t) {
    struct buffer *slot = t->slot;
    t->slot = NULL;
    object_release(slot);
}

void ticket_end(struct ticket *t) {
    if (t->watch) watch_end(t->watch);
    drop_slot(t);
    error_assign(&t->cause, NULL);
    wake_sleepers(t->object.device);
    object_end(&t->object);
}

static void cancel_ticket(struct object *object) { ticket_end((struct ticket *)object); }

pawl_status ticket_create(const char *call, struct frame *f, struct device *d, struct ticket **t) {
    TRY(object_create(call, f, d, TYPE_TICKET, NULL, t));
    object_publish(*t, PAWL_OK);
    return PAWL_OK;
}

pawl_status pawl_ticket_cancel(pawl_ticket ticket) { return cancel_and_wait(__func__, TYPE_TICKET, ticket.id); }

static void fail_ticket(struct ticket *t, pawl_status status) {
    if (t->state == TICKET_FAILED || !has_handle(&t->object)) return;
    t->state = TICKET_FAILED;
    t->failure = status;
    if (t->watch) watch_make_due(t->watch);
    drop_slot(t);
}

void await_result(struct ticket *t) {
    struct device *d = t->object.device;
    if (!t->watch || t->state == TICKET_ENCODED) return;
    if (t->state == TICKET_FAILED || t->serial <= d->completed) watch_make_due(t->watch);
    else watch_move(t->watch, &retirement_of(d, t->serial)->results);
}

static void release_tickets(struct frame *f) {
    VEC_EACH(t, f->memory.tickets) {
        (*t)->frame = NULL;
        object_release(*t);
    }
    f->memory.tickets.count = 0;
}

void tickets_submitted(struct frame *f, uint64_t serial) {
    VEC_EACH(each, f->memory.tickets) {
        struct ticket *t = *each;
        if (t->state != TICKET_ENCODED) continue;
        t->state = TICKET_SUBMITTED;
        t->serial = serial;
        await_result(t);
    }
    release_tickets(f);
}

void tickets_abandon(struct frame *f) {
    VEC_EACH(t, f->memory.tickets) {
        if ((*t)->state != TICKET_ENCODED || !has_handle(&(*t)->object)) continue;
        error_assign(&(*t)->cause, f->head.error);
        fail_ticket(*t, PAWL_ERROR_STATE);
    }
    release_tickets(f);
}

static void lose_ticket(struct object *object) { fail_ticket((struct ticket *)object, PAWL_ERROR_LOST); }

const struct object_class ticket_class = {.size = sizeof(struct ticket), .end = cancel_ticket, .lose = lose_ticket};
_Static_assert(offsetof(struct ticket, slot) == offsetof(struct buffer_lender, slot), "a ticket lends its slot");

size_t pawl_ticket_size(pawl_ticket ticket) {
    LOCKED(size_t, ticket.id, pawl_ticket_size(ticket));
    const struct ticket *t = asked_object(__func__, TYPE_TICKET, ticket.id);
    return t ? (size_t)t->size : 0;
}

pawl_status create_slot(const char *call, struct frame *f, struct device *d, const char *label, uint64_t size,
                        struct buffer **slot) {
    const struct buffer_info info = {.label = label,
                                     .size = MAX(size, 1),
                                     .usage = PAWL_BUFFER_MAP_READ,
                                     .memory = MEMORY_READBACK,
                                     .gpu_first = true};
    struct buffer *made = NULL;
    const pawl_status status = buffer_create(call, f, d, &info, KEEP_LOCK, &made);
    if (status == PAWL_OK) *slot = made;
    else object_release(made);
    return status;
}

const char *const ticket_state_names[] = {"reserved", "encoded", "encoded and submitted", "failed"};

pawl_status ticket_claim(const char *call, struct frame *f, struct ticket *t) {
    if (t->frame == f) return PAWL_OK;
    CHECK(call, f, t->state == TICKET_RESERVED, TICKET_STATE, "the ticket is already %s.",
          ticket_state_names[t->state]);
    CHECK(call, f, !t->frame, TICKET_STATE, "another open frame copies into the ticket's buffer.");
    CHECK_MEMORY(call, f, vec_append(heap_of(f), &f->memory.tickets, t));
    object_hold(&t->object);
    t->frame = f;
    return PAWL_OK;
}

pawl_status note_slot_write(const char *call, struct frame *f, const struct ticket *t, uint64_t offset, uint64_t size) {
    const size_t count = f->memory.slot_writes.count;
    struct slot_write *write = count ? &f->memory.slot_writes.items[count - 1] : NULL;
    if (!write || write->ticket != t || write->end != offset) {
        CHECK_MEMORY(call, f, write = vec_push(heap_of(f), &f->memory.slot_writes));
        *write = (struct slot_write){t, offset, offset};
    }
    write->end += size;
    return PAWL_OK;
}

pawl_status check_slot_size(const char *call, struct frame *f, const struct ticket *t, uint64_t size) {
    CHECK(call, f, size <= t->slot->size, TICKET_TOO_SMALL,
          "the result needs %" PRIu64 " bytes, but a slot of ring \"%s\" has %" PRIu64 ".", size, label_of(t->slot),
          t->slot->size);
    return PAWL_OK;
}

pawl_buffer pawl_ticket_buffer(pawl_ticket ticket) {
    LOCKED(pawl_buffer, ticket.id, pawl_ticket_buffer(ticket));
    const struct ticket *t = asked_object(__func__, TYPE_TICKET, ticket.id);
    if (t && !t->slot)
        (void)FAIL(__func__, NULL, TICKET_STATE, "the ticket is %s, and has no buffer.", ticket_state_names[t->state]);
    return (pawl_buffer){t && t->slot ? retype(ticket.id, TYPE_TICKET_BUFFER) : 0};
}
