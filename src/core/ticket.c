/* A ticket's states, and reading its result. */
#include "core/readback.h"

static void drop_slot(struct ticket *t) {
    struct buffer *slot = t->slot;
    t->slot = NULL;
    object_release(slot);
}

void ticket_end(struct ticket *t) {
    if (t->watch) watch_end(t->watch);
    drop_slot(t);
    object_end(&t->object);
}

static void cancel_ticket(struct object *object) { ticket_end((struct ticket *)object); }

const struct object_class ticket_class = {.size = sizeof(struct ticket), .end = cancel_ticket};

pawl_status ticket_create(const char *call, struct frame *f, struct device *d, struct ticket **t) {
    TRY(object_create(call, f, d, TYPE_TICKET, NULL, t));
    object_publish(*t, PAWL_OK);
    return PAWL_OK;
}

pawl_status pawl_ticket_cancel(pawl_ticket ticket) { return object_destroy(__func__, TYPE_TICKET, ticket.id); }

struct ticket *find_buffers_ticket(pawl_buffer buffer) {
    struct ticket *t =
        id_type(buffer.id) == TYPE_TICKET_BUFFER ? find_object(TYPE_TICKET, retype(buffer.id, TYPE_TICKET)) : NULL;
    return t && t->slot ? t : NULL;
}

/* ---- Changes of state ---- */

static void fail_ticket(struct ticket *t, pawl_status status) {
    if (t->state == TICKET_FAILED || !has_handle(&t->object)) return;
    t->state = TICKET_FAILED;
    t->failure = status;
    if (t->watch) watch_make_due(t->watch);
    drop_slot(t);
}

/* Its watch runs once the result is there. */
static void await_result(struct ticket *t) {
    struct device *d = t->object.device;
    if (!t->watch || t->state == TICKET_ENCODED) return;
    if (t->state == TICKET_FAILED || t->serial <= d->completed) watch_make_due(t->watch);
    else watch_move(t->watch, &flight_of(d, t->serial)->results);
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
        if ((*t)->state == TICKET_ENCODED) fail_ticket(*t, PAWL_ERROR_STATE);
    }
    release_tickets(f);
}

void readback_fail_all(struct device *d) {
    /* Waiters first, or the slots that the tickets free would be offered to them. */
    for (uint32_t i = 0; i < d->pools[TYPE_RING].count; i++) {
        struct object *ring = pool_at(&d->pools[TYPE_RING], i);
        if (has_handle(ring)) ring_fail_waiters((struct ring *)ring, PAWL_ERROR_LOST);
    }
    /* Results that were on their way keep the order of their submits. */
    for (uint64_t serial = d->completed + 1; serial <= d->submitted; serial++)
        watches_make_due(&flight_of(d, serial)->results);
    for (uint32_t i = 0; i < d->pools[TYPE_TICKET].count; i++)
        fail_ticket((struct ticket *)pool_at(&d->pools[TYPE_TICKET], i), PAWL_ERROR_LOST);
}

/* ---- Results ---- */

static const void *slot_bytes(const struct ticket *t) {
    const struct device *d = t->object.device;
    static const uint64_t nothing;
    return t->size ? d->backend->buffer_bytes(d->native, t->slot->native) : &nothing;
}

static bool is_bgra(pawl_format format) {
    return format == PAWL_FORMAT_BGRA8_UNORM || format == PAWL_FORMAT_BGRA8_SRGB;
}
static bool is_rgba(pawl_format format) {
    return format == PAWL_FORMAT_RGBA8_UNORM || format == PAWL_FORMAT_RGBA8_SRGB;
}

static void swap_red_and_blue(char *restrict to, const char *restrict from, size_t size) {
    for (size_t i = 0; i < size; i += 4) {
        uint32_t texel;
        memcpy(&texel, from + i, 4);
        texel = (texel & 0xff00ff00u) | (texel >> 16 & 0xffu) | (texel & 0xffu) << 16;
        memcpy(to + i, &texel, 4);
    }
}

static pawl_status find_encoded_ticket(const char *call, pawl_ticket ticket, struct ticket **out) {
    const struct ticket *t = *out = find_object(TYPE_TICKET, ticket.id);
    if (!t) return BAD_HANDLE(call, NULL, NULL, TICKET, ticket);
    CHECK(call, NULL, t->state != TICKET_RESERVED, TICKET_STATE,
          "the ticket is reserved, and nothing has been encoded into it.");
    CHECK(call, NULL, !t->watch && !t->delivering, TICKET_STATE, "the ticket's result goes to a callback.");
    return PAWL_OK;
}

