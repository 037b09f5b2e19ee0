#include "core/timeline/loss.h"

#include "core/base/lookup.h"
#include "core/base/spoil.h"
#include "core/timeline/timeline.h"
#include "core/timeline/uploads.h"
#include "core/timeline/watch.h"

#include <stdio.h>

static void tell_of_loss(const struct pool *pool) {
    for (uint32_t i = 0; i < pool->count; i++)
        if (has_handle(pool_at(pool, i))) pool->class->lose(pool_at(pool, i));
}

void lose_device(struct device *d, pawl_lost_reason reason, const char *message) {
    if (d->lost) return;
    /* Everything is about to count as complete, so it must be. A device that is really lost returns at once. */
    struct failure failure;
    uint64_t completed = d->completed;
    while (completed < d->submitted &&
           d->backend->wait(d->native, d->submitted, PAWL_FOREVER, &completed, &failure) == PAWL_OK) {
    }
    complete_up_to(d, completed);
    uploads_drain(d);

    d->lost = true;
    d->lost_reason = reason;
    snprintf(d->lost_message.text, sizeof d->lost_message.text, "%s", message);
    frames_spoil_all(d);
    /* Rings first, or the slots that the tickets free would be offered to their waiters. */
    tell_of_loss(&d->pools[TYPE_RING]);
    /* Results that were on their way keep the order of their submits. */
    for (uint64_t serial = d->completed + 1; serial <= d->submitted; serial++)
        watches_make_due(&retirement_of(d, serial)->results);
    tell_of_loss(&d->pools[TYPE_TICKET]);
    complete_up_to(d, d->submitted);
    watches_make_due(&d->observers);
    wake_sleepers(d);
}

pawl_status report_failure(const char *call, struct frame *frame, struct device *device, const char *label,
                           pawl_status status, const struct failure *failure) {
    if (device) LOCKED(pawl_status, device->id, report_failure(call, frame, device, label, status, failure));
    const enum rule rule = status == PAWL_ERROR_MEMORY        ? RULE_MEMORY_EXHAUSTED
                           : status == PAWL_ERROR_UNSUPPORTED ? RULE_DRIVER_UNSUPPORTED
                           : status == PAWL_ERROR_LOST        ? RULE_DEVICE_LOST
                                                              : RULE_DRIVER_FAILED;
    const pawl_status reported = label ? rule_report(call, frame, rule, "for \"%s\", %s.", label, failure->text)
                                       : rule_report(call, frame, rule, "%s.", failure->text);
    if (device && status == PAWL_ERROR_LOST) lose_device(device, PAWL_LOST_DRIVER, failure->text);
    return reported;
}

static void deliver_loss(const struct watch *due) {
    struct device *d = due->object.device;
    struct callback callback;
    watch_call_begin(due, &callback);
    due->on_loss(d->lost_reason, d->lost_message.text, due->user);
    callback_end(d, &callback);
}

static pawl_status observe_loss(const char *name, pawl_device device, pawl_lost_fn *call, void *user,
                                pawl_watch *handle) {
    LOCKED(pawl_status, device.id, observe_loss(name, device, call, user, handle));
    struct device *d = find_device(device);
    if (!d) return BAD_HANDLE(name, NULL, NULL, DEVICE, device);
    CHECK_POINTER(name, NULL, call);
    struct watch *watch = NULL;
    TRY(watch_create(name, d, deliver_loss, user, &watch));
    watch->on_loss = call;
    handle->id = watch->object.id;
    if (d->lost) run_watch(watch);
    else watch_move(watch, &d->observers);
    return PAWL_OK;
}

pawl_watch pawl_device_on_lost(pawl_device device, pawl_lost_fn *call, void *user) {
    pawl_watch watch = {0};
    (void)observe_loss(__func__, device, call, user, &watch);
    return watch;
}
