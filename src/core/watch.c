/* Callbacks. They are queued as they come due, and run only where the caller expects them. */
#include "core/readback.h"

static void unlink_watch(struct watch *watch) {
    watch->link.previous->next = watch->link.next;
    watch->link.next->previous = watch->link.previous;
    link_init(&watch->link);
}

void watch_move(struct watch *watch, struct link *list) {
    unlink_watch(watch);
    watch->link = (struct link){list->previous, list};
    list->previous = list->previous->next = &watch->link;
}

void watch_make_due(struct watch *watch) {
    struct device *d = watch->object.device;
    if (watch->due_number) return;
    watch->due_number = ++d->due_count;
    watch_move(watch, &d->due);
}

void watches_make_due(struct link *list) {
    for (struct watch *watch; (watch = first_watch(list));) watch_make_due(watch);
}

pawl_status watch_create(const char *call, struct device *d, enum watch_kind kind, void *user, struct watch **watch) {
    TRY(object_create(call, NULL, d, TYPE_WATCH, NULL, watch));
    link_init(&(*watch)->link);
    (*watch)->kind = kind;
    (*watch)->user = user;
    object_publish(*watch, PAWL_OK);
    return PAWL_OK;
}

void watch_end(struct watch *watch) {
    if (watch->ticket) watch->ticket->watch = NULL;
    unlink_watch(watch);
    object_end(&watch->object);
}

/* A waiter that is cancelled gives back the slot that it was owed. */
static void cancel_watch(struct object *object) {
    struct watch *watch = (struct watch *)object;
    if (watch->ticket) ticket_end(watch->ticket);
    else watch_end(watch);
}

const struct object_class watch_class = {.size = sizeof(struct watch), .end = cancel_watch};

pawl_status pawl_watch_cancel(pawl_watch watch) { return object_destroy(__func__, TYPE_WATCH, watch.id); }

/* ---- Running ---- */

static void run_watch(struct device *d, struct watch *watch) {
    const struct watch due = *watch;
    watch_end(watch);
    d->callbacks++;
    switch (due.kind) {
    case WATCH_LOSS: due.on_loss(d->lost_reason, d->lost_message.text, due.user); break;
    case WATCH_SLOT: deliver_slot(&due); break;
    case WATCH_RESULT: deliver_result(&due); break;
    }
    d->callbacks--;
}

void run_callbacks(struct device *d) {
    const uint64_t last = d->due_count;
    for (struct watch *watch; (watch = first_watch(&d->due)) && watch->due_number <= last;) run_watch(d, watch);
}

pawl_status check_not_in_callback(const char *call, const struct device *d) {
    CHECK(call, NULL, !d->callbacks, CALLBACK_REENTRY, "a callback of device \"%s\" is running.",
          label_or_none(d->label));
    return PAWL_OK;
}

pawl_status pawl_device_poll(pawl_device device) {
    struct device *d = find_device(device);
    if (!d) return BAD_HANDLE(__func__, NULL, NULL, DEVICE, device);
    TRY(check_not_in_callback(__func__, d));
    timeline_poll(d);
    staging_trim_idle(d);
    run_callbacks(d);
    return PAWL_OK;
}

static pawl_status observe_loss(const char *name, pawl_device device, pawl_lost_fn *call, void *user,
                                pawl_watch *handle) {
    struct device *d = find_device(device);
    if (!d) return BAD_HANDLE(name, NULL, NULL, DEVICE, device);
    CHECK_POINTER(name, NULL, call);
    struct watch *watch = NULL;
    TRY(watch_create(name, d, WATCH_LOSS, user, &watch));
    watch->on_loss = call;
    handle->id = watch->object.id;
    if (d->lost) run_watch(d, watch);
    else watch_move(watch, &d->observers);
    return PAWL_OK;
}

pawl_watch pawl_device_on_lost(pawl_device device, pawl_lost_fn *call, void *user) {
    pawl_watch watch = {0};
    (void)observe_loss(__func__, device, call, user, &watch);
    return watch;
}
