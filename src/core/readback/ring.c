/* A fixed number of slots for tickets, and the waiters for them. */
#include "core/base/lookup.h"
#include "core/readback/ticket.h"
#include "core/timeline/timeline.h"
#include "util/clock.h"

enum { DEFAULT_SLOTS = 3 };
enum { SHARED_WAIT_NS = 1000 * 1000 }; /* for the GPU at a time, since another thread may free a slot sooner */

struct ring {
    struct object object; /* held by each of its slots */
    struct buffer *free;
    uint32_t free_count, slot_count;
    struct link waiters;
};

static struct ticket *ticket_of(const struct watch *waiter) { return (struct ticket *)waiter->subject; }

static void put_slot(struct ring *ring, struct buffer *slot) {
    slot->next_free = ring->free;
    ring->free = slot;
    ring->free_count++;
}

static struct buffer *take_slot(struct ring *ring) {
    struct buffer *slot = ring->free;
    ring->free = slot->next_free;
    ring->free_count--;
    return slot;
}

/* ---- Waiters ---- */

/* A waiter has had its ticket since it queued, so that serving it cannot fail. */
static void serve_waiters(struct ring *ring) {
    for (struct watch *waiter; ring->free && (waiter = first_watch(&ring->waiters));) {
        ticket_of(waiter)->slot = take_slot(ring);
        watch_make_due(waiter);
    }
}

static bool take_back_slot(struct buffer *slot) {
    if (!has_handle(&slot->ring->object)) return false;
    slot->object.holds = 1;
    put_slot(slot->ring, slot);
    serve_waiters(slot->ring);
    wake_sleepers(slot->object.device);
    return true;
}

static void fail_waiter(struct watch *waiter, pawl_status status) {
    struct ticket *t = ticket_of(waiter);
    watch_detach(waiter);
    waiter->status = status;
    watch_make_due(waiter);
    ticket_end(t);
}

static void deliver_slot(const struct watch *due) {
    static const char call[] = "pawl_ring_enqueue";
    struct device *d = due->object.device;
    if (due->status == PAWL_ERROR_LOST) error_recall(error_create(call, RULE_DEVICE_LOST, loss_text(d).text));
    else if (due->status != PAWL_OK) error_recall(error_create(call, RULE_HANDLE_ENDED, "the ring has ended."));
    const pawl_ticket ticket = {due->subject ? due->subject->id : 0};
    struct callback callback;
    watch_call_begin(due, &callback);
    due->on_slot(due->status, ticket, due->user);
    callback_end(d, &callback);
}

static void ring_fail_waiters(struct ring *ring, pawl_status status) {
    for (struct watch *waiter; (waiter = first_watch(&ring->waiters));) fail_waiter(waiter, status);
    /* Those that were owed a slot, and have not heard yet. */
    struct link *due = &ring->object.device->due;
    for (struct link *link = due->next; link != due; link = link->next) {
        struct watch *waiter = watch_of(link);
        if (waiter->deliver == deliver_slot && waiter->subject && ticket_of(waiter)->slot->ring == ring)
            fail_waiter(waiter, status);
    }
}

/* ---- Making and destroying ---- */

static void end_ring(struct object *object) {
    struct ring *ring = (struct ring *)object;
    ring_fail_waiters(ring, PAWL_ERROR_STATE);
    wake_sleepers(object->device);
    object->device->ring_slots -= ring->slot_count;
    object_hold(object);
    object_end(object);
    while (ring->free) object_release(take_slot(ring));
    object_release(ring);
}

static void lose_ring(struct object *object) { ring_fail_waiters((struct ring *)object, PAWL_ERROR_LOST); }

const struct object_class ring_class = {.size = sizeof(struct ring), .end = end_ring, .lose = lose_ring};

static pawl_status add_slots(const char *call, struct ring *ring, uint64_t size, uint32_t count) {
    struct device *d = ring->object.device;
    /* Every slot of every ring may have a ticket and a callback at once. */
    const uint32_t most = d->ring_slots + count;
    CHECK_MEMORY(call, NULL, pool_reserve(d, TYPE_TICKET, most) && pool_reserve(d, TYPE_WATCH, most));
    for (; ring->slot_count < count; ring->slot_count++, d->ring_slots++) {
        struct buffer *slot = NULL;
        TRY(create_slot(call, NULL, d, ring->object.label, size, &slot));
        slot->ring = ring;
        slot->recycle = take_back_slot;
        object_hold(&ring->object);
        put_slot(ring, slot);
    }
    return PAWL_OK;
}

