#include "core/base/recorders.h"

#include "core/base/lock.h"
#include "util/thread.h"

void note_unheld_uses(struct frame *f) {
    if (!head_of(f)->has_unheld) link_append(&device_of(f)->unheld, &head_of(f)->unheld_link);
    head_of(f)->has_unheld = true;
}

void forget_unheld_uses(struct frame *f) {
    if (head_of(f)->has_unheld) link_remove(&head_of(f)->unheld_link);
    head_of(f)->has_unheld = false;
}

static void take_holds(struct frame_head *head) {
    head->object.device->pools[TYPE_FRAME].class->hold_uses(&head->object);
}

/* Has every frame hold its uses, but for those that other threads have pinned, whose number it returns. */
static uint32_t hold_all_uses(struct device *d, bool starts_limbo) {
    uint32_t skipped = 0;
    for (struct link *link = d->unheld.next, *next; link != &d->unheld; link = next) {
        struct frame_head *head = CONTAINER_OF(link, struct frame_head, unheld_link);
        next = link->next;
        if (head->is_pinned && (struct frame *)head != this_thread.pinned) {
            head->blocks_limbo |= starts_limbo;
            skipped++;
            continue;
        }
        take_holds(head);
        if (!head->is_pinned) forget_unheld_uses((struct frame *)head);
    }
    return skipped;
}

/* Objects leave limbo in rounds, so that threads which take turns at recording cannot keep one there for ever. */
static void advance_limbo(struct device *d) {
    struct limbo *limbo = &d->limbo;
    while (!limbo->blockers && (limbo->leaving || limbo->waiting)) {
        struct object *object = limbo->leaving;
        if (!object) {
            limbo->leaving = limbo->waiting;
            limbo->waiting = NULL;
            limbo->blockers = hold_all_uses(d, true);
            continue;
        }
        limbo->leaving = object->next;
        if (--object->holds == 0) object_await_gpu(object);
    }
}

bool is_still_used(struct object *object) {
    struct device *d = object->device;
    const uint32_t skipped = hold_all_uses(d, false);
    /* With no handle to find it by, only a thread that has the lock can have listed it, and that took a hold. */
    if (object->holds || !skipped || !object->published) return object->holds;
    object->holds = 1;
    object->next = d->limbo.waiting;
    d->limbo.waiting = object;
    advance_limbo(d);
    return true;
}

void start_recording(struct frame *f) {
    struct device *d = device_of(f);
    this_thread.frame = f;
    if (!d->shared) return;
    thread_on_exit(stop_recording);
    note_unheld_uses(f);
    object_hold(&head_of(f)->object);
    head_of(f)->is_pinned = true;
    this_thread.pinned = f;
    d->pins++;
}

void unpin_frame(void) {
    if (this_thread.in_handler) return; /* the call that failed is still at work on it */
    struct frame_head *head = head_of(this_thread.pinned);
    struct device *d = head->object.device;
    struct registration *locked = lock_device(d->id);
    this_thread.pinned = NULL;
    head->is_pinned = false;
    if (head->blocks_limbo) {
        head->blocks_limbo = false;
        take_holds(head);
        d->limbo.blockers--;
        advance_limbo(d);
    }
    object_release(head);
    if (--d->pins == 0 && d->free_after_pins) d->free_after_pins(d);
    unlock_device(locked);
}
