/* Rings and their waiters. When a slot returns depends on the GPU's pace, so the model knows bounds. */
#include "stress/model.h"

/* Slots that neither a ticket nor a waiter has a claim on. Below 0, waiters are queueing. */
struct spare {
    int least, most, waiters;
};

static struct spare spare_slots(const struct ring *ring) {
    int held = 0, returning = 0, waiters = 0;
    EVER(ticket, ticket, t) {
        if (t->ring != ring) continue;
        if (t->is.live && t->state != FAILED) held++;
        else returning += t->frame || t->delivering || t->serial > world.finished;
    }
    LIVE(watch, watch, w) waiters += w->ring == ring && !w->failure;
    const int most = (int)ring->slots - held - waiters;
    return (struct spare){most - returning, most, waiters};
}

void check_rings(void) {
    LIVE(ring, ring, ring) {
        const struct spare spare = spare_slots(ring);
        const int available = (int)pawl_ring_available(HANDLE(ring, ring));
        REQUIRE(available >= spare.least && available <= MAX(spare.most, 0));
    }
}

bool has_due_waiter(void) {
    LIVE(ring, ring, ring) {
        const struct spare spare = spare_slots(ring);
        if (spare.waiters && spare.least + spare.waiters > 0) return true;
    }
    return false;
}

static struct ring *some_ring(void) {
    SIDE_CHOICES;
    struct ring *ring = PICK(ring, ring, it, true);
    if (ring && !one_in(24)) return ring;
    const uint32_t slots = below(5), size = ONE_OF(13, 64, 500, 4096);
    const pawl_ring_desc desc = {.size = twist_size(size, "device.limit"), .slots = twist_count(slots, "limit.passed")};
    expect_loss();
    if (!CALL(NULL, pawl_ring_create, world.device, twist_pointer(&desc))) return NULL;
    ring = born(KIND_ring, sizeof *ring, outcome.value);
    ring->slots = slots ? slots : 3;
    ring->size = size;
    note("%s: %u slots of %u bytes", ring->is.name, ring->slots, size);
    return ring;
}

void destroy_ring(struct ring *ring) {
    if (!CALL(NULL, pawl_ring_destroy, HANDLE(ring, ring))) return;
    LIVE(watch, watch, w) w->failure = w->ring == ring && !w->failure ? PAWL_ERROR_STATE : w->failure;
    ended(ring);
}

void op_destroy_ring(void) {
    struct ring *ring = PICK(ring, ring, it, true);
    if (ring) destroy_ring(ring);
}

/* ---- Taking slots ---- */

static void reserve(struct ring *ring, pawl_ticket ticket) {
    struct ticket *t = born(KIND_ticket, sizeof *t, ticket.id);
    t->ring = ring;
    const struct spare spare = spare_slots(ring);
    REQUIRE(ticket.id && spare.most + spare.waiters >= 0);
}

void op_acquire_slot(void) {
    struct ring *ring = some_ring();
    if (!ring) return;
    const bool is_sure = spare_slots(ring).least > 0;
    const uint64_t timeout = one_in(2)                                                          ? PAWL_NOW
                             : one_in(2) || ((settings.valid_only || world.shared) && !is_sure) ? 100000
                                                                                                : PAWL_FOREVER;
    if (!allowed(timeout == PAWL_NOW || !world.callbacks, "callback.reentry")) return;
    if (!is_sure) tolerate(timeout == PAWL_FOREVER ? "wait.endless" : NULL);
    /* The callbacks that it runs may end the ring or lose the device. */
    if (!is_sure && timeout) tolerate("handle.ended"), tolerate("device.lost");
    expect_loss();
    pawl_ticket ticket = {0};
    if (CALL(NULL, pawl_ring_acquire, HANDLE(ring, ring), timeout, twist_pointer(&ticket))) {
        REQUIRE(ring->is.live && spare_slots(ring).most > 0);
        reserve(ring, ticket);
    } else {
        REQUIRE(!ticket.id && (outcome.status != PAWL_ERROR_LOST || world.lost));
    }
}

static void take_slot(pawl_status status, pawl_ticket ticket, void *user) {
    struct watch *w = user;
    REQUIRE(w->is.live && status == w->failure && (status == PAWL_OK || !ticket.id));
    for (const struct watch *older = (void *)w->is.next; older && !status; older = (void *)older->is.next)
        REQUIRE(!older->is.live || older->ring != w->ring);
    ended(w);
    SIDE_CHOICES;
    if (status == PAWL_OK) reserve(w->ring, ticket);
    run_callback(w->is.name, w->is.lot);
}

void op_enqueue_waiter(void) {
    struct ring *ring = some_ring();
    if (!ring || settings.threads) return;
    struct watch *w = born(KIND_watch, sizeof *w, 0);
    w->ring = ring;
    expect_loss();
    if (CALL(NULL, pawl_ring_enqueue, HANDLE(ring, ring), take_slot, (void *)w)) w->is.id = outcome.value;
    else ended(w);
}

/* ---- Encoding ---- */

static struct ticket *some_reserved(const struct frame *f) {
    return f ? PICK(ticket, ticket, it, it->state == RESERVED && (!it->frame || it->frame == f)) : NULL;
}

void op_encode_slot(void) {
    struct frame *f = some_frame();
    struct ticket *t = some_reserved(f), *used = PICK(ticket, ticket, it, it->state != RESERVED);
    if (t) request_something(f, t);
    if (f && used && dare(4)) {
        expect("ticket.state");
        CALL(f, pawl_ticket_mark_encoded, HANDLE(ticket, used), HANDLE(frame, f), UINT64_C(0));
    }
}

/* Writes the slot's buffer like any other, and mostly goes on to mark the ticket. */
void op_fill_slot(void) {
    struct frame *f = some_pass(COPY_PASS);
    struct ticket *t = some_reserved(f);
    if (!t || !CALL(NULL, pawl_ticket_buffer, HANDLE(ticket, t))) return;
    const pawl_buffer slot = {outcome.value};
    const struct range from = random_range(4 * between(1, t->ring->size / 4), false), to = zeroed_range(from.size);
    t->frame = f;
    if (!CALL(f, pawl_write_buffer, PASS(f), slot, UINT64_C(0), lend(bytes_at(from), from.size), from.size)) return;
    record(f, (struct effect){.apply = apply_copy, .to = to, .from = from});
    if (one_in(6)) return;
    const uint64_t size = between(0, from.size);
    const bool marked =
        CALL(f, pawl_ticket_mark_encoded, HANDLE(ticket, t), HANDLE(frame, f), twist_size(size, "ticket.too-small"));
    enter_ticket(t, f);
    if (marked) t->result = (struct range){to.buffer, 0, size};
}
