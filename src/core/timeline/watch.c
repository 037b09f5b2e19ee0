#include "core/timeline/watch.h"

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

pawl_status watch_create(const char *call, struct device *d, deliver_fn *deliver, void *user, struct watch **watch) {
    TRY(object_create(call, NULL, d, TYPE_WATCH, NULL, watch));
    link_init(&(*watch)->link);
    (*watch)->deliver = deliver;
    (*watch)->user = user;
    object_publish(*watch, PAWL_OK);
    return PAWL_OK;
}

void watch_attach(struct watch **referrer, struct object *subject) {
    (*referrer)->subject = subject;
    (*referrer)->referrer = referrer;
}

void watch_detach(struct watch *watch) {
    if (watch->subject) *watch->referrer = NULL;
    watch->subject = NULL;
}

void watch_end(struct watch *watch) {
    watch_detach(watch);
    unlink_watch(watch);
    object_end(&watch->object);
}

/* A waiter that is cancelled gives back the slot that it was owed. */
static void cancel_watch(struct object *object) {
    struct watch *watch = (struct watch *)object;
    if (watch->subject) object_destroy_handle(watch->subject);
    else watch_end(watch);
}

const struct object_class watch_class = {.size = sizeof(struct watch), .end = cancel_watch};

pawl_status pawl_watch_cancel(pawl_watch watch) { return object_destroy(__func__, TYPE_WATCH, watch.id); }

void run_watch(struct device *d, struct watch *watch) {
    const struct watch due = *watch;
    watch_end(watch);
    d->callbacks++;
    due.deliver(&due);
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
