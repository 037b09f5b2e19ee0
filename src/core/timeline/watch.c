#include "core/timeline/watch.h"

#include "core/base/lock.h"

void watch_move(struct watch *watch, struct link *list) {
    link_remove(&watch->link);
    link_append(list, &watch->link);
}

void watch_make_due(struct watch *watch) {
    struct device *d = watch->object.device;
    if (watch->due_number) return;
    watch->due_number = ++d->due_count;
    watch_move(watch, &d->due);
    wake_sleepers(d);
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
    wake_sleepers(d); /* the waker's thread follows the GPU only while there is a watch */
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
    link_remove(&watch->link);
    object_end(&watch->object);
}

/* A waiter that is cancelled gives back the slot that it was owed. */
static void cancel_watch(struct object *object) {
    struct watch *watch = (struct watch *)object;
    if (watch->subject) object_destroy_handle(watch->subject);
    else watch_end(watch);
}

const struct object_class watch_class = {.size = sizeof(struct watch), .end = cancel_watch};

static bool runs_elsewhere(const struct device *d, uint64_t id) {
    for (const struct callback *c = d->running; c; c = c->next)
        if ((c->ids[0] == id || c->ids[1] == id) && c->thread != this_thread.id) return true;
    return false;
}

pawl_status cancel_and_wait(const char *call, enum type type, uint64_t id) {
    LOCKED(pawl_status, id, cancel_and_wait(call, type, id));
    TRY(object_destroy(call, type, id));
    struct device *d = id ? owned_device(id) : NULL;
    while (d && d->shared && runs_elsewhere(d, id)) sleep_on_device(d, UINT64_MAX);
    return PAWL_OK;
}

pawl_status pawl_watch_cancel(pawl_watch watch) { return cancel_and_wait(__func__, TYPE_WATCH, watch.id); }

void callback_begin(struct device *d, struct callback *callback) {
    callback->next = d->running;
    callback->thread = this_thread.id;
    d->running = callback;
    callback->stepped_out = step_out(d);
}

void callback_end(struct device *d, struct callback *callback) {
    step_in(d, callback->stepped_out);
    struct callback **link = &d->running;
    while (*link != callback) link = &(*link)->next;
    *link = callback->next;
    wake_sleepers(d);
}

void watch_call_begin(const struct watch *due, struct callback *callback) {
    *callback = (struct callback){.ids = {due->object.id, due->subject ? due->subject->id : 0}};
    callback_begin(due->object.device, callback);
}

void run_watch(struct watch *watch) {
    const struct watch due = *watch;
    watch_end(watch);
    due.deliver(&due);
}

void run_callbacks(struct device *d) {
    d->polled_count = d->due_count;
    if (d->runs_due) return;
    d->runs_due = true;
    for (struct watch *watch; (watch = first_watch(&d->due)) && watch->due_number <= d->polled_count;) run_watch(watch);
    d->runs_due = false;
    wake_sleepers(d);
}

pawl_status check_not_in_callback(const char *call, const struct device *d) {
    for (const struct callback *c = d->running; c; c = c->next)
        CHECK(call, NULL, c->thread != this_thread.id, CALLBACK_REENTRY, "a callback of device \"%s\" is running.",
              label_or_none(d->label));
    return PAWL_OK;
}