/* Ends the ticket. */
static pawl_status report_failed_ticket(const char *call, struct ticket *t) {
    const struct device *d = t->object.device;
    const bool lost = t->failure == PAWL_ERROR_LOST;
    ticket_end(t);
    return lost ? explain_loss(call, NULL, d)
                : FAIL(call, NULL, TICKET_FAILED, "the ticket's frame was discarded or spoiled.");
}

static pawl_status read_ticket(const char *call, pawl_ticket ticket, void *out, size_t capacity, uint64_t timeout,
                               bool as_bgra) {
    struct ticket *t = NULL;
    TRY(find_encoded_ticket(call, ticket, &t));
    struct device *d = t->object.device;
    if (t->state == TICKET_FAILED) return report_failed_ticket(call, t);
    CHECK(call, NULL, !as_bgra || is_bgra(t->format) || is_rgba(t->format), TICKET_NOT_BGRA,
          "the ticket holds %s, and not RGBA8 or BGRA8 texels.", t->format ? formats[t->format].name : "no texture");
    if (t->state == TICKET_ENCODED) {
        CHECK(call, NULL, timeout != PAWL_FOREVER, WAIT_ENDLESS, "the ticket's frame has not been submitted.");
        return PAWL_PENDING;
    }
    CHECK(call, NULL, capacity >= t->size, TICKET_CAPACITY,
          "the result has %" PRIu64 " bytes, but the capacity is %zu.", t->size, capacity);
    if (t->size) CHECK_POINTER(call, NULL, out);
    const pawl_status status = timeline_wait(d, t->serial, timeout);
    if (status != PAWL_OK) return status == PAWL_PENDING ? status : report_failed_ticket(call, t);

    if (t->size && t->kind != RESULT_BYTES) convert_queries(t, slot_bytes(t), out);
    else if (t->size && as_bgra && is_rgba(t->format)) swap_red_and_blue(out, slot_bytes(t), (size_t)t->size);
    else if (t->size) copy_bytes(d, out, slot_bytes(t), (size_t)t->size);
    ticket_end(t);
    return PAWL_OK;
}

pawl_status pawl_ticket_read(pawl_ticket ticket, void *out, size_t capacity, uint64_t timeout) {
    return read_ticket(__func__, ticket, out, capacity, timeout, false);
}

pawl_status pawl_ticket_read_bgra(pawl_ticket ticket, void *out, size_t capacity, uint64_t timeout) {
    return read_ticket(__func__, ticket, out, capacity, timeout, true);
}

size_t pawl_ticket_size(pawl_ticket ticket) {
    const struct ticket *t = find_object(TYPE_TICKET, ticket.id);
    if (!t) (void)BAD_HANDLE(__func__, NULL, NULL, TICKET, ticket);
    return t ? (size_t)t->size : 0;
}

pawl_status pawl_ticket_then(pawl_ticket ticket, pawl_result_fn *call, void *user) {
    struct ticket *t = NULL;
    TRY(find_encoded_ticket(__func__, ticket, &t));
    CHECK_POINTER(__func__, NULL, call);
    TRY(watch_create(__func__, t->object.device, WATCH_RESULT, user, &t->watch));
    t->watch->on_result = call;
    t->watch->ticket = t;
    await_result(t);
    return PAWL_OK;
}

void deliver_result(const struct watch *due) {
    struct ticket *t = due->ticket;
    struct device *d = t->object.device;
    pawl_status status = t->state == TICKET_FAILED ? t->failure : PAWL_OK;
    const void *bytes = status == PAWL_OK && t->size ? slot_bytes(t) : NULL;
    if (bytes && t->kind != RESULT_BYTES) {
        if (vec_reserve(&d->heap, &d->result, (size_t)(t->size + 7) / 8)) convert_queries(t, bytes, d->result.items);
        else status = PAWL_ERROR_MEMORY;
        bytes = status == PAWL_OK ? d->result.items : NULL;
    }
    /* The callback may cancel the ticket or lose the device, and still has the bytes. */
    struct buffer *slot = t->slot;
    if (slot) object_hold(&slot->object);
    object_hold(&t->object);
    t->delivering = true;
    due->on_result(status, bytes, bytes ? (size_t)t->size : 0, due->user);
    if (has_handle(&t->object)) ticket_end(t);
    object_release(t);
    object_release(slot);
}