static pawl_status create_ring(const char *call, pawl_device device, const pawl_ring_desc *desc, pawl_ring *handle) {
    struct device *d = NULL;
    TRY(find_working_device(call, device, &d));
    CHECK_DESC(call, NULL, desc);
    CHECK(call, NULL, desc->size, BUFFER_EMPTY, "the slots of ring \"%s\" have a size of 0.",
          label_or_none(desc->label));
    CHECK(call, NULL, desc->slots <= PAWL_MAX_RING_SLOTS, LIMIT_PASSED,
          "ring \"%s\" asks for %" PRIu32 " slots, and may have %d.", label_or_none(desc->label), desc->slots,
          PAWL_MAX_RING_SLOTS);
    struct ring *ring = NULL;
    TRY(object_create(call, NULL, d, TYPE_RING, desc->label, &ring));
    link_init(&ring->waiters);
    const uint64_t id = object_publish(ring, PAWL_OK);
    const pawl_status status = add_slots(call, ring, desc->size, desc->slots ? desc->slots : DEFAULT_SLOTS);
    if (status == PAWL_OK) handle->id = id;
    else end_ring(&ring->object);
    return status;
}

pawl_ring pawl_ring_create(pawl_device device, const pawl_ring_desc *desc) {
    LOCKED(pawl_ring, device.id, pawl_ring_create(device, desc));
    pawl_ring ring = {0};
    (void)create_ring(__func__, device, desc, &ring);
    return ring;
}

pawl_status pawl_ring_destroy(pawl_ring ring) { return object_destroy(__func__, TYPE_RING, ring.id); }

/* ---- Taking slots ---- */

uint32_t pawl_ring_available(pawl_ring ring) {
    LOCKED(uint32_t, ring.id, pawl_ring_available(ring));
    struct ring *r = asked_object(__func__, TYPE_RING, ring.id);
    if (r && r->free_count < r->slot_count) timeline_poll(r->object.device);
    return r ? r->free_count : 0;
}

static pawl_status find_working_ring(const char *call, pawl_ring ring, struct ring **r) {
    if (!(*r = find_object(TYPE_RING, ring.id))) return BAD_HANDLE(call, NULL, NULL, RING, ring);
    CHECK_ALIVE(call, NULL, (*r)->object.device);
    return PAWL_OK;
}

/* Callbacks and other threads may destroy the ring or lose the device, so it is found anew after each round. */
static pawl_status wait_for_slot(const char *call, pawl_ring ring, uint64_t timeout, struct ring **r) {
    struct device *d = (*r)->object.device;
    const uint64_t deadline = deadline_after(timeout);
    timeline_poll(d);
    for (bool first = true;; first = false) {
        if (timeout != PAWL_NOW && !(*r)->free) run_callbacks(d);
        TRY(find_working_ring(call, ring, r));
        if ((*r)->free) return PAWL_OK;
        const uint64_t left = time_left(deadline);
        if (timeout == PAWL_NOW || (!first && !left)) return PAWL_PENDING;
        if (first_watch(&d->due) && !d->runs_due) continue;
        if (d->completed < d->submitted) {
            (void)timeline_wait(d, d->completed + 1, d->shared ? MIN(left, SHARED_WAIT_NS) : left);
        } else if (!await_other_threads(d, deadline)) {
            CHECK(call, NULL, timeout != PAWL_FOREVER, WAIT_ENDLESS,
                  "all %" PRIu32
                  " slots of ring \"%s\" are with tickets that have yet to be submitted, read or cancelled.",
                  (*r)->slot_count, label_of(*r));
            return PAWL_PENDING;
        }
        TRY(find_working_ring(call, ring, r));
    }
}

pawl_status pawl_ring_acquire(pawl_ring ring, uint64_t timeout, pawl_ticket *ticket) {
    LOCKED(pawl_status, ring.id, pawl_ring_acquire(ring, timeout, ticket));
    if (ticket) *ticket = (pawl_ticket){0};
    struct ring *r = NULL;
    TRY(find_working_ring(__func__, ring, &r));
    CHECK_POINTER(__func__, NULL, ticket);
    if (timeout != PAWL_NOW) TRY(check_not_in_callback(__func__, r->object.device));
    if (!r->free) TRY(wait_for_slot(__func__, ring, timeout, &r));
    struct ticket *t = NULL;
    TRY(ticket_create(__func__, NULL, r->object.device, &t));
    t->slot = take_slot(r);
    ticket->id = t->object.id;
    return PAWL_OK;
}

static pawl_status enqueue(const char *name, pawl_ring ring, pawl_ticket_fn *call, void *user, pawl_watch *handle) {
    struct ring *r = NULL;
    TRY(find_working_ring(name, ring, &r));
    CHECK_POINTER(name, NULL, call);
    struct ticket *t = NULL;
    TRY(ticket_create(name, NULL, r->object.device, &t));
    const pawl_status status = watch_create(name, r->object.device, deliver_slot, user, &t->watch);
    if (status != PAWL_OK) {
        ticket_end(t);
        return status;
    }
    t->watch->on_slot = call;
    watch_attach(&t->watch, &t->object);
    handle->id = t->watch->object.id;
    watch_move(t->watch, &r->waiters);
    serve_waiters(r);
    return PAWL_OK;
}

pawl_watch pawl_ring_enqueue(pawl_ring ring, pawl_ticket_fn *call, void *user) {
    LOCKED(pawl_watch, ring.id, pawl_ring_enqueue(ring, call, user));
    pawl_watch watch = {0};
    (void)enqueue(__func__, ring, call, user, &watch);
    return watch;
}
